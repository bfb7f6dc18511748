"""Reading stored games, from any thread or process, while the device goes on writing."""

import json
import sqlite3
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from pathlib import Path
from typing import TypeVar

from firmware.store import standings
from firmware.store.database import FILE, DamagedRowError, StoreError, check_version
from firmware.store.rows import Action, StoredGame, action_from, game_from
from firmware.store.schema import STEPS

T = TypeVar("T")

LARGEST_ID = 2**63 - 1

_GAMES = "SELECT id, game, players, options, started, result, imported FROM games"
_BATCH = 500
_GAMES_FOR_NAMES = 50


class Archive:
    """It never changes or repairs the file, and takes no lock. Every method raises StoreError."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def games(self, limit: int, before: int = LARGEST_ID) -> list[StoredGame]:
        """The latest games with an id under `before`, newest first."""
        return self._select("WHERE id < ? ORDER BY id DESC LIMIT ?", before, limit)

    def every_game(self) -> Iterator[StoredGame]:
        before = LARGEST_ID
        while batch := self.games(_BATCH, before):
            yield from batch
            before = batch[-1].id

    def game(self, number: int) -> StoredGame | None:
        return next(iter(self._select("WHERE id = ?", number)), None) if 0 < number <= LARGEST_ID else None

    def latest(self, before: int = LARGEST_ID) -> StoredGame | None:
        """The last game that was played here, with an id under `before`."""
        return next(
            iter(self._select("WHERE NOT imported AND id < ? ORDER BY id DESC LIMIT 1", before)), None
        )

    def with_result(self, result: Mapping[str, object]) -> list[StoredGame]:
        """The games that stand so, oldest first."""
        return self._select("WHERE result = ? ORDER BY id", json.dumps(result))

    def recent_names(self) -> list[str]:
        """The players of recent games, latest first."""
        games = self.games(_GAMES_FOR_NAMES)
        return list({name.casefold(): name for game in games for name in game.players}.values())

    def actions(self, game: int) -> list[Action]:
        query = "SELECT keep, events, held, reverts FROM actions WHERE game = ? ORDER BY number"
        return self._run(lambda db: list(map(action_from, db.execute(query, (game,)))))

    def standings(self, limit: int = LARGEST_ID) -> list[standings.Standing]:
        return self._run(lambda db: standings.read(db, limit))

    def _select(self, clause: str, *values: int | str) -> list[StoredGame]:
        return self._run(lambda db: list(map(game_from, db.execute(f"{_GAMES} {clause}", values))))

    def _run(self, work: Callable[[sqlite3.Connection], T]) -> T:
        path = self.folder / FILE
        try:
            with closing(_open(path)) as db:
                check_version(db, path)
                return work(db)
        except (sqlite3.Error, OSError, DamagedRowError, UnicodeDecodeError) as error:
            raise StoreError(f"cannot read {path}: {error}") from error


def _open(path: Path) -> sqlite3.Connection:
    """Where no game was ever stored, an empty store."""
    try:
        path.stat()
    except FileNotFoundError:
        empty = sqlite3.connect(":memory:")
        empty.executescript(";".join(STEPS))
        return empty
    return sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True, timeout=1)
