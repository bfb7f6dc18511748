"""A pile, of which only the top tile counts."""

from dataclasses import replace

from firmware.tracking.board import Board, Place, chance_of, distance, tile_of
from firmware.tracking.openings import LOTS_PICKED_UP, Opener
from firmware.tracking.plays import Option, play, proposal_for
from firmware.tracking.proposals import Answer, Ask, Proposal
from scoring import Event, Kind
from vision.reading.pose import Pose
from vision.watching import Track

_ON_PILE = 1.7  # how far, in widths, a tile's middle may lie from that of the one below


def next_on_pile(board: Board, top: Pose | None, opener: Opener | None) -> tuple[Proposal, Board] | None:
    """`top` is where the highest tile that the camera saw lies; `opener` lays the first."""
    game = board.game
    name = game.turn or (opener.name if opener else None)
    loose = [track for track in board.loose() if not any(track.tile.hidden) and track.tile.confidence > 0.08]
    if name is None or not loose:
        return None
    if not game.table or top is None:
        clear = [track for track in loose if track.tile.confidence > 0.7]
        if opener and not board.view.still and board.view.time - opener.named_at < LOTS_PICKED_UP:
            clear = [track for track in clear if track.since >= opener.named_at]
        newest = [track for track in clear if track.since == clear[-1].since]
        return _lay(board, newest[0], name) if len(newest) == 1 else None
    loose = [t for t in loose if not (_shows_top(board, t) and t.pose.same_place(top))]  # found again
    stacked = [track for track in loose if abs(track.pose.center - top.center) < _ON_PILE * top.width]
    below = next((t for t in board.view.tracks if t.pose == top), None)
    if below and below.seen:  # A tile laid on it would hide it, so a doubtful one is only a glimpse beneath.
        stacked = [track for track in stacked if track.tile.confidence > 0.8]
    fallen = [t for t in loose if t not in stacked and distance(t.pose, top) < 6 and _was_in_pile(board, t)]
    slid = [t for t in stacked if _shows_top(board, t) and t.pose.overlap(top) < 0.4]
    if slid or (fallen and (len(fallen) > 1 or stacked or _shows_top(board, fallen[0]))):
        return _collapse(board, loose)
    return _lay(board, max(stacked, key=lambda t: (t.since, t.tile.confidence)), name) if stacked else None


def _was_in_pile(board: Board, track: Track) -> bool:
    return any(chance_of(track, laid.tile) > 0.3 for laid in board.game.table)


def _shows_top(board: Board, track: Track) -> bool:
    return chance_of(track, board.game.table[-1].tile) > 0.5


def _collapse(board: Board, loose: list[Track]) -> tuple[Proposal, Board]:
    game = board.game
    suspects = dict.fromkeys(
        name for name in (game.last_player, game.turn) if name and Kind.TOPPLE in game.allowed(name)
    )
    first, *others = (Answer((Event(Kind.TOPPLE, name),)) for name in suspects)
    ids = tuple(track.id for track in loose)
    proposal = Proposal(
        f"fall {len(game.events)}",
        first,
        Ask.TOPPLED,
        choices=tuple(others),
        tracks=ids,
        since=loose[0].since,
    )
    return proposal, board.after(first.after(game), {}, ids)


def _lay(board: Board, track: Track, name: str) -> tuple[Proposal, Board]:
    game = board.game
    ranked = [
        Option((event,), track, Place.of(track, event.tile), chance, 1)
        for event in game.legal_plays(name)
        if (chance := chance_of(track, event.tile)) > 0.02
    ]
    ranked.sort(key=lambda option: -option.reading)
    if ranked:
        return proposal_for(board, ranked), replace(
            play(board, ranked[0]), ignored=board.ignored | {track.id}
        )
    tile, below = tile_of(track), game.table[-1].tile
    anyway = Answer((Event.play(name, tile, below, anyway=(tile.high, below.high)),))
    proposal = Proposal(
        f"misfit {track.id}", None, Ask.MISFIT, (tile,), (anyway,), tracks=(track.id,), since=track.since
    )
    return proposal, board.after(game, {}, (track.id,))
