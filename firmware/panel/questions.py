"""The table's questions. One with no layout of its own gets `Asking`."""

from dataclasses import replace
from functools import partial

from firmware.panel.console import Console
from firmware.panel.drawing import wrapped
from firmware.panel.forms import ask_undo, take_up
from firmware.panel.game_menu import open_menu
from firmware.panel.pages import LARGE_COLUMNS, ROWS, Hints, Page, TextPage
from firmware.panel.table_screen import Actions, TableScreen
from firmware.panel.widgets import Item, Menu, Pad
from firmware.table import Offer, Question, Role
from firmware.translations.wording import KINDS, event_phrase, tiles_text
from hardware.gpio import Key
from hardware.panel import SMALL, WIDTH
from scoring import Kind


def _items(console: Console, offers: list[Offer]) -> list[Item]:
    return [Item(console.t(offer.label), partial(take_up, console, offer)) for offer in offers]


class Asking(TableScreen):
    """The question, and one answer at a time."""

    def __init__(self, console: Console, question: Question) -> None:
        super().__init__(console)
        self._question = question
        self._at = 0

    @property
    def _answer(self) -> Offer:
        return self._question.answers[self._at % len(self._question.answers)]

    def page(self) -> Page:
        t, answer, prompt = self.t, self._answer, self.prompt
        player = answer.player if answer.event else prompt.credited
        arrows: Hints = (("↑↓", t("Other")),) if len(self._question.answers) > 1 else ()
        if prompt.offer(Role.NEXT):
            arrows += (("→", t("Next")),)
        title, keys = player or t("Table"), self.main_keys(t("OK"))
        page = TextPage(title=title, corner=self.score_of(player), arrows=arrows, keys=keys)
        chosen = t(event_phrase(prompt.game, answer.event) if answer.event else answer.label)
        if answer.event and answer.event.kind is Kind.DEAL and not prompt.provisional:
            return replace(page, lines=wrapped(chosen, 3))
        return replace(page, lines=wrapped(t(self._question.text), 2), chosen=chosen)

    def actions(self) -> Actions:
        answer = partial(take_up, self.console, self._answer)
        return {Key.A: answer, Key.UP: partial(self._turn, -1), Key.DOWN: partial(self._turn, 1)}

    def steps(self, key: Key) -> bool:
        return key in (Key.UP, Key.DOWN)

    def _turn(self, step: int) -> None:
        self._at += step


class Picking(Pad):
    """Names or numbers, one push each. B gives the answer that there is none, or else the menu."""

    def __init__(self, console: Console, question: Question) -> None:
        self._none = next((offer for offer in question.answers if offer.role is Role.IGNORE), None)
        answers = [offer for offer in question.answers if offer is not self._none]
        super().__init__(console, console.t(question.text), _items(console, answers))
        self._expected = answers[0] if question.suggests and len(answers) <= ROWS else None

    def page(self) -> Page:
        page = super().page()
        if self._expected is None:
            return page
        return replace(page, keys=(("A", SMALL.fit(self.t(self._expected.label), WIDTH // 2)), *page.keys))

    def press(self, key: Key) -> None:
        take_up(self.console, self._expected) if key is Key.A and self._expected else super().press(key)

    def steps(self, key: Key) -> bool:
        return self._expected is None and super().steps(key)

    def leave(self) -> None:
        take_up(self.console, self._none) if self._none else open_menu(self.console)

    def leave_hint(self) -> str:
        return self.t(self._none.label) if self._none else self.t("Menu")


class Held(Menu):
    def __init__(self, console: Console, question: Question) -> None:
        undo = Item(console.t("Undo the change"), partial(ask_undo, console))
        super().__init__(console, console.t(question.text), [undo, *_items(console, [*question.answers])], 1)


class Counting(TableScreen):
    """How the round ended, then each hand by its tile count and total."""

    def __init__(self, console: Console, question: Question) -> None:
        super().__init__(console)
        self._question = question

    def page(self) -> Page:
        t, prompt, event = self.t, self.prompt, self._question.answers[0].event
        assert event is not None
        arrows: Hints = (("←", t("Undo")),)
        if other := prompt.offer(Role.NEXT):
            arrows += (("→", t(other.label)),)
        line = t(self._question.text)
        if event.kind is Kind.HAND:
            count = t("1 tile") if len(event.tiles) == 1 else t("{count} tiles", count=len(event.tiles))
            total = prompt.game.hand_value(event)
            title, big = str(event.player), f"{count} = {total}"
            line = line if prompt.provisional else tiles_text(event.tiles)
            if len(big) > LARGE_COLUMNS:  # The total must not be what is cut off.
                big = f"{count}={total}"
        else:
            title, big = t(KINDS[event.kind]), event.player or "?"
        return TextPage(title=title, big=big, lines=(line,), arrows=arrows, keys=self.main_keys(t("OK")))

    def actions(self) -> Actions:
        return {Key.A: partial(take_up, self.console, self._question.answers[0])}
