"""Reading stored games, from any thread or process, while the device goes on writing."""

import math
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import chain
from pathlib import Path
from typing import TypeVar

from firmware.store import tables
from firmware.store.dates import ALWAYS, Period
from firmware.store.errors import FAILURES, DamageError, StoreError, is_damage
from firmware.store.folder import check_quickly, has_store, reconciled, revision_elsewhere
from firmware.store.kept import Reconciled
from firmware.store.kept_standings import KeptStandings, VariantOf
from firmware.store.memory import NO_MEMORY, TableMemory
from firmware.store.names import NewNames, key_of, names_today
from firmware.store.recovery import fill
from firmware.store.report import Report
from firmware.store.rows import Action, Heading, StoredGame, WholeGame
from firmware.store.schema import FILE, EarlierFormatError, check_format, connect, refuse_later_format
from firmware.store.standings import Standings

T = TypeVar("T")


LARGEST_ID = 2**63 - 1
BEFORE_ANY_WRITE = -1

_BATCH = 500
_GAMES_FOR_NAMES = 50


class Archive:
    """It never changes a file, and takes no lock. Players have the names that they have today.

    Every method raises StoreError, and calls `on_damage` first if the file is damaged.
    """

    def __init__(self, folder: Path, on_damage: Callable[[], object] = lambda: None) -> None:
        self.folder = folder
        self.on_damage = on_damage
        self._stand_in: sqlite3.Connection | None = None
        """A store in memory, for a file that cannot be read as it is."""
        self._standings = KeptStandings()

    def games(self, limit: int, before: int | None = None, period: Period = ALWAYS) -> list[StoredGame]:
        """The latest by date, newest first. With `before`, those that are listed after that game."""
        if before is None:
            return self._games_before((math.inf, 0), limit, period)
        last_listed = self.game(before)
        if last_listed is None:
            return []
        return self._games_before((last_listed.started, last_listed.id), limit, period)

    def every_game(self, period: Period = ALWAYS) -> Iterator[StoredGame]:
        """Newest first."""
        place = (math.inf, 0)
        while batch := self._games_before(place, _BATCH, period):
            yield from batch
            place = (batch[-1].started, batch[-1].id)

    def game(self, number: int) -> StoredGame | None:
        def read(db: sqlite3.Connection) -> StoredGame | None:
            heading = tables.heading(db, number)
            return None if heading is None else _names(db, heading).game(heading.game)

        return self._run(read) if 0 < number <= LARGEST_ID else None

    def latest(self, before: int = LARGEST_ID) -> StoredGame | None:
        """The last game that was played here, with an id under `before`."""
        games = self._games("WHERE NOT imported AND id < ? ORDER BY id DESC LIMIT 1", before)
        return games[0] if games else None

    def games_of(self, rules: str, period: Period = ALWAYS) -> list[StoredGame]:
        """The games of one kind, in the order in which they were stored."""
        return self._games(f"WHERE {tables.IN_PERIOD} AND game = ? ORDER BY id", *period.bounds(), rules)

    def series(self, game: StoredGame) -> list[StoredGame]:
        """The games of its series, from the first to `game`. A game that went two ways counts once."""
        first = game.series or game.identity
        by_identity: dict[str, StoredGame] = {}
        for earlier in self._games("WHERE series = ? AND id < ? ORDER BY id", first, game.id):
            by_identity.setdefault(earlier.identity, earlier)
        by_identity[game.identity] = game
        return list(by_identity.values())

    def actions(self, game: int) -> list[Action]:
        whole = self.whole(game)
        return [] if whole is None else list(whole.actions)

    def memory(self, game: int) -> TableMemory:
        """What the table remembered besides the game's actions."""

        def read(db: sqlite3.Connection) -> TableMemory:
            heading = tables.heading(db, game)
            return NO_MEMORY if heading is None else _names(db, heading).memory(tables.memory(db, heading))

        return self._run(read)

    def whole(self, game: int) -> WholeGame | None:
        def read(db: sqlite3.Connection) -> WholeGame | None:
            heading = tables.heading(db, game)
            if heading is None:
                return None
            actions = list(tables.actions(db, heading))
            whole = WholeGame(heading.game, actions, tables.memory(db, heading), heading.first_names)
            return _names(db, heading).whole(whole)

        return self._run(read)

    def names_since(self, revision: int) -> tuple[dict[int, tuple[str, ...]], int]:
        """Everybody whom each game names, for the games written after `revision`; and the revision now."""

        def read(db: sqlite3.Connection) -> tuple[dict[int, tuple[str, ...]], int]:
            renamings = tables.renamings(db)
            rows = tables.game_rows(db, "WHERE revision > ? ORDER BY id", revision)
            names = {
                row.id: names_today(tables.decode_names(row.names), row.revision, renamings) for row in rows
            }
            return names, tables.ledger(db).revision

        return self._run(read)

    def recent_names(self) -> list[str]:
        """The players of recent games, latest first."""
        games = self.games(_GAMES_FOR_NAMES)
        return _each_once(name for game in games for name in game.result.scores)

    def players(self) -> list[str]:
        """Everybody in any game, finished or not, in alphabetical order."""
        names, _ = self.names_since(BEFORE_ANY_WRITE)
        return sorted(_each_once(chain.from_iterable(names.values())), key=key_of)

    def standings(self, period: Period = ALWAYS, variant_of: VariantOf = lambda *_: "") -> Standings:
        return self._run(lambda db: self._standings.of(db, period, variant_of))

    def preferences(self) -> dict[str, str]:
        return {preference.key: preference.value for preference in self._run(tables.preferences)}

    @contextmanager
    def snapshot(self) -> Iterator[sqlite3.Connection]:
        """The store as it is at one moment, in today's format."""
        path = self.folder / FILE
        try:
            if self._stand_in is None:
                with closing(self._open(path)) as db:
                    if self._is_readable(db):
                        yield db
                        return
            assert self._stand_in is not None
            yield self._stand_in
        except FAILURES as error:
            if not is_damage(error):
                raise StoreError(f"cannot read {path}: {error}") from error
            self.on_damage()
            remedy = "the device repairs it when it runs"
            raise StoreError(f"cannot read {path}, which is damaged ({error}); {remedy}") from error

    def _open(self, path: Path) -> sqlite3.Connection:
        """Where no game was ever stored, an empty store."""
        if not has_store(self.folder):
            return _in_memory(Reconciled())
        if not path.exists():
            raise DamageError("it is missing")
        return connect(path)

    def _is_readable(self, db: sqlite3.Connection) -> bool:
        """Whether the file is in today's format. An earlier one is upgraded into `_stand_in` instead."""
        db.execute("BEGIN")
        refuse_later_format(db, self.folder / FILE)
        try:
            check_format(db)
        except EarlierFormatError:
            with reconciled(self.folder) as contents:
                if contents.report.is_eventful:
                    raise DamageError("a game in it is damaged or missing") from None
                self._stand_in = _in_memory(contents)
            return False
        return True

    def _games_before(self, place: tuple[float, int], limit: int, period: Period) -> list[StoredGame]:
        """`place` is a starting time and an id, which is the order of the history."""
        clause = f"WHERE {tables.IN_PERIOD} AND (started, id) < (?, ?) ORDER BY started DESC, id DESC LIMIT ?"
        return self._games(clause, *period.bounds(), *place, limit)

    def _games(self, clause: str, *values: object) -> list[StoredGame]:
        def read(db: sqlite3.Connection) -> list[StoredGame]:
            renamings = tables.renamings(db)
            headings = map(tables.heading_from, tables.game_rows(db, clause, *values))
            return [NewNames.today(heading, renamings).game(heading.game) for heading in headings]

        return self._run(read)

    def _run(self, work: Callable[[sqlite3.Connection], T]) -> T:
        with self.snapshot() as db:
            return work(db)


