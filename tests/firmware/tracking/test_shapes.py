"""Piles, rows and tallies of which the camera misses a part. The views are made up."""

from dataclasses import replace

import pytest

from firmware.table import Choose, Role
from firmware.tracking import Ask
from scoring import STAR, Kind
from tests.firmware.tracking.test_arms import FIRST_LAP, Evening
from tests.firmware.tracking.test_seats import agree, answer, show, stack, tally_with_known_seats
from tests.firmware.tracking.test_tracker import MIDDLE, Table
from vision.watching import Reach, Visibility


def reach(evening, player, tip=MIDDLE):
    """An arm comes to the table, and leaves nothing that is seen."""
    time = evening.cloth.time
    evening.reaches = (Reach(-1, evening.edge(player, 1.3), tip, time, time + 1),)
    evening.look()
    return evening.reaches[0]


def log(evening, last):
    return [str(event) for event in evening.game.events[-last:]]


# A pile


def test_a_pile_goes_on_after_a_tile_that_was_missed():
    evening = Evening("pilomino", "ABC")
    stack(evening, *FIRST_LAP, "A 6-5", "C 1-0")
    answer(evening, "Yes")
    stack(evening, "A 0-3", "B 3-3")
    assert evening.questions == ["Did B play before 1-0?"]
    assert log(evening, 5) == [
        "B: play star on 6-5",
        "B: pass",
        "C: play 1-0 on star",
        "A: play 3-0 on 1-0",
        "B: play 3-3 on 3-0",
    ]


def test_a_skipped_player_whose_arm_came_to_the_pile_is_not_taken_to_be_stuck():
    evening = Evening("pilomino", "ABC")
    stack(evening, *FIRST_LAP, "A 6-5")
    reach(evening, "B")
    stack(evening, "C 5-5")
    assert evening.questions == ["Did B play before 5-5?"]
    answer(evening, "No")
    assert STAR not in [laid.tile for laid in evening.game.table]


def test_a_tile_that_the_player_on_turn_stacks_wrongly_is_a_misfit():
    evening = Evening("pilomino", "ABC")
    stack(evening, *FIRST_LAP, "A 1-0")
    answer(evening, "Ignore it")
    evening.look(10)
    assert evening.questions == ["1-0 fits nowhere"]


def test_a_tile_that_is_buried_before_it_is_confirmed_still_counts():
    table = Table("pilomino")
    table.put("6-6", 0).take()
    table.lose().put("6-1", 0, 1j).look()
    assert table.lose().put("1-2", 0).take() == (["B: play 6-1 on 6-6", "A: play 2-1 on 6-1"], [])


def test_a_glimpse_beneath_the_top_and_a_stray_beside_the_pile_are_no_plays():
    table = Table("pilomino")
    table.put("6-6", 0).take()
    assert table.put("6-1", 0.3, 1j, doubt={1: 0.5, 2: 0.5}).take() == ([], [])
    assert table.put("6-4", 6).take() == ([], [])


def test_a_top_that_cannot_be_read_ends_no_game_while_the_next_tile_may_come():
    table = Table("pilomino", "A,B,C")
    table.put("6-6", 0).take()
    table.lose().look()
    [question] = table.look()
    assert (question.ask, question.tentative) == (Ask.WHO_WENT_OUT, True)
    assert table.put("1-2", 0, 1j).take()[1] == [Ask.UNSEEN_PIECE]


def test_a_tile_that_was_undone_and_taken_off_the_pile_is_not_taken_for_buried():
    evening = Evening("pilomino", "ABC")
    stack(evening, *FIRST_LAP)
    evening.send(Choose(evening.table.prompt().offer(Role.UNDO).key))
    evening.look()
    stack(evening, "C 4-4")
    assert log(evening, 2) == ["B: play 4-3 on 3-2", "C: play 4-4 on 4-3"]


@pytest.mark.parametrize(("piece", "beneath"), [("star", Visibility.COVERED), ("6-1", Visibility.GONE)])
def test_a_tile_under_a_piece_that_was_typed_is_not_missed(piece, beneath):
    table = Table("pilomino")
    table.put("6-6", 0).take()
    table.game = table.game.after(f"B: play {piece}")
    table.lose(visibility=beneath).look()
    table.look()
    assert table.take() == ([], [])


def test_an_unseen_piece_outlasts_a_restart_and_one_undo_takes_it_back():
    evening = Evening("pilomino", "ABC")
    stack(evening, *FIRST_LAP, "A 6-5")
    before = evening.game.events
    stack(evening, "C 1-0")
    answer(evening, "Yes")
    evening.restart()
    assert (evening.question, log(evening, 1)) == (None, ["C: play 1-0 on star"])
    evening.send(Choose(evening.table.prompt().offer(Role.UNDO).key))
    evening.look()
    assert evening.game.events == before


