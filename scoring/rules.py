"""The course of a round, which each game inherits and changes through a few hooks."""

from collections.abc import Mapping, Sequence
from typing import Self

from scoring.errors import IllegalEventError, Reason
from scoring.evening import Evening
from scoring.events import CHANGES, Event, Kind
from scoring.laying import Laying
from scoring.layout import End
from scoring.scores import Score, Why
from scoring.state import Phase
from scoring.tiles import Tile
from scoring.traits import Goal, Shape

CALLOUTS = frozenset({Kind.ANNOUNCE, Kind.CLAIM})
_ON_TURN = frozenset({Kind.PLAY, Kind.DRAW, Kind.PASS, Kind.STUCK, Kind.DEAL, Kind.REMOVE})
_IN_LATEST_ROUND = CALLOUTS | {Kind.ADJUST} | (CHANGES - {Kind.RESULT})


class Rules(Laying, Evening):
    """A game sets `traits` and overrides what differs. The method `on_KIND` carries out each event."""

    # Hooks

    @classmethod
    def score_ends(cls, ends: Sequence[End]) -> Score | None:
        """What a play scores when it leaves these ends."""
        return None

    def score_position(self, ends: Sequence[End]) -> Score | None:
        """As `score_ends`, under the options in force."""
        return self.score_ends(ends)

    def count_hand(self, hand: Event) -> Score:
        """What a shown hand is worth."""
        pips = sum(tile.pips for tile in hand.tiles) if hand.number is None else hand.number
        return Score(Why.PIPS_LEFT, pips, hand.tiles)

    def settle(self, pips: Mapping[str, int]) -> None:
        """Award the points for a round's end, given the pips in each hand shown."""
        if self.traits.goal is Goal.LOWEST:
            for player in pips:
                self.award(player, self.hands[player])
        elif self.went_out is not None:
            self.award(self.went_out, self.score_going_out(list(pips.values())))
        elif (winner := self.lightest(pips)) is not None:
            totals = self._team_totals(pips)
            margins = [total - totals[winner] for name, total in totals.items() if name != winner]
            self.award(winner, self.score_lightest(margins))

    def lightest(self, pips: Mapping[str, int]) -> str | None:
        """Who holds the fewest pips in a blocked round, or the first of that team. None on a tie."""
        totals = self._team_totals(pips)
        first, *tied = (name for name, total in totals.items() if total == min(totals.values()))
        return None if tied else first

    def _team_totals(self, pips: Mapping[str, int]) -> dict[str, int]:
        return {team[0]: sum(pips[name] for name in team) for team in self.teams()}

    def score_going_out(self, hands: list[int]) -> Score:
        return Score.adding(Why.WENT_OUT, hands)

    def score_lightest(self, margins: list[int]) -> Score:
        """What the lightest hand of a blocked round scores, given how much heavier each other one is."""
        return Score.adding(Why.LIGHTEST_HAND, margins)

    def after_play(self, player: str, event: Event) -> None:
        """Score the tile just laid, and move the turn."""
        self.award(player, self.score_position(self.layout.ends))
        self.turn = self.left_of(player)

    def sets_out_tile(self) -> bool:
        """Whether each round begins with `start`."""
        return self.traits.round_per_double

    def double_due(self) -> Tile | None:
        """The tile that this round must set out, where only one will do."""
        first = self.setup.first_double
        value = first - self.rounds_counted % (first + 1)
        return Tile(value, value) if self.traits.round_per_double else None

    def suggested_opener(self) -> str | None:
        return None

    def counts_hands(self) -> bool:
        """Whether the others show their hands when a player goes out."""
        return Kind.HAND in self.traits.events

    def pools_hands(self) -> bool:
        return self.traits.pools_hands

    def shape(self) -> Shape:
        return self.traits.shape

    def hides_sum(self) -> bool:
        return False

    def offers(self, kind: Kind, player: str | None) -> bool:
        """Whether an event that `check` lets through is worth offering."""
        return kind is not Kind.VOID or self.started

    # The order of events

    def after(self, event: Event) -> Self:
        """The state that an event leads to. Raises IllegalEventError."""
        kind = event.kind
        player = event.player
        state = (self if kind in _IN_LATEST_ROUND else self.upcoming()).copy()
        state.check_seated(event)
        if event.overrules:
            state.check_in_game(kind)
        else:
            state.check(kind, player)
        state.awards = ()
        if kind in _ON_TURN:
            state.begin_turn(str(player))
        getattr(state, f"on_{kind}")(player, event)
        may_decide_the_game = bool(state.awards) or state.closed
        if may_decide_the_game and state.phase is not Phase.OVER:
            state.finish_if_decided()
        return state

    def check_in_game(self, kind: Kind) -> None:
        """Refuse a kind of event that this game does not have."""
        if kind not in self.traits.events:
            choices = [other for other in Kind if other in self.traits.events]
            raise IllegalEventError(Reason.NOT_IN_GAME, game=self.traits.id, kind=kind, choices=choices)

    def check(self, kind: Kind, player: str | None) -> None:
        """Refuse an event that cannot come now from this player, whatever its tiles or number."""
        self.check_in_game(kind)
        if kind in CALLOUTS:
            return
        if self.phase is Phase.OVER:
            raise IllegalEventError(Reason.GAME_OVER)
        if kind in (Kind.ADJUST, Kind.VOID):
            return
        if kind in CHANGES:
            self.check_change(kind, player)
        elif self.phase is Phase.SHOWING:
            if kind is not Kind.HAND or player not in self.to_show:
                raise IllegalEventError(Reason.HAND_EXPECTED, choices=list(self.to_show))
        elif not self.started:
            self._check_opening(kind)
        elif kind is Kind.START:
            raise IllegalEventError(Reason.START_NOT_DUE)
        elif kind is Kind.HAND:
            raise IllegalEventError(Reason.ROUND_NOT_OVER)
        elif kind is Kind.DOMINO and player != self.last_player:
            raise IllegalEventError(Reason.NOT_LAST_PLAYER, player=player)
        elif kind is Kind.BLOCKED and not self.layout.laid:
            raise IllegalEventError(Reason.ROUND_NOT_OPEN, expected=Kind.PLAY, kind=kind)
        elif kind in _ON_TURN and self.turn not in (None, player):
            raise IllegalEventError(Reason.WRONG_TURN, expected=self.turn, player=player)

    def _check_opening(self, kind: Kind) -> None:
        if self.sets_out_tile():
            opener = Kind.START
        elif kind is Kind.START:
            raise IllegalEventError(Reason.START_NOT_DUE)
        elif kind in (Kind.DRAW, Kind.PASS) and self.number == 1:
            return  # Any action names the first opener, but only a tile opens a later round.
        else:
            opener = Kind.PLAY if Kind.PLAY in self.traits.events else Kind.DEAL
        if kind is not opener:
            raise IllegalEventError(Reason.ROUND_NOT_OPEN, expected=opener, kind=kind)

    def begin_turn(self, player: str) -> None:
        """Called before each event that only the player on turn may make."""
        self.started = True
        self.phase = Phase.PLAYING
        self.turn = player

    def end_play(self, ending: Kind) -> None:
        """Ask for the hands or, in a game without points, name the winner."""
        self.ending = ending
        if self.traits.goal is Goal.NO_POINTS:
            self.finish(() if self.went_out is None else self.team(self.went_out))
        elif Kind.HAND not in self.traits.events:
            self.close_round()
        elif ending is Kind.BLOCKED or self.counts_hands():
            self.phase = Phase.SHOWING
            self.turn = None
            self.to_show = tuple(player for player in self.players if player != self.went_out)
        else:
            self.settle({})
            self.close_round()

    # The events

    def on_start(self, player: None, event: Event) -> None:
        if (double := self.double_due()) and event.tile != double:
            raise IllegalEventError(Reason.START_EXPECTED, double=double, tile=event.tile)
        self.reveal(event.tiles)
        self.begin_line(None, event.tile)
        self.started = True
        self.boneyard = max(0, self.boneyard - 1)

    def on_play(self, player: str, event: Event) -> None:
        self.lay(player, event)
        self.change_hand(player, -1)
        self.last_player = player
        self.after_play(player, event)

    def on_draw(self, player: str, event: Event) -> None:
        self.take_from_boneyard(player, event.number or 1)

    def on_pass(self, player: str, event: Event) -> None:
        self.turn = self.left_of(player)

    def on_domino(self, player: str, event: Event) -> None:
        self.went_out = player
        self.hand_sizes = {**self.hand_sizes, player: 0}
        self.end_play(Kind.DOMINO)

    def on_blocked(self, player: None, event: Event) -> None:
        self.end_play(Kind.BLOCKED)

    def on_hand(self, player: str, event: Event) -> None:
        self.reveal(event.tiles)
        self.hands = {**self.hands, player: self.count_hand(event)}
        self.to_show = tuple(name for name in self.to_show if name != player)
        if not self.to_show:
            self.settle({name: self.hands[name].points for name in self.players if name in self.hands})
            self.close_round()

    def on_void(self, player: None, event: Event) -> None:
        self.started = True  # A misdeal is given up before its first tile.
        self.ending = Kind.VOID
        self.went_out = None
        self.close_round()

    def on_adjust(self, player: str, event: Event) -> None:
        self.credit(player, Score(Why.ADJUSTED, event.number or 0))
        if self.phase is Phase.OVER:
            self.judge_again()
