"""Random games with mistakes, corrections, undos, calls and restarts end alike on every front end."""

import random
from dataclasses import replace
from itertools import islice

import pytest

from firmware.simulator.dealer import deal_game
from firmware.table import Topic
from scoring import Event, Game, Kind
from tests.firmware.device.front_ends import CALLS, Page, Panel, Serial

TABLES = [
    ("muggins", "A, B", {"callouts": "strict"}),
    ("all-threes", "A, B, C", {"callouts": "strict"}),
    ("all-fives", "A, B, C", {}),
    ("partners", "A, B, C, D", {}),
    ("classic", "A, B", {}),
    ("quick-train", "A, B, C", {"rounds": 2}),
    ("mexican-train", "A, B", {"set": 6}),
    ("bergen", "A, B", {"out_pips": "off"}),
]
EVENTS = 45


def evening(game, seed):
    """Dealt events as people would give them: a draw at a time, and only the calls that are in time."""
    game = game.copy()
    for event in islice(deal_game(game.copy(), seed), EVENTS):
        if event.kind in CALLS and not in_time(game, event):
            continue
        for each in (
            [Event(Kind.DRAW, event.player)] * (event.number or 1) if event.kind is Kind.DRAW else [event]
        ):
            yield game, each
            game = game.after(each)


def in_time(game, call):
    offered = call.kind in game.allowed(call.player)
    if call.kind is Kind.ANNOUNCE:
        return offered and call.number in range(game.rules.multiple, 25, game.rules.multiple)
    about = call.other or call.player
    return offered and (
        call.kind is Kind.CLAIM or (about == game.last_player and game.events[-1].kind is Kind.PLAY)
    )


def standing(rig):
    game = rig.game
    events = [
        (e.kind, e.player, game.hand_value(e) if e.kind is Kind.HAND else (e.tiles, e.number, e.other))
        for e in game.events
    ]
    return events, game.result(), sorted(end.value for end in game.ends)


def moment(rig):
    prompt = rig.prompt
    return rig.log, rig.held, prompt.credited, prompt.calls, prompt.question and prompt.question.text


def reverts(front, luck, action, *values):
    """One undo takes the action back exactly, after a restart too, and a redo makes it again."""
    rig = front.rig
    before = moment(front.rig)
    action(*values)
    after = moment(rig)
    assert after != before
    if luck.random() < 0.15:
        rig.restart()
    front.undo()
    assert moment(rig) == before
    if luck.random() < 0.3:
        front.redo()
        assert moment(rig) == after
        front.undo()
        assert moment(rig) == before


def other_play(luck, game, play):
    """Another tile for the same place."""
    on = game.after(play).table[-1].on
    others = [each for each in game.legal_plays(play.player) if each.on == on and each.tile != play.tile]
    return luck.choice(others) if others else None


def meddle(front, luck):
    """Correct an earlier play of the round, wrongly, and think better of it."""
    game = front.rig.game
    plays = [at for at, event in enumerate(game.events) if event.kind is Kind.PLAY][-len(game.table) + 1 :]
    if len(game.table) < 3:
        return
    play = game.events[at := luck.choice(plays)]
    if luck.random() < 0.5 and (wrong := other_play(luck, game.copy(at), play)):
        reverts(front, luck, front.fix, at, wrong)
    elif Kind.WARN not in game.traits.events:  # On a train, the tile would be barred to another player.
        reverts(front, luck, front.give, at, luck.choice([n for n in game.players if n != play.player]))


def play(front, start, seed):
    rig = front.rig
    luck = random.Random(seed)
    corrects = not isinstance(front, Serial)
    rig.begin(start)
    for game, event in evening(start, seed):
        if rig.topic is Topic.OPENER:
            if corrects:
                reverts(front, luck, front.open, luck.choice(game.players))
            front.open(event.player)
        dice = luck.random()
        if dice < 0.15 and event.kind is not Kind.ANNOUNCE:
            reverts(front, luck, front.enter, event) if corrects else (front.enter(event), front.undo())
        elif dice < 0.3 and corrects:
            meddle(front, luck)
        wrong = event.kind is Kind.PLAY and luck.random() < 0.2 and other_play(luck, game, event)
        if wrong and not game.after(wrong).finished:
            front.enter(wrong)
            front.fix(len(game.events), replace(event, on=game.after(event).table[-1].on))
        else:
            front.enter(event)
        if luck.random() < 0.05:
            rig.restart()
        rig.wait(4)
        assert rig.game.result() == game.after(event).result(), event
    return standing(rig)


@pytest.mark.parametrize("seed", range(len(TABLES)))
def test_the_same_events_stand_whatever_the_front_end(make_rig, seed):
    start = Game(*TABLES[seed % len(TABLES)])
    panel, page, serial = (play(front(make_rig()), start, seed) for front in (Panel, Page, Serial))
    assert len(serial[0]) > 20
    assert panel == page == serial
