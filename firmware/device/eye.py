"""The worker that reads frames, so that a press never waits for one."""

import logging
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Protocol, Self

from firmware.device.framer import Framer
from firmware.device.kept_frames import KeptFrames
from firmware.device.messages import Inbox, Seen
from firmware.device.view import View
from firmware.tracking import watcher_for
from hardware.camera import Frame
from hardware.driver import CLOSE_SECONDS, Status
from hardware.errors import Fault, FaultKind, describe
from vision.reading.pictures import PictureError
from vision.watching import TableView, Watcher

_WAIT_SECONDS = 0.2
_NICENESS = 10

log = logging.getLogger(__name__)


class Frames(Protocol):
    def take(self, timeout: float) -> Frame | None: ...


class Eye:
    """A `with` block gives it a thread. A test can call `poll` instead."""

    def __init__(
        self, camera: Frames, view: Callable[[], View], inbox: Inbox, framer: Framer, kept: KeptFrames | None
    ) -> None:
        self.latest: tuple[Frame, TableView | None] | None = None
        """The last frame, and what was read in it if a game is on. For any thread."""
        self._camera = camera
        self._view = view
        self._inbox = inbox
        self._framer = framer
        self._kept = kept
        self._watcher: Watcher | None = None
        self._number: int | None = None
        self._fault: Fault | None = None
        self._closed = False
        self._thread = threading.Thread(target=self._run, name="eye", daemon=True)

    def poll(self, timeout: float = 0.0) -> None:
        if self._kept is not None:
            self._kept.write()
        if (frame := self._camera.take(timeout)) is None:
            return
        try:
            seen = self._read(frame, self._view())
        except PictureError as error:
            self._report(Fault(FaultKind.FAILED, f"a frame cannot be read: {error}"))
            return
        self._report(None)
        if seen is not None:
            self._inbox.put(seen)

    def _read(self, whole: Frame, view: View) -> Seen | None:
        frame = self._framer.framed(whole, playing=view.game is not None and not view.game.finished)
        if frame is None:
            if self._framer.aiming:
                self.latest = whole, None
            return None
        if view.game is None or view.number is None:
            self.latest = frame, None
            return None
        if self._watcher is None or view.number != self._number:
            self._watcher, self._number = watcher_for(view.game), view.number
        time = frame.index if frame.time is None else frame.time  # Photos have an order, but no time.
        table = self._watcher.look(frame.data, time, still=frame.still)
        self.latest = frame, table
        if self._kept is not None:
            self._kept.saw(frame.data, table)
        return Seen(view.number, table)

    def _report(self, fault: Fault | None) -> None:
        if fault != self._fault:
            self._fault = fault
            self._inbox.put(Status("reader", fault))

    def _run(self) -> None:
        with suppress(OSError):  # On Linux this lowers the one thread, and the loop goes first.
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), _NICENESS)
        while not self._closed:
            try:
                self.poll(_WAIT_SECONDS)
            except Exception as error:
                # A dead worker would look like a table on which nobody plays.
                if self._fault is None:
                    log.exception("the reader failed")
                self._watcher = None
                self._report(Fault(FaultKind.FAILED, describe(error)))

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closed = True
        self._inbox.close()
        self._thread.join(CLOSE_SECONDS)
