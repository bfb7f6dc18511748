-- A store as format 1 wrote it. Every later release must open it, so this file never changes.
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE actions (
        game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
        number INTEGER NOT NULL,
        keep INTEGER NOT NULL,
        events TEXT NOT NULL,
        held TEXT NOT NULL,
        reverts INTEGER NOT NULL,
        PRIMARY KEY (game, number)
    ) WITHOUT ROWID;
INSERT INTO "actions" VALUES(1,0,0,'Inès: play 5-5','',0);
INSERT INTO "actions" VALUES(1,1,1,'Tom: play 5-1','',0);
INSERT INTO "actions" VALUES(1,2,1,'','',0);
INSERT INTO "actions" VALUES(1,3,1,'Tom: play 5-0','',0);
CREATE TABLE games (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        game TEXT NOT NULL,
        players TEXT NOT NULL,
        options TEXT NOT NULL,
        started REAL NOT NULL,
        result TEXT NOT NULL,
        imported INTEGER NOT NULL
    );
INSERT INTO "games" VALUES(1,'muggins','["In\u00e8s", "Tom"]','{"target": 60}',1.79817331260808801647e+09,'{"game": "muggins", "scores": {"In\u00e8s": 10, "Tom": 10}, "rounds": [{"In\u00e8s": 10, "Tom": 10}], "finished": false, "winners": [], "turn": "In\u00e8s"}',0);
CREATE TABLE places (game INTEGER PRIMARY KEY REFERENCES games ON DELETE CASCADE, memory TEXT NOT NULL);
INSERT INTO "places" VALUES(1,'{"places": []}');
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
COMMIT;
