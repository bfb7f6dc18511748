"""The verdict on a round that ends with no count of hands."""

from collections.abc import Sequence

from firmware.tracking.evidence.facts import LayoutBroken, NoHandInSight
from firmware.tracking.history import History, Step
from firmware.tracking.proposals import Ask, Proposal
from firmware.tracking.steps import FalseStart, PileEnd, Proven, PutAway
from firmware.tracking.verdict.leading import Leading
from firmware.tracking.verdict.pile import pile_end_verdict
from firmware.tracking.verdict.verdicts import Verdict, with_answers


def ending_verdict(play: History, leading: Leading) -> Verdict | None:
    """How the round ends after this history of its play, or None if it goes on."""
    own = [history for history in leading.at_end if leading.play_of(history) is play]
    step = leading.ending_of(own[0]) if own else None
    if step is None:
        return None
    if isinstance(step, PileEnd):
        return pile_end_verdict(step, own)._replace(ranking=leading.at_end)
    outcomes = own
    match step.fact:
        case NoHandInSight(since=since):  # Which hand was not seen decides whose the others are.
            outcomes = [history for history in leading.at_end if leading.ending_of(history)]
            proposal = Proposal(f"cleared {since}", None, Ask.HAND_UNSEEN, since=since)
        case LayoutBroken(since=since):
            best = leading.at_end[0]
            if isinstance(leading.ending_of(best), PutAway):  # Who has no tile left tells of the play too.
                outcomes = [best, *own]
                step = best.step
            tiles = tuple(laid.tile for laid in play.game.table) if isinstance(step, FalseStart) else ()
            ask = _about_a_cleared_table(step, leading.at_end)
            proposal = Proposal(f"cleared {since}", None, ask, tiles, since=since)
        case _ if isinstance(step, Proven):
            proposal = Proposal(f"proven {len(play.game.events)}", None, confirm=True, tentative=True)
        case _:
            return None
    return with_answers(play.game, proposal, outcomes)._replace(ranking=leading.at_end)


def _about_a_cleared_table(step: Step, ranking: Sequence[History]) -> Ask | None:
    """What to ask. Nothing, only if the plays prove who went out."""
    if isinstance(step, FalseStart):
        return Ask.TAKEN_BACK
    if not isinstance(step, PutAway):
        return Ask.HANDS_MISSING
    best = ranking[0]
    went_out = step.fits_the_plays and step.events[0].player is not None
    has_a_rival = any(history.is_rival_of(best) and history.outcome != best.outcome for history in ranking)
    is_sure = went_out and len(best.game.seated) > 1 and best.seats.are_known and not has_a_rival
    return None if is_sure else Ask.WHO_WENT_OUT
