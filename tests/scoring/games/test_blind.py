from scoring import Shape, Tile


def test_each_player_builds_their_own_line_until_they_pass(played, refusal):
    game = played("blind", "B: play 6-1; B: play 1-2; B: pass; A: play 3-4")
    assert game.turn == "A"
    assert refusal(game, "A: play 2-5 on 1-2") == "NOT_AN_END"


def test_the_spare_tile_of_three_players_begins_the_openers_line(played, refusal):
    assert refusal(played("blind", players="A,B,C"), "A: play 6-1") == "ROUND_NOT_OPEN"
    assert refusal(played("blind"), "start 6-1") == "START_NOT_DUE"
    game = played("blind", "start 6-1", players="A,B,C")
    assert (game.turn, len(game.rounds)) == (None, 1)
    game = game.after("B: pass", "C: play 6-2", "C: pass", "A: pass", "B: play 1-3")
    assert [laid.on for laid in game.table] == [None, None, Tile(6, 1)]


def test_a_shared_line(played, refusal):
    game = played("blind", "A: play 6-1; A: pass", line="shared")
    assert game.shape is Shape.LINE
    assert refusal(game, "B: play 3-4") == "NO_MATCH"
    assert game.after("B: play 1-4").turn == "B"
