"""What a game says about itself, so that screens and tracking never test its name."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cached_property
from typing import NamedTuple

from scoring.errors import Reason, SetupError
from scoring.events import MOST_DIGITS, Kind


class Text(NamedTuple):
    en: str
    fr: str


class Shape(StrEnum):
    """How the tiles lie on the table."""

    LINE = auto()
    TREE = auto()
    TRAINS = auto()
    OWN_LINES = auto()
    ROW = auto()
    PILE = auto()
    HANDS = auto()
    """No layout is followed: only hands are shown."""


class Goal(StrEnum):
    HIGHEST = auto()
    LOWEST = auto()
    NO_POINTS = auto()


class Drawing(StrEnum):
    """What a player who cannot play takes from the boneyard."""

    UNTIL_ABLE = auto()
    ONE = auto()
    NEVER = auto()


@dataclass(frozen=True)
class Option:
    """A setting of a game. With no `choices` it takes a whole number from `least`."""

    key: str
    about: Text
    default: int | str | None = None
    choices: tuple[int | str, ...] = ()
    least: int = 1
    players: int | None = None
    """The number of players that any value but the default needs."""

    def check(self, value: int | str) -> int | str:
        text = str(value).strip().lower()
        if self.choices:
            for choice in self.choices:
                if str(choice) == text:
                    return choice
            raise SetupError(Reason.OPTION_CHOICE, key=self.key, choices=list(self.choices), text=text)
        if not (text.isdecimal() and len(text) <= MOST_DIGITS and int(text) >= self.least):
            raise SetupError(
                Reason.OPTION_NUMBER, key=self.key, least=self.least, digits=MOST_DIGITS, text=text
            )
        return int(text)


_SET = Text("The highest value in the set", "La plus haute valeur du jeu")
_TARGET = Text("The score that ends the game", "Le score qui termine la partie")
_ROUNDS = Text("The most rounds to play", "Le nombre maximal de manches")

ROUND_EVENTS = frozenset({Kind.PLAY, Kind.PASS, Kind.DOMINO, Kind.BLOCKED, Kind.HAND})


@dataclass(frozen=True, kw_only=True)
class Traits:
    id: str
    name: Text
    brief: Text
    deal: Mapping[int, int]
    """Tiles in each hand, by the number of players. Its keys are the numbers allowed."""
    rules: tuple[str, ...] = ()
    rulings: tuple[str, ...] = ()
    """Our decisions where the usual rules are silent."""
    shape: Shape = Shape.LINE
    goal: Goal = Goal.HIGHEST
    target: int | None = None
    rounds: int | None = None
    highest: int = 6
    drawing: Drawing = Drawing.UNTIL_ABLE
    penalty_tiles: int = 0
    """How many of the boneyard's last tiles go, unplayable, to whoever draws down to them."""
    opens_with_double: bool = False
    round_per_double: bool = False
    """Whether each double is set out for one round, from the highest down."""
    doubles_score: bool = False
    """Whether a double at an end scores otherwise than a plain end of its value."""
    tiles_repeat: bool = False
    pools_hands: bool = False
    """Whether only the sum of the other hands matters once a player has gone out."""
    own_events: frozenset[Kind] = ROUND_EVENTS
    own_options: tuple[Option, ...] = ()

    @cached_property
    def events(self) -> frozenset[Kind]:
        """Every kind of event that the game has."""
        kinds = {Kind.VOID, Kind.UNDO}
        if self.drawing is not Drawing.NEVER:
            kinds.add(Kind.DRAW)
        if self.goal is not Goal.NO_POINTS:
            kinds.add(Kind.ADJUST)
        return self.own_events | kinds

    @cached_property
    def options(self) -> Mapping[str, Option]:
        """Every option that the game has, by key."""
        options = [Option("set", _SET, self.highest, (6, 9, 12))]
        if self.goal is not Goal.NO_POINTS:
            options += [Option("target", _TARGET, self.target), Option("rounds", _ROUNDS, self.rounds)]
        return {option.key: option for option in (*options, *self.own_options)}

    @property
    def seats(self) -> str:
        """How many can play, in English: "2 to 4 players"."""
        fewest, most = min(self.deal), max(self.deal)
        if fewest < most:
            return f"{fewest} to {most} players"
        return "1 player" if most == 1 else f"{most} players"
