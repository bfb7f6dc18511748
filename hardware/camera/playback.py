"""The camera's twin: a video or a folder of pictures, played at the pace of a clock."""

import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from hardware.camera.frame import Frame
from hardware.camera.live import Camera, frame_period
from hardware.camera.recording import open_recording
from hardware.driver import Clock, OnStatus
from hardware.errors import DeviceError, FaultKind, SourceError


class PlaybackCamera(Camera):
    """Plays a video at its own speed, or shows each picture of a folder for `seconds_per_still`.

    As a camera would, it goes on delivering an unchanged scene `fps` times a second, the last one for ever.
    After a fault it resumes where it stopped. On a slow machine it runs late and skips nothing.
    """

    def __init__(
        self,
        path: Path,
        *,
        seconds_per_still: float = 2.0,
        fps: float = 5.0,
        on_status: OnStatus | None = None,
        clock: Clock = time.monotonic,
    ) -> None:
        super().__init__(clock, on_status)
        self.finished = False
        """Whether the last frame has had its turn."""
        self._path = path
        self._seconds_per_still = seconds_per_still
        self._period = frame_period(fps)
        self._frames: Iterator[Frame] = iter(())
        self._shown: Frame | None = None
        self._coming: Frame | None = None
        self._change_at = 0.0
        self._repeat_at = 0.0
        self._rolling = True
        self._rewound = False

    def rewind(self, *, rolling: bool = True) -> None:
        """Go back to the first picture, and unless `rolling` stay on it. For any thread."""
        with self._arrival:
            self._rolling = rolling
            self._rewound = True
            self._newest = None

    def _connect(self) -> None:
        with self._arrival:
            if self._rewound:
                self._shown = None
                self._rewound = False
        try:
            recording = open_recording(self._path)
        except SourceError as error:
            raise DeviceError(FaultKind.MISSING, f"{self._path}: {error}") from error
        next_index = self._shown.index + 1 if self._shown else 0
        self._frames = islice(recording, next_index, None)
        self._coming = self._read()
        self._change_at = self._clock()

    def _work(self) -> None:
        """Show the next frame if its time has come, or else repeat the one on show, as a camera would."""
        if self._rewound:
            self._connect()
        now = self._clock()
        may_advance = self._rolling or self._shown is None
        change_is_due = may_advance and now >= self._change_at
        if change_is_due and self._coming is not None:
            self._advance(self._coming, now)
        elif now >= self._repeat_at and self._shown is not None:
            self._show(self._shown, now)
        self.finished = self._coming is None and now >= self._change_at

    def _advance(self, frame: Frame, now: float) -> None:
        self._shown = frame
        self._show(frame, now)
        self._coming = self._read()
        seconds = self._seconds_on_show(frame, self._coming)
        # A little lateness is made up for. More than half a frame's time is not.
        self._change_at = max(self._change_at, now - seconds / 2) + seconds
        is_inside_a_film = not frame.still and self._coming is not None
        if is_inside_a_film and self._rolling:
            self._repeat_at = self._change_at  # A repeat there would pass for a table at rest.

    def _show(self, frame: Frame, now: float) -> None:
        with self._arrival:
            if not self._rewound:
                self._deliver(frame.data, name=frame.name, still=frame.still)
        self._repeat_at = now + self._period

    def _seconds_on_show(self, shown: Frame, coming: Frame | None) -> float:
        if shown.time is None:
            return self._seconds_per_still
        if coming is None or coming.time is None:
            return self._period
        return coming.time - shown.time

    def _read(self) -> Frame | None:
        try:
            return next(self._frames, None)
        except SourceError as error:
            raise DeviceError(FaultKind.FAILED, f"{self._path}: {error}") from error

    def _pause(self) -> float:
        if self._coming is None or not self._rolling:
            return self._repeat_at - self._clock()
        return min(self._change_at, self._repeat_at) - self._clock()

    def _disconnect(self) -> None:
        self._frames = iter(())
