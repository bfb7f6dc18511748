"""Everything that can happen at the table."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum, auto

from scoring.errors import NotationError, Reason
from scoring.tiles import STAR, Tile

MOST_DIGITS = 15  # JavaScript, which reads our JSON, is exact up to here.


class Kind(StrEnum):
    """The kinds of event. Each value is its word in the record."""

    PLAY = auto()
    DRAW = auto()
    PASS = auto()
    ANNOUNCE = auto()
    CLAIM = auto()
    DOMINO = auto()
    BLOCKED = auto()
    HAND = auto()
    WARN = auto()
    CATCH = auto()
    START = auto()
    DEAL = auto()
    REMOVE = auto()
    STUCK = auto()
    TOPPLE = auto()
    VOID = auto()
    ADJUST = auto()
    UNDO = auto()
    END = auto()
    JOINS = auto()
    LEAVES = auto()
    RESULT = auto()
    TARGET = auto()


NAMELESS = frozenset({Kind.BLOCKED, Kind.START, Kind.VOID, Kind.UNDO, Kind.END, Kind.RESULT, Kind.TARGET})
CHANGES = frozenset({Kind.END, Kind.JOINS, Kind.LEAVES, Kind.RESULT, Kind.TARGET})
"""The events that are no part of a round's play."""

_ARGUMENTS = {
    Kind.PLAY: " TILE [on TILE [anyway]]",
    Kind.DRAW: " [NUMBER from 1]",
    Kind.ANNOUNCE: " NUMBER",
    Kind.HAND: " TILE ...' or 'NAME: hand NUMBER",
    Kind.CATCH: " NAME",
    Kind.START: " TILE",
    Kind.DEAL: " TILE ...",
    Kind.REMOVE: " TILE ...",
    Kind.ADJUST: " NUMBER [anyway]",
    Kind.JOINS: " [NUMBER] [after NAME]",
    Kind.RESULT: " [NAME NUMBER from 0, each name once, ...]",
    Kind.TARGET: " NUMBER from 1",
}


def malformed(kind: Kind, text: str) -> NotationError:
    """The error that shows how an event of this kind is written."""
    form = ("" if kind in NAMELESS else "NAME: ") + kind + _ARGUMENTS.get(kind, "")
    return NotationError(Reason.FORM, form=form, text=text)


@dataclass(frozen=True, slots=True)
class Event:
    """One line of the record, which `str()` gives. Fields that do not suit the kind raise NotationError."""

    kind: Kind
    player: str | None = None
    tiles: tuple[Tile, ...] = ()
    on: Tile | None = None
    number: int | None = None
    other: str | None = None
    anyway: tuple[int, int] | None = None
    """For an illegal play that stands: the half of the tile, then the half of `on`, that touch."""
    points: tuple[tuple[str, int], ...] = ()
    """For a result: each player named, and what their side gets."""
    overrules: bool = False
    """For an adjustment: whether it is made even if the game is over."""

    @classmethod
    def play(
        cls, player: str, tile: Tile, on: Tile | None = None, *, anyway: tuple[int, int] | None = None
    ) -> "Event":
        return cls(Kind.PLAY, player, (tile,), on, anyway=anyway)

    @classmethod
    def result(cls, points: Mapping[str, int]) -> "Event":
        return cls(Kind.RESULT, points=tuple(points.items()))

    @property
    def tile(self) -> Tile:
        """The tile of a `play` or a `start`."""
        return self.tiles[0]

    def __post_init__(self) -> None:
        for _, number in (*self.points, (self.player, self.number or 0)):
            if abs(number) >= 10**MOST_DIGITS:
                raise NotationError(Reason.NUMBER, digits=MOST_DIGITS, text="a longer one")
        if not self._well_formed():
            raise malformed(self.kind, str(self))

    def _well_formed(self) -> bool:
        return self._names_suit_kind() and self._extras_suit_kind() and self._tiles_and_number_suit_kind()

    def _names_suit_kind(self) -> bool:
        needs_player = self.kind not in NAMELESS
        has_player = self.player is not None
        if has_player != needs_player:
            return False
        if self.kind is Kind.CATCH:
            return self.other is not None
        return self.other is None or self.kind is Kind.JOINS

    def _extras_suit_kind(self) -> bool:
        """`points`, `overrules`, `on` and `anyway` each belong to one kind."""
        if self.points and self.kind is not Kind.RESULT:
            return False
        if self.overrules and self.kind is not Kind.ADJUST:
            return False
        if self.kind is not Kind.PLAY:
            return not self.on and not self.anyway
        if not self.anyway:
            return True
        if not self.tiles or not self.on:
            return False
        half, against = self.anyway
        return half in self.tile and against in self.on

    def _tiles_and_number_suit_kind(self) -> bool:
        tiles = self.tiles
        number = self.number
        match self.kind:
            case Kind.PLAY | Kind.START:
                return len(tiles) == 1 and number is None
            case Kind.DEAL | Kind.REMOVE:
                return bool(tiles) and number is None
            case Kind.HAND if tiles:
                return number is None
            case _ if tiles:  # No other kind has tiles.
                return False
            case Kind.DRAW:
                return number is None or number >= 1
            case Kind.HAND | Kind.ANNOUNCE:
                return number is not None and number >= 0
            case Kind.JOINS:
                return True
            case Kind.TARGET:
                return number is not None and number >= 1
            case Kind.ADJUST:
                return number is not None
            case Kind.RESULT:
                each_is_named_once = len(dict(self.points)) == len(self.points)
                none_is_negative = all(points >= 0 for _, points in self.points)
                return number is None and each_is_named_once and none_is_negative
            case _:
                return number is None

    def __str__(self) -> str:
        line = " ".join([self.kind, *self._arguments()])
        return line if self.player is None else f"{self.player}: {line}"

    def _arguments(self) -> list[str]:
        """The words that follow the kind in the record."""
        anyway = self.anyway if self.tiles else None  # A malformed event is written too, for its error.
        if anyway and self.on:
            # Written so that the first half of the tile touches the second half of `on`.
            half, against = anyway
            tile = str(STAR) if self.tile == STAR else f"{half}-{self.tile.other_half(half)}"
            on = str(STAR) if self.on == STAR else f"{self.on.other_half(against)}-{against}"
            return [tile, "on", on, "anyway"]
        words = [str(each) for each in self.tiles]
        if self.on:
            words += ["on", str(self.on)]
        if self.number is not None:
            words.append(str(self.number))
        if self.other and self.kind is Kind.JOINS:
            words.append("after")
        if self.other is not None:
            words.append(self.other)
        if self.points:
            words.append(", ".join(f"{name} {points}" for name, points in self.points))
        if self.overrules:
            words.append("anyway")
        return words
