"""What the hand network is shown and what it answers. Training and watching both go by this file.

The network sees a *thumbnail* of the frame beside one of the bare table. It answers with maps that have one
cell for each square of `MAP_CELL` pixels. Points are complex numbers, in the thumbnail's pixels.
"""

import math

import cv2
import numpy as np

from vision.reading.pose import Array

THUMBNAIL_AREA = 160 * 96  # pixels; a far hand at a slant of 55 degrees is still about ten long
_SIDE_STEP = 16  # The network halves the thumbnail four times.
MAP_CELL = 4
INPUTS = 6  # three colours of the frame, and three of its change

# The maps, by channel.
HAND = 0  # log odds that the middle of a hand is in this cell
PERSON = slice(1, 5)  # log odds that somebody covers each quarter of the cell, row by row
TO_TIP = slice(5, 7)  # x and y from the cell to the fingertips, in units of `TIP_UNIT` pixels
TO_SEAT = slice(7, 9)  # the same to the plane under its owner's upright chest, in units of `SEAT_UNIT`
SEAT_DOUBT = 9  # the logarithm of the error to expect of `TO_SEAT`, in its units
CHANNELS = 10

TIP_UNIT = 8
SEAT_UNIT = 32

# In logarithms a shadow is the same step on any cloth. `_BLACK` keeps the noise of black from counting.
_BLACK = 12  # levels
_MIDDLE_GREY = 100  # levels, whose logarithm the network sees as zero
_TONES = np.log((np.arange(256, dtype=np.float32) + _BLACK) / _MIDDLE_GREY)
_CHANGE_GAIN = 2


def thumbnail_shape(shape: tuple[int, ...]) -> tuple[int, int]:
    """The rows and columns to which a picture of this shape is shrunk."""
    scale = math.sqrt(THUMBNAIL_AREA / (shape[0] * shape[1]))
    rows, columns = (max(1, round(side * scale / _SIDE_STEP)) * _SIDE_STEP for side in shape[:2])
    return rows, columns


def double_thumbnail_of(picture: Array) -> Array:
    """At twice a thumbnail's width and height. The picture should not be over twice as large again."""
    rows, columns = thumbnail_shape(picture.shape)
    return cv2.resize(picture, (2 * columns, 2 * rows))


def halved(picture: Array) -> Array:
    return cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def thumbnail_of(picture: Array) -> Array:
    """In two steps, as averaging by any other factor than two takes several times as long."""
    return halved(double_thumbnail_of(picture))


def network_input(thumbnail: Array, bare: Array) -> Array:
    """The frame's colours and their change from the bare table's, as rows, columns and channels."""
    tones = cv2.LUT(thumbnail, _TONES)
    change = (tones - cv2.LUT(bare, _TONES)) * _CHANGE_GAIN
    return cv2.merge([tones, change])


def cell_middles(rows: Array, columns: Array) -> Array:
    """The points at the middle of these cells."""
    half = (MAP_CELL - 1) / 2
    return np.asarray(columns * MAP_CELL + half + 1j * (rows * MAP_CELL + half))


def to_quarters(mask: Array) -> Array:
    """From a mask with four pixels to a cell to the four `PERSON` maps."""
    return np.stack([mask[0::2, 0::2], mask[0::2, 1::2], mask[1::2, 0::2], mask[1::2, 1::2]])


def from_quarters(maps: Array) -> Array:
    """From the four `PERSON` maps to a mask with four pixels to a cell."""
    _, rows, columns = maps.shape
    return maps.reshape(2, 2, rows, columns).transpose(2, 0, 3, 1).reshape(2 * rows, 2 * columns)
