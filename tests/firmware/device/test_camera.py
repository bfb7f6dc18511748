"""Rendered frames in, mock pins pressed, and the real reader and tracker in between."""

import json
import re
from functools import cache

import cv2
import pytest

from firmware.config.settings import Confirm
from firmware.simulator.disturbances import Disturbance
from firmware.simulator.film import Film
from hardware.gpio import Key
from scoring import GAMES, Game, Shape, Tile
from tests.firmware.device.fingers import enter_tile
from tests.firmware.device.players import play_attentively
from tests.firmware.device.process import Running
from tests.firmware.web.served import until
from tests.hardware.phone import Phone
from tests.tables import slow_except, small_game

LINE = (
    "A: play 6-6",
    "B: play 6-3",
    "A: pass",
    "B: play 3-2",
    "A: play 2-1",
    "B: play 1-4",
    "A: play 4-0",
    "B: play 0-5",
)


@cache
def film():
    return Film(Game("muggins", "A, B"), 1, events=LINE, disturbances=Disturbance.NONE)


@cache
def stills():
    """The table after each play."""
    footage = film().stills()
    frames = list(footage)
    return [frames[play.frame] for play in footage.plays]


def opened(rig, options=""):
    rig.send(f"new muggins A, B{options}")
    rig.choose("A")
    return rig


def test_a_phones_stream_is_scored_exactly_across_a_drop(make_rig):
    def jpeg(frame):
        return cv2.imencode(".jpg", frame.data)[1].tobytes()

    def run_until(condition):
        until(lambda: rig.wait(0.25) or condition())

    with Phone(jpeg(next(iter(film().stills()))), fps=50, login="anne:s3cret") as phone:
        rig = opened(make_rig(camera=phone.url, confirm=Confirm.AUTO))
        for count, frame in enumerate(stills(), 1):
            if count == 3:
                rig.send("A: pass")  # A still has no arm to show it.
            if count == 4:
                phone.drop()
                run_until(lambda: "camera" in rig.console.faults)
                assert "s3cret" not in rig.device.view.state
            phone.show(jpeg(frame))
            run_until(lambda count=count: len(rig.game.table) >= count)
    assert (rig.game.table, rig.game.result()) == (film().truth.table, film().truth.result())
    assert (phone.connections, rig.console.faults, rig.prompt.question) == (2, {}, None)


def laid(rig):
    return [f"{each.player} {each.tile}" for each in rig.game.table]


WITH_A_LAYOUT = [id for id, rules in GAMES.items() if rules.traits.shape is not Shape.HANDS]


@pytest.mark.parametrize("id", slow_except(["muggins", "squeeze"], among=WITH_A_LAYOUT))
def test_each_game_is_played_to_its_end(rig, id):
    traits = GAMES[id].traits
    game = small_game(id, 3, "ABCD", **({"rounds": 1} if "rounds" in traits.options else {}))
    footage = Film(game, 1, disturbances=Disturbance.NONE).stills()
    rig.begin(game)
    assert play_attentively(rig, footage) > 0.5
    assert footage.truth.finished
    assert rig.game.result() == footage.truth.result()


def test_a_tally_is_counted_with_one_press_for_each_hand(rig):
    game = small_game("tally", 3, "ABC", rounds=1)
    footage = Film(game, 1, disturbances=Disturbance.NONE).stills()
    rig.begin(game)
    hands = {hand.frame: hand.event for hand in footage.hands}
    for frame in footage:
        rig.show(frame)
        if hand := hands.get(frame.index):
            assert rig.page.title == hand.player
            assert rig.page.big.endswith(f"= {game.hand_value(hand)}")
            rig.press(Key.A)
    assert rig.game.finished
    assert rig.game.result() == footage.truth.result()


@pytest.mark.parametrize(("confirm", "presses"), [(Confirm.BUTTON, 1), (Confirm.AUTO, 0)])
def test_a_normal_turn_takes_one_press_or_none(make_rig, confirm, presses):
    rig = opened(make_rig(confirm=confirm))
    for count, frame in enumerate(stills()[:2], 1):
        rig.show(frame)
        assert len(rig.log) == count - presses
        rig.press(*[Key.A] * presses)
    assert rig.game.scores == {"A": 0, "B": 15}


def test_the_next_tile_confirms_the_last_and_one_press_moves_its_credit(rig):
    opened(rig)
    for frame in stills()[:3]:
        rig.show(frame)
    assert (laid(rig), rig.page.title) == (["A 6-6", "B 6-3"], "A")
    rig.press(Key.RIGHT, Key.A)
    assert rig.log[2:] == ["A: pass", "B: play 3-2 on 6-3"]


