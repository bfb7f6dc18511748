import cv2
import numpy as np
import pytest

from tests.vision.test_reader import DIVIDED, WHITE, shoot, values
from vision.reading.pyramid import Pyramid
from vision.reading.results import Sighting
from vision.rendering.paint import CIRCLE, hsv
from vision.rendering.placing import Piece
from vision.rendering.props import Prop
from vision.watching import Watcher
from vision.watching.cover import without_covered_halves
from vision.watching.motion import Motion

PAIR = [Piece((2, 3), -1, 1), Piece((3, 6), 1, 1)]


def watch(*pictures, **table):
    """The tracks after each picture has been in view for a second."""
    watcher = Watcher(**table)
    for index in range(5 * len(pictures)):
        view = watcher.look(pictures[index // 5], index / 5)
    return view.tracks


@pytest.mark.parametrize("at", [1.25, 1.75, 1.5 + 0.25j, 1.75 - 0.25j])
@pytest.mark.parametrize("colour", [hsv(0.1, 0.3, 0.55), hsv(0, 0.9, 0.9)])
def test_a_marker_on_some_of_the_pips_does_not_make_another_tile(stage, at, colour):
    table = stage(1, **DIVIDED)
    picture, truths = shoot(table, PAIR, [Prop(((CIRCLE * 0.27, colour),), height=0.08, above=True).at(at)])
    known, misread = (Sighting(truths[1].pose, np.eye(7)[pips], 1) for pips in ([3, 6], [3, 4]))
    assert without_covered_halves(misread, [known], Pyramid(picture)).hidden == (False, True)
    assert values(track.tile for track in watch(shoot(table, PAIR)[0], picture)) == values(PAIR)


def test_a_tile_swapped_for_another_in_the_very_same_place_is_seen(stage):
    table, swapped = stage(1, **DIVIDED), [PAIR[0], Piece((3, 4), 1, 1)]
    tracks = watch(shoot(table, PAIR)[0], shoot(table, swapped)[0])
    assert values(track.tile for track in tracks if track.seen) == values(swapped)


@pytest.mark.parametrize("row", [True, False])
def test_with_no_dividers_a_plain_tile_in_a_dealt_row_is_the_double_blank(stage, row):
    pieces = [Piece(pips, 1.15 * at - 2, 1j) for at, pips in enumerate([(2, 3), (4, 6), (1, 5), (0, 0)])]
    picture, _ = shoot(stage(2, divider_width=0, pin=0, **WHITE), pieces)
    assert values(track.tile for track in watch(picture, row=row)) == values(pieces if row else pieces[:3])


def test_a_tremble_of_half_a_pixel_is_no_motion_but_a_push_is(stage):
    table = stage(1, 48, 10, **DIVIDED)
    (picture, truths), (pushed, _) = shoot(table, PAIR), shoot(table, [PAIR[0], Piece((3, 6), 1.3, 1)])

    def moves(after):
        small = [cv2.resize(each, (120, 120), interpolation=cv2.INTER_AREA) for each in (picture, after)]
        motion = Motion(small[0], 12)
        motion.update(small[1], 0.2)
        return motion.changes.is_moving(truths[1].pose.resized(0.25))

    assert not moves(np.roll(picture, 2, 0))
    assert moves(pushed)
