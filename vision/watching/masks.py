"""Masks of the scene, which are 255 where something holds and 0 elsewhere, and tiles' places on them."""

from collections.abc import Iterable, Sequence
from itertools import product

import cv2
import numpy as np

from vision.reading.pose import Array, Pose, Poses
from vision.watching.plane import Plane

_EVEN_CHANCE = 128  # of 255

# Points in a tile's own coordinates, as along + i across.
ON_THE_FACE = np.array([complex(*at) for at in product(np.linspace(-0.8, 0.8, 9), (-0.3, -0.1, 0.1, 0.3))])
_CORNERS = np.array([-1 - 0.5j, 1 - 0.5j, 1 + 0.5j, -1 + 0.5j])


def is_empty(mask: Array) -> bool:
    return not cv2.countNonZero(mask)


def without(mask: Array, other: Array) -> Array:
    return cv2.subtract(mask, other)


def at_least(values: Array, least: float) -> Array:
    """The mask of where the values reach this much. The product is several times as quick as `np.where`."""
    return np.asarray((values >= least).view(np.uint8) * np.uint8(255))


def mask_from_chances(chances: Array, plane: Plane) -> Array:
    """Chances from 0 to 255, of any size, as the mask of the plane's picture where they are over a half."""
    return at_least(cv2.resize(chances, plane.shape[::-1]), _EVEN_CHANCE)


def spot_at(place: complex) -> Pose:
    """A pose that covers the few cells at a place."""
    return Pose(place, 0.25, 0.5j)


def widened(mask: Array, cells: float) -> Array:
    """With a margin of so many cells all round."""
    return cv2.dilate(mask, _square(cells))


def solid(mask: Array, cells: float) -> Array:
    """Without the parts that are thinner than so many cells."""
    return cv2.morphologyEx(mask, cv2.MORPH_OPEN, _square((cells - 1) / 2))


def filled(mask: Array, cells: float) -> Array:
    """Without the gaps that are narrower than so many cells."""
    return cv2.morphologyEx(mask, cv2.MORPH_CLOSE, _square(cells / 2))


def _square(margin: float) -> Array:
    side = 2 * max(0, round(margin)) + 1
    return np.ones((side, side), np.uint8)


def mask_of(poses: Iterable[Pose], plane: Plane) -> Array:
    """The faces of these tiles, which lie on the table, in the plane's picture."""
    mask = np.zeros(plane.shape, np.uint8)
    tiles = list(poses)
    if not tiles:
        return mask
    corners = plane.pixel_of(Poses(tiles).at(_CORNERS))
    for face in np.stack([corners.real, corners.imag], axis=-1).round().astype(np.int32):
        cv2.fillConvexPoly(mask, face, (255,))
    return mask


class Footprints:
    """Points on each of some tiles, by which a mask or a picture is asked about all the tiles at once."""

    def __init__(self, poses: Sequence[Pose], plane: Plane, points: Array = ON_THE_FACE) -> None:
        pixels = plane.pixel_of(Poses(poses).at(points))
        rows, columns = plane.shape
        self._rows = pixels.imag.round().clip(0, rows - 1).astype(int)
        self._columns = pixels.real.round().clip(0, columns - 1).astype(int)

    def values(self, picture: Array) -> Array:
        """For each tile, what the picture holds at each point."""
        return np.asarray(picture[self._rows, self._columns])

    def touch(self, mask: Array) -> list[bool]:
        """For each tile, whether the mask holds at any of its points."""
        return [strongest > 0 for strongest in self.values(mask).max(axis=1).tolist()]
