"""Frames that are kept of corrections, and the report that bundles them."""

import json
import logging
import os
import zipfile
from functools import cache

import numpy as np
import pytest
from typer.testing import CliRunner

from firmware.camera.kept_frames import kept_pictures
from firmware.cli.app import app
from firmware.device import logbook
from firmware.simulator.disturbances import Disturbance
from firmware.simulator.film import Film
from hardware.camera import Address
from hardware.gpio import Key
from scoring import Game, read_record
from vision.reading.pictures import load_picture


@cache
def frames():
    plays = ["A: play 6-6", "B: play 6-3", "A: play 3-2"]
    film = Film(Game("draw", ["A", "B"]), 1, events=plays, disturbances=Disturbance.NONE).stills()
    every = list(film)
    return [every[play.frame] for play in film.plays]


def play(rig, count):
    rig.send("new draw A, B")
    rig.choose("A")
    for frame in frames()[:count]:
        rig.show(frame)


def correct(rig, *halves):
    rig.press(Key.B)
    rig.choose(*halves)


def notes(rig):
    return [json.loads(path.with_suffix(".json").read_text()) for path in kept_pictures(rig.folder / "data")]


def test_no_frame_is_kept_unless_asked_for(rig):
    play(rig, 2)
    correct(rig, "4", "6")
    assert (rig.log[-1], notes(rig)) == ("B: play 6-4 on 6-6", [])


def test_a_late_correction_keeps_the_frame_of_its_tile_and_nothing_else_keeps_one(make_rig):
    rig = make_rig(keep_corrected_mb=5)
    play(rig, 3)
    rig.press(Key.A, Key.LEFT, Key.A, Key.A, Key.RIGHT)  # Confirm, undo, confirm again, pass.
    assert notes(rig) == []
    rig.menu("Correct a play")
    rig.pick_row("6-3")
    rig.choose("Correct it", "2", "6")
    rig.press(Key.A)
    assert [(note["game"], note["event"], note["read"]) for note in notes(rig)] == [(1, 2, ["6-3"])]
    kept = load_picture(kept_pictures(rig.folder / "data")[0]).pixels.astype(int)
    assert np.argmin([np.square(kept - frame.data).sum() for frame in frames()]) == 1


def test_the_oldest_frames_make_room(make_rig):
    rig = make_rig(keep_corrected_mb=1)
    folder = rig.folder / "data/frames"
    folder.mkdir()
    for number, size in ((1, 10), (2, 990_000), (3, 9_000)):
        (folder / f"{number:06}.jpg").write_bytes(bytes(size))
    play(rig, 1)
    rig.menu("Ignore the reading")
    assert sorted(path.name for path in folder.iterdir()) == ["000003.jpg", "000004.jpg", "000004.json"]
    assert sum(path.stat().st_size for path in folder.iterdir()) <= 1_000_000


def test_a_frame_that_cannot_be_kept_costs_the_game_nothing(make_rig, caplog):
    rig = make_rig(keep_corrected_mb=1)
    (rig.folder / "data/frames").touch()
    play(rig, 2)
    correct(rig, "4", "6")
    assert (rig.log[-1], rig.console.faults) == ("B: play 6-4 on 6-6", {})
    assert "was not kept" in caplog.text


@pytest.fixture
def report(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    (tmp_path / "my.toml").write_text("a mistake")

    def run(data):
        words = ["report", tmp_path / "bug.zip", "--data", data, "--settings", tmp_path / "my.toml"]
        return CliRunner().invoke(app, list(map(str, words)))

    return run


def test_a_report_bundles_frames_records_and_log_while_the_device_runs(make_rig, report, tmp_path):
    (tmp_path / "journalctl").write_text('#!/bin/sh\necho "camera: lost ($1)"\n')
    (tmp_path / "journalctl").chmod(0o755)
    (tmp_path / "my.toml").write_text("[camera]\nkeep_corrected_mb = 5")
    rig = make_rig(keep_corrected_mb=5)
    play(rig, 2)
    correct(rig, "4", "6")
    log = rig.log
    rig.send("new block C, D", "new bergen Zoé, Tom")
    result = report(rig.folder / "data")
    assert (result.exit_code, result.stdout) == (0, f"{tmp_path / 'bug.zip'}\n")
    with zipfile.ZipFile(tmp_path / "bug.zip") as bundle:
        names = "frames/000001.jpg frames/000001.json games/1.txt games/3.txt log.txt settings.toml about.txt"
        assert bundle.namelist() == names.split()
        assert list(map(str, read_record(bundle.read("games/1.txt")).events)) == log
        assert json.loads(bundle.read("frames/000001.json"))["instead"] == log[-1:]
        assert bundle.read("log.txt") == b"camera: lost (--unit=dominoscope)\n"


def test_a_report_says_what_it_lacks_and_replaces_no_file(report, tmp_path):
    (tmp_path / "games.sqlite").write_text("not a database, " * 99)
    assert report(tmp_path).exit_code == 0
    before = (tmp_path / "bug.zip").read_bytes()
    with zipfile.ZipFile(tmp_path / "bug.zip") as bundle:
        about = bundle.read("about.txt").decode()
    assert ("Left out the record: cannot read" in about, "Left out the log" in about) == (True, True)
    assert ("Left out the settings" in about, "a mistake" in about) == (True, False)
    again = report(tmp_path)
    assert (again.exit_code, again.stderr.count("\n"), (tmp_path / "bug.zip").read_bytes()) == (1, 1, before)


def test_after_a_power_cut_the_report_has_our_own_capped_log_and_no_password(report, tmp_path, monkeypatch):
    address = "http://anne:s3cret@127.0.0.1:8080/video"
    data = tmp_path / "data"
    synced = []
    monkeypatch.setattr(os, "fsync", lambda file: synced.append(os.fstat(file).st_size))
    (tmp_path / "my.toml").write_text(f'[camera]\nsource = "{address}"\nwidth = 1280\n', encoding="utf-16")
    log = logging.getLogger("hardware.camera")
    with logbook.logbook(data):
        log.info("there is no folder yet")
        data.mkdir()
        for number in range(300):
            log.info("fault %d of %s %s", number, Address.parse(address), "and so on " * 300)
        assert synced[-1] == (data / "device.log").stat().st_size
        assert report(data).exit_code == 0
    assert 1 < sum(file.stat().st_size for file in data.iterdir()) / logbook.LARGEST <= 2
    with zipfile.ZipFile(tmp_path / "bug.zip") as bundle:
        files = {name: bundle.read(name).decode() for name in bundle.namelist()}
    assert "fault 299 of http://127.0.0.1:8080" in files["device.log"]
    assert ("fault" in files["device.log.1"], "width = 1280" in files["settings.toml"]) == (True, True)
    assert [name for name, text in files.items() if "s3cret" in text] == []


def test_a_report_is_its_owners_alone(report, tmp_path):
    assert report(tmp_path / "data").exit_code == 0
    assert (tmp_path / "bug.zip").stat().st_mode & 0o077 == 0
