"""Where each player sits, learned from their arms and from where they show their hands.

A seat is a bearing: a direction from the middle of the picture. The seats are worked out together, as
people sit round the table in their order of play, one way or the other, and leave each other some room.
So an arm that comes from two places further on is probably not the next player's, even in the first lap.

How widely a player's arms scatter depends on the camera, and is learned too: each of a few *views* has its
chance. Where arms keep contradicting each other, they count for less.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from itertools import accumulate
from typing import NamedTuple, TypeAlias

import numpy as np
from msgspec import Struct, structs

from firmware.tracking.thresholds import SEATING
from vision.reading.pose import Array


class Bearing(Struct, frozen=True, array_like=True):
    """A direction that may lead to a player's seat, and the chance that it does."""

    degrees: int
    chance: float = 1.0
    is_rough: bool = False  # It points at a shown hand, which says less of a seat than an arm does.


SeatClue: TypeAlias = tuple[Bearing, ...]
"""What one play or one shown hand says of its player's seat. One of the bearings, at most, is theirs."""


class Scatter(NamedTuple):
    """How bearings lie about their seat."""

    degrees: float  # the usual error
    strays: float  # the share that have nothing to do with the seat, such as another player's arm


_SHARP_ARMS = Scatter(degrees=5, strays=0.03)
_CLEAR_ARMS = Scatter(degrees=8, strays=0.02)
_BLURRED_ARMS = Scatter(degrees=16, strays=0.2)
_MUDDLED_ARMS = Scatter(degrees=20, strays=0.5)
_SHOWN_HANDS = Scatter(degrees=17, strays=0.03)
_VIEWS = (_SHARP_ARMS, _CLEAR_ARMS, _BLURRED_ARMS, _MUDDLED_ARMS)  # A camera has one of these, all evening.
_VIEW_CHANCES = np.array(SEATING.view_chances)

_SECOND_TURN = 50  # nats against a ring of seats that goes round the table twice
_PLACES = 48  # evenly spaced round the table, at which a seat may be
_DEGREES = np.arange(_PLACES) * 360 / _PLACES


@dataclass(frozen=True, eq=False)
class Seats:
    """The clues to each player's seat. `players` are in the order of play."""

    players: tuple[str, ...] = ()
    clues: Mapping[str, tuple[SeatClue, ...]] = field(default_factory=dict)

    def after(self, player: str, clue: SeatClue) -> "Seats":
        """These seats with one more clue."""
        return _with_clue(self, player, clue) if clue else self

    def cost(self, player: str, clue: SeatClue) -> float:
        """The cost, in nats, of taking a clue for this player's. It is negative where the clue fits."""
        if not clue or not self.clues:
            return 0.0
        if (player, clue) not in self._costs:
            odds = np.vdot(self._whereabouts[player], _odds(clue))
            self._costs[player, clue] = -math.log(odds)
        return self._costs[player, clue]

    def owner(self, clue: SeatClue) -> str:
        """The player whose seat a clue fits best."""
        return min(self.players, key=lambda player: self.cost(player, clue))

    def fit_any(self, player: str, clues: Iterable[SeatClue]) -> bool:
        """Whether any of these clues fits this player's seat, and nobody else's much better."""
        fitting = (clue for clue in clues if self.cost(player, clue) <= SEATING.fitting)
        leads = (self.cost(player, clue) - self.cost(self.owner(clue), clue) for clue in fitting)
        return any(lead <= SEATING.fitting for lead in leads)

    def tell_apart(self, player: str, other: str, clue: SeatClue) -> bool:
        """Whether a clue is plainly the one player's and not the other's."""
        return self.cost(other, clue) - self.cost(player, clue) >= SEATING.telling

    def single_out(self, player: str, clue: SeatClue) -> bool:
        """Whether a clue is plainly this player's and nobody else's."""
        return all(self.tell_apart(player, other, clue) for other in self.players if other != player)

    @property
    def are_being_learned(self) -> bool:
        """Whether there are clues, but not yet enough to bear out every seat."""
        seen_twice = [player for player, clues in self.clues.items() if len(clues) > 1]
        return bool(self.clues) and len(seen_twice) < len(self.players)

    @cached_property
    def are_known(self) -> bool:
        """Whether an arm from most of the seats could be told from the others."""
        known = [player for player in self.clues if self.single_out(player, self._typical_arm(player))]
        return len(known) > len(self.players) / 2

    def _typical_arm(self, player: str) -> SeatClue:
        """An arm from the very place at which the player most likely sits."""
        likeliest_place = self._whereabouts[player].sum(axis=0).argmax()
        return (Bearing(round(_DEGREES[likeliest_place])),)

    @cached_property
    def _costs(self) -> dict[tuple[str, SeatClue], float]:
        return {}

    @cached_property
    def _whereabouts(self) -> dict[str, Array]:
        """For each player, the chance of each view of the arms and each place round the table."""
        fits = [_odds_of_all(self.clues.get(player, ())) for player in self.players]
        whereabouts = {}
        for player, in_order, in_any_order in zip(
            self.players, _in_order(fits), _each_on_their_own(fits), strict=True
        ):
            in_either = (1 - SEATING.any_order) * in_order + SEATING.any_order * in_any_order
            odds = in_either * _VIEW_CHANCES[:, None]
            whereabouts[player] = odds / odds.sum()
        return whereabouts


