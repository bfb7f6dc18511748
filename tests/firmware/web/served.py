"""A whole device on simulated hardware, with its threads and its page, and a client for it."""

import json
import queue
import threading
import time
from contextlib import ExitStack, closing, suppress
from functools import partial
from http.client import HTTPConnection
from typing import NamedTuple

from firmware.config.settings import Settings
from firmware.device.simulated import Simulated
from firmware.device.site import page_served
from firmware.device.wiring import Wiring
from firmware.store import Store
from firmware.table import Add
from tests.firmware.device import fingers
from tests.firmware.device.rig import Clock
from tests.firmware.web.taps import key_of

HUNG_SECONDS = 60


def until(condition):
    """Wait for another thread. The limit only ends a test that has hung."""
    limit = time.monotonic() + HUNG_SECONDS
    while not (result := condition()):
        assert time.monotonic() < limit
        time.sleep(0.005)
    return result


class Answer(NamedTuple):
    status: int
    body: bytes
    headers: object

    @property
    def json(self):
        return json.loads(self.body)


class RunningClock(Clock):
    """It runs by itself, and can still be put forward."""

    def __call__(self):
        return self.now + time.monotonic()


class Camera:
    def __init__(self):
        self.frames = queue.Queue()

    def take(self, timeout):
        with suppress(queue.Empty):
            return self.frames.get(timeout=min(timeout, 0.02))


class Client:
    cookie = ""

    def __init__(self, port):
        self.port = port
        self.url = f"http://127.0.0.1:{port}/"

    def send(self, method, path, body=None, **headers):
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=HUNG_SECONDS)) as connection:
            body = json.dumps(body) if isinstance(body, dict) else body
            connection.request(method, path, body, {"Cookie": self.cookie, **headers})
            response = connection.getresponse()
            return Answer(response.status, response.read(), response.headers)

    def get(self, path, **headers):
        return self.send("GET", path, **headers)

    def command(self, **fields):
        return self.send("POST", "/api/command", fields)

    def take(self, label, *answers, player=None):
        return self.command(key=key_of(self.table(), label, player), answers=answers)

    def tables(self, language="en"):
        """What an open page is sent."""
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=HUNG_SECONDS)) as connection:
            connection.request("GET", f"/api/live?lang={language}")
            for line in connection.getresponse():
                if line.startswith(b"data: "):
                    yield json.loads(line[6:])

    def table(self, language="en"):
        with closing(self.tables(language)) as tables:
            return next(tables)


class Served(Client):
    """Without `bench` it is served as on a Pi: locked, and with no workbench. Its time passes by `wait`."""

    def __init__(
        self, folder, *, bench=False, panel=True, port=0, camera=None, running_clock=False, **settings
    ):
        self.simulated = Simulated(Settings(camera=camera, **settings))
        self.camera = Camera()
        self.clock = RunningClock() if running_clock else Clock()
        frames = None if camera else self.camera
        with ExitStack() as stack:
            pins = stack.enter_context(closing(self.simulated.pins.factory))
            store = stack.enter_context(Store(folder))
            self.store = store
            self.wiring = Wiring(
                self.simulated.settings, store, self.simulated.bus, pins, frames=frames, clock=self.clock
            )
            self.device = stack.enter_context(self.wiring.started())
            served = page_served(
                self.wiring, "127.0.0.1", port, self.simulated if bench else None, panel=panel
            )
            self.pairing = stack.enter_context(served)
            loop = threading.Thread(target=self.device.run)
            loop.start()
            stack.callback(loop.join)
            stack.callback(self.device.stop)
            self.close = stack.pop_all().close
        super().__init__(self.pairing.port)

    def on_loop(self, work):
        return self.device.ask(work).result(HUNG_SECONDS)

    def wait(self, seconds):
        self.clock.now += seconds
        self.on_loop(lambda: None)

    def play(self, game, players, *lines, options=()):
        assert self.command(game=game, players=players, options=list(options)).status == 200
        self.add(*lines)

    def add(self, *lines):
        for line in lines:
            assert self.on_loop(partial(self.device.host.handle, Add(line))).refusal is None, line

    def press(self, *keys):
        for key in keys:
            self.clock.now += 1
            self.simulated.press(key)
            self.on_loop(lambda: None)

    def choose(self, label):
        keys = fingers.choose(self.device, label)
        while key := self.on_loop(lambda: next(keys, None)):
            self.press(key)

    def unlock(self):
        answer = self.send("POST", "/api/unlock", {"pin": self.pairing.secret.pin})
        self.cookie = answer.headers["Set-Cookie"].partition(";")[0]
        return self

    @property
    def scanned(self):
        return f"{self.url}#{self.pairing.secret.key}"

    def show(self, frame):
        self.camera.frames.put(frame)
        until(lambda: self.wiring.worker.latest and self.wiring.worker.latest[0].frame is frame)

    @property
    def log(self):
        return [str(event) for event in self.device.view.prompt.game.events]
