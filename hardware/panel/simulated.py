"""The panel's twin: an I2C bus with a controller chip on it that obeys the bytes it is sent."""

import errno
import threading
from collections.abc import Callable

import numpy as np
from PIL import Image

from hardware.panel.bus import LockableBus
from hardware.panel.chip import ADDRESSES, HEIGHT, PAGES, SH1106_MARGIN, STATUS_OFF, WIDTH, Chip

CONTROL_DATA = 0x40
CONTROL_ONE_BYTE = 0x80

# How many argument bytes follow a command.
_COMMON = dict.fromkeys((0x81, 0xA8, 0xAD, 0xD3, 0xD5, 0xD9, 0xDA, 0xDB), 1)
_ARGUMENTS = {Chip.SH1106: _COMMON, Chip.SSD1306: _COMMON | {0x20: 1, 0x21: 2, 0x22: 2, 0x8D: 1}}


class _Controller:
    """A chip's registers and memory, from power-on. Scrolling and vertical addressing are left out."""

    def __init__(self, chip: Chip) -> None:
        self.chip = chip
        self.margin = SH1106_MARGIN if chip is Chip.SH1106 else 0
        # Memory powers up holding junk, so a driver that misses a column is found out.
        self.memory = np.full((PAGES, WIDTH + 2 * self.margin), 0x55, np.uint8)
        self.on = False
        self.inverted = False
        self.horizontal = False
        """Whether data runs on from one page to the next."""
        self.pump = chip is Chip.SH1106
        self.mirror_x = True
        self.mirror_y = True
        self.contrast = 0x7F
        self.first_column, self.last_column = 0, WIDTH - 1
        self.first_page, self.last_page = 0, PAGES - 1
        self.column, self.page = 0, 0
        self.pending: list[int] = []

    def command(self, byte: int) -> None:
        self.pending.append(byte)
        if len(self.pending) <= _ARGUMENTS[self.chip].get(self.pending[0], 0):
            return
        command = self.pending
        self.pending = []
        match command:
            case [0x20, mode]:
                self.horizontal = mode & 3 == 0
            case [0x21, first, last]:
                self.first_column, self.last_column = first & 0x7F, last & 0x7F
                self.column = self.first_column
            case [0x22, first, last]:
                self.first_page, self.last_page = first & 7, last & 7
                self.page = self.first_page
            case [0x81, contrast]:
                self.contrast = contrast
            case [0x8D, pump]:
                self.pump = bool(pump & 4)
            case [0xAD, converter] if self.chip is Chip.SH1106:
                self.pump = bool(converter & 1)
            case [0xA0 | 0xA1]:
                self.mirror_x = byte == 0xA0
            case [0xC0 | 0xC8]:
                self.mirror_y = byte == 0xC0
            case [0xA6 | 0xA7]:
                self.inverted = byte == 0xA7
            case [0xAE | 0xAF]:
                self.on = byte == 0xAF
            case [_] if not self.horizontal:
                self._move(byte)

    def _move(self, byte: int) -> None:
        """Set the column's low four bits, its high four, or the page."""
        if byte < 0x10:
            self.column = self.column & 0xF0 | byte
        elif byte < 0x20:
            self.column = (byte & 0x0F) << 4 | self.column & 0x0F
        elif 0xB0 <= byte < 0xB0 + PAGES:
            self.page = byte - 0xB0

    def store(self, data: bytes) -> None:
        while data:
            last = self.last_column if self.horizontal else self.memory.shape[1] - 1
            run = data[: max(last + 1 - self.column, 0)]
            self.memory[self.page, self.column : self.column + len(run)] = np.frombuffer(run, np.uint8)
            self.column += len(run)
            data = data[len(run) :]
            if self.column > last:
                if not self.horizontal or self.first_column > last:
                    return
                self.column = self.first_column
                self.page = self.first_page if self.page == self.last_page else (self.page + 1) % PAGES

    def picture(self) -> Image.Image:
        glass = self.memory[:, self.margin : self.margin + WIDTH]
        lit = np.unpackbits(glass, axis=0, bitorder="little").astype(bool) ^ self.inverted
        if self.mirror_x:
            lit = np.fliplr(lit)
        if self.mirror_y:
            lit = np.flipud(lit)
        return Image.fromarray(lit)


class SimulatedBus(LockableBus):
    """A bus with one panel on it. It may be looked at, and unplugged, from any thread.

    `on_frame` is called on the driver's thread each time that a whole frame has arrived.
    """

    def __init__(
        self,
        *,
        chip: Chip = Chip.SSD1306,
        address: int = ADDRESSES[0],
        on_frame: Callable[[], object] | None = None,
    ) -> None:
        super().__init__()
        self.frames = 0
        """Whole frames received, the blank one of each start-up included."""
        self._address = address
        self._on_frame = on_frame
        self._lock = threading.RLock()
        self._controller = _Controller(Chip(chip))
        self._plugged = True

    @property
    def powered(self) -> bool:
        """Whether the glass is lit."""
        with self._lock:
            return self._controller.on and self._controller.pump

    @property
    def contrast(self) -> int:
        return self._controller.contrast

    def picture(self) -> Image.Image:
        """What a person would see, in mode "1": all black while the panel is off or unplugged."""
        with self._lock:
            return self._controller.picture() if self.powered else Image.new("1", (WIDTH, HEIGHT))

    def unplug(self) -> None:
        """Pull the panel out. It forgets its picture and its set-up."""
        with self._lock:
            self._plugged = False
            self._controller = _Controller(self._controller.chip)

    def plug(self) -> None:
        self._plugged = True

    def writeto(
        self, address: int, buffer: bytes | bytearray, *, start: int = 0, end: int | None = None
    ) -> None:
        rest = bytes(buffer[start:end])
        whole_frame = False
        with self._lock:
            controller = self._answering(address)
            while rest:
                cut = 2 if rest[0] & CONTROL_ONE_BYTE else len(rest)
                control = rest[0]
                payload = rest[1:cut]
                rest = rest[cut:]
                if control & CONTROL_DATA:
                    whole_frame = controller.page * WIDTH + len(payload) >= PAGES * WIDTH
                    controller.store(payload)
                else:
                    for byte in payload:
                        controller.command(byte)
            if whole_frame:
                self.frames += 1
        if whole_frame and self._on_frame is not None:
            self._on_frame()

    def readfrom_into(
        self, address: int, buffer: bytearray, *, start: int = 0, end: int | None = None
    ) -> None:
        with self._lock:
            status = 0 if self._answering(address).on else STATUS_OFF
        buffer[start:end] = bytes([status]) * len(buffer[start:end])

    def _answering(self, address: int) -> _Controller:
        if not self._plugged or address != self._address:
            raise OSError(errno.EIO, "Input/output error")
        return self._controller
