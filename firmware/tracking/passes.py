"""Passes that the table shows: a marker put on a train, and a tile turned back."""

from collections.abc import Iterator

from firmware.tracking.board import Board
from firmware.tracking.plays import turns
from firmware.tracking.proposals import Answer, Ask, Proposal
from scoring import End, Tile
from vision.watching import Marker

_ON_TRAIN = 1.1  # how far from a train's tiles its marker may stand, in widths
_SLIDE = 2.5  # seconds within which a marker that leaves one place and arrives at another is the same one


def _train_of(board: Board, marker: Marker) -> End | None:
    roots: dict[Tile | None, Tile | None] = {}
    for laid in board.game.table:
        roots[laid.tile] = laid.on and (roots[laid.on] or laid.tile)
    gaps = []
    for tile, root in roots.items():
        if tile and root and (place := board.places.get(tile)):
            local = place.pose.local(marker.point)
            gaps.append((abs(complex(max(0, abs(local.real) - 1), max(0, abs(local.imag) - 0.5))), root))
    width, root = min(gaps, default=(_ON_TRAIN, None))
    return next((end for end in board.game.ends if width < _ON_TRAIN and end.train == root), None)


def marker_key(marker: Marker) -> str:
    return f"marker {marker.time} {marker.point:.0f}"


def marker_passes(board: Board) -> Iterator[tuple[Marker, Proposal | None]]:
    """Each marker just put down, with its owner's pass, or None if it is no pass."""
    placed = [(marker, _train_of(board, marker)) for marker in board.view.markers]
    for marker, end in placed:
        if not marker.arrived:
            continue
        slid = any(not m.arrived and e == end and abs(m.time - marker.time) < _SLIDE for m, e in placed)
        proposal = None
        if end is not None and end.owner is not None and not end.marker and not slid:
            later = (
                passes for passes, _, _ in turns(board.game) if passes and passes[-1].player == end.owner
            )
            if passes := next(later, None):
                ask = Ask.MARKER if len(passes) > 1 else None
                proposal = Proposal(marker_key(marker), Answer(passes), ask, confirm=True, since=marker.time)
        yield marker, proposal
