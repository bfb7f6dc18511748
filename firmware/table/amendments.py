"""Putting the log right: undo and redo, a misread tile, the wrong player, a late call, an earlier hand."""

from functools import partial

from firmware.table import corrections
from firmware.table.calls import announcements, call_kinds, verdict
from firmware.table.commands import Outcome
from firmware.table.corrections import CORRECTABLE, shared_length
from firmware.table.dialogue import LARGEST_NUMBER, Choice, Dialogue, NumberForm
from firmware.table.entry import other_event
from firmware.table.journal import Revision
from firmware.table.offering import Offering
from firmware.table.prompts import Offer, Role
from firmware.table.state import State
from firmware.translations import Phrase, joined
from firmware.translations.wording import KINDS, RefusedError, event_phrase, kind_phrase
from scoring import Event, Game, Kind

_MOST_NAMED = 4


def undo_and_redo(offer: Offering, *, follows: bool) -> list[Offer]:
    """`follows` says that there is an earlier game, for which a game not yet started can be undone."""
    state, journal = offer.state, offer.state.journal
    moment, offers = (len(journal.actions), len(state.undos), len(state.redos)), []

    def undo(_: Dialogue) -> None:
        state.undo()
        state.say(Phrase("Undone: {what}", what=joined(*undone, between=", ")))

    def redo(_: Dialogue) -> None:
        state.redo()
        state.say(Phrase("Redone: {what}", what=joined(*redone, between=", ")))

    if state.undos or journal.undos:
        undone = (state.undos[-1][1],) if state.undos else _action(state, journal.undos[-1], undoing=True)
        offers.append(offer(Role.UNDO, KINDS[Kind.UNDO], undo, moment, undone, details=undone))
    elif follows and not any(action.events for action in journal.actions):
        leave, what = (lambda _: Outcome(abandons=True)), (Phrase("New game"),)
        offers.append(offer(Role.UNDO, KINDS[Kind.UNDO], leave, details=what))
    if state.redos or journal.redos:
        redone = (state.redos[-1][1],) if state.redos else _action(state, journal.redos[-1], undoing=False)
        offers.append(offer(Role.REDO, Phrase("Redo"), redo, moment, redone, details=redone))
    return offers


def _action(state: State, revision: Revision, *, undoing: bool) -> tuple[Phrase, ...]:
    """In words, the action between the present and `revision`."""
    ends = [(state.log, state.opener), (revision.applied(state.game), revision.opener)]
    (old, old_opener), (new, opener) = ends[::-1] if undoing else ends
    shared = shared_length(old.game.events, new.game.events)
    gone = [*old.game.events[shared:], *old.held]
    added = [event for event in new.game.events[shared:] if event not in gone]
    if opener not in (None, old_opener) and not gone:
        return (Phrase("{name} opens", name=opener),)
    if lost := [event for event in gone if event not in (*new.game.events[shared:], *new.held)]:
        what = _named(old.game, next((event for event in lost if event.kind is not Kind.PASS), lost[0]))
        return (Phrase("Fix {old}", old=what) if added else Phrase("Drop {event}", event=what),)
    return tuple(_named(new.game, event) for event in added[-_MOST_NAMED:]) or (Phrase("Ignore it"),)


def _named(game: Game, event: Event) -> Phrase:
    return joined(event.player, event_phrase(game, event))


def fixes(offer: Offering) -> dict[int, Offer]:
    events = enumerate(offer.state.game.events)
    return {at: _fix(offer, at, event, whole=True) for at, event in events if event.kind in CORRECTABLE}


def fix_latest(offer: Offering) -> list[Offer]:
    latest = [(at, event) for at, event in enumerate(offer.state.game.events) if event.kind in CORRECTABLE]
    return [_fix(offer, at, event, whole=False) for at, event in latest[-1:]]


def _fix(offer: Offering, at: int, event: Event, *, whole: bool) -> Offer:
    deed = partial(_amend if whole else _correct, offer.state, at)
    return offer(Role.FIX, Phrase("Fix"), deed, at, event.tiles, event.number, whole, player=event.player)


