"""Puts a round's verdicts in order: a doubt about the log, a change to it, new plays, and the end."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from firmware.tracking.evidence.collector import Evidence
from firmware.tracking.evidence.facts import FirstTiles, HandsShown, LayoutBroken
from firmware.tracking.evidence.snapshot import Snapshot
from firmware.tracking.history import History, RoundPhase
from firmware.tracking.proposals import Answer, Ask
from firmware.tracking.steps import (
    BadRemoval,
    Deal,
    EarlyDeal,
    Lay,
    MarkerOutOfTurn,
    PileMisfit,
    Removal,
    RestOfHand,
    ShownPass,
    TallyHand,
    WrongDeal,
)
from firmware.tracking.verdict.counts import count_verdict
from firmware.tracking.verdict.doubts import doubts
from firmware.tracking.verdict.endings import ending_verdict
from firmware.tracking.verdict.forks import forks_from
from firmware.tracking.verdict.leading import Leading
from firmware.tracking.verdict.misfits import misfits, play_that_nothing_opens
from firmware.tracking.verdict.pile import pile_misfit_verdict
from firmware.tracking.verdict.plays import may_still_be_held, play_verdict
from firmware.tracking.verdict.revisions import revision
from firmware.tracking.verdict.row import row_verdict
from firmware.tracking.verdict.shown_passes import pass_verdict
from firmware.tracking.verdict.tally import rest_of_hand_verdict, tally_verdict
from firmware.tracking.verdict.verdicts import Verdict


class Findings(NamedTuple):
    verdicts: list[Verdict]
    """In order. Each takes the first answers of those before it for granted."""
    a_tile_is_held: bool = False
    """Whether one more tile may be about to be played."""


def judge(leading: Leading, evidence: Evidence, snapshot: Snapshot, answered: Collection[str]) -> Findings:
    """All that there is to propose now. `answered` are the keys of proposals that have been dealt with."""
    if leading.best.phase is RoundPhase.LOTS:
        found = _before_the_round(leading.best, evidence)
    else:
        found = _in_the_round(leading, evidence, snapshot, answered)
    verdicts = [
        verdict._replace(ranking=verdict.ranking or leading.of_play)
        for verdict in found.verdicts
        if verdict.proposal.key not in answered
    ]
    return found._replace(verdicts=verdicts)


def _before_the_round(best: History, evidence: Evidence) -> Findings:
    """While the tiles are only lots, there is nothing to propose but a layout that no rule allows."""
    first_tiles = evidence.of_play[-1]
    loose = list(first_tiles.loose) if isinstance(first_tiles, FirstTiles) else []
    may_be_the_opener = len(loose) == 1 and bool(loose[0].clues.arm) and best.path[0].seats.are_known
    return Findings(list(play_that_nothing_opens(best)), a_tile_is_held=may_be_the_opener)


def _in_the_round(
    leading: Leading, evidence: Evidence, snapshot: Snapshot, answered: Collection[str]
) -> Findings:
    change = _change_to_the_log(leading, evidence, snapshot, answered)
    believed = leading.best if change else _without_a_change(leading, snapshot)
    if change and change.proposal.ask and _rests_on_a_held_tile(believed):
        return Findings([], a_tile_is_held=True)

    count = count_verdict(believed.game, leading) if leading.counted else None
    for doubt in _doubts(leading, snapshot, count):
        if doubt.proposal.key not in answered:
            return Findings([doubt])

    verdicts = [change] if change else []
    for verdict in _news(leading, believed):
        if may_still_be_held(verdict, believed, snapshot.view.time):
            return Findings(verdicts, a_tile_is_held=True)
        was_turned_down = verdict.proposal.key in answered and verdict.proposal.answer not in (None, Answer())
        if was_turned_down:  # All that follows takes it for granted.
            return Findings(verdicts)
        verdicts.append(verdict)
    verdicts += [count] if count else _instead_of_a_count(leading, believed, evidence)
    return Findings(verdicts)


def _change_to_the_log(
    leading: Leading, evidence: Evidence, snapshot: Snapshot, answered: Collection[str]
) -> Verdict | None:
    """The revision to propose, unless it was turned down. The end of a round brings its own, so has none."""
    is_being_swept = any(isinstance(fact, LayoutBroken) for fact in evidence.of_ending)
    if leading.counted or is_being_swept:
        return None
    change = revision(snapshot.game, leading)
    return None if change is None or change.proposal.key in answered else change


def _without_a_change(leading: Leading, snapshot: Snapshot) -> History:
    """The best history that begins with the log as it stands."""
    has_the_same_events = leading.best.as_far_as_the_log.game.events == snapshot.game.events
    return leading.best if has_the_same_events else leading.loyal


def _instead_of_a_count(leading: Leading, believed: History, evidence: Evidence) -> Iterator[Verdict]:
    """While no hands are counted: questions about stray tiles, and any other end of the round."""
    if not evidence.somebody_shows:
        yield from misfits(believed, hands=_tracks_of_hands(evidence))
        yield from play_that_nothing_opens(believed)
    if ending := ending_verdict(believed, leading):
        yield ending


def _rests_on_a_held_tile(history: History) -> bool:
    """Whether it lays a new tile that may not have been let go yet."""
    steps = (each.step for each in history.path)
    new_plays = (step for step in steps if isinstance(step, Lay) and not step.fact.logged)
    return any(not step.track.is_settled for step in new_plays)


def _doubts(leading: Leading, snapshot: Snapshot, count: Verdict | None) -> Iterator[Verdict]:
    """The questions about plays in the log. None is asked while hands are being laid down, which may tell."""
    if count is None:
        best = leading.likeliest
        yield from doubts(snapshot.game, best, leading.forks_from(best), is_last_chance=False)
    elif count.proposal.ask is Ask.HAND_UNSEEN:
        return  # The missing hand is the cause of any doubt about who went out, and is asked about.
    elif not count.proposal.tentative:
        best = leading.counted[0]
        for doubt in doubts(snapshot.game, best, forks_from(best, leading.counted), is_last_chance=True):
            yield doubt._replace(ranking=leading.counted)


def _news(leading: Leading, believed: History) -> Iterator[Verdict]:
    """A verdict for each step of `believed` that goes beyond the log."""
    for at in range(len(believed.as_far_as_the_log.path), len(believed.path)):
        history = believed.path[at]
        match step := history.step:
            case Lay():
                yield play_verdict(believed, at, leading.forks_from(believed))
            case TallyHand():
                yield tally_verdict(history, step, leading.of_play)
            case RestOfHand():
                yield rest_of_hand_verdict(history, step)
            case PileMisfit():
                yield pile_misfit_verdict(history, step)
            case Removal(events=(), undo=0):  # The tiles that seem to have left are only hidden.
                continue
            case Removal() | BadRemoval() | Deal() | EarlyDeal() | WrongDeal():
                yield row_verdict(history, step)
            case ShownPass() | MarkerOutOfTurn() if verdict := pass_verdict(history, step):
                yield verdict


def _tracks_of_hands(evidence: Evidence) -> set[int | None]:
    """The ids of the tiles that are being shown. One alone may as well be a misfit."""
    for fact in evidence.of_ending:
        if isinstance(fact, HandsShown) and len(fact.tiles) > 1:
            return {track.id for track in fact.tiles}
    return set()
