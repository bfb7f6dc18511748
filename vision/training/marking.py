"""Marks a reading against the truth of a rendered picture."""

from collections.abc import Sequence
from dataclasses import dataclass

from vision.reading.conclusion import whole
from vision.reading.doubts import Fault
from vision.reading.results import Reading, TileReading
from vision.rendering.stage import Truth

_IN_PLAIN_SIGHT = 0.2  # the most of a half that may be hidden
_SAME_PLACE = 0.5  # tile widths


@dataclass(frozen=True)
class Marks:
    """Counts of tiles. Those that are `wanted` lie face up, whole and in plain sight.

    Any other face may be left out or read rightly, and is then not counted.
    """

    wanted: int
    found: int  # of the wanted, with any values
    right: int  # of the wanted
    wrong: int  # of those read: with a wrong value, or no tile at all
    standing: int  # of those read

    @property
    def fault(self) -> Fault:
        """The gravest that the reading has."""
        if self.standing:
            return Fault.STANDING
        if self.wrong:
            return Fault.MISREAD
        return Fault.MISSED if self.found < self.wanted else Fault.NONE


def mark(reading: Reading, truths: Sequence[Truth], shape: tuple[int, int]) -> Marks:
    faces = [truth for truth in truths if truth.shows == "face"]
    wanted = [face for face in faces if max(face.hidden) < _IN_PLAIN_SIGHT and whole(face.pose, shape)]
    racks = [truth for truth in truths if truth.shows == "standing"]
    unmatched = [tile for tile in reading.tiles if not any(_shows(tile, face) for face in faces)]
    standing = [tile for tile in unmatched if any(_lies_on(tile, truth) for truth in racks)]
    return Marks(
        wanted=len(wanted),
        found=sum(any(_lies_on(tile, face) for tile in reading.tiles) for face in wanted),
        right=sum(any(_shows(tile, face) for tile in reading.tiles) for face in wanted),
        wrong=len(unmatched) - len(standing),
        standing=len(standing),
    )


def _lies_on(tile: TileReading, truth: Truth) -> bool:
    return tile.pose.same_place(truth.pose, _SAME_PLACE)


def _shows(tile: TileReading, truth: Truth) -> bool:
    """Whether it lies on this tile and has its values. A half that it calls hidden may have any."""
    told = [value for value, is_hidden in zip(tile.pips, tile.hidden, strict=True) if not is_hidden]
    has_its_values = all(told.count(value) <= truth.pips.count(value) for value in told)
    return has_its_values and _lies_on(tile, truth)
