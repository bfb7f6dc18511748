"""The core carries games that it does not ship."""

from scoring import Game, Kind, Rules, Text, Traits


class Pairs(Rules):
    traits = Traits(
        id="pairs",
        name=Text("Pairs", "Paires"),
        brief=Text("Four teams of two.", "Quatre équipes de deux."),
        deal={8: 10},
        highest=12,
        target=50,
        own_events=frozenset({Kind.START, Kind.PLAY, Kind.PASS, Kind.DOMINO, Kind.BLOCKED, Kind.HAND}),
    )

    def team(self, player):
        return self.players[self.players.index(player) % 4 :: 4]

    def sets_out_tile(self):
        return True


def test_eight_seats_in_teams_on_a_double_twelve_set_out():
    game = Game(Pairs, list("ABCDEFGH")).after("start 12-12", "H: play 12-11", "A: play 11-0", "A: domino")
    game = game.after(*(f"{player}: hand 8" for player in game.to_show))
    assert game.teams == (("A", "E"), ("B", "F"), ("C", "G"), ("D", "H"))
    assert (game.winners, game.scores["E"], game.scores["B"]) == (("A", "E"), 56, 0)


def test_a_blocked_round_goes_to_the_lightest_team():
    game = Game(Pairs, list("ABCDEFGH")).after("start 12-12", "blocked")
    hands = {"A": 1, "E": 9, "B": 3, "F": 4, "C": 4, "G": 4, "D": 5, "H": 4}
    game = game.after(*(f"{player}: hand {pips}" for player, pips in hands.items()))
    assert {player: points for player, points in game.scores.items() if points} == {"B": 6, "F": 6}
