"""One picture at every size that the networks need."""

import math

import cv2
import numpy as np

from vision.reading import encoding
from vision.reading.pose import HALF_PIXEL, Array, Pose

_SMALLEST_CROPPED = 20
_A_LITTLE_SMALLER = 0.7
_ALIGNED = 3  # halvings through which a window's corner stays on a whole pixel


class Pyramid:
    def __init__(self, pixels: Array) -> None:
        self._levels = [pixels]
        self.shape: tuple[int, int] = pixels.shape[:2]

    def level(self, index: int) -> Array:
        """The picture halved `index` times."""
        while len(self._levels) <= index:
            last = self._levels[-1]
            if min(last.shape[:2]) < 2:
                last = cv2.copyMakeBorder(last, 0, 1, 0, 1, cv2.BORDER_REPLICATE)
            rows, columns = last.shape[0] // 2, last.shape[1] // 2
            even = last[: rows * 2, : columns * 2]
            self._levels.append(cv2.resize(even, (columns, rows), interpolation=cv2.INTER_AREA))
        return self._levels[index]

    def has_level(self, index: int) -> bool:
        """Whether it can be had without decoding."""
        return True

    def scaled(self, scale: float) -> Array:
        """The picture at any scale, resized from the next larger halving."""
        index = max(0, math.floor(-math.log2(scale) + 1e-6))
        level = self.level(index)
        rest = scale * 2**index
        is_that_halving = abs(rest - 1) < 1e-6
        if is_that_halving or min(level.shape[:2]) < 2:
            return level
        return cv2.resize(level, None, fx=rest, fy=rest)

    def prepare_crops(self, width: float) -> None:
        """Decode the picture as crops of tiles this wide need it, so that one decoding serves every size."""
        self.level(_halvings(width, _SMALLEST_CROPPED))

    def crop(self, pose: Pose) -> Array:
        """The pose squared up. One a little smaller than those prepared for causes no further decoding."""
        index = _halvings(pose.width, _SMALLEST_CROPPED)
        if not self.has_level(index):
            index = _halvings(pose.width, _SMALLEST_CROPPED * _A_LITTLE_SMALLER)
        return encoding.crop(self.level(index), pose.resized(0.5**index))

    def surroundings(self, pose: Pose) -> Array:
        index = _halvings(pose.width, encoding.SURROUNDINGS_UNIT)
        return encoding.surroundings(self.level(index), pose.resized(0.5**index))

    def sample(self, points: Array, width: float) -> Array:
        """The colours at points on tiles of this width. Half the detail will do, if it saves a decoding."""
        index = _halvings(width, _SMALLEST_CROPPED)
        if not self.has_level(index):
            index += 1
        return colours_at(self.level(index), (points + HALF_PIXEL) * 0.5**index - HALF_PIXEL)


class Window(Pyramid):
    """A part of another pyramid, grown a little so that its halvings are parts of that one's."""

    def __init__(self, whole: Pyramid, left: int, top: int, right: int, bottom: int) -> None:
        self._whole = whole
        self._left = left - left % 2**_ALIGNED
        self._top = top - top % 2**_ALIGNED
        self.shape = bottom - self._top, right - self._left
        self._parts: dict[int, Pyramid] = {}

    def has_level(self, index: int) -> bool:
        return self._whole.has_level(index)

    def level(self, index: int) -> Array:
        first = min(index, _ALIGNED)
        if first not in self._parts:
            rows, columns = (max(1, side >> first) for side in self.shape)
            top, left = self._top >> first, self._left >> first
            part = self._whole.level(first)[top : top + rows, left : left + columns]
            self._parts[first] = Pyramid(np.ascontiguousarray(part))
        return self._parts[first].level(index - first)


def halvings_to(area: float, most: float) -> int:
    """How many halvings bring a picture down to so many pixels."""
    return max(0, math.ceil(math.log(max(area, 1) / most, 4) - 1e-9))


def colours_at(picture: Array, points: Array) -> Array:
    rows = np.clip(points.imag.round().astype(int), 0, picture.shape[0] - 1)
    columns = np.clip(points.real.round().astype(int), 0, picture.shape[1] - 1)
    colours: Array = picture[rows, columns]
    return colours


def _halvings(width: float, least: float) -> int:
    """How many halvings leave a tile one to two times the `least` width."""
    return max(0, math.floor(math.log2(max(width, 1) / least)))
