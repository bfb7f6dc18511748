"""Who sits where, and what is asked when that is in doubt. The views are made up."""

import cmath
import math
from dataclasses import replace
from functools import cache

import pytest

from firmware.config.settings import Confirm
from firmware.table import Begin, Choose, Role, Table
from firmware.table.table import SITTING_SECONDS
from firmware.tracking import explanation
from scoring import Game, Kind
from tests.firmware.tracking.test_arms import FIRST_LAP, Evening, begun, credits, line


def seat(evening, **degrees):
    evening.sides = {name: cmath.rect(1, math.radians(bearing)) for name, bearing in degrees.items()}


def answer(evening, label):
    evening.send(Choose(next(each.key for each in evening.question.answers if str(each.label) == label)))
    evening.look()


@pytest.mark.parametrize("seed", range(3))
def test_neighbours_side_by_side_are_told_apart(seed):
    evening, rounds, truth = begun("partners", "ABCD", seed, 2)
    seat(evening, A=75, B=105, C=255, D=285)
    for events in rounds:
        evening.act(events)
        evening.sweep()
    assert (credits(evening.game.events), evening.game.rounds) == (credits(truth.events), truth.rounds)
    assert evening.questions == []


@pytest.mark.parametrize("way", [1, -1])
@pytest.mark.parametrize("silent", "BCD")
def test_a_silent_pass_in_the_first_lap_shifts_no_names(silent, way):
    evening = Evening("partners", "ABCD", way)
    players = "ABCD".replace(silent, "") + "ABCD"
    tiles = ["6-6", "6-1", "1-2", "2-3", "3-4", "4-5", "5-0"]
    assert line(evening, *(f"{name} {tile}" for name, tile in zip(players, tiles, strict=True))) == players
    assert evening.questions == []


def doubt_about_the_second_seat():
    """The second tile scores, and comes after a knock from the seat before."""
    evening = Evening("muggins", "ABCD")
    seat(evening, A=0, B=50, C=125, D=240)
    line(evening, "A 6-6")
    evening.knock("B")
    line(evening, "C 6-3")
    return evening


@pytest.mark.parametrize("name", "BC")
def test_a_doubt_about_the_seats_that_changes_the_score_is_asked_at_once_and_only_once(name):
    evening = doubt_about_the_second_seat()
    assert evening.questions == ["Who laid the 6-3?"]
    if name == "B":
        seat(evening, A=0, B=125, C=180, D=240)
    answer(evening, name)
    assert evening.game.scores[name] == 15
    rest = "BCDABCD"["BCD".index(name) + 1 :][:5]
    tiles = ["3-2", "2-4", "4-1", "1-3", "3-5"]
    played = line(evening, *(f"{player} {tile}" for player, tile in zip(rest, tiles, strict=True)))
    assert (played, evening.questions) == (f"A{name}{rest}", ["Who laid the 6-3?"])


def test_the_reasons_for_a_question_are_the_leading_histories_and_their_terms():
    evening = doubt_about_the_second_seat()
    [verdict] = evening.send(Choose(evening.question.answers[0].key)).verdicts
    heading, *reasons = explanation(verdict)
    assert heading == "who laid 6-3?"
    assert {each[5:] for each in reasons[:4:2]} == {"B: play 6-3 on 6-6", "B: pass; C: play 6-3 on 6-6"}
    assert any("knocked or drew before passing: -" in each for each in reasons)


@pytest.mark.parametrize(
    ("players", "pause", "remembered"), [("ABC", 5, True), ("ACB", 5, False), ("ABC", SITTING_SECONDS, False)]
)
def test_the_same_players_keep_their_seats_for_their_next_game(players, pause, remembered):
    evening = Evening("cut-throat", "ABC")
    line(evening, *FIRST_LAP)
    evening.cloth.time += pause
    begins = evening.send(Begin(Game("block", list(players)))).begins
    evening.table = Table(begins.game, saved=begins.saved, confirm=Confirm.AUTO)
    evening.cloth.tracks.clear()
    evening.look()
    assert (evening.question is None) == remembered
    if remembered:
        line(evening, "C 5-5")
        evening.look()
        assert line(evening, "A 5-1") == "CA"


def stack(evening, *plays):
    for play in plays:
        evening.cloth.lose()
        evening.put((int(play[2]), int(play[4])), 0, 1, play[0])
        evening.look()


@pytest.mark.parametrize(("said", "out"), [("Yes", ["B"]), ("No", [])])
def test_a_player_who_is_skipped_at_a_pile_is_asked_about(said, out):
    evening = Evening("pilomino", "ABC")
    stack(evening, *FIRST_LAP, "A 6-5", "C 5-5")
    assert evening.questions == ["Was B stuck before 5-5?"]
    answer(evening, said)
    assert [event.player for event in evening.game.events if event.kind is Kind.STUCK] == out
    assert evening.question is None


def show(evening, player, *tiles):
    for at, tile in enumerate(tiles):
        evening.put(tile, evening.edge(player, 0.8) + 1.1 * at, 1j, None)
    evening.look()


def agree(evening):
    while evening.question:
        evening.send(Choose(evening.question.answers[0].key))


def tally_with_known_seats():
    evening = Evening("tally", "ABC", set=6)
    for player, tile in zip("ABC", [(1, 0), (2, 0), (3, 0)], strict=True):
        show(evening, player, tile)
        agree(evening)
    evening.sweep()
    return evening


