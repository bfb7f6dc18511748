"""The table device under strain: python -m tests.benchmarks.device kills|flips|presses|latency [COUNT]"""

import argparse
import logging
import random
import statistics
import tempfile
import threading
import time
from dataclasses import replace
from itertools import count, cycle
from pathlib import Path

import cv2

from firmware.config.settings import Settings
from firmware.device.simulated import Simulated
from firmware.device.wiring import Wiring
from firmware.simulator.film import Film
from firmware.store import Store
from firmware.table import Add, Begin
from hardware.gpio import Key
from hardware.panel import SimulatedBus
from scoring import GAMES, Game
from tests.firmware.device.kills import kill_repeatedly
from tests.firmware.device.monkey import thrash
from tests.firmware.device.rig import Rig
from tests.firmware.store.flips import flip_each, random_places, used_folders


def kills(folder, number=1000, seed=1):
    acknowledged, moments = kill_repeatedly(folder, number, seed)
    print(f"{moments.total()} kills, {dict(moments)}: none of {acknowledged} acknowledged lines lost")


def flips(folder, number=1000, seed=1):
    logging.disable(logging.WARNING)
    for used in used_folders(folder, games=12):
        outcomes = flip_each(used, folder / "scratch", random_places(used, number, seed))
        print(f"{number} flips in a {used.name} device's store, {dict(outcomes)}: nothing changed or stopped")


class _Tracebacks(logging.Handler):
    """The device survives a failing tracker, which must not pass for success here."""

    def __init__(self):
        super().__init__()
        self.found = []

    def emit(self, record):
        if record.exc_info:
            self.found.append(self.format(record))


def presses(folder, number=100_000, seed=1):
    tracebacks = _Tracebacks()
    logging.getLogger().addHandler(tracebacks)
    seen = thrash(Rig(folder), number, seed, films=len(GAMES))
    print(f"{number} presses, {len(tracebacks.found)} tracebacks. Steps: {dict(seen.most_common())}")
    if tracebacks.found:
        raise SystemExit("\n".join(set(tracebacks.found)))


class _Relentless:
    """Two photos in turn, so that the reader reads a whole table without a pause."""

    def __init__(self, frames):
        self._frames = cycle(frames)
        self._times = count()
        self.taken = 0

    def take(self, timeout):
        self.taken += 1
        return replace(next(self._frames), time=next(self._times))


def latency(folder, number=1000, seed=1):
    game = Game("muggins", "A, B")
    film = Film(game, seed, rounds=1, shape=(1296, 2304)).stills()
    frames = [frame for frame in film if frame.index in (film.plays[-2].frame, film.plays[-1].frame)]
    arrived = threading.Event()
    camera = _Relentless(frames)
    simulated = Simulated(Settings())
    luck = random.Random(seed)
    with Store(folder) as store:
        bus = SimulatedBus(on_frame=arrived.set)
        wiring = Wiring(simulated.settings, store, bus, simulated.pins.factory, frames=camera)
        for command in (Begin(game), *map(Add, film.truth.events[: _last_play(film.truth) + 1])):
            wiring.device.host.handle(command)
        begun = wiring.device.host.revision
        with wiring.started() as device:
            loop = threading.Thread(target=device.run)
            loop.start()
            time.sleep(3)
            # Two in six store an action: a pass, and its undoing.
            keys = cycle([Key.RIGHT, Key.LEFT, Key.A, Key.CENTRE, Key.DOWN, Key.B])
            delays = []
            for _ in range(number):
                time.sleep(luck.uniform(0.02, 0.05))
                arrived.clear()
                start = time.perf_counter()
                simulated.press(next(keys))
                if not arrived.wait(5):
                    device.stop()
                    raise SystemExit(f"a press changed nothing on {device.display}")
                delays.append(1000 * (time.perf_counter() - start))
            device.stop()
            loop.join()
    cuts = statistics.quantiles(delays, n=100)
    print(
        f"{number} presses, {device.host.revision - begun} of them stored, over {camera.taken} frames read: "
        f"median {cuts[49]:.1f} ms, 99th percentile {cuts[98]:.1f} ms, worst {max(delays):.1f} ms"
    )


def _last_play(game):
    return max(at for at, event in enumerate(game.events) if event.kind == "play")


if __name__ == "__main__":
    benchmarks = {each.__name__: each for each in (kills, flips, presses, latency)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchmark", choices=benchmarks)
    parser.add_argument("count", type=int, nargs="?")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    with tempfile.TemporaryDirectory() as scratch:
        benchmarks[arguments.benchmark](Path(scratch), *filter(None, [arguments.count]), seed=arguments.seed)
