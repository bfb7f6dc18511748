"""Who leads, how a round ended, the best play, and a result that is counted from tiles."""

import pytest

from firmware.simulator.dealer import deal_game
from firmware.table.race import positions
from firmware.table.recap import best_play, recap
from firmware.table.series import Series
from scoring import GAMES, Game, Kind, Phase, Tile, full_set
from tests.firmware.table.test_corrections import Keeper
from tests.tables import NAMES, brief_options


def played(game, players, options, lines):
    return Game(game, players, options.split()).after(*filter(None, lines.split("; ")))


@pytest.mark.parametrize(
    ("game", "lines", "leads", "needs"),
    [
        ("muggins", "", [False, False], [100, 100]),
        ("muggins", "result A 30; result B 45", [False, True], [70, 55]),
        ("muggins", "result A 30, B 30", [False, False], [70, 70]),
        ("muggins", "result A 120", [True, False], [None, None]),
        ("draw", "result A 30, B 45", [True, False], [None, None]),
        ("muggins", "result A 30; C: joins 10; A: leaves", [False, True, False], [100, 90, None]),
    ],
)
def test_one_side_leads_and_each_needs_what_would_win(game, lines, leads, needs):
    standing = positions(played(game, "A, B", "target=100", lines))
    assert [position.leads for position in standing] == leads
    assert [position.needs for position in standing] == needs


def test_a_recap_keeps_the_layout_and_says_who_won_for_what_and_who_passed():
    lines = "A: play 6-6; B: pass; C: play 6-1; C: domino; A: hand 5-5; B: hand 4; D: hand 2-1"
    looking_back = recap(played("partners", "A, B, C, D", "", lines))
    assert (str(looking_back.title), str(looking_back.ending)) == ("Round 1 goes to A & C", "C went out")
    assert [(player, score.points) for player, score in looking_back.awards] == [("C", 17)]
    assert [str(note) for note in looking_back.notes] == ["Passes: B 1"]
    assert [laid.tile for laid in looking_back.laid_out.table] == [Tile(6, 6), Tile(6, 1)]
    seen = {Tile(6, 6), Tile(6, 1), Tile(5, 5), Tile(2, 1)}
    assert set(looking_back.unseen) == set(full_set()) - seen


@pytest.mark.parametrize("name", GAMES)
def test_the_unseen_tiles_are_shown_after_each_round_and_never_during_one(name):
    game = Game(name, NAMES[: min(GAMES[name].traits.deal)], brief_options(name))
    for event in deal_game(game.copy(), 3):
        game.apply(event)
        is_under_way = game.phase in (Phase.PLAYING, Phase.SHOWING) or (game.table and not game.finished)
        looking_back = recap(game)
        if is_under_way:
            assert looking_back is None
        elif event.kind is Kind.HAND or game.finished:
            assert {laid.tile for laid in looking_back.laid_out.table}.isdisjoint(looking_back.unseen)
    assert game.finished
    best_play(game)


@pytest.mark.parametrize(
    ("game", "lines", "words"),
    [
        (
            "muggins",
            "A: play 5-0; B: play 5-5; A: adjust 50",
            "Best play: B +10 with 5-5 · ends 5-5 + 0 = 10",
        ),
        ("cut-throat", "result A 20; result B 35; A: adjust 50", "Best round: B +35 in round 2"),
        ("tally", "result A 9, B 12; result A 40, B 2", "Best round: B in round 2, by 38"),
    ],
)
def test_the_best_play_is_a_tile_or_else_a_round_and_never_an_adjustment(game, lines, words):
    best = best_play(played(game, "A, B", "", lines))
    assert f"{best.title}: {best.text}" == words


def test_a_shared_win_counts_for_nobody_in_a_series():
    won = played("muggins", "A, B", "target=5", "result B 5")
    assert str(Series(3, (("A", "B"), ("A",))).words(won)) == "Best of 3: 1-1"
    assert str(Series(3, (("B",), ("A",))).words(won)) == "The series goes to B, 2-1"
    assert str(Series(0, (("B",), ("B",))).words(won)) == "Series: 0-3"


def test_a_result_is_counted_from_the_losers_tiles():
    keeper = Keeper("partners", "A, B, C, D")
    keeper.choose("Keep totals only")
    keeper.choose("+ B & D", "6-6 5-4")
    assert keeper.log == "result B 21"


@pytest.mark.parametrize(
    ("game", "options", "points"), [("all-fives", "", 20), ("cut-throat", "points=tens", 2)]
)
def test_pips_that_are_worth_another_number_are_shown_as_that_first(game, options, points):
    keeper = Keeper(game, "A, B", options)
    form = keeper.choose("Result", "B", "6-6 5-4").form
    assert (form.value, str(form.note), keeper.log) == (points, f"21 pips make {points}", "")
    keeper.choose("Result", "B", "6-6 5-4", str(points))
    assert keeper.game.scores["B"] == points


def test_the_form_says_when_a_six_love_round_is_worth_two():
    keeper = Keeper("cut-throat", "A, B", "style=jamaica", "result A 1")
    assert keeper.choose("Result", "A").form.note is None
    keeper.add("result B 1")
    assert str(keeper.choose("Result", "A").form.note) == "Worth 2: 1 is added"


@pytest.mark.parametrize(
    ("options", "note"),
    [
        ("blank_half=25", "A blank counts 25"),
        ("blank_half=25 blank=100", "A blank counts 25, 0-0 counts 100"),
        ("blank=50", "0-0 counts 50"),
    ],
)
def test_the_form_for_a_hand_says_what_blanks_cost(options, note):
    assert str(Keeper("tally", "A, B", options).choose("Hand").form.note) == note


def test_a_photo_is_counted_by_the_set_in_play():
    assert Keeper("tally", "A, B", "set=12").choose("Hand").form.counting.highest == 12
    keeper = Keeper("tally", "A, B", "set=15")
    assert keeper.choose("Hand").form.counting.highest == 15
    keeper.choose("Hand", "15-14")
    assert keeper.log == "A: hand 15-14"
