from collections.abc import Mapping

from scoring.events import Event, Kind
from scoring.rules import Rules
from scoring.setup import Setup
from scoring.state import Phase, State
from scoring.traits import Drawing, Goal, Option, Shape, Text, Traits

_WINS = Option(
    "wins",
    Text("Which total wins", "Le total qui l’emporte"),
    "low",
    ("low", "high"),
)


class Tally(Rules):
    traits = Traits(
        id="tally",
        name=Text("Tally", "Décompte"),
        brief=Text(
            "For any other game: show your hands after each round, and the pips are added up.",
            "Pour tout autre jeu : montrez vos mains après chaque manche, les points s’ajoutent.",
        ),
        rules=(
            "Play by your own rules: no tile or turn is followed.",
            "After each round everyone shows a hand, in any order, and scores its pips. With no tile left, "
            "give a hand of 0.",
            "The lowest total wins, or the highest with wins=high.",
            "The game goes on for ever unless the option target or rounds ends it.",
        ),
        rulings=("The set is double-twelve unless you name a smaller one, so that any tile can be shown.",),
        deal=dict.fromkeys(range(1, 9), 0),
        shape=Shape.HANDS,
        goal=Goal.LOWEST,
        highest=12,
        drawing=Drawing.NEVER,
        own_events=frozenset({Kind.HAND}),
        own_options=(_WINS,),
    )

    def __init__(self, setup: Setup, previous: State | None = None) -> None:
        super().__init__(setup, previous)
        self.to_show = self.players

    def goal(self) -> Goal:
        return Goal.HIGHEST if self.options["wins"] == "high" else Goal.LOWEST

    def check(self, kind: Kind, player: str | None) -> None:
        if not (kind is Kind.HAND and self.phase is Phase.OPENING):
            super().check(kind, player)

    def on_hand(self, player: str, event: Event) -> None:
        self.started, self.phase = True, Phase.SHOWING
        super().on_hand(player, event)

    def settle(self, pips: Mapping[str, int]) -> None:
        self.ending = Kind.HAND
        super().settle(pips)
