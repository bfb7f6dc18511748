"""A tile that the camera saw only after play had gone on from it."""

from dataclasses import replace

from firmware.tracking.board import Board, distance
from firmware.tracking.plays import BETWEEN, options, plausible, play, play_out
from firmware.tracking.proposals import Answer, Ask, Proposal
from scoring import Kind, Tile
from vision.watching import Track


def overlooked(board: Board) -> tuple[Proposal, Board] | None:
    """The tile after a double matches without it, so the log can be legal and yet have a hole."""
    for track in board.loose():
        for tile, on, _ in board.game.table:
            if on and tile in board.places and on in board.places:
                one, other = board.places[tile].pose, board.places[on].pose
                fills = max(distance(one, track.pose), distance(other, track.pose)) < BETWEEN
                if fills and distance(one, other) > BETWEEN and (step := _inserted(board, track, tile)):
                    return step
    return None


def _inserted(board: Board, track: Track, before: Tile) -> tuple[Proposal, Board] | None:
    game = board.game
    at = max(index for index, event in enumerate(game.events) if event.tiles == (before,))
    later = game.events[at:]
    if any(event.kind is not Kind.PLAY for event in later):  # Who passed or called is no longer known.
        return None
    again = {event.tile for event in later}
    places = {tile: place for tile, place in board.places.items() if tile not in again}
    earlier = replace(board, game=game.copy(at), places=places)
    ranked = [option for option in options(earlier, track) if plausible(option)]
    after = play_out(play(earlier, ranked[0])) if ranked else None
    if after is None or not again <= {laid.tile for laid in after.game.table}:
        return None
    answer = Answer(after.game.events[at:], len(later))
    tiles, key = (ranked[0].tile,), f"overlooked {track.id}"
    return Proposal(key, answer, Ask.OVERLOOKED, tiles, tracks=(track.id,), since=track.since), after
