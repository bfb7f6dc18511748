"""Opens whichever kind of recording a path names."""

import os
from pathlib import Path

from hardware.camera.folder import PictureFolder
from hardware.camera.video import VideoFile
from hardware.errors import SourceError, describe

Recording = PictureFolder | VideoFile
"""Both have `path`, `stills`, `count` and `fps`, and start from the first frame at each iteration."""


def open_recording(source: str | os.PathLike[str], shortest_step: float = 0) -> Recording:
    """The folder of pictures or the video at `source`. There is nothing to close. Raises SourceError.

    A video leaves out the frames that come within `shortest_step` seconds of the one before.
    """
    path = Path(source)
    if not os.fspath(source):  # Path("") would mean the current folder.
        raise SourceError(path, "no such file or directory")
    try:
        is_folder = path.is_dir()
    except OSError as error:
        raise SourceError(path, describe(error)) from error
    return PictureFolder(path) if is_folder else VideoFile(path, shortest_step)
