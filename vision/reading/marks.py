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
    whole_picture = [(0, 0, columns, rows)]
    if rows * columns < _SMALL:
        return whole_picture
    boxes = _boxes_around(_marked_cells(picture)) * PADDING
    cost = (boxes[:, 2] * boxes[:, 3]).sum() + (len(boxes) - 1) * _BOX_COST
    if cost > rows * columns:
        return whole_picture
    return [(x, y, min(width, columns - x), min(height, rows - y)) for x, y, width, height in boxes.tolist()]


def _marked_cells(picture: Array) -> Array:
    """For each square of `PADDING` pixels, whether it or a neighbour holds a spot or a corner."""
    rows, columns = picture.shape[:2]
    grey = cv2.LUT(cv2.transform(picture, np.full((1, 3), 1 / 3)), LOG_BRIGHTNESS)
    squared_strength = cv2.cornerMinEigenVal(grey, 3)
    strongest = max(0, squared_strength.max()) ** 0.5
    weakest = np.clip(_OF_STRONGEST * strongest, _FAINT, _PLAIN)
    is_a_mark = squared_strength > np.float32(weakest**2)
    is_a_mark = np.pad(is_a_mark, ((0, -rows % PADDING), (0, -columns % PADDING)))
    by_row_of_cells = np.asarray(is_a_mark.reshape(-1, PADDING, is_a_mark.shape[1]).any(1))
    cells = np.asarray(by_row_of_cells.reshape(len(by_row_of_cells), -1, PADDING).any(2), np.uint8)
    return cv2.dilate(cells, np.ones((3, 3), np.uint8))


def _boxes_around(cells: Array) -> Array:
    """Fill the box round each patch of cells, until every patch is a box. Boxes that overlap become one."""
    while True:
        _, _, with_background, _ = cv2.connectedComponentsWithStats(cells, connectivity=4)
        patches = with_background[1:]
        box_areas = patches[:, cv2.CC_STAT_WIDTH] * patches[:, cv2.CC_STAT_HEIGHT]
        if (box_areas == patches[:, cv2.CC_STAT_AREA]).all():
            return patches[:, :4]
        for x, y, width, height, _ in patches:
            cells[y : y + height, x : x + width] = 1
