import pytest


@pytest.mark.parametrize(
    ("events", "score"),
    [
        ("A: play 6-6; B: play 6-3", "fives and threes in 6-6 + 3: 8"),
        ("A: play 6-6; B: play 6-4; A: play 4-4", "fives and threes in 4-4 + 6-6: 4"),
        ("A: play 6-3", "fives and threes in 6-3: 3"),
    ],
)
def test_fives_and_threes_scores_15_20_and_9(played, events, score):
    assert [str(award.score) for award in played("fives-and-threes", events).steps[-1].awards] == [score]


def test_fives_and_threes_counts_no_hands(played, refusal):
    game = played("fives-and-threes", "A: play 6-1; A: domino; B: play 0-0")
    assert game.summary()["rounds"] == [{"A": 1, "B": 0}, {"A": 0, "B": 0}]
    assert refusal(game, "A: hand 3") == refusal(game, "A: draw") == "NOT_IN_GAME"


def test_fives_and_threes_must_end_exactly(played):
    game = played("fives-and-threes", "A: adjust 58; A: play 6-6")
    assert (game.scores["A"], game.finished) == (58, False)
    assert played("fives-and-threes", "A: adjust 58; A: play 6-3").winners == ("A",)
    assert played("fives-and-threes", "A: adjust 60; A: play 6-3; A: domino").winners == ("A",)


def test_a_blocked_round_scores_nothing_and_counts_as_played(played):
    game = played("fives-and-threes", "A: play 6-3; blocked", rounds=1)
    assert (game.scores, game.winners) == ({"A": 3, "B": 0}, ("A",))