class MendingArchive(Archive):
    """For a command, which may not write: it rebuilds a damaged store in memory, and says so."""

    def __init__(self, folder: Path, on_mended: Callable[[Report], object]) -> None:
        super().__init__(folder)
        self._on_mended = on_mended
        least_revision = revision_elsewhere(folder)
        self._run(lambda db: check_quickly(db, least_revision))

    def _run(self, work: Callable[[sqlite3.Connection], T]) -> T:
        try:
            return super()._run(work)
        except StoreError as error:
            cause = error.__cause__
            if not (isinstance(cause, FAILURES) and is_damage(cause)):
                raise
            with reconciled(self.folder) as contents:
                if contents.report.has_losses and not contents.games:
                    raise
                self._stand_in = _in_memory(contents)
            self._on_mended(contents.report)
        return super()._run(work)


def _in_memory(contents: Reconciled) -> sqlite3.Connection:
    db = sqlite3.connect(":memory:")
    fill(db, contents)
    return db


def _each_once(names: Iterable[str]) -> list[str]:
    """Each person once, as first spelt."""
    spellings: dict[str, str] = {}
    for name in names:
        spellings.setdefault(key_of(name), name)
    return list(spellings.values())


def _names(db: sqlite3.Connection, heading: Heading) -> NewNames:
    return NewNames.today(heading, tables.renamings(db))
