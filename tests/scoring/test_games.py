"""The rules and rulings that set each game apart."""

import pytest

from scoring import GAMES, STAR, End, Kind, Shape, Tile


@pytest.mark.parametrize("name", ["classic", "bergen", "quick-train"])
def test_only_a_double_opens(played, refusal, name):
    assert refusal(played(name), "A: play 6-5") == "DOUBLE_EXPECTED"


@pytest.mark.parametrize(
    ("name", "players", "event"),
    [
        ("block", "A,B", "A: draw"),
        ("blind", "A,B", "A: draw"),
        ("classic", "A,B", "A: claim"),
        ("classic", "A,B", "start 6-6"),
        ("solitaire", "A", "A: adjust 1"),
        ("solitaire", "A", "A: hand 1"),
        ("squeeze", "A", "A: play 6-6"),
        ("pilomino", "A,B", "blocked"),
    ],
)
def test_an_event_of_another_game_is_refused(played, refusal, name, players, event):
    assert refusal(played(name, players=players), event) == "NOT_IN_GAME"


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


@pytest.mark.parametrize(
    ("name", "ends", "points"),
    [
        ("muggins", [(5, 5, 5), (5, 5, 5)], 10),
        ("muggins", [(6, 4, 6), (6, 4, 4)], 10),
        ("muggins", [(4, 4, 4), (6, 6, 6)], 20),
        ("muggins", [(0, 0, 0), (3, 0, 0)], 0),
        ("all-threes", [(6, 4, 6), (6, 4, 4)], 0),
        ("bergen", [(4, 4, 4), (4, 1, 4)], 3),
        ("block", [(5, 5, 5), (5, 5, 5)], 0),
    ],
)
def test_a_bare_position_can_be_scored(name, ends, points):
    score = GAMES[name].score_ends([End(Tile(a, b), value) for a, b, value in ends])
    assert (score.points if score else 0) == points


class TestQuickTrain:
    STARTED = "A: play 6-6; A: play 6-1; B: play 6-2; "

    def test_a_first_turn_allows_only_the_own_train(self, played, refusal):
        game = played("quick-train", "A: play 6-6; A: play 6-1")
        assert refusal(game, "B: play 1-2") == "NO_MATCH"

    def test_a_second_tile_on_the_double_starts_a_train_for_all(self, played):
        game = played("quick-train", self.STARTED + "A: play 6-3 on 6-6; B: play 3-4")
        assert End(Tile(4, 3), 4, owner=None, train=Tile(6, 3)) in game.ends

    def test_a_pass_opens_a_train_until_its_owner_plays_on_it(self, played, refusal):
        assert refusal(played("quick-train", self.STARTED), "A: play 2-3 on 6-2") == "NOT_AN_END"
        game = played("quick-train", self.STARTED + "A: pass; B: play 1-3; A: play 6-4; B: play 3-5")
        assert End(Tile(5, 3), 5, "A", train=Tile(6, 1), marker=True) in game.ends
        game.apply("A: play 5-0")
        assert refusal(game, "B: play 0-3 on 5-0") == "NOT_AN_END"

    def test_a_pass_before_the_train_leaves_no_marker(self, played):
        game = played("quick-train", "A: play 6-6; A: pass; B: pass; A: play 6-1")
        assert not any(end.marker for end in game.ends)

    def test_a_double_must_be_covered_by_someone(self, played, refusal):
        game = played("quick-train", self.STARTED + "C: play 6-3; A: play 1-1", players="A,B,C")
        assert game.turn == "A"
        game = game.after("A: pass")
        assert refusal(game, "B: play 2-4 on 6-2") == "COVER_EXPECTED"
        assert game.after("B: play 1-4").turn == "C"

    def test_a_double_with_no_match_left_ends_the_turn(self, played):
        train = ["6-0", "0-1", "1-2", "2-0", "0-3", "3-4"]
        events = "".join(f"A: play {tile}; B: pass; " for tile in train)
        game = played("quick-train", f"A: play 6-6; {events} A: play 4-0; B: play 6-5; A: pass")
        assert game.after("B: play 5-1", "A: play 0-0").turn == "A"
        assert game.after("B: play 5-0 on 6-5", "A: play 0-0").turn == "B"

    def test_a_catch_costs_a_tile_only_before_the_warning(self, played, refusal):
        tiles = ["6-0", "0-1", "1-2", "2-3", "3-4"]
        game = played("quick-train", "A: play 6-6; " + "".join(f"A: play {t}; B: pass;" for t in tiles))
        assert game.after("B: catch A").hand_sizes["A"] == 2
        assert game.after("A: warn", "B: catch A").hand_sizes["A"] == 1
        assert game.after("B: catch A", "B: warn").summary() == game.summary()
        assert refusal(game, "B: catch B") == "CATCH_SELF"

    def test_a_call_after_play_has_stopped_changes_nothing(self, played):
        game = played("quick-train", self.STARTED + "B: domino")
        late = game.after("A: catch B", "B: warn")
        assert (late.hand_sizes, late.to_show) == ({"A": 5, "B": 0}, ("A",))
        assert game.allowed("A") == {Kind.HAND, Kind.ADJUST}
        assert late.after("A: hand 7").scores == {"A": 7, "B": 0}


