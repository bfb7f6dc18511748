"""The verdict on a pass that the table showed: by a marker, or by a tile turned up in vain."""

from firmware.tracking.evidence.facts import TriedInVain
from firmware.tracking.evidence.readings import likeliest_tile
from firmware.tracking.history import History
from firmware.tracking.proposals import Answer, Ask, Proposal
from firmware.tracking.steps import MarkerOutOfTurn, ShownPass
from firmware.tracking.verdict.verdicts import Verdict, with_answers


def pass_verdict(history: History, step: ShownPass | MarkerOutOfTurn) -> Verdict | None:
    """`history` is what the step leads to. None if there is nothing to propose yet."""
    proposal = _shown_pass(step) if isinstance(step, ShownPass) else _marker_out_of_turn(step)
    return with_answers(step.before.game, proposal, [history]) if proposal else None


def _shown_pass(step: ShownPass) -> Proposal:
    fact = step.fact
    if isinstance(fact, TriedInVain):
        return Proposal(fact.key, None, tiles=(likeliest_tile(fact.tried.reading),), since=fact.time)
    # Whose train a marker is on is sure only once the arms have shown who lays which.
    return Proposal(fact.key, None, confirm=not step.before.seats.are_known, since=fact.time)


def _marker_out_of_turn(step: MarkerOutOfTurn) -> Proposal | None:
    """A question, if somebody before the marker's owner must have passed without marking their own train.

    Those whose trains were marked already pass with no sign, so for them the next tile can settle it.
    """
    without_a_marker = {end.owner for end in step.before.game.ends if end.owner and not end.marker}
    if without_a_marker.isdisjoint(event.player for event in step.passes[:-1]):
        return None
    return Proposal(step.fact.key, None, Ask.MARKER, choices=(Answer(step.passes),), since=step.fact.time)
