import pytest

from scoring import Kind

FIFTEEN = "A: play 6-6; B: play 6-3; "


@pytest.mark.parametrize(
    ("calls", "scorer"),
    [
        ("", None),
        ("B: announce 15", "B"),
        ("B: announce 15; C: claim; B: announce 15", "B"),
        ("C: claim; A: claim; B: announce 15", "C"),
        ("B: announce 10; B: announce 15", None),
        ("B: announce 10; A: claim", "A"),
        ("A: announce 15", None),
        ("A: announce 10; B: announce 15", "B"),
        ("B: claim", None),
        ("C: draw; B: announce 15", None),
        ("C: pass; A: claim", None),
        ("C: play 3-1; A: claim", None),
        ("B: domino; B: announce 15", "B"),
        ("blocked; A: claim", "A"),
        ("B: domino; A: hand 3; B: announce 15", None),
        ("void; B: announce 15", None),
        ("A: claim; undo; B: announce 15", "B"),
    ],
)
def test_strict_points_go_to_the_first_good_call(played, calls, scorer):
    game = played("muggins", FIFTEEN + calls, players="A,B,C", callouts="strict")
    assert game.scores == {name: 15 if name == scorer else 0 for name in "ABC"}


def test_calls_change_nothing_when_points_are_automatic(played):
    game = played("muggins", FIFTEEN + "A: claim; B: announce 15")
    assert (game.scores, game.turn, game.hides_sum) == ({"A": 0, "B": 15}, "A", False)


def test_what_is_offered_does_not_give_the_sum_away(played):
    scoring, idle = (played("muggins", f"A: play {tile}", callouts="strict") for tile in ("6-4", "6-3"))
    for game in (scoring, idle):
        assert game.hides_sum
        assert game.steps[-1].awards == ()
        assert Kind.ANNOUNCE in game.allowed("A")
        assert Kind.CLAIM in game.allowed("B")
    assert idle.after("A: announce 9", "B: claim").scores == {"A": 0, "B": 0}


def test_a_call_can_win_the_game_but_not_change_a_finished_one(played):
    game = played("muggins", FIFTEEN, callouts="strict", target=15)
    assert game.after("A: claim").winners == ("A",)
    assert game.after("A: adjust 15", "B: announce 15").scores == {"A": 15, "B": 0}
