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
_TRIES = 2500  # to place a tile, in one plan
_MOST_DEAD_ENDS = 60  # with no new tile placed


@dataclass(frozen=True)
class Joint:
    """How a tile is joined on: against the `half` of its `parent`, in the layout that began with `root`.

    `pips` are its values, the touching one first.
    """

    pips: tuple[int, int]
    parent: Tile | None
    half: int
    root: Tile


def find_joints(table: Sequence[Laid], events: Sequence[Event]) -> dict[Tile, Joint]:
    """The joint of each tile on the table. The `events` say which tiles were let stand without matching."""
    mismatches = {event.tile: event.anyway for event in events if event.anyway}
    joints: dict[Tile, Joint] = {}
    for tile, on, _ in table:
        if on is None:
            joints[tile] = Joint((tile.high, tile.low), None, 0, tile)
            continue
        parent = joints[on]
        both_halves_are_open = parent.parent is None
        takes_first_half = both_halves_are_open and parent.pips[1] not in tile
        value = parent.pips[0] if takes_first_half else parent.pips[1]
        near, against = mismatches.get(tile, (value, value))
        half = parent.pips.index(against) if both_halves_are_open else 1
        joints[tile] = Joint((near, tile.other_half(near)), on, half, parent.root)
    return joints


class LayoutPlan:
    """`places` holds where each tile lies or will lie. `keep_off` is the radius of a hub, if any."""

    def __init__(self, rng: Rng, joints: Mapping[Tile, Joint], field: complex, keep_off: float = 0) -> None:
        self._rng = rng
        self.joints = joints
        self.field = field
        self._keep_off = keep_off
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
        placed = 0
        most_placed = 0
        dead_ends = 0
        for _ in range(_TRIES):
            if placed == len(order):
                return True
            if self._place(order[placed]):
                placed += 1
                if placed > most_placed:
                    most_placed = placed
                    dead_ends = 0
                continue
            # The more often it is stuck, the further it goes back.
            dead_ends += 1
            taken_up = min(placed, int(self._rng.integers(1, 3 + dead_ends // 2)))
            for tile in order[placed - taken_up : placed]:
                del self.places[tile]
            placed -= taken_up
            if dead_ends > _MOST_DEAD_ENDS:
                break
        return False

    def _place(self, tile: Tile) -> bool:
        """Put a tile at the first of its spots that has room. False if none has."""
        for piece in self.spots(tile):
            if self.has_room(tile, piece):
                self.places[tile] = piece
                return True
        return False

    def _descendants(self, tile: Tile, fixed: Collection[Tile]) -> list[Tile]:
        """All that hang from a tile, its own neighbours first: else one arm could wall in the others."""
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
            touching = [self.joints[joint.parent].parent, *self.children(joint.parent)]
            behind = [self.places[other] for other in touching if other in self.places and other != tile]
            if len(behind) == 1:
                spots.sort(key=lambda spot: -abs(spot.center - behind[0].center))
        return iter(spots)

    def has_room(self, tile: Tile, piece: Piece, ignoring: Collection[Tile] = ()) -> bool:
        """Whether a tile that lay as `piece` would be in the field, and clear of the hub and other tiles."""
        if not within(piece, self.field):
            return False
        joint = self.joints[tile]
        if self._keep_off and abs(piece.center - self.places[joint.root].center) < self._keep_off + 1:
            return False
        pieces_by_gap: dict[float, list[Piece]] = {_KIN_GAP: [], _GAP: [], APART: []}
        for other, place in self.places.items():
            if other not in (tile, joint.parent) and other not in ignoring:
                pieces_by_gap[self._least_gap(joint, other)].append(place)
        return not any(piece.collides(others, gap) for gap, others in pieces_by_gap.items())

    def _least_gap(self, joint: Joint, other: Tile) -> float:
        if self.joints[other].root != joint.root:
            return APART
        is_grandparent = joint.parent is not None and other == self.joints[joint.parent].parent
        is_sibling = self.joints[other].parent == joint.parent
        return _KIN_GAP if is_grandparent or is_sibling else _GAP


def moved(piece: Piece, shift: complex, turn: float = 0, about: complex | None = None) -> Piece:
    """A tile turned by radians about a point, by default its middle, and then shifted."""
    factor = cmath.rect(1, turn)
    pivot = piece.center if about is None else about
    return replace(piece, center=(piece.center - pivot) * factor + pivot + shift, way=piece.way * factor)
