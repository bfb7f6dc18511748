from collections.abc import Mapping, Sequence

from scoring.events import Event
from scoring.rules import Rules
from scoring.scores import Score, Why
from scoring.traits import Drawing, Option, Text, Traits

_OPTIONS = (
    Option(
        "count",
        Text("Whose pips the winning team scores", "Les mains que marque l’équipe gagnante"),
        "all",
        ("all", "opponents"),
    ),
    Option(
        "capicua",
        Text("Bonus for a last tile that fits both ends", "Prime si le dernier domino va aux deux bouts"),
        0,
        least=0,
    ),
    Option(
        "all_pass",
        Text("Bonus for making the three others pass", "Prime pour avoir fait passer les trois autres"),
        0,
        least=0,
    ),
)


def facing(players: Sequence[str], player: str) -> tuple[str, ...]:
    """A player's team, where four play two against two."""
    return tuple(players[players.index(player) % 2 :: 2])


class Partners(Rules):
    traits = Traits(
        id="partners",
        name=Text("Partners", "Par équipes"),
        brief=Text(
            "Two against two, no drawing. Go out to score every pip left. First to 200.",
            "Deux contre deux, sans pioche. Qui finit marque tous les restes. Partie en 200 points.",
        ),
        rules=(
            "Partners face each other, in seats 1 and 3 or 2 and 4, and share one score and the win.",
            "Any tile opens. Nobody draws: if you cannot play, pass.",
            "A round goes to the team of the player who went out or, if it is blocked, to the team that "
            "holds fewer pips. A block with equal teams scores nothing.",
            "That team scores all the pips still held, its own included. With count=opponents it scores "
            "only those of the other team.",
            "The option capicua is a bonus for going out on a tile, not a double, that could have gone on "
            "either end. It is paid when the hands are counted.",
            "The option all_pass is a bonus for a play after which the other three all pass. It is paid at "
            "the third pass.",
        ),
        rulings=("A bonus for three passes is kept even if the round then proves to be blocked.",),
        deal={4: 7},
        target=200,
        drawing=Drawing.NEVER,
        pools_hands=True,
        own_options=_OPTIONS,
    )

    fitted_both_ends = False
    passes = 0
    """Since the last play."""

    def team(self, player: str) -> tuple[str, ...]:
        return facing(self.players, player)

    def pools_hands(self) -> bool:
        return self.options["count"] == "all"

    def on_play(self, player: str, event: Event) -> None:
        tile, ends = event.tile, self.layout.ends
        self.fitted_both_ends = bool(ends) and not tile.is_double and all(end.value in tile for end in ends)
        self.passes = 0
        super().on_play(player, event)

    def on_pass(self, player: str, event: Event) -> None:
        self.passes += 1
        if self.last_player is not None and self.passes == len(self.players) - 1:
            self._bonus(self.last_player, "all_pass")
        super().on_pass(player, event)

    def settle(self, pips: Mapping[str, int]) -> None:
        winner = self.went_out or self.lightest(pips)
        if winner is None:
            return
        hands = [total for name, total in pips.items() if self.pools_hands() or name not in self.team(winner)]
        self.award(winner, Score.adding(Why.WENT_OUT if self.went_out else Why.LIGHTEST_HAND, hands))
        if self.went_out and self.fitted_both_ends:
            self._bonus(winner, "capicua")

    def _bonus(self, player: str, option: str) -> None:
        self.award(player, Score(Why.BONUS, int(self.options[option])))
