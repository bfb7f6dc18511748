"""The verdict on a new tile: its play, and what there is to ask about it."""

from collections.abc import Sequence
from dataclasses import replace

from firmware.tracking.evidence.readings import chance_of
from firmware.tracking.history import History
from firmware.tracking.proposals import Ask, Proposal
from firmware.tracking.shapes.layout import gap_to_layout
from firmware.tracking.steps import Lay
from firmware.tracking.thresholds import BEAM, CHANCES, SECONDS, WIDTHS
from firmware.tracking.verdict.forks import (
    ABOUT_A_MISSED_TURN,
    ABOUT_THE_PLAYER,
    Fork,
    about_missed_turns,
    one_for_each_other_player,
    players_named,
)
from firmware.tracking.verdict.verdicts import Verdict, with_answers
from scoring import Shape


def play_verdict(best: History, at: int, forks: Sequence[Fork]) -> Verdict:
    """The verdict on `best.path[at]`, which lays a tile. `forks` are where others part from `best`."""
    history = best.path[at]
    step = history.step
    assert isinstance(step, Lay)
    proposal = _plain_proposal(history, step)
    steps_in_the_log = len(best.as_far_as_the_log.path)
    # Two tiles may have come the other way round, though the first is in the log by now.
    here = [
        fork
        for fork in forks
        if fork.at == at or (fork.at < steps_in_the_log and fork.theirs.track is step.track)
    ]
    pressing = (fork for fork in here if not fork.can_wait or best.game.finished)
    asked = next((fork for fork in pressing if fork.matters), None)
    if asked and proposal.ask in (None, *ABOUT_A_MISSED_TURN):
        proposal = asked.as_question(proposal)

    if proposal.ask is Ask.WHO_LAID and asked:
        others = one_for_each_other_player(asked, here)
        proposal = replace(proposal, names=players_named(others))
    elif proposal.ask in ABOUT_A_MISSED_TURN:
        others = [asked] if asked else _with_fewer_missed_turns(here)[:1]
    else:
        others = [fork for fork in here if _is_worth_offering(fork)][: BEAM.choices]
    if proposal.ask is Ask.ORDER and asked:
        tiles = dict.fromkeys(each.play.tile for each in (step, asked.ours, asked.theirs))
        proposal = replace(proposal, tiles=tuple(tiles))
    outcomes = [history, *(fork.rival.path[at] for fork in others)]
    return with_answers(step.before.game, proposal, outcomes, [step.track])._replace(is_a_play=True)


def may_still_be_held(verdict: Verdict, best: History, now: float) -> bool:
    """Whether a play should wait, as it is doubtful or loosely laid and its tile may not be let go yet."""
    if not verdict.is_a_play:
        return False
    if best.game.shape is Shape.PILE:  # The next tile may bury it at any moment.
        return False
    [track] = verdict.about
    if track.clues.is_unseen:  # A deduced tile is settled once the tile beyond its gap is.
        return not track.is_settled
    later_tiles = best.laid - verdict.outcomes[0].laid
    came_with_it = [each for each in later_tiles if each.clues.laid_at == track.clues.laid_at]
    another_tile_may_answer = not all(each.is_settled for each in came_with_it)
    if verdict.proposal.ask and another_tile_may_answer:
        return True
    has_been_let_go = track.is_settled or bool(later_tiles)
    if has_been_let_go:
        return False
    if verdict.proposal.ask:  # Nobody is asked about a tile that may be in their fingers.
        return True
    # A clear tile that is pushed home counts at once. Any other waits a moment.
    lies_loosely = len(best.laid) > 1 and gap_to_layout(best, track) > WIDTHS.flush
    is_unsure = lies_loosely or track.reading.confidence < CHANCES.clear
    return is_unsure and now - track.clues.laid_at < SECONDS.let_go


def _plain_proposal(history: History, step: Lay) -> Proposal:
    """The proposal of a play, before any other history is considered."""
    track = step.track
    begins_a_train = any(end.hub and end.tile == step.play.on for end in step.before.game.ends)
    needs_an_owner = begins_a_train and not step.before.seats.single_out(
        str(step.play.player), track.clues.arm
    )
    ask = _plain_question(history, step, begins_a_train=begins_a_train)
    is_about_a_missed_turn = ask in ABOUT_A_MISSED_TURN
    return Proposal(
        key=f"play {track.id or step.play.tile}",
        answer=None,
        ask=ask,
        tiles=step.play.tiles,
        confirm=needs_an_owner,
        lasting=True,
        tracks=(track.number,),
        since=track.clues.laid_at,
        player=_who_missed_a_turn(step) if is_about_a_missed_turn else None,
        passed=is_about_a_missed_turn,
    )


def _plain_question(history: History, step: Lay, *, begins_a_train: bool) -> Ask | None:
    """What must be asked about a play even if no other history comes close."""
    track = step.track
    if step.play.anyway:
        return Ask.LET_STAND
    if track.clues.is_unseen:
        return Ask.OVERLOOKED
    if min(chance_of(track.reading, step.play.tile), track.reading.presence) < CHANCES.likely:
        return Ask.UNCLEAR
    if step.missed_turns and not track.testimony.player:
        ask, _ = about_missed_turns(step.missed_turns)
        if ask is not Ask.PASSES:  # It puts a player out of the game, or a piece into the log.
            return ask
        if not history.seats.clues:  # Otherwise later arms will settle it, or raise a doubt.
            return Ask.PASSES
    lies_against_an_end = step.play.on and not begins_a_train and history.game.shape is not Shape.PILE
    if lies_against_an_end and gap_to_layout(history, track) > WIDTHS.room:
        return Ask.WHICH_END
    return None


def _who_missed_a_turn(step: Lay) -> str | None:
    _, player = about_missed_turns(step.missed_turns)
    return player


def _with_fewer_missed_turns(forks: Sequence[Fork]) -> list[Fork]:
    about_the_player = (fork for fork in forks if fork.ask in ABOUT_THE_PLAYER)
    return [fork for fork in about_the_player if len(fork.theirs.missed_turns) < len(fork.ours.missed_turns)]


def _is_worth_offering(fork: Fork) -> bool:
    """Another reading or another end is always offered. Another player is one press away in any case."""
    return fork.ask in (Ask.UNCLEAR, Ask.WHICH_END) or (fork.ask is Ask.ORDER and fork.matters)
