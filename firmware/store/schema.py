"""The tables. A release may add a step to `STEPS`, but never change one that has shipped."""

import sqlite3
from pathlib import Path

from firmware.store.errors import StoreError

FILE = "games.sqlite"

STEPS = (
    """
    CREATE TABLE games (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        game TEXT NOT NULL,
        players TEXT NOT NULL,
        options TEXT NOT NULL,
        started REAL NOT NULL,
        result TEXT NOT NULL,
        imported INTEGER NOT NULL
    );
    CREATE TABLE actions (
        game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
        number INTEGER NOT NULL,
        keep INTEGER NOT NULL,
        events TEXT NOT NULL,
        held TEXT NOT NULL,
        reverts INTEGER NOT NULL,
        PRIMARY KEY (game, number)
    ) WITHOUT ROWID;
    CREATE TABLE places (game INTEGER PRIMARY KEY REFERENCES games ON DELETE CASCADE, memory TEXT NOT NULL);
    CREATE INDEX played_here ON games (id) WHERE NOT imported;
    CREATE TABLE standings (
        key TEXT NOT NULL,
        game TEXT NOT NULL,
        player TEXT NOT NULL,
        played INTEGER NOT NULL,
        won INTEGER NOT NULL,
        points REAL NOT NULL,
        PRIMARY KEY (key, game)
    ) WITHOUT ROWID;
    CREATE INDEX keenest ON standings (played DESC, won DESC);
    CREATE TABLE preferences (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
    """,
    """
    CREATE TABLE deleted (game INTEGER PRIMARY KEY);
    CREATE TABLE writes (count INTEGER NOT NULL);
    """,
)

VERSION = len(STEPS)


def connect(path: Path, mode: str = "ro") -> sqlite3.Connection:
    # The writer's is opened before the loop's thread starts, and then used by that thread alone.
    db = sqlite3.connect(f"{path.absolute().as_uri()}?mode={mode}", 1, uri=True, check_same_thread=False)
    db.text_factory = lambda data: data.decode(errors="surrogateescape")  # Noise then spoils one row only.
    return db


def check_version(db: sqlite3.Connection, path: Path) -> int:
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    if version > VERSION:
        raise StoreError(f"{path} is from a later release (format {version}, not {VERSION})")
    return version


def prepare(db: sqlite3.Connection, journal: str = "WAL") -> None:
    """Make it ready for writing, in today's format."""
    db.executescript(f"PRAGMA journal_mode={journal}; PRAGMA synchronous=FULL; PRAGMA foreign_keys=ON")
    if steps := STEPS[db.execute("PRAGMA user_version").fetchone()[0] :]:
        db.executescript(f"BEGIN; {';'.join(steps)}; PRAGMA user_version={VERSION}; COMMIT")