def test_tiles_that_a_shuffle_turns_up_for_a_moment_are_no_fall():
    evening = Evening("pilomino", "ABC", deal=2)
    stack(evening, *FIRST_LAP)
    evening.cloth.lose().put("6-6 stirred", 3).put("6-1 stirred", 3 + 2j)
    evening.look(1.2)
    evening.sweep()
    assert evening.questions == []
    agree(evening)
    assert log(evening, 1) == ["C: domino"]


# A row


def dealt_row(count=7):
    table = Table("squeeze", "A")
    for index, name in enumerate(["0-1", "2-3", "1-4", "5-5", "6-6", "0-0", "6-2"][:count]):
        table.put(name, index * 1.2, 1j)
    return table


def test_a_deal_with_a_tile_unread_is_asked_about_once_it_has_stopped_growing():
    table = dealt_row(6)
    assert table.take() == ([], [])
    table.look()
    assert table.take() == ([], [Ask.TILE_UNSEEN])


def test_two_removals_are_told_apart_by_when_their_tiles_were_last_seen():
    table = Table("squeeze", "A")
    for index, tile in enumerate(["4-1", "4-0", "6-1", "1-0", "2-2", "3-3", "5-5"]):
        table.put(tile, index * 1.2, 1j)
    table.take()
    table.lose("4-1", "4-0", visibility=Visibility.COVERED).look()
    table.lose("4-1", "6-1").look()
    assert table.lose("4-0", "1-0").take()[0] == ["A: remove 4-1 4-0", "A: remove 6-1 1-0"]


def test_a_deal_is_found_though_a_pair_was_removed_before_its_last_tile_was_read():
    table = dealt_row(6)
    table.look()
    table.lose("0-1", "1-4").put("6-2", 7.2, 1j)
    assert table.take() == (["A: deal 1-0 3-2 4-1 5-5 6-6 0-0 6-2", "A: remove 1-0 4-1"], [])


@pytest.mark.parametrize(
    ("visibility", "asks"), [(Visibility.COVERED, []), (Visibility.GONE, [Ask.BAD_REMOVAL])]
)
def test_a_tile_of_a_row_that_is_only_covered_is_no_illegal_removal(visibility, asks):
    table = dealt_row()
    table.take()
    table.lose("5-5", visibility=visibility).look()
    assert table.take() == ([], asks)


# A tally


def name(evening, player):
    evening.send(Choose(evening.table.prompt().offer(Role.SHOW).key, (player,)))


def hands(evening):
    return {event.player: str(event.tile) for event in evening.game.events if event.kind is Kind.HAND}


def test_players_who_are_all_named_first_show_in_that_order():
    evening = Evening("tally", "ABC", set=6)
    for player in "CA":
        evening.look()
        name(evening, player)
    show(evening, "C", (6, 6))
    show(evening, "A", (1, 1))
    agree(evening)
    assert hands(evening) == {"C": "6-6", "A": "1-1"}


def test_a_named_hand_that_is_read_late_shifts_no_other():
    evening = Evening("tally", "ABCD", set=6)
    evening.look()
    name(evening, "C")
    arm = reach(evening, "C", evening.edge("C", 0.8))
    name(evening, "A")
    show(evening, "A", (1, 1))
    agree(evening)
    name(evening, "D")
    evening.put((6, 6), evening.edge("C", 0.8), 1j, None)
    evening.cloth.tracks["6-6"] = replace(evening.cloth.tracks["6-6"], arm=arm)
    evening.look()
    agree(evening)
    assert hands(evening) == {"A": "1-1", "C": "6-6"}


def test_a_hand_is_its_owners_though_the_next_was_named_before_it_was_read():
    evening = Evening("tally", "ABC", set=6)
    evening.look()
    name(evening, "C")
    arm = reach(evening, "C", evening.edge("C", 0.8))
    name(evening, "A")
    evening.put((6, 6), evening.edge("C", 0.8), 1j, None)
    slow_arm = replace(arm, ended=evening.cloth.time + 1)
    evening.cloth.tracks["6-6"] = replace(evening.cloth.tracks["6-6"], arm=slow_arm)
    evening.look()
    agree(evening)
    assert hands(evening) == {"C": "6-6"}


def test_a_tile_that_is_read_late_joins_the_hand_that_it_lies_against():
    evening = tally_with_known_seats()
    for player, tile in zip("AC", [(6, 6), (5, 5)], strict=True):
        show(evening, player, tile)
        agree(evening)
    evening.put((4, 0), evening.edge("A", 0.8) + 1.1, 1j, None)
    evening.look()
    assert str(evening.question.text) == "4-0 was missed. Put it in?"
    agree(evening)
    assert log(evening, 2) == ["A: hand 6-6 4-0", "C: hand 5-5"]


def test_a_missing_hand_is_asked_about_as_soon_as_the_others_have_left_the_table():
    evening = tally_with_known_seats()
    for player, tile in zip("AC", [(6, 6), (5, 5)], strict=True):
        show(evening, player, tile)
        agree(evening)
    evening.cloth.lose(visibility=Visibility.COVERED)
    evening.look(1)
    assert evening.question is None
    evening.cloth.lose()
    evening.look(0.2)
    assert str(evening.question.text) == "Is a hand missing?"
