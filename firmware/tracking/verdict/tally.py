"""The verdict on one hand of a tally."""

from collections.abc import Sequence
from dataclasses import replace

from msgspec import structs

from firmware.tracking.evidence.groups import arrival, has_a_hole
from firmware.tracking.evidence.readings import likeliest_tile
from firmware.tracking.history import History, take_step
from firmware.tracking.proposals import Ask, Proposal
from firmware.tracking.steps import RestOfHand, TallyHand
from firmware.tracking.thresholds import CHANCES
from firmware.tracking.verdict.verdicts import Verdict, with_answers


def tally_verdict(history: History, step: TallyHand, ranking: Sequence[History]) -> Verdict:
    """`history` is what the step leads to. The proposal's choices give the same hand to each other player.

    It is tentative while the group may still grow: until it is taken away or another is laid down.
    """
    group = step.fact.tiles
    game = step.before.game
    ids = tuple(sorted(track.id for track in group))
    proposal = Proposal(
        key=f"hand {ids} {arrival(group)}",
        answer=None,
        ask=_about_a_tally_hand(step, has_a_rival=_has_a_rival_owner(history, ranking)),
        tiles=tuple(likeliest_tile(track.reading) for track in group),
        confirm=True,
        tentative=not step.fact.is_complete,
        tracks=ids,
        since=arrival(group),
    )
    others = (replace(step.events[0], player=name) for name in game.to_show if name != step.player)
    outcomes = (take_step(structs.replace(step, events=(hand,))) for hand in others)
    return with_answers(game, proposal, [history, *filter(None, outcomes)], step.fact.known)


def rest_of_hand_verdict(history: History, step: RestOfHand) -> Verdict:
    """Always a question, as it changes a hand that has been confirmed."""
    group = step.fact.tiles
    ids = tuple(sorted(track.id for track in group))
    proposal = Proposal(
        key=f"hand {ids} {arrival(group)}",
        answer=None,
        ask=Ask.OVERLOOKED,
        tiles=tuple(tile for tile, _ in step.ties),
        tracks=ids,
        since=arrival(group),
    )
    return with_answers(step.before.game, proposal, [history], step.fact.known)


def _about_a_tally_hand(step: TallyHand, *, has_a_rival: bool) -> Ask | None:
    group = step.fact.tiles
    if any(track.cut for track in group):
        return Ask.HAND_CUT
    if len(step.guesses) < len(group) or any(guess.chance < CHANCES.clear for guess in step.guesses.values()):
        return Ask.UNCLEAR
    if has_a_rival:
        return Ask.WHOSE_HAND
    return Ask.TILE_UNSEEN if step.fact.unread or has_a_hole(group) else None


def _has_a_rival_owner(history: History, ranking: Sequence[History]) -> bool:
    """Whether a rival of the best history takes another step where this one took its last."""
    at = len(history.path) - 1
    rivals = (other for other in ranking if other.is_rival_of(ranking[0]))
    return any(rival.path[at].step.events != history.step.events for rival in rivals)
