"""Changes to the middle of a log. Each replays the rest, and holds back what no longer fits."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from scoring import Event, Game, IllegalEventError, Kind, Reason, ScoringError, Shape, Tile

CALLS = frozenset({Kind.ANNOUNCE, Kind.WARN, Kind.CLAIM, Kind.CATCH})
OWN_CALLS = frozenset({Kind.ANNOUNCE, Kind.WARN})
CORRECTABLE = frozenset({Kind.PLAY, Kind.START, Kind.HAND, Kind.DEAL, Kind.REMOVE, Kind.RESULT})
"""The events that are read or entered as tiles or points."""
_ON_TURN = frozenset({Kind.PLAY, Kind.DRAW, Kind.PASS, Kind.STUCK})
_BETWEEN_TILES = CALLS | {Kind.DRAW, Kind.PASS, Kind.ADJUST}
_OF_A_TILE = CALLS | {Kind.DOMINO, Kind.TOPPLE}
_SHOWING = CALLS | {Kind.HAND, Kind.ADJUST}

Swap = tuple[str, str]
"""Who laid a tile in the old log, and who lays it in the new one."""


class Log(NamedTuple):
    """The game as it stands, and the events, in order, that wait for a person's word."""

    game: Game
    held: tuple[Event, ...] = ()

    @property
    def events(self) -> tuple[Event, ...]:
        """Those that stand, then those that are held."""
        return self.game.events + self.held


class Correction(NamedTuple):
    """A new log, and the events that a person meant to change. All else that differs follows from those."""

    log: Log
    old: range
    """Their places among the old log's events. For an insertion, it is an empty range at that place."""
    new: range
    """The places of what stands for them in the new log."""


def one(at: int) -> range:
    """The places of the one event at `at`."""
    return range(at, at + 1)


def none(at: int) -> range:
    """The places of no event: the gap just before `at`."""
    return range(at, at)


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
    """The game after the fewest passes that bring the turn to `player`. Raises IllegalEventError.

    Where nobody may pass, a player who is skipped was stuck.
    """
    game = game.copy()
    for _ in game.seated:
        if game.turn is None or game.turn == player:
            return game
        allowed = game.allowed(game.turn)
        was_stuck = Kind.STUCK in allowed and Kind.PASS not in allowed
        game.apply(Event(Kind.STUCK if was_stuck else Kind.PASS, game.turn))
    raise IllegalEventError(Reason.WRONG_TURN, expected=game.turn, player=player)


def left_of(game: Game, player: str) -> str:
    return game.seated[(game.seated.index(player) + 1) % len(game.seated)]


def follow_turns(game: Game, events: Sequence[Event], laid: Swap | None = None) -> Log:
    """Add the events, crediting each turn to whoever now has it. No event is added, and none is dropped.

    `laid` says who had the last tile before `events`, and who has it now.
    """
    game = game.copy()
    waiting = _with_their_tile(events, laid) if laid else list(events)
    while waiting:
        event, *rest = waiting
        player = (game.turn or event.player) if event.kind in _ON_TURN else event.player
        if event.kind is Kind.TOPPLE and player not in (game.turn, game.last_player):
            player = game.turn
        try:
            game.apply(replace(event, player=player))
        except ScoringError:
            break
        waiting = rest
        tile_has_changed_player = event.kind is Kind.PLAY and player != event.player
        if tile_has_changed_player:
            waiting = _with_their_tile(rest, (str(event.player), str(player)))
    return Log(game, tuple(waiting))


def _with_their_tile(events: Sequence[Event], laid: Swap) -> list[Event]:
    """The events after a tile that has changed player: its calls, and going out on it, go with it.

    Hands stay with their owners, but whoever no longer goes out has the hand of whoever now does.
    """
    followed = list(events)
    went_out = False
    for at, event in enumerate(events):
        if event.kind is Kind.PLAY:
            break
        went_out = went_out or event.kind is Kind.DOMINO
        is_a_hand_after_going_out = event.kind is Kind.HAND and went_out
        if event.kind in _OF_A_TILE or is_a_hand_after_going_out:
            followed[at] = _swapped(event, *laid)
    return followed


