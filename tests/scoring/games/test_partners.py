import random

import dominoes
import pytest

from scoring import (
    Event,
    Game,
    Kind,
    Tile,
)

FOUR = "A,B,C,D"


def points(game):
    return list(game.scores.values())


def hands(**pips):
    return "; ".join(f"{name}: hand {total}" for name, total in pips.items())


@pytest.mark.parametrize(
    ("ending", "everything", "opponents"),
    [
        (f"A: domino; {hands(B=10, C=4, D=7)}", [21, 0], [17, 0]),
        (f"blocked; {hands(A=1, B=6, C=14, D=7)}", [0, 28], [0, 15]),
        (f"blocked; {hands(A=1, B=6, C=12, D=7)}", [0, 0], [0, 0]),
    ],
)
def test_partners_counts(played, ending, everything, opponents):
    events = f"A: play 6-1; {ending}"
    assert points(played("partners", events, FOUR)) == everything * 2
    assert points(played("partners", events, FOUR, count="opponents")) == opponents * 2


def test_partners_win_together_and_pool_hands_only_when_all_count(played):
    out = "B: play 6-1; B: domino"
    assert played("partners", f"{out}; {hands(A=9, C=9, D=2)}", FOUR, target=20).winners == ("B", "D")
    assert played("partners", out, FOUR).only_total_matters
    assert not played("partners", out, FOUR, count="opponents").only_total_matters


@pytest.mark.parametrize(
    ("plays", "bonus"),
    [
        ("C: play 6-1; D: play 1-3; A: play 6-3 on 6-1", 25),
        ("B: play 6-1; C: play 1-3; D: play 3-6 on 3-1; A: play 6-2", 25),
        ("B: play 6-1; C: play 1-3; D: play 3-6 on 3-1; A: play 6-6", 0),
        ("C: play 6-1; D: play 1-3; A: play 6-2", 0),
    ],
)
def test_capicua_is_paid_with_the_hands(played, plays, bonus):
    game = played("partners", f"{plays}; A: domino; {hands(B=1, C=1)}", FOUR, capicua=25)
    assert game.scores["A"] == 0
    assert game.after("D: hand 1").scores["C"] == 3 + bonus


def test_all_pass_is_paid_once_at_the_third_pass(played):
    game = played("partners", "A: play 6-6; B: pass; C: pass", FOUR, all_pass=30)
    assert points(game) == points(game.after("D: play 6-1", "A: pass")) == [0, 0, 0, 0]
    assert points(game.after("D: pass")) == [30, 0, 30, 0]
    assert points(game.after("D: pass", "A: pass", "B: pass", "C: pass", "D: pass")) == [30, 0, 30, 0]


def test_all_pass_can_win_in_mid_round(played):
    game = played("partners", "B: play 6-6; C: pass; D: pass; A: pass", FOUR, all_pass=30, target=30)
    assert game.winners == ("B", "D")


def replayed(theirs, luck):
    """Play a round of the `dominoes` package at random, and keep its score with ours."""
    ours = Game("partners", FOUR)
    tips = {}
    while theirs.result is None:
        player = ours.players[theirs.turn]
        (domino, left) = luck.choice(theirs.valid_moves)
        while ours.turn not in (None, player):
            ours.apply(Event(Kind.PASS, ours.turn))
        tile = Tile(domino.first, domino.second)
        ours.apply(Event.play(player, tile, tips.get(left)))
        tips = tips | {left: tile} if tips else {True: tile, False: tile}
        theirs.make_move(domino, left)
    ours.apply(f"{player}: domino" if theirs.result.won else "blocked")
    for name in ours.to_show:
        held = theirs.hands[ours.players.index(name)]
        ours.apply(Event(Kind.HAND, name, tuple(Tile(each.first, each.second) for each in held)))
    return ours


def test_partners_scores_500_rounds_as_the_dominoes_package_does(monkeypatch):
    luck = random.Random(9)
    endings = set()
    monkeypatch.setattr(random, "shuffle", luck.shuffle)  # The package deals with it.
    for number in range(500):
        theirs = dominoes.Game.new(starting_player=number % 4)
        ours = replayed(theirs, luck)
        margin = theirs.result.points
        assert points(ours) == [max(0, margin), max(0, -margin)] * 2
        endings.add((theirs.result.won, (margin > 0) - (margin < 0)))
    assert endings == {(True, 1), (True, -1), (False, 1), (False, 0), (False, -1)}
