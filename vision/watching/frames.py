"""A frame's picture, decoded only at the sizes that somebody asks for."""

import numpy as np

from vision.reading.pictures import decode_picture
from vision.reading.pose import Array
from vision.reading.pyramid import Pyramid
from vision.watching.thresholds import FRAMES

_SMALLEST_DECODE = 3  # halvings that a JPEG decoder makes by itself


class _OtherShape(Exception):
    pass


class _JpegPyramid(Pyramid):
    def __init__(self, jpeg: bytes, shape: tuple[int, int]) -> None:
        super().__init__(np.broadcast_to(np.uint8(0), (*shape, 3)))
        self._jpeg = jpeg
        self._decoded: dict[int, Pyramid] = {}

    def level(self, index: int) -> Array:
        finer = max((each for each in self._decoded if each <= index), default=None)
        if finer is None:
            finer = min(index, _SMALLEST_DECODE)
            rows, columns = (side >> finer for side in self.shape)
            pixels = decode_picture(self._jpeg, max_pixels=(rows + 1) * (columns + 1)).pixels
            if not (0 <= pixels.shape[0] - rows <= 1 and 0 <= pixels.shape[1] - columns <= 1):
                raise _OtherShape
            self._decoded[finer] = Pyramid(np.ascontiguousarray(pixels[:rows, :columns]))
        return self._decoded[finer].level(index - finer)


def open_frame(data: bytes | Array, shape: tuple[int, int], level: int) -> Pyramid:
    """A JPEG of the expected `shape` is decoded only at this `level` for now. Raises PictureError."""
    if not isinstance(data, bytes):
        return Pyramid(data)
    if level and data.startswith(b"\xff\xd8"):
        try:
            pyramid = _JpegPyramid(data, shape)
            pyramid.level(level)
            return pyramid
        except _OtherShape:
            pass
    return Pyramid(decode_picture(data).pixels)


def is_blank(picture: Array) -> bool:
    """Whether it is all black, all white or all one colour, as no table is."""
    some = picture[::8, ::8]
    if np.ptp(some[..., 1]) > FRAMES.blackest:  # Nearly every frame, so it is settled cheaply.
        return False
    darkest, brightest = picture.min((0, 1)), picture.max((0, 1))
    flat = (brightest - darkest).max() <= FRAMES.flattest
    return bool(flat or brightest.max() <= FRAMES.blackest or darkest.min() >= 255 - FRAMES.blackest)
