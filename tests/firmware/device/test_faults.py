"""Devices that go and come back, a damaged store and a full disk."""

import sqlite3

import cv2
import numpy as np
import pytest

from firmware.device.settings import Confirm, Settings
from firmware.store import Store, StoreError
from hardware.camera import Frame
from hardware.gpio import Key
from tests.firmware.device.test_camera import stills


def banners(rig):
    seen = set()
    for _ in range(30):
        rig.wait(1)
        seen.add(rig.banner)
    return seen - {""}


def test_camera_panel_and_port_may_be_missing_fail_and_come_back(make_rig, tmp_path):
    folder = tmp_path / "camera"
    rig = make_rig(plugged=False, camera=str(folder), confirm=Confirm.AUTO)
    rig.choose("New game", "Muggins", "Continue", "Start", "Seat 1")
    assert set(rig.state["faults"]) == {"camera", "panel", "serial"}
    assert banners(rig) == {"No camera", "No panel", "No serial link"}

    def plug(count):
        folder.mkdir(exist_ok=True)
        for number, frame in enumerate(stills()[:count]):
            data = (
                frame.data if isinstance(frame.data, bytes) else cv2.imencode(".jpg", frame.data)[1].tobytes()
            )
            (folder / f"{number}.jpg").write_bytes(data)
        rig.bus.plug()
        rig.cable.plug()
        rig.wait(2.1)
        assert "faults" not in rig.state
        assert rig.bus.picture().tobytes() == rig.device.view.picture.tobytes()

    plug(4)
    assert len(rig.log) == 1
    rig.bus.unplug()
    rig.cable.unplug()
    for picture in folder.iterdir():
        picture.unlink()
    rig.wait(2.1)
    assert set(rig.state["faults"]) == {"camera", "panel", "serial"}
    rig.press(Key.RIGHT)
    assert rig.log[-1].endswith("pass")
    plug(4)
    for _ in range(3):
        rig.wait(2.1)
    assert len(rig.game.table) == 4
    assert rig.ask("undo") == "ok"


def test_a_bad_frame_is_a_fault_until_a_good_one(rig):
    rig.send("new muggins A, B")
    rig.show(Frame(0, "bad", b"not a picture", still=True))
    assert rig.banner == "Unreadable picture"
    rig.show(Frame(1, "good", np.zeros((240, 320, 3), np.uint8), still=True))
    assert "faults" not in rig.state


@pytest.mark.parametrize("start", [0, 4096])
def test_a_damaged_store_is_named_kept_and_replaced(rig, start, caplog):
    rig.send("new muggins A, B", "A: play 5-5")
    rig.store.close()
    file = rig.folder / "data/games.sqlite"
    good = file.read_bytes()
    file.write_bytes(good[:start] + b"\xff" * (len(good) - start))
    damaged = file.read_bytes()
    rig.restart()
    assert (rig.folder / "data/damaged-1.sqlite").read_bytes() == damaged
    assert "damaged-1.sqlite" in rig.page.lines[-1]
    assert "damaged-1.sqlite" in caplog.text
    assert rig.device.view.state is None
    rig.send("new block A, B")


class Disk:
    """Makes SQLite's writes fail with `code`, for as long as `failing()`."""

    def __init__(self, monkeypatch):
        self.failing, self.code = lambda: False, sqlite3.SQLITE_FULL
        disk, connect = self, sqlite3.connect

        class Connection(sqlite3.Connection):
            def execute(self, query, *values):
                # The last statement of an action, so that the others have to be rolled back.
                if "INTO places" in query and disk.failing():
                    error = sqlite3.OperationalError("simulated")
                    error.sqlite_errorcode = disk.code
                    raise error
                return super().execute(query, *values)

        monkeypatch.setattr(sqlite3, "connect", lambda *a, **k: connect(*a, **k, factory=Connection))


@pytest.fixture
def disk(monkeypatch):
    return Disk(monkeypatch)


def test_damage_in_mid_game_loses_none_of_that_game(disk, rig):
    rig.send("new muggins A, B", "A: play 5-5")
    disk.failing, disk.code = lambda: not rig.store.set_aside, sqlite3.SQLITE_CORRUPT
    rig.send("B: play 5-0")
    assert rig.page.title == "Damaged store"
    disk.failing = lambda: False
    rig.restart()
    assert rig.log == ["A: play 5-5", "B: play 5-0"]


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


def test_a_log_that_the_rules_now_refuse_still_opens(rig):
    rig.send("new muggins A, B; target=20", "A: play 5-5", "B: play 5-0", "A: play 5-1")
    rewrite(rig, "UPDATE actions SET events = 'A: play 2-1' WHERE number = 2")
    rig.restart()
    assert (len(rig.log), rig.page.title) == (2, "Illegal: 2-1")
    rig.send("A: adjust 10")
    rewrite(rig, "UPDATE actions SET events = 'A: play 5-0' WHERE number = 1")
    rig.restart()
    assert rig.state["winners"] == ["A"]


def test_a_later_format_is_refused_untouched_and_so_is_a_second_writer(rig):
    with pytest.raises(StoreError, match="another dominoscope"):
        Store(rig.folder / "data")
    rewrite(rig, "PRAGMA user_version = 99")
    before = (rig.folder / "data/games.sqlite").read_bytes()
    with pytest.raises(StoreError, match="later release"):
        Store(rig.folder / "data")
    assert (rig.folder / "data/games.sqlite").read_bytes() == before


def test_a_store_of_the_first_format_opens(rig, request):
    rig.store.close()
    (rig.folder / "data/games.sqlite").unlink()
    with sqlite3.connect(rig.folder / "data/games.sqlite") as db:
        db.executescript((request.path.parent / "store-1.sql").read_text(encoding="utf-8"))
    db.close()
    rig.restart()
    assert rig.state["scores"] == {"Inès": 10, "Tom": 10}
    rig.press(Key.LEFT, Key.A)
    assert rig.state["scores"] == {"Inès": 10, "Tom": 0}


def test_a_reserve_that_cannot_be_written_is_not_a_full_disk(rig, monkeypatch):
    def refuse(*_):  # File modes would not stop a test that runs as root.
        raise PermissionError

    reserve = rig.store.folder / "reserve"
    monkeypatch.setattr("os.posix_fallocate", refuse)
    rig.restart()
    assert (rig.console.faults, reserve.exists()) == ({}, True)


def test_the_simulated_seats_and_buzzer_leave_the_keys_their_pins(make_rig):
    rig = make_rig(buttons=dict(zip(Settings().buttons, (12, 13, 16, 18, 19, 20, 21), strict=True)))
    rig.send("new draw A, B")
    rig.press(2)
    assert (rig.console.faults, rig.keeper.opener) == ({}, "B")
    assert len(rig.simulated.settings.seat_buttons) == 8
