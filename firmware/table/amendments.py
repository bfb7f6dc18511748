"""Putting the log right: a misread tile, the wrong player, a late call, an earlier hand, a score."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial

from firmware.table import corrections
from firmware.table.calls import announcements, call_kinds, verdict
from firmware.table.consequences import take
from firmware.table.corrections import CORRECTABLE
from firmware.table.dialogue import LARGEST_NUMBER, Choice, Dialogue, NumberForm
from firmware.table.entry import new_event, other_event
from firmware.table.offering import Offering
from firmware.table.prompts import Offer, Role
from firmware.table.state import State
from firmware.translations import Phrase, joined
from firmware.translations.wording import KINDS, RefusedError, event_phrase, kind_phrase
from scoring import Event, Game, Kind

_TILES = CORRECTABLE - {Kind.HAND, Kind.RESULT}
_ENDINGS = frozenset({Kind.DOMINO, Kind.BLOCKED})
_DECLARED = _ENDINGS | {Kind.ADJUST, Kind.JOINS}
"""The events that can be put right although they hold no tiles and no hand's or round's total."""
_FIXABLE = CORRECTABLE | _DECLARED

Way = Callable[[State, int, Dialogue], None]
"""One way of putting right the event at a place in the log."""


def fixes(offering: Offering) -> dict[int, Offer]:
    """An offer for each event that can be put right, by its place in the log."""
    events = enumerate(offering.state.game.events)
    return {at: _fix(offering, at, event, _amend) for at, event in events if event.kind in _FIXABLE}


def fix_latest(offering: Offering) -> list[Offer]:
    """The short way to correct the latest tile or total."""
    events = offering.state.game.events
    for at in reversed(range(len(events))):
        if events[at].kind in CORRECTABLE:
            return [_fix(offering, at, events[at], _correct)]
    return []


def _fix(offering: Offering, at: int, event: Event, way: Way) -> Offer:
    deed = partial(way, offering.state, at)
    meaning = at, event.kind, event.tiles, event.number, event.points, way is _amend
    return offering.make(Role.FIX, Phrase("Fix"), deed, meaning, player=event.player)


def last_words(offering: Offering) -> list[Offer]:
    """The corrections that a menu lists, each only if the game has something for it to correct."""
    state = offering.state
    game = state.game
    kinds = {event.kind for event in game.events}
    offers = []
    if kinds & _TILES:
        deed = partial(correct_a_play, state)
        offers.append(offering.make(Role.AMEND, Phrase("Correct a play"), deed, offering.round))
    lists: list[tuple[Phrase, Phrase, Collection[Kind]]] = [
        (Phrase("Correct a hand"), Phrase("Hands"), {Kind.HAND}),
        (Phrase("Correct a result"), Phrase("Rounds"), {Kind.RESULT}),
        (Phrase("Other corrections"), Phrase("Fix"), _DECLARED),
    ]
    for label, title, listed in lists:
        if not kinds.isdisjoint(listed):
            offers.append(offering.make(Role.AMEND, label, partial(_correct_one_of, state, title, listed)))
    if Kind.ADJUST in game.traits.events:
        deed = partial(_adjust, state)
        offers.append(
            offering.make(Role.AMEND, Phrase("Adjust a score"), deed, offering.times_logged(Kind.ADJUST))
        )
    if Kind.VOID in game.allowed():
        offers.append(offering.make(Role.AMEND, KINDS[Kind.VOID], partial(_void, state), offering.round))
    return offers


def _adjust(state: State, ask: Dialogue) -> None:
    game = state.game
    player = ask.player(Phrase("Whose score?"), game.seated)
    points = ask.number(NumberForm(joined(player), KINDS[Kind.ADJUST], least=-LARGEST_NUMBER))
    adjustment = Event(Kind.ADJUST, player, number=points, overrules=game.finished)
    take(state, ask, corrections.insert(state.log, len(game.events), adjustment))


def _void(state: State, ask: Dialogue) -> None:
    ask.check(
        Phrase("Void the round?"), Phrase("Points already scored stay. Nothing is added for the hands.")
    )
    state.add(Event(Kind.VOID))


def correct_a_play(state: State, ask: Dialogue) -> None:
    """Ask which of the latest round's tiles is wrong, and then put it right."""
    game = state.game
    laid = [(at, step) for at, step in enumerate(game.steps) if step.event.kind in _TILES]
    choices = [
        (Choice(f"{at} {step.event}", joined(step.event.player), event_phrase(game, step.event)), at)
        for at, step in reversed(laid)
        if step.round == laid[-1][1].round
    ]
    if not choices:
        raise RefusedError(Phrase("Nothing to correct"))
    _amend(state, ask.pick(Phrase("Plays"), choices, brief=False), ask)


def _correct_one_of(state: State, title: Phrase, kinds: Collection[Kind], ask: Dialogue) -> None:
    """Ask which of the whole game's events of these kinds is wrong, and then put it right."""
    game = state.game
    choices = []
    for at, step in enumerate(game.steps):
        event = step.event
        if event.kind in kinds:
            note = joined(game.hand_value(event)) if event.kind is Kind.HAND else event_phrase(game, event)
            choices.append((Choice(f"{at} {event}", joined(f"{step.round}.", event.player), note), at))
    _amend(state, ask.pick(title, choices[::-1], brief=False), ask)


def _amend(state: State, at: int, ask: Dialogue) -> None:
    game = state.game
    way = ask.among(event_phrase(game, game.events[at]), _ways(game, at), brief=False)
    way(state, at, ask)


