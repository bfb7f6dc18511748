"""Values as rows, and checked reading from one connection, be it to the store, its mirror or a copy.

Whatever reads raises DamageError rather than give a value that was not written.
"""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from sqlite3 import Connection
from typing import Any, NamedTuple

import msgspec

from firmware.store.checksums import Row, checksum, unsealed
from firmware.store.dates import Dating
from firmware.store.errors import DamageError
from firmware.store.memory import TableMemory
from firmware.store.names import names_in
from firmware.store.results import Result
from firmware.store.rows import Action, Deletion, Heading, Ledger, Preference, Renaming, StoredGame, WholeGame

IN_PERIOD = "started >= ? AND started < ?"
"""A condition on `games`, for the two `Period.bounds`."""

decode_names = msgspec.json.Decoder(tuple[str, ...]).decode
decode_result = msgspec.json.Decoder(Result).decode
decode_options = msgspec.json.Decoder(dict[str, int | str]).decode


class Table(StrEnum):
    """The tables whose checksums the ledger sums. A game's own row vouches for its actions and memory."""

    GAMES = "games"
    DELETIONS = "deletions"
    RENAMINGS = "renamings"
    PREFERENCES = "preferences"


class GameRow(NamedTuple):
    """A row of `games`, with its JSON still as text."""

    id: int
    identity: str
    game: str
    players: str
    options: str
    started: float
    dating: str
    series: str
    """The identity of the first game of its series, which may be its own."""
    best_of: int
    result: str
    imported: int
    names: str
    first_names: str
    length: int
    digest: int
    revision: int


def as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def game_row(heading: Heading) -> GameRow:
    game = heading.game
    return GameRow(
        id=game.id,
        identity=game.identity,
        game=game.game,
        players=as_json(game.players),
        options=as_json(dict(game.options)),
        started=float(game.started),
        dating=game.dating.value,
        series=game.series or game.identity,
        best_of=game.best_of,
        result=as_json(game.result),
        imported=int(game.imported),
        names=as_json(heading.names),
        first_names=as_json(heading.first_names),
        length=heading.length,
        digest=heading.digest,
        revision=heading.revision,
    )


def heading_from(values: Row) -> Heading:
    row = GameRow._make(values)
    game = StoredGame(
        id=row.id,
        game=row.game,
        players=decode_names(row.players),
        options=decode_options(row.options),
        started=row.started,
        result=decode_result(row.result),
        imported=bool(row.imported),
        identity=row.identity,
        dating=Dating(row.dating),
        series=None if row.series == row.identity else row.series,
        best_of=row.best_of,
    )
    return Heading(
        game=game,
        names=decode_names(row.names),
        first_names=decode_names(row.first_names),
        length=row.length,
        digest=row.digest,
        revision=row.revision,
    )


def heading_of(whole: WholeGame, digest: int, revision: int) -> Heading:
    names = names_in(whole)
    newcomers = names[len(whole.first_names) :]
    return Heading(whole.game, names, whole.first_names + newcomers, len(whole.actions), digest, revision)


def deletion_row(deletion: Deletion) -> Row:
    return deletion.game, deletion.identity, as_json(deletion.names), deletion.revision


def deletion_from(values: Row) -> Deletion:
    game, identity, names, revision = values
    return Deletion(game, identity, decode_names(names), revision)


def action_row(action: Action) -> Row:
    return action.keep, "\n".join(action.events), "\n".join(action.held), int(action.reverts)


def action_from(values: Sequence[Any]) -> Action:
    keep, events, held, reverts = values
    return Action(keep, tuple(events.splitlines()), tuple(held.splitlines()), bool(reverts))


def digests(whole: WholeGame) -> list[int]:
    """The game's digest before its first action, and after each."""
    chain = [checksum([whole.game.identity])]
    for number, action in enumerate(whole.actions):
        chain.append(checksum((number, *action_row(action)), chain[-1]))
    return chain


def ledger(db: Connection) -> Ledger:
    rows = db.execute("SELECT * FROM ledger").fetchall()
    if len(rows) != 1:
        raise DamageError("its ledger is missing")
    _, revision, last_game, standings_revision, totals = unsealed(rows[0])
    return Ledger(revision, last_game, standings_revision, msgspec.json.decode(totals, type=dict[str, int]))


def every_row(db: Connection, table: Table) -> Iterator[Row]:
    """In the order of their keys. A missing row is found out only after the last."""
    total = 0
    for row in db.execute(f"SELECT * FROM {table} ORDER BY 1"):
        yield unsealed(row)
        total += row[-1]
    if total != ledger(db).totals.get(table, 0):
        raise DamageError(f"its {table} are not those that were written")


def game_rows(db: Connection, clause: str, *values: object) -> Iterator[GameRow]:
    """The rows that a WHERE or ORDER BY clause picks."""
    for row in db.execute(f"SELECT * FROM games {clause}", values):
        yield GameRow._make(unsealed(row))


def heading(db: Connection, game: int) -> Heading | None:
    """None if no game has that number."""
    row = db.execute("SELECT * FROM games WHERE id = ?", (game,)).fetchone()
    if row is not None:
        return heading_from(unsealed(row))
    was_deleted = db.execute("SELECT 1 FROM deletions WHERE game = ?", (game,)).fetchone()
    if not was_deleted and 0 < game <= ledger(db).last_game:
        raise DamageError(f"game {game} is missing")
    return None


def actions(db: Connection, heading: Heading) -> Iterator[Action]:
    """Those before any damage are given."""
    digest = checksum([heading.game.identity])
    for row in db.execute("SELECT * FROM actions WHERE game = ? ORDER BY number", (heading.game.id,)):
        digest = checksum(row[1:-1], digest)
        if digest != row[-1]:
            raise DamageError(f"an action of game {heading.game.id} fails its checksum")
        yield action_from(row[2:-1])
    if digest != heading.digest:
        raise DamageError(f"an action of game {heading.game.id} is missing")


def memory(db: Connection, heading: Heading) -> TableMemory:
    row = db.execute("SELECT * FROM memories WHERE game = ?", (heading.game.id,)).fetchone()
    if row is not None:
        _, revision, text = unsealed(row)
        if revision == heading.revision:
            return TableMemory.from_json(text)
    raise DamageError(f"the memory of game {heading.game.id} is missing")


def preferences(db: Connection) -> list[Preference]:
    return [Preference(*row) for row in every_row(db, Table.PREFERENCES)]


def renamings(db: Connection) -> list[Renaming]:
    """The earliest first."""
    return [Renaming(*row) for row in every_row(db, Table.RENAMINGS)]
