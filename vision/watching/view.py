"""What the watcher knows of the table at one moment. All of it is immutable, so threads can share it."""

from dataclasses import dataclass
from enum import Enum, auto

from vision.reading.pose import Pose
from vision.reading.results import Sighting


class Visibility(Enum):
    SEEN = auto()
    COVERED = auto()  # not seen, but nor is the table where it lay
    OUTSIDE = auto()
    GONE = auto()


@dataclass(frozen=True)
class Reach:
    """One visit of an arm to the table. Points are in the tracks' pixels, and times on the frames' clock.

    A track's `arm` is taken when its tile is first seen, so the same `id` may end later in `reaches`.
    """

    id: int
    entry: complex  # where the arm crosses the picture's edge
    heading: complex  # a unit vector, from there towards the hand
    tip: complex  # where the hand lingered or turned back
    began: float
    ended: float


@dataclass(frozen=True)
class Track:
    """One tile, which keeps its `id` when it or the camera moves. Times are on the frames' clock."""

    id: int
    tile: Sighting
    visibility: Visibility
    since: float  # when it came to rest where it lies
    changed: float  # when its `visibility` last changed
    stirred: bool = False  # something has moved over it since it was last read
    cut: bool = False  # by the edge of the picture
    arm: Reach | None = None  # that put it where it lies, if that can be told; a nudge does not change it

    @property
    def pose(self) -> Pose:
        return self.tile.pose

    @property
    def seen(self) -> bool:
        return self.visibility is Visibility.SEEN


@dataclass(frozen=True)
class Marker:
    """A small object that was just put down, or just taken away."""

    point: complex
    time: float
    arrived: bool


@dataclass(frozen=True)
class TableView:
    time: float = 0
    shape: tuple[int, int] = (0, 0)
    tracks: tuple[Track, ...] = ()
    markers: tuple[Marker, ...] = ()
    still: bool = False  # from a photo, in which nothing is in passing
    settling: bool = False  # something near the tiles has changed and is not read yet
    too_small: bool = False
    reaches: tuple[Reach, ...] = ()  # that ended in the last few seconds, with or without a tile
