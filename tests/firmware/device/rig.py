"""The whole device on simulated hardware and a fake clock, with no thread but the test's."""

import json
from dataclasses import replace

import cv2
import numpy as np

from firmware.config.settings import Settings
from firmware.device.simulated import Simulated
from firmware.device.wiring import Wiring
from firmware.panel.reviewing import Reviewing
from firmware.panel.rounds import Totals
from firmware.store import Store
from firmware.table import Add, Begin, Topic
from hardware.gpio import Key
from hardware.link import SimulatedCable
from hardware.network import Credentials, Hotspot, SimulatedNmcli
from scoring import Kind
from tests.firmware.device import fingers

CREDENTIALS = Credentials("Dominoscope-7K2M", "k7m2xq9tp4hw")


def scanned(picture):
    """What a phone reads in a picture of the panel."""
    pixels = np.pad(np.asarray(picture.convert("L")), 8).repeat(6, 0).repeat(6, 1)
    return cv2.QRCodeDetectorAruco().detectAndDecode(pixels)[0]


class Clock:
    now = 1000.0

    def __call__(self):
        return self.now


class Tripod:
    """A camera that shows whatever frame it is handed."""

    frame = None

    def take(self, timeout):
        frame = self.frame
        self.frame = None
        return frame


class Rig:
    def __init__(self, folder, *, plugged=True, wifi=False, **settings):
        self.folder = folder
        self.clock = Clock()
        self.presses = 0
        self._last = None
        self.nmcli = SimulatedNmcli(self.clock) if wifi else None
        self.cable = SimulatedCable(folder / "serial")
        self._settings = replace(Settings(camera=None, serial=str(self.cable.path)), **settings)
        if plugged:
            self.cable.plug()
        self._start(plugged)

    def _start(self, plugged=True):
        self.simulated = Simulated(self._settings)
        self.store = Store(self.folder / "data")
        self.tripod = Tripod()
        self.bus = self.simulated.bus
        if not plugged:
            self.bus.unplug()
        frames = None if self._settings.camera else self.tripod
        pins = self.simulated.pins.factory
        hotspot = self.nmcli and Hotspot(CREDENTIALS, self.nmcli, clock=self.clock)
        self.wiring = Wiring(
            self.simulated.settings,
            self.store,
            self.bus,
            pins,
            frames=frames,
            hotspot=hotspot,
            clock=self.clock,
        )
        self.device = self.wiring.device
        self.host = self.device.host
        self.console = self.device.console
        self.settle()

    def _stop(self):
        for driver in self.wiring.drivers:
            driver.close()
        self.simulated.pins.factory.close()
        self.store.close()

    def restart(self):
        self._stop()
        self._start()

    def close(self):
        self._stop()
        self.cable.unplug()

    def settle(self):
        for _ in range(2):
            for driver in self.wiring.drivers:
                driver.poll()
            self.wiring.worker.poll()
            while self.device.step():
                pass
        self.wiring.panel.poll()

    def wait(self, seconds):
        self.clock.now += seconds
        self.settle()

    def press(self, *buttons):
        self.do(buttons)

    def do(self, buttons):
        """No two presses of one button come as quickly as a slip of the finger."""
        for button in buttons:
            if button == self._last:
                self.clock.now += 0.5
            self._last = button
            self.simulated.press(button)
            self.presses += 1
            self.settle()

    def command(self, command):
        assert self.host.handle(command).refusal is None
        self.settle()

    def begin(self, game, *events):
        self.command(Begin(game))
        for event in events:
            assert self.host.handle(Add(event)).refusal is None
        self.settle()

    def choose(self, *labels):
        for label in labels:
            self.do(fingers.choose(self.device, label))

    def menu(self, *labels):
        self.press(
            Key.CENTRE if ("●", self.console.t("Menu")) in self.page.keys + self.page.arrows else Key.B
        )
        self.choose(*labels)

    def agree(self):
        """Say yes to what a correction would do, if that is asked."""
        if isinstance(self.console.top, Reviewing):
            self.press(Key.A)

    def pick_row(self, value):
        """Choose the row of a list whose value begins so."""
        while not self.page.rows[self.page.cursor][1].startswith(value):
            self.press(Key.DOWN)
        self.press(Key.A)

    def turn_to(self, value):
        """Push right until the row under the cursor has this value."""
        for _ in range(60):
            if self.page.rows[self.page.cursor][1] == value:
                return
            self.press(Key.RIGHT)
        raise AssertionError(f"{value} is not offered")

    def ask(self, line):
        """Send a line down the cable, and return the reply."""
        self.cable.read()
        self.cable.write((line if isinstance(line, bytes) else line.encode()) + b"\n")
        self.heard = []
        received = b""
        for _ in range(10_000):  # A pseudo-terminal hands bytes over in its own time.
            self.settle()
            chunk = self.cable.read()
            received += chunk
            self.heard = received.decode().splitlines()
            replies = [heard for heard in self.heard if not heard.startswith("state ")]
            if replies and not chunk and received.endswith(b"\n"):
                return replies[0]
        raise AssertionError(f"no reply to {line!r}")

    def send(self, *lines):
        for line in lines:
            assert self.ask(line) == "ok", line

    def show(self, frame):
        self.tripod.frame = frame
        self.wait(0.2)

    def enter(self, event):
        """Any event of a dealt game, on the buttons alone."""
        if isinstance(self.console.front, Totals):
            self.press(Key.A)
        if self.topic is Topic.OPENER:
            self.choose(event.player)
        if event.kind is Kind.START and self.game.double_due:
            self.press(Key.A)
        elif event.kind in (Kind.PLAY, Kind.START, Kind.DEAL):
            self.press(Key.A)
            for tile in event.tiles:
                self.do(fingers.enter_tile(self.device, tile))
            if self.console.stack:
                self.place(event)
        elif event.kind is Kind.REMOVE:
            self.press(Key.A)
            self.choose(" ".join(map(str, event.tiles)))
        elif event.kind is Kind.HAND:
            self.press(Key.A)
            tens, ones = divmod(self.game.hand_value(event), 10)
            self.press(*[Key.RIGHT] * tens, *[Key.UP] * ones, Key.A)
        else:
            self.do(fingers.report(self.device, event))
            self.wait(self._settings.grace_seconds)

    def place(self, play):
        ends = [end for end in self.game.ends if end.tile == play.on]
        labels = [f"{play.on} {end.owner or ''}".strip() for end in ends] or [str(play.on)]
        for _ in range(8):
            if keys := [key for key, label in self.page.labels if label in labels]:
                return self.press(keys[0])
            self.press(Key.A)
        raise AssertionError(f"no place for {play}")

    @property
    def prompt(self):
        return self.host.prompt

    @property
    def topic(self):
        return self.prompt and self.prompt.question and self.prompt.question.topic

    @property
    def reading(self):
        """What the camera shows next, unless it is only a guess."""
        return self.prompt.question and self.prompt.reading

    @property
    def held(self):
        actions = self.host.table.saved.actions
        return list(actions[-1].held) if actions else []

    @property
    def game(self):
        return self.prompt.game

    @property
    def log(self):
        return [str(event) for event in self.game.events]

    @property
    def page(self):
        return self.device.display.page

    @property
    def banner(self):
        return self.device.display.banner

    @property
    def state(self):
        return json.loads(self.device.view.state)
