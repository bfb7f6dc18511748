import pytest

from scoring import (
    STAR,
    Kind,
)


def test_either_half_of_the_top_matches_and_tiles_repeat(played, refusal):
    game = played("pilomino", "A: play 6-1; B: play 6-2; A: play 6-1")
    assert refusal(game, "B: play 2-3") == "NO_MATCH"
    assert game.after("B: play 2-3 on 6-1 anyway").turn == "A"


def test_only_the_star_allows_a_second_tile_or_a_pass(played, refusal):
    game = played("pilomino", "A: play 6-1")
    assert refusal(game, "B: pass") == "PASS_WITHOUT_STAR"
    game.apply("B: play star")
    assert (game.turn, game.table[-1].tile) == ("B", STAR)
    assert game.after("B: play 0-0").turn == "A"
    assert refusal(game.after("B: pass"), "A: pass") == "PASS_WITHOUT_STAR"


@pytest.mark.parametrize(("culprit", "turn"), [("A", "B"), ("B", "C")])
def test_a_fall_puts_a_player_out_and_clears_the_pile(played, refusal, culprit, turn):
    game = played("pilomino", "A: play 6-1", players="A,B,C")
    assert refusal(game, "C: topple") == "NOT_AT_PILE"
    game.apply(f"{culprit}: topple")
    assert (game.turn, game.table, game.allowed(culprit)) == (turn, (), set())
    assert Kind.PLAY in game.allowed(turn)


def test_the_last_player_left_wins(played):
    game = played("pilomino", "A: play 6-1; B: stuck; C: play 1-1; A: play 1-2", players="A,B,C")
    assert game.after("C: stuck").winners == ("A",)
