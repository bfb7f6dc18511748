"""The scorepad, series and names, on the panel alone."""

import pytest

from firmware.table import Begin
from hardware.gpio import Key
from scoring import Game
from tests.firmware.device.test_evening import set_option, spell
from tests.firmware.web.conftest import three_plays
from tests.firmware.web.taps import Taps, key_of


def score(rig, side, points):
    rig.press(Key.A)
    rig.choose(side)
    spell(rig, points)


def rematch(rig):
    rig.wait(2)
    rig.press(Key.A)


def mend(rig, old, new):
    taps = Taps(rig)
    return taps.choose(key_of(taps.live(), "Change a name"), old, new)


def stored_names(rig):
    return [[side.name for side in game.result.sides()] for game in reversed(rig.store.games(10))]


def test_a_best_of_three_is_counted_through_restarts_and_then_begins_afresh(rig):
    rig.choose("New game", "Scorepad")
    set_option(rig, "Play", "best of 3")
    rig.choose("Start")
    for side, title, count in (
        ("Us", "Winner", "1-0"),
        ("Them", "Winner", "1-1"),
        ("Them", "Series won", "1-2"),
    ):
        score(rig, side, 100)
        rig.restart()
        assert (rig.page.title, rig.page.big, rig.page.corner) == (title, side, count)
        rematch(rig)
    assert (rig.prompt.number, rig.prompt.totals, rig.page.corner) == (4, True, "0-0")


def test_a_corrected_game_changes_the_count_of_its_series(rig):
    rig.send("new muggins A, B; target=10", "result A 10")
    rematch(rig)
    assert str(rig.prompt.series.words(rig.game)) == "Series: 1-0"
    rig.host.resume(1)
    rig.send("B: adjust 20 anyway")
    rig.host.resume(2)
    assert str(rig.prompt.series.words(rig.game)) == "Series: 0-1"
    rig.send("new muggins A, B")
    assert not rig.prompt.series.is_counted(rig.game)


def test_texas_42_counts_marks_to_seven(rig):
    rig.choose("New game", "Texas 42", "Start")
    for marks in (1, 2, 4):
        rig.press(Key.A)
        rig.choose("Them")
        assert rig.page.big == "Marks 1"
        spell(rig, marks - 1)
    assert (rig.state["game"], rig.state["scores"], rig.state["winners"]) == (
        "tally",
        {"Us": 0, "Them": 7},
        ["Them"],
    )


def test_a_name_is_mended_in_its_series_and_in_no_other_game(rig):
    rig.send("new muggins Seat 1, Tom", "new muggins Seat 1, Tom; target=10", "Seat 1: play 5-5")
    rematch(rig)
    rig.send("Seat 1: play 6-6")
    assert mend(rig, "Seat 1", "tom")["said"] == "Two players are called Tom"
    assert mend(rig, "Seat 1", "Zoé") == {"done": True}
    assert (rig.log, str(rig.prompt.series.words(rig.game))) == (["Zoé: play 6-6"], "Series: 1-0")
    assert stored_names(rig) == [["Seat 1", "Tom"], ["Zoé", "Tom"], ["Zoé", "Tom"]]
    rig.menu("Undo")
    rig.press(Key.A)
    assert rig.log == []


def test_a_name_is_mended_on_the_panel_in_a_first_game_before_any_move(rig):
    rig.choose("New game", "Scorepad", "Start")
    rig.menu("Change a name", "Them", "New name…")
    rig.press(Key.DOWN, Key.A)
    rig.restart()
    assert (rig.game.players, rig.prompt.totals) == (("Us", "B"), True)


def test_a_name_cannot_become_that_of_somebody_whose_joining_was_undone(rig):
    rig.send("new muggins A, B", "C: joins", "undo")
    assert mend(rig, "A", "C")["said"] == "That name is taken"


def test_team_names_go_with_a_rematch_and_a_saved_table(rig):
    rig.send("new partners A, B, C, D", "result B 200")
    assert mend(rig, "team: B & D", "Leones") == {"done": True}
    assert (rig.page.big, rig.state["team_names"]) == ("Leones", ["", "Leones"])
    rematch(rig)
    assert stored_names(rig) == [["A & C", "Leones"]] * 2
    rig.host.save_table("Sunday", Begin(rig.game, totals=True, best_of=5))
    rig.restart()
    saved = rig.host.tables["Sunday"]
    assert (saved.game.team_names, saved.best_of) == (("", "Leones"), 5)


def test_the_games_that_this_table_plays_come_first_with_their_names(rig):
    rig.send("new bergen A, B", "new draw C, D, E", "new draw C, D, E", "new block F, G")
    rig.menu("Put the game aside")
    rig.choose("New game")
    assert [label for label, _ in rig.page.rows[:4]] == ["Draw", "Block", "Bergen", "Scorepad"]
    rig.choose("Draw", "Continue", "Start")
    assert rig.game.players == ("C", "D", "E")


@pytest.mark.parametrize("highest", [12, 15])
def test_the_camera_reads_the_largest_sets(rig, highest):
    rig.begin(Game("tally", "A, B", {"set": highest}))
    for frame in three_plays():
        rig.show(frame)
    assert (rig.prompt.reading is not None, rig.console.faults) == (True, {})
