"""Callouts, which are spoken faster than they are pressed: when one is in time, and whose it is."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import combinations
from math import gcd
from typing import NamedTuple

from firmware.table.corrections import OWN_CALLS, insert, past_calls, plays
from firmware.table.state import Call, State, call_words
from firmware.translations import Phrase, joined
from firmware.translations.wording import RefusedError, kind_phrase
from scoring import End, Event, Game, Kind, Score, Shape, full_set

READING_SECONDS = 8.0
"""How long a call waits for a tile that is being read, before it goes to the one before."""
ANSWER_SECONDS = 20.0
"""How long a call may hold the table up while it waits for its number or its seat."""

_TOO_LATE = Phrase("Too late")


class CallKinds(NamedTuple):
    own: Kind
    """What the player who laid a tile may call."""
    challenge: Kind
    """What the others may."""


def call_kinds(game: Game) -> CallKinds | None:
    if game.double_due:
        return None
    if game.hides_sum:
        return CallKinds(Kind.ANNOUNCE, Kind.CLAIM)
    if Kind.WARN in game.traits.events and not game.to_show:
        return CallKinds(Kind.WARN, Kind.CATCH)
    return None


def announcements(game: Game) -> range:
    """Every sum that could score with this set, whatever is on the table."""
    most_ends = 4 if game.shape is Shape.TREE else 2
    doubles_at_every_end = most_ends * 2 * int(game.options["set"])
    multiple = _multiple(game.rules.score_ends)
    return range(multiple, doubles_at_every_end + 1, multiple)


@cache
def _multiple(score_ends: Callable[[Sequence[End]], Score | None]) -> int:
    """The number of which every score is a multiple, found by trying each pair of ends."""
    ends = [End(tile, tile.high) for tile in full_set()]
    scores = [score_ends(pair) for pair in combinations(ends, 2)]
    return gcd(*(score.points for score in scores if score)) or 1


def who_laid(state: State) -> str | None:
    """Who laid the tile that a call made now is about."""
    game = state.game
    if not state.readings.busy:
        waiting = state.readings.players
        return waiting[-1] if waiting else game.last_player
    # A tile is still being read, and it follows those that wait.
    for proposal in state.found.waiting:
        if proposal.answer:
            game = proposal.answer.after(game)
    return game.turn or state.credited


def make_call(state: State, kind: Kind, player: str | None = None) -> None:
    """Note a call about the latest tile, even one that is still being read. The first hand down counts."""
    is_own = kind in OWN_CALLS
    if player is not None:
        _check_caller(state, player, own=is_own)
    play = _plays_seen(state) + 1 if state.readings.busy else _plays_seen(state)
    was_made_already = any((other.kind, other.play) == (kind, play) for other in state.calls)
    if play == 0 or was_made_already:
        return

    call = Call(kind, play, len(state.game.events), player, since=state.now)
    if _tile_is_logged(state.game, call) and not _callers(state.game, call):
        state.say(_TOO_LATE)
        return
    state.step(call_words(state.game, call), state.unlogged._replace(calls=(*state.calls, call)))
    if not is_own:
        state.say(Phrase("{call} Wait…", call=kind_phrase(state.game, kind)))


def _check_caller(state: State, player: str, *, own: bool) -> None:
    """Refuse one's own call on another's tile, and a challenge on a tile of one's own side."""
    layer = who_laid(state)
    if own and player != layer:
        raise RefusedError(Phrase("Somebody else laid the last tile"))
    if not own and player == layer:
        raise RefusedError(Phrase("That is your own tile"))
    if not own and any(player in team and layer in team for team in state.game.teams):
        raise RefusedError(Phrase("That is your partner's tile"))


def answer_call(state: State, call: Call, answered: Call | None) -> None:
    """Give a call its number or its player, or with None withdraw it."""
    calls = _replaced(state.calls, call, answered)
    state.step(kind_phrase(state.game, call.kind), state.unlogged._replace(calls=calls))


def lacks_sum(call: Call) -> bool:
    return call.kind is Kind.ANNOUNCE and call.number is None


def lacks_caller(call: Call) -> bool:
    return bool(call.callers) and call.player is None


def settle_a_call(state: State, grace_seconds: float) -> bool:
    """Move one call on, a player's own before any challenge. Returns whether any could be."""
    own_calls_first = sorted(state.calls, key=lambda call: call.kind not in OWN_CALLS)
    for call in own_calls_first:
        moved = _moved_on(state, call, grace_seconds)
        if moved != call:
            state.calls = _replaced(state.calls, call, moved)
            if moved is None:
                state.undos = ()
            return True
    return False


