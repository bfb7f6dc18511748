"""The turn: who will be credited, the latest tile, its ends and its points."""

from functools import cached_property, partial

from firmware.device.hints import double_to_cover, usable_ends
from firmware.device.referee import call_kinds
from firmware.screens.entry import ask_move
from firmware.screens.game_menu import show_scores
from firmware.screens.pages import Hints, Page, TurnPage
from firmware.screens.questions import correct_proposal
from firmware.screens.table import Actions, TableScreen
from firmware.screens.wording import KINDS, side_rows, tiles_text
from hardware.gpio import Key
from scoring import Award, Game, Goal, Kind, Shape, Tile, Why


class Turn(TableScreen):
    def page(self) -> Page:
        keeper, t = self.keeper, self.t
        game, player = keeper.game, keeper.credited
        tile, points, detail = self._latest
        sides = side_rows(game, game.scores)
        own = next((at for at, team in enumerate(game.teams) if player in team), None)
        others = sides if own is None else sides[own + 1 :] + sides[:own]
        scored = game.traits.goal is not Goal.NO_POINTS
        return TurnPage(
            title=t("Set out {double}", double=game.double_due)
            if game.double_due
            else player or t(KINDS[Kind.START]),
            corner=self.score_of(player),
            tile=tile,
            waiting=keeper.proposal is not None,
            points=points,
            detail=detail,
            others=tuple(others) if scored else (),
            arrows=self._arrows(),
            keys=self.main_keys(t("OK") if keeper.proposal or game.double_due else t("Enter")),
        )

    def actions(self) -> Actions:
        keeper, console, proposal = self.keeper, self.console, self.keeper.proposal
        actions: Actions = {Key.UP: partial(show_scores, console), **self.call_actions()}
        if self._moves_on:
            actions[Key.RIGHT] = keeper.credit_next
        if proposal is not None and proposal.answer is not None:
            actions[Key.A] = partial(keeper.accept, proposal, proposal.answer)
            actions[Key.B] = partial(correct_proposal, console, proposal, proposal.answer)
        else:
            player = keeper.credited or keeper.game.players[0]
            actions[Key.A] = partial(ask_move, console, keeper.game, player, keeper.add)
        return actions

    @cached_property
    def _moves_on(self) -> bool:
        game = self.keeper.game
        if len(game.players) == 1 or Kind.START in game.allowed():
            return False
        return game.turn is None or Kind.PASS in game.allowed(game.turn)

    def _arrows(self) -> Hints:
        t, kinds = self.t, call_kinds(self.keeper.game)
        hints: Hints = (("←", t("Undo")),)
        if self.keeper.game.traits.goal is not Goal.NO_POINTS:
            hints += (("↑", t("Score")),)
        if kinds is not None:
            hints = (("↑", t("Say")), ("↓", t(KINDS[kinds[1]])))
        return (*hints, ("→", t("Next"))) if self._moves_on else hints

    @cached_property
    def _latest(self) -> tuple[Tile | None, str, str]:
        """The tile that waits, or else the last one laid; its points; and why, or else the ends."""
        proposal, game = self.keeper.proposal, self.keeper.game
        game = proposal.answer.after(game) if proposal and proposal.answer else game
        if game.shape is Shape.ROW:
            return (
                None,
                self.t("{count} left", count=len(game.table)),
                "…" * (len(game.table) > 5) + tiles_text([each.tile for each in game.table][-5:]),
            )
        events = game.events
        at = next(
            (at for at in reversed(range(len(events))) if events[at].kind in (Kind.PLAY, Kind.START)), None
        )
        if at is None or not (game.table or proposal):
            return (
                None,
                "",
                self.t("Round {number}", number=1 + sum(each.ending is not None for each in game.rounds)),
            )
        then = game.copy(at)
        awards = [
            award
            for event in events[at:]
            for award in then.apply(event)
            if award.score.why is not Why.ADJUSTED
        ]
        points = f"{awards[0].score.points:+}" if awards else ""
        return events[at].tile, points, self._why(awards) or self._ends(game)

    def _why(self, awards: list[Award]) -> str:
        terms = awards[0].score.terms if awards else ()
        return (" = " if awards and awards[0].score.why is Why.MATCHING_ENDS else " + ").join(map(str, terms))

    def _ends(self, game: Game) -> str:
        if game.hides_sum or not game.ends:
            return ""
        if double := double_to_cover(game):
            return self.t("Cover {double} first", double=double)
        values = [end.value for end in usable_ends(game)]
        shown = values if len(values) <= 2 else sorted(set(values))
        return self.t("Ends {values}", values=" ".join(map(str, shown)))
