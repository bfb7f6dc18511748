"""The verdicts that only a pile has: on a tile that does not match its top, and on how it ended."""

from collections.abc import Sequence

from firmware.tracking.history import History, take_step
from firmware.tracking.proposals import Ask, Proposal
from firmware.tracking.shapes.pile import letting_stand
from firmware.tracking.steps import PileEnd, PileMisfit
from firmware.tracking.verdict.misfits import misfit_question
from firmware.tracking.verdict.verdicts import Verdict, with_answers
from scoring import Kind


def pile_misfit_verdict(history: History, step: PileMisfit) -> Verdict:
    """`history` is what the step leads to."""
    return misfit_question(history, step.fact.track, Ask.MISFIT, take_step(letting_stand(step)))


def pile_end_verdict(step: PileEnd, ranking: Sequence[History]) -> Verdict:
    """Always a question, with each ending in `ranking` as an answer. `step` is the likeliest."""
    game = step.before.game
    loose = step.fact.loose
    was_toppled = step.ending.kind is Kind.TOPPLE and bool(loose)
    proposal = Proposal(
        key=f"fall {len(game.events)}",
        answer=None,
        ask=Ask.TOPPLED if was_toppled else Ask.WHO_WENT_OUT,
        # The top may be only a tile that could not be read, which the next one will show.
        tentative=not (was_toppled or step.fact.is_quiet),
        tracks=tuple(track.id for track in loose),
        since=min((track.since for track in loose), default=0.0),
    )
    return with_answers(game, proposal, [history for history in ranking if isinstance(history.step, PileEnd)])
