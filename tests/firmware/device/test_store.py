"""A full disk, and the stores of other releases."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from typer.testing import CliRunner

from firmware.camera.viewfinder import Framing
from firmware.cli.app import app
from firmware.config.settings import Confirm
from firmware.store import Archive, Result, Store, StoreError
from firmware.store.folder import generations
from firmware.store.records import record_text
from firmware.tracking import Memory, Tracker
from hardware.gpio import Key
from scoring import read_record
from tests.firmware.device.test_camera import stills
from tests.firmware.store.stores import standings_of
from vision.reading.aiming import Area


class Disk:
    """Makes SQLite fail with `code`, for as long as `failing()`."""

    def __init__(self, monkeypatch):
        self.failing = lambda: False
        self.code = sqlite3.SQLITE_FULL
        self.at = "INTO ledger"  # The last statement of an action, so that the others are rolled back.
        disk = self
        connect = sqlite3.connect

        class Connection(sqlite3.Connection):
            def execute(self, query, *values):
                if disk.at in query and disk.failing():
                    error = sqlite3.OperationalError("simulated")
                    error.sqlite_errorcode = disk.code
                    raise error
                return super().execute(query, *values)

        monkeypatch.setattr(sqlite3, "connect", lambda *a, **k: connect(*a, **k, factory=Connection))


@pytest.fixture
def disk(monkeypatch):
    return Disk(monkeypatch)


def test_a_full_disk_frees_the_reserve_and_then_refuses_every_input(disk, make_rig):
    rig = make_rig(confirm=Confirm.AUTO)
    rig.send("new muggins A, B")
    reserve = rig.folder / "data/reserve"
    assert reserve.stat().st_blocks * 512 >= 8 << 20
    disk.failing = reserve.exists
    rig.send("A: play 6-6")
    assert (rig.banner, reserve.exists()) == ("Disk nearly full", False)

    disk.failing = lambda: True
    assert rig.ask("B: pass") == rig.ask("new block C, D") == "error the disk is full"
    for attempt in (lambda: rig.press(Key.RIGHT), lambda: rig.show(stills()[1])):
        rig.wait(10)
        attempt()
        assert (rig.banner, rig.log) == ("Not saved: the disk is full", ["A: play 6-6"])

    disk.failing = lambda: False
    rig.wait(10)
    rig.restart()
    assert rig.log == ["A: play 6-6", "B: play 6-3 on 6-6"]
    assert reserve.exists()


def rewrite(rig, query):
    rig.store.close()
    with sqlite3.connect(rig.folder / "data/games.sqlite") as db:
        db.execute(query)
    db.close()


def store_line(rig, number, line):
    """As if an earlier release's rules had taken it."""
    game, actions, memory, _ = rig.store.whole(1)
    actions[number] = actions[number]._replace(events=(line,))
    rig.store.save(game, actions, memory)
    for copy in generations(rig.store.folder):
        copy.unlink()


def test_a_log_that_the_rules_now_refuse_still_opens(rig):
    rig.send("new muggins A, B; target=20", "A: play 5-5", "B: play 5-0", "A: play 5-1")
    store_line(rig, 2, "A: play 2-1")
    rig.restart()
    assert (len(rig.log), rig.page.title) == (2, "Illegal: 2-1")
    rig.send("A: adjust 10")
    store_line(rig, 1, "A: play 5-0")
    rig.restart()
    assert rig.state["winners"] == ["A"]


def test_a_second_writer_is_refused(rig):
    with pytest.raises(StoreError, match="another dominoscope"):
        Store(rig.folder / "data")


@pytest.mark.parametrize("command", ["run --simulate --port 0", "history list", "history import none.txt"])
def test_a_later_format_is_refused_in_one_line_and_left_untouched(rig, command):
    rewrite(rig, "PRAGMA user_version = 99")
    file = rig.folder / "data/games.sqlite"
    before = file.read_bytes()
    result = CliRunner().invoke(app, [*command.split(), "--data", str(file.parent)])
    assert (result.exit_code, result.stderr.count("\n"), "later release" in result.stderr) == (1, 1, True)
    assert file.read_bytes() == before


