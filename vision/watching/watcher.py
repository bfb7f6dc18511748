"""Frames in, views of the table out. The watcher hands each stage's record to the next.

```
frame -> scene -> changes -> scheduling -> tiles -> view
           +----> hands --------------------------+
```

It also decides what no one stage can: on which thread a reading runs, and when the plane is fitted again.

The scene undoes a knock to the camera. After a larger move, `relocation` finds the table by its tiles. If
that fails, a new setup begins, in which no old place holds.
"""

import math
from concurrent.futures import Executor, Future
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from vision.reading.conclusion import too_small
from vision.reading.pose import Array, Pose
from vision.reading.pyramid import Pyramid
from vision.reading.reader import Reader
from vision.reading.results import Reading
from vision.watching.changes import ChangeFinder, Changes
from vision.watching.frames import FRAMES, FrameCheck, open_frame
from vision.watching.hands import HandFinder, Hands
from vision.watching.markers import MarkerFinder
from vision.watching.masks import Footprints, mask_from_chances, spot_at, widened
from vision.watching.photos import HandCheck
from vision.watching.plane import Plane, mapped
from vision.watching.relocation import relocated
from vision.watching.scene import Scene, SceneKeeper, small_picture
from vision.watching.scheduling import SCHEDULE, Knowledge, Order, Scheduler
from vision.watching.survey import Survey
from vision.watching.tiles import Inspection, Inspector, Report, Tracks
from vision.watching.view import TableView, Visibility


class TableKind(NamedTuple):
    """What a watcher was told of its table. Its views are of use only at a table of the same kind."""

    highest: int
    is_a_pile: bool
    markers: bool
    is_a_row: bool


@dataclass(frozen=True)
class _UnderWay:
    """A reading on another thread."""

    inspection: Inspection
    reading: Future[Reading]


