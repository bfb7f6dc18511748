"""Whether a camera is well placed, judged from a few ordinary tiles, and the part of its picture in play."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from statistics import median
from typing import NamedTuple

import cv2
import numpy as np

from vision.reading.conclusion import SURE
from vision.reading.pose import Array, Pose, xy
from vision.reading.pyramid import Pyramid, Window
from vision.reading.results import Reading, TileReading

FEWEST_TILES = 3

_DARK = 70  # what the brightest things in the picture must reach, out of 255
_CLIPPED = 250
_GLARE_ON_TABLE = 0.01  # of the picture
_PALE_CLOTH = 170  # Above this level, the cloth's own pattern may burn out.
_GLARE_ON_TILE = 0.2  # of a face that is hard to read
_NARROWEST, _AMPLE_WIDTH = 20, 30  # pixels across a tile
# The side, in tile widths, of a square as large as the view. A table of 60 x 90 cm is 30.
_LEAST_SPAN, _AMPLE_SPAN = 30, 40
_SOFTEST = 0.055  # blur, in tile widths; a pip's radius is about 0.09
_SOFTEST_TABLE = 0.11  # the same with no tile found, as a cloth has soft edges of its own
_SHARP_PIXELS = 1.2  # what a lens in focus and JPEG leave anyway
_WIDTH = 32  # pixels across a tile, at the standard size
_FINE, _COARSE = 1.0, 2.5  # sigmas, in those pixels
_FAINTEST_EDGE = 3  # levels for each of those pixels
_TILES_ACROSS = 48  # a guess, for a picture in which none is found
_AREA_MARGIN = 1.5  # tile widths
_LEAST_AREA = 10  # tile widths along each side


class Advice(Enum):
    TOO_DARK = auto()
    GLARE = auto()
    OUT_OF_FOCUS = auto()
    LAY_TILES = auto()
    LOWER = auto()
    HIGHER = auto()
    READY = auto()


class Area(NamedTuple):
    """A part of a picture, in shares of its width and height."""

    left: float = 0
    top: float = 0
    right: float = 1
    bottom: float = 1

    @classmethod
    def around(cls, poses: Sequence[Pose], shape: tuple[int, ...]) -> "Area":
        """The box that holds these poses, as far as a picture of this shape does."""
        corners = np.concatenate([pose.corners for pose in poses]) / (shape[1], shape[0])
        edges = np.clip((*corners.min(0), *corners.max(0)), 0, 1)
        return cls(*(round(float(share), 3) for share in edges))

    @property
    def middle(self) -> complex:
        return complex(self.left + self.right, self.top + self.bottom) / 2

    def holds(self, point: complex) -> bool:
        return self.left <= point.real <= self.right and self.top <= point.imag <= self.bottom

    def crop(self, picture: Pyramid) -> Pyramid:
        if self == Area():
            return picture
        rows, columns = picture.shape
        left, top = math.floor(self.left * columns), math.floor(self.top * rows)
        return Window(picture, left, top, math.ceil(self.right * columns), math.ceil(self.bottom * rows))


@dataclass(frozen=True)
class Aim:
    advice: Advice
    places: tuple[tuple[float, float], ...] = ()
    """Where each tile lies, in shares of the picture's width and height."""
    around: Area | None = None
    """The area that the tiles mark out, if a game would fit in it."""


def check_aim(pixels: Array, reading: Reading, *, starved: bool = False) -> Aim:
    """The first thing to put right. `starved` says that the camera is brightening a dark room."""
    rows, columns = pixels.shape[:2]
    poses = [tile.pose for tile in _credible(reading) if tile.presence >= SURE]
    places = tuple((pose.center.real / columns, pose.center.imag / rows) for pose in poses)
    return Aim(_advice(pixels, reading, starved), places, _around(poses, rows, columns))


def _credible(reading: Reading) -> tuple[TileReading, ...]:
    """Doubtful tiles with no good one among them are the cloth's pattern."""
    has_a_good_one = bool(reading.look.widths) or any(_is_clear(tile) for tile in reading.tiles)
    return (*reading.tiles, *reading.cut) if has_a_good_one else ()


def _advice(pixels: Array, reading: Reading, starved: bool) -> Advice:
    brightest = np.quantile(pixels[::3, ::3].max(2), 0.9995)
    if starved or brightest < _DARK:
        return Advice.TOO_DARK

    tiles = _credible(reading)
    grey = cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY)
    width = median(tile.pose.width for tile in tiles) if tiles else max(grey.shape) / _TILES_ACROSS
    if _has_glare(grey, reading, width):
        return Advice.GLARE
    if _is_out_of_focus(pixels, grey, tiles, width):
        return Advice.OUT_OF_FOCUS
    if not tiles:
        return Advice.LAY_TILES

    span = math.sqrt(grey.size) / width
    has_table_to_spare = width < _AMPLE_WIDTH and span > _AMPLE_SPAN
    if width < _NARROWEST or has_table_to_spare:
        return Advice.LOWER
    # A camera with few pixels cannot have both, and legible tiles come before a large table.
    sees_too_little = span < _LEAST_SPAN or bool(reading.cut)
    has_pixels_to_spare = width > 1.2 * _NARROWEST
    if sees_too_little and has_pixels_to_spare:
        return Advice.HIGHER
    return Advice.READY if _has_enough_clear_tiles(reading) else Advice.LAY_TILES


