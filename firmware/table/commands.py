"""What the table can be told, and what comes of it."""

from dataclasses import dataclass
from typing import NamedTuple

from firmware.store import Action
from firmware.store.memory import NO_MEMORY, TableMemory
from firmware.table.dialogue import Form
from firmware.tracking import Memory, Verdict
from firmware.translations.wording import Refusal
from scoring import Event, Game, Tile
from vision.watching import TableView


@dataclass(frozen=True)
class Choose:
    """Take up the offer with this key. `answers` fill the forms that it has led to so far, in order."""

    key: str
    answers: tuple[str, ...] = ()


@dataclass(frozen=True)
class Add:
    """An event or its line, which names its player and counts at once."""

    event: Event | str


@dataclass(frozen=True)
class Opens:
    """Who opens the round. Once it has begun, its plays move to the right players."""

    player: str


@dataclass(frozen=True)
class Begin:
    """Leave this game for another."""

    game: Game
    totals: bool = False
    """Whether it is kept by the results of its rounds alone."""
    best_of: int = 0
    """Of how many games its series is the best, or 0."""
    continues_series: bool = False
    """Whether it follows this game in its series."""
    seating: Memory | None = None
    """Where its players sit, if the game before has just shown that."""

    @property
    def saved(self) -> "Saved":
        """What its table starts from."""
        if self.seating is None:
            return Saved(memory=TableMemory(totals=self.totals))
        return Saved(memory=TableMemory(tracker=self.seating.as_json(), totals=self.totals))


@dataclass(frozen=True)
class Observe:
    view: TableView


@dataclass(frozen=True)
class CameraLost:
    """Whatever was being read will not come."""


@dataclass(frozen=True)
class Hold:
    """While somebody is busy at the buttons, new tiles wait."""

    held: bool


@dataclass(frozen=True)
class Tick:
    """Time has passed."""


Command = Choose | Add | Opens | Begin | Observe | CameraLost | Hold | Tick


class Saved(NamedTuple):
    """All that a table needs to resume."""

    actions: tuple[Action, ...] = ()
    memory: TableMemory = NO_MEMORY


class Misreading(NamedTuple):
    """Tiles that a person has put right, the number of their event, and what stands in their place."""

    tiles: frozenset[Tile]
    event: int
    instead: tuple[Event, ...]


class Renaming(NamedTuple):
    old: str
    new: str


@dataclass(frozen=True)
class Outcome:
    """With a `refusal` or a `form`, nothing has changed."""

    refusal: Refusal | None = None
    form: Form | None = None
    """What must be filled in before the offer can be taken."""
    save: Saved | None = None
    """To be stored before anything shows it. If that fails, call `Table.revert`."""
    misreadings: tuple[Misreading, ...] = ()
    verdicts: tuple[Verdict, ...] = ()
    """The camera's verdicts that were answered, for whoever wants their reasons."""
    begins: Begin | None = None
    resumes: int | None = None
    """The id of a stored game that takes this one's place."""
    puts_aside: bool = False
    renames: Renaming | None = None
    team_names: tuple[str, ...] | None = None
    """Like `renames`, they hold for the earlier games of the series too."""
    abandons: bool = False
    """Whether this game was begun by mistake, and the one before takes its place."""
