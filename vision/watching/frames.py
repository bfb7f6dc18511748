"""A frame's picture, and whether it is worth looking at."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.reading.pictures import decode_picture
from vision.reading.pose import Array
from vision.reading.pyramid import Pyramid


@dataclass(frozen=True)
class FrameThresholds:
    shortest_step: float = 0.12  # seconds; between closer frames a slow hand would seem to be at rest
    longest_freeze: float = 0.3  # seconds for which the very same picture is a stuck camera, and not rest
    noisiest: int = 48  # levels of 255 that a dark camera's noise may span
    featureless: int = 12  # levels; once the noise is smoothed away, the faintest tile spans more
    blackest: int = 24  # levels from black, or from white; a video's black is 16
    flattest: int = 2  # levels; the plainest table varies more than this under any lamp


FRAMES = FrameThresholds()

_SAMPLES = np.s_[::8, ::8]  # few enough pixels to be cheap
_GREEN = 1
_SMOOTHING = (5, 5)  # pixels over which noise evens out


def open_frame(data: bytes | Array | Pyramid) -> Pyramid:
    """A picture file's bytes or BGR pixels, as a pyramid. Raises PictureError."""
    if isinstance(data, bytes):
        return decode_picture(data).pyramid
    return data if isinstance(data, Pyramid) else Pyramid(data)


class FrameCheck:
    """Turns away blank frames, which would hide every tile, and the start of a freeze, which mimics rest."""

    def __init__(self) -> None:
        self._last: Array | None = None
        self._differed_at = 0.0

    def passes(self, picture: Array, time: float, *, is_a_photo: bool) -> bool:
        """Whether this picture, which may be a small one, is neither blank nor frozen.

        A repeated picture is skipped for `longest_freeze`. After that it counts as a table at rest.
        """
        repeats_the_last = self._last is not None and np.array_equal(picture, self._last)
        if repeats_the_last and not is_a_photo:
            return not 0 <= time - self._differed_at < FRAMES.longest_freeze
        self._differed_at = time
        if _is_blank(picture, self._last):
            return False
        self._last = picture
        return True


def _is_blank(picture: Array, table: Array | None) -> bool:
    """Whether it holds only noise, and is not the bare table. `table` is the last picture that was seen."""
    # Nearly every frame passes here, so it is settled cheaply.
    if np.ptp(picture[_SAMPLES][..., _GREEN]) > FRAMES.noisiest:
        return False
    if np.ptp(picture, (0, 1)).max() <= FRAMES.flattest:
        return True
    smooth = cv2.blur(picture, _SMOOTHING)
    if np.ptp(smooth, (0, 1)).max() > FRAMES.featureless:
        return False
    colour = smooth.mean((0, 1))
    if table is None:
        return bool(colour.max() <= FRAMES.blackest or colour.min() >= 255 - FRAMES.blackest)
    return bool(abs(colour - np.median(table[_SAMPLES], (0, 1))).max() > FRAMES.featureless)
