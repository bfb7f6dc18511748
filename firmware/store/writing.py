"""One write to one connection: rows with their checksums, and the ledger that accounts for them."""

from collections.abc import Mapping, Sequence
from sqlite3 import Connection

from firmware.store import tables
from firmware.store.checksums import Row, sealed, unsealed
from firmware.store.rows import Deletion, Heading, Ledger, Preference, Renaming, WholeGame
from firmware.store.schema import VERSION
from firmware.store.tables import Table

_KEY_COLUMNS = {
    Table.GAMES: "id",
    Table.DELETIONS: "game",
    Table.RENAMINGS: "revision",
    Table.PREFERENCES: "key",
}


class Write:
    """The write that follows `ledger`, inside the caller's transaction. `finish` ends it."""

    def __init__(self, db: Connection, ledger: Ledger) -> None:
        self.revision = ledger.revision + 1
        self._db = db
        self._last_game = ledger.last_game
        self._standings_revision = ledger.standings_revision
        self._totals = {table.value: ledger.totals.get(table, 0) for table in Table}

    def save(self, whole: WholeGame, revision: int | None = None) -> None:
        """Write its heading, its memory and whichever of its actions are new."""
        if revision is None:
            revision = self.revision
        number = whole.game.id
        digests = tables.digests(whole)
        heading = tables.heading_of(whole, digests[-1], revision)
        self._use_number(number)
        self._drop(Table.DELETIONS, number)
        old_row = self._put(Table.GAMES, tables.game_row(heading))
        old = None if old_row is None else tables.heading_from(old_row)
        if _changes_standings(old, heading):
            self._standings_revision = self.revision

        first_new = _actions_in_common(old, digests)
        self._db.execute("DELETE FROM actions WHERE game = ? AND number >= ?", (number, first_new))
        rows = (
            (number, place, *tables.action_row(action), digests[place + 1])
            for place, action in enumerate(whole.actions[first_new:], first_new)
        )
        self._db.executemany("INSERT INTO actions VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
        memory = sealed((number, heading.revision, whole.memory.as_json()))
        self._db.execute("INSERT OR REPLACE INTO memories VALUES (?, ?, ?, ?)", memory)

    def delete(self, deletion: Deletion) -> None:
        self._use_number(deletion.game)
        self._drop(Table.GAMES, deletion.game)
        self._db.execute("DELETE FROM actions WHERE game = ?", (deletion.game,))
        self._db.execute("DELETE FROM memories WHERE game = ?", (deletion.game,))
        self._put(Table.DELETIONS, tables.deletion_row(deletion))
        self._standings_revision = self.revision

    def rename(self, renaming: Renaming) -> None:
        self._put(Table.RENAMINGS, renaming)
        self._standings_revision = self.revision

    def prefer(self, preference: Preference) -> None:
        self._put(Table.PREFERENCES, preference)

    def prefer_all(self, values: Mapping[str, str]) -> None:
        for key, value in values.items():
            self.prefer(Preference(key, value, self.revision))

    def finish(self) -> Ledger:
        ledger = Ledger(self.revision, self._last_game, self._standings_revision, self._totals)
        write_ledger(self._db, ledger)
        return ledger

    def _use_number(self, number: int) -> None:
        """A number that is passed over counts as deleted, so that a gap always means a loss."""
        for unused in range(self._last_game + 1, number):
            self._put(Table.DELETIONS, tables.deletion_row(Deletion(unused, "", (), self.revision)))
        self._last_game = max(self._last_game, number)

    def _put(self, table: Table, values: Row) -> Row | None:
        """Returns the row that it replaces."""
        old = self._drop(table, values[0])
        row = sealed(values)
        self._db.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", row)
        self._totals[table] += row[-1]
        return old

    def _drop(self, table: Table, key: object) -> Row | None:
        """Returns the row, if there was one."""
        that_row = f"FROM {table} WHERE {_KEY_COLUMNS[table]} = ?"
        row = self._db.execute(f"SELECT * {that_row}", (key,)).fetchone()
        if row is None:
            return None
        values = unsealed(row)
        self._db.execute(f"DELETE {that_row}", (key,))
        self._totals[table] -= row[-1]
        return values


def write_ledger(db: Connection, ledger: Ledger) -> None:
    totals = tables.as_json(ledger.totals)
    row = sealed((VERSION, ledger.revision, ledger.last_game, ledger.standings_revision, totals))
    db.execute("INSERT OR REPLACE INTO ledger VALUES (?, ?, ?, ?, ?, ?)", row)


def _actions_in_common(stored: Heading | None, digests: Sequence[int]) -> int:
    """All that are stored, if the game with these `digests` goes on from them. Otherwise none."""
    if stored is None or stored.length >= len(digests):
        return 0
    return stored.length if stored.digest == digests[stored.length] else 0


def _changes_standings(old: Heading | None, new: Heading) -> bool:
    was_finished = old is not None and old.game.result.finished
    return was_finished or new.game.result.finished
