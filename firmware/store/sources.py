"""Whatever is sound in one file of games, in the one shape that reconciling takes."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import partial
from sqlite3 import Connection
from typing import NamedTuple

from firmware.store import tables
from firmware.store.checksums import Row, unsealed
from firmware.store.errors import FAILURES
from firmware.store.rows import Action, Deletion, Heading, Ledger, Preference, Renaming, WholeGame
from firmware.store.tables import Table


class Role(Enum):
    STORE = auto()
    MIRROR = auto()
    COPY = auto()
    BACKUP = auto()
    """It may be another store's, so its numbers and revisions mean nothing here."""


class Reading(NamedTuple):
    """A game, up to its first damaged action."""

    whole: WholeGame
    has_all_actions: bool = True
    has_memory: bool = True

    @property
    def is_intact(self) -> bool:
        return self.has_all_actions and self.has_memory


class Version(NamedTuple):
    """A game as one source has it. Its actions are read when they are wanted, as there may be millions."""

    heading: Heading
    read: Callable[[], Reading]
    has_checksums: bool = True

    @classmethod
    def of(cls, read: Callable[[], Reading], revision: int) -> "Version":
        """For a game that is stored without a heading."""
        whole = read().whole
        return cls(tables.heading_of(whole, tables.digests(whole)[-1], revision), read)


@dataclass(eq=False)
class Source:
    role: Role
    ledger: Ledger | None = None
    """None if it cannot be read."""
    has_checksums: bool = True
    """Formats 1 and 2 have none, and so no totals in their ledgers."""
    versions: list[Version] = field(default_factory=list)
    deletions: list[Deletion] = field(default_factory=list)
    renamings: list[Renaming] = field(default_factory=list)
    preferences: list[Preference] = field(default_factory=list)
    complete: set[Table] = field(default_factory=set)
    """The tables of which it has every row that it should."""

    def highest_revision(self) -> int:
        """The latest write that it knows of: by its ledger or, if that cannot be read, by its rows."""
        if self.ledger is not None:
            return self.ledger.revision
        revisions = [version.heading.revision for version in self.versions]
        revisions += [deletion.revision for deletion in self.deletions]
        revisions += [renaming.revision for renaming in self.renamings]
        revisions += [preference.revision for preference in self.preferences]
        return max(revisions, default=0)

    @contextmanager
    def reading(self, table: Table) -> Iterator[None]:
        """The table is complete unless the block fails, which ends only the block."""
        with suppress(*FAILURES):
            yield
            self.complete.add(table)


def read_source(db: Connection, role: Role) -> Source:
    """From a file in today's format, of which any part may be unreadable. It must stay open."""
    source = Source(role)
    with suppress(*FAILURES):
        source.ledger = tables.ledger(db)
    rows: dict[Table, list[Row]] = {}
    for table in Table:
        with source.reading(table):
            rows[table] = list(tables.every_row(db, table))
        if table not in source.complete:
            rows[table] = _sound_rows(db, table, source.ledger)
    for heading in map(tables.heading_from, rows[Table.GAMES]):
        source.versions.append(Version(heading, partial(_read_game, db, heading)))
    source.deletions = [tables.deletion_from(row) for row in rows[Table.DELETIONS]]
    source.renamings = [Renaming(*row) for row in rows[Table.RENAMINGS]]
    source.preferences = [Preference(*row) for row in rows[Table.PREFERENCES]]
    return source


def reachable_rows(db: Connection, table: str, last_game: int = 0) -> Iterator[Row]:
    """Rows of a damaged table, some of them twice.

    A bad page stops a scan, so the table is read from both ends, and then games are asked for by number.
    """
    for direction in ("ASC", "DESC"):
        with suppress(*FAILURES):
            yield from db.execute(f"SELECT * FROM {table} ORDER BY 1 {direction}")
    for number in range(1, last_game + 1):
        with suppress(*FAILURES):
            yield from db.execute(f"SELECT * FROM {table} WHERE rowid = ?", (number,))


def _sound_rows(db: Connection, table: Table, ledger: Ledger | None) -> list[Row]:
    is_numbered = table in (Table.GAMES, Table.DELETIONS)
    last_game = ledger.last_game if ledger and is_numbered else 0
    rows = {}
    for row in reachable_rows(db, table, last_game):
        with suppress(*FAILURES):
            rows[row[0]] = unsealed(row)
    return sorted(rows.values())


def _read_game(db: Connection, heading: Heading) -> Reading:
    actions: list[Action] = []
    with suppress(*FAILURES):
        actions.extend(tables.actions(db, heading))
    has_all_actions = len(actions) == heading.length
    whole = WholeGame(heading.game, actions, first_names=heading.first_names)
    try:
        return Reading(whole._replace(memory=tables.memory(db, heading)), has_all_actions)
    except FAILURES:
        return Reading(whole, has_all_actions, has_memory=False)
