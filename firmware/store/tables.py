"""Games and preferences in and out of one connection, be it to the store, its mirror or a copy."""

import json
from collections.abc import Iterable, Iterator, Mapping
from sqlite3 import Connection
from typing import Any

from firmware.store import standings
from firmware.store.errors import DamageError
from firmware.store.rows import (
    Action,
    WholeGame,
    action_from,
    action_row,
    game_from,
    game_row,
    loaded,
    result_from,
    text_from,
)

GAMES = "SELECT id, game, players, options, started, result, imported FROM games"
LAST_ID = "SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'games'"
MOST_GAMES = 1_000_000


def actions(db: Connection, game: int) -> Iterator[Action]:
    query = "SELECT number, keep, events, held, reverts FROM actions WHERE game = ? ORDER BY number"
    for place, row in enumerate(db.execute(query, (game,))):
        if row[0] != place:
            raise DamageError("an action is missing")
        yield action_from(row[1:])


def memory(db: Connection, game: int) -> Any:
    row = db.execute("SELECT memory FROM places WHERE game = ?", (game,)).fetchone()
    return row and loaded(row[0], object)


def whole_games(db: Connection) -> Iterator[WholeGame]:
    for game in map(game_from, db.execute(f"{GAMES} ORDER BY id")):
        yield WholeGame(game, list(actions(db, game.id)), memory(db, game.id))


def preferences(db: Connection) -> dict[str, str]:
    return {text_from(key): text_from(value) for key, value in db.execute("SELECT * FROM preferences")}


def prefer(db: Connection, values: Mapping[str, str]) -> None:
    db.executemany("INSERT OR REPLACE INTO preferences VALUES (?, ?)", values.items())


def writes(db: Connection) -> int:
    """How many changes the store had taken by this file's last."""
    [count] = db.execute("SELECT coalesce(max(count), 0) FROM writes").fetchone()
    if not (isinstance(count, int) and 0 <= count < 2**62):
        raise DamageError("its count of writes is unreadable")
    return count


def note_writes(db: Connection, count: int) -> int:
    db.execute("INSERT OR REPLACE INTO writes (rowid, count) VALUES (1, ?)", (count,))
    return count


def save(db: Connection, whole: WholeGame) -> None:
    """Write its result, its memory and whichever of its actions are new."""
    game, row = whole.game, game_row(whole.game)
    _discount(db, game.id)
    standings.count(db, game.result, 1)
    db.execute(
        "INSERT INTO games VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) "
        "DO UPDATE SET (game, players, options, started, result, imported) = (?, ?, ?, ?, ?, ?)",
        (*row, *row[1:]),
    )
    [last] = db.execute("SELECT max(number) FROM actions WHERE game = ?", (game.id,)).fetchone()
    # A commit that reported an error may have reached the disk, so the newest is always rewritten.
    first = 0 if last is None else min(last + 1, len(whole.actions) - 1)
    db.executemany(
        "INSERT OR REPLACE INTO actions VALUES (?, ?, ?, ?, ?, ?)",
        [(game.id, number, *action_row(each)) for number, each in enumerate(whole.actions[first:], first)],
    )
    db.execute("INSERT OR REPLACE INTO places VALUES (?, ?)", (game.id, json.dumps(whole.memory)))


def remove(db: Connection, games: Iterable[int], *, for_good: bool) -> None:
    for game in games:
        _discount(db, game)
        db.execute("DELETE FROM games WHERE id = ?", (game,))
        if for_good:
            db.execute("INSERT OR IGNORE INTO deleted VALUES (?)", (game,))


def _discount(db: Connection, game: int) -> None:
    for [result] in db.execute("SELECT result FROM games WHERE id = ?", (game,)).fetchall():
        standings.count(db, result_from(result), -1)
