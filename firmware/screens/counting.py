"""The end of a round as the camera read it: how it ended, then each hand by its tile count and total."""

from dataclasses import replace
from functools import partial

from firmware.screens.console import Console
from firmware.screens.corrections import round_plays
from firmware.screens.entry import ask_hand
from firmware.screens.pages import LARGE_COLUMNS, Hints, Page, TextPage
from firmware.screens.table import Actions, TableScreen
from firmware.screens.wording import KINDS, question_text, tiles_text
from firmware.tracking import Proposal
from hardware.gpio import Key
from scoring import Event, Kind

_CHECKED = (Kind.DOMINO, Kind.BLOCKED, Kind.HAND)


class Counting(TableScreen):
    """Nothing is stored until the last hand is confirmed, so the round is paid by one action."""

    def __init__(self, console: Console, proposal: Proposal) -> None:
        super().__init__(console)
        assert proposal.answer is not None
        self.question = proposal.key
        self.owners = [proposal.answer, *proposal.choices]
        """The ways to share the groups among the players. The first is on show."""
        self._proposal = proposal
        self._confirmed: dict[int, Event] = {}

    @property
    def _due(self) -> list[int]:
        events = enumerate(self.owners[0].events)
        return [at for at, event in events if event.kind in _CHECKED and at not in self._confirmed]

    def page(self) -> Page:
        t, event = self.t, self.owners[0].events[self._due[0]]
        arrows: Hints = (("←", t("Back") if self._confirmed else t("Undo")),)
        if len(self.owners) > 1:
            arrows += (("→", t("Not mine")),)
        asked = question_text(t, self._proposal) if self._proposal.ask else None
        if event.kind is Kind.HAND:
            count = t("1 tile") if len(event.tiles) == 1 else t("{count} tiles", count=len(event.tiles))
            total = self.keeper.game.hand_value(event)
            title, big, line = str(event.player), f"{count} = {total}", tiles_text(event.tiles)
            if len(big) > LARGE_COLUMNS:  # The total must not be what is cut off.
                big = f"{count}={total}"
        else:
            title, big, line = t(KINDS[event.kind]), event.player or "?", t("Is this right?")
        return TextPage(
            title=title, big=big, lines=(asked or line,), arrows=arrows, keys=self.main_keys(t("OK"))
        )

    def actions(self) -> Actions:
        event = self.owners[0].events[self._due[0]]
        actions: Actions = {
            **self.call_actions(),
            Key.A: partial(self._confirm, event),
            Key.RIGHT: self._other_owners,
        }
        if event.kind is Kind.HAND:
            total = self.keeper.game.hand_value(event)
            actions[Key.B] = partial(ask_hand, self.console, str(event.player), self._confirm, total)
        else:
            actions[Key.B] = partial(round_plays, self.console)
        if self._confirmed:
            actions[Key.LEFT] = self._confirmed.popitem
        return actions

    def _other_owners(self) -> None:
        self.owners.append(self.owners.pop(0))
        self._confirmed = {at: event for at, event in self._confirmed.items() if event.kind is not Kind.HAND}

    def _confirm(self, event: Event) -> None:
        at, *later = self._due
        if later:
            self._confirmed[at] = event
            self.console.close_all()
            return
        confirmed, answer = {**self._confirmed, at: event}, self.owners[0]
        events = tuple(confirmed.get(place, read) for place, read in enumerate(answer.events))
        self.keeper.accept(self._proposal, replace(answer, events=events))
