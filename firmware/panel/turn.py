"""The turn: who will be credited, the latest tile, its ends and its points."""

from functools import cached_property, partial

from firmware.panel.forms import take_up
from firmware.panel.pages import Page, TurnPage, side_rows
from firmware.panel.table_screen import Actions, TableScreen
from firmware.table import Role
from firmware.table.hints import double_to_cover, usable_ends
from firmware.translations.wording import KINDS, tiles_text
from hardware.gpio import Key
from scoring import Award, Game, Goal, Kind, Shape, Tile, Why


class Turn(TableScreen):
    def page(self) -> Page:
        prompt, t = self.prompt, self.t
        game, player, waiting = prompt.game, prompt.credited, prompt.question is not None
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
            waiting=waiting,
            points=points,
            detail=detail,
            others=tuple(others) if scored else (),
            arrows=self.arrows(moves_on=prompt.offer(Role.NEXT) is not None),
            keys=self.main_keys(t("OK") if waiting or game.double_due else t("Enter")),
        )

    def actions(self) -> Actions:
        question = self.prompt.question
        main = question.answers[0] if question else self.prompt.offer(Role.ENTER)
        return {Key.A: partial(take_up, self.console, main)}

    @cached_property
    def _latest(self) -> tuple[Tile | None, str, str]:
        """The tile that waits, or else the last one laid; its points; and why, or else the ends."""
        proposal, game = self.prompt.reading if self.prompt.question else None, self.prompt.game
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
            return None, "", self.round_text()
        then = game.copy(at)
        awards = [
            award
            for event in events[at:]
            for award in then.apply(event)
            if award.score.why not in (Why.ADJUSTED, Why.JOINED)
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
