"""What the table's screens share: the header, the menu, undo and the callout keys."""

from collections.abc import Callable
from functools import partial

from firmware.panel.console import Screen
from firmware.panel.drawing import hints_width
from firmware.panel.forms import ask_undo, take_up
from firmware.panel.game_menu import open_menu, show_scores
from firmware.panel.pages import Hints
from firmware.table import Prompt, Role
from firmware.table.hints import rounds_ended
from hardware.gpio import Key
from hardware.panel import WIDTH
from scoring import Goal

Actions = dict[Key, Callable[[], object]]


class TableScreen(Screen):
    @property
    def prompt(self) -> Prompt:
        return self.console.prompt

    def actions(self) -> Actions:
        return {}

    def press(self, key: Key) -> None:
        console = self.console
        common: Actions = {
            Key.CENTRE: partial(open_menu, console),
            Key.LEFT: partial(ask_undo, console),
            Key.UP: partial(show_scores, console),
            **self.offered(
                {Key.B: Role.FIX, Key.RIGHT: Role.NEXT, Key.UP: Role.CALL, Key.DOWN: Role.CHALLENGE}
            ),
        }
        if action := (common | self.actions()).get(key):
            action()

    def offered(self, roles: dict[Key, Role]) -> Actions:
        offers = {key: self.prompt.offer(role) for key, role in roles.items()}
        return {key: partial(take_up, self.console, offer) for key, offer in offers.items() if offer}

    def arrows(self, *, moves_on: bool) -> Hints:
        t, challenge = self.t, self.prompt.offer(Role.CHALLENGE)
        hints: Hints = (("←", t("Undo")),)
        if challenge is not None:
            hints = (("↑", t("Say")), ("↓", t(challenge.label)))
        elif self.prompt.game.traits.goal is not Goal.NO_POINTS:
            hints += (("↑", t("Score")),)
        full = (*hints, ("→", t("Next")))  # A game's own call may leave room for the arrow alone.
        return hints if not moves_on else full if hints_width(full) <= WIDTH else (*hints, ("→", ""))

    def round_text(self) -> str:
        game = self.prompt.game
        number, most = 1 + rounds_ended(game), game.options.get("rounds")
        if isinstance(most, int) and number <= most:
            return self.t("Round {number} of {most}", number=number, most=most)
        return self.t("Round {number}", number=number)

    def score_of(self, player: str | None) -> str:
        """A question mark makes it provisional."""
        game = self.prompt.game
        score = "" if player is None or game.traits.goal is Goal.NO_POINTS else str(game.scores[player])
        return score + "?" * self.prompt.provisional

    def main_keys(self, first: str) -> Hints:
        return ("A", first), ("B", self.t("Fix")), ("●", self.t("Menu"))
