"""What the camera proposes, when it is neither a sure play nor the hands."""

from dataclasses import replace
from functools import partial

from firmware.device.edits import CORRECTABLE, Change
from firmware.screens.console import Console
from firmware.screens.corrections import round_plays
from firmware.screens.drawing import wrapped
from firmware.screens.entry import ask_instead, ask_move
from firmware.screens.pages import Hints, Page, TextPage
from firmware.screens.table import Actions, TableScreen
from firmware.screens.wording import event_text, question_text
from firmware.tracking import Answer, Proposal
from hardware.gpio import Key
from scoring import Event, Kind, Phase


def main_event(answer: Answer | None) -> Event | None:
    """The event that an answer is about; any before it are what it takes for granted."""
    events = answer.events if answer else ()
    return next((event for event in events if event.kind in CORRECTABLE), events[-1] if events else None)


def correct_proposal(console: Console, proposal: Proposal, answer: Answer | None) -> None:
    keeper, old = console.keeper, main_event(answer)
    game = keeper.game
    if answer is not None and old is not None and old.kind in CORRECTABLE:
        game = Answer(answer.events[: answer.events.index(old)], answer.undo).after(game)

    def done(event: Event) -> None:
        keeper.commit(Change(game.after(event)), proposal)

    if old is not None and old.kind in CORRECTABLE:
        ask_instead(console, game, old, done)
    elif game.phase is Phase.SHOWING:
        ask_move(console, game, game.to_show[0], keeper.add)
    elif answer is None:
        ask_move(console, game, keeper.credited or game.players[0], done)
    else:
        round_plays(console)


class Question(TableScreen):
    def __init__(self, console: Console, proposal: Proposal) -> None:
        super().__init__(console)
        self.question = (proposal.key, proposal.ask)
        self._proposal = proposal
        likeliest = () if proposal.answer is None else (proposal.answer,)
        # Ignoring is always offered, and comes first when nothing legal is likely.
        self._answers: list[Answer | None] = [*likeliest, None] if likeliest else [None]
        self._answers[1:1] = [choice for choice in proposal.choices if choice != proposal.answer]
        self._at = 0

    @property
    def _answer(self) -> Answer | None:
        return self._answers[self._at]

    def page(self) -> Page:
        t, event = self.t, main_event(self._answer)
        player = event.player if event else self.keeper.credited
        arrows: Hints = (("↑↓", t("Other")),) if len(self._answers) > 1 else ()
        if self._moves_on(event):
            arrows += (("→", t("Next")),)
        page = TextPage(
            title=player or t("Table"),
            corner=self.score_of(player),
            arrows=arrows,
            keys=self.main_keys(t("OK")),
        )
        lines = wrapped(question_text(t, self._proposal))
        if event is not None and event.kind is Kind.DEAL and not self._proposal.ask:
            return replace(page, lines=wrapped(event_text(t, self.keeper.game, event))[:3])
        return replace(page, lines=lines[:2], chosen=self._answer_text(event))

    def actions(self) -> Actions:
        keeper, proposal, answer = self.keeper, self._proposal, self._answer
        actions: Actions = {
            Key.A: partial(keeper.accept, proposal, answer) if answer else partial(keeper.dismiss, proposal),
            Key.B: partial(correct_proposal, self.console, proposal, answer),
            Key.UP: partial(self._turn, -1),
            Key.DOWN: partial(self._turn, 1),
        }
        return {**actions, Key.RIGHT: keeper.credit_next} if self._moves_on(main_event(answer)) else actions

    def _answer_text(self, event: Event | None) -> str:
        if self._answer is None:
            return self.t("Ignore it")
        if event is None:
            return self.t("Take it back") if self._answer.undo else self.t("Carry on")
        return event_text(self.t, self.keeper.game, event)

    def _moves_on(self, event: Event | None) -> bool:
        game = self.keeper.game
        if event is not None and event.kind is not Kind.PLAY:
            return False
        return len(game.players) > 1 and game.turn is not None and Kind.PASS in game.allowed(game.turn)

    def _turn(self, step: int) -> None:
        self._at = (self._at + step) % len(self._answers)
