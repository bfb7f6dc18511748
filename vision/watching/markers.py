"""Markers: small things that are put on trains, and taken off them."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.reading.pose import Array, Pose
from vision.watching.changes import Changes
from vision.watching.masks import Footprints, is_empty, spot_at, widened
from vision.watching.plane import mapped
from vision.watching.scene import Scene
from vision.watching.scene.sketch import CELL
from vision.watching.tiles.tracks import LiveTrack
from vision.watching.view import Marker, Visibility


@dataclass(frozen=True)
class MarkerThresholds:
    kept: float = 4  # seconds in the view, for a tracker that waits on a tile
    moments_ago: tuple[float, ...] = (3.6, 2.2, 0.8)  # seconds; no arm covers a place at most of these
    fresh: float = 2.8  # seconds until the table of a moment ago shows a new tile too
    least_area: float = 0.16  # square widths, of a bead
    most_area: float = 1.3  # square widths, of a toy train
    longest: float = 1.8  # widths
    thinnest: float = 0.25  # widths; a pip or a tile's shadow is thinner
    clear_around: float = 1.2  # widths in which nothing may move, or it is a fingertip
    on_a_face: float = 0.3  # widths beyond a tile in which its coming or going shows
    on_a_hub: float = 2  # widths beyond a tile in which a hub that moved with it shows
    just_inside: float = 0.2  # widths beyond a tile within which a marker lies on it
    faintest: tuple[float, float] = (22, 0.1)  # levels, and a share of its brightness, that a pixel changes
    unusual: tuple[float, float] = (10, 0.08)  # the same, by which a marker differs from table and tiles
    deepest_shadow: float = 0.45  # of the light, which is left under an arm
    most_at_once: int = 3  # More small changes at once are the light, or fingers.


MARKERS = MarkerThresholds()


class MarkerFinder:
    """A marker is a compact thing that came or went, of neither the table's colour nor the tiles'."""

    def __init__(self) -> None:
        self.markers: tuple[Marker, ...] = ()  # of the last few seconds
        self._past: deque[tuple[float, Array]] = deque()

    def follow(self, scene: Scene) -> None:
        """Remember this frame."""
        if scene.is_new:
            self._past.clear()
        self._past.append((scene.time, scene.picture))
        while len(self._past) > 2 and self._past[0][0] < scene.time - max(MARKERS.moments_ago):
            self._past.popleft()
        self.markers = tuple(marker for marker in self.markers if scene.time - marker.time < MARKERS.kept)

    def forget(self) -> None:
        """Drop the markers, when their places no longer hold."""
        self.markers = ()

    def carry(self, matrix: Array) -> None:
        """Move every marker by a 3x3 homography, when the plane has been fitted better."""
        self.markers = tuple(replace(marker, point=mapped(marker.point, matrix)) for marker in self.markers)

    def search(
        self,
        scene: Scene,
        changes: Changes,
        cells: Array,
        tracks: Sequence[LiveTrack],
        tones: Sequence[Array],
    ) -> None:
        """Look at these cells, which changed and have come to rest. `tones` are the tiles' colours."""
        if is_empty(cells) or (before := self._a_moment_ago(scene.time)) is None:
            return
        usual = [tone / scene.light for tone in tones]
        found = list(_small_changes(scene, before, widened(cells, scene.cells(MARKERS.longest)), usual))
        if len(found) > MARKERS.most_at_once:
            return
        for marker in found:
            spot = spot_at(marker.point)
            [has_come_to_rest] = Footprints([spot], scene.cell_plane).touch(cells)
            surroundings = Pose(marker.point, MARKERS.clear_around, 2j * MARKERS.clear_around)
            [is_by_motion] = Footprints([surroundings], scene.cell_plane).touch(changes.moving)
            is_explained = any(_explains(live, marker) for live in tracks)
            is_known = any(_is_seen_again(marker, each) for each in self.markers)
            if has_come_to_rest and not (is_by_motion or is_explained or is_known):
                self.markers += (marker,)

    def _a_moment_ago(self, time: float) -> Array | None:
        """The table as it mostly was: the median of three earlier frames, which leaves out passing arms.

        The scene's own picture would not do: it shows a new marker only after seconds, and one may go sooner.
        """
        earlier = [(then, picture) for then, picture in self._past if then <= time - min(MARKERS.moments_ago)]
        if not earlier:
            return None
        first, second, third = (
            min(earlier, key=lambda frame: abs(time - ago - frame[0]))[1] for ago in MARKERS.moments_ago
        )
        return cv2.max(cv2.min(first, second), cv2.min(cv2.max(first, second), third))