def tables(rig):
    with closing(sqlite3.connect(rig.folder / "data/games.sqlite")) as db:
        return {
            " ".join(sql.split()) for [sql] in db.execute("SELECT sql FROM sqlite_master WHERE sql NOTNULL")
        }


def restart_on(rig, sample):
    new = tables(rig)
    rig.store.close()
    for file in rig.store.folder.iterdir():
        file.unlink()
    with closing(sqlite3.connect(rig.folder / "data/games.sqlite")) as db:
        db.executescript(Path(__file__).with_name(sample).read_text(encoding="utf-8"))
    rig.restart()
    assert tables(rig) == new, "a change to the tables needs a new format"
    assert not rig.store.recoveries


def test_a_store_of_the_first_format_opens_with_all_that_it_holds(rig):
    restart_on(rig, "store-1.sql")
    with closing(sqlite3.connect(rig.folder / "data/before-upgrade-1.sqlite")) as db:
        assert db.execute("SELECT user_version, count(*) FROM pragma_user_version, games").fetchone() == (
            1,
            3,
        )

    archive = Archive(rig.store.folder)
    games = list(archive.every_game())
    assert [(game.id, game.imported) for game in games] == [(4, True), (3, False), (1, False)]
    for game in games:
        assert game.result == Result.of(read_record(record_text(archive, game)))
    assert ("Tom", "partners", 1, 1, 32) in standings_of(archive)
    assert (rig.console.t.language, rig.host.confirm) == ("fr", "auto")
    assert rig.console.viewfinder.framing == Framing(Area(0.1, 0.2, 0.9, 0.8), 1.25)
    assert [play.pips for play in Memory.from_json(rig.host.table.saved.memory.tracker).plays] == [(5, 5)]

    assert rig.held == ["Inès: play 3-0 on 5-1"]
    rig.press(Key.UP, Key.A, Key.A)
    assert rig.log == ["Inès: play 5-5", "Tom: play 5-0", "Inès: play 3-0 on 5-0"]


def test_a_store_of_the_second_format_opens_in_mid_round_with_its_seats(rig):
    restart_on(rig, "store-2.sql")
    archive = Archive(rig.store.folder)
    games = list(archive.every_game())
    assert [game.id for game in games] == [3, 1]
    for game in games:
        assert game.result == Result.of(read_record(record_text(archive, game)))
    assert ("Inès", "muggins", 1, 1, 10) in standings_of(archive)
    assert (rig.console.t.language, rig.console.faults) == ("fr", {})
    assert rig.log[-2:] == ["C: pass", "A: play 2-0 on 5-2"]

    tracker = Tracker(Memory.from_json(rig.host.table.saved.memory.tracker))
    assert tracker.knows_seats(rig.game)
    assert [play.pips for play in tracker.memory().plays] == [(5, 5), (5, 2), (2, 0)]


def test_a_store_of_the_third_format_opens_with_its_renaming_and_its_deletion(rig):
    restart_on(rig, "store-3.sql")
    rematch, first, imported = rig.store.every_game()
    assert (rig.store.series(rematch), rematch.best_of) == ([first, rematch], 3)
    assert (imported.id, str(imported.date), imported.result.team_names) == (3, "2026-11-30", ("Reds", ""))
    assert ("Thomas", "muggins", 1, 0, 0) in standings_of(rig.store)
    assert (rig.console.t.language, list(rig.host.tables)) == ("fr", ["Club"])
    assert rig.log == ["Inès: play 5-5", "Thomas: play 5-0"]


def test_a_reserve_that_cannot_be_written_is_not_a_full_disk(rig, monkeypatch):
    def refuse(*_):  # File modes would not stop a test that runs as root.
        raise PermissionError

    reserve = rig.store.folder / "reserve"
    monkeypatch.setattr("os.posix_fallocate", refuse)
    rig.restart()
    assert (rig.console.faults, reserve.exists()) == ({}, True)
