"""From a setting or a command-line word to a camera."""

import time
from pathlib import Path

from hardware.camera.live import Camera
from hardware.camera.playback import PlaybackCamera
from hardware.camera.rpicam import PiCamera, PiCameraSettings
from hardware.camera.webcam import Webcam
from hardware.driver import Clock, OnStatus


def camera_for(
    source: str,
    settings: PiCameraSettings | None = None,
    *,
    on_status: OnStatus | None = None,
    clock: Clock = time.monotonic,
) -> Camera:
    """A camera, not yet started, for "pi", a webcam's number, or the path of a video or a folder.

    Of `settings`, a webcam takes only the size.
    """
    settings = settings or PiCameraSettings()
    if source == "pi":
        return PiCamera(settings, on_status=on_status, clock=clock)
    if source.isdecimal() and len(source) <= 3:  # A longer number is a folder named after a date.
        return Webcam(int(source), size=settings.size, on_status=on_status, clock=clock)
    return PlaybackCamera(Path(source), on_status=on_status, clock=clock)
