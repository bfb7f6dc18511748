"""The writer's connection, and what it does when the file is damaged or its disk is full."""

import logging
import os
import sqlite3
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path
from typing import TypeVar

from firmware.store import tables
from firmware.store.claim import Claim
from firmware.store.copies import check, make_copy
from firmware.store.errors import FAILURES, DamageError, StoreError, code_of, is_damage, may_want_room
from firmware.store.folder import check_quickly, has_store, revision_elsewhere
from firmware.store.mirror import Mirror
from firmware.store.privacy import create_private
from firmware.store.recovery import DRAFT, create, rebuild
from firmware.store.report import Report
from firmware.store.rows import Ledger
from firmware.store.schema import FILE, EarlierFormatError, connect, refuse_later_format
from firmware.store.writing import Write
from hardware.system.files import SQLITE_FLUSHES_DRIVE, take_room

T = TypeVar("T")

RESERVE_BYTES = 8 << 20  # Twice what the write-ahead log reaches before SQLite reuses it.
QUICK_BYTES = 2 << 20  # A start waits for the check of a store up to this size.
_PRAGMAS = f"PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; {SQLITE_FLUSHES_DRIVE}"

log = logging.getLogger(__name__)


class Database:
    """The one writable connection to a folder's store, with its mirror and its copies. Raises StoreError."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE
        self.recoveries: list[Report] = []
        self.low_on_space = False
        self.copy_due = True
        """Any thread may set it. Making a copy checks the whole store."""
        self._folder = folder
        self._reserve = folder / "reserve"
        self._mirror = Mirror(folder)
        self._connection: sqlite3.Connection | None = None
        self._copier = ThreadPoolExecutor(1, "copier")
        self._copying: Future[None] | None = None
        self._has_written = False
        self._claim = Claim(folder)
        try:
            self.run(lambda _: None)
            # The mirror is about to be emptied, so the log must hold nothing alone.
            with suppress(StoreError):
                self.run(lambda db: db.execute("PRAGMA wal_checkpoint").fetchall())
            if not self.low_on_space:
                self._fill_reserve()
            is_quick_to_check = self.path.stat().st_size <= QUICK_BYTES
            rebuild_was_cut_short = (folder / DRAFT).exists()
            self.tend(wait=is_quick_to_check or rebuild_was_cut_short)
        except StoreError:
            self._release()
            raise

    def run(self, work: Callable[[sqlite3.Connection], T], failure: Exception | None = None) -> T:
        """Do `work` in one transaction; again after freeing the reserve or rebuilding a damaged file.

        `failure` is damage that is known already, for which the file is rebuilt first.
        """
        rebuilt = False
        while True:
            try:
                if failure is not None:
                    self._rebuild(failure)
                    failure = None
                    rebuilt = True
                with self._connection or self._connect() as connection:
                    return work(connection)
            except StoreError:
                self._disconnect()
                raise
            except FAILURES as error:
                has_tried_rebuilding = rebuilt or failure is not None
                if is_damage(error) and not has_tried_rebuilding:
                    failure = error
                    continue
                has_made_room = may_want_room(error) and self._free_reserve()
                if not has_made_room:
                    self._disconnect()
                    raise self._refusal(error) from error

    def write(self, work: Callable[[Write], object], *, then_copy: bool = False) -> None:
        """`work` is done to the store and again to the mirror, so it must read neither."""

        def write_store(db: sqlite3.Connection) -> tuple[Ledger, Ledger]:
            before = tables.ledger(db)
            write = Write(db, before)
            work(write)
            return before, write.finish()

        self._has_written = True
        before, after = self.run(write_store)
        self._mirror.write(lambda db: work(Write(db, before)), after)
        if then_copy:
            self.copy_due = True

    def tend(self, *, wait: bool = False) -> None:
        """Call it often: it starts the copy that is due, and acts on what the last one found."""
        if self._connection is not None and not self.path.exists():
            self.run(lambda _: None, DamageError("it is missing"))
        self._collect(wait)
        if self.copy_due and self._copying is None:
            self.copy_due = False
            self._copying = self._copier.submit(self._check if self.low_on_space else make_copy, self._folder)
            self._collect(wait)

    def close(self) -> None:
        if self._claim.is_held:
            with suppress(StoreError):  # The next start meets it again.
                self.tend(wait=True)
            self._release()

    def _collect(self, wait: bool) -> None:
        """Act on the outcome of the copy that is under way, if it has one or `wait` is set."""
        copying = self._copying
        if copying is None or not (wait or copying.done()):
            return
        self._copying = None
        try:
            copying.result()
        except FAILURES as error:
            if is_damage(error):
                self.run(lambda _: None, error)
            else:
                self._not_copied(error)
        else:
            copy_holds_everything = not self._has_written and not self.low_on_space
            if copy_holds_everything:
                self._mirror.renew(self.run(tables.ledger))

    def _check(self, _: Path) -> None:
        """Check the store where it is. On a full disk a copy would take the room that the game needs."""
        with closing(connect(self.path)) as db:
            db.execute("BEGIN")
            check(db)

    def _refusal(self, error: Exception) -> StoreError:
        if code_of(error) == sqlite3.SQLITE_FULL:
            return StoreError("the disk is full", full=True)
        if not (is_damage(error) or may_want_room(error)):
            self.copy_due = True  # If damage made the statement fail after all, the check will find it.
        return StoreError(f"cannot use {self.path}: {error}")

    def _not_copied(self, error: Exception) -> None:
        log.warning("no copy of %s could be made: %s", self.path, error)
        if code_of(error) == sqlite3.SQLITE_FULL:
            self.low_on_space = True

    def _connect(self) -> sqlite3.Connection:
        """Nothing is written to a file before it is known to be today's, sound and up to date."""
        if not has_store(self._folder):
            create(self._folder)
        if not self.path.exists():
            raise DamageError("it is missing")
        least_revision = revision_elsewhere(self._folder)
        connection = connect(self.path, "rw")
        self._connection = connection
        refuse_later_format(connection, self.path)
        check_quickly(connection, least_revision)
        try:
            connection.executescript(_PRAGMAS)
            with connection:
                connection.execute("DELETE FROM ledger WHERE FALSE")  # It fails if no write could succeed.
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_READONLY and self._may_write_files():
                raise DamageError("its header forbids writing") from error
            raise
        return connection

    def _may_write_files(self) -> bool:
        return all(os.access(file, os.W_OK) for file in self._folder.glob(f"{FILE}*"))

    def _disconnect(self) -> None:
        connection = self._connection
        self._connection = None
        if connection is not None:
            with suppress(sqlite3.Error):
                connection.close()

    def _rebuild(self, cause: Exception) -> None:
        if self._copying is not None:
            self._copying.exception()  # This waits for the copier to let go of the files.
        self._copying = None
        self.copy_due = False
        is_upgrade = isinstance(cause, EarlierFormatError)
        report = rebuild(self._folder, self._disconnect, "before-upgrade" if is_upgrade else "damaged")
        if report.is_eventful or not is_upgrade:
            self.recoveries.append(report)
            log.warning("%s was damaged (%s), and is rebuilt", self.path, cause)
        self._mirror.renew(tables.ledger(self._connect()))

    def _release(self) -> None:
        self._copier.shutdown()
        self._disconnect()
        self._mirror.close()
        self._claim.release()

    def _fill_reserve(self) -> None:
        with suppress(OSError):
            if self._reserve.stat().st_size >= RESERVE_BYTES:
                return  # It may be root's, from `sudo dominoscope history`: ours to delete, but not to write.
        try:
            create_private(self._reserve)
            take_room(self._reserve, RESERVE_BYTES)
        except OSError:
            self._free_reserve()
            self.low_on_space = True

    def _free_reserve(self) -> bool:
        self._disconnect()
        try:
            self._reserve.unlink()
        except OSError:
            return False
        self.low_on_space = True
        log.warning("the disk that holds %s is nearly full", self.path)
        return True
