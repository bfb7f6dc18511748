"""Checked copies of the store, and the mirror that holds what has changed since the start."""

import logging
import os
from collections import deque
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from sqlite3 import Connection

from firmware.store import tables
from firmware.store.errors import FAILURES, DamageError
from firmware.store.schema import FILE, connect, prepare

GENERATIONS = 3
MIRROR = "mirror.sqlite"
SUFFIXES = ("-wal", "-shm", "-journal", "")

log = logging.getLogger(__name__)


def generations(folder: Path) -> list[Path]:
    """The copies, newest first."""
    return sorted(folder.glob(f"copy-{'[0-9]' * 8}.sqlite"), reverse=True)


def check(db: Connection) -> None:
    """SQLite checks its own structure, but not the text that it holds."""
    if db.execute("PRAGMA integrity_check(1)").fetchall() != [("ok",)]:
        raise DamageError("it fails SQLite's check")
    tables.preferences(db)
    deque(tables.whole_games(db), 0)


def make_copy(folder: Path) -> None:
    """For any thread. Raises one of FAILURES, and then the copies are as they were."""
    draft = folder / "copy.part"
    discard(draft)
    try:
        with closing(connect(folder / FILE)) as store, closing(connect(draft, "rwc")) as copy:
            store.backup(copy)
            copy.execute("PRAGMA journal_mode=DELETE")
            check(copy)
        keep(draft)
    finally:
        discard(draft)


def keep(draft: Path) -> Path:
    """Make it the newest copy."""
    old = generations(draft.parent)
    new = draft.with_name(f"copy-{int(old[0].stem[-8:]) + 1 if old else 1:08}.sqlite")
    put_in_place(draft, new)
    for each in old[GENERATIONS - 1 :]:
        each.unlink()
    return new


def put_in_place(draft: Path, path: Path) -> None:
    """After a power cut `path` is either the whole draft or as it was."""
    _sync(draft)
    _sync(draft.replace(path).parent)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def discard(path: Path) -> None:
    for suffix in SUFFIXES:
        Path(f"{path}{suffix}").unlink(missing_ok=True)


class Mirror:
    """A second, small store. It never fails a write: if it cannot take one, it is dropped."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / MIRROR
        self._db: Connection | None = None

    def write(self, work: Callable[[Connection], object]) -> None:
        try:
            if self._db is not None or self._path.exists():
                with self._db or self._open() as db:
                    work(db)
        except FAILURES as error:
            log.warning("%s is given up until the next copy: %s", self._path, error)
            self._drop()

    def renew(self, *, empty: bool) -> None:
        """For when a copy holds all that the store does."""
        if empty or not self._path.exists():
            self._drop()
            with suppress(*FAILURES):
                self._open(new=True)

    def check_against(self, store: Connection) -> None:
        """SQLite drops a damaged write-ahead log in silence, which leaves the store sound but behind."""
        here, counts = tables.writes(store), list[int]()
        self.write(lambda db: counts.append(tables.writes(db)))
        if any(count > here for count in counts):
            raise DamageError("its latest changes are missing")

    def close(self) -> None:
        db, self._db = self._db, None
        if db is not None:
            db.close()

    def _open(self, *, new: bool = False) -> Connection:
        self._db = connect(self._path, "rwc")
        if not (new or self._db.execute("PRAGMA user_version").fetchone()[0]):
            raise DamageError("it is empty")  # With fresh tables it would say that nothing has changed.
        prepare(self._db)
        return self._db

    def _drop(self) -> None:
        self.close()
        with suppress(OSError):
            discard(self._path)
