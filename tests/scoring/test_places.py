"""When `on` may be left out, and what a later `on` may then name."""

import pytest

from scoring import AmbiguousPlayError, Tile

THREES = "A: play 3-1; B: play 1-2; A: play 2-3 on 1-2"
DOUBLE_AND_THREE = THREES + "; B: play 3-3 on 3-1"


def test_places_that_give_different_games_are_listed(played):
    with pytest.raises(AmbiguousPlayError, match="on 6-1 or on 3-1") as caught:
        played("block", "A: play 6-1; B: play 1-3; A: play 6-3")
    assert caught.value.details["tiles"] == [Tile(6, 1), Tile(3, 1)]


@pytest.mark.parametrize(("later", "covered"), [("3-1", Tile(3, 2)), ("3-2", Tile(3, 1))])
def test_after_a_guess_either_tile_may_be_named_but_only_once(played, refusal, later, covered):
    game = played("muggins", f"{THREES}; B: play 3-5; A: play 3-4 on {later}")
    assert game.table[3].on == covered
    assert refusal(game, "B: play 3-6 on 3-1") == refusal(game, "B: play 3-6 on 3-2") == "NOT_AN_END"


def test_a_place_that_was_named_is_covered(played, refusal):
    assert refusal(played("muggins", f"{THREES}; B: play 3-5 on 3-1"), "A: play 3-4 on 3-1") == "NOT_AN_END"


@pytest.mark.parametrize("name", ["muggins", "all-threes"])
def test_a_double_at_an_end_differs_only_where_it_scores(played, refusal, name):
    assert refusal(played(name, DOUBLE_AND_THREE), "A: play 3-5") == "AMBIGUOUS"
    assert played("block", DOUBLE_AND_THREE + "; A: play 3-5").turn == "B"


def test_bonus_trains_are_alike_but_an_own_train_is_not(played, refusal):
    game = played(
        "quick-train",
        "A: play 6-6; A: play 6-0; B: play 6-5; A: play 6-1 on 6-6; B: play 6-2 on 6-6; A: play 1-2 on 6-1",
    )
    assert game.after("B: play 2-3", "A: play 2-4 on 1-2").after("undo", "A: play 2-4 on 6-2").turn == "B"
    assert refusal(game, "B: play 2-5") == "AMBIGUOUS"