def _moved_on(state: State, call: Call, grace_seconds: float) -> Call | None:
    """The call at its next stage, or as it is if it must wait. None once it has counted or lapsed."""
    game = state.game
    waited = state.now - call.since

    awaits_its_tile = call.play > _plays_seen(state)
    no_tile_is_coming = not state.readings.busy or waited >= READING_SECONDS
    if awaits_its_tile and no_tile_is_coming:
        latest = _plays_seen(state)
        return call._replace(play=latest) if latest else None

    if lacks_sum(call) or lacks_caller(call):
        if waited < ANSWER_SECONDS:
            return call
        state.say(Phrase("Removed: {event}", event=call_words(game, call)))
        return None

    if not _tile_is_logged(game, call):
        return call

    # A challenge waits, in case the player calls after all. One that has `callers` has waited already.
    must_wait_its_grace = call.kind not in OWN_CALLS and not call.callers
    if must_wait_its_grace:
        if not call.in_grace:
            return call._replace(in_grace=True, since=state.now)
        own_call_waits = any(other.kind in OWN_CALLS and other.play <= call.play for other in state.calls)
        if waited < grace_seconds or own_call_waits:
            return call

    callers = _callers(game, call)
    if len(callers) > 1:
        return call._replace(callers=callers, since=state.now)
    if callers:
        _put_in_the_log(state, call, callers[0])
    elif not state.said:  # Otherwise the call that beat it has just had its verdict.
        state.say(_TOO_LATE)
    return None


def _put_in_the_log(state: State, call: Call, caller: str) -> None:
    """Insert the call where the log stood when it was pressed, and announce what came of it."""
    game = state.game
    place = _place(game, call)
    layer = game.events[_place_of_its_tile(game, call)].player
    event = Event(call.kind, caller, number=call.number, other=layer if call.kind is Kind.CATCH else None)
    state.change(insert(state.log, place, event).log)
    state.say(verdict(game.copy(place), event))


def _tile_is_logged(game: Game, call: Call) -> bool:
    return call.play <= len(plays(game.events))


def _place_of_its_tile(game: Game, call: Call) -> int:
    return plays(game.events)[call.play - 1]


def _place(game: Game, call: Call) -> int:
    """Where a call goes in the log.

    That is where the log ended at the press, but after its own tile and any other calls, and before the next.
    """
    earliest = _place_of_its_tile(game, call) + 1
    later_tiles = plays(game.events)[call.play :]
    latest = later_tiles[0] if later_tiles else len(game.events)
    return past_calls(game.events, min(max(call.at, earliest), latest))


def _callers(game: Game, call: Call) -> tuple[str, ...]:
    """Who can have made this call in time."""
    tile_at = _place_of_its_tile(game, call)
    call_at = _place(game, call)
    then = game.copy(call_at)
    layer = str(game.events[tile_at].player)
    if call.kind not in OWN_CALLS:
        names = [name for name in then.seated if name != layer and call.player in (None, name)]
    elif any(event.kind in (call.kind, Kind.CATCH) for event in game.events[tile_at:call_at]):
        names = []  # There is one try, and a catch is settled. Only "Said in time" adds another.
    else:
        names = [layer]
    return tuple(name for name in names if call.kind in then.allowed(name))


def verdict(before: Game, call: Event) -> Phrase:
    """What everybody is told once a call has counted."""
    after = before.copy()
    awards = after.apply(call)
    if call.kind is Kind.WARN:
        return Phrase("Last tile: {name}", name=call.player)
    if call.kind is Kind.CATCH:
        drawn = after.hand_sizes != before.hand_sizes
        return Phrase("Draw a tile, {name}", name=call.other) if drawn else Phrase("Nobody draws")
    return joined(f"{awards[0].score.points:+}", call.player) if awards else Phrase("No points")


def _plays_seen(state: State) -> int:
    """How many tiles have been laid in this game: those in the log, and those that wait to be confirmed."""
    return len(plays(state.game.events)) + len(state.readings.players)


def _replaced(calls: tuple[Call, ...], old: Call, new: Call | None) -> tuple[Call, ...]:
    if new is None:
        return tuple(call for call in calls if call != old)
    return tuple(new if call == old else call for call in calls)
