import json
import os
from dataclasses import replace

import pytest
from PIL import Image
from typer.testing import CliRunner

from firmware.cli.app import app
from firmware.doctor import Bench, State, examine
from firmware.store import Store
from hardware.errors import DeviceError, FaultKind
from hardware.gpio import BONNET, SimulatedPins
from hardware.link import SimulatedCable
from hardware.panel import SimulatedBus
from tests.hardware.phone import Phone


class Pi:
    """A sound device, in a folder, with somebody at its buttons."""

    def __init__(self, folder):
        self.folder = folder
        self.now = 0.0
        self.lit = []
        self.bus = SimulatedBus()
        self.pins = SimulatedPins()
        self.cable = SimulatedCable(folder / "port")
        self.wires = {**BONNET, "seat 1": 12}
        self.bench = Bench(
            folder, lambda _: self.bus, lambda: self.pins.factory, lambda: self.now, self._sleep
        )
        self.bench = replace(self.bench, ask=self._press)
        self.cable.plug()
        self.write("proc/device-tree/model", "Raspberry Pi 5 Model B Rev 1.0\0")
        self.write("dev/i2c-1", "")
        self.write("etc/netplan/90-NM-1cdb.yaml", "network:\n  version: 2\n")
        self.write("photos/note.txt", "")
        Image.new("RGB", (64, 48)).save(folder / "photos/1.jpg")
        self.program("vcgencmd", "echo throttled=0x0")
        self.set(camera=folder / "photos")
        Store(folder / "data").close()

    def set(self, camera):
        lines = f'camera.source = "{camera}"\nserial.port = "{self.cable.path}"'
        self.write("settings.toml", f"{lines}\nbuttons.seats = [12]\nbuzzer.pin = 18")

    def write(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text)

    def program(self, name, script):
        self.write(f"bin/{name}", f"#!/bin/sh\n{script}\n")
        (self.folder / "bin" / name).chmod(0o755)

    def _sleep(self, seconds):
        self.now += seconds

    def _press(self, request):
        self.lit.append(self.bus.picture().tobytes())
        if pin := self.wires[request.removeprefix("Press ").partition(",")[0].lower()]:
            self.pins.press(pin)

    def examine(self):
        return {f.check: f for f in examine(self.bench, self.folder / "settings.toml", self.folder / "data")}

    def troubles(self):
        return {check: f"{f.state}: {f.detail}. {f.fix}" for check, f in self.examine().items() if f.fix}