def _is_seen_again(marker: Marker, earlier: Marker) -> bool:
    """Whether it is the earlier coming or going, seen again."""
    return marker.arrived == earlier.arrived and abs(marker.point - earlier.point) < MARKERS.thinnest


def _explains(live: LiveTrack, marker: Marker) -> bool:
    """Whether what seems a marker is more likely this tile's doing."""
    track = live.track
    just_came = marker.time - track.since < MARKERS.fresh
    just_went = track.visibility is Visibility.GONE and marker.time - track.changed < MARKERS.fresh
    if (just_came or just_went) and track.pose.covers(marker.point, MARKERS.on_a_face):
        return True
    if not track.pose.covers(marker.point, MARKERS.on_a_hub):
        return False
    shifted_its_hub = marker.time - live.nudged_at < MARKERS.kept
    lies_on_it = track.pose.covers(marker.point, MARKERS.just_inside)
    is_under_an_arm = track.visibility is Visibility.COVERED and not lies_on_it
    return shifted_its_hub or is_under_an_arm


def _small_changes(scene: Scene, before: Array, cells: Array, tones: Sequence[Array]) -> Iterator[Marker]:
    """The compact things in the box around these cells that are in only one of the two pictures."""
    left, top, columns, rows = (CELL * side for side in cv2.boundingRect(cells))
    box = np.s_[top : top + rows, left : left + columns]
    now, before, bare = (picture[box].astype(np.float32) for picture in (scene.picture, before, scene.bare))
    differs = np.abs(now - before).max(axis=-1) > _tolerance(before, MARKERS.faintest)
    side = max(2, round(MARKERS.thinnest * scene.plane.usual_tile_pixels))
    things = cv2.morphologyEx(differs.astype(np.uint8), cv2.MORPH_OPEN, np.ones((side, side), np.uint8))
    count, labels, stats, middles = cv2.connectedComponentsWithStats(things)
    for label in range(1, count):
        place = scene.plane.place_of(complex(*middles[label]) + complex(left, top))
        width = scene.plane.tile_pixels(place)
        _, _, wide, tall, area = stats[label]
        has_the_area = MARKERS.least_area < area / width**2 < MARKERS.most_area
        is_compact = max(wide, tall) < MARKERS.longest * width
        if has_the_area and is_compact:
            thing = labels == label
            usual = [bare[thing], *tones]
            is_there = _is_unusual(now[thing], usual)
            was_there = _is_unusual(before[thing], usual)
            if is_there != was_there:
                yield Marker(place, scene.time, arrived=is_there)


def _tolerance(colours: Array, threshold: tuple[float, float]) -> Array:
    """For each colour, the levels by which another must differ from it."""
    levels, share = threshold
    return np.asarray(levels + share * colours.max(axis=-1))


def _is_unusual(colours: Array, usual: Sequence[Array]) -> bool:
    """Whether most of the colours are none of the usual ones, even in shadow."""
    distances = []
    for other in usual:
        shade = (colours.sum(axis=-1) / (other.sum(axis=-1) + 1)).clip(MARKERS.deepest_shadow, 1)
        distances.append(np.abs(colours - other * shade[:, None]).max(axis=-1))
    return bool((np.min(distances, axis=0) > _tolerance(colours, MARKERS.unusual)).mean() > 0.5)