class Watcher:
    """Follows one table, whose set goes up to the value `highest`.

    `is_a_pile` says that tiles are laid on one another, and that two may have the same values. `is_a_row`
    says that they are dealt side by side, and none face down. `markers` looks for things put on trains.
    """

    # These are made anew whenever the camera is set up: at the first frame, and after it was moved.
    _survey: Survey
    _scenes: SceneKeeper
    _change_finder: ChangeFinder
    _scheduler: Scheduler

    def __init__(
        self, highest: int = 6, *, is_a_pile: bool = False, markers: bool = False, is_a_row: bool = False
    ) -> None:
        self.kind = TableKind(highest, is_a_pile, markers, is_a_row)
        self._frame_check = FrameCheck()
        hand_finder = HandFinder()
        self._hand_check = HandCheck(hand_finder)
        self._hands = Hands(hand_finder)
        self._tracks = Tracks(is_a_pile=is_a_pile, is_a_row=is_a_row)
        self._inspector = Inspector(Reader(highest), self._tracks)
        self._marker_finder = MarkerFinder() if markers else None
        self._under_way: _UnderWay | None = None
        self._unread: list[complex] = []  # the places that two looks could not read
        self._setup = 0
        self._view = TableView(time=-math.inf)

    def look(
        self,
        data: bytes | Array | Pyramid,
        time: float,
        *,
        still: bool = False,
        executor: Executor | None = None,
    ) -> TableView:
        """Take a picture: its file's bytes, or BGR pixels. A `still` is a photo. Raises PictureError.

        With an `executor`, what is due to be read of a video is read there, and a later `look` or `collect`
        takes it in.
        """
        is_a_photo = still
        if not is_a_photo and 0 <= time - self._view.time < FRAMES.shortest_step:
            return self._view
        frame = open_frame(data)
        if not self._is_worth_following(frame, time, is_a_photo=is_a_photo):
            self._view = replace(self._view, time=time)
            return self._view
        self._take_in_the_reading(wait=is_a_photo or not self._is_same_setup(frame))
        self._follow_the_scene(frame, time, is_a_photo=is_a_photo)
        if is_a_photo:
            self._read_the_photo()
        else:
            self._read_what_is_due(executor)
        self._view = self._describe(time, is_a_photo=is_a_photo)
        return self._view

    @property
    def is_reading(self) -> bool:
        """Whether a reading is under way on the executor."""
        return self._under_way is not None

    def collect(self, *, wait: bool = False) -> TableView | None:
        """The view with the reading that was under way, once it has ended. `wait` sees it to its end."""
        if not self._take_in_the_reading(wait=wait):
            return None
        self._view = self._describe(self._view.time, is_a_photo=False)
        return self._view

    @property
    def _scene(self) -> Scene:
        return self._scenes.scene

    @property
    def _changes(self) -> Changes:
        return self._change_finder.changes

    # From the frame to its changes

    def _is_same_setup(self, frame: Pyramid) -> bool:
        """Whether this frame comes from the camera as it was last set up."""
        has_the_same_shape = self._view.plane is not None and self._view.plane.shape == frame.shape
        return has_the_same_shape and not self._scenes.has_moved

    def _is_worth_following(self, frame: Pyramid, time: float, *, is_a_photo: bool) -> bool:
        """Whether it is neither blank nor frozen, nor a photo with a hand over the tiles."""
        picture = small_picture(frame)
        if not self._frame_check.passes(picture, time, is_a_photo=is_a_photo):
            return False
        if is_a_photo and self._is_same_setup(frame):
            tiles = [live.pose for live in self._tracks.seen()]
            return not self._hand_check.must_wait(picture, self._scene, tiles)
        return True

    def _follow_the_scene(self, frame: Pyramid, time: float, *, is_a_photo: bool) -> None:
        if self._is_same_setup(frame):
            self._scenes.follow(frame, time, is_a_photo=is_a_photo)
        else:
            if self._view.plane and not is_a_photo:
                self._begin_another_setup()
            self._survey = Survey(frame.shape)
            self._scenes = SceneKeeper(frame, time, self._survey.plane)
        self._follow_the_changes()

    def _begin_another_setup(self) -> None:
        """No old place holds. The tracks are kept, since their values find them again."""
        self._setup += 1
        self._unread = []
        if self._marker_finder:
            self._marker_finder.forget()

    def _follow_the_changes(self) -> None:
        scene = self._scene
        if scene.is_new:
            self._change_finder = ChangeFinder(scene)
            self._scheduler = Scheduler(scene)
            self._tracks.reframe(scene)
        else:
            self._change_finder.follow(scene)
        if self._marker_finder:
            self._marker_finder.follow(scene)

    # From the changes to the tracks

    def _read_what_is_due(self, executor: Executor | None) -> None:
        scene = self._scene
        changes = self._changes
        self._hands.follow(scene)
        people = mask_from_chances(self._hands.people, scene.cell_plane)
        hidden = changes.moving | people
        if self._under_way is None and not scene.is_blurred:
            self._change_finder.read_again(self._tracks.due_another_look(scene, hidden))
            tracks = [live.track for live in self._tracks.all]
            knowledge = Knowledge(
                scene=scene,
                changes=self._changes,
                people=people,
                touched=self._hands.touched,
                tracks=tracks,
                colour=self._tracks.colour,
                is_a_pile=self._tracks.is_a_pile,
                is_a_row=self._tracks.is_a_row,
            )
            self._change_finder.look_closer(knowledge.hiding_places, knowledge.occupied)
            due = self._scheduler.plan(knowledge.with_changes(self._changes))
            self._take_as_read(due.done)
            if due.order:
                self._read(due.order, executor)
            self._search_for_markers(due.done)
        self._tracks.age(self._scene, changes.changed, hidden, is_a_photo=False)
        self._scenes.learn(
            changes.rest, people, self._changes.changed, self._poses_on_table(), is_a_photo=False
        )

    def _read_the_photo(self) -> None:
        changes = Changes.of_photo(self._scene)
        self._take_as_read(changes.changed)
        nobody = np.zeros_like(changes.changed)
        self._read(Order(self._scene, changes, people=nobody, cells=changes.changed), executor=None)
        self._tracks.age(self._scene, self._changes.changed, changes.moving, is_a_photo=True)
        self._search_for_markers(changes.changed)
        self._scenes.learn(changes.rest, nobody, nobody, self._poses_on_table(), is_a_photo=True)

    def _poses_on_table(self) -> list[Pose]:
        """The poses of the tiles that are on the table, whether or not they show."""
        return [live.pose for live in self._tracks.all if live.visibility is not Visibility.GONE]

    def _take_as_read(self, cells: Array) -> None:
        """These cells count as unchanged from now on, and what was unread on them is forgotten."""
        self._change_finder.take_as_read(cells)
        if self._unread:
            spots = Footprints([spot_at(place) for place in self._unread], self._scene.cell_plane)
            are_read = spots.touch(cells)
            self._unread = [
                place for place, is_read in zip(self._unread, are_read, strict=True) if not is_read
            ]

    def _read(self, order: Order, executor: Executor | None) -> None:
        inspection = self._inspector.prepare(order, knows_the_size=not self._survey.is_guess)
        if executor is None:
            self._conclude(inspection, self._inspector.read(inspection))
        else:
            self._under_way = _UnderWay(inspection, executor.submit(self._inspector.read, inspection))

    def _take_in_the_reading(self, *, wait: bool) -> bool:
        """Conclude the reading that was under way. Says whether there was one that had ended."""
        under_way = self._under_way
        if under_way is None or not (wait or under_way.reading.done()):
            return False
        self._under_way = None
        self._conclude(under_way.inspection, under_way.reading.result())
        return True

    def _conclude(self, inspection: Inspection, reading: Reading) -> None:
        if plane := self._relocated_plane(inspection.order, reading):
            self._scenes = SceneKeeper(self._scene.frame, self._scene.time, plane)
            self._follow_the_changes()
            return
        report = self._inspector.conclude(inspection, reading)
        self._change_finder.read_again(report.unsettled | report.doubted)
        self._scheduler.doubt(report.doubted)
        self._unread += report.unread
        self._improve_the_plane(report, inspection.order)

    def _relocated_plane(self, order: Order, reading: Reading) -> Plane | None:
        """The new plane, if this reading shows that the camera of a video was put somewhere else."""
        if order.is_a_photo or self._tracks.is_a_pile or not self._scenes.may_be_elsewhere:
            return None
        known = [live.track.reading for live in self._tracks.all if live.is_reported]
        return relocated(order.scene.frame_plane, reading.tiles, known)

    def _improve_the_plane(self, report: Report, order: Order) -> None:
        before = self._survey.plane
        # A phone that takes photos may be anywhere for the next.
        self._survey.add(report.measured, order.scene.frame_plane, afresh=order.is_a_photo)
        if self._survey.plane == before:
            return
        matrix = self._survey.plane.since(before)
        self._scenes.refit(self._survey.plane.fit)
        self._tracks.carry(matrix)
        self._unread = [mapped(place, matrix) for place in self._unread]
        if self._marker_finder:
            self._marker_finder.carry(matrix)

    def _search_for_markers(self, cells: Array) -> None:
        if self._marker_finder:
            self._marker_finder.search(
                self._scene, self._changes, cells, self._tracks.all, self._inspector.look.tones
            )

    # From the tracks to the view

    def _describe(self, time: float, *, is_a_photo: bool) -> TableView:
        scene = self._scene
        plane = scene.frame_plane
        changed = self._changes.changed
        if self._under_way:
            changed = changed | self._under_way.inspection.order.cells
        stirred = self._tracks.touching(changed, scene.cell_plane)
        near_a_change = self._tracks.touching(
            widened(changed, scene.cells(SCHEDULE.by_the_layout)), scene.cell_plane
        )
        reported = (live for live in self._tracks.all if live.is_reported)
        tracks = [replace(live.track, stirred=True) if live in stirred else live.track for live in reported]
        return TableView(
            time=time,
            plane=plane,
            tracks=self._hands.with_arms(tracks, plane),
            markers=self._marker_finder.markers if self._marker_finder else (),
            still=is_a_photo,
            settling=any(live in near_a_change or not live.is_reported for live in self._tracks.seen()),
            too_small=not self._survey.is_guess and too_small(plane.usual_tile_pixels, self.kind.highest),
            reaches=self._hands.reaches(plane),
            unread=tuple(self._unread),
            setup=self._setup,
        )
