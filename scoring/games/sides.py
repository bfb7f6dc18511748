"""What Partners and Cut-throat share: one side wins each round, and the house says who and for how much."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from scoring.events import Event
from scoring.games.house_rules import WITHOUT_PIPS
from scoring.rules import Rules
from scoring.scores import Cause, Score, Why
from scoring.setup import Setup
from scoring.state import State
from scoring.tiles import Tile

_PRIZES = (100, 75, 50, 25)
_FINISHES = {Why.OUT_ON_DOUBLE: 2, Why.OUT_ON_BOTH_ENDS: 3, Why.OUT_ON_DOUBLE_BOTH_ENDS: 4}


class _Past(NamedTuple):
    """What earlier rounds hand on. A void round leaves it as it is."""

    rounds_won: int = 0
    unwon: int = 0
    """Rounds since the last that was won."""
    for_two: bool = False
    """Whether the next round that is won counts one more, after a score of one all."""
    winner: str | None = None
    opener: str | None = None


class Sides(Rules):
    met: tuple[int, ...] = ()
    """The values of the ends before the last play."""
    passes = 0
    """Since the last play."""

    def __init__(self, setup: Setup, previous: State | None = None) -> None:
        super().__init__(setup, previous)
        self.past: _Past = previous.past if isinstance(previous, Sides) else _Past()

    def counts_hands(self) -> bool:
        return self.options["points"] not in WITHOUT_PIPS

    def pools_hands(self) -> bool:
        return self.options["count"] == "all" or len(self.teams()) == len(self.players)

    def suggested_opener(self) -> str | None:
        if self.options["lead"] == "next" and self.past.opener is not None:
            return self.left_of(self.past.opener)
        return self.past.winner if self.options["lead"] == "winner" else None

    def on_leaves(self, player: str, event: Event) -> None:
        if self.past.opener == player:
            self.past = self.past._replace(opener=self.right_of(player))
        if self.past.winner == player:
            self.past = self.past._replace(winner=None)
        super().on_leaves(player, event)

    # In play

    def on_play(self, player: str, event: Event) -> None:
        self.met = tuple(end.value for end in self.layout.ends)
        self.passes = 0
        super().on_play(player, event)

    def on_pass(self, player: str, event: Event) -> None:
        self.passes += 1
        if (last := self.last_player) is not None:
            if self.passes == 1 and len(self.layout.laid) == 1:
                self._pass_bonus(last, "first_pass", Cause(Why.FIRST_PASS, last, other=player))
            all_others_have_passed = self.passes == len(self.players) - 1
            if all_others_have_passed and self._pays_for_all_passing():
                self._pass_bonus(last, "all_pass", Cause(Why.ALL_PASS, last))
        super().on_pass(player, event)

    def _pass_bonus(self, player: str, option: str, cause: Cause) -> None:
        """Pay what this option gives, unless it would win a game that must be won by a round."""
        points = int(self.options[option])
        target = self.setup.number("target")
        would_win = target is not None and self.scores[player] + points >= target
        if would_win and self.options["bonus"] == "short":
            return
        self._bonus(player, points, cause)

    def _pays_for_all_passing(self) -> bool:
        """With locked_pass=off, it pays only while some tile could still be laid."""
        if self.options["locked_pass"] == "on":
            return True
        return any(self.can_be_covered(Tile(end.value, end.value)) for end in self.layout.ends)

    def _bonus(self, player: str, points: int | str, cause: Cause) -> None:
        self.award(player, Score(Why.BONUS, int(points), cause=cause))

    # The end of a round

    def settle(self, pips: Mapping[str, int]) -> None:
        if (winner := self.went_out) is not None:
            self._score_out(winner, pips)
        else:
            self.verdict = self._judge_block(pips)
            if (winner := self.verdict.player) is not None:
                self.award(winner, self._worth(winner, pips, Why.LIGHTEST_HAND)._replace(cause=self.verdict))
        self._conclude(winner, self.layout.laid[0].player)

    def settle_result(self, points: Mapping[str, int]) -> None:
        super().settle_result(points)
        totals: Counter[tuple[str, ...]] = Counter()
        for player, number in points.items():
            totals[self.team(player)] += number
        ahead = [player for player in points if totals[self.team(player)] == max(totals.values())]
        winner = ahead[0] if len(set(map(self.team, ahead))) == 1 else None
        self._conclude(winner, self.suggested_opener())

    def score_going_out(self, hands: list[int]) -> Score:
        return self._worth_of_hands(hands, Why.WENT_OUT)

    def _worth(self, winner: str, pips: Mapping[str, int], why: Why) -> Score:
        left_out = () if self.options["count"] == "all" else self.team(winner)
        return self._worth_of_hands([total for name, total in pips.items() if name not in left_out], why)

    def _worth_of_hands(self, hands: list[int], why: Why) -> Score:
        if not self.counts_hands():
            return Score(Why.ROUND_WON, 1)
        score = Score.adding(why, hands)
        if self.options["points"] == "tens":
            return Score(Why.TENS, max(1, (score.points + 5) // 10), score.terms)
        return score

    def _score_out(self, winner: str, pips: Mapping[str, int]) -> None:
        tile = self.layout.laid[-1].tile
        both_ends = bool(self.met) and all(value in tile for value in self.met)
        if self.options["points"] == "finish" and (finish := self._finish(tile, both_ends)):
            self.award(winner, Score(Why.ROUND_WON, _FINISHES[finish], cause=Cause(finish, winner)))
        else:
            self.award(winner, self._worth(winner, pips, Why.WENT_OUT))
        if both_ends and not tile.is_double:
            self._bonus(winner, self.options["capicua"], Cause(Why.CAPICUA, winner))
        if tile == Tile(0, 0):
            self._bonus(winner, self.options["blank_out"], Cause(Why.BLANK_OUT, winner))

    def _finish(self, tile: Tile, both_ends: bool) -> Why | None:
        if tile.is_double:
            return Why.OUT_ON_DOUBLE_BOTH_ENDS if both_ends else Why.OUT_ON_DOUBLE
        return Why.OUT_ON_BOTH_ENDS if both_ends and len(set(self.met)) > 1 else None

    def _judge_block(self, pips: Mapping[str, int]) -> Cause:
        """Who wins a blocked round, and why. The locker is whoever laid the last tile."""
        rule = self.options["block"]
        locker = str(self.last_player)
        if rule == "side":
            weights = {name: sum(pips[mate] for mate in self.team(name)) for name in pips}
        elif rule == "single":
            weights = dict(pips)
        else:
            rival = self.left_of(locker) if rule == "next" else self.right_of(locker)
            weights = {locker: pips[locker], rival: pips[rival]}
        least = min(weights.values())
        # Within a side, the lighter hand is the one that won.
        level = sorted((name for name in weights if weights[name] == least), key=pips.__getitem__)
        if len(set(map(self.team, level))) > 1:
            return self._break_tie(level, least)
        winner = level[0]
        if rule in ("next", "previous"):
            [loser] = set(weights) - {winner}
            return Cause(Why.BLOCK_LIGHTER, winner, least, loser, pips[loser])
        as_team = rule == "side" and len(self.team(winner)) > 1
        return Cause(Why.BLOCK_SIDE if as_team else Why.BLOCK_HAND, winner, least)

    def _break_tie(self, level: list[str], pips: int) -> Cause:
        rule = self.options["tie"]
        opener = str(self.layout.laid[0].player)
        locker = str(self.last_player)
        sides = set(map(self.team, level))
        if rule == "opener" and self.team(opener) in sides:
            return Cause(Why.TIE_OPENER, opener, pips)
        if rule == "locker" and self.team(locker) in sides:
            return Cause(Why.TIE_LOCKER, locker, pips)
        locker_has_one_rival = self.team(locker) in sides and len(sides) == 2
        if rule == "against" and locker_has_one_rival:
            rival = next(name for name in level if name not in self.team(locker))
            return Cause(Why.TIE_AGAINST, rival, pips, locker)
        return Cause(Why.TIE_NOBODY, number=pips)

    def _conclude(self, winner: str | None, opener: str | None) -> None:
        """What follows every round, played or not: the prize, what was carried, and six-love."""
        past = self.past
        if winner is None:
            self.past = past._replace(unwon=past.unwon + 1, winner=None, opener=opener)
        else:
            won = past.rounds_won
            if self.options["prizes"] == "on" and won < len(_PRIZES):
                self._bonus(winner, _PRIZES[won], Cause(Why.PRIZE, winner, won + 1))
            if self.options["carry"] == "on":
                self._bonus(winner, past.unwon, Cause(Why.CARRIED, winner, past.unwon))
            if past.for_two:
                self._bonus(winner, 1, Cause(Why.ONE_ALL, winner))
            self.past = _Past(won + 1, winner=winner, opener=opener)
        standing = self.standing()
        every_side_has_scored = min(standing.values()) > 0
        if self.options["love"] != "off" and every_side_has_scored:  # All go back to nothing.
            is_one_all = max(standing.values()) == 1
            if self.options["love"] == "two" and is_one_all:
                self.past = self.past._replace(for_two=True)
            for first, *_ in self.teams():
                self.award(first, Score(Why.LOVE, -standing[first]))
