"""Stored games as values. Events are kept as lines of the record, so that reading them needs no rules."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from firmware.store.database import DamagedRowError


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
    imported: bool = False
    """Whether it came from a record. Such a game is never the one in play."""


def loaded(text: Any, kind: type) -> Any:
    try:
        value = json.loads(text)
    except (ValueError, TypeError) as error:
        raise DamagedRowError("a row is not JSON") from error
    if not isinstance(value, kind):
        raise DamagedRowError("a row holds the wrong kind of value")
    return value


def result_from(text: str) -> Any:
    summary = loaded(text, dict)
    if not {"game", "scores", "rounds", "finished", "winners"} <= summary.keys():
        raise DamagedRowError("a result is incomplete")
    return summary


def game_from(row: tuple[int, str, str, str, float, str, int]) -> StoredGame:
    number, game, players, options, started, result, imported = row
    seats = tuple(loaded(players, list))
    return StoredGame(
        number, game, seats, loaded(options, dict), started, result_from(result), bool(imported)
    )


def action_from(row: tuple[object, object, object, int]) -> Action:
    keep, events, held, reverts = row
    if not (isinstance(keep, int) and isinstance(events, str) and isinstance(held, str)):
        raise DamagedRowError("an action is unreadable")
    return Action(keep, tuple(events.splitlines()), tuple(held.splitlines()), bool(reverts))
