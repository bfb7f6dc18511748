from collections.abc import Mapping

from scoring.games.common import PAIRS, facing
from scoring.games.multiples import CALLOUTS_OPTION, MUGGINS, Multiples
from scoring.layout import End
from scoring.options import Option
from scoring.rules import CALLOUTS
from scoring.scores import Score, Why
from scoring.tiles import Tile
from scoring.traits import ROUND_EVENTS, Shape, Traits
from scoring.translations import Text

_ENTRY = Option(
    "entry",
    Text("The least that a play must make to leave 0"),
    0,
    least=0,
)


class AllFives(Multiples):
    multiple = 5
    traits = Traits(
        id="all-fives",
        name=Text("All Fives"),
        brief=Text("Score the ends when they make a multiple of 5; the first double branches. First to 200."),
        rules=(
            "Play, score and call as in Muggins, adding up all the open ends.",
            "The round's first double is the spinner. Once it has a tile on each long side, an arm may also "
            "grow from each of its tips. No other double branches.",
            "The spinner counts both halves while a long side is free, and nothing after that. A bare tip "
            "counts nothing: 6-6 with 6-3 and 6-2 on its sides makes 5, and 6-4 on a tip then makes 9.",
            "Whoever goes out, or alone holds the lightest hand of a blocked round, scores the sum of the "
            "other hands, taken to the nearest multiple of 5.",
            "With teams=on, four players form two teams as in Partners. The team that wins a round scores "
            "all the pips still held, rounded in the same way. You cannot claim your partner's points.",
            "With the option entry, a play scores nothing for a side still on 0 unless it is worth "
            "that much.",
        ),
        rulings=(
            "A spinner laid on the end of a line already has a tile on one long side.",
            "A play that is below its player's entry leaves nothing to claim, and a side on 0 cannot claim "
            "less than the entry. A round's end is scored whatever the entry.",
        ),
        deal={2: 9, 3: 7, 4: 5},
        shape=Shape.TREE,
        target=200,
        doubles_score=True,
        pools_hands=True,
        own_events=ROUND_EVENTS | CALLOUTS,
        own_options=(CALLOUTS_OPTION, PAIRS, _ENTRY),
        claim=MUGGINS,
    )

    @property
    def _in_teams(self) -> bool:
        return self.options["teams"] == "on"

    def team(self, player: str) -> tuple[str, ...]:
        return facing(self.players, player) if self._in_teams else (player,)

    def may_score(self, player: str, score: Score) -> bool:
        return self.scores[player] != 0 or score.points >= int(self.options["entry"])

    def first_ends(self, player: str | None, tile: Tile) -> tuple[End, ...]:
        return End(tile, tile.high), End(tile, tile.low)

    def new_ends(self, player: str, tile: Tile, value: int, place: End) -> tuple[End, ...]:
        """A tile that covers the spinner's second long side also opens its two tips."""
        spinner = next((laid.tile for laid in self.layout.laid if laid.tile.is_double), None)
        is_a_long_side = place.tile == spinner and not place.tip
        own_end = End(tile, value)
        if is_a_long_side and self.layout.ends.count(place) == 1:
            tip = place._replace(tip=True)
            return own_end, tip, tip
        return (own_end,)

    def settle(self, pips: Mapping[str, int]) -> None:
        winner = self.went_out or self.lightest(pips)
        if winner is not None:
            hands = [total for name, total in pips.items() if self._in_teams or name != winner]
            self.award(winner, self.score_going_out(hands))

    def score_going_out(self, hands: list[int]) -> Score:
        rounded = (sum(hands) + self.multiple // 2) // self.multiple * self.multiple
        return Score(Why.ROUNDED, rounded, tuple(hands))
