"""What the tracker makes of a watcher's faults: tiles that are missed, misread or read late."""

from dataclasses import replace
from itertools import pairwise

import pytest

from firmware.table import Add, Choose, Role
from firmware.tracking import Ask, Memory
from firmware.tracking.evidence.tracks import KnownTrack
from scoring import Tile
from tests.firmware.tracking.test_arms import FIRST_LAP, Evening, line
from tests.firmware.tracking.test_seats import seat, show, stack, turn_camera
from tests.firmware.tracking.test_tracker import Table
from vision.watching import TableView, Visibility


def plays_since(evening, count):
    return [str(event) for event in evening.game.events[count:]]


def lay(evening, player, pips, at, way=1, seconds=6):
    evening.put(pips, at, way, player)
    evening.look(seconds)


def agree(evening):
    """Take the first answer, if anything is asked, and all that follows from it."""
    if evening.question:
        key = evening.question.answers[0].key
        if review := evening.send(Choose(key)).form:
            evening.send(Choose(key, (review.answer,)))


def ignore(evening):
    refusal = next(answer for answer in evening.question.answers if answer.role is Role.IGNORE)
    evening.send(Choose(refusal.key))
    evening.look()


def press(evening, role):
    evening.send(Choose(evening.table.prompt().offer(role).key))
    evening.look()


@pytest.fixture
def evening():
    """The seats are known and A is on turn. The line ends in a 6 at both -10.5 and 0.5."""
    evening = Evening("cut-throat", "ABC")
    line(evening, *FIRST_LAP)
    return evening


# A tile that was never seen


@pytest.mark.parametrize(("at", "way"), [(4, 1), (2.5 + 1.5j, 1j), (1.5 + 2.5j, 1j), (2 + 2j, 1)])
def test_a_missed_tile_is_deduced_from_its_gap_with_one_question(evening, at, way):
    lay(evening, "B", (5, 3), at, way)
    assert evening.questions == ["6-5 was missed. Put it in?"]
    agree(evening)
    assert plays_since(evening, 6) == ["A: play 6-5 on 6-6", "B: play 5-3 on 6-5"]


@pytest.mark.parametrize(("player", "last_plays"), [("B", ["B 5-3"]), ("C", ["B 5-5", "C 5-3"])])
def test_a_narrow_gap_holds_a_double_only_if_a_player_was_skipped(evening, player, last_plays):
    lay(evening, "A", (6, 5), 2)
    lay(evening, player, (5, 3), 5)
    agree(evening)
    assert [f"{laid.player} {laid.tile}" for laid in evening.game.table[7:]] == last_plays


def test_a_deduced_tile_is_no_second_play_when_the_camera_finds_it(evening):
    lay(evening, "B", (5, 3), 4)
    agree(evening)
    evening.restart()
    lay(evening, None, (6, 5), 2)
    lay(evening, "C", (3, 0), 6)
    assert plays_since(evening, 6) == ["A: play 6-5 on 6-6", "B: play 5-3 on 6-5", "C: play 3-0 on 5-3"]
    assert len(evening.questions) == 1


def test_a_deduced_tile_that_is_refused_holds_up_no_later_play(evening):
    lay(evening, "B", (5, 3), 4.2)
    refusal = next(answer for answer in evening.question.answers if answer.role is Role.IGNORE)
    evening.send(Choose(refusal.key))
    assert line(evening, "A 6-3") == "ABCABCA"


def test_a_deduced_tile_that_is_refused_is_not_asked_about_after_a_restart(evening):
    lay(evening, "B", (5, 3), 4)
    ignore(evening)
    evening.restart()
    evening.look(6)
    assert evening.questions.count("6-5 was missed. Put it in?") == 1


def test_a_deduced_tile_is_offered_again_when_its_refusal_is_undone(evening):
    lay(evening, "B", (5, 3), 4)
    ignore(evening)
    press(evening, Role.UNDO)
    assert str(evening.question.text) == "6-5 was missed. Put it in?"
    agree(evening)
    assert plays_since(evening, 6) == ["A: play 6-5 on 6-6", "B: play 5-3 on 6-5"]


@pytest.mark.parametrize(("pips", "at"), [((5, 3), 4), ((5, 3), 2.8), ((6, 5), 2.8)])
def test_a_tile_that_is_held_out_after_its_arm_was_lost_raises_no_question(evening, pips, at):
    lay(evening, "A", pips, at, seconds=3)
    evening.cloth.lose("{}-{}".format(*pips))
    evening.look()
    assert (len(evening.game.table), evening.questions) == (6, [])


