"""The table's plane, as the tiles found on it show it, and the picture as it would look from above."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.reading.pose import Array, Pose, Poses, xy
from vision.reading.pyramid import Pyramid

SLANTED = 0.25  # the `Poses.slant` of a camera that leans about 40 degrees
_REACH = 12  # tile widths past the known tiles that an upright picture shows
_LARGEST = 900  # pixels a side
_STIFFNESS = 1.0  # in square widths: tiles that lie closer together than this say little of the horizon


@dataclass(frozen=True)
class Upright:
    """A picture of the table from above, and the homography from it back to the photo."""

    pixels: Array
    to_photo: Array


def table_plane(tiles: Sequence[Pose]) -> Array:
    """The homography from the picture to the table, in tile widths from the middle of these tiles."""
    poses = Poses(tiles)
    middle, width = poses.center.mean(), float(np.median(poses.width))
    places = xy((poses.center - middle) / width).astype(float)
    # In any perspective, the cube root of a tile's area falls linearly to nothing at the horizon.
    nearness = (poses.width / width) ** (2 / 3)
    nearness /= nearness.mean()
    slope = np.linalg.solve(places.T @ places + _STIFFNESS * np.eye(2), places.T @ (nearness - 1))
    centred = np.array([[1, 0, -middle.real], [0, 1, -middle.imag], [0, 0, width]])
    level = np.array([[1, 0, 0], [0, 1, 0], [*slope, 1]]) @ centred
    # What remains is one squash, the same for every tile whichever way it points.
    levelled = Poses([tile.warped(level) for tile in tiles])
    sides = xy(np.column_stack([levelled.along, levelled.across]))
    spreads, axes = np.linalg.eigh((sides.swapaxes(1, 2) @ sides).mean(0))
    unsquash = np.eye(3)
    unsquash[:2, :2] = axes / np.sqrt(spreads) @ axes.T
    return np.asarray(unsquash @ level)


def upright(pyramid: Pyramid, tiles: Sequence[Pose], unit: float) -> Upright:
    """The table around these tiles, with each about `unit` pixels wide."""
    plane, (rows, columns) = table_plane(tiles), pyramid.shape
    known = xy([tile.warped(plane).center for tile in tiles])
    low, high = known.min(0) - _REACH, known.max(0) + _REACH
    corners = np.array([[0, 0, 1], [columns, 0, 1], [0, rows, 1], [columns, rows, 1]]) @ plane.T
    if (corners[:, 2] > 0).all():  # The horizon is out of view, so the picture shows a bounded part.
        seen = corners[:, :2] / corners[:, 2:]
        low, high = np.maximum(low, seen.min(0)), np.minimum(high, seen.max(0))
    unit = min(unit, _LARGEST / max(1, *(high - low)))
    to_photo = np.linalg.inv(plane) @ np.array([[1 / unit, 0, low[0]], [0, 1 / unit, low[1]], [0, 0, 1]])
    halvings = max(0, math.floor(math.log2(min(tile.width for tile in tiles) / unit)))
    scale = 0.5**halvings
    to_level = np.array([[scale, 0, (scale - 1) / 2], [0, scale, (scale - 1) / 2], [0, 0, 1]]) @ to_photo
    size = np.ceil((high - low) * unit).clip(1).astype(int).tolist()
    flags, source = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, pyramid.level(halvings)
    pixels = cv2.warpPerspective(source, to_level, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return Upright(pixels, to_photo)
