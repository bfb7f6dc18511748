"""A tile that was credited on a doubtful reading, and has since come into clear view as another."""

from dataclasses import replace

from firmware.tracking.board import Board, chance_of
from firmware.tracking.plays import options, plausible
from firmware.tracking.proposals import Answer, Ask, Proposal
from scoring import Kind, ScoringError, Tile
from vision.reading.weighing import SURE
from vision.watching import Track


def misread(board: Board) -> tuple[Proposal, Board] | None:
    for tile, place in board.places.items():
        track = board.track(tile) if place.doubtful else None
        clear = track and track.seen and track.tile.confidence >= SURE
        if track and clear and chance_of(track, tile) < 1 - SURE and (step := _corrected(board, track, tile)):
            return step
    return None


def _corrected(board: Board, track: Track, tile: Tile) -> tuple[Proposal, Board] | None:
    """The same log with the other tile, if all that came after it stays legal."""
    game = board.game
    at = max(index for index, event in enumerate(game.events) if event.tiles == (tile,))
    old, *later = game.events[at:]
    if old.kind is not Kind.PLAY:
        return None
    places = {other: place for other, place in board.places.items() if other != tile}
    earlier = replace(board, game=game.copy(at), places=places)
    for option in filter(plausible, options(earlier, track, old.player)):
        answer = Answer((*option.events, *later), len(later) + 1)
        try:
            after = earlier.after(answer.after(game), {option.tile: option.place})
        except ScoringError:
            continue
        key = f"misread {track.id}"
        return Proposal(
            key, answer, Ask.MISREAD, (option.tile,), tracks=(track.id,), since=track.since
        ), after
    return None
