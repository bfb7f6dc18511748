"""What the reader reports."""

import math
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from statistics import median

from vision.reading.pose import Array, Pose


class Doubt(StrEnum):
    """Why a person should check a reading."""

    NO_TILE = "no face-up tile was found"
    UNCLEAR = "a tile is hard to read"
    HIDDEN = "a half is covered or washed out"
    MISSED = "something looks like a tile but could not be read"
    STANDING = "a tile may be standing on edge"
    CUT = "a tile is cut by the edge of the picture"
    REPEATED = "the same tile is seen twice"
    BLANK = "a plain tile could be the double blank or face down"
    BIGGER_SET = "a tile has more pips than this set allows"
    SMALL = "the tiles are too small in the picture: lower the camera, or use a larger picture"


@dataclass(frozen=True, eq=False)
class TileReading:
    """A face-up tile.

    `chances[half, value]` sums to 1 for each half, and is flat for one that is `hidden`. `presence` is the
    chance that one face-up tile lies at this pose at all.
    """

    pose: Pose
    chances: Array
    presence: float
    hidden: tuple[bool, bool] = (False, False)

    @cached_property
    def pips(self) -> tuple[int, int]:
        """The likeliest values. A tie, as on a hidden half, goes to the highest: never to blank."""
        first, second = self.chances.tolist()
        return _highest_likeliest(first), _highest_likeliest(second)

    @cached_property
    def confidence(self) -> float:
        """The chance that it is there, and that both its values are right."""
        return self.presence * math.prod(max(half) for half in self.chances.tolist())

    @property
    def name(self) -> str:
        """As players say it, the higher value first, with a question mark for a hidden half."""
        halves = sorted(zip(self.pips, self.hidden, strict=True), reverse=True)
        return "-".join("?" if is_hidden else str(value) for value, is_hidden in halves)

    def turned(self) -> "TileReading":
        """The same tile, with its halves swapped."""
        return TileReading(self.pose.turned(), self.chances[::-1], self.presence, self.hidden[::-1])


def _highest_likeliest(chances: list[float]) -> int:
    return len(chances) - 1 - chances[::-1].index(max(chances))


@dataclass(frozen=True, eq=False)
class Look:
    """What the clear tiles seen so far say of their set."""

    widths: tuple[float, ...] = ()
    tones: tuple[Array, ...] = ()
    dividers: tuple[float, ...] = ()

    @property
    def is_known(self) -> bool:
        """Whether any tile has been clear."""
        return bool(self.tones)

    @property
    def undivided(self) -> bool:
        """Whether the set has no divider, which makes its double blank look like a tile's back."""
        return bool(self.dividers) and median(self.dividers) < 0.5

    def recent(self, count: int) -> "Look":
        return Look(self.widths[-count:], self.tones[-2 * count :], self.dividers[-count:])


@dataclass(frozen=True)
class Suspect:
    """A doubt, and where the tile lies, or the thing like a tile, that raised it."""

    doubt: Doubt
    pose: Pose


@dataclass(frozen=True)
class Reading:
    """The whole face-up tiles of a picture, and what else was seen.

    `missed` has each point at which a face-up tile may have been overlooked, with the chance of that.
    `suspects` says where each doubt arose, but for those of the picture as a whole.
    """

    tiles: tuple[TileReading, ...]
    doubts: frozenset[Doubt] = frozenset()
    backs: tuple[Pose, ...] = ()
    cut: tuple[TileReading, ...] = ()
    look: Look = field(default_factory=Look)
    missed: tuple[tuple[complex, float], ...] = ()
    suspects: tuple[Suspect, ...] = ()

    def doubts_about(self, tile: TileReading) -> list[Doubt]:
        return [suspect.doubt for suspect in self.suspects if suspect.pose == tile.pose]

    def naming_tiles(self, doubt: Doubt, words: str) -> str:
        """A doubt's words, in any language, followed by the tiles that raised it."""
        names = {tile.name for tile in (*self.tiles, *self.cut) if doubt in self.doubts_about(tile)}
        return f"{words} ({', '.join(sorted(names, reverse=True))})" if names else words

    @property
    def sure(self) -> bool:
        return not self.doubts

    @property
    def total(self) -> int:
        return sum(sum(tile.pips) for tile in self.tiles)