def _swapped(event: Event, was: str, now: str) -> Event:
    swap: dict[str | None, str] = {was: now, now: was}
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
                own_half, touched_half = anyway
                inner_half = old.other_half(touched_half)
                anyway = own_half, new.other_half(inner_half)
            result[at] = replace(event, on=new, anyway=anyway)
        if old in event.tiles:
            break
    return result


def substitute(before: Game, old: Event, new: Event, rest: Sequence[Event]) -> Log:
    """Put `new` where `old` came after `before`. Raises ScoringError if `new` itself is illegal."""
    if old.kind in (Kind.PLAY, Kind.START):
        rest = renamed(rest, old.tile, new.tile)
    laid = (str(old.player), str(new.player)) if old.kind is Kind.PLAY else None
    return follow_turns(before.after(new), rest, laid)


def with_starting_scores(game: Game, start: int) -> list[Event]:
    """The events from `start`, with each newcomer's starting score written out, so that it stays."""
    events = list(game.events[start:])
    for offset, event in enumerate(events):
        if event.kind is Kind.JOINS and event.number is None:
            joined = game.copy(start + offset + 1)
            events[offset] = replace(event, number=joined.scores[str(event.player)])
    return events


def placed(game: Game, start: int, *, guesses: bool = True) -> list[Event]:
    """The events from `start`, with each play of that round naming the tile that it was laid against.

    A play that fitted several places alike was put on one by a guess. Without `guesses` it names none.
    """
    events = with_starting_scores(game, start)
    then = game.copy(start)
    unplaced: list[int] = []
    table = then.table
    for at, event in enumerate(events):
        names_no_place = event.kind is Kind.PLAY and event.on is None
        if names_no_place and game.shape is not Shape.PILE:
            places = {play.on for play in then.legal_plays(event.player) if play.tile == event.tile}
            if guesses or len(places) == 1:
                unplaced.append(at)
        then.apply(event)
        round_has_ended = bool(table) and not then.table
        if round_has_ended:
            break
        table = then.table
    lies_on = {laid.tile: laid.on for laid in table}
    for at in unplaced:
        events[at] = replace(events[at], on=lies_on.get(events[at].tile))
    return events


def correct(now: Log, at: int, event: Event) -> Correction:
    """Put `event` in place of the one at `at`.

    Later tiles stay where they were laid. Those whose places were guesses move, if fewer are then held.
    """
    before = now.game.copy(at)
    logs = []
    for guesses_stay in (True, False):
        old, *rest = placed(now.game, at, guesses=guesses_stay)
        logs.append(substitute(before, old, event, [*rest, *now.held]))
    with_fewest_held = min(logs, key=lambda log: len(log.held))
    return Correction(with_fewest_held, one(at), one(at))


def drop(now: Log, at: int) -> Correction:
    rest = with_starting_scores(now.game, at + 1)
    return Correction(replay(now.game.copy(at), [*rest, *now.held]), one(at), none(at))


def hands_after(events: Sequence[Event], ending: int) -> list[int]:
    """The places of the hands that were shown after the `domino` or `blocked` at `ending`."""
    places = []
    for at in range(ending + 1, len(events)):
        if events[at].kind not in _SHOWING:
            break
        if events[at].kind is Kind.HAND:
            places.append(at)
    return places


def end_otherwise(now: Log, at: int, ending: Event, hands: Sequence[Event]) -> Correction:
    """End a round by `ending` instead. `hands` were not shown before, and one no longer needed goes."""
    to_show = now.game.copy(at).after(ending).to_show
    events = [*now.game.events[: at + 1], *with_starting_scores(now.game, at + 1), *now.held]
    shown = hands_after(events, at)
    after_hands = max(shown, default=at) + 1
    needless = [place for place in shown if events[place].player not in to_show]
    kept = [events[place] for place in range(at + 1, after_hands) if place not in needless]
    log = replay(now.game.copy(at), [ending, *kept, *hands, *events[after_hands:]])
    return Correction(log, one(at), one(at))


