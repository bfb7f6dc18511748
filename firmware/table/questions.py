"""What the table asks, the most pressing first, and what each answer does."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from firmware.table.amendments import correct_a_play
from firmware.table.calls import announcements, answer_call, lacks_caller, lacks_sum
from firmware.table.consequences import take_from_camera
from firmware.table.corrections import CORRECTABLE, Log, substitute
from firmware.table.dialogue import Dialogue
from firmware.table.entry import kind_due, new_event, other_event, what_bars
from firmware.table.hands import checked_hand
from firmware.table.held import about_held
from firmware.table.offering import Offering
from firmware.table.prompts import Offer, Question, Role, Topic
from firmware.table.readings import is_count
from firmware.table.state import Call, Count, State
from firmware.tracking import Answer, Ask, Proposal
from firmware.translations import Phrase, joined
from firmware.translations.wording import KINDS, event_phrase, tiles_text
from scoring import Award, Event, Game, IllegalEventError, Kind

QUESTIONS = {
    Ask.WHO_LAID: Phrase("Who laid the {tiles}?"),
    Ask.UNCLEAR: Phrase("Hard to read: right?"),
    Ask.WHICH_END: Phrase("Against which end does it lie?"),
    Ask.MISFIT: Phrase("{tiles} fits nowhere"),
    Ask.LET_STAND: Phrase("{tiles} does not match. Let it stand?"),
    Ask.REPEATED: Phrase("{tiles} is already on the table"),
    Ask.UNDONE: Phrase("{tiles} was undone but is still there"),
    Ask.TAKEN_BACK: Phrase("Was {tiles} taken back?"),
    Ask.MISREAD: Phrase("{tiles} was misread. Correct it?"),
    Ask.OVERLOOKED: Phrase("{tiles} was missed. Put it in?"),
    Ask.PASSES: Phrase("Did {player} pass before {tiles}?"),
    Ask.FALSE_START: Phrase("{tiles} lies apart. Take it back?"),
    Ask.WRONG_OPENER: Phrase("{tiles} is not on the table. Correct it?"),
    Ask.STUCK: Phrase("Was {player} stuck before {tiles}?"),
    Ask.UNSEEN_PIECE: Phrase("Did {player} play before {tiles}?"),
    Ask.ORDER: Phrase("Which tile was laid first?"),
    Ask.MARKER: Phrase("A marker went on out of turn"),
    Ask.WHO_WENT_OUT: Phrase("Who went out?"),
    Ask.WHOSE_HAND: Phrase("Whose hand is this?"),
    Ask.HAND_CUT: Phrase("All of it in view?"),
    Ask.HAND_SIZES: Phrase("Was a pass missed?"),
    Ask.TILE_UNSEEN: Phrase("Is a tile missing?"),
    Ask.TILE_GUESSED: Phrase("{tiles} is a guess"),
    Ask.HAND_UNSEEN: Phrase("Is a hand missing?"),
    Ask.HANDS_MISSING: Phrase("Table cleared, but hands are missing"),
    Ask.TOPPLED: Phrase("Who toppled the pile?"),
    Ask.BAD_REMOVAL: Phrase("Not removable: {tiles}"),
    Ask.MISSED_PAIR: Phrase("Still removable: {tiles}"),
}

_CHECKED = (Kind.DOMINO, Kind.BLOCKED, Kind.HAND)


class Asking(NamedTuple):
    question: Question | None
    beside: Sequence[Offer] = ()
    """The offers that go with it, without being answers."""


def question(offering: Offering) -> Asking:
    state = offering.state
    for call in state.calls:
        if lacks_sum(call) or lacks_caller(call):
            return Asking(_about_a_call(offering, call))
    if state.log.held:
        return Asking(about_held(offering))
    if state.needs_opener:
        return Asking(_who_opens(offering))
    if (reading := state.reading) is None:
        return Asking(None)
    if reading.answer and is_count(reading):
        return _about_the_hands(
            offering, reading, state.count or Count((reading.answer, *reading.choices), {})
        )
    return _about_a_reading(offering, reading)


def _who_opens(offering: Offering) -> Question:
    state = offering.state
    expected = state.game.suggested_opener
    expected_first = sorted(state.game.seated, key=lambda name: name != expected)
    answers = tuple(
        offering.make(Role.ANSWER, joined(name), partial(_opens, state, name), offering.round, player=name)
        for name in expected_first
    )
    a_tile_waits = state.reading is not None
    return Question(Topic.OPENER, Phrase("Who opens?"), answers, urgent=a_tile_waits, suggests=bool(expected))


def _opens(state: State, player: str, _: Dialogue) -> None:
    state.name_opener(player)


def _about_a_call(offering: Offering, call: Call) -> Question:
    def answer(label: Phrase, answered: Call | None, player: str | None = None) -> Offer:
        role = Role.ANSWER if answered else Role.IGNORE
        meaning = call.kind, call.at
        return offering.make(
            role, label, lambda _: answer_call(offering.state, call, answered), meaning, player=player
        )

    if lacks_sum(call):
        sums = (
            answer(joined(sum_), call._replace(number=sum_)) for sum_ in announcements(offering.state.game)
        )
        return Question(Topic.SUM, KINDS[call.kind], (*sums, answer(Phrase("Back"), None)), urgent=False)
    names = (answer(joined(name), call._replace(player=name), name) for name in call.callers)
    return Question(Topic.CALLER, Phrase("Who called?"), (*names, answer(Phrase("Nobody"), None)))


# What the camera saw


def _about_a_reading(offering: Offering, reading: Proposal) -> Asking:
    state = offering.state
    likeliest = reading.answer
    ways = [answer for answer in dict.fromkeys([likeliest, *reading.choices]) if answer]
    accepting = [_answer_offer(offering, reading, answer) for answer in ways]
    ignoring = _ignore(offering, reading)
    answers = (*accepting, ignoring) if likeliest else (ignoring, *accepting)

    events = likeliest.events if likeliest else ()
    is_a_sure_tile = not reading.ask and bool(events) and events[-1].kind in (Kind.PLAY, Kind.START)
    asked = Question(
        topic=Topic.TILE if is_a_sure_tile else Topic.READING,
        text=_text(state, reading),
        answers=answers,
        urgent=not is_a_sure_tile,
        awards=_awards_of(state.game, likeliest) if likeliest else (),
    )
    fix = partial(_fix_reading, state, reading)
    return Asking(
        asked, [offering.make(Role.FIX, Phrase("Fix"), fix, reading.key, likeliest, state.credited)]
    )


def _answer_offer(offering: Offering, reading: Proposal, answer: Answer) -> Offer:
    """It is labelled with a name, with yes or no, or with what it would record."""
    deed = partial(_accept, offering.state, reading, answer)
    names = dict(zip([reading.answer, *reading.choices], reading.names, strict=False))
    if answer in names:
        return offering.make(
            Role.ANSWER, joined(names[answer]), deed, reading.key, answer, player=names[answer]
        )

    if reading.player:
        says_they_passed = reading.passed if answer is reading.answer else not reading.passed
        label = Phrase("Yes") if says_they_passed else Phrase("No")
    elif answer.events:
        label = joined(*(_with_name(offering.state.game, event) for event in answer.events), between=" · ")
    else:
        label = Phrase("Take it back") if answer.undo else Phrase("Carry on")
    event = _main_event(answer)
    player = event.player if event else None
    return offering.make(Role.ANSWER, label, deed, reading.key, answer, player=player, event=event)


def _awards_of(game: Game, answer: Answer) -> tuple[Award, ...]:
    then = Answer(undo=answer.undo).after(game)
    return tuple(award for event in answer.events for award in then.apply(event))


def _accept(state: State, reading: Proposal, answer: Answer, ask: Dialogue) -> None:
    is_about_a_player = bool(reading.names or reading.player)  # The passes that follow from it are no news.
    if reading.ask is None or is_about_a_player:
        state.accept(reading, answer)
    else:
        take_from_camera(state, ask, reading, Log(answer.after(state.game)))


def _ignore(offering: Offering, reading: Proposal) -> Offer:
    state = offering.state
    return offering.make(
        Role.IGNORE, Phrase("Ignore it"), lambda _: state.change(state.log, reading), reading.key
    )


def _fix_reading(state: State, reading: Proposal, ask: Dialogue) -> None:
    """Correct what the camera proposes, or else enter what is due, or else correct an earlier play."""
    game = state.game
    answer = reading.answer
    old = _main_event(answer)
    player = next(iter(game.to_show), state.credited)
    can_be_corrected = old is not None and old.kind in CORRECTABLE
    kind_to_enter = kind_due(game, player) if player and answer is None else None
    if answer and old and can_be_corrected:
        at = answer.events.index(old)
        before = Answer(answer.events[:at], answer.undo).after(game)
        # An answer that rewrites the log holds its later events. Any others are proposed afresh.
        later = answer.events[at + 1 :] if answer.undo else ()
        take_from_camera(state, ask, reading, substitute(before, old, other_event(ask, before, old), later))
    elif player and game.to_show:
        state.add(new_event(ask, game, Kind.HAND, player))
    elif player and kind_to_enter:
        state.change(Log(game.after(new_event(ask, game, kind_to_enter, player))), reading)
    else:
        correct_a_play(state, ask)


def _about_the_hands(offering: Offering, reading: Proposal, count: Count) -> Asking:
    """The end of a round, asked one event at a time.

    Nothing is stored until the last hand is checked, so the round is paid by one action.
    """
    state = offering.state
    answer = count.owners[0]
    events = [count.checked.get(place, event) for place, event in enumerate(answer.events)]
    unchecked = [
        place for place, event in enumerate(events) if event.kind in _CHECKED and place not in count.checked
    ]
    place = unchecked[0]
    event = events[place]
    before = Answer(tuple(events[:place]), answer.undo).after(state.game)
    label = _with_name(before, event)
    meaning = reading.key, place

    def check(as_checked: Event) -> None:
        is_the_last = len(unchecked) == 1
        if is_the_last:
            every_event = (*events[:place], as_checked, *events[place + 1 :])
            state.accept(reading, replace(answer, events=every_event))
        else:
            so_far = count._replace(checked={**count.checked, place: as_checked})
            state.step(label, state.unlogged._replace(hands=so_far))

    def agree(ask: Dialogue) -> None:
        check(checked_hand(ask, before, event) if event.kind is Kind.HAND else event)

    def fix(ask: Dialogue) -> None:
        if event.kind is Kind.HAND:
            check(other_event(ask, before, event))
        else:
            correct_a_play(state, ask)

    def try_other_owners(_: Dialogue) -> None:
        endings = {at: checked for at, checked in count.checked.items() if checked.kind is not Kind.HAND}
        next_way_first = (*count.owners[1:], answer)
        state.step(Phrase("Not mine"), state.unlogged._replace(hands=Count(next_way_first, endings)))

    agreeing = offering.make(Role.ANSWER, label, agree, meaning, player=event.player, event=event)
    beside = [offering.make(Role.FIX, Phrase("Fix"), fix, meaning, event)]
    if len(count.owners) > 1:
        beside.append(offering.make(Role.NEXT, Phrase("Not mine"), try_other_owners, meaning, answer))
    answers = agreeing, _ignore(offering, reading)
    return Asking(Question(Topic.COUNT, _text(state, reading), answers), beside)


def _text(state: State, reading: Proposal) -> Phrase:
    """The question about a reading. For a tile that a rule bars, it is that rule."""
    if reading.ask is None:
        return Phrase("Is this right?")
    is_about_a_misfit = reading.ask in (Ask.MISFIT, Ask.LET_STAND) and bool(reading.tiles)
    if is_about_a_misfit and state.credited:
        play = _main_event(reading.answer) if reading.ask is Ask.LET_STAND else None
        try:
            state.game.after(Event.play(state.credited, reading.tiles[0], play.on if play else None))
        except IllegalEventError as error:
            if reason := what_bars(state.game, error):
                return reason
    return QUESTIONS[reading.ask].filled(tiles=tiles_text(reading.tiles), player=reading.player)


def _main_event(answer: Answer | None) -> Event | None:
    """The event that an answer is about; any before it are what it takes for granted."""
    events = answer.events if answer else ()
    return next((event for event in events if event.kind in CORRECTABLE), events[-1] if events else None)


def _with_name(game: Game, event: Event) -> Phrase:
    if event.kind is Kind.HAND and event.tiles:
        return joined(event.player, tiles_text(event.tiles), "=", game.hand_value(event))
    return joined(event.player, event_phrase(game, event))
