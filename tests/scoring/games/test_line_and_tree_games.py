"""Classic, Solitaire, Draw and Bergen, beyond the booklet's examples."""

import pytest

from scoring import (
    Tile,
)


def test_classic_doubles_take_four_neighbours(played, refusal):
    game = played("classic", "A: play 6-6; B: play 6-0; A: play 6-1; B: play 6-2; A: play 6-3; B: play 0-0")
    assert refusal(game, "A: play 6-4") == "NO_MATCH"
    game = game.after("A: play 0-4", "B: play 0-5", "A: play 0-1 on 0-0")
    assert refusal(game, "B: play 0-2 on 0-0") == "NOT_AN_END"


def test_solitaire_is_won_by_going_out_and_lost_when_blocked(played):
    game = played("solitaire", "A: play 6-1", players="A")
    assert game.after("A: domino").winners == ("A",)
    assert (game.after("blocked").finished, game.after("blocked").winners) == (True, ())


def test_draw_counts_the_penalty_against_the_player_who_went_out(played):
    game = played("draw", "A: play 6-1; B: draw 12; B: play 6-2; B: domino")
    assert (game.to_show, game.hand_sizes["B"]) == (("A", "B"), 2)
    assert game.after("B: hand 6-6 5-5", "A: hand 3").winners == ("A",)


@pytest.mark.parametrize(
    ("ending", "out_pips", "points"),
    [
        ("A: domino; B: hand 9", "on", 10),
        ("A: domino; B: hand 9", "off", 1),
        ("blocked; A: hand 2; B: hand 9", "on", 7),
        ("blocked; A: hand 2; B: hand 9", "off", 1),
        ("blocked; A: hand 9; B: hand 9", "off", 0),
    ],
)
def test_bergen_settles_a_round(played, ending, out_pips, points):
    assert played("bergen", f"A: play 6-6; {ending}", out_pips=out_pips).scores == {"A": 2 + points, "B": 0}


def test_bergen_pays_3_for_the_double_just_laid(played):
    game = played("bergen", "A: play 6-6; B: play 6-1; A: play 6-2; B: play 2-1 on 6-2")
    [award] = game.apply("A: play 1-1")
    assert (award.score.points, set(award.score.terms)) == (3, {Tile(1, 1), 1})
