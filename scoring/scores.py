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
    TENS = "hands {addends}, in tens: {points}"
    ROUND_WON = "round won: {points}"
    RESULT = "result: {points}"
    JOINED = "joined on {addends}"
    LOVE = "every side has points: back to 0"

    # The reasons that a `Cause` gives
    BLOCK_SIDE = "Block: {player}'s team is the lighter, with {number}"
    BLOCK_HAND = "Block: {player}'s {number} is the lightest hand"
    BLOCK_LIGHTER = "Block: {player}'s {number} is lighter than {other}'s {other_number}"
    TIE_OPENER = "Block: tied on {number}, and {player} opened"
    TIE_LOCKER = "Block: tied on {number}, and {player} locked it"
    TIE_AGAINST = "Block: tied on {number}, which goes against {other}, who locked it"
    TIE_NOBODY = "Block: tied on {number}, so nobody wins"
    OUT_ON_DOUBLE = "{player} went out on a double"
    OUT_ON_BOTH_ENDS = "{player} went out on a tile that fits two different ends"
    OUT_ON_DOUBLE_BOTH_ENDS = "{player} went out on a double that fits both ends"
    CAPICUA = "Capicúa: {player}'s last tile fits both ends"
    BLANK_OUT = "{player} went out on 0-0"
    FIRST_PASS = "{other} passed on {player}'s first tile"
    ALL_PASS = "{player} made all the others pass"
    PRIZE = "Prize {number} of 4"
    CARRIED = "Carried from rounds that nobody won: {number}"
    ONE_ALL = "One more, as all stood on 1"


class Cause(NamedTuple):
    """Why a house rule gave a round or a bonus to a player. The fields fill the blanks of `why`."""

    why: Why
    player: str | None = None
    number: int | None = None
    other: str | None = None
    other_number: int | None = None

    def __str__(self) -> str:
        return self.why.value.format_map(self._asdict())


class Score(NamedTuple):
    """Points and what they come from. `str()` gives the English, such as "6-6 + 3 = 15"."""

    why: Why
    points: int
    terms: tuple[Tile | int, ...] = ()
    cause: Cause | None = None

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
        text = self.why.value.format(
            sum=addition, addends=addends, terms=" and ".join(terms), points=self.points
        )
        if self.cause is None:
            return text
        if not terms:
            return str(self.cause)
        # The cause already says who won and why, so only the arithmetic is left to give.
        arithmetic = text if self.why is Why.TENS else addition
        return f"{self.cause}; {arithmetic}"


class Award(NamedTuple):
    player: str
    score: Score
