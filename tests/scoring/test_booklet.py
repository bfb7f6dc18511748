"""Every worked example in the booklet."""

import pytest

from scoring import Tile


def test_classic_double_five_takes_a_five_and_then_either_tile_is_open(played):
    game = played("classic", "A: play 5-5; B: play 5-2")
    assert {play.on for play in game.legal_plays()} == {Tile(5, 5), Tile(5, 2)}


def test_classic_blocked_round_of_5_19_and_12_scores_21(played):
    game = played("classic", "A: play 6-6; blocked; A: hand 5; B: hand 19", players="A,B,C")
    [award] = game.apply("C: hand 12")
    assert (award.player, str(award.score)) == ("A", "lightest hand: 14 + 7 = 21")
    assert game.scores == {"A": 21, "B": 0, "C": 0}


@pytest.mark.parametrize(
    ("name", "first", "second", "points", "why"),
    [
        ("all-threes", "4-1", "1-1", 6, "1-1 + 4 = 6"),
        ("muggins", "2-6", "6-3", 5, "3 + 2 = 5"),
        ("muggins", "1-2", "2-4", 5, "4 + 1 = 5"),
        ("muggins", "6-2", "2-4", 10, "6 + 4 = 10"),
        ("muggins", "3-6", "6-6", 15, "6-6 + 3 = 15"),
    ],
)
def test_sums_of_the_ends(played, name, first, second, points, why):
    game = played(name, f"A: play {first}")
    [award] = game.apply(f"B: play {second}")
    assert (game.scores["B"], str(award.score)) == (points, why)


def test_bergen_scores_2_to_open_2_for_equal_ends_3_with_a_double_and_1_for_going_out(played):
    events = "A: play 6-6; B: play 6-1; A: play 1-2; B: play 2-6 on 1-2; A: play 6-3 on 6-6; B: play 6-4"
    game = played("bergen", events + "; A: play 4-3 on 6-4; A: domino; B: hand 7")
    awards = [(award.player, award.score.points) for step in game.steps for award in step.awards]
    assert awards == [("A", 2), ("B", 3), ("A", 2), ("A", 1 + 7)]
