"""Stored games. Events are kept as lines of the record, so that reading them needs no rules."""

import json
import sqlite3
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

from firmware.store.database import DamagedRowError, Database

_NO_LIMIT = 2**63 - 1


class Action(NamedTuple):
    """Keep the log's first `keep` events, and add `events`."""

    keep: int
    events: tuple[str, ...]
    held: tuple[str, ...] = ()
    """Events that no longer fit, and wait for a person's word."""
    reverts: bool = False
    """Whether this takes back the latest action that still stands."""


@dataclass(frozen=True)
class StoredGame:
    id: int
    game: str
    players: tuple[str, ...]
    options: Mapping[str, int | str]
    started: float
    """Unix time, which a Pi with no network may have wrong: order games by `id`."""
    result: Mapping[str, Any]
    """`Game.summary()` as of the last action."""


class Store:
    """The games under a folder. Every method raises StoreError."""

    def __init__(self, folder: Path) -> None:
        self._database = Database(folder)

    @property
    def set_aside(self) -> Sequence[Path]:
        return self._database.set_aside

    @property
    def low_on_space(self) -> bool:
        return self._database.low_on_space

    def games(self, limit: int, before: int = _NO_LIMIT) -> list[StoredGame]:
        """The latest games with an id under `before`, newest first."""
        query = "SELECT id, game, players, options, started, result FROM games WHERE id < ? ORDER BY id DESC"
        return self._database.run(
            lambda db: [_game(*row) for row in db.execute(f"{query} LIMIT ?", (before, limit))]
        )

    def actions(self, game: int) -> list[Action]:
        query = "SELECT keep, events, held, reverts FROM actions WHERE game = ? ORDER BY number"
        return self._database.run(lambda db: [_action(*row) for row in db.execute(query, (game,))])

    def memory(self, game: int) -> Any:
        """Where each tile lay, or None."""

        def read(db: sqlite3.Connection) -> Any:
            row = db.execute("SELECT memory FROM places WHERE game = ?", (game,)).fetchone()
            return row and _loaded(row[0], object)

        return self._database.run(read)

    def save(self, game: StoredGame, actions: Sequence[Action], memory: object = None) -> None:
        """Store a game's result, its tiles' places and whichever of its actions are new, all or nothing.

        Given every action, it can write the game in play again when a damaged file has just been replaced.
        """
        options, result = json.dumps(dict(game.options)), json.dumps(game.result)
        row = (game.game, json.dumps(game.players), options, game.started, result)

        def write(db: sqlite3.Connection) -> None:
            db.execute(
                "INSERT INTO games VALUES (?, ?, ?, ?, ?, ?) "
                "ON CONFLICT (id) DO UPDATE SET (game, players, options, started, result) = (?, ?, ?, ?, ?)",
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

        self._database.run(write)

    def preferences(self) -> dict[str, str]:
        return self._database.run(lambda db: dict(db.execute("SELECT key, value FROM preferences")))

    def prefer(self, key: str, value: str) -> None:
        self._database.run(
            lambda db: db.execute("INSERT OR REPLACE INTO preferences VALUES (?, ?)", (key, value))
        )

    def close(self) -> None:
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _loaded(text: Any, kind: type) -> Any:
    try:
        value = json.loads(text)
    except (ValueError, TypeError) as error:
        raise DamagedRowError("a row is not JSON") from error
    if not isinstance(value, kind):
        raise DamagedRowError("a row holds the wrong kind of value")
    return value


def _game(number: int, game: str, players: str, options: str, started: float, result: str) -> StoredGame:
    summary = _loaded(result, dict)
    if not {"scores", "finished", "winners"} <= summary.keys():
        raise DamagedRowError("a result is incomplete")
    return StoredGame(number, game, tuple(_loaded(players, list)), _loaded(options, dict), started, summary)


def _action(keep: object, events: object, held: object, reverts: int) -> Action:
    if not (isinstance(keep, int) and isinstance(events, str) and isinstance(held, str)):
        raise DamagedRowError("an action is unreadable")
    return Action(keep, tuple(events.splitlines()), tuple(held.splitlines()), bool(reverts))
