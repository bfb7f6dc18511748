"""The device's own frame worker on a modelled Pi 4: python -m tests.benchmarks.pi [--videos FILM...]

Each piece of work is really done, and its processor time is scaled to a Pi's as `pi_speed` says. The worker,
its reading thread and the camera have a core each, and the table has the fourth. A frame that the worker has
not taken when the next one comes is dropped. The model leaves out that Python's threads share one lock.
It exits with 1 when a figure misses its bound.
"""

import argparse
import json
import math
import sys
import time
from collections import Counter
from concurrent.futures import Executor, Future
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from firmware.camera.play_area import PlayArea
from firmware.camera.viewfinder import Framing, Viewfinder
from firmware.camera.worker import READING_POLL_SECONDS, FrameWorker
from firmware.cli.filmed import FilmedGame
from firmware.simulator.film import Film
from firmware.stand_in import read_cues
from hardware.camera import open_recording
from scoring import Game, Kind, Tile, read_record
from tests.benchmarks.film_judge import faults
from tests.benchmarks.film_programme import new_game
from tests.benchmarks.films import verdict
from tests.benchmarks.pi_speed import PiSpeed
from vision.reading.aiming import Area

FPS = 5
SHAPE = (1296, 2304)
MOST_DELAY = 1.0  # seconds
SPEED_EVERY = 10  # frames between timings of the reference workloads
LEAST_IN_TIME = 0.99
LEAST_FPS = 4.95  # 5, to the two figures in which the target is given


class TimedNet:
    """A network of cv2.dnn. `seconds` is the processor time that all of them have taken."""

    seconds = 0.0

    def __init__(self, net):
        self.net, self.setInput = net, net.setInput

    def forward(self):
        start = time.thread_time()
        answer = self.net.forward()
        TimedNet.seconds += time.thread_time() - start
        return answer


class Job(NamedTuple):
    future: Future
    answer: object
    ends: float


class ModelledPi(Executor):
    """It is the worker's camera and its executor, on a clock that only the cost of work moves."""

    def __init__(self, game, cues, area, speed):
        self._speed = speed
        self.table = FilmedGame(game.copy(), cues)
        self.taken, self.accepted = [], {}
        self._frame = self._job = None
        self._zero = self._free_at = self._table_free_at = 0.0
        self._views = []
        self._worker = FrameWorker(
            self,
            PlayArea(Viewfinder(Framing(area)), None),
            lambda: (1, self.table.game),
            lambda _, view: self._views.append(view),
            self._fail,
            executor=self,
        )

    def _spent(self):
        """All the work so far, in a Pi's seconds. Only differences at one speed mean anything."""
        outside_dnn = time.thread_time() - TimedNet.seconds
        return self._speed.elsewhere * outside_dnn + self._speed.in_dnn * TimedNet.seconds

    def _fail(self, status):
        raise RuntimeError(status)

    def take(self, timeout):
        frame, self._frame = self._frame, None
        self.taken += [frame.index] if frame else []
        return frame

    def submit(self, read, inspection):
        start = self._spent()
        answer = read(inspection)
        self._job = Job(Future(), answer, self._spent() - self._zero)
        self._zero += self._spent() - start  # It ran on another core.
        return self._job.future

    def arrive(self, frame):
        """First the worker catches up to this frame's time. The camera keeps only its newest frame."""
        if self._frame and self._free_at < frame.time:
            self._poll(max(self._free_at, self._frame.time))
        if self._job and (noticed := max(self._job.ends + READING_POLL_SECONDS, self._free_at)) < frame.time:
            self._poll(noticed)
        self._frame = frame

    def _poll(self, now):
        if self._job and self._job.ends <= now:
            self._job.future.set_result(self._job.answer)
            self._job = None
        self._zero = self._spent() - now
        self._worker.poll()
        self._free_at = self._spent() - self._zero
        while self._views:
            start = self._spent()
            self.table.observe(self.taken[-1], self._views.pop(0))
            self._table_free_at = max(self._table_free_at, self._free_at) + self._spent() - start
            for play in self.table.plays:
                self.accepted.setdefault((play.tile, play.frame), self._table_free_at)


@dataclass
class Evening:
    """`plays` holds each round's tiles, with the second at which the hand had left."""

    name: str
    game: Game
    cues: list
    frames: object
    truth: Game
    plays: list


