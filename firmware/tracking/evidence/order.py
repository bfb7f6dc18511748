"""In which other orders the tiles may have been laid than the one in which they were first seen.

A tile's arm says when it came. With no arm, it is only known to have come by the time that it was read.
"""

import math
from collections.abc import Collection, Sequence
from itertools import takewhile

from msgspec.structs import replace

from firmware.tracking.evidence.facts import Appeared, Fact
from firmware.tracking.evidence.tracks import KnownTrack
from firmware.tracking.thresholds import SECONDS

_OVERLOOKED_FOR = 8  # plays, at most, for which a tile at an open end is taken to have been missed


def with_other_orders(facts: Sequence[Fact]) -> list[Fact]:
    """The same facts, with `may_date_from` and `may_have_come_first` filled in for each tile."""
    tracks = [fact.track for fact in facts if fact.track]
    dated = [
        replace(fact, may_date_from=_earliest_time(fact.track, tracks))
        if isinstance(fact, Appeared)
        else fact
        for fact in facts
    ]
    may_have_come_first: dict[KnownTrack | None, list[Fact]] = {}
    earlier: list[KnownTrack] = []
    for fact in dated:
        if isinstance(fact, Appeared):
            for overtaken in _may_precede(fact, earlier):
                may_have_come_first.setdefault(overtaken, []).append(fact)
            earlier.append(fact.track)
    return [
        replace(fact, may_have_come_first=tuple(may_have_come_first[fact.track]))
        if fact.track in may_have_come_first
        else fact
        for fact in dated
    ]


def _earliest_time(track: KnownTrack, tracks: Collection[KnownTrack]) -> float | None:
    """From when a tile with no arm may have lain unread. None if nothing suggests that it was read late."""
    clues = track.clues
    if clues.is_unseen:
        return -math.inf
    if clues.arm or not any(other.clues.arm for other in tracks):
        return None
    read_with_it = [other for other in tracks if abs(other.clues.laid_at - clues.laid_at) < SECONDS.one_batch]
    was_found_by_the_next_tile = any(other.clues.arm and track.touches(other) for other in read_with_it)
    if was_found_by_the_next_tile:
        return -math.inf
    # Tiles that were laid during a gap in the film are read one after the other, in any order.
    return min(other.clues.came_at for other in read_with_it if not other.clues.arm)


def _may_precede(fact: Appeared, earlier: list[KnownTrack]) -> list[KnownTrack]:
    """Which of the tiles that are listed earlier may have been laid after this one."""
    track = fact.track
    overtaken = _laid_at_the_same_moment(track, earlier)
    if fact.may_date_from is not None:
        overtaken += _laid_while_it_lay_unread(fact.may_date_from, earlier)
    if not fact.logged:
        overtaken += _laid_while_it_was_missed(track, earlier)
    if not fact.logged and not track.clues.arm:
        overtaken += _lately_laid_by_an_arm(earlier)
    return list(dict.fromkeys(overtaken))


def _laid_at_the_same_moment(track: KnownTrack, earlier: list[KnownTrack]) -> list[KnownTrack]:
    """Of two hands that lay their tiles at once, either may be the first to leave."""
    surely_before = track.clues.came_at - SECONDS.at_once
    return list(takewhile(lambda other: other.clues.came_at > surely_before, reversed(earlier)))


def _laid_while_it_lay_unread(since: float, earlier: list[KnownTrack]) -> list[KnownTrack]:
    """The first tile is always a candidate, as a missed opener would give every play to the wrong player."""
    candidates = (*earlier[:1], *earlier[-_OVERLOOKED_FOR:])
    return [other for other in candidates if other.clues.came_at >= since]


def _lately_laid_by_an_arm(earlier: list[KnownTrack]) -> list[KnownTrack]:
    """Where other tiles have arms, a new one that has none may have been overlooked while those came."""
    return [other for other in earlier[-_OVERLOOKED_FOR:] if other.clues.arm]


def _laid_while_it_was_missed(track: KnownTrack, earlier: list[KnownTrack]) -> list[KnownTrack]:
    """If a tile fills a gap between two earlier ones, it came at some time between those two."""
    neighbours = [at for at, other in enumerate(earlier) if track.lies_against(other)]
    if len(neighbours) < 2:
        return []
    return earlier[neighbours[0] + 1 : neighbours[-1] + 1]
