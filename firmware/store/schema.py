"""The tables. A release may add a step to `STEPS`, but never change one that has shipped."""

STEPS = (
    """
    CREATE TABLE games (
        id INTEGER PRIMARY KEY,
        game TEXT NOT NULL,
        players TEXT NOT NULL,
        options TEXT NOT NULL,
        started REAL NOT NULL,
        result TEXT NOT NULL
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
    CREATE TABLE preferences (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
    """,
)

VERSION = len(STEPS)
