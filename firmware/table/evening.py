"""Around the rounds: players come and go, the target moves, and the game is put aside or ended."""

from functools import partial

from firmware.table.commands import Outcome
from firmware.table.consequences import review, take
from firmware.table.corrections import insert
from firmware.table.dialogue import Dialogue, NameForm, NumberForm
from firmware.table.offering import Deed, Offering
from firmware.table.prompts import Offer, Role
from firmware.table.results import goes_to_one_side, result, result_for, seated_sides
from firmware.table.state import State
from firmware.translations import Phrase, joined
from firmware.translations.wording import KINDS
from scoring import Event, Goal, Kind, Side, check_name

_USUAL_TARGET = 100


def changes(offering: Offering) -> list[Offer]:
    state = offering.state
    game = state.game
    allowed = game.allowed_changes() | game.allowed_changes(game.seated[0])
    other_way = Phrase("Follow the tiles") if state.totals else Phrase("Keep totals only")
    deeds: list[tuple[Kind, Phrase, Deed]] = [
        (Kind.RESULT, other_way, partial(_switch, state, other_way)),
        (Kind.JOINS, Phrase("A player joins"), partial(_join, state)),
        (Kind.LEAVES, Phrase("A player leaves"), partial(_leave, state)),
        (Kind.TARGET, Phrase("Change the target"), partial(_change_target, state)),
        (Kind.END, Phrase("Put the game aside"), lambda _: Outcome(puts_aside=True)),
        (Kind.END, Phrase("End the game"), partial(_end, state)),
    ]
    offers = _results(offering) if Kind.RESULT in allowed else []
    for kind, label, deed in deeds:
        if kind in allowed:
            offers.append(
                offering.make(
                    Role.EVENING, label, deed, offering.round, game.seated, offering.times_logged(kind)
                )
            )
    return offers


def _results(offering: Offering) -> list[Offer]:
    """The offer to enter a round's result. A game kept by totals also has a short one for each side."""
    state = offering.state
    game = state.game
    meaning = offering.round, game.seated

    def any_result(ask: Dialogue) -> None:
        state.add(result(ask, game))

    def score(side: Side, ask: Dialogue) -> None:
        state.add(result_for(ask, game, side))

    role = Role.ENTER if state.totals else Role.EVENING
    offers = [offering.make(role, KINDS[Kind.RESULT], any_result, meaning)]
    if state.totals and goes_to_one_side(game):
        for side in seated_sides(game):
            label = joined("+", side.name)
            offers.append(
                offering.make(Role.SCORE, label, partial(score, side), meaning, player=side.players[0])
            )
    return offers


def _switch(state: State, way: Phrase, _: Dialogue) -> None:
    state.step(way, state.unlogged._replace(totals=not state.totals))


def _join(state: State, ask: Dialogue) -> None:
    game = state.game
    have_left = tuple(name for name in game.everyone if name not in game.seated)
    typed = check_name(ask.text(NameForm(Phrase("Who joins?"), have_left)))
    with_newcomer = game.after(Event(Kind.JOINS, typed))
    name = with_newcomer.seated[-1]  # as it was spelt before, for somebody who comes back
    usual_score = with_newcomer.scores[name]
    after = ask.player(Phrase("After whom?"), reversed(game.seated))
    score = ask.number(NumberForm(joined(name), Phrase("Score"), usual_score, least=min(usual_score, 0)))
    sits_last = after == game.seated[-1]
    state.add(Event(Kind.JOINS, name, number=score, other=None if sits_last else after))


def _leave(state: State, ask: Dialogue) -> None:
    state.add(Event(Kind.LEAVES, ask.player(Phrase("Who leaves?"), state.game.seated)))


def _change_target(state: State, ask: Dialogue) -> None:
    present = int(state.game.options.get("target", _USUAL_TARGET))
    target = ask.number(NumberForm(Phrase("Change the target"), KINDS[Kind.TARGET], present, least=1))
    change = Event(Kind.TARGET, number=target)
    take(state, ask, insert(state.log, len(state.game.events), change))


def _end(state: State, ask: Dialogue) -> None:
    game = state.game
    end = Event(Kind.END)
    notes = []
    cuts_a_round_short = game.goal is not Goal.NO_POINTS and Kind.RESULT not in game.allowed_changes()
    if cuts_a_round_short:
        notes.append(Phrase("Points already scored stay. Nothing is added for the hands."))
    ask.review(review(Phrase("End the game?"), game, game.after(end), notes))
    state.add(end)
