"""Slips of the finger, late calls and changes of mind, on the panel."""

import cv2
import pytest

from firmware.config.settings import Confirm
from firmware.table import Topic
from hardware.gpio import Key
from tests.firmware.device.test_camera import laid, stills

CALLED = "new all-threes A, B; callouts=strict"


def twice(rig, key, gap):
    rig.wait(1)
    for _ in range(2):
        rig.simulated.press(key)
        rig.wait(gap)


def undo(rig):
    rig.press(Key.LEFT, Key.A)


@pytest.mark.parametrize(("confirm", "opener_after"), [(Confirm.BUTTON, 0), (Confirm.AUTO, 25)])
def test_the_real_game_waits_for_a_slow_set_up(make_rig, shared, confirm, opener_after):
    rig = make_rig(camera=str(shared / "photos/real-game"), confirm=confirm)
    for _ in range(6):
        rig.wait(10)
    rig.choose("New game", "Muggins", "Continue", "Start")
    for second in range(44):
        if second == opener_after:
            rig.choose("Seat 1")
        rig.wait(1)
    if confirm is Confirm.BUTTON:
        rig.press(Key.A)
    assert (len(rig.log), list(rig.game.scores.values()), rig.game.finished) == (19, [25, 10], False)


def test_a_recording_waits_on_its_first_picture_and_starts_again_for_each_game(make_rig, tmp_path):
    (folder := tmp_path / "stills").mkdir()
    for number, frame in enumerate(stills()[:3]):
        cv2.imwrite(str(folder / f"{number}.png"), frame.data)
    rig = make_rig(camera=str(folder), confirm=Confirm.AUTO)
    for _ in range(2):
        for _ in range(5):
            rig.wait(2)
        rig.send("new muggins A, B")
        rig.choose("A")
        assert laid(rig) == ["A 6-6"]
        rig.wait(2)
        assert laid(rig) == ["A 6-6", "B 6-3"]


def test_a_claim_that_has_counted_is_settled(rig):
    rig.send(CALLED, "A: play 6-3")
    rig.press(2)
    rig.wait(30)
    rig.press(1)
    assert (rig.banner, rig.game.scores) == ("Too late", {"A": 0, "B": 9})


def test_a_catch_that_has_counted_is_settled(rig):
    rig.send("new quick-train A, B", "A: play 6-6", "A: play 6-5")
    rig.press(2)
    rig.wait(30)
    rig.press(1)
    assert (rig.banner, rig.log[2:]) == ("Too late", ["B: catch A"])


@pytest.mark.parametrize("button", [1, 2, Key.UP, Key.DOWN])
@pytest.mark.parametrize("move", ["B: draw", "B: pass"])
def test_the_chance_to_call_ends_with_the_next_move(rig, move, button):
    rig.send(CALLED, "A: play 6-3", move)
    rig.press(button)
    assert rig.banner == "Too late"
    rig.wait(30)
    assert rig.log == ["A: play 6-3", move]


def test_a_claim_pressed_in_time_outlasts_the_next_move_and_a_restart(rig):
    rig.send(CALLED, "A: play 6-3")
    rig.press(2)
    rig.send("B: pass")
    rig.restart()
    rig.wait(3)
    assert (rig.log, rig.game.scores["B"]) == (["A: play 6-3", "B: claim", "B: pass"], 9)


def test_later_tiles_stay_where_they_were_laid_when_one_is_fixed(rig):
    tiles = ("6-4", "6-1", "5-4", "5-2", "2-2")
    rig.send("new muggins A, B", *(f"{'AB'[at % 2]}: play {tile}" for at, tile in enumerate(tiles)))
    before = rig.log
    rig.menu("Correct a play")
    rig.pick_row("6-1")
    rig.choose("Correct it", "2", "6")
    assert rig.page.rows[:2] == (("A", "15→10"), ("B", "5→0"))
    rig.press(Key.A)
    places = [f"{each.tile} {each.on}" for each in rig.game.table[1:]]
    assert (places, rig.topic) == (["6-2 6-4", "5-4 6-4", "5-2 5-4", "2-2 5-2"], None)
    undo(rig)
    assert rig.log == before


@pytest.mark.parametrize("gap", [0.08, 0.25, 0.39])
def test_a_repeated_press_acts_once(rig, gap):
    rig.send("new muggins A, B, C", "A: play 6-6", "B: play 6-1")
    twice(rig, Key.RIGHT, gap)
    assert rig.log[2:] == ["C: pass"]
    rig.press(Key.LEFT)
    twice(rig, Key.A, gap)
    assert (rig.log[2:], rig.console.stack) == ([], [])


def test_a_key_that_steps_may_be_pressed_as_fast_as_one_likes(rig):
    rig.send("new muggins A, B", "A: play 6-6", "A: domino")
    rig.press(Key.A)
    twice(rig, Key.UP, 0.08)
    assert rig.page.big == "Hand 2"
    rig.press(Key.B, Key.CENTRE)
    twice(rig, Key.DOWN, 0.08)
    assert rig.page.cursor == 2


@pytest.mark.parametrize("gap", [0.1, 0.8])
def test_two_presses_on_the_last_hand_leave_the_winner_on_show(rig, gap):
    rig.send("new block A, B", "A: play 6-6", "A: domino")
    rig.press(Key.A, Key.UP)
    twice(rig, Key.A, gap)
    assert (rig.page.title, rig.page.big) == ("Winner", "A")


