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
INSERT INTO "actions" VALUES(1,0,0,'Tom: play 6-6','',0);
INSERT INTO "actions" VALUES(1,1,1,'Zoé: pass','',0);
INSERT INTO "actions" VALUES(1,2,2,'Omar: play 6-1 on 6-6','',0);
INSERT INTO "actions" VALUES(1,3,3,'Omar: domino','',0);
INSERT INTO "actions" VALUES(1,4,4,'Inès: hand 5-5 4-3','',0);
INSERT INTO "actions" VALUES(1,5,5,'Tom: hand 3','',0);
INSERT INTO "actions" VALUES(1,6,6,'Zoé: hand 15','',0);
INSERT INTO "actions" VALUES(3,0,0,'Inès: play 5-5','',0);
INSERT INTO "actions" VALUES(3,1,1,'Tom: play 5-2','',0);
INSERT INTO "actions" VALUES(3,2,1,'','',1);
INSERT INTO "actions" VALUES(3,3,1,'Tom: play 5-0','',0);
INSERT INTO "actions" VALUES(3,4,2,'Inès: play 3-0 on 5-0','',0);
INSERT INTO "actions" VALUES(3,5,1,'Tom: play 5-1','Inès: play 3-0 on 5-1',0);
INSERT INTO "actions" VALUES(4,0,0,'start 9-9
Inès: play 9-1
Inès: domino
Tom: hand 0-0 2-1','',0);
CREATE TABLE games (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        game TEXT NOT NULL,
        players TEXT NOT NULL,
        options TEXT NOT NULL,
        started REAL NOT NULL,
        result TEXT NOT NULL,
        imported INTEGER NOT NULL
    );
INSERT INTO "games" VALUES(1,'partners','["In\u00e8s", "Tom", "Zo\u00e9", "Omar"]','{"target": 30, "count": "opponents"}',1798173600.5,'{"game": "partners", "scores": {"In\u00e8s": 0, "Tom": 32, "Zo\u00e9": 0, "Omar": 32}, "rounds": [{"In\u00e8s": 0, "Tom": 32, "Zo\u00e9": 0, "Omar": 32}], "finished": true, "winners": ["Tom", "Omar"], "turn": null}',0);
INSERT INTO "games" VALUES(3,'muggins','["In\u00e8s", "Tom"]','{"target": 60}',1798174800.5,'{"game": "muggins", "scores": {"In\u00e8s": 10, "Tom": 0}, "rounds": [{"In\u00e8s": 10, "Tom": 0}], "finished": false, "winners": [], "turn": "In\u00e8s"}',0);
INSERT INTO "games" VALUES(4,'chicken-foot','["In\u00e8s", "Tom"]','{"rounds": 1, "blank": 25}',1798175400.5,'{"game": "chicken-foot", "scores": {"In\u00e8s": 0, "Tom": 28}, "rounds": [{"In\u00e8s": 0, "Tom": 28}], "finished": true, "winners": ["In\u00e8s"], "turn": null}',1);
CREATE TABLE places (game INTEGER PRIMARY KEY REFERENCES games ON DELETE CASCADE, memory TEXT NOT NULL);
INSERT INTO "places" VALUES(1,'{"places": []}');
INSERT INTO "places" VALUES(3,'{"places": [[[5, 5], [640.5, 360.0, 48.0, 0.0, 0.0, 24.0]]]}');
INSERT INTO "places" VALUES(4,'null');
CREATE TABLE preferences (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO "preferences" VALUES('aim','{"area": [0.1, 0.2, 0.9, 0.8], "focus": 1.25}');
INSERT INTO "preferences" VALUES('confirm','auto');
INSERT INTO "preferences" VALUES('language','fr');
CREATE TABLE standings (
        key TEXT NOT NULL,
        game TEXT NOT NULL,
        player TEXT NOT NULL,
        played INTEGER NOT NULL,
        won INTEGER NOT NULL,
        points REAL NOT NULL,
        PRIMARY KEY (key, game)
    ) WITHOUT ROWID;
INSERT INTO "standings" VALUES('inès','chicken-foot','Inès',1,1,0.0);
INSERT INTO "standings" VALUES('inès','partners','Inès',1,0,0.0);
INSERT INTO "standings" VALUES('omar','partners','Omar',1,1,32.0);
INSERT INTO "standings" VALUES('tom','chicken-foot','Tom',1,0,28.0);
INSERT INTO "standings" VALUES('tom','partners','Tom',1,1,32.0);
INSERT INTO "standings" VALUES('zoé','partners','Zoé',1,0,0.0);
CREATE INDEX played_here ON games (id) WHERE NOT imported;
CREATE INDEX keenest ON standings (played DESC, won DESC);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('games',4);
COMMIT;
