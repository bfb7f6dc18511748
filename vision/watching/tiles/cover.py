"""A marker or a fingertip on a known tile, which leaves enough pips in view to read as another value."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from vision.reading.conclusion import SURE
from vision.reading.encoding import CROP_SIZE, CROP_UNIT
from vision.reading.pose import Array
from vision.reading.pyramid import Pyramid
from vision.reading.results import TileReading
from vision.watching.tiles.identity import agreement, facing
from vision.watching.tiles.thresholds import COLOURS

_WIDER_THAN_A_PIP = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (9, 9))  # in a crop's pixels
_LEFT = CROP_SIZE[0] // 2 - CROP_UNIT
_TOP = (CROP_SIZE[1] - CROP_UNIT) // 2
_FACE = np.s_[_TOP + 1 : -_TOP - 1, _LEFT + 1 : -_LEFT - 1]  # the tile in a crop, less one pixel all round


def without_covered_halves(tile: TileReading, known: Sequence[TileReading], frame: Pyramid) -> TileReading:
    """The tile, with a half marked hidden if something lies on it and it no longer reads as it did.

    Poses are in the frame's pixels.
    """
    before = next((each for each in known if each.pose.same_place(tile.pose)), None)
    is_a_known_tile = any(agreement(each, way) > SURE for each in known for way in (tile, tile.turned()))
    if before is None or is_a_known_tile:
        return tile
    reads_otherwise = (facing(tile.pose, before).chances * tile.chances).sum(axis=1) < COLOURS.same_half
    if not reads_otherwise.any():
        return tile
    if not _has_blot(frame.crop(tile.pose)[_FACE])[reads_otherwise].all():
        return tile
    any_value = 1 / tile.chances.shape[1]
    first, second = (reads_otherwise | tile.hidden).tolist()
    return replace(
        tile, chances=np.where(reads_otherwise[:, None], any_value, tile.chances), hidden=(first, second)
    )


def _has_blot(face: Array) -> Array:
    """For each half, whether it has a solid patch unlike both the rim, where no pip lies, and the whole."""
    bodies = (np.median(part, axis=(0, 1)) for part in (face[[0, -1]], face))
    unlike = np.min([np.abs(face - body).max(axis=-1) for body in bodies], axis=0).astype(np.uint8)
    solid = cv2.erode(unlike, _WIDER_THAN_A_PIP, borderValue=(0,))
    faintest = max(COLOURS.faintest_blot, COLOURS.blot_against_a_pip * unlike.max())
    return np.array([half.max() > faintest for half in np.hsplit(solid, 2)])
