"""The order in which `watch` takes a cue and a tile that is read late."""

import pytest

from firmware.cli.filmed import FilmedGame
from scoring import Game
from tests.firmware.tracking.test_tracker import PLANE
from tests.firmware.tracking.test_tracker import Table as Cloth
from vision.watching import TableView

FPS = 5


def log_of(cues, tiles):
    """The log of a game of Muggins, in which each tile is first read at its frame."""
    filmed = FilmedGame(Game("muggins", "A, B", {"callouts": "strict"}), [(0, "A: opens"), *cues])
    cloth = Cloth()
    for frame in range(80):
        cloth.time = frame / FPS
        if frame in tiles:
            cloth.put(*tiles[frame], 1)
        filmed.observe(frame, TableView(cloth.time, PLANE, tuple(cloth.tracks.values())))
    return [str(event) for event in filmed.game.events]


@pytest.mark.parametrize("frames_late", [2, 10, 18])
def test_a_sum_that_is_announced_before_its_tile_is_read_goes_with_that_tile(frames_late):
    tiles = {5: ("4-6", 0), 30 + frames_late: ("6-1", 2)}
    log = log_of([(30, "B: announce 5")], tiles)
    assert log == ["A: play 6-4", "B: play 6-1 on 6-4", "B: announce 5"]


def test_a_sum_that_is_announced_too_late_does_not_go_with_the_players_next_tile():
    tiles = {5: ("4-6", 0), 20: ("6-2", 2), 40: ("2-3", 4)}
    log = log_of([(30, "A: announce 10")], tiles)
    assert log[2:] == ["A: announce 10", "A: play 3-2 on 6-2"]
