"""Around the turns: who opens, the hands, the round's totals and the winner."""

from functools import partial

from firmware.screens.console import Console
from firmware.screens.entry import ask_hand
from firmware.screens.game_menu import open_menu, show_scores
from firmware.screens.pages import ROWS, ListPage, Page, TextPage
from firmware.screens.setup import new_game, same_again
from firmware.screens.table import Actions, TableScreen
from firmware.screens.widgets import Item, Pad
from firmware.screens.wording import KINDS
from hardware.gpio import Key
from scoring import Goal, Kind


class WhoOpens(Pad):
    def __init__(self, console: Console) -> None:
        keeper = console.keeper
        self.question = keeper.proposal and keeper.proposal.key
        items = [Item(name, partial(keeper.opens, name)) for name in keeper.game.players]
        super().__init__(console, console.t("Who opens?"), items)

    def press_seat(self, player: str) -> None:
        self.keeper.opens(player)

    def leave(self) -> None:
        open_menu(self.console)

    def leave_hint(self) -> str:
        return self.t("Menu")


class Hands(TableScreen):
    """Waits for a hand to be laid face up, or for its total."""

    _at = 0

    @property
    def _player(self) -> str:
        waiting = self.keeper.game.to_show
        return waiting[self._at % len(waiting)]

    def page(self) -> Page:
        t, game = self.t, self.keeper.game
        call = self.call_actions()
        arrows = (("↑", t("Say")), ("↓", t(KINDS[Kind.CLAIM]))) if call else (("←", t("Undo")),)
        number = 1 + sum(each.ending is not None for each in game.rounds)
        ending = Kind.DOMINO if game.went_out else Kind.BLOCKED
        return TextPage(
            title=t(KINDS[ending]) if game.table else t("Round {number}", number=number),
            big=self._player,
            lines=(t("shows a hand"),),
            arrows=(*arrows, ("→", t("Next"))) if len(game.to_show) > 1 else arrows,
            keys=self.main_keys(t("Enter")),
        )

    def call_actions(self) -> Actions:
        return super().call_actions() if self.keeper.game.hides_sum else {}

    def actions(self) -> Actions:
        enter = partial(ask_hand, self.console, self._player, self.keeper.add)
        return {**self.call_actions(), Key.A: enter, Key.RIGHT: self._next}

    def _next(self) -> None:
        self._at += 1


class Totals(TableScreen):
    def page(self) -> Page:
        t, game = self.t, self.keeper.game
        last = game.rounds[-1]
        rows = [
            (name, f"{last.points[name]:+} {score}" if last.points[name] else str(score))
            for name, score in game.scores.items()
        ]
        arrows = (("↑", t("All scores")),) if len(rows) > ROWS else ()
        return ListPage(
            title=t("Round {number}", number=last.number),
            rows=tuple(rows[: ROWS - len(arrows)]),
            arrows=arrows,
            keys=self.main_keys(t("OK")),
        )

    def actions(self) -> Actions:
        return {Key.A: self._seen, Key.UP: partial(show_scores, self.console)}

    def _seen(self) -> None:
        self.console.totals_seen = self.keeper.revision


class Winner(TableScreen):
    def page(self) -> Page:
        t, game = self.t, self.keeper.game
        scored = game.traits.goal is not Goal.NO_POINTS
        return TextPage(
            title=t("Winners") if len(game.winners) > 1 else t("Winner") if game.winners else t("Game over"),
            big=", ".join(game.winners) or t("Game lost"),
            lines=(" - ".join(map(str, game.scores.values())),)
            if scored and len(game.players) <= 3
            else ("",),
            arrows=(("←", t("Undo")), ("↑", t("Score")), ("●", t("Menu"))),
            keys=(("A", t("Same again")), ("B", t("New"))),
        )

    def actions(self) -> Actions:
        console = self.console
        return {
            Key.A: partial(same_again, console),
            Key.B: partial(new_game, console),
            Key.UP: partial(show_scores, console),
        }

    def press_seat(self, player: str) -> None:
        """Nothing is left to call."""
