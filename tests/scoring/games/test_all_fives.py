import pytest

from scoring import (
    Game,
    RecordError,
    SetupError,
    read_record,
)

FOUR = "A,B,C,D"


SIDES = "A: play 6-6; B: play 6-3; A: play 6-2"


def points(game):
    return list(game.scores.values())


def hands(**pips):
    return "; ".join(f"{name}: hand {total}" for name, total in pips.items())


def test_all_fives_sums_around_the_spinner(played):
    game = played("all-fives")
    plays = ["A: play 6-6", "B: play 6-3", "A: play 6-2", "B: play 6-0", "A: play 6-4", "B: play 4-5"]
    scored = [[str(award.score) for award in game.apply(play)] for play in plays]
    assert scored == [[], ["6-6 + 3 = 15"], ["3 + 2 = 5"], ["3 + 2 + 0 = 5"], [], ["5 + 3 + 2 + 0 = 10"]]
    assert sum(end.value for end in game.copy(5).ends) == 9


def test_only_the_first_double_spins_and_only_once_its_sides_are_covered(played):
    game = played("all-fives", "A: play 6-1; B: play 6-6")
    assert sorted(end.value for end in game.ends) == [1, 6]
    game = game.after("A: play 6-4")
    assert [end.value for end in game.ends if end.tip] == [6, 6]
    assert game.scores["A"] == 5
    game = game.after("B: play 4-4", "A: play 4-2")
    assert sorted(end.value for end in game.ends) == [1, 2, 6, 6]


def test_a_tip_and_a_plain_end_are_different_places(played, refusal):
    game = played("all-fives", f"{SIDES}; B: play 3-1; A: play 1-6 on 3-1")
    assert refusal(game, "B: play 6-0") == "AMBIGUOUS"


@pytest.mark.parametrize(
    ("ending", "scores"),
    [
        (f"A: domino; {hands(B=10, C=12)}", [20, 0, 0]),
        (f"A: domino; {hands(B=10, C=13)}", [25, 0, 0]),
        (f"blocked; {hands(A=9, B=4, C=13)}", [0, 20, 0]),
        (f"blocked; {hands(A=4, B=4, C=13)}", [0, 0, 0]),
    ],
)
def test_all_fives_rounds_the_other_hands(played, ending, scores):
    assert points(played("all-fives", f"A: play 6-1; {ending}", "A,B,C")) == scores


def test_all_fives_in_teams(played):
    game = played("all-fives", "A: play 6-1", FOUR, teams="on")
    assert points(game.after("A: domino", "B: hand 8", "C: hand 9", "D: hand 6")) == [25, 0, 25, 0]
    assert points(game.after("blocked", *hands(A=1, B=8, C=20, D=3).split(";"))) == [0, 30, 0, 30]
    called = played("all-fives", "A: play 5-5; C: claim", FOUR, teams="on", callouts="strict")
    assert points(called) == [0, 0, 0, 0]
    assert points(called.after("D: claim")) == [0, 10, 0, 10]


def test_teams_need_four_players():
    with pytest.raises(SetupError, match="expected 4 players for teams=on, not 3"):
        Game("all-fives", "A,B,C", {"teams": "on"})
    with pytest.raises(RecordError) as caught:
        read_record("game all-fives\nplayers A, B\noption teams=on\nA: play 6-6")
    assert caught.value.line == 3
