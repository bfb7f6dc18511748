import pytest

from scoring import (
    Goal,
)


def test_a_tally_has_hands_in_any_order_and_no_turn_or_end(played, refusal):
    game = played("tally", "B: hand 12-11 3-0")
    assert (game.turn, game.to_show, list(game.scores.values())) == (None, ("A",), [0, 0])
    assert refusal(game, "B: hand 1") == "HAND_EXPECTED"
    assert refusal(game, "A: hand 3-0") == "TILE_TWICE"
    assert refusal(game, "A: play 6-6") == "NOT_IN_GAME"
    game = game.after("A: hand 0", *["A: hand 3-0", "B: hand 500"] * 20)
    assert (list(game.scores.values()), len(game.rounds), game.finished) == ([60, 10026], 21, False)


@pytest.mark.parametrize(("wins", "goal", "winner"), [("low", Goal.LOWEST, "B"), ("high", Goal.HIGHEST, "A")])
@pytest.mark.parametrize("end", [{"target": 20}, {"rounds": 2}])
def test_a_tally_ends_after_a_whole_round(played, wins, goal, winner, end):
    game = played("tally", "A: hand 15; B: hand 2; A: hand 9", wins=wins, **end)
    assert (game.goal, game.finished) == (goal, False)
    assert game.after("B: hand 4").winners == (winner,)
