import numpy as np
import pytest

from vision.reading.context import with_colours
from vision.reading.pose import Pose
from vision.reading.results import TileReading

BLUE, RED, GREEN, GREY = (200, 160, 150), (150, 155, 200), (150, 195, 150), (170, 170, 170)


def tile(first, second):
    """Each half is a value, or the chances of several."""
    chances = np.zeros((2, 13))
    for row, half in zip(chances, (first, second), strict=True):
        for value, chance in (half if isinstance(half, dict) else {half: 1}).items():
            row[value] = chance
    return TileReading(Pose(0, 30, 30j), chances, 1)


TILES = [tile(8, 6), tile(6, 3), tile(3, {6: 0.7, 8: 0.3})]


def test_a_doubtful_half_takes_the_value_that_has_its_colour():
    tints = np.array([(BLUE, RED), (RED, GREEN), (GREEN, BLUE)], float)
    doubtful = with_colours(TILES, list(tints))[2]
    assert doubtful.pips == (3, 8)
    assert doubtful.confidence > 0.9


def test_shade_does_not_change_a_colour():
    tints = np.array([(BLUE, RED), (RED, GREEN), (GREEN, BLUE)], float)
    tints[2] *= 0.7
    assert with_colours(TILES, list(tints))[2].pips == (3, 8)


def test_colour_says_nothing_in_a_set_of_one_colour():
    tints = np.array([(GREY, GREY)] * 3, float)
    assert with_colours(TILES, list(tints))[2].chances == pytest.approx(TILES[2].chances)
