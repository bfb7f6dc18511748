"""Finds a place for every tile of a round before the first is laid, so that no line runs out of room."""

import cmath
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from firmware.simulator.choreography.seating import APART, within
from scoring import Event, Laid, Tile
from vision.rendering.paint import Rng, pick
from vision.rendering.placing import Piece, places_against

# The least gaps between tiles that do not touch, so that what a tile lies against is never in doubt.
_KIN_GAP = 0.38
_GAP = 0.8
_TRIES = 2500


@dataclass(frozen=True)
class Joint:
    """A tile's values, the touching one first, and the tile and half that it lies against."""

    pips: tuple[int, int]
    parent: Tile | None
    half: int
    root: Tile


def find_joints(table: Sequence[Laid], events: Sequence[Event]) -> dict[Tile, Joint]:
    mismatches = {event.tile: event.anyway for event in events if event.anyway}
    joints: dict[Tile, Joint] = {}
    for tile, on, _ in table:
        if on is None:
            joints[tile] = Joint((tile.high, tile.low), None, 0, tile)
            continue
        parent = joints[on]
        value = parent.pips[1] if parent.parent or parent.pips[1] in tile else parent.pips[0]
        near, against = mismatches.get(tile, (value, value))
        half = 1 if parent.parent else parent.pips.index(against)
        joints[tile] = Joint((near, tile.other_half(near)), on, half, parent.root)
    return joints


class LayoutPlan:
    """`places` holds where each tile lies or will lie. `keep_off` is the radius of a hub, if any."""

    def __init__(self, rng: Rng, joints: Mapping[Tile, Joint], field: complex, keep_off: float = 0) -> None:
        self._rng, self.joints, self.field, self._keep_off = rng, joints, field, keep_off
        self._untidy = pick(rng, (0.3, 1.0, 1.6), (2, 3, 1))
        self._turning = rng.uniform(0.1, 0.6)
        self.places: dict[Tile, Piece] = {}

    def children(self, tile: Tile) -> list[Tile]:
        return [other for other, joint in self.joints.items() if joint.parent == tile]

    def arm(self, tile: Tile) -> list[Tile]:
        """A tile and all that hang from it."""
        return [tile, *(other for child in self.children(tile) for other in self.arm(child))]

    def fill(self, fixed: Mapping[Tile, Piece]) -> bool:
        """Place all other tiles around the `fixed` ones, backing out of dead ends. False if that fails."""
        self.places = dict(fixed)
        order = [tile for root in fixed for tile in self._descendants(root, fixed)]
        done = furthest = stuck = 0
        for _ in range(_TRIES):
            if done == len(order):
                return True
            tile = order[done]
            if piece := next((piece for piece in self.spots(tile) if self.has_room(tile, piece)), None):
                self.places[tile] = piece
                done += 1
                if done > furthest:
                    furthest, stuck = done, 0
                continue
            stuck += 1
            back = min(done, int(self._rng.integers(1, 3 + stuck // 2)))
            for tile in order[done - back : done]:
                del self.places[tile]
            done -= back
            if stuck > 60:
                break
        return False

    def _descendants(self, tile: Tile, fixed: Collection[Tile]) -> list[Tile]:
        """A tile's neighbours come before theirs, or the first arm could wall in the others."""
        children = [child for child in self.children(tile) if child not in fixed]
        return children + [other for child in children for other in self._descendants(child, fixed)]

    def spots(self, tile: Tile, pips: tuple[int, int] | None = None) -> Iterator[Piece]:
        """The ways to lay a tile against its parent, or to lay other `pips` in its stead."""
        joint = self.joints[tile]
        assert joint.parent is not None
        parent = self.places[joint.parent]
        half = int(self._rng.integers(2)) if joint.parent.is_double else joint.half
        spots = list(
            places_against(
                parent, half, pips or joint.pips, self._rng, turning=self._turning, untidy=self._untidy
            )
        )
        if joint.parent.is_double and self._rng.random() < 0.85:  # Mostly a line goes straight through.
            near = [self.joints[joint.parent].parent, *self.children(joint.parent)]
            behind = [self.places[other] for other in near if other in self.places and other != tile]
            if len(behind) == 1:
                spots.sort(key=lambda spot: -abs(spot.center - behind[0].center))
        return iter(spots)

    def has_room(self, tile: Tile, piece: Piece, ignoring: Collection[Tile] = ()) -> bool:
        if not within(piece, self.field):
            return False
        joint = self.joints[tile]
        above = self.joints[joint.parent].parent if joint.parent else None
        if self._keep_off and abs(piece.center - self.places[joint.root].center) < self._keep_off + 1:
            return False
        gaps: dict[float, list[Piece]] = {_KIN_GAP: [], _GAP: [], APART: []}
        for other, place in self.places.items():
            if other not in (tile, joint.parent) and other not in ignoring:
                theirs = self.joints[other]
                kin = other == above or theirs.parent == joint.parent
                gaps[APART if theirs.root != joint.root else _KIN_GAP if kin else _GAP].append(place)
        return not any(piece.collides(others, gap) for gap, others in gaps.items())


def moved(piece: Piece, shift: complex, turn: float = 0, about: complex | None = None) -> Piece:
    """A tile turned by radians about a point, by default its middle, and then shifted."""
    factor, pivot = cmath.rect(1, turn), piece.center if about is None else about
    return replace(piece, center=(piece.center - pivot) * factor + pivot + shift, way=piece.way * factor)