def give(now: Log, at: int, player: str) -> Correction:
    """Credit the play at `at` to `player`. The rest of the round moves with it. Raises IllegalEventError."""
    play, *rest = placed(now.game, at)
    before = _turn_brought_to(now.game, at, player)
    given = replace(play, player=player)
    later = _with_their_tile([*rest, *now.held], (str(play.player), player))
    won_by_a_pass = before.finished
    log = Log(before, (given, *later)) if won_by_a_pass else follow_turns(before.after(given), later)
    return Correction(log, one(at), one(len(before.events)))


def _turn_brought_to(game: Game, at: int, player: str) -> Game:
    """The game just before the play at `at`, changed as little as it takes for `player` to make it."""
    events = game.events
    start = at
    while start and events[start - 1].kind in _BETWEEN_TILES:
        start -= 1
    lead_up = events[start:at]
    own_pass = Event(Kind.PASS, player)
    if own_pass in lead_up:
        # The player did not pass after all, so the turn went no further.
        stop = max(place for place, event in enumerate(lead_up) if event == own_pass)
        not_passes = [event for event in lead_up[stop:] if event.kind is not Kind.PASS]
        # Any tile that was drawn from then on was therefore this player's.
        kept = [replace(event, player=player) if event.kind is Kind.DRAW else event for event in not_passes]
        return game.copy(start + stop).after(*kept)
    before = game.copy(start)
    if before.turn is not None:
        return pass_to(game.copy(at), player)
    # Somebody else opened the round, so whatever came before its first tile moves as well.
    seats = before.seated
    shift = seats.index(player) - seats.index(str(events[at].player))
    moved = {name: seats[(seat + shift) % len(seats)] for seat, name in enumerate(seats)}
    for event in lead_up:
        on_turn = event.kind in _ON_TURN
        before.apply(replace(event, player=moved[str(event.player)]) if on_turn else event)
    return before


def with_passes_moved(now: Log, given: Correction) -> Correction | None:
    """The correction `given`, less as many of the round's next passes as it has put in before the play.

    Those may be the same passes, pressed too late. None if it has put in none, or too few come later.
    """
    at = given.old.start
    new_at = given.new.start
    count = new_at - at
    play_stands = new_at < len(given.log.game.events)
    if count <= 0 or not play_stands:
        return None
    play, *rest = [*placed(now.game, at), *now.held]
    passes: list[int] = []
    for place, event in enumerate(rest):
        round_is_over = event.kind not in _BETWEEN_TILES | {Kind.PLAY}
        passing_is_over = bool(passes) and event.kind is Kind.PLAY
        if round_is_over or passing_is_over:
            break
        if event.kind is Kind.PASS:
            passes.append(place)
    if len(passes) < count:
        return None
    rest = [event for place, event in enumerate(rest) if place not in passes[:count]]
    game = given.log.game.copy(new_at + 1)
    log = follow_turns(game, rest, (str(play.player), str(game.events[-1].player)))
    return given._replace(log=log)


def past_calls(events: Sequence[Event], at: int) -> int:
    """The first place from `at` that holds no callout."""
    while at < len(events) and events[at].kind in CALLS:
        at += 1
    return at


def insert(now: Log, at: int, event: Event) -> Correction:
    rest = with_starting_scores(now.game, at)
    return Correction(replay(now.game.copy(at).after(event), [*rest, *now.held]), none(at), one(at))


def place_in_time(events: Sequence[Event], play: int, kind: Kind) -> int:
    """Where to put a call that was spoken but not pressed. The player's own goes before any challenge."""
    return play + 1 if kind in OWN_CALLS else past_calls(events, play + 1)


def plays(events: Sequence[Event]) -> list[int]:
    """The position of each play."""
    return [at for at, event in enumerate(events) if event.kind is Kind.PLAY]


def shared_length(first: Sequence[Event], other: Sequence[Event]) -> int:
    """How many events two logs have in common at their start."""
    for at, (event, counterpart) in enumerate(zip(first, other, strict=False)):
        if event is not counterpart and event != counterpart:  # The first test is the quicker.
            return at
    return min(len(first), len(other))