def test_in_a_tally_hands_go_to_their_seats_in_any_order():
    evening = tally_with_known_seats()
    for player, tile in zip("CAB", [(6, 6), (5, 5), (4, 4)], strict=True):
        show(evening, player, tile)
        agree(evening)
    assert evening.game.rounds[1].hands == {"A": 10, "B": 8, "C": 12}


def test_in_a_tally_a_hand_that_is_missed_shifts_no_other_and_is_asked_about():
    evening = tally_with_known_seats()
    for player, tile in zip("AC", [(6, 6), (5, 5)], strict=True):
        show(evening, player, tile)
        agree(evening)
    evening.sweep()
    assert (str(evening.question.text), evening.question.answers[0].player) == ("Is a hand missing?", "B")
    agree(evening)
    assert evening.game.rounds[1].hands == {"A": 12, "B": 0, "C": 10}


def test_a_person_can_say_whose_hand_comes_next():
    evening = Evening("tally", "ABC", set=6)
    evening.look()
    evening.send(Choose(evening.table.prompt().offer(Role.SHOW).key, ("C",)))
    show(evening, "A", (6, 6))
    assert evening.question.answers[0].player == "C"


@pytest.mark.parametrize(
    ("presses", "owner"),
    [([Role.UNDO], "A"), ([Role.UNDO, Role.REDO], "C"), ([Role.ANSWER, Role.UNDO, Role.UNDO], "A")],
)
def test_a_wrong_name_for_a_hand_can_be_undone(presses, owner):
    evening = Evening("tally", "ABC", set=6)
    evening.look()
    evening.send(Choose(evening.table.prompt().offer(Role.SHOW).key, ("C",)))
    show(evening, "A", (6, 6))
    for role in presses:
        offer = evening.question.answers[0] if role is Role.ANSWER else evening.table.prompt().offer(role)
        evening.send(Choose(offer.key))
    assert evening.question.answers[0].player == owner


@pytest.mark.parametrize("sign", ["a gap in the row", "something unread"])
def test_a_tile_that_is_overlooked_in_a_hand_with_draws_is_asked_about(sign):
    evening = Evening("muggins", "AB", deal=2)
    line(evening, "A 6-6", "B 6-1", "A 1-2")
    place = evening.edge("B", 0.8)
    evening.put((5, 5), place, 1j, None)
    evening.put((4, 4), place + (2.2 if sign == "a gap in the row" else 1.1), 1j, None)
    evening.unread = (place - 1.1,) if sign == "something unread" else ()
    evening.look()
    evening.sweep()
    assert evening.questions[-1] == "Is a tile missing?"


def test_a_tile_that_is_read_late_takes_its_place_by_its_arm():
    evening = Evening("cut-throat", "ABC")
    line(evening, *FIRST_LAP)
    evening.put((6, 5), 2, 1, "A")
    overlooked = evening.cloth.tracks.pop("6-5")
    evening.look()
    line(evening, "B 6-3")
    evening.cloth.tracks["6-5"] = replace(overlooked, id=99, since=evening.cloth.time)
    evening.look()
    assert evening.questions == []
    assert [str(event) for event in evening.game.events[6:]] == ["A: play 6-5 on 6-6", "B: play 6-3 on 6-4"]


def turn_camera(evening, degrees):
    """All that the camera sees from now on is turned about the middle of the picture."""
    turn = cmath.rect(1, math.radians(degrees))

    def seen(track):
        arm = track.arm and replace(track.arm, origin=track.arm.origin * turn, tip=track.arm.tip * turn)
        return replace(track, reading=replace(track.reading, pose=track.pose.moved(turn)), arm=arm)

    evening.as_seen = cache(seen)
    evening.reaches = ()


@pytest.mark.parametrize(
    ("name", "players", "degrees", "after", "restarts"),
    [
        ("muggins", "AB", 180, 0, True),
        ("muggins", "AB", 180, 5, False),
        ("partners", "ABCD", 90, 5, True),
        ("block", "AB", 180, 0, False),
    ],
)
def test_a_camera_that_is_carried_to_another_side_turns_no_names(name, players, degrees, after, restarts):
    evening, [first, second], truth = begun(name, players, 1, 2)
    evening.act(first)
    evening.sweep()
    evening.act(second[:after])
    turn_camera(evening, degrees)
    if restarts:
        evening.restart()
    else:
        evening.setup += 1
        evening.see_anew()
    if not after:
        assert str(evening.question.text) == "Who opens?"
        answer(evening, second[0].player)
    evening.act(second[after:])
    evening.sweep()
    assert (credits(evening.game.events), evening.game.rounds) == (credits(truth.events), truth.rounds)


def test_a_tile_of_a_hand_that_reads_faintly_as_one_of_the_layout_is_asked_about():
    evening = Evening("muggins", "AB", deal=2)
    line(evening, "A 6-6", "B 6-1", "A 1-2")
    show(evening, "B", (5, 5))
    evening.put((1, 6), evening.edge("B", 0.8) + 1.1, 1j, None)
    faint = evening.cloth.tracks["1-6"]
    evening.cloth.tracks["1-6"] = replace(faint, reading=replace(faint.reading, presence=0.88))
    evening.look()
    evening.sweep()
    assert evening.questions[-1] == "Is a tile missing?"


@pytest.mark.parametrize("is_picked_up", [False, True])
def test_in_a_tally_a_tile_that_reads_as_one_already_counted_is_asked_about(is_picked_up):
    evening = Evening("tally", "ABC", set=6)
    show(evening, "A", (6, 5))
    agree(evening)
    show(evening, "B", (4, 4), (5, 6))
    if is_picked_up:
        evening.sweep()
    assert str(evening.question.text) == "Is a tile missing?"
