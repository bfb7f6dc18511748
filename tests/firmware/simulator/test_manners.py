"""What hands do in a film besides playing."""

import cmath

import numpy as np
import pytest

from firmware.simulator.disturbances import ALL, MANNERS, Disturbance
from firmware.simulator.film import Film
from scoring import Game, Tile
from tests.firmware.simulator.test_film import CALM, LAID_OUT, face_up, new_game, next_play, scripted
from tests.tables import NAMES
from vision.reading.pose import cross


def people(shots):
    return {arm.person for shot in shots for arm in shot.arms}


@pytest.mark.parametrize("name", [name for name in LAID_OUT if name != "solitaire"])
def test_whatever_hands_do_each_tile_is_laid_by_its_players_arm(name):
    film = Film(new_game(name, 2), 2, rounds=1, disturbances=ALL, always=MANNERS)
    assert {Disturbance.CROSSING, Disturbance.POINT} <= {mishap for _, mishap in film.mishaps}
    for play in (play for play in film.plays if play.player):
        shot = film.shots[play.frame - 1]
        own = [arm for arm in shot.arms if arm.person == film.seats[play.player].number]
        assert min(abs(arm.tip - face_up(shot)[play.tile].center) for arm in own) < 1


@pytest.mark.parametrize("seats", range(3, 9))
@pytest.mark.parametrize(("always", "turns"), [(Disturbance.NONE, 1), (Disturbance.ANTICLOCKWISE, -1)])
def test_play_runs_either_way_round(seats, always, turns):
    film = Film(Game("tally", NAMES[:seats]), 0, rounds=1, always=always, **CALM)
    edges = np.array([seat.edge for seat in film.seats.values()])
    steps = np.angle((np.roll(edges, -1) / edges) ** turns) % (2 * np.pi)
    assert steps.sum() == pytest.approx(2 * np.pi)


def test_one_player_comes_at_one_place_from_many_angles():
    def spread(always):
        film = Film(Game("block", NAMES[:2]), 1, always=always, **CALM)
        seat = film.seats[NAMES[0]]
        arms = (film.shots[play.frame - 1].arms[0] for play in film.plays if play.player == NAMES[0])
        # Where each arm's line passes seven widths behind the picture's edge.
        lines = [((arm.tip - seat.edge) / seat.out, arm.way / seat.out) for arm in arms]
        return np.std([tip.imag + (7 - tip.real) * np.tan(cmath.phase(way)) for tip, way in lines])

    assert spread(Disturbance.NONE) < 1 < 2 < spread(Disturbance.ANGLED)


def test_another_arm_crosses_the_one_that_plays():
    film, frame = scripted(Disturbance.CROSSING)
    one, other = film.shots[next_play(film, frame).frame - 1].arms
    assert one.person != other.person
    assert all(cross(b.tip - a.tip, b.way) / cross(a.way, b.way) > 0 for a, b in ((one, other), (other, one)))


def test_a_crooked_tile_is_put_right_by_another_player():
    film, frame = scripted(Disturbance.STRAIGHTEN)
    play = next_play(film, frame)
    laid = face_up(film.shots[play.frame])[play.tile]
    shot = next(shot for shot in film.shots[play.frame :] if face_up(shot)[play.tile] != laid)
    assert 0.1 < abs(face_up(shot)[play.tile].center - laid.center) < 0.3
    assert len(people([shot]) - {film.seats[play.player].number}) == 1


def test_pointing_changes_no_tile():
    film, frame = scripted(Disturbance.POINT)
    shots = film.shots[frame - 1 : frame + 5]
    assert len({shot.pieces for shot in shots}) == len(people(shots[1:])) == 1


def test_a_held_tile_never_rests_and_is_not_the_next_play():
    film, frame = scripted(Disturbance.HOVER, after=2)
    play = next_play(film, frame)
    held = [piece for shot in film.shots[frame : play.frame] for piece in shot.pieces if piece.level]
    assert len({piece.center for piece in held}) == len(held) >= 3
    assert Tile(*held[0].pips) not in face_up(film.shots[play.frame])


def test_a_hand_lies_beside_the_layout_through_a_play():
    film, frame = scripted(Disturbance.HAND_BESIDE)
    end = next_play(film, frame).frame
    [arm] = set.intersection(*(set(shot.arms) for shot in film.shots[frame + 3 : end + 3]))
    assert 2 < min(abs(arm.tip - piece.center) for piece in face_up(film.shots[end]).values()) < 4


def test_a_pass_is_knocked_by_the_player_who_passes():
    events = ["Anne: play 6-3", "Bruno: pass"]
    film = Film(new_game("block"), 0, events=events, always=Disturbance.RAP, **CALM)
    [(frame, _)] = film.mishaps
    assert people(film.shots[frame:]) == {film.seats["Bruno"].number}


def test_the_layout_is_turned_over_while_hands_are_shown():
    film, frame = scripted(Disturbance.EARLY_SHUFFLE)
    first, last = film.hands[0], film.hands[-1]
    assert first.frame < frame < last.frame
    assert set(face_up(film.shots[last.frame])) == {tile for hand in film.hands for tile in hand.event.tiles}
