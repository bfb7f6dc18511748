"""Whole rounds at a table with nobody at the buttons, on made-up views whose tiles come with arms."""

import cmath
import json
import random
from dataclasses import replace
from pathlib import Path

import pytest

from firmware.config.settings import Confirm
from firmware.simulator.dealer import Dealer
from firmware.store import Action, TableMemory
from firmware.store.earlier_memory import upgraded_memory
from firmware.table import Add, Choose, Observe, Opens, Role, Table
from firmware.table.commands import Saved
from firmware.tracking import Memory, Tracker
from scoring import Game, Kind, Phase, Tile
from tests.firmware.tracking.test_tracker import MIDDLE, PLANE, WIDTH
from tests.firmware.tracking.test_tracker import Table as Cloth
from vision.watching import Reach, TableView


class Evening:
    """Players sit evenly round the table, `way` 1 or -1. The line snakes out from the middle, both ways."""

    def __init__(self, name, players, way=1, **options):
        self.fresh = Game(name, list(players), options | ({} if name == "pilomino" else {"target": 9999}))
        self.table, self.cloth, self.questions = Table(self.fresh, confirm=Confirm.AUTO), Cloth(), []
        turn = way * 2j * cmath.pi / len(players)
        self.sides = {name: 1j * cmath.exp(at * turn) for at, name in enumerate(players)}
        self.reaches = ()
        self.unread = ()
        self.setup = 0
        self.as_seen = lambda track: track
        self.ends = {}
        self.send(Opens(players[0]))

    @property
    def game(self):
        return self.table.prompt().game

    @property
    def question(self):
        return self.table.prompt().question

    def send(self, command):
        outcome = self.table.handle(command, self.cloth.time)
        assert outcome.refusal is None
        assert self.table.failure is None
        return outcome

    def look(self, seconds=2):
        self.cloth.time += seconds
        tracks = tuple(map(self.as_seen, self.cloth.tracks.values()))
        view = TableView(
            self.cloth.time, PLANE, tracks, reaches=self.reaches, unread=self.unread, setup=self.setup
        )
        self.send(Observe(view))
        if self.question and self.question.urgent and not self.table.prompt().reading.tentative:
            self.questions.append(str(self.question.text))

    def edge(self, player, inset=1.0):
        side = self.sides[player] / max(abs(self.sides[player].real), abs(self.sides[player].imag))
        return MIDDLE + complex(side.real * 25, side.imag * 15) * inset

    def put(self, pips, at, way, player):
        name = "{}-{}".format(*pips)
        self.cloth.put(name, at, way)
        if player:
            tip, shoulder, time = MIDDLE + at * WIDTH, self.edge(player, 1.3), self.cloth.time
            arm = Reach(int(time), shoulder, tip, time, time + 1)
            self.cloth.tracks[name] = replace(self.cloth.tracks[name], arm=arm)
            self.reaches = (*self.reaches[-1:], arm)

    def knock(self, player):
        time = self.cloth.time
        self.reaches = (Reach(-1, self.edge(player, 1.3), self.edge(player, 0.7), time, time + 1),)
        self.look()

    def lay(self, tile, on, arm):
        """Each end is a tile's open value, the place of that half and its heading."""
        if on is None:
            self.ends = {(tile, 0): (tile.high, -0.5, -1), (tile, 1): (tile.low, 0.5, 1)}
            self.put(tile, 0, 1, arm)
        else:
            key = next(key for key, end in self.ends.items() if key[0] == on and end[0] in tile)
            value, at, way = self.ends.pop(key)
            if way.imag or abs((at + 2 * way).real) > 14:
                way = (-1 if at.real > 0 else 1) if way.imag else 1j * way
            self.put((value, tile.other_half(value)), at + 1.5 * way, way, arm)
            self.ends[tile, 1] = tile.other_half(value), at + 2 * way, way
        self.look()

    def act(self, events, arm=lambda event: event.player):
        for event in events:
            if event.kind is Kind.PLAY:
                self.lay(event.tile, event.on, arm(event))
            elif event.kind is Kind.HAND:
                for at, tile in enumerate(event.tiles):
                    middle = (self.edge(event.player, 0.8) - MIDDLE) / WIDTH
                    self.put(tile, middle + at % 5 * 1.1 - 2.2 + at // 5 * 2.1j, 1j, None)
                self.look()

    def sweep(self):
        self.cloth.lose()
        self.look(), self.look()
        self.cloth.tracks.clear()
        self.look()

    def restart(self, saved=None):
        actions, memory = self.table.saved
        saved = saved or Saved(actions, TableMemory.from_json(memory.as_json()))
        self.table = Table(self.fresh, saved=saved, confirm=Confirm.AUTO)
        self.see_anew()

    def see_anew(self):
        self.cloth.tracks = {
            name: replace(track, arm=None, since=self.cloth.time) for name, track in self.cloth.tracks.items()
        }
        self.look()


def dealt(game, seed, count):
    """The events of each round. The first player opens the first."""
    dealer, rounds = Dealer(game, seed), [[]]
    for _ in dealer:
        if dealer.game.phase is Phase.OPENING and not dealer.game.table and dealer.game.events:
            rounds[-1] = dealer.game.events[sum(map(len, rounds)) :]
            if len(rounds) == count:
                return rounds
            rounds.append([])
    raise AssertionError


def credits(events):
    return [(event.player, event.tile) for event in events if event.kind is Kind.PLAY]


def begun(name, players, seed, count, way=1):
    evening = Evening(name, players, way)
    rounds = dealt(evening.fresh, seed, count)
    evening.send(Opens(rounds[0][0].player))
    return evening, rounds, evening.fresh.after(*(event for events in rounds for event in events))


@pytest.mark.parametrize("way", [1, -1])
@pytest.mark.parametrize(("name", "players"), [("block", "AB"), ("muggins", "ABC"), ("partners", "ABCD")])
def test_an_evening_needs_no_press_after_the_first_opener(name, players, way):
    evening, rounds, truth = begun(name, players, 1, 3, way)
    for events in rounds:
        evening.act(events)
        evening.sweep()
    assert (credits(evening.game.events), evening.game.rounds) == (credits(truth.events), truth.rounds)
    assert evening.questions == []


@pytest.mark.parametrize("seed", range(4))
def test_an_arm_that_is_missing_or_somebody_elses_is_outweighed(seed):
    evening, rounds, truth = begun("partners", "ABCD", seed, 2)
    evening.act(rounds[0])
    evening.sweep()
    missing, false = random.Random(seed).sample([e for e in rounds[1] if e.kind is Kind.PLAY], 2)
    evening.act(
        rounds[1], lambda e: None if e == missing else "BA"[e.player == "B"] if e == false else e.player
    )
    evening.sweep()
    assert evening.game.scores == truth.scores or evening.questions


@pytest.mark.parametrize("after", [2, 9])
def test_a_restart_in_mid_round_changes_nothing(after):
    evening, rounds, truth = begun("partners", "ABCD", 1, 2)
    for events in rounds:
        evening.act(events[:after])
        evening.look()  # A lone opener is in the log only once it has lain for longer than a lot.
        evening.restart()
        evening.act(events[after:])
        evening.sweep()
    assert (credits(evening.game.events), evening.game.rounds) == (credits(truth.events), truth.rounds)


def line(evening, *plays):
    """Plays such as "A 6-3", each on the one before. A dash is an arm that cannot be told."""
    for play in plays:
        on = evening.game.table[-1].tile if evening.game.table else None
        evening.lay(Tile(int(play[2]), int(play[4])), on, None if play[0] == "-" else play[0])
    return "".join(laid.player for laid in evening.game.table)


FIRST_LAP = ("A 6-6", "B 6-1", "C 1-2", "A 2-3", "B 3-4", "C 4-6")


def test_a_silent_pass_shows_in_the_next_arm():
    assert line(Evening("cut-throat", "ABC"), *FIRST_LAP, "B 6-5", "C 5-5") == "ABCABCBC"


def test_a_press_outranks_the_arm():
    evening = Evening("cut-throat", "ABC")
    line(evening, *FIRST_LAP)
    evening.table.confirm = Confirm.BUTTON
    line(evening, "B 6-5")
    for credited in "BCA":
        assert evening.table.prompt().credited == credited
        if credited != "A":
            evening.send(Choose(evening.table.prompt().offer(Role.NEXT).key))
    evening.send(Choose(evening.question.answers[0].key))
    evening.look()
    assert (evening.game.table[-1].player, evening.question) == ("A", None)


def test_at_a_table_that_presses_its_passes_one_false_arm_makes_no_pass():
    evening = Evening("cut-throat", "ABC")
    line(evening, *FIRST_LAP)
    evening.send(Add("A: pass"))
    assert line(evening, "C 6-5") == "ABCABCB"


@pytest.mark.parametrize(("answer", "scorer"), [("Yes", "B"), ("No", "A")])
def test_a_doubt_that_changes_the_score_is_one_question_about_a_pass(answer, scorer):
    evening = Evening("muggins", "ABC")
    line(evening, *FIRST_LAP, "- 6-3", "C 3-0", "A 0-1", "B 1-4", "C 4-2", "A 2-0", "B 0-4")
    assert evening.questions == ["Did A pass before 6-3?"]
    evening.send(Choose(next(each.key for each in evening.question.answers if str(each.label) == answer)))
    evening.look()
    assert (evening.game.table[6].player, evening.question) == (scorer, None)


def test_the_same_doubt_is_no_question_while_the_score_is_the_same():
    evening = Evening("cut-throat", "ABC")
    line(evening, *FIRST_LAP, "- 6-3", "C 3-0", "A 0-1", "B 1-4", "C 4-2", "A 2-0", "B 0-4")
    assert evening.questions == []


@pytest.mark.parametrize("pips", [(6, 5), (0, 0)])
def test_a_tile_held_out_and_taken_back_is_no_play_and_no_question(pips):
    evening = Evening("muggins", "ABC")
    line(evening, *FIRST_LAP)
    evening.put(pips, -11.9 + 0.5j, -1, "A")
    evening.reaches = ()
    evening.look(1.4)
    evening.cloth.lose("{}-{}".format(*pips))
    evening.look()
    assert (len(evening.game.table), evening.questions) == (6, [])


def test_a_lot_turned_up_between_rounds_does_not_open_the_next():
    evening, [first, second], truth = begun("muggins", "AB", 1, 2)
    evening.act(first)
    evening.sweep()
    evening.put((5, 5), 6 + 3j, 1, "A")
    evening.look(6)
    evening.sweep()
    evening.act(second)
    assert (credits(evening.game.events), evening.questions) == (credits(truth.events), [])


def test_where_every_tile_is_dealt_one_that_is_not_seen_is_known_all_the_same():
    evening, [events], truth = begun("partners", "ABCD", 1, 1)
    *play, last = events
    evening.act([*play, replace(last, tiles=last.tiles[1:])] if last.tiles[1:] else play)
    evening.sweep()
    assert (evening.game.rounds, evening.questions) == (truth.rounds, [])


def test_a_game_that_the_second_release_stored_in_mid_round_goes_on():
    stored = json.loads(Path(__file__).with_name("saved-by-0.2.0.json").read_text())
    evening, [first, second], truth = begun("partners", "ABCD", 1, 2)
    evening.act(first)
    evening.sweep()
    evening.act(second[:9])
    actions = tuple(Action(keep, tuple(events), tuple(held)) for keep, events, held, _ in stored["actions"])
    memory = upgraded_memory(json.dumps(stored["memory"]))
    evening.restart(Saved(actions, memory))
    evening.act(second[9:])
    evening.sweep()
    assert (evening.game.rounds, evening.questions) == (truth.rounds, [])
    assert credits(evening.game.events) == credits(truth.events)
    assert Tracker(Memory.from_json(memory.tracker)).knows_seats(truth)
