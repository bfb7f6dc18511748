"""Writing games, which one process at a time may do."""

import json
import sqlite3
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Self, TypeVar

from firmware.store import standings
from firmware.store.archive import Archive
from firmware.store.database import Database
from firmware.store.rows import Action, StoredGame, loaded, result_from

T = TypeVar("T")


class Store(Archive):
    """The games under a folder, for one thread. Every method raises StoreError."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._database = Database(folder)

    @property
    def set_aside(self) -> Sequence[Path]:
        return self._database.set_aside

    @property
    def low_on_space(self) -> bool:
        return self._database.low_on_space

    def next_id(self) -> int:
        """A deleted game's id is not used again, so that an old link never means another game."""
        query = "SELECT coalesce(max(seq), 0) + 1 FROM sqlite_sequence WHERE name = 'games'"
        return int(self._run(lambda db: db.execute(query).fetchone()[0]))

    def memory(self, game: int) -> Any:
        """Where each tile lay, or None."""

        def read(db: sqlite3.Connection) -> Any:
            row = db.execute("SELECT memory FROM places WHERE game = ?", (game,)).fetchone()
            return row and loaded(row[0], object)

        return self._run(read)

    def save(self, game: StoredGame, actions: Sequence[Action], memory: object = None) -> None:
        """Store a game's result, its tiles' places and whichever of its actions are new, all or nothing.

        Given every action, it can write the game in play again when a damaged file has just been replaced.
        """
        options, result = json.dumps(dict(game.options)), json.dumps(game.result)
        row = (game.game, json.dumps(game.players), options, game.started, result, game.imported)

        def write(db: sqlite3.Connection) -> None:
            _discount(db, game.id)
            standings.count(db, game.result, 1)
            db.execute(
                "INSERT INTO games VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) "
                "DO UPDATE SET (game, players, options, started, result, imported) = (?, ?, ?, ?, ?, ?)",
                (game.id, *row, *row),
            )
            [last] = db.execute("SELECT max(number) FROM actions WHERE game = ?", (game.id,)).fetchone()
            # A commit that reported an error may have reached the disk, so the newest is always rewritten.
            first = 0 if last is None else min(last + 1, len(actions) - 1)
            db.executemany(
                "INSERT OR REPLACE INTO actions VALUES (?, ?, ?, ?, ?, ?)",
                [
                    (game.id, number, keep, "\n".join(events), "\n".join(held), reverts)
                    for number, (keep, events, held, reverts) in enumerate(actions[first:], first)
                ],
            )
            db.execute("INSERT OR REPLACE INTO places VALUES (?, ?)", (game.id, json.dumps(memory)))

        self._run(write)

    def delete(self, game: int) -> None:
        def write(db: sqlite3.Connection) -> None:
            _discount(db, game)
            db.execute("DELETE FROM games WHERE id = ?", (game,))

        self._run(write)

    def preferences(self) -> dict[str, str]:
        return self._run(lambda db: dict(db.execute("SELECT key, value FROM preferences")))

    def prefer(self, key: str, value: str) -> None:
        self._run(lambda db: db.execute("INSERT OR REPLACE INTO preferences VALUES (?, ?)", (key, value)))

    def close(self) -> None:
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _run(self, work: Callable[[sqlite3.Connection], T]) -> T:
        return self._database.run(work)


def _discount(db: sqlite3.Connection, game: int) -> None:
    for [result] in db.execute("SELECT result FROM games WHERE id = ?", (game,)).fetchall():
        standings.count(db, result_from(result), -1)
