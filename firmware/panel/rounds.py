"""Around the turns: the hands, the round's totals and the winner."""

from functools import partial

from firmware.panel.drawing import wrapped
from firmware.panel.forms import take_up
from firmware.panel.game_menu import show_reasons, show_scores
from firmware.panel.pages import COLUMNS, LARGE_COLUMNS, ROWS, ListPage, Page, TextPage, side_rows
from firmware.panel.setup import new_game
from firmware.panel.table_screen import Actions, TableScreen
from firmware.table import Role
from firmware.table.hints import rounds_ended
from firmware.translations.wording import KINDS
from hardware.gpio import Key
from scoring import Goal, Kind


class Hands(TableScreen):
    """Waits for a hand to be laid face up, or for its total."""

    _at = 0

    @property
    def _player(self) -> str:
        waiting = self.prompt.game.to_show
        return waiting[self._at % len(waiting)]

    def page(self) -> Page:
        t, game = self.t, self.prompt.game
        return TextPage(
            title=t(KINDS[Kind.DOMINO if game.went_out else Kind.BLOCKED])
            if game.table
            else self.round_text(),
            big=self._player,
            lines=(t("shows a hand"),),
            arrows=self.arrows(moves_on=len(game.to_show) > 1),
            keys=self.main_keys(t("Enter")),
        )

    def actions(self) -> Actions:
        enter = partial(take_up, self.console, self.prompt.offer(Role.ENTER, self._player))
        return {Key.A: enter, Key.RIGHT: self._next}

    def steps(self, key: Key) -> bool:
        return key is Key.RIGHT

    def _next(self) -> None:
        self._at += 1


class Totals(TableScreen):
    def page(self) -> Page:
        title = self.t("Round {number}", number=self.prompt.game.rounds[-1].number)
        return self._sheet(title, self.t("OK"))

    def _sheet(self, title: str, main: str, corner: str = "") -> Page:
        t, game = self.t, self.prompt.game
        last = game.rounds[-1].points if game.rounds else {}
        totals = {
            name: f"{last[name]:+} {score}" if last.get(name) else score
            for name, score in game.scores.items()
        }
        rows = side_rows(game, totals)
        arrows = (("↑", t("Score")), ("↓", t("Why"))) if len(rows) != ROWS else ()
        rows = rows[: ROWS - bool(arrows)]
        return ListPage(
            title=title, corner=corner, rows=tuple(rows), arrows=arrows, keys=self.main_keys(main)
        )

    def actions(self) -> Actions:
        console = self.console
        return {
            Key.A: self._seen,
            Key.UP: partial(show_scores, console),
            Key.DOWN: partial(show_reasons, console),
        }

    def _seen(self) -> None:
        self.console.totals_seen = self.prompt.game


class Results(Totals):
    """A game in totals only: the scores, and the round whose result is awaited."""

    def page(self) -> Page:
        double = self.prompt.game.double_due
        title = (
            self.t("Round {number}", number=1 + rounds_ended(self.prompt.game))
            if double
            else self.round_text()
        )
        return self._sheet(title, self.t("Enter"), str(double or ""))

    def actions(self) -> Actions:
        return super().actions() | self.offered({Key.A: Role.ENTER})


class Winner(TableScreen):
    def page(self) -> Page:
        t, game = self.t, self.prompt.game
        names, scores = ", ".join(game.winners), self._scores()
        again = self.prompt.offer(Role.AGAIN)
        crowded = len(game.winners) > 1 and len(names) > LARGE_COLUMNS
        return TextPage(
            title=t("Winners") if len(game.winners) > 1 else t("Winner") if game.winners else t("Game over"),
            big="" if crowded else names or t("Game lost"),
            lines=(*wrapped(names), scores)[: ROWS - 1] if crowded else (scores,),
            arrows=(("←", t("Undo")), ("↑", t("Score")), ("●", t("Menu"))),
            keys=(*([("A", t(again.label))] if again else []), ("B", t("New"))),
        )

    def _scores(self) -> str:
        """Every side's if they fit, or else the winner's."""
        game = self.prompt.game
        if game.traits.goal is Goal.NO_POINTS:
            return ""
        line = " - ".join(score for _, score in side_rows(game, game.scores))
        return line if len(line) <= COLUMNS or not game.winners else str(game.scores[game.winners[0]])

    def actions(self) -> Actions:
        return {
            **self.offered({Key.A: Role.AGAIN}),
            Key.B: partial(new_game, self.console),
            Key.DOWN: partial(show_reasons, self.console),
        }
