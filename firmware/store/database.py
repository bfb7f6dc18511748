"""The SQLite file, and what to do when it is damaged or its disk is full."""

import fcntl
import logging
import os
import sqlite3
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import TypeVar

from firmware.store.schema import STEPS, VERSION

T = TypeVar("T")

FILE = "games.sqlite"
RESERVE_BYTES = 8 << 20  # Twice what the write-ahead log reaches before SQLite reuses it.

_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)  # The last: a lost table.
_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN)

log = logging.getLogger(__name__)


class StoreError(Exception):
    """Nothing was stored. The message is one line, and `full` says that the disk is the cause."""

    def __init__(self, reason: str, *, full: bool = False) -> None:
        super().__init__(reason)
        self.full = full


class DamagedRowError(Exception):
    """Raised by a reader for a row that SQLite accepts but that we cannot have written."""


def check_version(connection: sqlite3.Connection, path: Path) -> int:
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > VERSION:
        raise StoreError(f"{path} is from a later release (format {version}, not {VERSION})")
    return version


class Database:
    """One writer's connection. Raises StoreError."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE
        self.set_aside: list[Path] = []
        """The damaged files found since opening."""
        self.low_on_space = False
        self._reserve = folder / "reserve"
        self._connection: sqlite3.Connection | None = None
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self._lock = os.open(folder, os.O_RDONLY)
        except OSError as error:
            cause = "not a folder" if isinstance(error, FileExistsError) else error.strerror
            raise StoreError(f"cannot keep games in {folder}: {cause}") from error
        try:
            self._claim(folder)
            self.run(lambda _: None)
        except StoreError:
            self.close()
            raise
        if not self.low_on_space:
            self._fill_reserve()

    def run(self, work: Callable[[sqlite3.Connection], T]) -> T:
        """Do `work` in one transaction; again after freeing the reserve or replacing a damaged file."""
        replaced = False
        while True:
            try:
                connection = self._connection or self._connect()
                with connection:
                    return work(connection)
            except sqlite3.ProgrammingError:
                raise  # Our own mistake, for which no file should be put aside.
            except (sqlite3.Error, DamagedRowError, UnicodeDecodeError) as error:
                code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
                if code in _DAMAGE and not replaced:
                    self._put_aside(error)
                    replaced = True
                elif code not in _NO_ROOM or not self._free_reserve():
                    self._disconnect()
                    full = code == sqlite3.SQLITE_FULL
                    reason = "the disk is full" if full else f"cannot use {self.path}: {error}"
                    raise StoreError(reason, full=full) from error

    def close(self) -> None:
        self._disconnect()
        if self._lock >= 0:
            os.close(self._lock)
            self._lock = -1

    def _claim(self, folder: Path) -> None:
        try:
            fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise StoreError(f"another dominoscope is using {folder}") from None

    def _connect(self) -> sqlite3.Connection:
        # It is opened before the loop's thread starts, and used by that thread alone.
        connection = sqlite3.connect(self.path, timeout=1, check_same_thread=False)
        try:
            version = check_version(connection, self.path)
            connection.executescript(
                "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA foreign_keys=ON"
            )
            for number, step in enumerate(STEPS[version:], version + 1):
                connection.executescript(f"BEGIN; {step}; PRAGMA user_version={number}; COMMIT")
        except sqlite3.Error:
            self._connection = connection  # So that a damaged file is moved before closing can write to it.
            raise
        except StoreError:
            connection.close()
            raise
        self._connection = connection
        return connection

    def _disconnect(self) -> None:
        connection, self._connection = self._connection, None
        if connection is not None:
            with suppress(sqlite3.Error):
                connection.close()

    def _put_aside(self, cause: Exception) -> None:
        names = (self.path.with_name(f"damaged-{number}.sqlite") for number in count(1))
        aside = next(name for name in names if not name.exists())
        try:
            for suffix in ("-wal", "-shm", ""):
                with suppress(FileNotFoundError):
                    Path(f"{self.path}{suffix}").rename(f"{aside}{suffix}")
        except OSError as error:
            raise StoreError(f"{self.path} is damaged, and cannot be moved: {error.strerror}") from error
        finally:
            self._disconnect()
        self.set_aside.append(aside)
        log.warning("%s is damaged (%s); it is kept as %s", self.path, cause, aside.name)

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
