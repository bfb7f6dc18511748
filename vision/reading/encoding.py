"""What the networks take and give. Training and reading share it, so that they cannot drift apart."""

import cmath
import math
from collections.abc import Sequence
from enum import IntEnum

import cv2
import numpy as np

from vision.reading.pose import Array, Pose, cross

# The detector looks at a whole picture and answers for each cell of STRIDE x STRIDE pixels.
STRIDE = 4
PADDING = 16  # its input's sides are multiples of this
DETECTOR_WIDTHS = (7.0, 24.0)  # tile widths, in pixels, that it is trained to find
TILE_HEAT, HALF_HEAT = 0, 1
TILE_OFFSET, HALF_OFFSET = slice(2, 4), slice(4, 6)
SHAPE = slice(6, 9)
AXIS = slice(9, 11)
DETECTOR_CHANNELS = 11
_USUAL_WIDTH = 14

# The classifier looks at one crop, in which a rightly placed tile lies level in the middle.
CROP_SIZE = (64, 40)
CROP_UNIT = 24  # a tile's width in the crop
VALUES = 16
HIDDEN = VALUES  # one more answer for a half: covered, cut off or washed out
KIND = slice(0, 4)
NUDGE = slice(4, 10)
DIVIDER = 10
DEPTH = slice(11, 13)  # the way, in the crop's coordinates, from the face to the back behind it
STANDING = 13
PIPS = slice(-2 * (VALUES + 1), None)
_NUDGE_SCALE = 0.2
_LARGEST_NUDGE = 0.4  # tile widths

# The station network looks at the table around a tile, as if from above, and answers for each cell too.
SURROUNDINGS_SIDE = 96
SURROUNDINGS_UNIT = 8  # a tile's width there
_STEPS = (np.arange(0, SURROUNDINGS_SIDE, STRIDE) + (STRIDE - SURROUNDINGS_SIDE) / 2) / SURROUNDINGS_UNIT
SURROUNDINGS_CELLS = _STEPS[None, :] + 1j * _STEPS[:, None]  # in that tile's own coordinates
START_HEAT, TRAIN_HEAT, ON_HUB = range(3)  # A train's heat is on the inner half of its first tile.
STATION_CHANNELS = 3


class Kind(IntEnum):
    FACE = 0
    STRADDLE = 1  # one half of each of two tiles
    BACK = 2
    NOTHING = 3


LOG_BRIGHTNESS = np.log(np.arange(256, dtype=np.float32) + 14) * 1.6


def detector_input(picture: Array) -> Array:
    """Log brightness less its local mean, so that exposure and shade cancel. Rows x columns x 3."""
    log = cv2.LUT(picture, LOG_BRIGHTNESS)
    mean = cv2.blur(cv2.cvtColor(log, cv2.COLOR_BGR2GRAY), (49, 49))
    return cv2.subtract(log, cv2.cvtColor(mean, cv2.COLOR_GRAY2BGR))


def encode_shape(pose: Pose) -> tuple[float, float, float, float, float]:
    """Size, foreshortening and axis, in a form that stays the same when the tile is turned end for end."""
    # Any pose is a turned square, which is its rigid part, plus a squash.
    rigid = (pose.along - 1j * pose.across) / 2
    squash = (pose.along + 1j * pose.across) / 2
    size = 2 * math.log(pose.width / _USUAL_WIDTH)
    slant = squash / rigid.conjugate()
    axis = (rigid / abs(rigid)) ** 2
    return size, 3 * slant.real, 3 * slant.imag, axis.real, axis.imag


def decode_shape(center: complex, cell: Sequence[float]) -> Pose:
    """The inverse of `encode_shape`, from one cell of the detector's maps."""
    size, slant_x, slant_y = cell[SHAPE]
    slant = complex(slant_x, slant_y) / 3
    slant /= max(1, abs(slant) / 0.5)
    width = _USUAL_WIDTH * math.exp(min(size, 3) / 2)
    angle = cmath.phase(complex(*cell[AXIS])) / 2
    rigid = cmath.rect(width / math.sqrt(1 - abs(slant) ** 2), angle)
    squash = slant * rigid.conjugate()
    return Pose(center, rigid + squash, 1j * (rigid - squash))


def crop(picture: Array, pose: Pose) -> Array:
    return _squared_up(picture, pose, CROP_SIZE, CROP_UNIT)


def surroundings(picture: Array, pose: Pose) -> Array:
    return _squared_up(picture, pose, (SURROUNDINGS_SIDE, SURROUNDINGS_SIDE), SURROUNDINGS_UNIT)


def _squared_up(picture: Array, pose: Pose, size: tuple[int, int], unit: int) -> Array:
    along, across = pose.along / unit, pose.across / unit
    origin = pose.center - along * (size[0] - 1) / 2 - across * (size[1] - 1) / 2
    warp = np.array([[along.real, across.real, origin.real], [along.imag, across.imag, origin.imag]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(picture, warp, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)


def classifier_input(crops: Array) -> Array:
    """Crops brought to one brightness and contrast, measured on the tile alone. N x rows x columns x 3."""
    crops = crops.astype(np.float32)
    face = crops[:, 8:32, 8:56].reshape(len(crops), -1)
    mean = face.mean(1)
    face -= mean[:, None]
    crops -= mean[:, None, None, None]
    contrast = np.sqrt(np.vecdot(face, face) / face.shape[1])
    crops /= contrast[:, None, None, None] + 8  # so that a plain face's noise stays faint
    return np.clip(crops, -5, 5, out=crops)


def encode_nudge(guess: Pose, truth: Pose) -> list[float]:
    """How to move the guess onto the truth, in the guess's own coordinates."""
    center = guess.local(truth.center)
    along = guess.local(guess.center + truth.along) - 1
    across = guess.local(guess.center + truth.across) - 1j
    return [part / _NUDGE_SCALE for point in (center, along, across) for part in (point.real, point.imag)]


def decode_nudge(guess: Pose, nudge: Array) -> Pose:
    """The guess as the classifier corrects it. A correction that would mirror the tile is ignored."""
    parts = [min(_LARGEST_NUDGE, max(-_LARGEST_NUDGE, part * _NUDGE_SCALE)) for part in nudge.tolist()]
    x, y, along_x, along_y, across_x, across_y = parts
    along = guess.at(1 + along_x, along_y) - guess.center
    across = guess.at(across_x, 1 + across_y) - guess.center
    return Pose(guess.at(x, y), along, across) if cross(along, across) > 0 else guess