def test_a_game_begun_by_mistake_is_undone_and_the_result_can_still_be_corrected(rig):
    rig.send("new block A, B", "A: play 6-6", "A: domino", "B: hand 7")
    rig.wait(2)
    rig.press(Key.A)
    rig.restart()
    rig.menu("Undo")
    assert rig.page.lines == ("New game",)
    rig.press(Key.A)
    rig.menu("Correct a hand", "1. B")
    rig.press(Key.UP, Key.A)
    assert (rig.game.scores, len(rig.store.games(9))) == ({"A": 0, "B": 8}, 1)


def test_undo_takes_back_the_opener_and_not_the_last_round(rig):
    rig.send("new muggins A, B", "A: play 6-6", "A: domino", "B: hand 7")
    before = rig.log
    rig.press(Key.A)
    rig.choose("B")
    rig.restart()
    undo(rig)
    assert (rig.banner, rig.topic, rig.log) == ("Undone: B opens", Topic.OPENER, before)


def test_undo_of_a_late_opener_takes_back_the_tiles_that_it_credited(make_rig):
    rig = make_rig(confirm=Confirm.AUTO)
    rig.send("new muggins A, B")
    for frame in stills()[:2]:
        rig.show(frame)
    rig.choose("B")
    undo(rig)
    assert (rig.page.title, rig.log) == ("Who opens?", [])
    rig.choose("A")
    assert laid(rig) == ["A 6-6", "B 6-3"]


def test_undo_in_a_grace_takes_back_only_the_claim_and_redo_makes_it_again(rig):
    rig.send(CALLED, "A: play 6-3")
    rig.press(Key.DOWN)
    undo(rig)
    rig.wait(5)
    assert rig.log == ["A: play 6-3"]
    rig.menu("Redo")
    rig.wait(3)
    assert rig.game.scores["B"] == 9


def test_undo_says_what_it_took_back_and_redo_outlasts_a_restart(rig):
    rig.send("new muggins A, B", "A: play 5-5", "B: play 5-0")
    undo(rig)
    assert rig.banner == "Undone: B 5-0"
    undo(rig)
    rig.restart()
    rig.menu("Redo")
    rig.menu("Redo")
    assert (rig.banner, rig.log) == ("Redone: B 5-0", ["A: play 5-5", "B: play 5-0"])


def test_an_ignored_reading_comes_back_with_undo(rig):
    rig.send("new muggins A, B", "A: play 6-6")
    for frame in stills()[:2]:
        rig.show(frame)
    rig.menu("Ignore the reading")
    assert rig.topic is None
    undo(rig)
    assert (rig.topic, rig.log) == (Topic.TILE, ["A: play 6-6"])


def test_an_entry_lapses_when_its_turn_does_but_not_for_a_change_that_does_not_bear_on_it(rig):
    rig.send("new muggins A, B, C", "A: play 6-6")
    rig.press(Key.A)
    rig.send("B: draw", "C: adjust 5")
    assert rig.page.title == "B · Lay a tile"
    rig.send("B: pass")
    assert (rig.banner, rig.console.stack) == ("The table has changed", [])


def test_one_b_too_many_opens_a_screen_that_says_what_it_fixes(rig):
    rig.send("new muggins A, B", "A: play 4-2")
    rig.press(Key.A, Key.B, Key.B)
    assert rig.page.title == "Fix 4-2"
    rig.choose("6")
    assert rig.page.title == "Fix 4-2"


@pytest.mark.parametrize(
    ("lines", "halves", "reason"),
    [((), "29", "B's train is closed"), (("A: play 1-1",), "29", "Cover 1-1 first")],
)
def test_a_barred_tile_gets_its_own_reason(rig, lines, halves, reason):
    rig.send("new mexican-train A, B", "start 12-12", "A: play 12-1", "B: play 12-2", *lines)
    rig.press(Key.A)
    rig.choose(*halves)
    assert " ".join(rig.page.lines) == reason


def test_a_total_that_the_set_does_not_hold_is_asked_about(rig):
    rig.send("new muggins A, B; target=500", "A: play 6-6", "A: domino")
    rig.press(Key.A, *[Key.RIGHT] * 16, Key.A)
    assert (" ".join(rig.page.lines), len(rig.log)) == ("Only 156 pips are left in the set", 2)
    rig.press(Key.A)
    assert rig.game.scores["A"] == 160


def test_a_claim_goes_with_its_tile_however_that_is_taken_back(rig):
    rig.send("new all-threes A, B, C; callouts=strict", "A: play 6-3", "B: play 3-0")
    rig.press(3)
    rig.send("undo")
    rig.wait(4)
    assert rig.log == ["A: play 6-3"]


def test_undo_finds_a_claim_again_under_a_later_move_and_redo_gives_it_its_grace(rig):
    rig.send(CALLED, "A: play 6-3")
    rig.press(2)
    rig.send("B: draw")
    undo(rig)
    undo(rig)
    assert (rig.banner, rig.log) == ("Undone: B Dupe!", ["A: play 6-3"])
    rig.wait(30)
    rig.menu("Redo")
    assert (len(rig.prompt.calls), rig.log) == (1, ["A: play 6-3"])


@pytest.mark.parametrize(("said", "verdict"), [("9", "+9 A"), ("6", "No points · +9 B")])
def test_an_announcement_in_the_grace_gets_its_own_verdict(rig, said, verdict):
    rig.send(CALLED, "A: play 6-3")
    rig.press(2, 1)
    rig.wait(4)
    rig.choose(said)
    assert rig.banner == verdict


def test_undo_names_what_a_correction_replaced(rig):
    rig.send("new muggins A, B", "A: play 6-4", "B: play 6-1")
    rig.press(Key.B)
    rig.choose("2", "6")
    undo(rig)
    assert rig.banner == "Undone: Fix B 6-1"
    rig.send("undo")
    undo(rig)
    assert rig.banner == "Put back: B 6-1"
