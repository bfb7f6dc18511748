"""How two tiles lie to each other. Gaps are in tile widths."""

from functools import lru_cache
from typing import NamedTuple

from firmware.tracking.thresholds import WIDTHS
from vision.reading.layout import gap
from vision.reading.pose import Pose
from vision.reading.station import HUB_REACH, leaves

_PAIRS_OF_HALVES = ((0, 0), (0, 1), (1, 0), (1, 1))
_LENGTH = 2.0  # of a tile
_DIAGONAL = 2.2
_FAR = 8.0  # between two middles, beyond which it no longer matters how the tiles are turned
_BESIDE = 0.5  # the widest gap between two tiles that lie side by side
_ABREAST = 0.6  # how far the middle of one of those may lie ahead of the other's


@lru_cache(1024)  # Most tiles lie still, and are measured in every frame.
def distance(one: Pose, other: Pose) -> float:
    """The gap between two tiles."""
    between_middles = abs(one.center - other.center)
    if between_middles > _FAR:
        return between_middles - _LENGTH
    return min(gap(one, half, other, other_half) for half, other_half in _PAIRS_OF_HALVES)


class Contact(NamedTuple):
    """How a tile lies to a neighbour. Gaps are keyed by the neighbour's half, then the tile's own."""

    least: float  # of the `gaps`
    gaps: dict[tuple[int, int], float]
    gaps_from_hub: dict[tuple[int, int], float]  # the same, but short where a hub's slot holds them apart
    is_alongside: bool  # The neighbour lies against the middle of this tile's long side.


def contact_between(own: Pose, neighbour: Pose, *, has_hub: bool) -> Contact | None:
    """None if the tile lies too far off to have been laid against the neighbour."""
    reach = HUB_REACH if has_hub else WIDTHS.apart
    if abs(own.center - neighbour.center) > _DIAGONAL + reach:
        return None
    gaps = {(theirs, ours): gap(neighbour, theirs, own, ours) for theirs, ours in _PAIRS_OF_HALVES}
    gaps_from_hub = dict(gaps)
    if has_hub:
        for theirs, ours in _PAIRS_OF_HALVES:
            if leaves(neighbour, theirs, own, ours) is not None:
                gaps_from_hub[theirs, ours] = min(gaps[theirs, ours], WIDTHS.held_by_hub)
    if min(gaps_from_hub.values()) > WIDTHS.apart:
        return None
    least = min(gaps.values())
    return Contact(least, gaps, gaps_from_hub, is_alongside=least < _BESIDE and is_abreast(own, neighbour))


def is_abreast(own: Pose, other: Pose) -> bool:
    """Whether the other tile lies off the middle of this one's long side, at any distance."""
    return abs(own.local(other.center).real) < _ABREAST
