"""Writing games, which one process at a time may do."""

import sqlite3
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Self, TypeVar

from firmware.store import tables
from firmware.store.archive import Archive
from firmware.store.database import Database
from firmware.store.errors import DamageError
from firmware.store.kept import Reconciled
from firmware.store.memory import NO_MEMORY, TableMemory
from firmware.store.names import names_today
from firmware.store.reconciling import reconcile
from firmware.store.report import Report
from firmware.store.rows import Action, Deletion, Renaming, StoredGame, WholeGame
from firmware.store.sources import Role, Source, read_source
from firmware.store.tables import Table
from firmware.store.writing import Write

T = TypeVar("T")


class Store(Archive):
    """The games under a folder, for one thread. Every method raises StoreError.

    Any thread may call `on_damage`, to have the file checked at the next `tend`.
    """

    def __init__(self, folder: Path) -> None:
        self._database = Database(folder)
        self.tend = self._database.tend
        super().__init__(folder, self._check_soon)

    @property
    def recoveries(self) -> Sequence[Report]:
        """One for each time that a damaged file was rebuilt since opening."""
        return self._database.recoveries

    @property
    def low_on_space(self) -> bool:
        return self._database.low_on_space

    def next_id(self) -> int:
        """A deleted game's id is not used again, so that an old link never means another game."""
        return self._run(tables.ledger).last_game + 1

    def save(self, game: StoredGame, actions: Sequence[Action], memory: TableMemory = NO_MEMORY) -> None:
        """Store a game's result, its memory and whichever of its actions are new, all or nothing.

        Given every action, it can write the game in play again when a damaged file has just been rebuilt.
        """
        stored = self._run(lambda db: tables.heading(db, game.id))
        whole = WholeGame(game, actions, memory, stored.first_names if stored else ())
        self._database.write(lambda write: write.save(whole), then_copy=game.result.finished)

    def put(self, games: Sequence[WholeGame], preferences: Mapping[str, str]) -> None:
        """Write these in place of any that have their ids or keys, all or nothing."""

        def put_all(write: Write) -> None:
            for whole in games:
                write.save(whole)
            write.prefer_all(preferences)

        self._database.write(put_all, then_copy=True)

    def delete(self, game: int) -> None:
        """Delete a game. Its identity and names are kept, to give today's names to a backup's copy of it."""
        heading = self._run(lambda db: tables.heading(db, game))
        if heading is None:
            return
        names = names_today(heading.names, heading.revision, self._run(tables.renamings))
        self._database.write(
            lambda write: write.delete(Deletion(game, heading.game.identity, names, write.revision)),
            then_copy=True,
        )

    def note_renaming(self, old: str, new: str, preferences: Mapping[str, str]) -> None:
        """One row, however many games there are: they are read under the new name from now on."""

        def note(write: Write) -> None:
            write.rename(Renaming(write.revision, old, new))
            write.prefer_all(preferences)

        self._database.write(note, then_copy=True)

    def prefer(self, key: str, value: str) -> None:
        self._database.write(lambda write: write.prefer_all({key: value}))

    def reconcile_with(self, backup: Source) -> tuple[Reconciled, list[WholeGame]]:
        """Work out, without writing, what a backup would make of the store, and the games to be written."""

        def compare(db: sqlite3.Connection) -> tuple[Reconciled, list[WholeGame]]:
            ours = read_source(db, Role.STORE)
            contents = reconcile([ours, backup])
            report = contents.report
            # Only new actions are written, so those that are here must be sound.
            extended = (each for each in ours.versions if each.heading.game.id in report.extended)
            if ours.complete != set(Table) or not all(each.read().is_intact for each in extended):
                raise DamageError("a game in it is damaged or missing")
            return contents, [contents.games[number].whole() for number in report.extended + report.added]

        return self._run(compare)

    def close(self) -> None:
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _check_soon(self) -> None:
        self._database.copy_due = True

    def _run(self, work: Callable[[sqlite3.Connection], T]) -> T:
        return self._database.run(work)
