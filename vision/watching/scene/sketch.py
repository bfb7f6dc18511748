"""What is compared of two small pictures: their fine detail and their tone. A shadow changes neither."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.reading.pose import Array
from vision.watching.scene.thresholds import SCENE

CELL = 2  # pixels of the small picture to each side of a cell. Every mask is in cells.
NO_DETAIL = 128  # what a sketch's `detail` holds where the picture is flat

_LOG_LEVELS = 60  # in a factor of e
_DARK = 25  # levels under which the logarithm flattens, so that the noise of black is no detail
_LOG = (np.log1p(np.arange(256) / _DARK) * _LOG_LEVELS).astype(np.uint8)
_NEIGHBOURS = np.ones((3, 3), np.uint8)
_WINDOW_IN_CELLS = (SCENE.window // CELL,) * 2
_NOISE_SAMPLES = np.s_[::11, ::11]  # few enough pixels to be cheap
_BRIGHTNESS = 2  # its channel in a sketch's `tone`
_BLACK = 10  # levels added to each colour, so that the noise of black has no hue


@dataclass(frozen=True)
class Sketch:
    """`detail` is each pixel's log brightness less that of the window around it, plus `NO_DETAIL`.

    `low` and `high` are the range of `detail` over each pixel's neighbours. `colours` is the picture in
    cells. `tone` has each cell's share of blue, share of red and log brightness, with its neighbours.
    """

    detail: Array
    low: Array
    high: Array
    colours: Array
    tone: Array

    @classmethod
    def of(cls, picture: Array) -> "Sketch":
        brightness = cv2.LUT(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), _LOG)
        detail = cv2.addWeighted(brightness, 1, cv2.blur(brightness, (SCENE.window,) * 2), -1, NO_DETAIL)
        lowest = cv2.erode(detail, _NEIGHBOURS)
        highest = cv2.dilate(detail, _NEIGHBOURS)
        low = cv2.addWeighted(lowest, 1 + SCENE.slack, highest, -SCENE.slack, 0)
        high = cv2.addWeighted(highest, 1 + SCENE.slack, lowest, -SCENE.slack, 0)
        colours = in_cells(picture)
        return cls(detail, low, high, colours, _tone(colours))

    def noise(self, other: "Sketch") -> float:
        """The usual difference between the two in detail, in log levels."""
        changes = np.sort(cv2.absdiff(self.detail[_NOISE_SAMPLES], other.detail[_NOISE_SAMPLES]), axis=None)
        return float(changes[len(changes) // 2])

    def detail_unlike(self, other: "Sketch", faintest: float) -> Array:
        """Where the detail differs by more than `faintest`. A shift of one pixel is no difference."""
        above = cv2.max(cv2.subtract(self.detail, other.high), cv2.subtract(other.detail, self.high))
        below = cv2.max(cv2.subtract(self.low, other.detail), cv2.subtract(other.low, self.detail))
        return _crowded(cv2.max(above, below), faintest)

    def faintly_unlike(self, earlier: "Sketch", faintest: float) -> Array:
        """Where the detail differs on average, with no allowance for a shift.

        It shows a small tile on a table of its own colour, but also the edge of any shadow.
        """
        difference = _mean_around(cv2.absdiff(self.detail, earlier.detail))
        pattern = _mean_around(cv2.convertScaleAbs(earlier.detail, beta=-NO_DETAIL))
        flicker = cv2.convertScaleAbs(pattern, alpha=SCENE.flicker)
        least = np.maximum(flicker, round(SCENE.on_average * faintest))
        return cv2.medianBlur(cv2.compare(difference, least, cv2.CMP_GT), 3)  # It drops specks and slivers.

    def as_bright_as(self, colour: Array) -> Array:
        """Where a thing of this colour would not stand out by its brightness."""
        brightness = int(_LOG[round(min(colour.mean() + _BLACK, 255))])
        of_cells = cv2.extractChannel(self.tone, _BRIGHTNESS)
        return cv2.inRange(of_cells, (brightness - SCENE.stands_out,), (brightness + SCENE.stands_out,))

    def tone_unlike(self, other: "Sketch", tolerance: float = 1) -> Array:
        """Where the colour differs by more than a shadow could make it. A busy cloth hides all detail."""
        most = tolerance * np.array([SCENE.faintest_hue, SCENE.faintest_hue, SCENE.deepest_shadow], float)
        return cv2.bitwise_not(cv2.inRange(cv2.absdiff(self.tone, other.tone), np.zeros(3), most))

    def unlike(self, other: "Sketch", faintest: float) -> Array:
        return cv2.bitwise_or(self.detail_unlike(other, faintest), self.tone_unlike(other))

    def marks(self, faintest: float) -> Array:
        """Where there are sharp marks, such as pips and edges, of so many log levels."""
        return _crowded(cv2.subtract(self.high, self.low), faintest * (1 + 2 * SCENE.slack))

    def patched(self, other: "Sketch", cells: Array) -> "Sketch":
        """A copy that has the other's content in these cells."""
        pixels = in_pixels(cells, self.detail)
        return Sketch(
            cv2.copyTo(other.detail, pixels, self.detail.copy()),
            cv2.copyTo(other.low, pixels, self.low.copy()),
            cv2.copyTo(other.high, pixels, self.high.copy()),
            cv2.copyTo(other.colours, cells, self.colours.copy()),
            cv2.copyTo(other.tone, cells, self.tone.copy()),
        )


def in_cells(picture: Array) -> Array:
    rows, columns = (max(1, side // CELL) for side in picture.shape[:2])
    return cv2.resize(picture[: rows * CELL, : columns * CELL], (columns, rows), interpolation=cv2.INTER_AREA)


def in_pixels(cells: Array, like: Array) -> Array:
    return cv2.resize(cells, like.shape[1::-1], interpolation=cv2.INTER_NEAREST)


def _mean_around(pixels: Array) -> Array:
    """For each cell, the mean over a square of four cells, which the smallest legible tile about fills."""
    return cv2.blur(in_cells(pixels), (2, 2))


def _tone(colours: Array) -> Array:
    blue, green, red = cv2.split(cv2.convertScaleAbs(cv2.blur(colours, _NEIGHBOURS.shape), beta=_BLACK))
    mean = cv2.addWeighted(cv2.addWeighted(blue, 1 / 2, red, 1 / 2, 0), 2 / 3, green, 1 / 3, 0)
    shares = [cv2.divide(colour, mean, scale=255 / 3) for colour in (blue, red)]
    return cv2.merge([*shares, cv2.LUT(mean, _LOG)])


def _crowded(strengths: Array, faintest: float) -> Array:
    """The cells in which a pixel is over `faintest`, where enough others nearby are too."""
    _, pixels = cv2.threshold(strengths, faintest, CELL**2, cv2.THRESH_BINARY)
    counts = in_cells(pixels)
    crowd = cv2.boxFilter(counts, -1, _WINDOW_IN_CELLS, normalize=False)
    _, is_crowded = cv2.threshold(crowd, SCENE.fewest_pixels, 255, cv2.THRESH_BINARY)
    _, is_lit = cv2.threshold(counts, 0, 255, cv2.THRESH_BINARY)
    return cv2.bitwise_and(is_crowded, is_lit)
