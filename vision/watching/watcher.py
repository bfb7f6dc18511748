"""Frames in, views of the table out."""

import math
from collections.abc import Callable
from functools import cache
from itertools import islice
from statistics import median

import numpy as np

from vision.reading.pictures import decode_picture
from vision.reading.pose import Array, Pose
from vision.reading.pyramid import Pyramid
from vision.reading.reader import Reader
from vision.reading.results import Doubt, Look, Reading, Sighting
from vision.reading.weighing import SURE, too_small
from vision.watching.backdrop import Backdrop
from vision.watching.blanks import with_blank_in_row, with_known_blanks
from vision.watching.cover import without_covered_halves
from vision.watching.markers import MARKERS_KEPT, marker_changes
from vision.watching.motion import Box, Motion
from vision.watching.tracks import Memory, Tracks
from vision.watching.view import Marker, TableView, Visibility

_SHORTEST_STEP = 0.12  # seconds; between closer frames a slow hand would seem to be at rest
_LONGEST_UNREST = 0.75  # seconds for which most tiles may seem to move before they are read regardless
_MOTION_WIDTH = 8.5  # Motion is judged on the halving in which a tile is one to two times this wide.
_TILES_ACROSS = 48  # a guess, until the first tile is read
_BEYOND_DOUBT = 0.99  # Dots on a cloth can make a tile that is merely sure.
_RETRIES = 2
_MOST_OBLONGS = 4
_SEARCH_EVERY = 3.0  # seconds between searches at every size, while no tile is found at the known one
_LOOK_FROM = 12  # the latest clear tiles, which follow the light and the height of the camera


