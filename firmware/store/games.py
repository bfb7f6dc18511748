"""Writing games, which one process at a time may do."""

import sqlite3
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self, TypeVar

from firmware.store import tables
from firmware.store.archive import Archive
from firmware.store.database import Database
from firmware.store.errors import DamageError
from firmware.store.recovery import Recovery
from firmware.store.rows import Action, StoredGame, WholeGame

T = TypeVar("T")


class Store(Archive):
    """The games under a folder, for one thread. Every method raises StoreError.

    Any thread may call `on_damage`, to have the file checked at the next `tend`.
    """

    def __init__(self, folder: Path) -> None:
        self._database = database = Database(folder)
        self.tend = database.tend
        super().__init__(folder, lambda _: setattr(database, "copy_due", True))

    @property
    def recoveries(self) -> Sequence[Recovery]:
        """One for each time that the file was rebuilt since opening."""
        return self._database.recoveries

    @property
    def low_on_space(self) -> bool:
        return self._database.low_on_space

    def next_id(self) -> int:
        """A deleted game's id is not used again, so that an old link never means another game."""
        return int(self._run(lambda db: db.execute(tables.LAST_ID).fetchone()[0])) + 1

    def memory(self, game: int) -> Any:
        """Where each tile lay, or None."""
        return self._run(lambda db: tables.memory(db, game))

    def whole(self, game: StoredGame) -> WholeGame:
        return WholeGame(game, self.actions(game.id), self.memory(game.id))

    def save(self, game: StoredGame, actions: Sequence[Action], memory: object = None) -> None:
        """Store a game's result, its tiles' places and whichever of its actions are new, all or nothing.

        Given every action, it can write the game in play again when a damaged file has just been rebuilt.
        """
        whole = WholeGame(game, actions, memory)
        self._database.write(lambda db: tables.save(db, whole), then_copy=game.result["finished"])

    def put(self, games: Sequence[WholeGame], preferences: Mapping[str, str]) -> None:
        """Write these in place of any that have their ids or keys, all or nothing."""

        def write(db: sqlite3.Connection) -> None:
            tables.remove(db, (each.game.id for each in games), for_good=False)
            for each in games:
                tables.save(db, each)
            tables.prefer(db, preferences)

        self._database.write(write, then_copy=True)

    def delete(self, game: int) -> None:
        self._database.write(lambda db: tables.remove(db, [game], for_good=True), then_copy=True)

    def preferences(self) -> dict[str, str]:
        return self._run(tables.preferences)

    def prefer(self, key: str, value: str) -> None:
        self._database.write(lambda db: tables.prefer(db, {key: value}))

    def close(self) -> None:
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _unreadable(self, number: int, error: DamageError) -> None:
        raise error  # The writer mends it.

    def _run(self, work: Callable[[sqlite3.Connection], T]) -> T:
        return self._database.run(work)