def turned(clue: SeatClue, degrees: int) -> SeatClue:
    """The same clue, as a camera that is turned by so many degrees would give it."""
    return tuple(structs.replace(bearing, degrees=bearing.degrees + degrees) for bearing in clue)


def halved(clue: SeatClue) -> SeatClue:
    """The same clue, with half the chance of leading to the player's seat."""
    return tuple(structs.replace(bearing, chance=bearing.chance / 2) for bearing in clue)


def are_apart(one: SeatClue, other: SeatClue, degrees: int = SEATING.next_seat) -> bool:
    """Whether no bearing of the one clue is within so many degrees of a bearing of the other."""
    turns = (first.degrees - second.degrees for first in one for second in other)
    return all(abs((turn + 180) % 360 - 180) > degrees for turn in turns)


@lru_cache(256)  # A round is searched again and again, and each time comes to the same seats.
def _with_clue(seats: Seats, player: str, clue: SeatClue) -> Seats:
    own = (*seats.clues.get(player, ()), clue)
    return Seats(seats.players, {**seats.clues, player: own[-SEATING.clues_kept :]})


# In what follows, an array has a row for each view of the arms and a column for each place.


@lru_cache(512)
def _odds(clue: SeatClue) -> Array:
    """How much likelier a clue is from a seat at each place than from anywhere."""
    chance_of_none = max(0.0, 1 - sum(bearing.chance for bearing in clue))
    odds = np.full((len(_VIEWS), _PLACES), chance_of_none)
    for bearing in clue:
        errors = (_DEGREES - bearing.degrees + 180) % 360 - 180
        for row, view in enumerate(_VIEWS):
            odds[row] += bearing.chance * _scattered(errors, _SHOWN_HANDS if bearing.is_rough else view)
    return odds


def _scattered(errors: Array, scatter: Scatter) -> Array:
    """The odds of errors of so many degrees. Their mean is 1."""
    usual = np.exp(-0.5 * (errors / scatter.degrees) ** 2)
    wide = np.exp(-0.5 * (errors / (SEATING.other_arm_spread * scatter.degrees)) ** 2)
    own = (1 - SEATING.other_arm_share) * usual / usual.mean() + SEATING.other_arm_share * wide / wide.mean()
    return np.asarray(scatter.strays + (1 - scatter.strays) * own)


@lru_cache(256)
def _odds_of_all(clues: tuple[SeatClue, ...]) -> Array:
    """How well each place accounts for all of one player's clues."""
    fit = np.ones((len(_VIEWS), _PLACES))
    for clue in clues:
        fit *= _odds(clue)
    return fit


def _each_on_their_own(fits: Sequence[Array]) -> list[Array]:
    """The odds of each player's place, if nobody's seat depends on anybody else's."""
    everybody = np.prod([fit.mean(axis=1) for fit in fits], axis=0)
    return [fit / fit.sum(axis=1, keepdims=True) * everybody[:, None] for fit in fits]


def _in_order(fits: Sequence[Array]) -> list[Array]:
    """The odds of each player's place, if the players sit round the table in order.

    A link is the matrix of the odds that one player sits at a place and the next player at another. The
    product of all the links, starting from any player, has that player's odds on its diagonal.
    """
    if len(fits) == 1:
        return _each_on_their_own(fits)
    gaps = _gaps(len(fits))
    either_way = np.stack([gaps, gaps.T])[:, None]
    links = [fit[:, :, None] * either_way for fit in fits]
    up_to_player = [np.eye(_PLACES), *accumulate(links[:-1], np.matmul)]
    from_player = [*accumulate(reversed(links), lambda later, link: link @ later)][::-1]
    diagonals = (
        np.einsum("...ij,...ji->...i", onwards, back_round)
        for onwards, back_round in zip(from_player, up_to_player, strict=True)
    )
    return [both_ways.mean(axis=0) for both_ways in diagonals]


@cache
def _gaps(players: int) -> Array:
    """The odds of a player's place and the next one's, going clockwise. A whole ring's odds sum to 1."""
    turns = (_DEGREES[None, :] - _DEGREES[:, None]) % 360 / 360
    # The gaps of every ring add up to one turn, so this factor only rules out going round twice.
    once_round = np.exp(-_SECOND_TURN * turns)
    gaps = turns ** (SEATING.evenness - 1) * once_round
    total = np.trace(np.linalg.matrix_power(gaps, players))
    return np.asarray(gaps / total ** (1 / players))
