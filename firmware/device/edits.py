"""Changes to the middle of a log. Each replays the rest, and holds back what no longer fits."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from scoring import Event, Game, IllegalEventError, Kind, Reason, ScoringError, Tile

CALLS = frozenset({Kind.ANNOUNCE, Kind.WARN, Kind.CLAIM, Kind.CATCH})
OWN_CALLS = frozenset({Kind.ANNOUNCE, Kind.WARN})
CORRECTABLE = frozenset({Kind.PLAY, Kind.START, Kind.HAND, Kind.DEAL, Kind.REMOVE})
_ON_TURN = frozenset({Kind.PLAY, Kind.DRAW, Kind.STUCK})


class Change(NamedTuple):
    """The game as it should be, and the events, in order, that wait for a person's word."""

    game: Game
    held: tuple[Event, ...] = ()


def replay(game: Game, events: Sequence[Event]) -> Change:
    """Add the events as they are, up to the first that the rules refuse."""
    game = game.copy()
    for at, event in enumerate(events):
        try:
            game.apply(event)
        except ScoringError:
            return Change(game, tuple(events[at:]))
    return Change(game)


def pass_to(game: Game, player: str) -> Game:
    """The game after the fewest passes that bring the turn to `player`. Raises IllegalEventError."""
    game = game.copy()
    for _ in game.players:
        if game.turn is None or game.turn == player:
            return game
        game.apply(Event(Kind.PASS, game.turn))
    raise IllegalEventError(Reason.WRONG_TURN, expected=game.turn, player=player)


def left_of(game: Game, player: str) -> str:
    return game.players[(game.players.index(player) + 1) % len(game.players)]


def follow_turns(game: Game, events: Sequence[Event], moved: tuple[str, str] | None = None) -> Change:
    """Add the events, crediting each play to whoever is now on turn.

    The camera's names are only a count of turns, so they shift. A pass was a person's word on who plays
    next, so the names after it hold. `moved` says from and to whom the last play before `events` went.
    """
    game = game.copy()
    for at, event in enumerate(events):
        player, turn = str(event.player), game.turn
        try:
            if event.kind is Kind.PASS and turn not in (None, player):
                game = pass_to(game, left_of(game, player))
            elif event.kind in _ON_TURN:
                game.apply(replace(event, player=turn or player))
                moved = (player, turn or player) if event.kind is Kind.PLAY else moved
            elif event.kind in (Kind.PASS, Kind.ADJUST) or moved is None or event.player in game.to_show:
                game.apply(event)
            else:
                game.apply(_swapped(event, *moved))
        except ScoringError:
            return Change(game, tuple(events[at:]))
    return Change(game)


def _swapped(event: Event, one: str, other: str) -> Event:
    swap: dict[str | None, str] = {one: other, other: one}
    return replace(
        event, player=swap.get(event.player, event.player), other=swap.get(event.other, event.other)
    )


def renamed(events: Sequence[Event], old: Tile, new: Tile) -> list[Event]:
    """The events, with whatever was laid on `old` now on `new`, until `old` is really laid."""
    result = list(events)
    for at, event in enumerate(events):
        if event.on == old:
            anyway = event.anyway
            if anyway and anyway[1] not in new:
                anyway = (anyway[0], new.other_half(old.other_half(anyway[1])))
            result[at] = replace(event, on=new, anyway=anyway)
        if old in event.tiles:
            break
    return result


def substitute(before: Game, old: Event, new: Event, rest: Sequence[Event]) -> Change:
    """Put `new` where `old` came after `before`. Raises ScoringError if `new` itself is illegal."""
    if old.kind in (Kind.PLAY, Kind.START):
        rest = renamed(rest, old.tile, new.tile)
    return follow_turns(before.after(new), rest)


def correct(now: Change, at: int, event: Event) -> Change:
    events = now.game.events
    return substitute(now.game.copy(at), events[at], event, events[at + 1 :] + now.held)


def give(now: Change, at: int, player: str) -> Change:
    """Credit the play at `at` to `player`, with the passes that this takes. Raises IllegalEventError."""
    events, keep = now.game.events, at
    while keep and events[keep - 1].kind is Kind.PASS:
        keep -= 1
    game = pass_to(now.game.copy(keep), player).after(replace(events[at], player=player))
    return follow_turns(game, events[at + 1 :] + now.held, (str(events[at].player), player))


def place_for_call(events: Sequence[Event], play: int, kind: Kind) -> int:
    """Where a call on the play at `play` goes: the player's own comes first, as it was said in time."""
    at = play + 1
    while kind not in OWN_CALLS and at < len(events) and events[at].kind in CALLS:
        at += 1
    return at


def add_call(now: Change, play: int, call: Event) -> Change:
    events = now.game.events
    at = place_for_call(events, play, call.kind)
    return replay(now.game.copy(at).after(call), events[at:] + now.held)


def plays(events: Sequence[Event]) -> list[int]:
    """The position of each play."""
    return [at for at, event in enumerate(events) if event.kind is Kind.PLAY]
