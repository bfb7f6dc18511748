TRAINS = "start 12-12; A: play 12-1; B: play 12-2"


def trains(game):
    return {end.owner: (end.value, end.marker) for end in game.ends if not end.hub}


def test_there_is_one_bonus_train(played, refusal):
    game = played("mexican-train", f"{TRAINS}; A: play 12-3")
    assert trains(game) == {"A": (1, False), "B": (2, False), None: (3, False)}
    assert refusal(game, "B: play 12-4 on 12-12") == refusal(game, "B: play 12-4") == "NO_TRAIN_TO_START"
    assert refusal(game, "B: play 1-4") == "TRAIN_CLOSED"


def test_a_pass_opens_a_train_that_has_no_tile(played):
    game = played("mexican-train", "start 12-12; A: pass; B: play 12-2; A: pass; B: play 12-3; A: pass")
    game = game.after("B: play 12-4")
    assert trains(game) == {"A": (4, True), "B": (2, False), None: (3, False)}
    assert trains(game.after("A: play 4-5"))["A"] == (5, False)
    assert trains(game.copy(3).after("A: play 12-7"))["A"] == (7, False)


def test_a_chain_goes_on_until_a_pass_that_opens_nothing(played, refusal):
    game = played("mexican-train", "start 12-12; A: play 12-1; A: play 1-1; A: play 1-5", first_turn="chain")
    assert game.turn == "A"
    assert refusal(game, "A: play 12-3") == "OWN_TRAIN_FIRST"
    game = game.after("A: pass", "B: play 12-2", "B: pass", "A: play 5-6")
    assert (trains(game), game.turn) == ({"A": (6, False), "B": (2, False)}, "B")


def test_a_chain_that_ends_on_a_double_leaves_it_to_be_covered(played, refusal):
    game = played("mexican-train", "start 12-12; A: play 12-1; A: play 1-1; A: pass", first_turn="chain")
    assert refusal(game, "B: play 12-2 on 12-12") == "COVER_EXPECTED"
    game = game.after("B: play 1-4")
    assert (trains(game), game.turn) == ({"A": (4, True)}, "A")


def test_a_tie_goes_to_whoever_went_out_in_the_last_round(played):
    first = "start 12-12; A: play 12-1; A: domino; B: hand 9"
    second = "start 11-11; B: play 11-1; B: domino; A: hand 9"
    assert played("mexican-train", f"{first}; {second}", rounds=2).winners == ("B",)
