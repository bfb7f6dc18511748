"""All Fives, Fives and Threes, Partners and Tally."""

import random

import dominoes
import pytest

from scoring import Event, Game, Goal, Kind, RecordError, SetupError, Tile, read_record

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


def replayed(theirs, luck):
    """Play a round of the `dominoes` package at random, and keep its score with ours."""
    ours, tips = Game("partners", FOUR), {}
    while theirs.result is None:
        player, (domino, left) = ours.players[theirs.turn], luck.choice(theirs.valid_moves)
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
    luck, endings = random.Random(9), set()
    monkeypatch.setattr(random, "shuffle", luck.shuffle)  # The package deals with it.
    for number in range(500):
        theirs = dominoes.Game.new(starting_player=number % 4)
        ours = replayed(theirs, luck)
        margin = theirs.result.points
        assert points(ours) == [max(0, margin), max(0, -margin)] * 2
        endings.add((theirs.result.won, (margin > 0) - (margin < 0)))
    assert endings == {(True, 1), (True, -1), (False, 1), (False, 0), (False, -1)}


def test_a_tally_has_hands_in_any_order_and_no_turn_or_end(played, refusal):
    game = played("tally", "B: hand 12-11 3-0")
    assert (game.turn, game.to_show, points(game)) == (None, ("A",), [0, 0])
    assert refusal(game, "B: hand 1") == "HAND_EXPECTED"
    assert refusal(game, "A: hand 3-0") == "TILE_TWICE"
    assert refusal(game, "A: play 6-6") == "NOT_IN_GAME"
    game = game.after("A: hand 0", *["A: hand 3-0", "B: hand 500"] * 20)
    assert (points(game), len(game.rounds), game.finished) == ([60, 10026], 21, False)


@pytest.mark.parametrize(("wins", "goal", "winner"), [("low", Goal.LOWEST, "B"), ("high", Goal.HIGHEST, "A")])
@pytest.mark.parametrize("end", [{"target": 20}, {"rounds": 2}])
def test_a_tally_ends_after_a_whole_round(played, wins, goal, winner, end):
    game = played("tally", "A: hand 15; B: hand 2; A: hand 9", wins=wins, **end)
    assert (game.goal, game.finished) == (goal, False)
    assert game.after("B: hand 4").winners == (winner,)
