"""Gaps in a layout that are just the size of one tile, where the camera may have missed a play.

Each gap gets a `KnownTrack` with the clue `is_unseen`. It has the values of the two halves that it joins.
Whether a tile really lies there is for the search to say.
"""

import math
from collections.abc import Collection, Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from firmware.tracking.evidence.readings import likeliest_tile
from firmware.tracking.evidence.tracks import Clues, KnownTrack
from firmware.tracking.thresholds import CHANCES, SECONDS, SHARES, WIDTHS
from scoring import Tile
from vision.reading.pose import Pose
from vision.reading.results import TileReading

_TURNS = (1, 1j, -1j)  # straight on, right and left, as factors of a direction
_FARTHEST = 4.7  # tile widths between the middles of two tiles that one more tile could join


class _Bridge(NamedTuple):
    """A place for a tile between a half of the tile `before` it and a half of the tile `after` it."""

    before: KnownTrack
    before_half: int
    after: KnownTrack
    after_half: int
    pose: Pose  # Its first half lies against the tile before.
    misfit: float  # by how many tile widths the tile after is off its proper place

    @property
    def halves_joined(self) -> object:
        return self.before, self.before_half, self.after, self.after_half


class Gaps:
    """Keeps the track of each gap for as long as the gap lasts."""

    def __init__(self) -> None:
        self._tracks: dict[object, KnownTrack] = {}  # by the halves that each joins
        self._beyond: dict[KnownTrack, KnownTrack] = {}  # for each of those, the tile that comes after it

    def follow(
        self, layout: list[KnownTrack], loose: list[KnownTrack], denied: Collection[Tile]
    ) -> list[KnownTrack]:
        """The deduced tiles that are neither in the log nor `denied`. `layout` are the plays, in order."""
        before = self._tracks
        self._tracks = {}
        self._beyond = {}
        for bridge in _bridges([*layout, *loose]) if layout else ():
            key = bridge.halves_joined
            self._tracks[key] = before.get(key) or _deduced_track(bridge)
            self._beyond[self._tracks[key]] = bridge.after
        deduced = [track for track in self._tracks.values() if likeliest_tile(track.reading) not in denied]
        for track in before.values():
            if track not in deduced and track not in layout:
                track.leave_table()
                track.forget_place()  # It comes back if its refusal is undone.
        for track in deduced:
            track.measure([*loose, *deduced], layout, has_hub=False)
        return deduced

    def settle(self) -> None:
        """A gap is worth a question only once the tile beyond it is surely not just being held out."""
        for track, beyond in self._beyond.items():
            track.is_settled = beyond.is_surely_laid


def _bridges(tracks: list[KnownTrack]) -> Iterator[_Bridge]:
    """The best fitting bridge to each tile that lies against no earlier one."""
    for position, track in enumerate(tracks[1:], 1):
        earlier = tracks[:position]
        if not _may_follow_a_gap(track) or any(_is_joined(track, other) for other in earlier):
            continue
        near = [other for other in earlier if abs(other.pose.center - track.pose.center) < _FARTHEST]
        bridges = (bridge for other in near for bridge in _bridges_between(other, track))
        fitting = (bridge for bridge in bridges if bridge.misfit < WIDTHS.off_the_grid)
        vacant = [bridge for bridge in fitting if _is_vacant(bridge.pose, tracks)]
        if vacant:
            yield min(vacant, key=lambda bridge: bridge.misfit)


def _may_follow_a_gap(track: KnownTrack) -> bool:
    is_clear = track.reading.confidence > CHANCES.clear and not track.clues.is_cut
    return is_clear and track.is_settled and not track.lies_beside_another()


def _is_joined(track: KnownTrack, other: KnownTrack) -> bool:
    """Whether it lies against the other tile, or starts a train from it."""
    contact = track.contacts.get(other)
    return contact is not None and min(contact.gaps_from_hub.values()) < WIDTHS.between


def _is_vacant(pose: Pose, tracks: Collection[KnownTrack]) -> bool:
    return all(pose.overlap(track.pose) < SHARES.touched for track in tracks)


def _bridges_between(before: KnownTrack, after: KnownTrack) -> Iterator[_Bridge]:
    """Every way to lay a tile against the one, with how well the other would then lie against that."""
    for (before_half, start), (after_half, goal) in product(_joints(before), _joints(after)):
        values_match = before.reading.pips[before_half] == after.reading.pips[after_half]
        for way in _ways_from(before.pose):
            for pose, next_square in _places_from(start, way, may_be_a_double=values_match):
                misfit = math.hypot(abs(next_square - goal), _askew(after.pose, way))
                yield _Bridge(before, before_half, after, after_half, pose, misfit)


def _places_from(start: complex, way: complex, *, may_be_a_double: bool) -> Iterator[tuple[Pose, complex]]:
    """Each place for a tile one step this way from a square, with a square where the next tile could begin.

    A layout lies on a grid of squares, each as large as half a tile.
    """
    first_square = start + way
    if may_be_a_double:
        yield _pose_at(first_square, way * 1j), first_square + way
    for along in (way * turn for turn in _TURNS):
        second_square = first_square + along
        for turn in _TURNS:
            yield _pose_at(first_square + along / 2, along), second_square + along * turn


def _joints(track: KnownTrack) -> list[tuple[int, complex]]:
    """The squares that a neighbour may lie against, each with its half. A double also has its middle."""
    joints = list(enumerate(track.pose.halves))
    first, second = track.reading.pips
    return [*joints, (0, track.pose.center)] if first == second else joints


def _ways_from(pose: Pose) -> list[complex]:
    """Steps of one tile width, along a tile and across it."""
    ahead = pose.along / abs(pose.along)
    return [ahead, ahead * 1j, -ahead, ahead * -1j]


def _askew(pose: Pose, way: complex) -> float:
    """How far a tile's tip is from where it would be if the tile lay along this way, or square to it."""
    return min(abs(each - way) for each in _ways_from(pose))


def _pose_at(center: complex, along: complex) -> Pose:
    return Pose(center, along, along * 1j)


def _deduced_track(bridge: _Bridge) -> KnownTrack:
    after = bridge.after
    values = bridge.before.reading.pips[bridge.before_half], after.reading.pips[bridge.after_half]
    chances = np.eye(after.reading.chances.shape[1])[list(values)]
    clues = Clues(
        laid_at=after.clues.came_at - SECONDS.same_moment,
        passes_were_pressed=after.clues.passes_were_pressed,
        is_unseen=True,
    )
    return KnownTrack(None, TileReading(bridge.pose, chances, presence=1.0), bridge.pose, clues)
