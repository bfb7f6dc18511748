"""Points together with their explanation, so that the two cannot disagree."""

from collections.abc import Iterable
from enum import Enum, unique
from typing import NamedTuple

from scoring.tiles import Tile


@unique
class Why(Enum):
    """Each name is a stable code. Each value is the English explanation."""

    ENDS = "{sum}"
    DIVIDED = "fives and threes in {addends}: {points}"
    CLAIMED = "claimed: {sum}"
    OPENING_DOUBLE = "opening double: {points}"
    MATCHING_ENDS = "matching ends {terms}: {points}"
    WENT_OUT = "went out: {sum}"
    LIGHTEST_HAND = "lightest hand: {sum}"
    ROUNDED = "hands {addends}, rounded: {points}"
    PIPS_LEFT = "pips left: {sum}"
    BONUS = "bonus: {sum}"
    ADJUSTED = "adjusted: {points:+}"


class Score(NamedTuple):
    """Points and what they come from. `str()` gives the English, such as "6-6 + 3 = 15"."""

    why: Why
    points: int
    terms: tuple[Tile | int, ...] = ()

    @classmethod
    def adding(cls, why: Why, terms: Iterable[Tile | int]) -> "Score":
        """The score that is the sum of its terms, in which a tile counts both halves."""
        terms = tuple(terms)
        return cls(why, sum(term if isinstance(term, int) else term.pips for term in terms), terms)

    def __str__(self) -> str:
        terms = [str(term) for term in self.terms]
        total = str(self.points)
        addends = " + ".join(terms)
        addition = total if terms in ([], [total]) else f"{addends} = {total}"
        return self.why.value.format(
            sum=addition, addends=addends, terms=" and ".join(terms), points=self.points
        )


class Award(NamedTuple):
    player: str
    score: Score
