"""One picture at every size that the networks need."""

import math

import cv2

from vision import encoding
from vision.pose import Array, Pose

_SMALLEST_CROPPED = 20  # A tile is cropped from the level at which it is one to two times this wide.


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

    def scaled(self, scale: float) -> Array:
        index = max(0, math.floor(-math.log2(scale) + 1e-6))
        level, rest = self.level(index), scale * 2**index
        if abs(rest - 1) < 1e-6 or min(level.shape[:2]) < 2:
            return level
        return cv2.resize(level, None, fx=rest, fy=rest)

    def crop(self, pose: Pose) -> Array:
        index = max(0, math.floor(math.log2(max(pose.width, 1) / _SMALLEST_CROPPED)))
        return encoding.crop(self.level(index), pose.resized(0.5**index))
