"""The steps by which a round with a layout ends when no hand is counted."""

from collections.abc import Iterator

from firmware.tracking.evidence.facts import LayoutBroken, LayoutStands
from firmware.tracking.history import History, RoundPhase, Step, take_step
from firmware.tracking.shapes.turns import by_passing
from firmware.tracking.steps import FalseStart, GivenUp, NoChange, Proven, PutAway
from scoring import Drawing, Event, Kind, Phase

_FALSE_START = 2  # tiles, at most, that can be cleared away again without having been a round


def end_that_the_plays_prove(history: History, fact: LayoutStands) -> Step:
    """A block, when every tile that would fit is down; or a last tile, where no hand will be shown."""
    game = history.game
    last_player = game.last_player
    if history.phase is not RoundPhase.PLAY or last_player is None:
        return NoChange(before=history, fact=fact)
    if game.hand_sizes[last_player] == 0:
        if game.traits.drawing is Drawing.NEVER and not game.counts_hands:
            return Proven(before=history, fact=fact, events=(Event(Kind.DOMINO, last_player),))
    elif _nothing_fits(history, fact):
        return Proven(before=history, fact=fact, events=(Event(Kind.BLOCKED),))
    return NoChange(before=history, fact=fact)


def steps(history: History, fact: LayoutBroken) -> Iterator[Step]:
    """How the round may have ended, if the table has been cleared while the log is still in mid-round."""
    game = history.game
    if not fact.is_cleared or not game.table:
        yield NoChange(before=history, fact=fact)
        return
    tiles = len(game.table)
    if tiles <= _FALSE_START and all(event.kind is Kind.PLAY for event in game.events[-tiles:]):
        yield FalseStart(before=history, fact=fact, undo=tiles, phase=RoundPhase.LOTS)
    elif game.phase is Phase.PLAYING and game.last_player and not game.counts_hands:
        is_blocked_solitaire = len(game.seated) == 1 and _nothing_fits(history, fact)
        has_tiles_left = game.hand_sizes[game.last_player] > 0 or is_blocked_solitaire
        yield _put_away(history, fact, Event(Kind.DOMINO, game.last_player), fits=not has_tiles_left)
        yield _put_away(history, fact, Event(Kind.BLOCKED), fits=has_tiles_left)
    yield GivenUp(before=history, fact=fact, events=(Event(Kind.VOID),), phase=RoundPhase.SWEEP)


def _put_away(history: History, fact: LayoutBroken, ending: Event, *, fits: bool) -> PutAway:
    return PutAway(before=history, fact=fact, events=(ending,), fits_the_plays=fits, phase=RoundPhase.SWEEP)


def _nothing_fits(history: History, fact: LayoutStands | LayoutBroken) -> bool:
    """Whether no tile that has yet to be shown could be laid by anybody, however many passed."""
    game = history.game
    for passes, player in by_passing(game, game.turn) if game.turn else ():
        later = take_step(NoChange(before=history, fact=fact, events=passes))
        if later and later.game.legal_plays(player):
            return False
    return True
