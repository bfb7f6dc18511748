"""What is stored, as values. Events are kept as lines of the record, so that reading them needs no rules.

A *revision* is the number of the write that stored a value, counted over the store's whole life.
"""

import datetime
import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, NamedTuple

from msgspec import Meta

from firmware.store.dates import Dating, date_of
from firmware.store.memory import NO_MEMORY, TableMemory
from firmware.store.results import Result
from scoring import Game, GameResult

HIGHEST_NUMBER = 100_000
"""In a file without checksums, a game's number above this is taken for noise."""

# What msgspec holds a value against, when it comes from a backup or an earlier format.
Text = Annotated[str, Meta(pattern=r"\A[^\x00-\x09\x0b-\x1f\ud800-\udfff]*\Z")]
Count = Annotated[int, Meta(ge=0, le=2**62)]
UnixTime = Annotated[float, Meta(ge=0, lt=32_503_680_000 + 86_400)]  # Until the year 2999 ends everywhere.


class Action(NamedTuple):
    """Keep the log's first `keep` events, and add `events`."""

    keep: Count
    events: tuple[Text, ...]
    held: tuple[Text, ...] = ()
    """Events that no longer fit, and wait for a person's word."""
    reverts: bool = False
    """Whether this takes back the latest action that still stands."""


@dataclass(frozen=True)
class StoredGame:
    id: Count
    """Its number in this store. Another store may give it another."""
    game: Text
    players: tuple[Text, ...]
    options: Mapping[Text, int | Text]
    started: UnixTime
    result: Result
    """As of the last action."""
    imported: bool = False
    """Whether it was played elsewhere. Such a game is in play only if it is resumed."""
    identity: Text = field(default_factory=lambda: uuid.uuid4().hex)
    """The same in every store and backup, under any names. The two sides of a fork share it."""
    dating: Dating = Dating.CLOCK
    series: Text | None = None
    """In a rematch, the identity of the first game of its series."""
    best_of: Count = 0
    """How many games its series may last, or 0 for as many as people like."""

    @property
    def date(self) -> datetime.date:
        """When it began, in local time: a `datetime`, or a day if no more is known."""
        return date_of(self.started, self.dating)

    def before_its_first_event(self) -> Game:
        """Raises ScoringError if today's rules cannot set it up."""
        return Game(self.game, self.players, self.options, team_names=self.result.team_names)

    def summary(self) -> GameResult:
        """The fields of `Game.summary()` that need no layout."""
        result = self.result
        return {
            "game": self.game,
            "scores": result.scores,
            "rounds": result.rounds,
            "finished": result.finished,
            "winners": list(result.winners),
            "turn": result.turn,
            "teams": [list(team) for team in result.teams],
            "team_names": list(result.team_names),
        }


class WholeGame(NamedTuple):
    """All that is stored of one game."""

    game: StoredGame
    actions: Sequence[Action]
    memory: TableMemory = NO_MEMORY
    first_names: tuple[str, ...] = ()
    """What each of its people was called on sitting down, as far as that is known."""


class Heading(NamedTuple):
    """What is known of a stored game without reading its actions."""

    game: StoredGame
    names: tuple[str, ...]
    """Everybody whom it names, in the order in which they sat down."""
    first_names: tuple[str, ...]
    length: int
    """The number of its actions."""
    digest: int
    """The checksum of its last action, which depends on all the others."""
    revision: int


class Deletion(NamedTuple):
    """A game's number that is used no more. The identity is empty, and there are no names, if unknown."""

    game: int
    identity: str
    names: tuple[str, ...]
    revision: int


class Preference(NamedTuple):
    key: str
    value: str
    revision: int


class Renaming(NamedTuple):
    """It applies to whatever was stored at an earlier revision."""

    revision: int
    old: str
    new: str


class Ledger(NamedTuple):
    """The store's account of itself at one moment."""

    revision: int = 0
    last_game: int = 0
    """Every number up to this one is either a game's or a deletion's."""
    standings_revision: int = 0
    """The last write that changed a final result, or a name."""
    totals: Mapping[str, int] = {}
    """The sum of the checksums in each table, which shows a row that has vanished or gone back in time."""


def lines_of(actions: Sequence[Action]) -> list[str]:
    """The log that the actions lead to."""
    lines: list[str] = []
    for action in actions:
        lines[action.keep :] = action.events
    return lines
