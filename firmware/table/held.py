"""The question about the first event that a correction has made illegal, and what each answer does."""

from dataclasses import replace
from functools import partial

from firmware.table.consequences import take
from firmware.table.corrections import CORRECTABLE, Correction, follow_turns, none, one, substitute
from firmware.table.dialogue import Dialogue
from firmware.table.entry import let_stand, other_event
from firmware.table.offering import Deed, Offering
from firmware.table.prompts import Question, Role, Topic
from firmware.table.state import State
from firmware.translations import Phrase
from firmware.translations.wording import event_phrase
from scoring import Event, Game, IllegalEventError, Kind


def about_held(offering: Offering) -> Question:
    state = offering.state
    game, held = state.log
    event = held[0]
    ways: list[tuple[Role, Phrase, Deed]] = []
    can_be_kept = not follow_turns(game, [_as_kept(game, event)]).held
    if can_be_kept:
        ways.append((Role.ANSWER, Phrase("Keep it"), partial(_keep, state)))
    if event.kind in CORRECTABLE and not game.finished:
        ways.append((Role.FIX, Phrase("Correct it"), partial(_correct, state)))
    is_an_illegal_play = event.kind is Kind.PLAY and not can_be_kept
    if is_an_illegal_play and game.turn is not None:
        ways.append((Role.ANSWER, Phrase("Let it stand"), partial(_let_stand, state)))
    ways.append((Role.IGNORE, Phrase("Drop it"), partial(_drop, state, 1)))
    if len(held) > 1:
        ways.append(
            (Role.IGNORE, Phrase("Drop all {count}", count=len(held)), partial(_drop, state, len(held)))
        )
    answers = tuple(offering.make(role, label, deed, len(game.events), held) for role, label, deed in ways)
    return Question(Topic.HELD, Phrase("Illegal: {event}", event=event_phrase(game, event)), answers)


def _as_kept(game: Game, event: Event) -> Event:
    """An adjustment can be kept though the game now ends before it."""
    return replace(event, overrules=True) if event.kind is Kind.ADJUST and game.finished else event


def _keep(state: State, ask: Dialogue) -> None:
    game, (event, *rest) = state.log
    at = len(game.events)
    take(state, ask, Correction(follow_turns(game, [_as_kept(game, event), *rest]), one(at), one(at)))


def _correct(state: State, ask: Dialogue) -> None:
    _replace(state, ask, other_event(ask, state.game, state.log.held[0]))


def _let_stand(state: State, ask: Dialogue) -> None:
    game = state.game
    play = replace(state.log.held[0], player=game.turn)
    try:
        game.after(play)
    except IllegalEventError as error:
        _replace(state, ask, let_stand(ask, game, play, error))


def _replace(state: State, ask: Dialogue, new: Event) -> None:
    game, (old, *rest) = state.log
    at = len(game.events)
    take(state, ask, Correction(substitute(game, old, new, rest), one(at), one(at)))


def _drop(state: State, count: int, ask: Dialogue) -> None:
    game, held = state.log
    at = len(game.events)
    take(state, ask, Correction(follow_turns(game, held[count:]), range(at, at + count), none(at)))
