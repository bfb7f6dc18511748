"""Reading stored games, from any thread or process, while the device goes on writing."""

import json
import sqlite3
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import TypeVar

from firmware.store import standings, tables
from firmware.store.copies import generations
from firmware.store.errors import FAILURES, DamageError, StoreError, is_damage
from firmware.store.rows import Action, StoredGame, game_from
from firmware.store.schema import FILE, check_version, connect, prepare

T = TypeVar("T")

LARGEST_ID = 2**63 - 1

_REMEDY = "the device repairs it when it runs"
_BATCH = 500
_GAMES_FOR_NAMES = 50


class Archive:
    """It never changes or repairs the file, and takes no lock. Every method raises StoreError.

    A game that cannot be read is left out. `on_damage` is told so, and given "" for damage that is raised.
    """

    def __init__(self, folder: Path, on_damage: Callable[[str], object] = lambda _: None) -> None:
        self.folder, self.on_damage = folder, on_damage

    def games(self, limit: int, before: int = LARGEST_ID) -> list[StoredGame]:
        """The latest games with an id under `before`, newest first."""
        return self._select("WHERE id < ? ORDER BY id DESC", before, limit)

    def every_game(self) -> Iterator[StoredGame]:
        before = LARGEST_ID
        while batch := self.games(_BATCH, before):
            yield from batch
            before = batch[-1].id

    def game(self, number: int) -> StoredGame | None:
        return next(iter(self._select("WHERE id = ?", number)), None) if 0 < number <= LARGEST_ID else None

    def latest(self, before: int = LARGEST_ID) -> StoredGame | None:
        """The last game that was played here, with an id under `before`."""
        return next(iter(self._select("WHERE NOT imported AND id < ? ORDER BY id DESC", before, 1)), None)

    def with_result(self, result: Mapping[str, object]) -> list[StoredGame]:
        """The games that stand so, oldest first."""
        return self._select("WHERE result = ? ORDER BY id", json.dumps(result))

    def recent_names(self) -> list[str]:
        """The players of recent games, latest first."""
        games = self.games(_GAMES_FOR_NAMES)
        return list({name.casefold(): name for game in games for name in game.result["scores"]}.values())

    def actions(self, game: int) -> list[Action]:
        return self._run(lambda db: list(tables.actions(db, game)))

    def standings(self, limit: int = LARGEST_ID) -> list[standings.Standing]:
        return self._run(lambda db: standings.read(db, limit))

    @contextmanager
    def snapshot(self) -> Iterator[sqlite3.Connection]:
        """The store as it is at one moment."""
        path = self.folder / FILE
        try:
            with closing(_open(path)) as db:
                db.execute("BEGIN")
                check_version(db, path)
                yield db
        except FAILURES as error:
            if not is_damage(error):
                raise StoreError(f"cannot read {path}: {error}") from error
            self.on_damage("")
            raise StoreError(f"cannot read {path}, which is damaged ({error}); {_REMEDY}") from error

    def _select(self, clause: str, value: int | str, limit: int | None = None) -> list[StoredGame]:
        def games(db: sqlite3.Connection) -> Iterator[StoredGame]:
            for row in db.execute(f"{tables.GAMES} {clause}", (value,)):
                try:
                    yield game_from(row)
                except DamageError as error:
                    self._unreadable(row[0], error)

        return self._run(lambda db: list(islice(games(db), limit)))

    def _unreadable(self, number: int, error: DamageError) -> None:
        self.on_damage(f"game {number} is damaged ({error}); {_REMEDY}")

    def _run(self, work: Callable[[sqlite3.Connection], T]) -> T:
        with self.snapshot() as db:
            return work(db)


def _open(path: Path) -> sqlite3.Connection:
    """Where no game was ever stored, an empty store."""
    try:
        path.stat()
    except FileNotFoundError:
        if generations(path.parent):
            raise DamageError("it is missing") from None
        prepare(empty := sqlite3.connect(":memory:"))
        return empty
    return connect(path)
