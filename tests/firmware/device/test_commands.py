"""`run` and `demo` as real processes, and the endurance checks at a small size."""

import io
import json
import os
import pty
import re
import select
import socket
import subprocess
import time
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

import pytest
from PIL import Image

from scoring import GAMES
from tests.firmware.device.kills import kill_repeatedly
from tests.firmware.device.monkey import PRESSES_A_GAME, thrash
from tests.firmware.device.process import COMMAND, Running
from tests.firmware.web.served import Client


def call(*arguments):
    return subprocess.run(
        [*COMMAND, *map(str, arguments)],
        capture_output=True,
        text=True,
        timeout=300,
        stdin=subprocess.DEVNULL,
    )


def test_run_serves_the_game_that_the_cable_plays_and_stops_cleanly(tmp_path):
    with Running(tmp_path) as device:
        assert device.get("/api/game")[0] == 404
        assert [device.ask(line) for line in ("new muggins <b>Zoé, Tom", "<b>zoé: play 5-5")] == ["ok", "ok"]
        assert json.loads(device.get("/api/game")[1])["scores"] == {"<b>Zoé": 10, "Tom": 0}
        picture = Image.open(io.BytesIO(device.get("/oled.png")[1]))
        assert (picture.size, picture.getextrema()) == ((128, 64), (0, 255))
        assert b"<title>Dominoscope" in device.get("/")[1]
        assert (device.get("/nothing")[0], device.get("/api/game", "POST")[0]) == (404, 405)
        device.process.terminate()
        assert (device.process.wait(60), device.process.stderr.read()) == (0, "")


def test_a_device_that_cannot_start_says_why_in_one_line(tmp_path):
    (tmp_path / "file").touch()
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for flags, cause in [
            (("--data", tmp_path / "file", "--port", 0), "not a folder"),
            (("--data", tmp_path, "--port", taken.getsockname()[1]), "already in use"),
        ]:
            result = call("run", "--simulate", *flags)
            assert (result.returncode, result.stderr.count("\n")) == (1, 1)
            assert cause in result.stderr


def test_the_keyboard_is_the_buttons_down_to_a_shutdown(tmp_path):
    ours, theirs = pty.openpty()
    command = [*COMMAND, "run", "--simulate", "--port", "0", "--data", tmp_path]
    with subprocess.Popen(
        command, stdin=theirs, stdout=theirs, env=os.environ | {"TERM": "xterm"}
    ) as process:
        try:
            shown = b""
            typed = False
            for _ in range(1200):
                shown += os.read(ours, 1 << 16) if select.select([ours], [], [], 0.05)[0] else b""
                if not typed and shown.count(b"q = quit") > 2:
                    typed = bool(os.write(ours, b"\x1b[A \n"))
                if process.poll() is not None:
                    break
            assert process.poll() == 0
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)


def test_the_demo_scores_its_film_with_no_terminal():
    result = call("demo", "--seed", 1, "--speed", 0, "--game", "block")
    assert (result.returncode, result.stderr.count("\n")) == (0, 1), result.stderr
    assert result.stdout.endswith("wins.\n")
    assert "⣿" in result.stdout


@pytest.mark.slow
def test_a_demo_that_stays_serves_its_finished_game_until_it_is_stopped(tmp_path):
    command = [*COMMAND, "demo", "--stay", "--seed", "1", "--speed", "0", "--game", "block"]
    with (
        (tmp_path / "out").open("w") as out,
        subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=out, stderr=subprocess.PIPE) as process,
    ):
        try:
            address = re.search(r"http://\S+", process.stderr.readline().decode())[0]

            def finished():
                with build_opener(ProxyHandler({})).open(f"{address}api/game", timeout=60) as response:
                    return json.load(response)["finished"]

            assert Client(urlsplit(address).port).get("/api/setup").json["camera"]
            limit = time.monotonic() + 300
            while not finished():
                assert time.monotonic() < limit
                time.sleep(0.2)
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(2)
            assert finished()
            process.terminate()
            assert (process.wait(60), process.stderr.read()) == (0, b"")
        finally:
            process.kill()
    assert (tmp_path / "out").read_bytes().endswith(b"wins.\n")


@pytest.mark.parametrize("flags", [("--game", "chess"), ("--speed", "-1")])
def test_a_wrong_demo_call_exits_2(flags):
    assert call("demo", *flags).returncode == 2


def test_kills_lose_no_acknowledged_event(tmp_path):
    kill_repeatedly(tmp_path, kills=8, seed=1)


@pytest.mark.slow
def test_random_presses_frames_and_noise_break_nothing(rig):
    seen = thrash(rig, presses=PRESSES_A_GAME * len(GAMES), seed=1, films=1)
    assert set(GAMES) | {"Turn", "Hands", "Totals", "Winner", "Menu", "Pad", "Number"} <= set(seen)
