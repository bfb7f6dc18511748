"""The steps that begin a round: where people sit, and whether the first tiles are plays or only lots."""

from collections.abc import Iterator

from firmware.tracking.evidence.facts import FirstTiles, RoundBegan
from firmware.tracking.evidence.tracks import KnownTrack
from firmware.tracking.history import History, RoundPhase, Step
from firmware.tracking.steps import ChangedPlaces, Lay, NoChange
from firmware.tracking.thresholds import SHARES, WIDTHS
from vision.reading.layout import TOUCHING


def seatings(history: History, fact: RoundBegan) -> Iterator[Step]:
    """The first step of a round: people sit as they did in the last one, or have changed places."""
    phase = RoundPhase.LOTS if fact.tiles_may_be_lots else RoundPhase.PLAY
    yield NoChange(before=history, fact=fact, phase=phase)
    if history.seats.clues:
        yield ChangedPlaces(before=history, fact=fact, phase=phase)


def lots_or_play(history: History, fact: FirstTiles) -> Step:
    """The step that takes a history into play, if its tiles are enough to show that a round has begun."""
    laid = list(history.laid)
    has_opened = _is_an_opener(history, fact, laid[0]) if len(laid) == 1 else _is_a_layout(history, fact)
    return NoChange(before=history, fact=fact, phase=RoundPhase.PLAY if has_opened else RoundPhase.LOTS)


def _is_an_opener(history: History, fact: FirstTiles, track: KnownTrack) -> bool:
    """Whether one tile alone opens the round. With no neighbour to bear it out, it must be clear."""
    if track not in fact.clear or track not in fact.at_rest:
        return False
    if fact.awaited is None:  # Nobody has said who opens, so its arm must.
        arm_tells = bool(track.clues.arm) and history.seats.are_known
        may_be_a_back = not any(track.reading.pips)
        return arm_tells and not may_be_a_back and fact.clear == {track} and track in fact.lain_long
    neighbours = {other for other, contact in track.contacts.items() if contact.least <= WIDTHS.apart}
    is_the_only_choice = len(fact.awaited) == 1 or history.game.traits.opens_with_double
    return track in fact.awaited and is_the_only_choice and neighbours.isdisjoint(fact.clear)


def _is_a_layout(history: History, fact: FirstTiles) -> bool:
    """Whether a history's tiles lie as a layout does, and are most of those that touch them."""
    laid = history.laid
    if laid.isdisjoint(fact.clear) or _is_tipped_out(history):
        return False
    touched = {
        other
        for track in laid
        for other, contact in track.contacts.items()
        if min(contact.gaps_from_hub.values()) < TOUCHING
    }
    hangs_together = len(laid) > 2 or not touched.isdisjoint(laid)
    return hangs_together and len(laid) >= SHARES.joined * len(touched & fact.loose)


def _is_tipped_out(history: History) -> bool:
    """Whether the tiles were only tipped out of their box: most lie side by side, or many do not match."""
    side_by_side = [track for track in history.laid if track.lies_beside_another()]
    steps = (each.step for each in history.path)
    mismatches = [step for step in steps if isinstance(step, Lay) and step.play.anyway]
    is_a_block = len(side_by_side) > len(history.laid) / 2
    is_a_heap = len(mismatches) > len(history.laid) * SHARES.mismatches
    return is_a_block or is_a_heap
