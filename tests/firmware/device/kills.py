"""SIGKILL at random moments: in play with the camera running, and in the midst of the store's own work."""

import json
import multiprocessing
import os
import random
import sys
import time
from collections import Counter
from itertools import cycle

import cv2
import numpy as np

import firmware.cli.session  # noqa: F401 - So that each fork finds it loaded.
from firmware.cli.app import main
from firmware.simulator.dealer import deal_game
from firmware.store import Archive, Store, backup, database, restoring
from firmware.store.records import import_game
from scoring import GAMES, Game
from tests.firmware.device.process import HUNG_SECONDS, Running
from tests.firmware.store.stores import rewrite_in_format_2, zero_table
from tests.tables import brief_options

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload([__name__])
_AIMS = {
    "copy": (database, "make_copy"),
    "migration": (database, "rebuild"),
    "restore": (restoring, "restore"),
    "rebuild": (database, "rebuild"),
}
_BACKED_UP = 20


def _child(said, words, aim):
    def marked(*arguments):
        os.write(2, b"begun\n")
        result = work(*arguments)
        os.write(2, b"ended\n")
        return result

    os.dup2(said.fileno(), 2)
    sys.stderr = os.fdopen(2, "w", buffering=1)
    cv2.setNumThreads(1)
    if aim:
        work = getattr(*_AIMS[aim])
        setattr(*_AIMS[aim], marked)
    sys.argv[1:] = map(str, words)
    main()


class _Forked:
    """The command, as `Popen` gives it but without the second that importing takes."""

    def __init__(self, *words, aim=None):
        heard, said = _FORKS.Pipe(duplex=False)
        with heard, said:
            self._process = _FORKS.Process(target=_child, args=(said, words, aim))
            self._process.start()
            self.stderr = os.fdopen(os.dup(heard.fileno()))
        self.kill = self._process.kill
        self.wait = self._process.join

    def communicate(self):
        self.wait()
        with self.stderr:
            return self.stderr.read()


class _Saboteur:
    """Sets one kind of the store's work going, and kills it at a random moment of it."""

    def __init__(self, folder, luck):
        self._data = folder / "data"
        self._backup = folder / "backup"
        self._luck = luck
        self._seconds = dict.fromkeys(_AIMS, 0.01)
        with Store(folder / "elsewhere") as store, self._backup.open("wb") as file:
            for number in range(1, _BACKED_UP + 1):
                game = Game("block", "Y, Z")
                import_game(store, number, game.after(*deal_game(game, number)), number)
            backup.write_backup(store.folder, None, file)

    def strike(self, aim):
        """Returns whether the work was still under way."""
        self._prepare(aim)
        words = ("restore", self._backup) if aim == "restore" else ("run", "--simulate", "--port", 0)
        process = _Forked(*words, "--data", self._data, aim=aim)
        assert "begun\n" in process.stderr
        time.sleep(self._luck.uniform(0, self._seconds[aim]))
        process.kill()
        hit = "ended" not in process.communicate()
        self._seconds[aim] *= 1.1 if hit else 0.6  # So that kills reach the work's end, and seldom pass it.
        if aim == "restore":
            with Store(self._data) as store:
                restored = [game.id for game in store.every_game() if game.imported]
                assert len(restored) in (0, _BACKED_UP), "a restore was left half done"
                for number in restored:
                    store.delete(number)
        return hit

    def _prepare(self, aim):
        if aim == "migration":
            rewrite_in_format_2(self._data)
        if aim == "rebuild":
            zero_table(self._data / "games.sqlite", "actions")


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
    """Returns how many lines the device acknowledged, and what it was doing at each kill."""
    luck = random.Random(seed)
    script = _script(seed)
    lines = []
    summaries = [None]
    acknowledged = 0
    saboteur = _Saboteur(folder, luck)
    aims = cycle(_AIMS)
    moments = Counter()
    (folder / "stills").mkdir()
    for number in range(2):
        cv2.imwrite(str(folder / f"stills/{number}.jpg"), np.full((180, 320, 3), 90 + 60 * number, np.uint8))
    while True:
        with Running(folder, "--camera", folder / "stills", launch=_Forked) as device:
            status, body = device.get("/api/game")
            stored = _stored_lines(folder)
            assert acknowledged <= stored <= len(lines), f"{acknowledged} acknowledged, but {stored} stored"
            assert (json.loads(body) if status == 200 else None) == (
                summaries[stored] and {"file": None} | summaries[stored]
            )
            if moments.total() >= kills:
                return acknowledged, moments
            sent = acknowledged = stored
            # Counted in lines first, so that a slow machine is not always killed before it has begun.
            enough = stored + luck.randrange(8)
            kill_at = time.monotonic() + HUNG_SECONDS
            while time.monotonic() < kill_at:
                if acknowledged >= enough:
                    kill_at = min(kill_at, time.monotonic() + luck.uniform(0, 0.03))
                while sent - acknowledged < 3:
                    if sent == len(lines):
                        line, summary = next(script)
                        lines.append(line)
                        summaries.append(summary)
                    device.cable.write(f"{lines[sent]}\n".encode())
                    sent += 1
                acknowledged += _count_oks(device)
                time.sleep(luck.uniform(0, 0.001))
            assert acknowledged >= enough, "the device has hung"
            device.process.kill()
            device.process.wait()
            acknowledged += _count_oks(device)
        moments["play"] += 1
        if moments.total() < kills and (kills < 20 or moments["play"] % 2):
            aim = next(aims)
            moments[aim if saboteur.strike(aim) else f"just after a {aim}"] += 1


def _count_oks(device):
    replies = device.replies()
    assert set(replies) <= {"ok"}, replies
    return len(replies)


def _stored_lines(folder):
    with Archive(folder / "data").snapshot() as db:
        return sum(
            db.execute(f"SELECT count(*) FROM {table}").fetchone()[0] for table in ("games", "actions")
        )
