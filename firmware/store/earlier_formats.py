"""The migration of what earlier releases wrote: stores of formats 1 and 2, and backups of format 1.

Their rows have no checksums, so each is held against its type instead. One that fails raises DamageError.
"""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from sqlite3 import Connection
from typing import Annotated, Any, NamedTuple

import msgspec
from msgspec import Meta, structs

from firmware.store import tables
from firmware.store.dates import Dating
from firmware.store.earlier_memory import upgraded_memory
from firmware.store.errors import FAILURES, DamageError
from firmware.store.memory import NO_MEMORY
from firmware.store.results import Result
from firmware.store.rows import (
    HIGHEST_NUMBER,
    Action,
    Count,
    Deletion,
    Ledger,
    Preference,
    StoredGame,
    Text,
    UnixTime,
    WholeGame,
)
from firmware.store.sources import Reading, Role, Source, Version, reachable_rows
from firmware.store.tables import Table
from scoring import Game, ScoringError

_GameNumber = Annotated[int, Meta(ge=0, le=HIGHEST_NUMBER)]


class _GameRow(NamedTuple):
    id: Count
    game: Text
    players: Text
    options: Text
    started: UnixTime
    result: Text
    imported: int | bool


class _ActionRow(NamedTuple):
    keep: Count
    events: Text
    held: Text
    reverts: int | bool


class _PreferenceRow(NamedTuple):
    key: Text
    value: Text


class _BackupLine(NamedTuple):
    game: _GameRow
    actions: list[_ActionRow]
    memory: msgspec.Raw


def game_from_first_backup(line: bytes) -> WholeGame:
    rows: _BackupLine = msgspec.json.decode(line, type=_BackupLine)
    actions = [tables.action_from(row) for row in rows.actions]
    return WholeGame(_game_from(rows.game), actions, upgraded_memory(bytes(rows.memory)))


def read_earlier_source(db: Connection, role: Role, version: int) -> Source:
    """Whatever is sound in a store, a mirror or a copy. The file must stay open.

    These formats dated no row, so each is given the revision of its file.
    Format 2 added the tables `writes` and `deleted`.
    """
    source = Source(role, has_checksums=False, complete={Table.RENAMINGS})
    revision = 0
    last_game = 0
    with suppress(*FAILURES):
        if version == 2:
            revision = _writes(db)
        last_game = _last_game(db)
        source.ledger = Ledger(revision, last_game)

    for game in _games(db, source, last_game):
        as_read = Version.of(partial(_read_game, db, game), revision)
        source.versions.append(as_read._replace(has_checksums=False))
    with source.reading(Table.DELETIONS):
        if version == 2:
            for [number] in db.execute("SELECT * FROM deleted"):
                source.deletions.append(Deletion(_checked(number, _GameNumber), "", (), revision))
    with source.reading(Table.PREFERENCES):
        for row in db.execute("SELECT * FROM preferences"):
            key, value = _checked(row, _PreferenceRow)
            source.preferences.append(Preference(key, value, revision))
    return source


def _writes(db: Connection) -> int:
    [count] = db.execute("SELECT coalesce(max(count), 0) FROM writes").fetchone()
    return int(_checked(count, Count))


def _last_game(db: Connection) -> int:
    [last] = db.execute("SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'games'").fetchone()
    return int(_checked(last, _GameNumber))


def _games(db: Connection, source: Source, last_game: int) -> list[StoredGame]:
    """Those that can be read, by number. It notes in `source` whether they are all."""
    games: dict[int, StoredGame] = {}

    def take(row: object) -> None:
        game = _game_from(_checked(row, _GameRow))
        if not 0 < game.id <= HIGHEST_NUMBER:
            raise DamageError("a game's number is noise")
        games[game.id] = game

    with source.reading(Table.GAMES):
        for row in db.execute("SELECT * FROM games"):
            take(row)
        if db.execute("PRAGMA integrity_check(games)").fetchall() != [("ok",)]:
            raise DamageError("a game may be missing")
    if Table.GAMES not in source.complete:
        for row in reachable_rows(db, "games", last_game):
            with suppress(DamageError):
                take(row)
    return [games[number] for number in sorted(games)]


def _game_from(row: _GameRow) -> StoredGame:
    players = _from_json(row.players, tuple[Text, ...])
    options = _from_json(row.options, dict[Text, int | Text])
    result = _from_json(row.result, Result)
    with suppress(ScoringError):  # A game that today's rules cannot set up is kept, with no teams.
        at_the_start = Result.of(Game(row.game, players, options))
        result = structs.replace(result, teams=at_the_start.teams, goal=at_the_start.goal)
    if not (result.is_consistent() and result.scores.keys() >= set(players)):
        raise DamageError("a result names other players than its game")
    return StoredGame(
        id=row.id,
        game=row.game,
        players=players,
        options=options,
        started=row.started,
        result=result,
        imported=bool(row.imported),
        identity=_identity_of(row),
        dating=Dating.NONE if row.imported else Dating.CLOCK,
    )


def _identity_of(row: _GameRow) -> str:
    """The same in every file that has the game, as it comes from what never changes."""
    return hashlib.sha256(f"{row.game} {row.started!r}".encode()).hexdigest()[:32]


def _read_game(db: Connection, game: StoredGame) -> Reading:
    actions: list[Action] = []
    has_all_actions = False
    with suppress(*FAILURES):
        actions.extend(_actions(db, game.id))
        has_all_actions = True
    try:
        row = db.execute("SELECT memory FROM places WHERE game = ?", (game.id,)).fetchone()
        memory = NO_MEMORY if row is None else upgraded_memory(_checked(row[0], Text))
    except FAILURES:
        return Reading(WholeGame(game, actions), has_all_actions, has_memory=False)
    return Reading(WholeGame(game, actions, memory), has_all_actions)


def _actions(db: Connection, game: int) -> Iterator[Action]:
    query = "SELECT number, keep, events, held, reverts FROM actions WHERE game = ? ORDER BY number"
    for place, (number, *row) in enumerate(db.execute(query, (game,))):
        if number != place:
            raise DamageError("an action is missing")
        yield tables.action_from(_checked(row, _ActionRow))


def _from_json(text: object, kind: Any) -> Any:
    try:
        return msgspec.json.decode(_checked(text, Text), type=kind)
    except msgspec.DecodeError as error:
        raise DamageError(f"a row holds noise: {error}") from error


def _checked(value: object, kind: Any) -> Any:
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        raise DamageError(f"a row holds noise: {error}") from error