def _is_clear(tile: TileReading) -> bool:
    return tile.confidence >= SURE


def _has_enough_clear_tiles(reading: Reading) -> bool:
    clear = [tile for tile in reading.tiles if _is_clear(tile)]
    return len(clear) >= FEWEST_TILES


def _is_out_of_focus(pixels: Array, grey: Array, tiles: Sequence[TileReading], width: float) -> bool:
    """Judged on the tiles, or on the whole table if there are none."""
    unavoidable = _SHARP_PIXELS / width
    if not tiles:
        return _blur(_at_standard_size(grey, width), 0.9999) > max(unavoidable, _SOFTEST_TABLE)
    blurs = [_blur(_straightened(pixels, tile.pose), 0.995) for tile in tiles]
    return median(blurs) > max(unavoidable, _SOFTEST)


def _has_glare(grey: Array, reading: Reading, width: float) -> bool:
    """A white tile may burn out and still be read, so on tiles it counts only where it does harm."""
    doubtful = [tile for tile in reading.tiles if not _is_clear(tile)]
    burnt_shares = ((_straightened(grey, tile.pose) >= _CLIPPED).mean() for tile in doubtful)
    if any(share > _GLARE_ON_TILE for share in burnt_shares):
        return not _has_enough_clear_tiles(reading)
    return _shows_a_lamp(_at_standard_size(grey, 4 * width))


def _shows_a_lamp(small: Array) -> bool:
    """A lamp's reflection could hide a tile, stands out from the cloth, and fades into it as no plate does.

    `small` is the grey picture at a quarter of the standard size.
    """
    cloth = float(np.median(small))
    if cloth >= _PALE_CLOTH:
        return False
    is_burnt = (small >= _CLIPPED).astype(np.uint8)
    wider_than_a_tile = cv2.morphologyEx(is_burnt, cv2.MORPH_OPEN, _square(_WIDTH // 4 + 1))
    count, patch_numbers, sizes, _ = cv2.connectedComponentsWithStats(wider_than_a_tile)
    for number in range(1, count):
        if sizes[number, cv2.CC_STAT_AREA] <= _GLARE_ON_TABLE * small.size:
            continue
        patch = (patch_numbers == number).astype(np.uint8)
        rim = small[cv2.dilate(patch, _square(7)) > cv2.dilate(patch, _square(3))]
        fades_into_cloth = rim.size > 0 and np.median(rim) > (cloth + 255) / 2
        if fades_into_cloth:
            return True
    return False


def _square(side: int) -> Array:
    return np.ones((side, side), np.uint8)


def _at_standard_size(picture: Array, width: float) -> Array:
    size = [max(1, round(side * _WIDTH / width)) for side in picture.shape[1::-1]]
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA)


def _straightened(picture: Array, pose: Pose) -> Array:
    """A tile and a little of the cloth, level and at the standard size."""
    rows, columns = round(1.5 * _WIDTH), round(2.5 * _WIDTH)
    steps = xy([pose.along / _WIDTH, pose.across / _WIDTH, pose.at(-1.25, -0.75)]).T
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(picture, steps, (columns, rows), flags=flags, borderMode=cv2.BORDER_REPLICATE)


def _blur(picture: Array, quantile: float) -> float:
    """The blur of the steepest edges of a picture at the standard size, as a sigma in tile widths.

    Smoothing flattens a sharp edge much, and a soft one little, whatever their contrast. A shaken camera
    blurs one way only, so the worse of the two ways counts. It is 0 where there is no edge.
    """
    smoothed = [cv2.GaussianBlur(picture.astype(np.float32), (0, 0), sigma) for sigma in (_FINE, _COARSE)]
    blurs = [0.0]
    for axis in (0, 1):
        fine, coarse = (np.quantile(np.abs(np.diff(each, axis=axis)), quantile) for each in smoothed)
        if coarse >= _FAINTEST_EDGE:
            # An edge's slope goes as 1 / sqrt(blur ** 2 + sigma ** 2).
            ratio = max(float(fine / coarse) ** 2, 1.01)
            blurs.append(math.sqrt(max(0, _COARSE**2 - ratio * _FINE**2) / (ratio - 1)))
    return max(blurs) / _WIDTH


def _around(poses: Sequence[Pose], rows: int, columns: int) -> Area | None:
    """The area that these tiles mark out, if a game would fit in it."""
    if not poses:
        return None
    area = Area.around([pose.grown(_AREA_MARGIN) for pose in poses], (rows, columns))
    side = min((area.right - area.left) * columns, (area.bottom - area.top) * rows)
    return area if side >= _LEAST_AREA * median(pose.width for pose in poses) else None