class Watcher:
    """What is looked for depends on the kind of table.

    `repeats` allows two tiles of one value, as in a pile. `markers` looks for things put on trains. `row`
    says that tiles are dealt side by side, and none face down.
    """

    def __init__(
        self, highest: int = 6, *, repeats: bool = False, markers: bool = False, row: bool = False
    ) -> None:
        self._reader = Reader(highest)
        self._tracks = Tracks(repeats=repeats)
        self._repeats, self._row = repeats, row
        self._wants_markers = markers
        self._markers: list[Marker] = []
        self._view = TableView(time=-math.inf)
        self._look = Look()
        self._level = 0
        self._motion: Motion | None = None
        self._backdrop = Backdrop(np.zeros((1, 1, 3), np.uint8))
        self._calm_at = self._searched_at = 0.0
        self._retries = 0
        self._glimpsed: list[Pose] = []  # tiles that the last reading saw while they were still moving

    @property
    def _width(self) -> float | None:
        return median(self._look.widths) if self._look.widths else None

    def look(self, data: bytes | Array, time: float, *, still: bool = False) -> TableView:
        """Take a picture file's bytes, or BGR pixels. Raises PictureError, and then nothing has changed."""
        if not still and 0 <= time - self._view.time < _SHORTEST_STEP:
            return self._view
        full = cache(lambda: Pyramid(decode_picture(data).pixels if isinstance(data, bytes) else data))
        small, shape = self._small(data, full, still=still)
        motion = self._follow_motion(small, shape, time, still=still)
        seen = self._tracks.seen()
        restless = sum(motion.is_moving(self._shrunk(memory)) for memory in seen) > 0.7 * max(len(seen), 3)
        if still or (restless and time - self._calm_at > _LONGEST_UNREST):
            motion.give_up_on_rest()
        if not restless or time - self._calm_at > _LONGEST_UNREST:
            self._calm_at = time
        boxes = motion.regions()
        shown = self._read_changes(motion, full(), boxes, time) if boxes else []
        self._tracks.age(lambda memory: self._is_bare(motion, memory), time, still=still)
        motion.read_again(self._shrunk(memory) for memory in shown if not memory.reported)
        lying = (
            self._shrunk(memory) for memory in self._tracks.all if memory.visibility is not Visibility.GONE
        )
        self._backdrop.learn_ground(lying, motion.last_moved)
        self._view = self._describe(motion, shape, time, still=still)
        return self._view

    def _small(
        self, data: bytes | Array, full: Callable[[], Pyramid], *, still: bool
    ) -> tuple[Array, tuple[int, int]]:
        """The picture for judging motion, decoded no larger than needed, and the full one's shape."""
        shape = self._view.shape
        if (
            isinstance(data, bytes)
            and self._motion is not None
            and not still
            and self._level == self._best_level(shape)
        ):
            rows, columns = (side >> self._level for side in shape)
            picture = decode_picture(data, max_pixels=(rows + 1) * (columns + 1))
            if all(
                0 <= got - want <= 1 for got, want in zip(picture.pixels.shape, (rows, columns), strict=False)
            ):
                return np.ascontiguousarray(picture.pixels[:rows, :columns]), shape
        pyramid = full()
        if pyramid.shape != shape:
            self._look = Look()
        if pyramid.shape != shape or self._level != self._best_level(shape):
            self._level, self._motion = self._best_level(pyramid.shape), None
        return pyramid.level(self._level), pyramid.shape

    def _best_level(self, shape: tuple[int, int]) -> int:
        width = self._width or max(shape) / _TILES_ACROSS
        if self._motion is not None and 0.85 * _MOTION_WIDTH < width / 2**self._level < 2.3 * _MOTION_WIDTH:
            return self._level
        return max(0, math.floor(math.log2(max(width, 1) / _MOTION_WIDTH)))

    def _follow_motion(self, small: Array, shape: tuple[int, int], time: float, *, still: bool) -> Motion:
        shake = None
        if self._motion is None or time < self._view.time:
            width = (self._width or max(shape) / _TILES_ACROSS) / 2**self._level
            self._motion, self._backdrop = Motion(small, max(width, 3)), Backdrop(small)
            if not still:  # One frame cannot show what is at rest.
                self._motion.wait()
        elif (shake := self._motion.update(small, time, still=still)) is not None:
            scale = 2**self._level
            middle = np.full(2, (scale - 1) / 2)
            shift = shake[:, 2] * scale + middle - shake[:, :2] @ middle
            self._tracks.shift(np.column_stack([shake[:, :2], shift]), shape, time)
        self._backdrop.add(small, time, shake, still=still)
        return self._motion

    def _shrunk(self, tile: Memory | Pose) -> Pose:
        return (tile.tile.pose if isinstance(tile, Memory) else tile).resized(0.5**self._level)

    def _read_changes(self, motion: Motion, pyramid: Pyramid, boxes: list[Box], time: float) -> list[Memory]:
        poses = {
            memory: self._shrunk(memory)
            for memory in self._tracks.all
            if memory.visibility is not Visibility.GONE
        }
        near = [memory for memory, pose in poses.items() if motion.is_ready(pose, 0.3)]
        examined = [memory for memory in near if not motion.is_moving(poses[memory])]
        stirred = [memory for memory, pose in poses.items() if motion.is_changed(pose)]
        fixed = [memory.tile for memory in self._tracks.seen() if memory not in (*near, *stirred)]
        scale = 2**self._level
        regions = [
            (left * scale, top * scale, right * scale, foot * scale) for left, top, right, foot in boxes
        ]
        seeds = [memory.tile.pose for memory in examined] + self._glimpsed
        if self._width:  # A second opinion on where to look, for a cloth that confuses the detector.
            lying = [pose for memory, pose in poses.items() if memory.visibility is Visibility.SEEN]
            oblongs = (
                each for box in boxes for each in self._backdrop.oblongs(box, self._width / scale, lying)
            )
            seeds += [pose.resized(scale) for pose in islice(oblongs, _MOST_OBLONGS)]
        look = self._look if self._tracks.clear_so_far > 1 else None  # One tile might be a mistake.
        reading = self._reader.read(pyramid, look=look, regions=regions, fixed=fixed, seeds=seeds)
        if look and self._size_may_be_lost(reading, examined, fixed, time):
            self._searched_at = time
            reading = self._reader.read(pyramid, regions=regions)
        if self._repeats and examined and not any(tile.confidence > 0.5 for tile in reading.tiles):
            seeds = _all_ways_on(examined[-1].tile.pose)
            reading = self._reader.read(pyramid, look=look, regions=regions, seeds=seeds)
        reading = self._with_blanks(reading, examined, fixed)
        found = [tile for tile in (*reading.tiles, *reading.cut) if self._is_credible(tile, reading)]
        passing = [tile for tile in found if motion.is_moving(self._shrunk(tile.pose))]
        self._glimpsed = [tile.pose for tile in passing if tile.confidence < _BEYOND_DOUBT]
        known = [memory.tile for memory in near if memory.reported]
        at_rest = [without_covered_halves(tile, known, pyramid) for tile in found if tile not in passing]
        shown = self._tracks.absorb(at_rest, reading.backs, examined, stirred, pyramid.shape, time)
        if reading.look.widths:
            self._look = reading.look.recent(_LOOK_FROM)
        for memory in shown:
            memory.face = self._backdrop.colours(self._shrunk(memory))
        if self._wants_markers:
            tiles = {memory: self._shrunk(memory) for memory in self._tracks.all}
            changes = marker_changes(self._backdrop, motion, boxes, tiles, self._look.tones, time)
            self._markers += [Marker(spot.resized(scale).center, time, came) for spot, came in changes]
        # Something like a tile was there but could not be read: another frame's noise may let it through.
        self._retries = self._retries + 1 if Doubt.MISSED in reading.doubts and look else 0
        if not 0 < self._retries <= _RETRIES or self._view.still:
            self._retries = 0
            motion.mark_read()
        # A tile that was not taken as read could leave again without showing as a change.
        motion.read_again(filter(motion.is_changed, map(self._shrunk, shown)))
        motion.read_again(self._shrunk(tile.pose) for tile in passing)
        motion.read_again(poses[memory] for memory in near if memory not in examined)
        return shown

    def _with_blanks(self, reading: Reading, examined: list[Memory], fixed: list[Sighting]) -> Reading:
        blanks = {m: self._shrunk(m) for m in examined if m.tile.pips == (0, 0)}
        unchanged = [
            memory.tile
            for memory, pose in blanks.items()
            if memory.reported and memory.face is not None and self._backdrop.shows(pose, memory.face)
            if self._look.undivided and not self._backdrop.is_ground(pose)
        ]
        reading = with_known_blanks(reading, [memory.tile for memory in blanks], unchanged)
        return with_blank_in_row(reading, fixed) if self._row else reading

    def _is_credible(self, tile: Sighting, reading: Reading) -> bool:
        """A doubtful tile must lie by a clear one, or have been put there. The rest is the cloth."""
        found_any = self._tracks.clear_so_far > 0
        if tile.confidence >= (_BEYOND_DOUBT if found_any else SURE):
            return True
        known = (memory.tile for memory in self._tracks.all if memory.visibility is not Visibility.GONE)
        clear = (t.pose for t in (*reading.tiles, *known) if t is not tile and t.confidence >= SURE)
        if any(abs(other.center - tile.pose.center) < 3.2 * other.width for other in clear):
            return True
        put_there = not self._backdrop.is_ground(self._shrunk(tile.pose))
        return put_there and tile.presence > (0.5 if found_any else 0.8)

    def _size_may_be_lost(
        self, reading: Reading, examined: list[Memory], fixed: list[Sighting], time: float
    ) -> bool:
        """Whether tiles may be there at another size: the camera was raised, or the set changed."""
        expected = sum(memory.visibility is Visibility.SEEN for memory in examined)
        if fixed or len(reading.tiles) + len(reading.backs) > expected / 2:
            return False
        return self._view.still or time - self._searched_at > _SEARCH_EVERY

    def _is_bare(self, motion: Motion, memory: Memory) -> bool:
        pose = self._shrunk(memory)
        return (
            memory.face is not None
            and not motion.is_moving(pose)
            and self._backdrop.is_bare(pose, memory.face)
        )

    def _describe(self, motion: Motion, shape: tuple[int, int], time: float, *, still: bool) -> TableView:
        self._markers = [marker for marker in self._markers if time - marker.time < MARKERS_KEPT]
        poses = [(memory, self._shrunk(memory)) for memory in self._tracks.all]
        tracks = tuple(
            memory.track(stirred=motion.is_changed(pose)) for memory, pose in poses if memory.reported
        )
        settling = any(
            memory.visibility is Visibility.SEEN and (not memory.reported or motion.is_changed(pose, 1.5))
            for memory, pose in poses
        )
        small = self._width is not None and too_small(self._width, self._reader.highest)
        return TableView(time, shape, tracks, tuple(self._markers), still, settling, small)


def _all_ways_on(top: Pose) -> list[Pose]:
    """How the next tile of a pile could lie. The edges of those beneath can hide it from the detector."""
    ways = np.exp(1j * np.linspace(0, np.pi, 9, endpoint=False)).tolist()
    middles = [top.at(along, across) for along, across in ((0, 0), (0.3, 0), (-0.3, 0), (0, 0.3), (0, -0.3))]
    return [top.placed(middle, way) for middle in middles for way in ways]
