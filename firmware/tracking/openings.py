"""Tiles that begin a layout: a round's opener, a tile set out, a player's own line."""

import math
from dataclasses import replace
from typing import NamedTuple

from firmware.tracking.board import APART, Board, Place, chance_of, distance, tile_of
from firmware.tracking.plays import Option, outcome, play, play_out, proposal_for, turns
from firmware.tracking.proposals import Answer, Ask, Proposal
from scoring import Event, Game, Kind, Shape, full_set
from vision.layout import TOUCHING, groups
from vision.watching import Track

_HUB_GAP = 3.6


class Opener(NamedTuple):
    name: str
    named_at: float  # infinite while lots are still being drawn


def first_options(
    board: Board, track: Track, game: Game, player: str, passes: tuple[Event, ...] = ()
) -> list[Option]:
    """The track as a tile that touches no other, likeliest values first."""
    if Kind.START in game.allowed():
        events = [Event(Kind.START, tiles=(tile,)) for tile in full_set(int(game.options["set"]))]
    else:
        events = [event for event in game.legal_plays(player) if event.on is None]
    ranked = [
        Option((*passes, event), track, Place.of(track, event.tile), chance, 1)
        for event in events
        if (chance := chance_of(track, event.tile)) > 0.01
    ]
    return sorted(ranked, key=lambda option: -option.reading)


def open_round(board: Board, opener: Opener | None) -> tuple[Proposal, Board] | None:
    """Until the opener is named, a lone tile is somebody drawing lots. Two that match open the round anyway."""
    game, loose = (
        board.game,
        [track for track in board.loose() if track.tile.presence > 0.5 and not track.cut],
    )
    player = opener.name if opener else game.players[0]
    sets_out = Kind.START in game.allowed()
    reach = _HUB_GAP if game.shape is Shape.TRAINS else TOUCHING
    for group in sorted(groups([track.pose for track in loose], reach), key=len, reverse=True):
        found = _open_with(board, [loose[index] for index in group], player) if len(group) > 1 else None
        if found:
            proposal, following = found
            if opener is None and not sets_out and len(game.players) > 1:
                others = tuple(
                    Answer((replace(proposal.answer.events[0], player=name),))
                    for name in game.players[1:]
                    if proposal.answer
                )
                proposal = replace(proposal, ask=Ask.WHO_OPENS, choices=others)
            return proposal, following
    asked = opener.named_at if opener else math.inf
    if asked == math.inf and not sets_out and len(game.players) > 1:
        return None
    fresh = [track for track in loose if track.since >= asked] or loose
    lone = [
        t for t in fresh if all(distance(t.pose, other.pose) > APART for other in loose if other is not t)
    ]
    firsts = [ranked for track in lone if (ranked := first_options(board, track, game, player))]
    if len(firsts) != 1 or (len(fresh) > 1 and not game.traits.opens_with_double):
        return None
    return proposal_for(board, firsts[0]), play(board, firsts[0][0])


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

    One in `turned_up` was first seen in another player's turn. It starts a line only once a tile is laid on it.
    """
    loose = board.loose()
    apart = [track for track in loose if board.from_layout(track) > TOUCHING and not track.cut]
    for passes, game, name in [((), board.game, player)] if player else turns(board.game):
        for track in apart:
            if ranked := first_options(board, track, game, name, passes):
                after = play(board, ranked[0])
                grown = play_out(after).game.table
                if (not passes and track.id not in turned_up) or any(
                    laid.on == tile_of(track) for laid in grown
                ):
                    return proposal_for(board, ranked), after
    return None
