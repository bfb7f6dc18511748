"""What happens around the rounds: players come and go, the target moves, and the game is called off."""

from collections.abc import Mapping

from scoring.errors import IllegalEventError, Reason
from scoring.events import Event, Kind
from scoring.scores import Score, Why
from scoring.state import State
from scoring.traits import Goal

MOST_NAMES = 50


class Evening(State):
    def check_seated(self, event: Event) -> None:
        """Refuse an event that names somebody who has left, or that seats somebody twice."""
        joins = event.kind is Kind.JOINS
        if joins and event.player in self.players:
            raise IllegalEventError(Reason.ALREADY_SEATED, player=event.player)
        for name in (None if joins else event.player, event.other, *dict(event.points)):
            if name is not None and name not in self.players:
                raise IllegalEventError(Reason.NOT_SEATED, player=name, choices=list(self.players))

    def check_change(self, kind: Kind, player: str | None) -> None:
        """Refuse one of `CHANGES` that cannot come now."""
        if kind in (Kind.JOINS, Kind.LEAVES):
            if len(self.teams()) < len(self.players):
                raise IllegalEventError(Reason.TEAMS_FIXED)
            count = len(self.players) + (1 if kind is Kind.JOINS else -1)
            if count not in self.traits.deal:
                raise IllegalEventError(
                    Reason.PLAYER_COUNT, game=self.traits.id, expected=self.traits.seats, count=count
                )
            if player not in self.scores and len(self.scores) >= MOST_NAMES:
                raise IllegalEventError(Reason.TOO_MANY_NAMES, limit=MOST_NAMES)
        if kind is not Kind.END and self.under_way:
            raise IllegalEventError(Reason.ROUND_UNDER_WAY, kind=kind)

    def settle_result(self, points: Mapping[str, int]) -> None:
        """Award the points of a round that is given by its result alone."""
        for player, number in points.items():
            self.award(player, Score(Why.RESULT, number))

    def _seat(self, players: tuple[str, ...]) -> None:
        self.players = players
        if not self.closed:
            self.deal_hands()

    def on_joins(self, player: str, event: Event) -> None:
        scores = self.standing().values()
        worst = max(scores) if self.goal() is Goal.LOWEST else min(scores)
        start = worst if event.number is None else event.number
        seat = len(self.players) if event.other is None else self.players.index(event.other) + 1
        self._seat((*self.players[:seat], player, *self.players[seat:]))
        if player not in self.scores:
            self.scores = {**self.scores, player: 0}
            self.points = {**self.points, player: 0}
        self.credit(player, Score(Why.JOINED, start - self.scores[player], (start,)))

    def on_leaves(self, player: str, event: Event) -> None:
        self._seat(tuple(name for name in self.players if name != player))

    def on_result(self, player: None, event: Event) -> None:
        self.started = True
        self.ending = Kind.RESULT
        self.settle_result(dict(event.points))
        self.close_round()

    def on_target(self, player: None, event: Event) -> None:
        self.setup = self.setup.with_target(event.number or 1)
        self.options = self.setup.options
        if self.target_reached():
            self.finish_on_scores(self.last_out)

    def on_end(self, player: None, event: Event) -> None:
        if self.under_way:
            self.ending = Kind.VOID
            self.went_out = None
        self.called_off = True
        if self.goal() is Goal.NO_POINTS:
            self.finish(())
        else:
            self.finish_on_scores(self.last_out)
