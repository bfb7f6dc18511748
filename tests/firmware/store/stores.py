"""A store of whole dealt games, and ways to damage one."""

import json
import random
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

from firmware.simulator.dealer import deal_game
from firmware.store import Action, Archive, Result, Store, StoredGame, TableMemory, tables
from scoring import GAMES, Game
from tests.tables import brief_options

PAGE = 4096
NAMES = ("Inès", "Bob", "Zoé", "Omar", "E", "F", "G", "H")
SAMPLES = Path(__file__).parents[1] / "device"


def add(store, game, events):
    """As the device stores a game: one action an event."""
    number = store.next_id()
    setup = game.traits.id, game.players, game.chosen_options
    store.save(StoredGame(number, *setup, 1e9 + number + random.random(), Result.of(game)), [])
    play_on(store, number, events)
    return number


def play_on(store, number, events):
    stored, actions, *_ = store.whole(number)
    lines = [line for action in actions for line in action.events] + [str(event) for event in events]
    result = Result.of(stored.before_its_first_event().after(*lines))
    actions = [Action(at, (line,)) for at, line in enumerate(lines)]
    store.save(replace(stored, result=result), actions, TableMemory(openers={0: stored.players[0]}))


def fill(folder, games=8):
    with Store(folder) as store:
        for seed, rules in enumerate(islice(cycle(GAMES.values()), games)):
            game = Game(rules, NAMES[: min(rules.traits.deal)], brief_options(rules.traits.id))
            add(store, game, list(deal_game(game, seed)))
        store.prefer("language", "fr")
    return folder


def clone(folder, other):
    """Of a folder that is in use, it is what a kill leaves."""
    shutil.rmtree(other, ignore_errors=True)
    return shutil.copytree(folder, other, ignore=shutil.ignore_patterns("reserve", "*-shm", "*.part*"))


def sample(folder, version):
    """A store as that format's release wrote it."""
    folder.mkdir(exist_ok=True)
    with closing(sqlite3.connect(folder / "games.sqlite")) as db:
        db.executescript((SAMPLES / f"store-{version}.sql").read_text(encoding="utf-8"))
    return folder


def rewrite_in_format_2(folder):
    """The same games, as they would be before an upgrade."""
    games, _, preferences = contents(folder)
    for file in folder.glob("*.sqlite*"):
        file.unlink()
    with closing(sqlite3.connect(sample(folder, 2) / "games.sqlite")) as db, db:
        for table in ("games", "actions", "places", "deleted", "preferences", "sqlite_sequence"):
            db.execute(f"DELETE FROM {table}")
        db.executemany("INSERT INTO preferences VALUES (?, ?)", preferences.items())
        for game, actions, memory, _ in games:
            setup = game.game, json.dumps(game.players), json.dumps(game.options)
            result = {name: value for name, value in game.summary().items() if not name.startswith("team")}
            row = game.id, *setup, game.started, json.dumps(result), game.imported
            db.execute("INSERT INTO games VALUES (?, ?, ?, ?, ?, ?, ?)", row)
            rows = [(game.id, number, *tables.action_row(action)) for number, action in enumerate(actions)]
            db.executemany("INSERT INTO actions VALUES (?, ?, ?, ?, ?, ?)", rows)
            db.execute("INSERT INTO places VALUES (?, ?)", (game.id, memory.as_json()))


def contents(folder):
    return contents_of(Archive(folder))


def contents_of(archive):
    games = [archive.whole(game.id) for game in archive.every_game()]
    return sorted(games, key=lambda whole: whole.game.id), standings_of(archive), archive.preferences()


def standings_of(archive):
    return [
        (each.name, each.kind.game, each.played, each.won, each.average)
        for each in archive.standings().players
    ]


def execute(file, statement):
    with closing(sqlite3.connect(file)) as db, db:
        db.execute(statement)


def zero_table(file, table):
    with closing(sqlite3.connect(file)) as db:
        [page] = db.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", (table,)).fetchone()
    with file.open("r+b") as stream:
        stream.seek(PAGE * (page - 1))
        stream.write(bytes(PAGE))


def flip(file, bit):
    data = bytearray(file.read_bytes())
    data[bit // 8] ^= 1 << bit % 8
    file.write_bytes(data)


def damages(sound):
    """By name, the file with each page zeroed or filled with noise, cut short, or gone (None)."""
    for at in range(0, len(sound), PAGE):
        yield f"zeros at {at}", sound[:at] + bytes(PAGE) + sound[at + PAGE :]
        yield f"noise at {at}", sound[:at] + random.Random(at).randbytes(PAGE) + sound[at + PAGE :]
    for size in (0, 50, PAGE, len(sound) // 2, len(sound) - PAGE, len(sound) - 1000):
        yield f"cut at {size}", sound[:size]
    yield "deleted", None


def spoil(file, data):
    if data is None:
        file.unlink()
    else:
        file.write_bytes(data)
