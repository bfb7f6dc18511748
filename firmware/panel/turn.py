"""The turn: who will be credited, the latest tile, its ends and its points."""

from functools import cached_property, partial
from typing import NamedTuple

from firmware.panel.forms import take_up
from firmware.panel.pages import Page, TurnPage, side_rows
from firmware.panel.table_screen import Actions, TableScreen
from firmware.table import Role
from firmware.table.hints import double_to_cover, usable_ends
from firmware.translations.wording import KINDS, tiles_text
from hardware.gpio import Key
from scoring import Award, Game, Goal, Kind, Score, Shape, Tile, Why

_ROW_TILES_SHOWN = 5


class _Latest(NamedTuple):
    """The tile that waits, or else the last one laid; its points; and why it scores, or else the ends."""

    tile: Tile | None
    points: str
    detail: str


class Turn(TableScreen):
    def page(self) -> Page:
        t = self.t
        prompt = self.prompt
        tile_is_waiting = prompt.question is not None
        confirms = tile_is_waiting or prompt.game.double_due
        return TurnPage(
            title=self._title(),
            corner=self.score_of(prompt.credited),
            tile=self._latest.tile,
            waiting=tile_is_waiting,
            points=self._latest.points,
            detail=self._latest.detail,
            others=self._other_sides(),
            arrows=self.arrows(moves_on=prompt.offer(Role.NEXT) is not None),
            keys=self.main_keys(t("OK") if confirms else t("Enter")),
        )

    def _title(self) -> str:
        if double := self.prompt.game.double_due:
            return self.t("Set out {double}", double=double)
        return self.prompt.credited or self.t(KINDS[Kind.START])

    def _other_sides(self) -> tuple[tuple[str, str], ...]:
        """Their names and scores, beginning with the side that plays next."""
        game = self.prompt.game
        if game.traits.goal is Goal.NO_POINTS:
            return ()
        sides = tuple(side_rows(game, game.scores))
        for own, team in enumerate(game.teams):
            if self.prompt.credited in team:
                return sides[own + 1 :] + sides[:own]
        return sides

    def actions(self) -> Actions:
        question = self.prompt.question
        main = question.answers[0] if question else self.prompt.offer(Role.ENTER)
        return {Key.A: partial(take_up, self.console, main)}

    @cached_property
    def _latest(self) -> _Latest:
        """The latest tile with its points, as they would be if the reading that waits were confirmed."""
        game = self.prompt.game
        proposal = self.prompt.reading if self.prompt.question else None
        if proposal and proposal.answer:
            game = proposal.answer.after(game)
        if game.shape is Shape.ROW:
            return _Latest(None, self.t("{count} left", count=len(game.table)), _end_of_row(game))
        plays = [index for index, event in enumerate(game.events) if event.kind in (Kind.PLAY, Kind.START)]
        round_has_begun = game.table or proposal
        if not plays or not round_has_begun:
            return _Latest(None, "", self.round_text())
        tile = game.events[plays[-1]].tile
        awards = _awards_since(game, plays[-1])
        if not awards:
            return _Latest(tile, "", self._ends(game))
        score = awards[0].score
        return _Latest(tile, f"{score.points:+}", _terms(score) or self._ends(game))

    def _ends(self, game: Game) -> str:
        if game.hides_sum or not game.ends:
            return ""
        if double := double_to_cover(game):
            return self.t("Cover {double} first", double=double)
        values = [end.value for end in usable_ends(game)]
        shown = values if len(values) <= 2 else sorted(set(values))
        return self.t("Ends {values}", values=" ".join(map(str, shown)))


def _end_of_row(game: Game) -> str:
    tiles = [laid.tile for laid in game.table]
    text = tiles_text(tiles[-_ROW_TILES_SHOWN:])
    return f"…{text}" if len(tiles) > _ROW_TILES_SHOWN else text


def _awards_since(game: Game, index: int) -> list[Award]:
    """The points won in play by the event with this index and by those after it."""
    replayed = game.copy(index)
    awards: list[Award] = []
    for event in game.events[index:]:
        awards += replayed.apply(event)
    return [award for award in awards if award.score.why not in (Why.ADJUSTED, Why.JOINED)]


def _terms(score: Score) -> str:
    """The ends that make the score, as "6 + 4" or "3 = 3"."""
    sign = " = " if score.why is Why.MATCHING_ENDS else " + "
    return sign.join(map(str, score.terms))
