"""Tiles that begin a layout: a round's opener, a tile set out, a player's own line."""

import math
from dataclasses import replace
from typing import NamedTuple

from firmware.tracking.board import APART, Board, Place, chance_of, distance, tile_of
from firmware.tracking.plays import Option, outcome, play, play_out, proposal_for, turns
from firmware.tracking.proposals import Answer, Ask, Proposal
from scoring import Event, Game, Kind, Shape, full_set
from vision.reading.layout import TOUCHING, groups, links
from vision.reading.station import HUB_REACH
from vision.watching import Track

_LONE = 0.85
LOTS_PICKED_UP = 2.0  # seconds after the opener is named


class Opener(NamedTuple):
    name: str
    named_at: float


def first_options(
    board: Board, track: Track, game: Game, player: str, passes: tuple[Event, ...] = ()
) -> list[Option]:
    """The track as a tile that touches no other, likeliest values first."""
    if Kind.START in game.allowed():
        tiles = [game.double_due] if game.double_due else full_set(int(game.options["set"]))
        events = [Event(Kind.START, tiles=(tile,)) for tile in tiles]
    else:
        events = [event for event in game.legal_plays(player) if event.on is None]
    ranked = [
        Option((*passes, event), track, Place.of(track, event.tile), chance, 1)
        for event in events
        if (chance := chance_of(track, event.tile)) > 0.01
    ]
    return sorted(ranked, key=lambda option: -option.reading)


def open_round(board: Board, opener: Opener | None) -> tuple[Proposal, Board] | None:
    """Until the opener is named, a lone tile is a lot being drawn. Two that match open the round anyway."""
    game = board.game
    if game.turn is not None:  # A draw or a pass has already named the opener.
        opener = Opener(game.turn, 0)
    player = opener.name if opener else game.seated[0]
    anyone = Kind.START in game.allowed() or len(game.seated) == 1
    if found := _open_with_several(board, player):
        proposal, following = found
        if opener is None and not anyone and proposal.answer:
            first = proposal.answer.events[0]
            others = tuple(Answer((replace(first, player=name),)) for name in game.seated[1:])
            proposal = replace(proposal, ask=Ask.WHO_OPENS, choices=others)
        return proposal, following
    if refused := _refused_layout(board):
        return refused
    asked = opener.named_at if opener else math.inf
    if asked == math.inf and not anyone:
        return None
    # With no neighbour to bear it out, only a clear tile will do.
    clear = [track for track in board.loose() if track.tile.confidence > _LONE and not track.cut]
    fresh = [track for track in clear if track.since >= asked]
    if not fresh and (board.view.still or anyone or board.view.time - asked > LOTS_PICKED_UP):
        # It was laid before the opener was named. A blank may be a back, so it waits for a neighbour.
        fresh = [track for track in clear if any(track.tile.pips)]
    # A stirred one was only glimpsed, in a shuffle that is still going on.
    lying = (track for track in fresh if not track.stirred)
    lone = [t for t in lying if all(distance(t.pose, o.pose) > APART for o in clear if o is not t)]
    firsts = [ranked for track in lone if (ranked := first_options(board, track, game, player))]
    if len(firsts) != 1 or (len(fresh) > 1 and not game.traits.opens_with_double):
        return None
    return proposal_for(board, firsts[0]), play(board, firsts[0][0])


def _refused_layout(board: Board) -> tuple[Proposal, Board] | None:
    """Play has plainly begun, though no tile of it may open the round."""
    clear = [track for track in board.loose() if track.tile.confidence > _LONE]
    for group in groups([track.pose for track in clear]):
        tracks = [clear[index] for index in group]
        if len(tracks) > 1 and links([track.tile for track in tracks]):
            first = tracks[0]
            return Proposal(
                f"misfit {first.id}", None, Ask.MISFIT, (tile_of(first),), since=first.since
            ), board
    return None


def false_start(board: Board) -> tuple[Proposal, Board] | None:
    """The round's only tile was a stray, if nothing was laid on it while a layout grows elsewhere."""
    game = board.game
    if len(game.table) != 1 or game.shape is Shape.OWN_LINES or game.events[-1].kind is not Kind.PLAY:
        return None
    if any(board.from_layout(track) <= APART for track in board.loose()):
        return None
    answer, tile = Answer(undo=1), game.table[0].tile
    before = board.after(answer.after(game), {})
    if not _open_with_several(before, str(game.last_player)):
        return None
    track = board.track(tile)
    tracks = (track.id,) if track else ()
    return Proposal(
        f"stray {tracks} {len(game.events)}", answer, Ask.FALSE_START, (tile,), tracks=tracks
    ), before


def _open_with_several(board: Board, player: str) -> tuple[Proposal, Board] | None:
    loose = [track for track in board.loose() if track.tile.presence > 0.5 and not track.cut]
    reach = HUB_REACH if board.game.shape is Shape.TRAINS else TOUCHING
    for group in sorted(groups([track.pose for track in loose], reach), key=len, reverse=True):
        clear = any(loose[index].tile.confidence > _LONE for index in group)
        if (
            len(group) > 1
            and clear
            and (found := _open_with(board, [loose[index] for index in group], player))
        ):
            return found
    return None


def _open_with(board: Board, tracks: list[Track], player: str) -> tuple[Proposal, Board] | None:
    """Which of some touching tiles came first: one from which the most of the others follow."""
    tries = []
    for track in tracks:
        if ranked := first_options(board, track, board.game, player):
            after = play(board, ranked[0])
            end = play_out(after, player).game
            passes = sum(event.kind is Kind.PASS for event in end.events[len(board.game.events) :])
            tries.append(((-len(end.table), passes, track.since), ranked, after, end))
    tries.sort(key=lambda each: (each[0], not each[1][0].tile.is_double, -each[1][0].tile.pips))
    if not tries or (len(tries[0][3].table) < max(2, 0.6 * len(tracks)) and not tries[0][3].finished):
        return None
    rank, ranked, after, end = tries[0]
    proposal = proposal_for(board, ranked)
    rivals = [each[1][0] for each in tries[1:] if each[0] == rank and outcome(each[3]) != outcome(end)]
    if rivals and proposal.ask is None:
        tiles, choices = (ranked[0].tile, *(o.tile for o in rivals)), tuple(Answer(o.events) for o in rivals)
        proposal = replace(proposal, ask=Ask.ORDER, tiles=tiles, choices=choices)
    return proposal, after


def begin_own_line(board: Board, turned_up: set[int], player: str | None) -> tuple[Proposal, Board] | None:
    """A separate tile starts the line of a player who has none.

    One in `turned_up` came in another player's turn, and starts a line only once a tile is laid on it.
    """
    loose = board.loose()
    apart = [track for track in loose if board.from_layout(track) > TOUCHING and not track.cut]
    for passes, game, name in [((), board.game, player)] if player else turns(board.game):
        for track in apart:
            if ranked := first_options(board, track, game, name, passes):
                after = play(board, ranked[0])
                grown = play_out(after).game.table
                alone = all(
                    distance(track.pose, other.pose) > TOUCHING for other in loose if other is not track
                )
                in_turn = not passes and track.id not in turned_up and track.tile.confidence > _LONE
                if (in_turn and alone) or any(laid.on == tile_of(track) for laid in grown):
                    return proposal_for(board, ranked), after
    return None