@pytest.fixture
def pi(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setattr("hardware.system.webcams.NODES", tmp_path / "nodes")
    pi = Pi(tmp_path)
    yield pi
    pi.cable.unplug()


def test_a_sound_device_passes_and_its_panel_names_each_button(pi):
    findings = pi.examine()
    assert [check for check, found in findings.items() if found.state is not State.OK] == ["printer"]
    assert findings["camera"].detail == "frames of 64x48"
    assert len(set(pi.lit)) == sum(check.startswith("button ") for check in findings) == 8


def no_pins():
    raise DeviceError(FaultKind.MISSING, "no header")


def damage_store(pi):
    pi.write("data/games.sqlite", "not a database, " * 99)


FAULTS = [
    ("board", lambda pi: pi.write("proc/device-tree/model", "Raspberry Pi 3 Model B"), "Pi 4 or 5"),
    ("power", lambda pi: pi.program("vcgencmd", "echo throttled=0x50005"), "too low. Use the official 27 W"),
    ("power", lambda pi: pi.program("vcgencmd", "echo throttled=0x50000"), "has dropped"),
    ("power", lambda pi: pi.program("vcgencmd", "echo throttled=0x80000"), "warning: heat"),
    ("wifi", lambda pi: pi.write("etc/netplan/90-NM-1cdb.yaml", ""), "is empty. Join the Pi's own network"),
    ("store", damage_store, "kept aside"),
    ("camera", lambda pi: pi.set(camera="pi"), "apt install rpicam-apps-lite"),
    ("camera", lambda pi: (pi.set(camera="pi"), pi.program("rpicam-vid", "exit 255")), "ribbon"),
    ("camera", lambda pi: pi.set(camera="webcam"), "no webcam is plugged in. Plug"),
    ("camera", lambda pi: pi.write("photos/1.jpg", "junk"), "cannot be read"),
    ("panel", lambda pi: pi.bus.unplug(), "press the Bonnet"),
    ("panel", lambda pi: (pi.bus.unplug(), (pi.folder / "dev/i2c-1").unlink()), "I2C is off"),
    ("panel", lambda pi: pi.write("sys/bus/i2c/devices/i2c-1/of_node/clock-frequency", "\0\1\0\0"), "65 kHz"),
    ("serial", lambda pi: pi.cable.unplug(), "Plug it in"),
    (
        "serial",
        lambda pi: pi.write("proc/cmdline", f"console={pi.cable.path.resolve().name},115200"),
        "login",
    ),
    ("button up", lambda pi: pi.wires.update(up=None), "GPIO 17 to ground"),
    ("button seat 1", lambda pi: pi.wires.update({"seat 1": 5}), "GPIO 5, which is set as A"),
    ("buttons", lambda pi: setattr(pi, "bench", replace(pi.bench, pins=no_pins)), "no header"),
]


@pytest.mark.parametrize(("check", "cause", "words"), FAULTS, ids=[words for *_, words in FAULTS])
def test_each_fault_is_told_alone_with_its_fix(pi, check, cause, words):
    cause(pi)
    troubles = pi.troubles()
    assert list(troubles) == [check]
    assert words in troubles[check]


SENSOR_TIMEOUT = """
echo '[0:01:02.1] [811] ERROR RPI pipeline_base.cpp:1357 Camera frontend has timed out!' >&2
echo '[0:01:02.1] [811] ERROR RPI pipeline_base.cpp:1359 Alternatively, try another cable and/or sensor.' >&2
echo 'ERROR: Device timeout detected, attempting a restart!!!' >&2
"""


@pytest.mark.parametrize(("frames", "state"), [(0, "fault"), (40, "warning")])
def test_a_sensor_that_times_out_names_the_ribbon_even_if_it_recovers(pi, frames, state):
    """rpicam-vid never gives up: it starts the sensor again, for ever."""
    send = f"/bin/cat {pi.folder}/photos/1.jpg\n"
    pi.set(camera="pi")
    ready = pi.folder / "ready"
    listing = '[ "$1" = --list-cameras ] && exit\n'
    pi.program("rpicam-vid", f"{listing}{SENSOR_TIMEOUT}{send * frames}: >{ready}; exec /bin/sleep 60")
    pi.bench = replace(pi.bench, sleep=lambda seconds: pi._sleep(seconds * ready.exists()))
    trouble = pi.troubles()["camera"]
    assert trouble.startswith(state)
    assert "the sensor timed out" in trouble
    assert "shorter ribbon" in trouble


def test_a_phone_is_checked_without_telling_its_password(pi):
    with Phone((pi.folder / "photos/1.jpg").read_bytes(), login="anne:s3cret") as phone:
        pi.set(camera=phone.url)
        assert pi.examine()["camera"].detail == "frames of 64x48"
        phone.login = "anne:other"
        trouble = pi.troubles()["camera"]
    assert "refuses the login" in trouble
    assert "s3cret" not in trouble


def test_a_device_that_may_not_be_opened_names_its_group(pi, monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, mode: path.name != "i2c-1")  # Root may open anything.
    assert "group i2c" in pi.troubles()["permissions"]


def test_a_damaged_store_is_left_as_it_is(pi):
    damage_store(pi)
    pi.examine()
    assert (pi.folder / "data/games.sqlite").read_text().startswith("not a database")


def test_the_command_goes_on_after_bad_settings_and_exits_1(pi, monkeypatch):
    monkeypatch.setattr("firmware.doctor.Bench", lambda **_: replace(pi.bench, ask=None))
    words = ["doctor", "--settings", str(pi.folder / "settings.toml"), "--data", str(pi.folder / "data")]
    sound = CliRunner().invoke(app, words)
    assert (sound.exit_code, sound.stdout.splitlines()[-1]) == (0, "No fault was found.")
    pi.write("settings.toml", "\nweb.prot = 1")
    result = CliRunner().invoke(app, [*words, "--json"])
    found = {each["check"]: each for each in map(json.loads, result.stdout.splitlines())}
    assert (result.exit_code, found["panel"]["state"], found["button A"]["state"]) == (1, "ok", "skipped")
    assert "settings.toml:2: unknown key web.prot" in found["settings"]["detail"]