def test_a_last_hand_in_line_with_the_layout_is_no_play_beyond_a_gap():
    evening = Evening("block", "AB", deal=2)
    line(evening, "A 6-6", "B 6-1", "A 1-2")
    lay(evening, "B", (5, 3), 4)
    evening.sweep()
    assert plays_since(evening, 3) == ["A: domino", "B: hand 5-3"]


# A tile that was misread


def test_a_blank_is_overruled_by_the_tile_that_is_laid_against_it():
    table = Table().line("1-2", "2-0")
    assert table.put("4-5", 4).take() == (["undo", "B: play 4-2 on 2-1", "A: play 5-4 on 4-2"], [Ask.MISREAD])


def test_a_misread_tile_makes_way_for_its_twin_once_play_goes_on_from_that():
    table = Table().line("1-2", "2-3", "3-4")
    table.put("1-4", -2, -1).take()
    assert table.put("4-3", -4, -1).take() == ([], [Ask.REPEATED])
    assert table.put("3-6", -6, -1).take()[1] == [Ask.UNCLEAR]  # Nothing tells what the first one is.
    assert [str(laid.tile) for laid in table.game.table[3:]] == ["4-1", "4-3", "6-3"]


@pytest.mark.parametrize(("next_tile", "logged"), [("4-6", "4-2"), ("3-6", "3-2")])
def test_a_slight_doubt_about_a_value_is_left_for_the_next_tile_to_settle(next_tile, logged):
    table = Table().line("1-2")
    assert table.put("2-4", 2, doubt={4: 0.9, 3: 0.1}).take() == (["B: play 4-2 on 2-1"], [])
    assert table.put(next_tile, 4).take()[1] == []
    assert str(table.game.table[1].tile) == logged


def test_a_tile_that_its_own_reach_replaces_was_misread(evening):
    lay(evening, "A", (6, 0), 2)
    misread = evening.cloth.tracks["6-0"]
    evening.cloth.lose("6-0").put("6-5", 2)
    evening.cloth.tracks["6-5"] = replace(evening.cloth.tracks["6-5"], arm=misread.arm)
    evening.look()
    assert (plays_since(evening, 6), evening.questions) == (["A: play 6-5 on 6-6"], [])


def test_a_tile_that_play_has_gone_past_is_not_taken_back(evening):
    lay(evening, "A", (6, 5), 2)
    evening.lay(Tile(6, 3), Tile(6, 4), "B")
    line(evening, "C 3-0")
    evening.cloth.lose("6-5")
    evening.look()
    assert (len(evening.game.table), evening.questions) == (9, [])


def test_the_refusal_of_a_takeback_can_be_undone_and_redone(evening):
    lay(evening, "A", (6, 5), 2)
    evening.cloth.lose("6-5")
    evening.look()
    ignore(evening)
    press(evening, Role.UNDO)
    assert str(evening.question.text) == "Was 6-5 taken back?"
    press(evening, Role.REDO)
    evening.restart()
    assert (len(evening.game.table), evening.question) == (7, None)
    assert Memory.from_json(evening.table.saved.memory.tracker).plays[-1].testimony.stays_though_gone


@pytest.mark.parametrize(("seconds", "questions"), [(3, []), (7, ["Was 6-5 taken back?"])])
def test_a_tile_in_the_place_of_the_last_may_for_a_while_be_held_over_it(evening, seconds, questions):
    lay(evening, "A", (6, 5), 2)
    evening.cloth.lose("6-5")
    lay(evening, "B", (6, 3), 2, seconds=seconds)
    assert (str(evening.game.table[-1].tile), evening.questions) == ("6-5", questions)


def test_a_tile_that_lies_across_a_stale_track_counts_once_play_goes_on_from_it(evening):
    lay(evening, "A", (6, 5), 2)
    evening.cloth.lose("6-5", visibility=Visibility.COVERED)
    lay(evening, None, (5, 3), 3.1)
    assert len(evening.game.table) == 7
    lay(evening, "C", (3, 0), 5.1)
    assert plays_since(evening, 7) == ["B: play 5-3 on 6-5", "C: play 3-0 on 5-3"]


# Tiles that were read late


def test_tiles_that_are_read_one_after_the_other_with_no_arms_may_have_come_in_either_order():
    evening = Evening("muggins", "ABC")
    line(evening, *FIRST_LAP)
    evening.put((6, 3), 2, 1, None)
    evening.put((6, 5), -12, -1, None)
    later = evening.cloth.tracks["6-5"]
    evening.cloth.tracks["6-5"] = replace(later, since=later.since + 1)
    evening.look(4)
    assert evening.questions == ["Which tile was laid first?"]


