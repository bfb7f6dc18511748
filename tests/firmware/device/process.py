"""`dominoscope run --simulate` as another program meets it: a process, a serial cable and a port."""

import json
import random
import re
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from http.client import HTTPConnection

from firmware.simulator.dealer import deal_game
from hardware.link import SimulatedCable
from scoring import GAMES, Game
from tests.tables import brief_options

COMMAND = (sys.executable, "-c", "from firmware.cli.app import main; main()")
_HUNG_SECONDS = 60


class Running:
    def __init__(self, folder, *flags):
        self.cable = SimulatedCable(folder / "serial")
        self.cable.plug()
        arguments = [
            "--simulate",
            "--port",
            "0",
            "--data",
            folder / "data",
            "--serial",
            self.cable.path,
            *flags,
        ]
        self.process = subprocess.Popen(
            [*COMMAND, "run", *arguments], stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
        )
        said = ""
        while not (address := re.search(r"http://127.0.0.1:(\d+)/", said)):
            line = self.process.stderr.readline()
            assert line, said
            said += line
        self.port, self._received = int(address[1]), b""

    def get(self, path, method="GET"):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=_HUNG_SECONDS)
        try:
            connection.request(method, path)
            response = connection.getresponse()
            return response.status, response.read()
        finally:
            connection.close()

    def replies(self):
        *lines, self._received = (self._received + self.cable.read()).split(b"\n")
        return [line.decode() for line in lines if not line.startswith(b"state ")]

    def ask(self, line):
        self.cable.write(f"{line}\n".encode())
        limit = time.monotonic() + _HUNG_SECONDS
        while not (replies := self.replies()):
            assert time.monotonic() < limit, f"no reply to {line}"
            time.sleep(0.001)
        return replies[0]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()
        self.cable.unplug()


def _script(seed):
    """Lines for the cable, without end, each with the summary that it leads to."""
    luck = random.Random(seed)
    while True:
        rules = luck.choice(list(GAMES.values()))
        options = [f"{key}={value}" for key, value in brief_options(rules.traits.id).items()]
        game = Game(rules, list("ABCDEFGH"[: luck.choice(list(rules.traits.deal))]), options)
        yield f"new {rules.traits.id} {', '.join(game.players)}; {' '.join(options)}", game.summary()
        for event in deal_game(game, luck.randrange(10**6)):
            for line in [event, "undo", event] if luck.random() < 0.1 else [event]:
                game.apply(line)
                yield str(line), game.summary()


def kill_repeatedly(folder, kills, seed):
    """Kill the device while it is being sent events. Returns how many it acknowledged."""
    luck, script = random.Random(seed), _script(seed)
    lines, summaries, acknowledged = [], [None], 0
    for _ in range(kills + 1):
        with Running(folder) as device:
            status, body = device.get("/api/game")
            stored = _stored_lines(folder)
            assert acknowledged <= stored <= len(lines), f"{acknowledged} acknowledged, but {stored} stored"
            assert (json.loads(body) if status == 200 else None) == (
                summaries[stored] and {"file": None} | summaries[stored]
            )
            sent = acknowledged = stored
            kill_at = time.monotonic() + luck.uniform(0.005, 0.08)
            while time.monotonic() < kill_at:
                while sent - acknowledged < 3:
                    if sent == len(lines):
                        line, summary = next(script)
                        lines.append(line)
                        summaries.append(summary)
                    device.cable.write(f"{lines[sent]}\n".encode())
                    sent += 1
                acknowledged += _count_oks(device)
                time.sleep(luck.uniform(0, 0.001))
            device.process.kill()
            device.process.wait()
            acknowledged += _count_oks(device)
    return acknowledged


def _count_oks(device):
    replies = device.replies()
    assert set(replies) <= {"ok"}, replies
    return len(replies)


def _stored_lines(folder):
    with closing(sqlite3.connect(folder / "data/games.sqlite")) as db:
        return db.execute("SELECT (SELECT count(*) FROM games) + (SELECT count(*) FROM actions)").fetchone()[
            0
        ]
