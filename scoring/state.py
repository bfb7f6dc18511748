"""One moment of a game, and the bookkeeping of turns, points and rounds that all games share."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum, auto
from types import MappingProxyType
from typing import ClassVar, NamedTuple, Self

from scoring.events import Kind
from scoring.layout import Layout
from scoring.scores import Award, Cause, Score
from scoring.setup import Setup
from scoring.tiles import Tile, full_set
from scoring.traits import Goal, Traits


class Phase(StrEnum):
    OPENING = auto()
    PLAYING = auto()
    SHOWING = auto()
    OVER = auto()


@dataclass(frozen=True, slots=True)
class Round:
    number: int
    points: dict[str, int]
    ending: Kind | None
    """DOMINO, BLOCKED, RESULT, VOID or, with no layout, HAND; None in mid-round, or if it was won there."""
    went_out: str | None
    hands: dict[str, int]
    """What each hand shown counts."""
    seated: tuple[str, ...] = ()
    """Who played it."""
    verdict: Cause | None = None
    """How a house rule settled its block, even if for nobody."""


class _Result(NamedTuple):
    """All that later rounds keep of one. Whole states would slow the garbage collector in a long game."""

    earlier: "_Result | None"
    points: Mapping[str, int]
    ending: Kind | None
    went_out: str | None
    hands: Mapping[str, int]
    seated: tuple[str, ...]
    verdict: Cause | None


class _Stop(NamedTuple):
    """Where play stood when the scores ended the game, so that an adjustment can judge it again."""

    closed: bool
    phase: Phase
    turn: str | None
    to_show: tuple[str, ...]
    went_out: str | None
    """Who wins a tie of lowest totals."""


class State:
    """Each event changes a shallow copy, so attributes are replaced and never changed in place.

    That makes undo exact, and a refused event harmless. Each round is a new instance, so an attribute
    with a default on the class starts afresh in every round.
    """

    traits: ClassVar[Traits]

    phase = Phase.OPENING
    started = False
    closed = False
    """Whether this round is settled while the game goes on."""
    ending: Kind | None = None
    turn: str | None = None
    layout = Layout()
    seen: frozenset[Tile] = frozenset()
    markers: frozenset[str] = frozenset()
    last_player: str | None = None
    went_out: str | None = None
    to_show: tuple[str, ...] = ()
    hands: Mapping[str, Score] = MappingProxyType({})
    verdict: Cause | None = None
    winners: tuple[str, ...] = ()
    called_off = False
    """Whether `end` finished the game, which then stays finished whatever the scores."""
    _stop: _Stop | None = None
    awards: tuple[Award, ...] = ()
    """What the latest event scored."""

    def __init__(self, setup: Setup, previous: "State | None" = None) -> None:
        self.setup = setup
        self.options = setup.options
        self.players: tuple[str, ...] = previous.players if previous else setup.players
        """Those seated, in the order of play. `scores` and `points` also hold those who have left."""
        self.last_out: str | None = previous.last_out if previous else None
        """Who went out in the last round that counted."""
        self._earlier: _Result | None = previous._result() if previous else None
        self.number: int = previous.number + 1 if previous else 1
        self.rounds_counted: int = previous.rounds_counted if previous else 0
        self.points: Mapping[str, int] = dict.fromkeys(previous.scores if previous else self.players, 0)
        self.scores: Mapping[str, int] = previous.scores if previous else self.points
        self.highest = int(self.options["set"])
        self.deal_hands()

    def deal_hands(self) -> None:
        self.deal = self.setup.deal(len(self.players))
        self.hand_sizes: Mapping[str, int] = dict.fromkeys(self.players, self.deal)
        self.boneyard = len(full_set(self.highest)) - self.deal * len(self.players)

    @property
    def under_way(self) -> bool:
        return self.started and not self.closed

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        twin.__dict__ = self.__dict__.copy()
        return twin

    def upcoming(self) -> Self:
        """The state in which the next tile is laid: a new round once this one is settled."""
        return type(self)(self.setup, self) if self.closed else self

    def _result(self) -> _Result:
        hands = {player: hand.points for player, hand in self.hands.items()}
        return _Result(
            self._earlier,
            self.points,
            self.ending,
            self.went_out,
            hands,
            tuple(self.hand_sizes),
            self.verdict,
        )

    def rounds(self) -> list[Round]:
        """Each round that has begun, or that an adjustment has given points."""
        results = []
        result = self._result() if self.started or any(self.points.values()) else self._earlier
        while result:
            results.append(result)
            result = result.earlier
        nothing = dict.fromkeys(self.scores, 0)
        return [
            Round(
                number,
                {**nothing, **each.points},
                each.ending,
                each.went_out,
                dict(each.hands),
                each.seated,
                each.verdict,
            )
            for number, each in enumerate(reversed(results), 1)
        ]

    def goal(self) -> Goal:
        return self.traits.goal

    def team(self, player: str) -> tuple[str, ...]:
        """The players who share this one's score, this one included."""
        return (player,)

    def teams(self) -> tuple[tuple[str, ...], ...]:
        return tuple(dict.fromkeys(map(self.team, self.players)))

    def left_of(self, player: str) -> str:
        return self.players[(self.players.index(player) + 1) % len(self.players)]

    def right_of(self, player: str) -> str:
        return self.players[self.players.index(player) - 1]

    def change_hand(self, player: str, tiles: int) -> None:
        self.hand_sizes = {**self.hand_sizes, player: max(0, self.hand_sizes[player] + tiles)}

    def take_from_boneyard(self, player: str, tiles: int) -> None:
        tiles = min(tiles, self.boneyard)
        self.boneyard -= tiles
        self.change_hand(player, tiles)

    def award(self, player: str, score: Score | None) -> None:
        """Give what was won in play, which a game may limit."""
        self.credit(player, score)

    def credit(self, player: str, score: Score | None) -> None:
        """Add to the score of a player's team, if there are points."""
        if score is None or not score.points:
            return
        team = self.team(player)
        self.awards += (Award(player, score),)
        self.points = {**self.points, **{name: self.points[name] + score.points for name in team}}
        self.scores = {**self.scores, **{name: self.scores[name] + score.points for name in team}}

    def close_round(self) -> None:
        self.closed = True
        self.phase = Phase.OPENING
        self.turn = None
        self.to_show = ()
        if self.ending is not Kind.VOID:
            self.rounds_counted += 1
            self.last_out = self.went_out

    def finish(self, winners: Iterable[str]) -> None:
        self.closed = False
        self.phase = Phase.OVER
        self.turn = None
        self.to_show = ()
        self.winners = tuple(winners)

    def standing(self) -> dict[str, int]:
        """The scores of those seated."""
        return {name: self.scores[name] for name in self.players}

    def target_reached(self) -> bool:
        target = self.setup.number("target")
        return target is not None and max(self.standing().values()) >= target

    def best(self, went_out: str | None) -> list[str]:
        """Who has the best score. Among equal lowest totals, having gone out decides."""
        standing = self.standing()
        lowest = self.goal() is Goal.LOWEST
        best = min(standing.values()) if lowest else max(standing.values())
        tied = [name for name, score in standing.items() if score == best]
        if not lowest or went_out is None:
            return tied
        if went_out in tied:
            return [name for name in tied if name in self.team(went_out)]
        return tied

    def rounds_are_played(self) -> bool:
        rounds = self.setup.number("rounds")
        return rounds is not None and self.rounds_counted >= rounds

    def finish_if_decided(self) -> None:
        """End a game with points that has reached its target or played its rounds."""
        target_counts_now = self.closed or self.goal() is Goal.HIGHEST
        is_won_on_points = target_counts_now and self.target_reached()
        if self.rounds_are_played() or is_won_on_points:
            self.finish_on_scores(self.went_out)

    def finish_on_scores(self, went_out: str | None) -> None:
        """End the game, for the best score to win."""
        self._stop = _Stop(self.closed, self.phase, self.turn, self.to_show, went_out)
        self.finish(self.best(went_out))

    def judge_again(self) -> None:
        """After a score of a finished game has changed: the best wins, unless the game is no longer over."""
        assert self._stop is not None
        is_over_whatever_the_scores = self.called_off or self.rounds_are_played()
        if is_over_whatever_the_scores or self.target_reached():
            self.winners = tuple(self.best(self._stop.went_out))
        else:
            self.reopen()

    def reopen(self) -> None:
        """Go on from where the scores ended the game."""
        assert self._stop is not None
        self.closed = self._stop.closed
        self.phase = self._stop.phase
        self.turn = self._stop.turn
        self.to_show = self._stop.to_show
        self.winners = ()
