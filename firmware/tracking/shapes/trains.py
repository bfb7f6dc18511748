"""The steps for a marker that is put on a train. The tiles of trains are laid as in any `layout`."""

from collections.abc import Iterator

from firmware.tracking.evidence.facts import MarkerPut
from firmware.tracking.history import History, Step
from firmware.tracking.shapes.turns import turns
from firmware.tracking.steps import MarkerOutOfTurn, NoChange, NoPass, ShownPass
from scoring import Event, Kind


def steps(history: History, fact: MarkerPut) -> Iterator[Step]:
    """Whoever owns the train in this history has passed, unless it is nobody's or was marked already."""
    end = next((end for end in history.game.ends if end.train == fact.train), None)
    if end is None or end.owner is None or end.marker:
        yield NoChange(before=history, fact=fact)
        return
    yield NoPass(before=history, fact=fact)
    owners_turn = next((turn for turn in turns(history) if turn.player == end.owner), None)
    if owners_turn is None:
        return
    passes = (*owners_turn.missed, Event(Kind.PASS, end.owner))
    if owners_turn.missed:
        yield MarkerOutOfTurn(before=history, fact=fact, passes=passes)
    else:
        yield ShownPass(before=history, fact=fact, events=passes)
