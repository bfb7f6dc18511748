"""The tables. A release may add a step to `STEPS`, but never change one that has shipped."""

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
)

VERSION = len(STEPS)
