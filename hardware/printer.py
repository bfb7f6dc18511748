"""A thermal printer on a serial port of its own. Its twin is `hardware.link.SimulatedCable`.

The three ESC/POS commands are written here because importing python-escpos reconfigures logging and leaves
a temporary folder behind.
"""

import os
import time
import unicodedata
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from enum import StrEnum, auto

import serial
from anyascii import anyascii

from hardware.driver import IDLE_SECONDS, Clock, Driver, OnStatus
from hardware.errors import DeviceError, FaultKind, describe
from hardware.system.ports import PORT_ERRORS, open_port, write_some

COLUMNS = 32
LINE_SECONDS = 0.15
"""There is no flow control, so lines are sent no faster than the head prints them."""
STALL_SECONDS = 5.0

_RESET = b"\x1b@"
_CHOOSE_PAGE = b"\x1bt"
_FEED = b"\x1bd\x04"


class CodePage(StrEnum):
    CP437 = auto()
    CP850 = auto()
    CP858 = auto()
    CP1252 = auto()


_PAGE_NUMBERS = {CodePage.CP437: 0, CodePage.CP850: 2, CodePage.CP1252: 16, CodePage.CP858: 19}


class Printer(Driver):
    device = "printer"

    def __init__(
        self,
        path: str | os.PathLike[str],
        *,
        baud: int = 19200,
        code_page: CodePage = CodePage.CP850,
        on_status: OnStatus | None = None,
        clock: Clock = time.monotonic,
    ) -> None:
        super().__init__(clock, on_status)
        self._path = os.fspath(path)
        self._baud = baud
        self._code_page = code_page
        self._port: serial.Serial | None = None
        self._waiting: deque[bytes] = deque()
        self._due = 0.0

    @property
    def busy(self) -> bool:
        return bool(self._waiting)

    def plain(self, text: str) -> str:
        """The text as it will be printed, one column a character. Nothing in it can be a command."""
        return "".join(map(self._plain_letter, unicodedata.normalize("NFC", text)))

    def print(self, lines: Sequence[str]) -> bool:
        """Queue a sheet and return at once; False if the printer is out, or busy with the one before."""
        if self._port is None or self.busy:
            return False
        start = _RESET + _CHOOSE_PAGE + bytes([_PAGE_NUMBERS[self._code_page]])
        self._due = self._clock()
        encoded = [f"{self.plain(line)}\n".encode(self._code_page) for line in lines]
        self._waiting.extend([start, *encoded, _FEED])
        self._nudge()
        return True

    def _plain_letter(self, letter: str) -> str:
        for form in (letter, anyascii(letter)):
            with suppress(UnicodeEncodeError):
                form.encode(self._code_page)
                if form.isprintable():
                    return form
        return "?"

    def _connect(self) -> None:
        self._port = open_port(self._path, self._baud)
        self._report(None)

    def _work(self) -> None:
        assert self._port is not None
        try:
            self._port.read(256)  # Whatever it says is ignored, but this is how a lost port shows.
            if self._waiting and self._clock() >= self._due:
                self._send(self._port)
        except PORT_ERRORS as error:
            raise DeviceError(FaultKind.FAILED, f"lost {self._path}: {describe(error)}") from error

    def _send(self, port: serial.Serial) -> None:
        size = write_some(port, self._waiting[0])
        if size == 0:
            if self._clock() > self._due + STALL_SECONDS:
                raise DeviceError(FaultKind.STALLED, f"{self._path} takes no more data")
            return
        self._waiting[0] = self._waiting[0][size:]
        if not self._waiting[0]:
            self._waiting.popleft()
        self._due = self._clock() + LINE_SECONDS

    def _pause(self) -> float:
        return LINE_SECONDS if self._waiting else IDLE_SECONDS

    def _disconnect(self) -> None:
        port = self._port
        self._port = None
        self._waiting.clear()
        if port is not None:
            with suppress(*PORT_ERRORS):
                port.close()