def last_words(offer: Offering) -> list[Offer]:
    state, game = offer.state, offer.state.game
    then = game
    while then.finished:  # It is adjusted just before its end, which late calls may have followed.
        then = then.copy(-1)
    last = len(then.events)

    def adjust(ask: Dialogue) -> None:
        player = ask.player(Phrase("Whose score?"), then.seated)
        points = ask.number(NumberForm(joined(player), KINDS[Kind.ADJUST], least=-LARGEST_NUMBER))
        state.change(corrections.insert(state.log, last, Event(Kind.ADJUST, player, number=points)))

    def void(ask: Dialogue) -> None:
        text = Phrase("Points already scored stay. Nothing is added for the hands.")
        ask.check(Phrase("Void the round?"), text)
        state.add(Event(Kind.VOID))

    kinds, offers = {event.kind for event in game.events}, []
    if kinds & {Kind.PLAY, Kind.DEAL, Kind.START}:
        offers.append(
            offer(Role.AMEND, Phrase("Correct a play"), partial(correct_a_play, state), offer.round)
        )
    for kind, label in ((Kind.HAND, Phrase("Correct a hand")), (Kind.RESULT, Phrase("Correct a result"))):
        if kind in kinds:
            offers.append(offer(Role.AMEND, label, partial(_correct_a_total, state, kind)))
    if Kind.ADJUST in then.allowed(then.seated[0]):
        offers.append(offer(Role.AMEND, Phrase("Adjust a score"), adjust))
    if Kind.VOID in game.allowed():
        offers.append(offer(Role.AMEND, KINDS[Kind.VOID], void, offer.round))
    return offers


def correct_a_play(state: State, ask: Dialogue) -> None:
    """Among the latest round's tiles, newest first."""
    game = state.game
    laid = [
        (at, s) for at, s in enumerate(game.steps) if s.event.kind in CORRECTABLE - {Kind.HAND, Kind.RESULT}
    ]
    choices = [
        (Choice(f"{at} {step.event}", joined(step.event.player), event_phrase(game, step.event)), at)
        for at, step in reversed(laid)
        if step.round == laid[-1][1].round
    ]
    if not choices:
        raise RefusedError(Phrase("Nothing to correct"))
    _amend(state, ask.pick(Phrase("Plays"), choices, brief=False), ask)


def _correct_a_total(state: State, kind: Kind, ask: Dialogue) -> None:
    game, choices = state.game, []
    for at, step in enumerate(game.steps):
        if (event := step.event).kind is kind:
            total = joined(game.hand_value(event)) if kind is Kind.HAND else event_phrase(game, event)
            choices.append((Choice(f"{at} {event}", joined(f"{step.round}.", event.player), total), at))
    title = Phrase("Hands") if kind is Kind.HAND else Phrase("Rounds")
    _correct(state, ask.pick(title, choices[::-1], brief=False), ask)


def _amend(state: State, at: int, ask: Dialogue) -> None:
    game, event = state.game, state.game.events[at]
    ways = [(Phrase("Correct it"), _correct)]
    if event.kind is Kind.PLAY and _others(game, at):
        ways.append((Phrase("Another player's"), _give))
        ways += [(Phrase("Said in time"), _said_in_time)] if call_kinds(game.copy(at + 1)) else []
    ask.among(event_phrase(game, event), ways, brief=False)(state, at, ask)


def _correct(state: State, at: int, ask: Dialogue) -> None:
    event = other_event(ask, state.game.copy(at), state.game.events[at])
    state.change(corrections.correct(state.log, at, event))


def _others(game: Game, at: int) -> list[str]:
    return [name for name in game.copy(at).seated if name != game.events[at].player]


def _give(state: State, at: int, ask: Dialogue) -> None:
    state.change(corrections.give(state.log, at, ask.player(Phrase("Who laid it?"), _others(state.game, at))))


def _said_in_time(state: State, at: int, ask: Dialogue) -> None:
    game, layer = state.game, state.game.events[at].player
    kinds = call_kinds(game.copy(at + 1)) or ()
    match kind := ask.among(Phrase("Said in time"), [(kind_phrase(game, k), k) for k in kinds]):
        case Kind.ANNOUNCE:
            call = Event(
                kind, layer, number=ask.among(KINDS[kind], [(joined(n), n) for n in announcements(game)])
            )
        case Kind.WARN:
            call = Event(kind, layer)
        case _:
            caller = ask.player(Phrase("Who called?"), _others(game, at))
            call = Event(kind, caller, other=layer if kind is Kind.CATCH else None)
    place = corrections.place_in_time(game.events, at, kind)
    state.change(corrections.insert(state.log, place, call))
    state.say(verdict(game.copy(place), call))
