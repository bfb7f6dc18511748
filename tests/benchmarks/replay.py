"""How fast records replay, and whether the time grows in step with their length.

Run it as `python -m tests.benchmarks.replay [GAME...]`. It exits with 1 when a figure misses its bound.
"""

import gc
import itertools
import statistics
import sys
import time

from firmware.simulator.dealer import deal_game
from scoring import GAMES, Game, Goal, find_game, read_record, write_record
from tests.tables import NAMES

SHORT = 2_000
TIMES = 10
LONG = TIMES * SHORT
UNDO_EVERY = 10
REPEATS = 5
LEAST_SPEED = 10_000
MOST_GROWTH = 12


def endless_events(game):
    """A game without points ends after one round, so that round is voided just before its end."""
    for seed in itertools.count():
        events = deal_game(game, seed)
        if game.traits.goal is Goal.NO_POINTS:
            yield from [*list(events)[:-1], "void"]
        else:
            yield from events


def records(rules):
    """A short record and a long one, in which every tenth event is undone and made again."""
    options = {} if rules.traits.goal is Goal.NO_POINTS else {"target": 10**9, "rounds": 10**9}
    game = Game(rules, NAMES[: min(rules.traits.deal)], options)
    lines = (
        line
        for count, event in enumerate(endless_events(game), 1)
        for line in ([event, "undo", event] if count % UNDO_EVERY == 0 else [event])
    )
    body = [f"{line}\n" for line in itertools.islice(lines, LONG)]
    return [(write_record(game) + "".join(body[:length])).encode() for length in (SHORT, LONG)]


def seconds(data):
    """Processor time to decode, parse, replay and sum up a record."""
    gc.collect()
    start = time.process_time()
    read_record(data).summary()
    return time.process_time() - start


def measure(rules):
    """Events a second on the long record, and its time against the short one's: medians of several tries."""
    short, long = records(rules)
    speeds = []
    growths = []
    for _ in range(REPEATS):
        # Short runs on both sides of the long one, and as long in all, so that a busy spell slows both alike.
        before = [seconds(short) for _ in range(TIMES // 2)]
        whole = seconds(long)
        after = [seconds(short) for _ in range(TIMES // 2)]
        speeds.append(LONG / whole)
        growths.append(whole / statistics.mean(before + after))
    return statistics.median(speeds), statistics.median(growths)


def main(names):
    print(f"{'game':<17}{'events/s':>10}{f'{TIMES} times as long':>18}")
    missed = False
    for rules in list(map(find_game, names or GAMES)):
        speed, growth = measure(rules)
        print(f"{rules.traits.id:<17}{speed:>10,.0f}{growth:>17.1f}x", flush=True)
        missed |= speed < LEAST_SPEED or growth > MOST_GROWTH
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
