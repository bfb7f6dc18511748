"""A USB webcam, through OpenCV."""

import os
import re
import time
from collections.abc import Callable
from pathlib import Path
from typing import Self, cast

import cv2

from hardware.camera.frame import Pixels
from hardware.camera.live import Camera, frame_period
from hardware.camera.quiet import silence_opencv
from hardware.driver import Clock, OnStatus
from hardware.errors import DeviceError, FaultKind
from hardware.system.webcams import find_webcam, first_opening_needs_main_thread, open_webcam

_MOTION_JPEG = cv2.VideoWriter.fourcc(*"MJPG")
_BROKEN_SECONDS = 2.0
"""How long broken frames may come before they are a fault. Every webcam sends the odd one."""


def _number_of(wanted: int | Path | None) -> int:
    """The system's number for a webcam, which may change when it is plugged in again. Raises DeviceError."""
    if isinstance(wanted, Path):
        if node := re.fullmatch(r"video(\d+)", Path(os.path.realpath(wanted)).name):
            return int(node[1])
        raise DeviceError(FaultKind.MISSING, f"{wanted} is absent, or is no video device")
    number = find_webcam() if wanted is None else wanted
    if number is None:
        raise DeviceError(FaultKind.MISSING, "no webcam is plugged in")
    return number


class Webcam(Camera):
    """Delivers JPEG bytes if it can, and else BGR pixels, at most `fps` times a second.

    They have the size nearest to `size` that it offers.
    `number` may be a device's path, or None for whichever webcam is plugged in at each attempt.
    `poll()` waits for the camera's next frame.
    """

    def __init__(
        self,
        number: int | Path | None = 0,
        *,
        size: tuple[int, int] = (2304, 1296),
        fps: float = 5.0,
        open_device: Callable[[int], cv2.VideoCapture] = open_webcam,
        on_status: OnStatus | None = None,
        clock: Clock = time.monotonic,
    ) -> None:
        super().__init__(clock, on_status)
        self._wanted = number
        self._number = 0
        self._size = size
        self._period = frame_period(fps)
        self._open_device = open_device
        self._capture: cv2.VideoCapture | None = None
        self._passes_jpeg = False
        self._due = 0.0

    def start(self) -> Self:
        """Call it on the main thread."""
        if self._thread is None and first_opening_needs_main_thread():
            self.poll()
        return super().start()

    def _connect(self) -> None:
        silence_opencv()
        self._number = _number_of(self._wanted)
        capture = self._open_device(self._number)
        self._capture = capture
        if not capture.isOpened():
            raise DeviceError(FaultKind.MISSING, f"webcam {self._number} is absent, busy or not permitted")
        # Uncompressed frames this large do not fit through USB 2.
        capture.set(cv2.CAP_PROP_FOURCC, _MOTION_JPEG)
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, self._size[0])
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, self._size[1])
        sends_jpeg = capture.get(cv2.CAP_PROP_FOURCC) == _MOTION_JPEG
        # OpenCV makes a picture even of a damaged JPEG. Only its Linux backend hands one over as it is.
        can_pass_jpeg = sends_jpeg and capture.getBackendName() == "V4L2"
        self._passes_jpeg = can_pass_jpeg and capture.set(cv2.CAP_PROP_CONVERT_RGB, 0)
        self._due = self._clock()

    def _work(self) -> None:
        assert self._capture is not None
        # Every frame is grabbed so that none grows old in the system's queue; only those due are decoded.
        if not self._capture.grab():
            raise DeviceError(FaultKind.STALLED, f"webcam {self._number} sends no frames")
        if self._clock() < self._due:
            return
        ok, data = self._capture.retrieve()
        if ok:
            self._due = max(self._due, self._clock() - self._period / 2) + self._period
            self._deliver(data.tobytes() if self._passes_jpeg else cast(Pixels, data))
        elif self._clock() > self._due + _BROKEN_SECONDS:
            raise DeviceError(FaultKind.FAILED, f"webcam {self._number} sends frames that cannot be decoded")

    def _pause(self) -> float:
        return 0.0

    def _disconnect(self) -> None:
        capture = self._capture
        self._capture = None
        if capture is not None:
            capture.release()
