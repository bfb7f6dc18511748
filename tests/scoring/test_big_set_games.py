"""Mexican Train and Chicken Foot."""

import pytest

from firmware.simulator.dealer import deal_game
from scoring import Game, Kind, Tile

TRAINS = "start 12-12; A: play 12-1; B: play 12-2"
CROSS = "start 9-9; A: play 9-1; B: play 9-2; A: play 9-3; B: play 9-4"


def trains(game):
    return {end.owner: (end.value, end.marker) for end in game.ends if not end.hub}


@pytest.mark.parametrize(
    ("name", "options", "doubles"),
    [
        ("mexican-train", {}, range(12, -1, -1)),
        ("chicken-foot", {}, range(9, -1, -1)),
        ("mexican-train", {"rounds": 2}, [12, 11]),
        ("chicken-foot", {"set": 6, "rounds": 8}, [6, 5, 4, 3, 2, 1, 0, 6]),
        ("mexican-train", {"set": 6, "target": 10**6}, range(6, -1, -1)),
    ],
)
def test_a_whole_game_has_a_round_for_each_double(name, options, doubles):
    events = deal_game(Game(name, list("ABCDEFGH"), options), 1)
    assert [event.tile for event in events if event.kind is Kind.START] == [Tile(n, n) for n in doubles]


def test_only_the_double_that_is_due_is_set_out(played, refusal):
    game = played("mexican-train")
    assert refusal(game, "start 11-11") == "START_EXPECTED"
    assert refusal(game, "A: play 12-12") == "ROUND_NOT_OPEN"
    assert game.after("start 12-12").double_due is None
    assert game.after("start 12-12", "void").double_due == Tile(12, 12)


@pytest.mark.parametrize(
    ("name", "sizes"),
    [
        ("mexican-train", [15, 15, 15, 12, 12, 10, 10]),
        ("chicken-foot", [7, 7, 7, 7, 7, 6, 6]),
        ("all-fives", [9, 7, 5]),
        ("fives-and-threes", [7, 5, 5]),
    ],
)
def test_the_deals(name, sizes):
    assert [Game(name, list("ABCDEFGH"[:seats])).deal for seats in range(2, 2 + len(sizes))] == sizes


def test_there_is_one_bonus_train(played, refusal):
    game = played("mexican-train", f"{TRAINS}; A: play 12-3")
    assert trains(game) == {"A": (1, False), "B": (2, False), None: (3, False)}
    assert refusal(game, "B: play 12-4 on 12-12") == "NOT_AN_END"
    assert refusal(game, "B: play 1-4") == "NO_MATCH"


def test_a_pass_opens_a_train_that_has_no_tile(played):
    game = played("mexican-train", "start 12-12; A: pass; B: play 12-2; A: pass; B: play 12-3; A: pass")
    game = game.after("B: play 12-4")
    assert trains(game) == {"A": (4, True), "B": (2, False), None: (3, False)}
    assert trains(game.after("A: play 4-5"))["A"] == (5, False)
    assert trains(game.copy(3).after("A: play 12-7"))["A"] == (7, False)


def test_a_chain_goes_on_until_a_pass_that_opens_nothing(played, refusal):
    game = played("mexican-train", "start 12-12; A: play 12-1; A: play 1-1; A: play 1-5", first_turn="chain")
    assert game.turn == "A"
    assert refusal(game, "A: play 12-3") == "NO_MATCH"
    game = game.after("A: pass", "B: play 12-2", "B: pass", "A: play 5-6")
    assert (trains(game), game.turn) == ({"A": (6, False), "B": (2, False)}, "B")


def test_a_chain_that_ends_on_a_double_leaves_it_to_be_covered(played, refusal):
    game = played("mexican-train", "start 12-12; A: play 12-1; A: play 1-1; A: pass", first_turn="chain")
    assert refusal(game, "B: play 12-2 on 12-12") == "COVER_EXPECTED"
    game = game.after("B: play 1-4")
    assert (trains(game), game.turn) == ({"A": (4, True)}, "A")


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
