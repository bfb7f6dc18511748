"""Passes that the table shows: a marker put on a train, and a tile turned back."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from firmware.tracking.board import Board, tile_of
from firmware.tracking.plays import turns
from firmware.tracking.proposals import Answer, Ask, Proposal
from scoring import End, Event, Game, Kind, Tile
from vision.reading.layout import TOUCHING
from vision.watching import Marker, Visibility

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
                proposal = Proposal(marker_key(marker), Answer(passes), confirm=True, since=marker.time)
                if len(passes) > 1:  # As likely something else as several passes that nobody reported.
                    proposal = replace(proposal, answer=None, ask=Ask.MARKER, choices=(Answer(passes),))
        yield marker, proposal


class _Try(NamedTuple):
    turn: int
    fits: bool


def _turn(game: Game) -> int:
    return sum(event.kind is Kind.PASS for event in game.events)


class TurnedUp:
    """Where hands lie face down: the tiles that were turned up apart from the lines, by track."""

    def __init__(self) -> None:
        self._tries: dict[int, _Try] = {}

    def in_earlier_turns(self, game: Game) -> set[int]:
        return {id_ for id_, tried in self._tries.items() if tried.turn != _turn(game)}

    def passes(
        self, board: Board, player: str | None, *, hands_due: bool
    ) -> Iterator[tuple[Proposal, Board]]:
        """One for a tile that was turned up in this turn, did not fit, and is face down again."""
        game, turn = board.game, _turn(board.game)
        if player is None:
            return
        for track in board.loose():
            if track.id not in self._tries and board.from_layout(track) > TOUCHING:
                fits = any(event.tile == tile_of(track) for event in game.legal_plays(player))
                self._tries[track.id] = _Try(turn, fits)
        tracks = {track.id: track for track in board.view.tracks}
        for id_, tried in list(self._tries.items()):
            left = tracks.get(id_)
            if left and left.visibility is Visibility.GONE and tried == _Try(turn, False) and not hands_due:
                answer = Answer((Event(Kind.PASS, player),))
                proposal = Proposal(
                    f"back {id_} {left.changed}", answer, tiles=(tile_of(left),), since=left.changed
                )
                yield proposal, board.after(answer.after(game), {})
            elif left is None or (not left.seen and tried.turn != turn and not tile_of(left).is_double):
                del self._tries[id_]