class TestBlind:
    def test_each_player_builds_their_own_line_until_they_pass(self, played, refusal):
        game = played("blind", "B: play 6-1; B: play 1-2; B: pass; A: play 3-4")
        assert game.turn == "A"
        assert refusal(game, "A: play 2-5 on 1-2") == "NOT_AN_END"

    def test_the_spare_tile_of_three_players_begins_the_openers_line(self, played, refusal):
        assert refusal(played("blind", players="A,B,C"), "A: play 6-1") == "ROUND_NOT_OPEN"
        assert refusal(played("blind"), "start 6-1") == "START_NOT_DUE"
        game = played("blind", "start 6-1", players="A,B,C")
        assert (game.turn, len(game.rounds)) == (None, 1)
        game = game.after("B: pass", "C: play 6-2", "C: pass", "A: pass", "B: play 1-3")
        assert [laid.on for laid in game.table] == [None, None, Tile(6, 1)]

    def test_a_shared_line(self, played, refusal):
        game = played("blind", "A: play 6-1; A: pass", line="shared")
        assert game.shape is Shape.LINE
        assert refusal(game, "B: play 3-4") == "NO_MATCH"
        assert game.after("B: play 1-4").turn == "B"


class TestSqueeze:
    ROW = "A: deal 6-1 6-2 6-3 0-0 6-4 5-5 2-1"

    @pytest.mark.parametrize("tiles", ["6-1 6-2", "6-4 6-2", "6-3 6-1 6-2"])
    def test_removals_close_up_the_row(self, played, tiles):
        game = played("squeeze", f"{self.ROW}; A: remove {tiles}", players="A")
        assert [str(laid.tile) for laid in game.table] == [t for t in self.ROW.split()[2:] if t not in tiles]

    @pytest.mark.parametrize(
        ("event", "reason"),
        [
            ("remove 6-1 6-4", "NOT_REMOVABLE"),
            ("remove 6-3 0-0", "NOT_REMOVABLE"),
            ("remove 6-2 6-3 6-4", "NOT_REMOVABLE"),
            ("remove 6-1", "NOT_REMOVABLE"),
            ("remove 6-1 6-1", "NOT_IN_ROW"),
            ("remove 6-1 6-6", "NOT_IN_ROW"),
            ("deal 1-0 2-0 3-0 4-0 5-0 6-0 1-1", "REMOVAL_DUE"),
        ],
    )
    def test_refusals(self, played, refusal, event, reason):
        assert refusal(played("squeeze", self.ROW, players="A"), f"A: {event}") == reason

    def test_a_deal_is_seven_new_tiles(self, played, refusal):
        game = played("squeeze", "A: deal 0-0 1-1 2-2 3-3 4-4 5-5 6-6", players="A")
        assert refusal(game, "A: deal 1-0") == "DEAL_SIZE"
        assert refusal(game, "A: deal 1-0 2-0 3-0 4-0 5-0 6-0 1-1") == "TILE_TWICE"


class TestPilomino:
    def test_either_half_of_the_top_matches_and_tiles_repeat(self, played, refusal):
        game = played("pilomino", "A: play 6-1; B: play 6-2; A: play 6-1")
        assert refusal(game, "B: play 2-3") == "NO_MATCH"
        assert game.after("B: play 2-3 on 6-1 anyway").turn == "A"

    def test_only_the_star_allows_a_second_tile_or_a_pass(self, played, refusal):
        game = played("pilomino", "A: play 6-1")
        assert refusal(game, "B: pass") == "PASS_WITHOUT_STAR"
        game.apply("B: play star")
        assert (game.turn, game.table[-1].tile) == ("B", STAR)
        assert game.after("B: play 0-0").turn == "A"
        assert refusal(game.after("B: pass"), "A: pass") == "PASS_WITHOUT_STAR"

    @pytest.mark.parametrize(("culprit", "turn"), [("A", "B"), ("B", "C")])
    def test_a_fall_puts_a_player_out_and_clears_the_pile(self, played, refusal, culprit, turn):
        game = played("pilomino", "A: play 6-1", players="A,B,C")
        assert refusal(game, "C: topple") == "NOT_AT_PILE"
        game.apply(f"{culprit}: topple")
        assert (game.turn, game.table, game.allowed(culprit)) == (turn, (), set())
        assert Kind.PLAY in game.allowed(turn)

    def test_the_last_player_left_wins(self, played):
        game = played("pilomino", "A: play 6-1; B: stuck; C: play 1-1; A: play 1-2", players="A,B,C")
        assert game.after("C: stuck").winners == ("A",)