def _ways(game: Game, at: int) -> list[tuple[Phrase, Way]]:
    """How the event at `at` can be put right."""
    kind = game.events[at].kind
    correct_it = Phrase("Correct it")
    another_players = Phrase("Another player's")
    has_others = bool(_others(game, at))
    ways: list[tuple[Phrase, Way]] = []
    if kind in CORRECTABLE:
        ways.append((correct_it, _correct))
    elif kind in (Kind.ADJUST, Kind.JOINS):
        ways.append((correct_it, _correct_the_points))
    elif other := _other_ending(game, at):
        ways.append((KINDS[other.kind], _end_otherwise))
    if kind in (Kind.PLAY, Kind.DOMINO) and has_others:
        ways.append((another_players, _give))
    if kind is Kind.ADJUST and has_others:
        ways.append((another_players, _move_the_adjustment))
    is_a_play_against_others = kind is Kind.PLAY and has_others
    if is_a_play_against_others and call_kinds(game.copy(at + 1)):
        ways.append((Phrase("Said in time"), _said_in_time))
    if kind in _DECLARED:
        ways.append((Phrase("Drop it"), _drop))
    return ways


def _others(game: Game, at: int) -> list[str]:
    return [name for name in game.copy(at).seated if name != game.events[at].player]


def _correct(state: State, at: int, ask: Dialogue) -> None:
    _replace(state, at, ask, other_event(ask, state.game.copy(at), state.game.events[at]))


def _correct_the_points(state: State, at: int, ask: Dialogue) -> None:
    """Correct the points of an adjustment, or the score on which a player joined."""
    old = corrections.with_starting_scores(state.game, at)[0]
    label = KINDS[Kind.ADJUST] if old.kind is Kind.ADJUST else Phrase("Score")
    points = ask.number(NumberForm(joined(old.player), label, old.number or 0, least=-LARGEST_NUMBER))
    _replace(state, at, ask, replace(old, number=points))


def _move_the_adjustment(state: State, at: int, ask: Dialogue) -> None:
    player = ask.player(Phrase("Whose score?"), _others(state.game, at))
    _replace(state, at, ask, replace(state.game.events[at], player=player))


def _replace(state: State, at: int, ask: Dialogue, event: Event) -> None:
    if event != state.game.events[at]:
        take(state, ask, corrections.correct(state.log, at, event))


def _drop(state: State, at: int, ask: Dialogue) -> None:
    take(state, ask, corrections.drop(state.log, at))


def _other_ending(game: Game, at: int) -> Event | None:
    """A block in place of a domino, or the reverse, if the rules allow it there."""
    before = game.copy(at)
    if game.events[at].kind is Kind.DOMINO:
        return Event(Kind.BLOCKED) if Kind.BLOCKED in before.allowed() else None
    return Event(Kind.DOMINO, before.last_player) if before.last_player else None


def _end_otherwise(state: State, at: int, ask: Dialogue) -> None:
    """Change a domino into a block, or the reverse.

    If the round has been paid, it asks for any hand that the new ending needs and that was not shown.
    """
    game = state.game
    events = state.log.events
    ending = _other_ending(game, at)
    assert ending is not None
    shown = [events[place] for place in corrections.hands_after(events, at)]
    was_paid = len(shown) >= len(game.copy(at + 1).to_show)
    then = game.copy(at).after(ending)
    hands = []
    for player in then.to_show if was_paid else ():
        if all(hand.player != player for hand in shown):
            hands.append(new_event(ask, then, Kind.HAND, player))
            then = then.after(hands[-1])
    take(state, ask, corrections.end_otherwise(state.log, at, ending, hands))


def _give(state: State, at: int, ask: Dialogue) -> None:
    """Give a play to another player. For a domino, that is the play with which they went out."""
    game = state.game
    play = corrections.plays(game.events[: at + 1])[-1]
    given = corrections.give(state.log, play, ask.player(Phrase("Who laid it?"), _others(game, play)))
    if moved := corrections.with_passes_moved(state.log, given):
        ways = [(Phrase("No, keep both"), given), (Phrase("Yes, move it here"), moved)]
        given = ask.among(Phrase("Was the next pass really here?"), ways, brief=False)
    take(state, ask, given)


def _said_in_time(state: State, at: int, ask: Dialogue) -> None:
    """Put into the log a call about the play at `at`, which was spoken in time but not pressed."""
    game = state.game
    call = _ask_for_a_call(ask, game, at)
    place = corrections.place_in_time(game.events, at, call.kind)
    first_call = at + 1
    made_in_time = game.events[first_call : max(place, first_call + 1)]
    if call in made_in_time:
        raise RefusedError(Phrase("That call has counted already"))
    take(state, ask, corrections.insert(state.log, place, call))
    state.say(verdict(game.copy(place), call))


def _ask_for_a_call(ask: Dialogue, game: Game, play: int) -> Event:
    layer = game.events[play].player
    kinds = call_kinds(game.copy(play + 1)) or ()
    kind = ask.among(Phrase("Said in time"), [(kind_phrase(game, each), each) for each in kinds])
    if kind is Kind.ANNOUNCE:
        sums = [(joined(number), number) for number in announcements(game)]
        return Event(kind, layer, number=ask.among(KINDS[kind], sums))
    if kind is Kind.WARN:
        return Event(kind, layer)
    opponents = [name for team in game.copy(play).teams if layer not in team for name in team]
    caller = ask.player(Phrase("Who called?"), opponents)
    return Event(kind, caller, other=layer if kind is Kind.CATCH else None)
