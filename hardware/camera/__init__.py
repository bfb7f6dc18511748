"""Sources of frames: recordings, read from end to end, and live cameras, which keep only their newest."""

from hardware.camera.folder import PictureFolder
from hardware.camera.frame import Frame, Pixels
from hardware.camera.recording import Recording, open_recording
from hardware.camera.video import VideoFile

__all__ = ["Frame", "PictureFolder", "Pixels", "Recording", "VideoFile", "open_recording"]
