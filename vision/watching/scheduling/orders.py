"""What the scheduler hands to the stage that reads tiles."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

from vision.reading.detector import Region
from vision.reading.pose import Array
from vision.watching.changes import Changes
from vision.watching.scene import Scene


class Urgency(IntEnum):
    """What a change is taken for. Of those that are due, the highest is read first."""

    UNLIKELY = 0  # somebody, or a thing of another colour than the tiles
    IN_THE_OPEN = 1  # a shown hand, but mostly a rack
    OPENER = 2  # a thing of a tile's size on an empty table
    AMONG_TILES = 3  # a tile that was nudged or swapped, but mostly a shadow or a fingertip
    SECOND_LOOK = 4  # where the last reading left something unexplained
    BY_THE_LAYOUT = 5  # most likely a play


@dataclass(frozen=True)
class Order:
    """What to read of one frame: the `cells` that changed, and `regions` of the frame's pixels around them.

    `people` masks what people cover. With no `regions` the whole frame is read, as a photo is.
    """

    scene: Scene
    changes: Changes
    people: Array
    cells: Array
    regions: Sequence[Region] = ()
    urgency: Urgency = Urgency.BY_THE_LAYOUT

    @property
    def is_a_photo(self) -> bool:
        return not self.regions

    @property
    def is_second_look(self) -> bool:
        return self.urgency is Urgency.SECOND_LOOK


@dataclass(frozen=True)
class Plan:
    """`done` masks the cells that need no more attention, once the `order`, if any, has been read."""

    done: Array
    order: Order | None = None
