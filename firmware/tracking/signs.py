"""Passes that the table shows: a marker put on a train, and a tile turned back."""

from collections.abc import Iterator
from typing import NamedTuple

from firmware.tracking.board import Board
from firmware.tracking.pieces import tile_of
from firmware.tracking.weights import WEIGHTS
from scoring import End, Kind, Shape, Tile
from vision.reading.layout import TOUCHING
from vision.watching import Marker, Visibility


class Sign(NamedTuple):
    """That `player` has passed, having turned back these `tiles`, if any."""

    key: str
    time: float
    player: str
    tiles: tuple[Tile, ...] = ()


class Signs:
    def __init__(self) -> None:
        self._tries: dict[int, tuple[int, bool]] = {}  # by track: the turn in which it came, and if it fitted
        self._idle: set[Marker] = set()

    def follow(self, board: Board, last_play: float, *, hands_due: bool) -> list[Sign]:
        blind = board.game.traits.shape is Shape.OWN_LINES and board.game.turn and not hands_due
        return list(self._turned_back(board) if blind else self._markers(board, last_play))

    def _markers(self, board: Board, last_play: float) -> Iterator[Sign]:
        """Each marker just put on a train that had none, unless it was only slid along."""
        self._idle &= set(markers := board.view.markers)
        for marker in (each for each in markers if each.arrived and each not in self._idle):
            end = _train_of(board, marker)
            left = (m for m in markers if not m.arrived and abs(m.time - marker.time) < WEIGHTS.marker_slide)
            slid = any(_train_of(board, each) == end for each in left)
            if end and end.owner and not end.marker and not slid and marker.time >= last_play:
                yield Sign(f"marker {marker.time} {marker.point:.0f}", marker.time, end.owner)
            else:
                self._idle.add(marker)

    def _turned_back(self, board: Board) -> Iterator[Sign]:
        """A tile that was turned up in this turn, did not fit, and is face down again."""
        game, turn = board.game, sum(event.kind is Kind.PASS for event in board.game.events)
        for track in board.loose:
            if track.id not in self._tries and board.from_layout(track) > TOUCHING:
                self._tries[track.id] = turn, any(e.tile == tile_of(track) for e in game.legal_plays())
            board.pieces[track.id].tried = self._tries.get(track.id, (turn,))[0] != turn
        # A turn ends with one tile, so when many come and go they are the hands, shown and swept up.
        trying = game.hand_sizes[str(game.turn)] and [*self._tries.values()].count((turn, False)) < 3
        for id_, (then, fits) in list(self._tries.items()):
            left = board.tracks.get(id_)
            if left and left.visibility is Visibility.GONE and (then, fits) == (turn, False) and trying:
                yield Sign(f"back {id_} {left.changed}", left.changed, str(game.turn), (tile_of(left),))
            elif left is None or (not left.seen and then != turn and not tile_of(left).is_double):
                del self._tries[id_]


def _train_of(board: Board, marker: Marker) -> End | None:
    roots: dict[Tile | None, Tile | None] = {}
    gaps = []
    for tile, on, _ in board.game.table:
        root = roots[tile] = on and (roots[on] or tile)
        if root and (place := board.places.get(tile)):
            local = place.pose.local(marker.point)
            gaps.append((abs(complex(max(0, abs(local.real) - 1), max(0, abs(local.imag) - 0.5))), root))
    width, root = min(gaps, default=(WEIGHTS.on_train, None))
    return next((end for end in board.game.ends if width < WEIGHTS.on_train and end.train == root), None)
