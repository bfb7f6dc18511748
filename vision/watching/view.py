"""What the watcher knows of the table at one moment. All of it is immutable, so threads can share it.

Places, poses and headings are on the table's plane, in tile widths. Times are on the frames' clock.
"""

from dataclasses import dataclass, replace
from enum import Enum, auto

from vision.reading.pose import Pose
from vision.reading.results import TileReading
from vision.watching.plane import Plane


class Visibility(Enum):
    SEEN = auto()
    COVERED = auto()  # not seen, but nor is the table where it lay
    OUTSIDE = auto()  # carried out of the picture with its neighbours
    GONE = auto()  # the bare table or another tile is seen where it lay


@dataclass(frozen=True)
class Reach:
    """A hand's way out over the table, and back.

    The reach that laid a tile is that track's `arm`. It may not have ended yet; once it has, it is among the
    view's `reaches` too, with the same `id`.
    """

    id: int
    origin: complex  # where the hand's owner sits: the place under their chest
    tip: complex  # where the fingertips turned back
    began: float
    ended: float


@dataclass(frozen=True)
class Track:
    """One face-up tile over time, which keeps its `id` when it or the camera moves."""

    id: int
    reading: TileReading  # all the looks at it, pooled
    visibility: Visibility
    since: float  # when it came to rest where it lies
    changed: float  # when its `visibility` last changed
    stirred: bool = False  # it looks other than when it was last read, as under an arm
    cut: bool = False  # by the edge of the picture
    arm: Reach | None = None  # that put it where it lies, if that can be told; a nudge does not change it
    arm_chance: float = 1  # that the tile came from the seat of that arm, and not by another hand nearby

    @property
    def pose(self) -> Pose:
        return self.reading.pose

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
    """The tracks, markers and reaches of one view are all on its `plane`, which is None before any picture.

    A knock to the camera moves no place. A better fit moves all places together: by much at the first few
    tiles, and by little after that.
    """

    time: float = 0
    plane: Plane | None = None
    tracks: tuple[Track, ...] = ()
    markers: tuple[Marker, ...] = ()
    still: bool = False  # from a photo, in which nothing is in passing
    settling: bool = False  # something near the tiles has changed and is not read yet
    too_small: bool = False
    reaches: tuple[Reach, ...] = ()  # that ended in the last few seconds, with or without a tile
    unread: tuple[complex, ...] = ()  # where something like a face-up tile lies that two looks could not read
    setup: int = 0  # goes up when the camera is moved and the table not found again: no old place holds

    def in_picture(self, track: Track) -> TileReading:
        """A track's reading with its pose in pixels, for drawing on the picture."""
        assert self.plane, "a view that has tracks has a plane"
        return replace(track.reading, pose=self.plane.in_picture(track.pose))
