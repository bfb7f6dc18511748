"""Which parts of a small picture of the table are moving, and which have changed since they were read."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache

import cv2
import numpy as np

from vision.reading.pose import Array, Pose, xy
from vision.watching.sketch import CELL, Sketch, in_pixels, warp
from vision.watching.thresholds import MOTION

Box = tuple[int, int, int, int]  # left, top, right, bottom


@dataclass(frozen=True)
class Changes:
    """One frame's masks. What is `ready` has changed, has come to rest, and is not being read."""

    moving: Array
    changed: Array
    ready: Array
    regardless: bool = False  # of motion

    def is_moving(self, pose: Pose, margin: float = 0) -> bool:
        return touches(self.moving, pose, margin)

    def is_changed(self, pose: Pose, margin: float = 0) -> bool:
        return touches(self.changed, pose, margin)

    def is_ready(self, pose: Pose, margin: float = 0) -> bool:
        return touches(self.ready, pose, margin)


class Motion:
    """Works on pictures in which a tile is about `width` pixels wide. Poses are in those pixels."""

    def __init__(self, picture: Array, width: float) -> None:
        self.width = width
        self.now = self._read = Sketch.of(picture, width)
        self.threshold = MOTION.faintest_detail
        self._none: Array = np.zeros(self.now.tone.shape[:2], np.uint8)
        self.forced, self._being_read = ~self._none, self._none
        self._unread = self.forced  # what has changed, and is not being read
        self._before_reading: tuple[Sketch, Array] | None = None
        self._last_moved, self._last_stirred = np.full((2, *self._none.shape), -np.inf)
        self.changes = Changes(self._none, self.forced, self._none)  # One frame cannot show what is at rest.

    def update(self, picture: Array, time: float) -> Array | None:
        """Take the next picture. Returns the camera's own movement, as an affine matrix, if it moved."""
        before, now = self.now, Sketch.of(picture, self.width)
        self.now, self.threshold = now, MOTION.faintest_detail + 2.5 * min(now.noise(before), 4)
        moved = now.pixels_unlike(before, self.threshold)
        shake = self._shake(before, moved)
        if shake is not None:
            before, self._read = before.warped(shake), self._read.warped(shake)
            self.forced, self._being_read = (warp(m, shake, CELL) for m in (self.forced, self._being_read))
            if self._before_reading:
                read, forced = self._before_reading
                self._before_reading = read.warped(shake), warp(forced, shake, CELL)
            moved = now.pixels_unlike(before, self.threshold)
        moving = now.grown(now.crowded(moved), MOTION.reach)
        stirring = cv2.bitwise_or(
            moving, now.patches_unlike(before)
        )  # A blurred sleeve has no fine contrast.
        for mask, times in ((moving, self._last_moved), (stirring, self._last_stirred)):
            if cv2.countNonZero(mask):
                times[mask > 0] = time
        self._unread = changed = now.unlike(self._read, self.threshold) | self.forced
        self.changes = Changes(moving, changed | self._being_read, self._at_rest(changed, stirring, time))
        return shake

    def _at_rest(self, changed: Array, stirring: Array, time: float) -> Array:
        if not cv2.countNonZero(changed):
            return changed
        ready: Array = changed * (self._last_moved <= time - MOTION.rest)
        if cv2.countNonZero(ready) and cv2.countNonZero(stirring):
            count, labels = cv2.connectedComponents(self.now.grown(changed, 0.25))
            parts = np.asarray(labels, np.int32)
            restless = np.zeros(count, bool)
            restless[parts[stirring > 0]] = True
            ready *= ~restless.take(parts) | self.quiet_since(time - MOTION.rest_beside_motion)
        return ready

    def quiet_since(self, time: float) -> Array:
        return np.asarray(self._last_stirred <= time)

    def _shake(self, before: Sketch, moved: Array) -> Array | None:
        """Fitted only to detail that was at rest when last read, so that an arm cannot drag it along."""
        if cv2.countNonZero(moved) < 20:
            return None
        faintest = (2.5 + 5 * MOTION.slack) * self.threshold
        anchors = cv2.threshold(cv2.subtract(before.high, before.low), faintest, 255, cv2.THRESH_BINARY)[1]
        unread = before.grown(cv2.subtract(self.changes.changed, self.forced), 0.4)
        anchors = cv2.subtract(anchors, in_pixels(unread, anchors))
        near = np.ones((int(0.6 * self.width) | 1,) * 2, np.uint8)
        total = cv2.countNonZero(anchors)
        lost = cv2.countNonZero(cv2.bitwise_and(cv2.dilate(moved, near), anchors))
        if total < 30 or lost < 0.4 * total:
            return None
        points = np.argwhere(anchors)[:: max(1, total // 120), ::-1].astype(np.float32)
        found, status, _ = cv2.calcOpticalFlowPyrLK(
            before.detail, self.now.detail, points, points.copy(), winSize=(21, 21), maxLevel=3
        )
        kept = np.flatnonzero(status)
        if len(kept) < 12:
            return None
        shake, _ = cv2.estimateAffinePartial2D(points[kept], found[kept], ransacReprojThreshold=1)
        if shake is None or not 0.85 < np.hypot(*shake[0, :2]) < 1.18:
            return None
        left = self.now.pixels_unlike(before.warped(shake), self.threshold)
        still_lost = cv2.countNonZero(cv2.dilate(left, near) & warp(anchors, shake))
        # A pushed layout can hold all the anchors, and then the cloth shows that the camera stood still.
        better = cv2.countNonZero(left) < cv2.countNonZero(moved)
        return np.asarray(shake) if better and still_lost < 0.5 * lost else None

    def give_up_on_rest(self, *, everywhere: bool) -> None:
        """Read the picture as it is, for a still, or a camera that never rests."""
        changed = self.changes.changed
        self.changes = Changes(self._none, changed, ~self._none if everywhere else changed, True)

    def hold_back(self, cells: Array) -> None:
        """Leave these unread in this picture."""
        self.changes = replace(self.changes, ready=cv2.subtract(self.changes.ready, cells))

    def begin_reading(self) -> Array:
        """Take what is at rest in this picture as read. Returns the changes that this leaves out."""
        changes = self.changes
        done = cv2.subtract(self.now.grown(changes.ready, 0.5), changes.moving)
        self._before_reading = self._read, self.forced
        self._read = self._read.patched(self.now, done)
        self.forced, self._being_read = cv2.subtract(self.forced, done), changes.changed & done
        self.changes = replace(changes, ready=self._none)
        self._unread = cv2.subtract(changes.changed, done)
        return self._unread

    def end_reading(self) -> None:
        self._being_read, self._before_reading = self._none, None
        self.changes = replace(self.changes, changed=self._unread)

    def cancel_reading(self) -> None:
        """What was being read counts as changed again from the next picture on."""
        if self._before_reading:
            self._read, forced = self._before_reading
            self.read_again(cells=forced)
        self._being_read, self._before_reading = self._none, None

    def read_again(self, poses: Iterable[Pose] = (), cells: Array | None = None) -> None:
        self.forced = paint(self.forced if cells is None else self.forced | cells, poses)


def paint(cells: Array, poses: Iterable[Pose]) -> Array:
    """A copy of the mask with these faces added."""
    cells = cells.copy()
    for pose in poses:
        cv2.fillConvexPoly(cells, pose.resized(1 / CELL).corners.round().astype(np.int32), (255,))
    return cells


def touches(cells: Array, pose: Pose, margin: float = 0) -> bool:
    """Whether the mask has a cell on the face, or within `margin` widths of it."""
    window, face = _footprint(pose, margin, cells.shape)
    return bool(face.size and cv2.countNonZero(cv2.bitwise_and(cells[window], face)))


@lru_cache(maxsize=1024)  # Most tiles lie still, and are asked about in every frame.
def _footprint(pose: Pose, margin: float, shape: tuple[int, int]) -> tuple[tuple[slice, slice], Array]:
    corners = pose.grown(margin).resized(1 / CELL).corners
    left, top, columns, rows = cv2.boundingRect(corners)
    left, right = (min(max(x, 0), shape[1]) for x in (left, left + columns + 1))
    top, bottom = (min(max(y, 0), shape[0]) for y in (top, top + rows + 1))
    face = np.zeros((bottom - top, right - left), np.uint8)
    if face.size:
        cv2.fillConvexPoly(face, (corners - xy(complex(left, top))).round().astype(np.int32), (255,))
    return np.s_[top:bottom, left:right], face
