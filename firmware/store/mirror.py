"""A second, small store, which holds what has been written since the start."""

import logging
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from sqlite3 import Connection

from firmware.store.errors import FAILURES
from firmware.store.folder import MIRROR, discard
from firmware.store.rows import Ledger
from firmware.store.schema import check_format, connect, connect_to_new, create_tables
from firmware.store.writing import write_ledger
from hardware.system.files import SQLITE_FLUSHES_DRIVE

log = logging.getLogger(__name__)

# A checkpoint at each commit leaves nothing in the write-ahead log alone, and does the syncing.
_PRAGMAS = (
    f"PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; PRAGMA wal_autocheckpoint=1; {SQLITE_FLUSHES_DRIVE}"
)


class Mirror:
    """It never fails a write. It carries the store's ledger, by which any write that it missed shows."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / MIRROR
        self._db: Connection | None = None
        self._is_failing = False

    def write(self, work: Callable[[Connection], object], ledger: Ledger) -> None:
        """`ledger` is the store's, after the same work."""
        for _ in range(2):
            try:
                with self._db or self._open() as db:
                    work(db)
                    write_ledger(db, ledger)
            except FAILURES as error:
                if not self._is_failing:
                    log.warning("%s is begun anew: %s", self._path, error)
                self._is_failing = True
                self._drop()
            else:
                self._is_failing = False
                return

    def renew(self, ledger: Ledger) -> None:
        """Start it again empty, once a copy holds all that the store does."""
        self._drop()
        self.write(lambda _: None, ledger)

    def close(self) -> None:
        db = self._db
        self._db = None
        if db is not None:
            db.close()

    def _open(self) -> Connection:
        is_new = not self._path.exists()
        self._db = connect_to_new(self._path) if is_new else connect(self._path, "rw")
        self._db.executescript(_PRAGMAS)
        if is_new:
            create_tables(self._db)
        check_format(self._db)
        return self._db

    def _drop(self) -> None:
        self.close()
        with suppress(OSError):
            discard(self._path)
