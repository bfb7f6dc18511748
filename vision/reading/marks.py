"""The parts of a picture that are worth searching. Where there is no spot or corner, there is no tile."""

import cv2
import numpy as np

from vision.reading.encoding import LOG_BRIGHTNESS, PADDING
from vision.reading.pose import Array

Box = tuple[int, int, int, int]  # left, top, width, height

_SMALL = 30_000  # pixels, of which searching all costs less than choosing
_FAINT, _PLAIN = 0.03, 0.08  # strengths of a corner, at about a tenth and a quarter of its brightness
_OF_STRONGEST = 0.15  # Between those two, a mark counts if it has this share of the strongest.
_BOX_COST = 6_000  # what one more run of the detector costs, in pixels


def marked_boxes(picture: Array) -> list[Box]:
    """Boxes that do not overlap, and that hold every mark with a margin around it."""
    rows, columns = picture.shape[:2]
    if rows * columns < _SMALL:
        return [(0, 0, columns, rows)]
    grey = cv2.LUT(cv2.transform(picture, np.full((1, 3), 1 / 3)), LOG_BRIGHTNESS)
    strength = cv2.cornerMinEigenVal(grey, 3)
    least = np.clip(_OF_STRONGEST * max(0, strength.max()) ** 0.5, _FAINT, _PLAIN)
    ys, xs = np.divmod(np.flatnonzero(strength > np.float32(least**2)), columns)
    cells = np.zeros((-(-rows // PADDING), -(-columns // PADDING)), np.uint8)
    cells[ys // PADDING, xs // PADDING] = 1
    cells = cv2.dilate(cells, np.ones((3, 3), np.uint8))
    while True:  # Boxes that overlap become one.
        found = cv2.connectedComponentsWithStats(cells, connectivity=4)[2][1:]
        if (found[:, 2] * found[:, 3] == found[:, 4]).all():
            break
        for x, y, wide, tall, _ in found:
            cells[y : y + tall, x : x + wide] = 1
    if found[:, 4].sum() * PADDING**2 + (len(found) - 1) * _BOX_COST > rows * columns:
        return [(0, 0, columns, rows)]
    boxes = (found[:, :4] * PADDING).tolist()
    return [(x, y, min(wide, columns - x), min(tall, rows - y)) for x, y, wide, tall in boxes]
