"""The steps that could explain a fact, with one file for each shape of table or part of a round.

A shape says what is possible, and never what is likely: that is for `costs`. It need not know all that is
legal either, as the search drops any step that the rules refuse. But every fact needs at least one
legal step, such as `NoChange` or `Stray`, or the search would be left with no history.
"""

from collections.abc import Iterable

from firmware.tracking.evidence import facts
from firmware.tracking.history import History, RoundPhase, Step
from firmware.tracking.shapes import blind, hands, layout, opening, pile, row, said, sweep, tally, trains
from firmware.tracking.steps import NoChange
from scoring import Shape


def steps_for(history: History, fact: facts.Fact) -> Iterable[Step]:
    match fact:
        case facts.RoundBegan():
            return opening.seatings(history, fact)
        case facts.Said():
            return said.steps(history, fact)
        case facts.CameToPile():
            return pile.new_tile(history, fact)
        case facts.Appeared() if history.game.shape is Shape.PILE:
            return pile.logged_tile(history, fact)
        case facts.Appeared():
            return layout.steps(history, fact)
        case facts.HandsShown():
            return hands.steps(history, fact)
        case _ if history.phase is RoundPhase.SWEEP:
            return [NoChange(before=history, fact=fact)]
        case facts.FirstTiles():
            return [opening.lots_or_play(history, fact)]
        case facts.MarkerPut():
            return trains.steps(history, fact)
        case facts.TriedInVain():
            return blind.steps(history, fact)
        case facts.LayoutStands():
            return [sweep.end_that_the_plays_prove(history, fact)]
        case facts.LayoutBroken():
            return sweep.steps(history, fact)
        case facts.RowChanged():
            return row.removals(history, fact)
        case facts.RowExtended():
            return row.deals(history, fact)
        case facts.PileLies():
            return pile.ends(history, fact)
        case facts.GroupShown():
            return tally.hands(history, fact)
        case facts.NoHandInSight():
            return tally.ends(history, fact)
    raise TypeError(f"no shape explains {type(fact).__name__}")
