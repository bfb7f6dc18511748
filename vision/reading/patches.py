"""Patches of the set's colour and a tile's size: a second opinion on where tiles lie."""

import cmath
import math
from collections.abc import Sequence
from statistics import median

import cv2
import numpy as np

from vision.reading.pose import Pose
from vision.reading.pyramid import Pyramid
from vision.reading.results import Look

_UNIT = 8  # pixels: the picture is halved until a tile is one to two times this wide
_SHADE, _NOISE = 1.3, 10  # how far a face's colour may lie from the set's, as a factor and in levels
_PIP, _THINNEST = 0.35, 0.55  # in tile widths: holes that are filled, and strips that are ignored
_MOST = 16


def patches_like(look: Look, pyramid: Pyramid, explained: Sequence[Pose]) -> list[Pose]:
    """Oblongs that lie apart from the `explained` tiles. A table of the tiles' colour shows none."""
    halvings = max(0, math.floor(math.log2(median(look.widths) / _UNIT)))
    scale, tone = 0.5**halvings, np.median(look.tones, axis=0)
    unit = median(look.widths) * scale
    mask = cv2.inRange(pyramid.level(halvings), tone / _SHADE - _NOISE, tone * _SHADE + _NOISE)
    for tile in explained:
        cv2.fillConvexPoly(mask, tile.resized(scale).corners.round().astype(np.int32), (0,))
    for operation, size in ((cv2.MORPH_CLOSE, _PIP), (cv2.MORPH_OPEN, _THINNEST)):
        mask = cv2.morphologyEx(mask, operation, np.ones((int(size * unit) | 1,) * 2, np.uint8))
    found = []
    for outline in cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        center, sides, degrees = cv2.minAreaRect(outline)
        short, long = sorted(side + 1 for side in sides)
        if 0.7 < short / unit < 1.35 and 1.5 < long / unit < 2.6:
            way = cmath.rect(1, math.radians(degrees + 90 * (sides[1] > sides[0])))
            found.append(Pose(complex(*center), way * long / 2, way * short * 1j).resized(1 / scale))
    return found[:_MOST]
