"""What the table's screens share: the header, the menu, undo and the callout keys."""

from collections.abc import Callable

from firmware.device.referee import call_kinds
from firmware.screens import callouts
from firmware.screens.console import Screen
from firmware.screens.corrections import ask_undo, correct, latest_reading
from firmware.screens.game_menu import open_menu
from hardware.gpio import Key
from scoring import Goal

Actions = dict[Key, Callable[[], object]]


class TableScreen(Screen):
    def actions(self) -> Actions:
        return {}

    def press(self, key: Key) -> None:
        console = self.console
        common: Actions = {Key.CENTRE: lambda: open_menu(console), Key.LEFT: lambda: ask_undo(console)}
        if action := {**common, Key.B: self.correct_latest, **self.actions()}.get(key):
            action()

    def press_seat(self, player: str) -> None:
        callouts.call_from_seat(self.console, player)

    def call_actions(self) -> Actions:
        kinds = call_kinds(self.keeper.game)
        if kinds is None:
            return {}
        own, challenge = kinds
        return {
            Key.UP: lambda: callouts.call(self.console, own),
            Key.DOWN: lambda: callouts.call(self.console, challenge),
        }

    def correct_latest(self) -> None:
        if (at := latest_reading(self.console)) is not None:
            correct(self.console, at)

    def score_of(self, player: str | None) -> str:
        """A question mark makes it provisional."""
        game = self.keeper.game
        score = "" if player is None or game.traits.goal is Goal.NO_POINTS else str(game.scores[player])
        return score + "?" * self.keeper.provisional

    def main_keys(self, first: str) -> tuple[tuple[str, str], ...]:
        return ("A", first), ("B", self.t("Fix")), ("●", self.t("Menu"))
