"""Changes to the middle of a log. Each replays the rest, and holds back what no longer fits."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from scoring import Event, Game, IllegalEventError, Kind, Reason, ScoringError, Shape, Tile

CALLS = frozenset({Kind.ANNOUNCE, Kind.WARN, Kind.CLAIM, Kind.CATCH})
OWN_CALLS = frozenset({Kind.ANNOUNCE, Kind.WARN})
CORRECTABLE = frozenset({Kind.PLAY, Kind.START, Kind.HAND, Kind.DEAL, Kind.REMOVE, Kind.RESULT})
_AS_NAMED = frozenset({Kind.PASS, Kind.ADJUST, Kind.JOINS, Kind.LEAVES})
_ON_TURN = frozenset({Kind.PLAY, Kind.DRAW, Kind.STUCK})


class Log(NamedTuple):
    """The game as it stands, and the events, in order, that wait for a person's word."""

    game: Game
    held: tuple[Event, ...] = ()


def replay(game: Game, events: Sequence[Event]) -> Log:
    """Add the events as they are, up to the first that the rules refuse."""
    game = game.copy()
    for at, event in enumerate(events):
        try:
            game.apply(event)
        except ScoringError:
            return Log(game, tuple(events[at:]))
    return Log(game)


def pass_to(game: Game, player: str) -> Game:
    """The game after the fewest passes that bring the turn to `player`. Raises IllegalEventError."""
    game = game.copy()
    for _ in game.seated:
        if game.turn is None or game.turn == player:
            return game
        game.apply(Event(Kind.PASS, game.turn))
    raise IllegalEventError(Reason.WRONG_TURN, expected=game.turn, player=player)


def left_of(game: Game, player: str) -> str:
    return game.seated[(game.seated.index(player) + 1) % len(game.seated)]


def follow_turns(game: Game, events: Sequence[Event], moved: tuple[str, str] | None = None) -> Log:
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
            elif event.kind in _AS_NAMED or moved is None or event.player in game.to_show:
                game.apply(event)
            else:
                game.apply(_swapped(event, *moved))
        except ScoringError:
            return Log(game, tuple(events[at:]))
    return Log(game)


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


def substitute(before: Game, old: Event, new: Event, rest: Sequence[Event]) -> Log:
    """Put `new` where `old` came after `before`. Raises ScoringError if `new` itself is illegal."""
    if old.kind in (Kind.PLAY, Kind.START):
        rest = renamed(rest, old.tile, new.tile)
    return follow_turns(before.after(new), rest)


def placed(game: Game, start: int, *, guesses: bool = True) -> list[Event]:
    """The events from `start`, with each play of that round naming the tile that it was laid against.

    A guess is a play that fitted several places alike, and named none.
    """
    events, then = list(game.events[start:]), game.copy(start)
    bare: list[int] = []
    table = then.table
    for at, event in enumerate(events):
        if event.kind is Kind.PLAY and event.on is None and game.shape is not Shape.PILE:
            places = {play.on for play in then.legal_plays(event.player) if play.tile == event.tile}
            bare += [at] if guesses or len(places) == 1 else []
        then.apply(event)
        if not then.table and table:
            break
        table = then.table
    lies_on = {laid.tile: laid.on for laid in table}
    for at in bare:
        events[at] = replace(events[at], on=lies_on.get(events[at].tile))
    return events


def correct(now: Log, at: int, event: Event) -> Log:
    """Later tiles stay where they were laid. One whose place was a guess moves, if that helps."""
    before = now.game.copy(at)
    tries = (placed(now.game, at, guesses=guesses) for guesses in (True, False))
    logs = [substitute(before, old, event, [*rest, *now.held]) for old, *rest in tries]
    return min(logs, key=lambda log: len(log.held))


def give(now: Log, at: int, player: str) -> Log:
    """Credit the play at `at` to `player`, with the passes that this takes. Raises IllegalEventError."""
    events, keep = now.game.events, at
    while keep and events[keep - 1].kind is Kind.PASS:
        keep -= 1
    play, *rest = placed(now.game, at)
    game = pass_to(now.game.copy(keep), player).after(replace(play, player=player))
    return follow_turns(game, [*rest, *now.held], (str(play.player), player))


def past_calls(events: Sequence[Event], at: int) -> int:
    """The first place from `at` that holds no callout."""
    while at < len(events) and events[at].kind in CALLS:
        at += 1
    return at


def insert(now: Log, at: int, event: Event) -> Log:
    return replay(now.game.copy(at).after(event), now.game.events[at:] + now.held)


def place_in_time(events: Sequence[Event], play: int, kind: Kind) -> int:
    """For a call that was spoken but not pressed. The player's own goes before any challenge."""
    return play + 1 if kind in OWN_CALLS else past_calls(events, play + 1)


def plays(events: Sequence[Event]) -> list[int]:
    """The position of each play."""
    return [at for at, event in enumerate(events) if event.kind is Kind.PLAY]


def shared_length(one: Sequence[Event], other: Sequence[Event]) -> int:
    """How many events two logs have in common at their start."""
    differing = (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a is not b and a != b)
    return next(differing, min(len(one), len(other)))