def test_a_pass_noticed_four_plays_later_is_put_right_with_nothing_laid_again(make_rig):
    rig = opened(make_rig(confirm=Confirm.AUTO))
    for frame in stills():
        rig.show(frame)
    assert laid(rig)[2] == "A 3-2"
    rig.menu("Correct a play")
    rig.pick_row("3-2")
    rig.choose("Another player's")
    rig.press(Key.A)
    rig.show(stills()[-1])
    assert (rig.game.table, rig.game.result()) == (film().truth.table, film().truth.result())
    assert rig.reading is None


def test_a_late_answer_to_who_opens_credits_every_play(make_rig):
    rig = make_rig(confirm=Confirm.AUTO)
    rig.send("new muggins A, B")
    for frame in stills()[:3]:
        rig.show(frame)
    assert (rig.page.title, rig.log, rig.state["provisional"]) == ("Who opens?", [], True)
    rig.choose("B")
    assert laid(rig) == ["B 6-6", "A 6-3", "B 3-2"]


def test_a_waiting_reading_is_corrected_and_not_proposed_again(rig):
    opened(rig)
    for frame in stills()[:2]:
        rig.show(frame)
    before = rig.presses
    rig.press(Key.B)
    rig.do(enter_tile(rig.device, Tile(6, 5)))
    rig.show(stills()[1])
    assert (laid(rig), rig.reading) == (["A 6-6", "B 6-5"], None)
    assert rig.presses - before <= 6


def test_an_undone_tile_never_confirms_itself_even_after_a_restart(make_rig):
    rig = opened(make_rig(confirm=Confirm.AUTO))
    for frame in stills()[:2]:
        rig.show(frame)
    rig.press(Key.LEFT, Key.A)
    rig.show(stills()[1])
    assert (laid(rig), rig.state["provisional"]) == (["A 6-6"], True)
    rig.restart()
    rig.show(stills()[1])
    assert laid(rig) == ["A 6-6"]
    rig.press(Key.A)
    assert laid(rig) == ["A 6-6", "B 6-3"]


def test_tracking_resumes_with_a_tile_laid_while_the_power_was_off(make_rig):
    rig = opened(make_rig(confirm=Confirm.AUTO))
    for frame in stills()[:2]:
        rig.show(frame)
    rig.restart()
    rig.show(stills()[2])
    assert laid(rig) == ["A 6-6", "B 6-3", "A 3-2"]


def test_a_call_pressed_while_a_tile_is_being_read_belongs_to_it(rig):
    opened(rig, "; callouts=strict")
    second, third = (play.frame for play in film().plays[1:3])
    called = False
    for frame in film():
        rig.show(frame)
        if not called and frame.index >= second and rig.host.table.busy:
            assert not rig.reading or rig.prompt.credited != "B"
            rig.press(2)
            called = True
        if frame.index == third + 6:
            break
    assert laid(rig) == ["A 6-6", "B 6-3"], "the next tile waits for the announcement"
    rig.choose("15")
    assert rig.game.scores == {"A": 0, "B": 15}


def test_a_process_killed_in_mid_round_goes_on_tracking(tmp_path):
    (settings := tmp_path / "settings.toml").write_text('[play]\nconfirm = "auto"\n')

    def watching(still):
        (folder := tmp_path / f"table{still}").mkdir()
        cv2.imwrite(str(folder / "table.png"), stills()[still].data)
        return Running(tmp_path, "--settings", settings, "--camera", folder)

    def plays(device):
        return re.findall(r"(\w): play (\d-\d)", device.get("/api/history/1.txt")[1].decode())

    def shown(device):
        return json.loads(device.get("/api/game")[1])

    with watching(1) as device:  # Leaving the block is a SIGKILL.
        assert [device.ask(line) for line in ("new muggins A, B", "A: play 6-6")] == ["ok", "ok"]
        until(lambda: len(plays(device)) > 1)
    with watching(2) as device:
        until(lambda: "3-2" in shown(device)["last"]["line"])  # A play is stored before it is shown.
        assert plays(device) == [("A", "6-6"), ("B", "6-3"), ("A", "3-2")]
        state = shown(device)
        assert (state["scores"], state["turn"], "provisional" in state) == ({"A": 0, "B": 15}, "B", False)
