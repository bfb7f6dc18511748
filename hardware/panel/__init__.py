"""The 128x64 OLED panel, its simulated twin, its fonts, and its picture as terminal text."""

from hardware.panel.bus import Bus, LinuxBus
from hardware.panel.chip import ADDRESSES, HEIGHT, WIDTH, Chip
from hardware.panel.font import LARGE, SMALL, Font
from hardware.panel.oled import Panel
from hardware.panel.simulated import SimulatedBus
from hardware.panel.terminal import to_text

__all__ = [
    "ADDRESSES",
    "HEIGHT",
    "LARGE",
    "SMALL",
    "WIDTH",
    "Bus",
    "Chip",
    "Font",
    "LinuxBus",
    "Panel",
    "SimulatedBus",
    "to_text",
]
