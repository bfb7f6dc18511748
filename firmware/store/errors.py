"""What the store raises, and which of SQLite's errors mean a damaged file."""

import sqlite3

# ERROR is a lost table, and CONSTRAINT an index that no longer fits its table.
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT)
_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN)


class StoreError(Exception):
    """Nothing was stored. The message is one line, and `full` says that the disk is the cause."""

    def __init__(self, reason: str, *, full: bool = False) -> None:
        super().__init__(reason)
        self.full = full


class DamageError(Exception):
    """SQLite accepts the file, but we cannot have left it so."""


FAILURES = (sqlite3.Error, OSError, DamageError, UnicodeDecodeError)


def code_of(error: Exception) -> int:
    if isinstance(error, sqlite3.ProgrammingError):
        raise error  # Our own mistake, for which no file should be put aside.
    unknown = sqlite3.SQLITE_IOERR if isinstance(error, OSError) else sqlite3.SQLITE_CORRUPT
    code: int = getattr(error, "sqlite_errorcode", unknown)
    return sqlite3.SQLITE_CORRUPT if code == sqlite3.SQLITE_IOERR_READ else code & 0xFF


def is_damage(error: Exception) -> bool:
    return code_of(error) in _DAMAGE


def may_want_room(error: Exception) -> bool:
    return code_of(error) in _NO_ROOM
