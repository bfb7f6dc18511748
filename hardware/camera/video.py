"""A video file as a recording."""

import math
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import cast

import cv2

from hardware.camera.container import is_cut_short
from hardware.camera.folder import PICTURE_SUFFIXES
from hardware.camera.frame import Frame, Pixels
from hardware.camera.quiet import silence_opencv
from hardware.errors import SourceError, describe

_USUAL_FPS = 25.0
_TEXT_CODEC = cv2.VideoWriter.fourcc(*"ansi")  # FFmpeg will play a .txt file, as a scrolling terminal.
_READS_PAST_END = 30
_ONE_PICTURE = "a single picture, not a video or a folder of frames"


class VideoFile:
    """A video's frames, decoded to BGR. `fps` and `count` are None if unknown, and `count` may be rough.

    Raises SourceError if the file is not a whole video, and while iterating if it turns out damaged.
    """

    stills = False

    def __init__(self, path: Path) -> None:
        self.path = path
        self._check_file()
        with self._capture() as capture:
            fps, count = capture.get(cv2.CAP_PROP_FPS), capture.get(cv2.CAP_PROP_FRAME_COUNT)
            self.fps = fps if 0 < fps < math.inf else None
            self.count = int(count) if 1 <= count < math.inf else None
            if not capture.grab():
                raise SourceError(path, "the video has no frame that can be decoded")
            if self.count is None and not capture.grab():
                raise SourceError(path, _ONE_PICTURE)

    def __iter__(self) -> Iterator[Frame]:
        step = 1 / (self.fps or _USUAL_FPS)
        index, time = 0, -step
        with self._capture() as capture:
            while True:
                ok, pixels = capture.read()
                if not ok:
                    break
                # A phone's frame rate varies, so the file's own times come first; bare streams have none.
                stamp = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
                time = stamp if stamp > time else time + step
                yield Frame(index, f"frame {index}", cast(Pixels, pixels), time)
                index += 1
            # A frame that cannot be decoded looks like the end, until another follows it.
            if any(capture.grab() for _ in range(_READS_PAST_END)):
                raise SourceError(self.path, f"the video is damaged at frame {index}")
        # The count is often worked out from a length that includes the sound, hence the slack.
        if self.count and max(index * step, time + step) < 0.9 * self.count * step - 1:
            raise SourceError(self.path, f"the video is cut short after {index} of {self.count} frames")

    def _check_file(self) -> None:
        try:
            size = self.path.stat().st_size
            if not self.path.is_file():
                raise SourceError(self.path, "not a video file")
            if size == 0:
                raise SourceError(self.path, "the file is empty")
            if self.path.suffix.lower() in PICTURE_SUFFIXES:
                raise SourceError(self.path, _ONE_PICTURE)
            with self.path.open("rb") as file:
                if is_cut_short(file):
                    raise SourceError(self.path, "the video is cut short")
        except OSError as error:
            raise SourceError(self.path, describe(error)) from error

    @contextmanager
    def _capture(self) -> Iterator[cv2.VideoCapture]:
        silence_opencv()
        with ExitStack() as stack:
            try:
                file = stack.enter_context(self.path.open("rb"))
            except OSError as error:
                raise SourceError(self.path, describe(error)) from error
            name = str(self.path.absolute())  # FFmpeg would take a relative "game:1.mp4" for a URL.
            if not name.isprintable():  # OpenCV cannot take a name that is not valid UTF-8.
                name = f"/dev/fd/{file.fileno()}"
            capture = cv2.VideoCapture(name, cv2.CAP_FFMPEG)
            stack.callback(capture.release)
            if not capture.isOpened() or capture.get(cv2.CAP_PROP_FOURCC) == _TEXT_CODEC:
                raise SourceError(self.path, "not a video, or one too damaged to open")
            yield capture
