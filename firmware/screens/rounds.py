"""Around the turns: who opens, the hands, the round's totals and the winner."""

from functools import partial

from firmware.screens.console import Console
from firmware.screens.drawing import wrapped
from firmware.screens.entry import ask_hand
from firmware.screens.game_menu import open_menu, show_scores
from firmware.screens.pages import COLUMNS, LARGE_COLUMNS, ROWS, Hints, ListPage, Page, TextPage
from firmware.screens.setup import new_game, same_again
from firmware.screens.table import Actions, TableScreen
from firmware.screens.widgets import Item, Pad
from firmware.screens.wording import KINDS, side_rows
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
        arrows: Hints = (("←", t("Undo")), ("↑", t("Score")))
        if self.call_actions():
            arrows = (("↑", t("Say")), ("↓", t(KINDS[Kind.CLAIM])))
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
        scores = partial(show_scores, self.console)
        return {Key.UP: scores, **self.call_actions(), Key.A: enter, Key.RIGHT: self._next}

    def _next(self) -> None:
        self._at += 1


class Totals(TableScreen):
    def page(self) -> Page:
        t, game = self.t, self.keeper.game
        last = game.rounds[-1]
        totals = {
            name: f"{last.points[name]:+} {score}" if last.points[name] else score
            for name, score in game.scores.items()
        }
        rows = side_rows(game, totals)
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
        names, scores = ", ".join(game.winners), self._scores()
        crowded = len(game.winners) > 1 and len(names) > LARGE_COLUMNS
        return TextPage(
            title=t("Winners") if len(game.winners) > 1 else t("Winner") if game.winners else t("Game over"),
            big="" if crowded else names or t("Game lost"),
            lines=(*wrapped(names), scores)[: ROWS - 1] if crowded else (scores,),
            arrows=(("←", t("Undo")), ("↑", t("Score")), ("●", t("Menu"))),
            keys=(("A", t("Same again")), ("B", t("New"))),
        )

    def _scores(self) -> str:
        """Every side's if they fit, or else the winner's."""
        game = self.keeper.game
        if game.traits.goal is Goal.NO_POINTS:
            return ""
        line = " - ".join(score for _, score in side_rows(game, game.scores))
        return line if len(line) <= COLUMNS or not game.winners else str(game.scores[game.winners[0]])

    def actions(self) -> Actions:
        console = self.console
        return {
            Key.A: partial(same_again, console),
            Key.B: partial(new_game, console),
            Key.UP: partial(show_scores, console),
        }

    def press_seat(self, player: str) -> None:
        """Nothing is left to call."""