def rendered(name, seed):
    game = new_game(name, seed)
    film = Film(game, seed, rounds=1, shape=SHAPE)
    frames = (
        replace(f, data=cv2.imencode(".jpg", f.data, [cv2.IMWRITE_JPEG_QUALITY, 90])[1].tobytes())
        for f in film
    )
    plays = [(play.tile, play.frame / FPS) for play in film.plays if play.event.kind is Kind.PLAY]
    return Evening(f"{name} seed {seed}", game, film.cues, frames, film.truth, [plays])


def recorded(video):
    truth = read_record(video.with_suffix(".txt").read_bytes())
    game, rounds = truth.copy(0), json.loads(video.with_suffix(".json").read_text())["rounds"]
    cues = read_cues(video.with_suffix(".cues").read_text().splitlines(), game)
    plays = [[(Tile(*play["tile"]), play["frame"] / FPS) for play in each["plays"]] for each in rounds]
    return Evening(video.name, game, cues, open_recording(video), truth, plays)


def measure(evening, area, speed):
    unhurried = FilmedGame(evening.game.copy(), evening.cues)
    pi = ModelledPi(evening.game, evening.cues, area, speed)
    slowdowns = []
    for frame in evening.frames:
        if frame.index % SPEED_EVERY == 0:
            speed.sample()
            slowdowns.append((speed.elsewhere, speed.in_dnn))
        unhurried.see(frame)
        pi.arrive(frame)
    counts, delays = Counter(rounds=len(evening.truth.rounds)), []
    for key, table in (("exact unhurried", unhurried), ("exact", pi.table)):
        table.finish()
        for each in evening.truth.rounds:
            if found := faults(evening.truth, table.game, each.number):
                print(f"{evening.name}: round {each.number} is not {key}: {'; '.join(found)}")
            counts[key] += not found
    for plays in evening.plays:
        in_play = range(int(plays[0][1] * FPS), int(plays[-1][1] * FPS))
        counts.update(frames=len(in_play), taken=sum(index in in_play for index in pi.taken))
        for tile, left in plays:
            times = (at for (seen, _), at in pi.accepted.items() if seen == tile and at > left - 5)
            delays.append(min(times, default=math.inf) - left)
            if delays[-1] > MOST_DELAY:
                print(f"{evening.name}: late: {tile} at frame {left * FPS:.0f} took {delays[-1]:.1f} s")
    elsewhere, in_dnn = np.median(slowdowns, axis=0)
    print(evening.name, dict(counts), f"{elsewhere:.1f} times slower, {in_dnn:.1f} in cv2.dnn", flush=True)
    return counts, delays


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--games", nargs="+", default=["muggins", "partners", "all-fives", "block"], help="a round of each")
    add("--seed", type=int, default=1000)
    add(
        "--videos",
        type=Path,
        nargs="+",
        help="instead: 5 fps films, with a .txt record, .cues and .json plays",
    )
    add("--cropped", action="store_true", help="as if a play area had been chosen, but lose only a row")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    speed = PiSpeed()
    load = cv2.dnn.readNetFromONNX
    cv2.dnn.readNetFromONNX = lambda model: TimedNet(load(model))
    evenings = map(recorded, args.videos) if args.videos else (rendered(g, args.seed) for g in args.games)
    total, delays = Counter(), []
    for evening in evenings:
        counts, some = measure(evening, Area(bottom=0.999) if args.cropped else Area(), speed)
        total.update(counts)
        delays += some
    fps, in_time = FPS * total["taken"] / total["frames"], np.mean(np.array(delays) <= MOST_DELAY)
    rounds, exact, unhurried = total["rounds"], total["exact"], total["exact unhurried"]
    median = np.median(delays)
    results = [
        verdict(f"{fps:.2f} frames a second in play", fps >= LEAST_FPS),
        verdict(
            f"{in_time:.1%} of {len(delays)} plays within {MOST_DELAY:.0f} s, the median {median:.2f} s",
            in_time >= LEAST_IN_TIME,
        ),
        verdict(
            f"{exact} of {rounds} rounds exact, and {unhurried} with no frame dropped", exact >= unhurried
        ),
    ]
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main())
