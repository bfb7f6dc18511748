"""Undo and redo, and the words for what each would do."""

from collections import Counter
from collections.abc import Sequence

from firmware.table.commands import Outcome
from firmware.table.consequences import gist
from firmware.table.corrections import Log, shared_length
from firmware.table.dialogue import Dialogue
from firmware.table.offering import Offering
from firmware.table.prompts import Offer, Role
from firmware.table.state import State
from firmware.translations import Phrase, joined
from firmware.translations.wording import KINDS, named_event
from scoring import Event, Kind

_MOST_NAMED = 4

Words = tuple[Phrase, ...]


def undo_and_redo(offering: Offering, *, follows: bool) -> list[Offer]:
    """`follows` says that there is an earlier game, for which a game not yet started can be undone."""
    state = offering.state
    journal = state.journal
    moment = len(journal.actions), len(state.undos), len(state.redos)
    offers = []
    if state.undos or journal.undos:
        details, undone = _undo_words(state)

        def undo(_: Dialogue) -> None:
            state.undo()
            state.say(undone)

        offers.append(offering.make(Role.UNDO, KINDS[Kind.UNDO], undo, moment, details, details=details))
    elif follows and not any(action.events for action in journal.actions):
        abandon = Outcome(abandons=True)
        offers.append(
            offering.make(Role.UNDO, KINDS[Kind.UNDO], lambda _: abandon, details=(Phrase("New game"),))
        )
    if state.redos or journal.redos:
        details, redone = _redo_words(state)

        def redo(_: Dialogue) -> None:
            state.redo()
            state.say(redone)

        offers.append(offering.make(Role.REDO, Phrase("Redo"), redo, moment, details, details=details))
    return offers


def _undo_words(state: State) -> tuple[Words, Phrase]:
    """What an undo would take back, and what is said once it has."""
    if state.undos:
        words: Words = (state.undos[-1].what,)
    else:
        back = state.journal.undos[-1]
        earlier = back.applied(state.game)
        if dropped := _only_dropped(earlier, state.log):
            put_back = Phrase("Put back: {what}", what=dropped)
            return (put_back,), put_back
        words = _action(earlier, back.opener, state.log, state.opener)
    return words, Phrase("Undone: {what}", what=joined(*words, between=", "))


def _redo_words(state: State) -> tuple[Words, Phrase]:
    """What a redo would do again, and what is said once it has."""
    if state.redos:
        words: Words = (state.redos[-1].what,)
    else:
        again = state.journal.redos[-1]
        later = again.applied(state.game)
        if dropped := _only_dropped(state.log, later):
            removed = Phrase("Removed: {event}", event=dropped)
            return (removed,), removed
        words = _action(state.log, state.opener, later, again.opener)
    return words, Phrase("Redone: {what}", what=joined(*words, between=", "))


def _only_dropped(old: Log, new: Log) -> Phrase | None:
    """What an action took out of the log, if it put nothing in. The rest may have changed player."""
    were, are = _after_what_is_shared(old, new)
    lost = Counter(map(gist, were)) - Counter(map(gist, are))
    gained = Counter(map(gist, are)) - Counter(map(gist, were))
    # Passes also go when a play is given to another player, and a hand when a round ends otherwise.
    only_passes = all(event.kind is Kind.PASS for event in were if gist(event) in lost)
    only_takes_out = bool(lost) and not gained
    was_given_to_another = only_passes and bool(are)
    if was_given_to_another or not only_takes_out:
        return None
    return named_event(old.game, next(event for event in were if gist(event) in lost))


def _action(old: Log, old_opener: str | None, new: Log, opener: str | None) -> Words:
    """In words, the action that led from `old` to `new`."""
    were, are = _after_what_is_shared(old, new)
    if opener not in (None, old_opener) and not were:
        return (Phrase("{name} opens", name=opener),)
    added = _not_among(are, were)
    only_adds = not _not_among(were, are) and len(are) > len(were)
    if were and not only_adds:
        changed = _not_among(were, are) or were
        fixed = next((event for event in changed if event.kind not in (Kind.PASS, Kind.DRAW)), changed[0])
        return (Phrase("Fix {old}", old=named_event(old.game, fixed)),)
    no_longer_held = new.game.events[len(old.game.events) :]
    named = tuple(named_event(new.game, event) for event in (added or no_longer_held)[-_MOST_NAMED:])
    return named or (Phrase("Ignore it"),)


def _after_what_is_shared(old: Log, new: Log) -> tuple[Sequence[Event], Sequence[Event]]:
    """The events of each log, from the first at which they differ."""
    shared = shared_length(old.events, new.events)
    return old.events[shared:], new.events[shared:]


def _not_among(events: Sequence[Event], others: Sequence[Event]) -> list[Event]:
    """Those of `events` that `others` lacks, where each of the others stands for one at most."""
    spare = Counter((event.player, gist(event)) for event in others)
    missing = []
    for event in events:
        spare[event.player, gist(event)] -= 1
        if spare[event.player, gist(event)] < 0:
            missing.append(event)
    return missing
