"""What the table asks now, with each answer's words and its action."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from firmware.device import edits
from firmware.device.edits import CORRECTABLE
from firmware.device.view import Calling, View
from firmware.screens.console import Console
from firmware.screens.questions import main_event
from firmware.screens.wording import event_text, question_text, tiles_text
from firmware.tracking import Answer, Proposal
from firmware.translations import Translator
from scoring import Award, Event, Game, Kind


class Choice(NamedTuple):
    label: str
    take: Callable[[Console], object]
    """For the loop's thread."""


class Fix(NamedTuple):
    """An event that a person may enter otherwise, the game before it, and what stores the new one."""

    event: Event
    before: Game
    take: Callable[[Console, Event], object]


@dataclass(frozen=True)
class Prompt:
    text: str
    choices: list[Choice]
    urgent: bool = True
    """False for a sure reading, which the next tile confirms as well."""
    fix: Fix | None = None
    awards: tuple[Award, ...] = ()
    """What the first choice would score."""


def prompt_for(t: Translator, view: View) -> Prompt | None:
    """In the panel's order."""
    game, pending = view.game, view.pending
    if game is None:
        return None
    if pending.held:
        return _held(t, game, pending.held)
    if game.finished:
        return None
    if call := next((call for call in pending.calls if call.callers and call.player is None), None):
        return _who_called(t, call)
    if pending.needs_opener:
        return Prompt(t("Who opens?"), [Choice(name, partial(_opens, name)) for name in game.players])
    return None if pending.proposal is None else _reading(t, game, pending.proposal, pending.credited)


def moment(view: View) -> str:
    """Differs once the log or the prompt does, so that a tap acts only on what its owner saw."""
    prompt = prompt_for(Translator("en"), view)
    words = prompt and [prompt.text, *(choice.label for choice in prompt.choices)]
    return (
        f"{view.number}.{view.pending.revision}.{zlib.crc32(ascii([view.pending.credited, words]).encode())}"
    )


def _opens(player: str, console: Console) -> None:
    console.keeper.opens(player)


def _who_called(t: Translator, call: Calling) -> Prompt:
    def by(player: str | None, console: Console) -> None:
        made = console.referee.unclaimed
        assert made is not None
        if player is None:
            console.referee.withdraw(made)
        made.player = player

    names = [Choice(name, partial(by, name)) for name in call.callers]
    return Prompt(t("Who called?"), [*names, Choice(t("Nobody"), partial(by, None))])


def _held(t: Translator, game: Game, held: tuple[Event, ...]) -> Prompt:
    event, *rest = held

    def keep(events: list[Event], console: Console) -> None:
        console.keeper.commit(edits.follow_turns(game, events))

    def instead(console: Console, new: Event) -> None:
        console.keeper.commit(edits.substitute(game, event, new, rest))

    choices = [Choice(t("Undo the change"), lambda console: console.keeper.undo())]
    if not edits.follow_turns(game, [event]).held:
        choices.append(Choice(t("Keep it"), partial(keep, list(held))))
    choices.append(Choice(t("Drop it"), partial(keep, rest)))
    if rest:
        choices.append(Choice(t("Drop all {count}", count=len(held)), partial(keep, [])))
    fix = Fix(event, game, instead) if event.kind in CORRECTABLE and not game.finished else None
    return Prompt(t("Illegal: {event}", event=_event_words(t, game, event)), choices, fix=fix)


def _reading(t: Translator, game: Game, proposal: Proposal, credited: str | None) -> Prompt:
    def accept(answer: Answer, console: Console) -> None:
        console.keeper.accept(proposal, answer)

    likeliest = proposal.answer
    answers = [answer for answer in dict.fromkeys([likeliest, *proposal.choices]) if answer is not None]
    choices = [Choice(_answer_words(t, game, answer), partial(accept, answer)) for answer in answers]
    ignore = Choice(t("Ignore it"), lambda console: console.keeper.dismiss(proposal))
    choices.insert(len(choices) if likeliest else 0, ignore)
    awards: list[Award] = []
    if likeliest is not None:
        then = Answer(undo=likeliest.undo).after(game)
        awards = [award for event in likeliest.events for award in then.apply(event)]
    urgent = proposal.ask is not None or proposal.confirm
    return Prompt(question_text(t, proposal), choices, urgent, _fix(game, proposal, credited), tuple(awards))


def _fix(game: Game, proposal: Proposal, credited: str | None) -> Fix | None:
    answer, old = proposal.answer, main_event(proposal.answer)
    events = answer.events if answer else ()
    if answer is None and proposal.tiles and credited and Kind.PLAY in game.allowed(credited):
        old = Event.play(credited, proposal.tiles[0])
    if old is None or old.kind not in CORRECTABLE or old.kind is Kind.HAND:
        return None  # Hands come several to a reading: each is corrected once they are in the log.
    before = Answer(events[: events.index(old)], answer.undo).after(game) if answer else game

    def instead(console: Console, new: Event) -> None:
        console.keeper.commit(edits.Change(before.after(new)), proposal)

    return Fix(old, before, instead)


def _answer_words(t: Translator, game: Game, answer: Answer) -> str:
    words = " · ".join(_event_words(t, game, event) for event in answer.events)
    return words or (t("Take it back") if answer.undo else t("Carry on"))


def _event_words(t: Translator, game: Game, event: Event) -> str:
    counted = event.kind is Kind.HAND and event.tiles
    text = f"{tiles_text(event.tiles)} = {game.hand_value(event)}" if counted else event_text(t, game, event)
    return f"{event.player} {text}" if event.player else text
