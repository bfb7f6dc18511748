"""The serial port's driver, on pyserial."""

import os
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

import serial

from hardware.driver import IDLE_SECONDS, Clock, Driver, OnStatus, hand_over
from hardware.errors import DeviceError, FaultKind, describe
from hardware.link.lines import Line, LineSplitter, encode_line
from hardware.link.outbox import Outbox
from hardware.system.ports import PORT_ERRORS, descriptors_of, open_port, write_some

BAUD = 115_200
_POLL_SECONDS = 0.02


class SerialLink(Driver):
    """Lines of UTF-8 at 115200 8N1. `on_line` is called on the link's thread, and should only enqueue."""

    device = "serial"

    def __init__(
        self,
        path: str | os.PathLike[str],
        on_line: Callable[[Line], object],
        *,
        on_status: OnStatus | None = None,
        clock: Clock = time.monotonic,
    ) -> None:
        super().__init__(clock, on_status)
        self._path = os.fspath(path)
        self._on_line = on_line
        self._port: serial.Serial | None = None
        self._splitter = LineSplitter()
        self._lock = threading.Lock()
        self._outbox = Outbox()

    def send(self, text: str, *, droppable: bool = False) -> bool:
        """Queue one line and return at once; False if the port is down or hopelessly behind.

        While nobody reads, older `droppable` lines give way to newer ones and all other lines wait.
        """
        line = encode_line(text)
        with self._lock:
            queued = self._port is not None and self._outbox.add(line, droppable)
        self._nudge()
        return queued

    def _connect(self) -> None:
        port = open_port(self._path, BAUD)
        self._splitter = LineSplitter()
        with self._lock:
            self._port = port
        self._report(None)

    def _work(self) -> None:
        assert self._port is not None
        try:
            self._write(self._port)
            data = b"" if self._outbox.crowded else self._port.read(4096)
        except PORT_ERRORS as error:
            raise DeviceError(FaultKind.FAILED, f"lost {self._path}: {describe(error)}") from error
        for line in self._splitter.feed(data):
            hand_over(self._on_line, line)

    def _write(self, port: serial.Serial) -> None:
        while True:
            with self._lock:
                data = self._outbox.peek()
            size = write_some(port, data) if data else 0
            if size == 0:
                return
            with self._lock:
                self._outbox.written(size)

    def _pause(self) -> float:
        assert self._port is not None
        return IDLE_SECONDS if descriptors_of(self._port) else _POLL_SECONDS

    def _descriptors(self) -> tuple[Sequence[int], Sequence[int]]:
        assert self._port is not None
        port = descriptors_of(self._port)
        with self._lock:
            readers = [] if self._outbox.crowded else port
            writers = port if self._outbox else []
        return readers, writers

    def _finish(self) -> None:
        if self._port is not None:
            with suppress(*PORT_ERRORS):
                self._write(self._port)
        self._disconnect()

    def _disconnect(self) -> None:
        with self._lock:
            port = self._port
            self._port = None
            # Whoever is there next would take an old reply for the answer to a new request.
            self._outbox.clear()
        if port is not None:
            with suppress(*PORT_ERRORS):
                port.close()
