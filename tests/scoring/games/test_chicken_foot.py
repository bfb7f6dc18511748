import pytest

from scoring import (
    Tile,
)

CROSS = "start 9-9; A: play 9-1; B: play 9-2; A: play 9-3; B: play 9-4"


@pytest.mark.parametrize("arms", [4, 6])
def test_the_first_double_needs_all_its_arms(played, refusal, arms):
    game = played("chicken-foot", "start 9-9; A: play 9-0", **({} if arms == 4 else {"arms": arms}))
    for value in range(1, arms):
        assert refusal(game, f"{game.turn}: play 0-8") == "NO_MATCH"
        game.apply(f"{game.turn}: play 9-{value}")
    assert refusal(game, "A: play 9-8") == "NO_MATCH"
    game.apply("A: play 0-8")


def test_a_later_double_needs_three(played, refusal):
    game = played("chicken-foot", f"{CROSS}; A: play 1-1")
    for play in ("B: play 1-5", "A: play 1-6", "B: play 1-2"):
        assert refusal(game, f"{game.turn}: play 3-8 on 9-3") == "COVER_EXPECTED"
        game.apply(play)
    assert sorted(end.value for end in game.after("A: play 3-8").ends) == [2, 2, 4, 5, 6, 8]


def test_a_double_with_no_match_left_holds_nothing_up(played):
    arms = "; ".join(f"{'AB'[value % 2]}: play 6-{value}" for value in range(6))
    game = played("chicken-foot", f"start 6-6; {arms}; A: play 1-0 on 6-0; B: play 1-2 on 6-2", set=6, arms=6)
    game = game.after("A: play 1-3 on 6-3", "B: play 1-4 on 6-4", "A: play 1-1")
    assert {play.tile for play in game.legal_plays()} == {Tile(5, 1)}
    game = game.after("B: play 1-5")
    assert Tile(5, 5) in {play.tile for play in game.legal_plays()}


@pytest.mark.parametrize(("options", "cost"), [({}, 53), ({"blank": 0}, 3), ({"blank": 25}, 28)])
def test_what_the_double_blank_costs(played, options, cost):
    game = played("chicken-foot", f"{CROSS}; B: domino; A: hand 0-0 2-1", **options)
    assert game.scores["A"] == game.rounds[0].hands["A"] == cost
