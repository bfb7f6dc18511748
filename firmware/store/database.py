"""The writer's connection, and what it does when the file is damaged or its disk is full."""

import fcntl
import logging
import os
import sqlite3
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path
from typing import TypeVar

from firmware.store import tables
from firmware.store.copies import Mirror, check, generations, make_copy
from firmware.store.errors import FAILURES, DamageError, StoreError, code_of, is_damage, may_want_room
from firmware.store.recovery import DRAFT, Recovery, rebuild
from firmware.store.schema import FILE, VERSION, check_version, connect, prepare

T = TypeVar("T")

RESERVE_BYTES = 8 << 20  # What the two write-ahead logs reach before SQLite reuses them.
QUICK_BYTES = 2 << 20  # A start waits for the check of a store up to this size.

log = logging.getLogger(__name__)


class Database:
    """Raises StoreError."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE
        self.recoveries: list[Recovery] = []
        self.low_on_space = False
        self.copy_due = True
        """Any thread may set it. Making a copy checks the whole store."""
        self._folder, self._reserve, self._mirror = folder, folder / "reserve", Mirror(folder)
        self._connection: sqlite3.Connection | None = None
        self._copier = ThreadPoolExecutor(1, "copier")
        self._copying: Future[None] | None = None
        self._writes = self._writes_copied = 0
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self._lock = os.open(folder, os.O_RDONLY)
        except OSError as error:
            cause = "not a folder" if isinstance(error, FileExistsError) else error.strerror
            raise StoreError(f"cannot keep games in {folder}: {cause}") from error
        try:
            self._claim()
            self.run(self._mirror.check_against)
            # The mirror is about to be emptied, so the log must hold nothing alone.
            with suppress(StoreError):
                self.run(lambda db: db.execute("PRAGMA wal_checkpoint").fetchall())
            if not self.low_on_space:
                self._fill_reserve()
            self.tend(wait=self.path.stat().st_size <= QUICK_BYTES or (folder / DRAFT).exists())
        except StoreError:
            self._release()
            raise

    def run(self, work: Callable[[sqlite3.Connection], T], failure: Exception | None = None) -> T:
        """Do `work` in one transaction; again after freeing the reserve or rebuilding a damaged file."""
        rebuilt = False
        while True:
            try:
                if failure is not None:
                    self._rebuild(failure)
                    failure, rebuilt = None, True
                with self._connection or self._connect() as connection:
                    return work(connection)
            except FAILURES as error:
                if is_damage(error) and not (rebuilt or failure):
                    failure = error
                elif not (may_want_room(error) and self._free_reserve()):
                    self._disconnect()
                    full = code_of(error) == sqlite3.SQLITE_FULL
                    reason = "the disk is full" if full else f"cannot use {self.path}: {error}"
                    raise StoreError(reason, full=full) from error

    def write(self, work: Callable[[sqlite3.Connection], object], *, then_copy: bool = False) -> None:
        def counted(db: sqlite3.Connection, count: int | None = None) -> int:
            work(db)
            return tables.note_writes(db, count or tables.writes(db) + 1)

        self._writes += 1
        count = self.run(counted)
        self._mirror.write(lambda db: counted(db, count))
        self.copy_due |= then_copy

    def tend(self, *, wait: bool = False) -> None:
        """Call it often: it starts the copy that is due, and acts on what the last one found."""
        if self._connection is not None and not self.path.exists():
            self.run(lambda _: None, DamageError("it is missing"))
        self._collect(wait)
        if self.copy_due and self._copying is None:
            self.copy_due, self._writes_copied = False, self._writes
            self._copying = self._copier.submit(self._check if self.low_on_space else make_copy, self._folder)
            self._collect(wait)

    def close(self) -> None:
        if self._lock >= 0:
            with suppress(StoreError):  # The next start meets it again.
                self.tend(wait=True)
            self._release()

    def _collect(self, wait: bool) -> None:
        if (copying := self._copying) is None or not (wait or copying.done()):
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
            if self._writes == self._writes_copied and not self.low_on_space:
                self._mirror.renew(empty=not self._writes)

    def _check(self, _: Path) -> None:
        """In place of a copy, which would take the room that the game needs."""
        with closing(connect(self.path)) as db:
            db.execute("BEGIN")
            check(db)

    def _not_copied(self, error: Exception) -> None:
        log.warning("no copy of %s could be made: %s", self.path, error)
        self.low_on_space |= code_of(error) == sqlite3.SQLITE_FULL

    def _claim(self) -> None:
        try:
            fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise StoreError(f"another dominoscope is using {self._folder}") from None

    def _connect(self) -> sqlite3.Connection:
        self._connection = connection = connect(self.path, "rwc")
        version = check_version(connection, self.path)
        if version <= 0 and generations(self._folder):
            raise DamageError("it is missing or empty")
        if 0 < version < VERSION:
            try:
                make_copy(self._folder)
            except FAILURES as error:
                if is_damage(error):
                    raise
                self._not_copied(error)  # A migration is one transaction, and the game must go on.
        prepare(connection)
        return connection

    def _disconnect(self) -> None:
        connection, self._connection = self._connection, None
        if connection is not None:
            with suppress(sqlite3.Error):
                connection.close()

    def _rebuild(self, cause: Exception) -> None:
        if self._copying is not None:
            self._copying.exception()
        self._copying, self.copy_due = None, False
        recovery = rebuild(self._folder, self._disconnect)
        self._mirror.renew(empty=True)
        self.recoveries.append(recovery)
        log.warning("%s was damaged (%s), and is rebuilt", self.path, cause)

    def _release(self) -> None:
        self._copier.shutdown()
        self._disconnect()
        self._mirror.close()
        if os.geteuid() == 0:  # What `sudo dominoscope` makes must stay the service's to write.
            owner = os.fstat(self._lock)
            for file in self._folder.glob("*.sqlite*"):
                with suppress(OSError):
                    os.lchown(file, owner.st_uid, owner.st_gid)
        os.close(self._lock)
        self._lock = -1

    def _fill_reserve(self) -> None:
        with suppress(OSError):
            if self._reserve.stat().st_size >= RESERVE_BYTES:
                return  # It may be root's, from `sudo dominoscope history`: ours to delete, but not to write.
        try:
            with self._reserve.open("ab") as file:
                os.posix_fallocate(file.fileno(), 0, RESERVE_BYTES)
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
