import json

import pytest


def test_ok_is_followed_by_the_state(rig):
    rig.send("NEW muggins New York, O'Hara'); target=50", "new york : play 5|5\r")
    assert rig.heard[0] == "ok"
    assert json.loads(rig.heard[1].removeprefix("state ")) == rig.state == {"file": None} | rig.game.summary()
    rig.restart()
    assert rig.state["scores"] == {"New York": 10, "O'Hara')": 0}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("B: play 1-1", "a tile with a 5"),
        ("C: pass", "one of the players"),
        ("new chess A, B", "one of the games"),
        ("new", "one of the games"),
        ("new muggins A:x, B", "a name of printable characters"),
        ("new muggins A, B:x", "a name of printable characters"),
        ("new muggins A, B; speed=2", "an option"),
        (b"\xff\xfe", "not UTF-8"),
        (b"x" * 1025, "too long"),
        ("\x1b[2J\x00", "expected"),
    ],
)
def test_a_bad_line_gets_one_error_and_changes_nothing(rig, line, cause):
    rig.send("new muggins A, B", "A: play 5-5")
    reply = rig.ask(line)
    assert reply.startswith("error ")
    assert cause in reply
    assert (rig.heard, rig.log) == ([reply], ["A: play 5-5"])


def test_an_event_needs_a_game_and_a_comment_needs_no_answer(rig):
    assert "new GAME" in rig.ask("# hello\n\nA: pass")
    assert len(rig.heard) == 1


def test_a_player_called_new_something_does_not_start_a_game(rig):
    rig.send("new draw New York, New Draw", "New York: play 5-5#yes, really", "New Draw : pass#no, nothing")
    assert rig.log == ["New York: play 5-5", "New Draw: pass"]
