"""What the other tiles of a layout say against a tile's reading, however clear that is."""

from collections.abc import Sequence
from typing import NamedTuple

from firmware.tracking.evidence.readings import likeliest_tile
from firmware.tracking.evidence.tracks import KnownTrack

_BOTH_ENDS = 2


class Suspicion(NamedTuple):
    """A *twin* is another track that reads as the same tile. No tile exists twice, so one is misread."""

    has_a_twin: bool
    twin_is_borne_out: bool  # Matching tiles lie against both its ends.
    odd_values: frozenset[int]  # that later tiles turn towards this one, and that match nothing they touch


def suspicions_about(tracks: Sequence[KnownTrack]) -> dict[KnownTrack, Suspicion]:
    """For each of these clear tiles that anything speaks against. They are in their order of play."""
    odd_values = _odd_values(tracks)
    tiles = {track: likeliest_tile(track.reading) for track in tracks}
    suspicions = {}
    for track in tracks:
        twins = [other for other in tracks if other is not track and tiles[other] == tiles[track]]
        if twins or odd_values[track]:
            is_borne_out = any(len(_matching(twin, tracks)) >= _BOTH_ENDS for twin in twins)
            suspicions[track] = Suspicion(bool(twins), is_borne_out, frozenset(odd_values[track]))
    return suspicions


def _odd_values(tracks: Sequence[KnownTrack]) -> dict[KnownTrack, set[int]]:
    odd_values: dict[KnownTrack, set[int]] = {track: set() for track in tracks}
    for position, track in enumerate(tracks):
        earlier = tracks[:position]
        if not _matching(track, earlier):
            for neighbour in _touching(track, earlier):
                odd_values[neighbour].add(track.value_facing(neighbour))
    return odd_values


def _touching(track: KnownTrack, others: Sequence[KnownTrack]) -> list[KnownTrack]:
    return [other for other in others if track.touches(other) and other.touches(track)]


def _matching(track: KnownTrack, others: Sequence[KnownTrack]) -> list[KnownTrack]:
    """Those that touch it with the same value as it shows there."""
    neighbours = _touching(track, others)
    return [other for other in neighbours if track.value_facing(other) == other.value_facing(track)]
