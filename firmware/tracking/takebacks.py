"""A tile of the log that is no longer on the table."""

from firmware.tracking.board import Board
from firmware.tracking.proposals import Answer, Ask, Proposal
from scoring import Event, Game, Kind, ScoringError, Tile
from vision.watching import Visibility

_GRACE = 0.6  # seconds in which a tile that was only picked up to be straightened may come back
_LAID = (Kind.PLAY, Kind.START)


def is_taken(board: Board, tile: Tile) -> bool:
    """Gone for long enough, or with another tile in its place."""
    track, view = board.track(tile), board.view
    if track is None or track.visibility in (Visibility.COVERED, Visibility.OUTSIDE):
        return False
    pose = board.places[tile].pose
    if track.visibility is Visibility.GONE:
        replaced = any(pose.overlap(other.pose) > 0.3 for other in board.loose())
        return view.still or replaced or view.time - track.changed >= _GRACE
    return False


def takeback(board: Board) -> tuple[Proposal, Board] | None:
    """Only a tile at an end can be taken back. When many go at once, the table is being cleared."""
    table = board.game.table
    gone = [laid for laid in table if is_taken(board, laid.tile)]
    missing = sum(
        board.visibility(laid.tile) in (Visibility.GONE, None) for laid in table if laid.tile in board.places
    )
    if not gone or missing > 2 or (missing == 2 and len(table) < 5):
        return None
    for laid in reversed(gone):
        parent = board.track(laid.on) if laid.on else None
        settled = parent is None or parent.seen or any(laid.on == each.tile for each in gone)
        if settled and not any(other.on == laid.tile for other in table):
            track = board.track(laid.tile)
            assert track is not None
            answer = _without(board.game, laid.tile)
            proposal = Proposal(
                f"gone {track.id} {track.changed}", answer, Ask.TAKEN_BACK, (laid.tile,), since=track.changed
            )
            return (proposal, board.after(answer.after(board.game), {})) if answer else (proposal, board)
    return None


def _without(game: Game, tile: Tile) -> Answer | None:
    """The log less that play and the calls about it, if no later tile stands in the way."""
    events = game.events
    at = max(index for index, event in enumerate(events) if event.kind in _LAID and event.tile == tile)
    later: tuple[Event, ...] = events[at + 1 :]
    if any(event.kind is Kind.PLAY for event in later):
        return None
    answer = Answer(tuple(event for event in later if event.kind is Kind.ADJUST), len(events) - at)
    try:
        answer.after(game)
    except ScoringError:
        return None
    return answer
