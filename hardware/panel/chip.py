"""Facts about the two controller chips, shared by the driver and the twin."""

from enum import StrEnum

WIDTH = 128
HEIGHT = 64
PAGES = HEIGHT // 8
ADDRESSES = (0x3C, 0x3D)
SH1106_MARGIN = 2  # Its memory has 132 columns, and the glass shows the middle 128.
STATUS_OFF = 0x40  # Set in the status byte while the display is off.


class Chip(StrEnum):
    """The controller. Most 1.3-inch modules are SH1106, whatever they are sold as."""

    SSD1306 = "ssd1306"
    SH1106 = "sh1106"