def test_a_tile_that_is_found_only_with_its_neighbour_takes_the_turn_that_is_free(evening):
    evening.lay(Tile(6, 3), Tile(6, 4), "B")
    evening.put((6, 5), 2, 1, None)
    lay(evening, "C", (5, 0), 4)
    assert plays_since(evening, 6) == ["A: play 6-5 on 6-6", "B: play 6-3 on 6-4", "C: play 5-0 on 6-5"]
    assert evening.questions == []


def test_a_tile_that_is_read_after_the_next_one_at_its_end_does_not_take_that_ones_arm(evening):
    evening.lay(Tile(6, 3), Tile(6, 4), "B")
    evening.put((5, 0), 4, 1, "C")
    beyond = evening.cloth.tracks["5-0"] = replace(evening.cloth.tracks["5-0"], arm_chance=0.7)
    evening.look(1)
    evening.put((6, 5), 2, 1, None)
    evening.cloth.tracks["6-5"] = replace(evening.cloth.tracks["6-5"], arm=beyond.arm, arm_chance=0.8)
    evening.look()
    assert plays_since(evening, 6) == ["A: play 6-5 on 6-6", "B: play 6-3 on 6-4", "C: play 5-0 on 6-5"]


@pytest.mark.parametrize("is_found", [True, False])
def test_an_opener_that_was_missed_for_three_laps_shifts_no_names(is_found):
    evening = Evening("cut-throat", "ABC")
    evening.put((6, 0), 0, 1, "A")
    missed = evening.cloth.tracks["6-0"]
    evening.as_seen = lambda track: replace(track, visibility=Visibility.GONE) if track is missed else track
    values = (0, 1, 2, 3, 4, 5, 1, 3, 5, 2, 4)
    for at, pips in enumerate(pairwise(values), 1):
        lay(evening, "ABC"[at % 3], pips, 2 * at)
    if is_found:
        evening.put((6, 0), 0, 1, None)
    lay(evening, "C", (6, 2), -2, -1)
    agree(evening)
    lay(evening, "A", (2, 0), -4, -1)
    agree(evening)
    assert "".join(laid.player for laid in evening.game.table) == "ABCABCABCABCA"
    assert evening.game.table[0].tile == Tile(6, 0)


# Seats and hands


@pytest.mark.parametrize("is_copied", [False, True])
def test_a_tile_that_comes_to_rest_anew_much_later_loses_its_arm(evening, is_copied):
    """A live view repeats the very same arm, and a replayed one an equal copy."""
    track = evening.cloth.tracks["4-6"]
    known = KnownTrack.of(track)
    known.see(track, TableView(), 0, [])
    assert known.clues.arm
    arm = replace(track.arm) if is_copied else track.arm
    known.see(replace(track, since=track.since + 30, arm=arm), TableView(), 0, [])
    assert known.clues.arm == ()


@pytest.mark.parametrize("degrees", [0, 120])
def test_a_pile_goes_on_after_a_restart_with_the_camera_on_another_side(degrees):
    evening = Evening("pilomino", "ABC")
    stack(evening, *FIRST_LAP)
    turn_camera(evening, degrees)
    evening.restart()
    stack(evening, "A 6-5", "B 5-5", "C 5-1")
    assert "".join(laid.player for laid in evening.game.table) == "ABCABCABC"
    assert evening.questions == []


def test_a_tile_that_only_makes_up_a_short_hand_is_named_as_a_guess():
    evening = Evening("block", "ABC", deal=3)
    line(evening, "A 0-0", "B 0-1", "C 1-2", "A 2-3", "C 3-4", "A 4-6")
    show(evening, "B", (6, 6))
    show(evening, "C", (4, 4))
    evening.sweep()
    assert evening.questions[-1] == "1-1 is a guess"


def test_seats_too_close_to_be_sure_of_are_still_left_to_tell_who_opens():
    evening = Evening("cut-throat", "ABC")
    seat(evening, A=0, B=10, C=180)
    line(evening, *FIRST_LAP)
    evening.send(Add("void"))
    evening.sweep()
    assert evening.question is None


def test_a_hand_that_was_not_seen_is_suggested_as_the_faintest_tile_left():
    evening = Evening("draw", "ABC", deal=3)
    line(evening, "A 0-0", "B 0-1", "C 1-2", "A 2-3", "B 3-4", "C 4-6", "A 6-5")
    show(evening, "B", (6, 6))
    evening.sweep()
    assert evening.questions[-1] == "Is a hand missing?"
    for _ in ("domino", "A", "B", "C"):
        agree(evening)
    assert evening.game.rounds[0].hands == {"A": 0, "B": 12, "C": 2}
