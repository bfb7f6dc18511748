"""The steps for an event that a person gave, in any shape of table. What a person said is all but certain."""

from collections.abc import Iterator
from dataclasses import replace

from firmware.tracking.evidence.facts import Said
from firmware.tracking.history import History, RoundPhase, Step
from firmware.tracking.shapes.turns import turns
from firmware.tracking.steps import AsSaid, NeverLaid, NoChange
from scoring import Kind

_MADE_ON_TURN = (Kind.PLAY, Kind.PASS, Kind.DRAW, Kind.STUCK)
_ABOUT_A_TILE = (Kind.ANNOUNCE, Kind.CLAIM, Kind.WARN)
_ENDS_OF_PLAY = (Kind.DOMINO, Kind.BLOCKED)


def steps(history: History, fact: Said) -> Iterator[Step]:
    """The event as it is or, if its player is not on turn, after the passes that would make it legal."""
    game = history.game
    [event] = fact.logged
    its_tile_was_taken_back = fact.after is not None and fact.after not in history.laid
    its_tile_was_never_laid = event.kind in _ABOUT_A_TILE and not game.table
    if its_tile_was_taken_back or its_tile_was_never_laid:
        yield NoChange(before=history, fact=fact)
        return
    phase = RoundPhase.HANDS if event.kind in _ENDS_OF_PLAY else None
    yield AsSaid(before=history, fact=fact, events=fact.logged, phase=phase)
    if fact.is_unseen_opener:
        yield NeverLaid(before=history, fact=fact)
    if game.turn in (None, event.player):
        return
    if fact.name_is_a_guess:
        yield AsSaid(before=history, fact=fact, events=(replace(event, player=game.turn),))
    if event.kind in _MADE_ON_TURN:
        for missed, player in turns(history):
            if player == event.player:
                yield AsSaid(before=history, fact=fact, events=(*missed, event))
