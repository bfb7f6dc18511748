"""Random presses, frames, serial noise and waits, checking after each that the device is sound."""

import json
import random
from collections import Counter
from itertools import cycle, islice

from msgspec import to_builtins

from firmware.panel.drawing import hints_width
from firmware.panel.turn import Turn
from firmware.simulator.dealer import deal_game
from firmware.simulator.film import Film
from firmware.table import Opens, Topic
from firmware.web.play import table
from hardware.camera import Frame
from hardware.gpio import Key
from hardware.panel import WIDTH
from scoring import GAMES, Game, read_record, write_record

_BUTTONS = [*[key for key in Key if key is not Key.SEAT] * 3, Key.A, Key.A, Key.A, 1, 2, 3, 8]
_NAMES = ("Éléonore-Charlotte de la Tour d’Auvergne", "B", "new", "Zoé", "李", "F", "G", "H")
_DEEPEST = 30
PRESSES_A_GAME = 150


def _start(luck, rules, **fixed):
    seats = luck.choice(list(rules.traits.deal))
    offered = [
        o for o in rules.traits.options.values() if o.suits(seats) and not o.needs and luck.random() < 0.7
    ]
    options = {
        o.key: luck.choice(o.choices or ((100, 200) if o.key == "target" else (o.least, 3))) for o in offered
    }
    return Game(rules, _NAMES[:seats], options | fixed)


def _deal(rig, luck, rules):
    """Begin a game and play part of it. Returns the rest."""
    game = _start(luck, rules)
    events = deal_game(game, luck.randrange(1000))
    rig.begin(game, *islice(events, luck.choice([0, 5, 30, 90])))
    return events


def thrash(rig, presses, seed, films):
    """Each game has its turn, and `films` are filmed. Counts the steps spent on each screen and game."""
    luck = random.Random(seed)
    seen = Counter()
    games = list(GAMES.values())
    filmed = [_start(luck, rules, set=6) for rules in luck.sample(games, films)]
    filmed = [(game, list(Film(game, seed, rounds=1).stills())) for game in filmed]
    turns = cycle(luck.sample(games, len(games)))
    dealt = 0
    while rig.presses < presses:
        dice = luck.random()
        if rig.presses >= dealt * PRESSES_A_GAME:
            frames = iter(())
            events = _deal(rig, luck, next(turns))
            dealt = dealt + 1
        elif dice < 0.003:
            game, stills = luck.choice(filmed)
            frames = cycle(stills)
            events = iter(())
            rig.begin(game.copy())
            rig.settle()
            rig.command(Opens(game.players[0]))
            for frame in islice(frames, luck.choice([2, 4, 8, len(stills)])):
                _show(rig, frame)
                if luck.random() < 0.9 and rig.reading and type(rig.console.top) is Turn:
                    rig.press(Key.A)
        elif dice < 0.016:
            rig.cable.write("".join(f"{event}\n" for event in islice(events, luck.choice([1, 40]))).encode())
        elif dice < 0.03:
            rig.cable.write(
                luck.choice(
                    [
                        luck.randbytes(luck.choice([5, 1500])),
                        b"\nundo\n",
                        b"\nblocked\n",
                        b"\nB: claim\n",
                        b"\nnew draw B, new\n",
                    ]
                )
            )
        elif dice < 0.04:
            frame = next(frames, None) if luck.random() < 0.95 else Frame(0, "noise", luck.randbytes(99))
            _show(rig, frame)
        elif dice < 0.06:
            rig.wait(luck.choice([1, 3, 3, 25, 700]))
        elif dice < 0.065:
            json.dumps(to_builtins(table(rig.console.t, rig.device.view)))
            _check_exit(rig)
        else:
            rig.press(luck.choice(_BUTTONS))
        rig.cable.read()
        seen.update([type(rig.console.top).__name__, rig.host.latest and rig.host.latest.game])
        if rig.console.shutting_down or dice > 0.9995:
            _check_restart(rig)
        page = rig.page
        assert page.keys, "every screen says what the buttons do"
        assert max(hints_width(page.keys), hints_width(page.arrows)) <= WIDTH, page
    _check_restart(rig)
    return seen


def _show(rig, frame):
    rig.show(frame and Frame(0, frame.name, frame.data, rig.clock.now, still=True))


def _check_exit(rig):
    """B leads out of any menu, and from the table's screen a new game is within reach."""
    rig.settle()  # Lines still in the cable would close the menu.
    rig.wiring.panel.wake()
    for _ in range(_DEEPEST):
        if rig.console.stack or rig.topic in (Topic.CALLER, Topic.SUM):
            rig.press(Key.B)
    assert not rig.console.stack
    if rig.prompt is not None:
        if rig.held:
            rig.choose(rig.page.rows[-1][0])
        if not rig.held and not rig.prompt.calls:
            rig.menu()
            assert rig.console.t("New game") in [label for label, _ in rig.page.rows]


def _check_restart(rig):
    before = rig.prompt and (write_record(rig.game), rig.held)
    rig.cable.unplug()  # Lines still in the cable would change the game.
    rig.restart()
    assert (rig.prompt and (write_record(rig.game), rig.held)) == before
    assert not before or read_record(before[0]).result() == rig.host.latest.summary()
    rig.cable.plug()
    rig.wait(2)
