"""Who may lay the next tile, and which turns must have gone by unseen if they do."""

from collections.abc import Iterator
from typing import NamedTuple

from firmware.tracking.history import History
from scoring import STAR, Event, Game, Kind, Shape

_MOST_MISSED_PIECES = 2  # pieces in a row that the camera may have missed on a pile


class Turn(NamedTuple):
    missed: tuple[Event, ...]  # the turns before it, which nobody told
    player: str


def turns(history: History) -> list[Turn]:
    """Each player who may be next, those with the fewest missed turns first."""
    game = history.game
    if game.turn:
        if game.shape is Shape.PILE:
            return list(_at_a_pile(game, game.turn, missed_pieces=0))
        return list(by_passing(game, game.turn))
    has_tile_set_out = bool(game.table)
    if has_tile_set_out and len(history.openers) == 1:  # Whoever is to open may have no tile that fits it.
        return list(by_passing(game, history.openers[0]))
    return [Turn((), player) for player in history.openers]


def by_passing(game: Game, first: str) -> Iterator[Turn]:
    """The first player, then each later one with the passes that would give them the turn."""
    start = game.seated.index(first)
    players = game.seated[start:] + game.seated[:start]
    if game.shape is Shape.TRAINS:  # A whole lap of passes opens trains that were closed.
        players += (first,)
    passes: tuple[Event, ...] = ()
    for player in players:
        yield Turn(passes, player)
        passes += (Event(Kind.PASS, player),)


def _at_a_pile(game: Game, player: str, *, missed_pieces: int) -> Iterator[Turn]:
    """This player, then the later ones. The camera may have missed so many pieces of those between."""
    yield Turn((), player)
    for missed in _ways_to_miss_a_turn(game, player):
        pieces_left = missed_pieces - len([event for event in missed if event.kind is Kind.PLAY])
        later = game.after(*missed) if pieces_left >= 0 else None
        if later and later.turn and not later.finished:
            for turn in _at_a_pile(later, later.turn, missed_pieces=pieces_left):
                yield Turn((*missed, *turn.missed), turn.player)


def _ways_to_miss_a_turn(game: Game, player: str) -> Iterator[tuple[Event, ...]]:
    """Whoever laid the star may pass, and anybody else is stuck. Or the camera has missed their piece.

    That piece is entered as the star, which fits on any tile, takes any tile, and claims no values.
    """
    allowed = game.allowed(player)
    if Kind.PASS in allowed:
        yield (Event(Kind.PASS, player),)
    elif Kind.STUCK in allowed:
        yield (Event(Kind.STUCK, player),)
    top = game.table[-1].tile if game.table else None
    yield Event.play(player, STAR, top), Event(Kind.PASS, player)


def turns_for_a_track(history: History, told_player: str | None, logged: tuple[Event, ...]) -> list[Turn]:
    """Those that agree with what a person said of a tile. The log's own is always open to a loyal history."""
    game = history.game
    if game.shape is Shape.PILE:
        firsts = [game.turn] if game.turn else history.openers
        possible = [
            turn for first in firsts for turn in _at_a_pile(game, first, missed_pieces=_MOST_MISSED_PIECES)
        ]
    else:
        possible = turns(history)
    found = [turn for turn in possible if told_player in (None, turn.player)]
    if logged and logged[-1].player and history.progress.is_loyal:
        as_logged = Turn(logged[:-1], logged[-1].player)
        if as_logged not in found:
            found.append(as_logged)
    return found
