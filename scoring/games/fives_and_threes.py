from collections.abc import Sequence

from scoring.events import Event, Kind
from scoring.games.multiples import add_ends
from scoring.layout import End
from scoring.rules import Rules
from scoring.scores import Score, Why
from scoring.traits import ROUND_EVENTS, Drawing, Text, Traits


class FivesAndThrees(Rules):
    traits = Traits(
        id="fives-and-threes",
        name=Text("Fives and Threes", "Cinq et trois"),
        brief=Text(
            "A point for each 5 and each 3 that divides the ends. Reach exactly 61.",
            "Un point par 5 et par 3 qui divise la somme des bouts. Il faut 61 tout juste.",
        ),
        rules=(
            "Any tile opens. Nobody draws: if you cannot play, pass.",
            "After each play, add the two ends. A multiple of 5 scores a fifth of that sum, a multiple of 3 "
            "a third, and a multiple of both scores both: 15 is worth 3 + 5 = 8.",
            "Going out scores 1. The tiles left in hand are never counted.",
            "The target must be hit exactly: points that would take you beyond it are not given.",
        ),
        rulings=(
            "The ends are added as in Muggins, where a double counts both halves.",
            "A last tile and going out are two scores, each of which is given if it fits under the target.",
            "An adjustment is always made, and wins if it reaches or passes the target.",
        ),
        deal={2: 7, 3: 5, 4: 5},
        target=61,
        drawing=Drawing.NEVER,
        doubles_score=True,
        own_events=ROUND_EVENTS - {Kind.HAND},
    )

    @classmethod
    def score_ends(cls, ends: Sequence[End]) -> Score | None:
        total = add_ends(ends)
        points = sum(total.points // divisor for divisor in (5, 3) if total.points % divisor == 0)
        return Score(Why.DIVIDED, points, total.terms) if points else None

    def award(self, player: str, score: Score | None) -> None:
        room = int(self.options["target"]) - self.scores[player]
        if score and (score.points <= room or score.why is Why.ADJUSTED):
            super().award(player, score)

    def on_domino(self, player: str, event: Event) -> None:
        self.award(player, Score(Why.WENT_OUT, 1))
        super().on_domino(player, event)
