"""Each player's totals, kept up to date at every write so that showing them reads no game."""

import sqlite3
from collections.abc import Mapping
from typing import Any, NamedTuple


class Standing(NamedTuple):
    """One player's finished games of one kind. Points mean nothing across kinds, as some want few."""

    player: str
    game: str
    played: int
    won: int
    average: float


def count(db: sqlite3.Connection, result: Mapping[str, Any], sign: int) -> None:
    """Add a game's result to the totals, or with a `sign` of -1 take it out."""
    for name, score in result["scores"].items() if result["finished"] else ():
        key = (name.casefold(), result["game"])
        change = (sign, sign * (name in result["winners"]), sign * score)
        db.execute(
            "INSERT INTO standings VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET "
            "played = played + excluded.played, won = won + excluded.won, points = points + excluded.points",
            (*key, name, *change),
        )
        db.execute("DELETE FROM standings WHERE key = ? AND game = ? AND played <= 0", key)


def read(db: sqlite3.Connection, limit: int) -> list[Standing]:
    """Those who played most come first."""
    query = "SELECT player, game, played, won, points / played FROM standings ORDER BY played DESC, won DESC"
    return [Standing(*row) for row in db.execute(f"{query} LIMIT ?", (limit,))]
