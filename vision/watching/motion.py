"""Which parts of a small picture of the table are moving, and which have changed since they were read."""

from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np

from vision.reading.pose import Array, Pose, xy

_LOG = (np.log1p(np.arange(256) / 25) * 60).astype(np.uint8)
_NEIGHBOURS = np.ones((3, 3), np.uint8)
# How much a pixel's range is widened each way: pips and thin lines flicker when the camera trembles.
_SLACK = 0.7
_FAINTEST_CHANGE = 8
_FAINTEST_PATCH = 15
_REST = 0.15  # seconds without motion after which a change is read
_REST_BESIDE_MOTION = 0.55  # the same for one that adjoins motion, which is most often a forearm

Box = tuple[int, int, int, int]  # left, top, right, bottom


@dataclass
class _Detail:
    """Fine contrast, which a change of light leaves alone, with its range over each pixel's neighbours."""

    value: Array
    low: Array
    high: Array

    @classmethod
    def of(cls, value: Array) -> "_Detail":
        low, high = cv2.erode(value, _NEIGHBOURS), cv2.dilate(value, _NEIGHBOURS)
        near, far = 1 + _SLACK, -_SLACK
        return cls(value, cv2.addWeighted(low, near, high, far, 0), cv2.addWeighted(high, near, low, far, 0))

    def differs(self, other: "_Detail", threshold: float) -> Array:
        """A mask of changes. A shift of one pixel is none."""
        above = cv2.max(cv2.subtract(self.value, other.high), cv2.subtract(other.value, self.high))
        below = cv2.max(cv2.subtract(self.low, other.value), cv2.subtract(other.low, self.value))
        return cv2.bitwise_not(cv2.inRange(cv2.max(above, below), np.zeros(3), np.full(3, threshold)))


class Motion:
    """Works on pictures in which a tile is about `width` pixels wide. Poses and boxes are in those pixels."""

    def __init__(self, picture: Array, width: float) -> None:
        self.width = width
        self._span = int(width) | 1
        self._shape = picture.shape[:2]
        self._now, self._tone = self._detail(picture)
        self._read, self._read_tone = _Detail.of(self._now.value.copy()), self._tone.copy()
        self.last_moved = np.full(self._shape, -np.inf)
        self._forced: Array = np.full(self._shape, 255, np.uint8)
        self._moving = np.zeros(self._shape, np.uint8)
        self._changed: Array = self._forced.copy()
        self._ready = self._forced.copy()

    def _detail(self, picture: Array) -> tuple[_Detail, Array]:
        """Fine contrast, and the mean colour over a tile's width that it is measured against."""
        log = cv2.LUT(picture, _LOG)
        tone = cv2.blur(log, (self._span, self._span))
        return _Detail.of(cv2.addWeighted(log, 1, tone, -1, 128)), tone

    def _patches(self) -> Array:
        """Where the colour changed by more than the room's light. On a busy cloth, pips are lost."""
        light = np.median(
            (self._tone[::16, ::16] - self._read_tone[::16, ::16].astype(float)).reshape(-1, 3), axis=0
        )
        change = cv2.addWeighted(self._tone, 1, self._read_tone, -1, 128)
        return cv2.bitwise_not(
            cv2.inRange(change, light + 128 - _FAINTEST_PATCH, light + 128 + _FAINTEST_PATCH)
        )

    def update(self, picture: Array, time: float, *, still: bool) -> Array | None:
        """Take the next picture. Returns the camera's own movement, as an affine matrix, if it moved."""
        before = self._now
        self._now, self._tone = self._detail(picture)
        noise = float(np.median(cv2.absdiff(before.value[::7, ::7], self._now.value[::7, ::7])))
        threshold = _FAINTEST_CHANGE + 2.5 * min(noise, 4)
        moved = self._now.differs(before, threshold)
        shake = self._shake(before, moved, threshold)
        if shake is not None:
            self._read = _Detail.of(self._warp(self._read.value, shake))
            self._read_tone = self._warp(self._read_tone, shake)
            self._forced = self._warp(self._forced, shake)
            moved = self._now.differs(_Detail.of(self._warp(before.value, shake)), threshold)
        self._moving = np.zeros_like(moved) if still else self._grown(self._dense(moved), 0.7)
        self._changed = self._dense(self._now.differs(self._read, threshold)) | self._patches() | self._forced
        if cv2.countNonZero(self._moving):
            self.last_moved[self._moving > 0] = time
        self._ready = self._changed if still else self._at_rest(time)
        return shake

    def _dense(self, mask: Array) -> Array:
        """Without the lone pixels that noise lights up."""
        if not cv2.countNonZero(mask):
            return mask
        crowd = cv2.blur(mask, (self._span, self._span))
        return cv2.bitwise_and(
            mask, cv2.threshold(crowd, 255 * 2.5 / self._span**2, 255, cv2.THRESH_BINARY)[1]
        )

    def _grown(self, mask: Array, widths: float) -> Array:
        side = int(2 * widths * self.width) | 1
        return cv2.dilate(mask, np.ones((side, side), np.uint8))

    def _at_rest(self, time: float) -> Array:
        if not cv2.countNonZero(self._changed):
            return self._changed
        ready = self._changed * (self.last_moved <= time - _REST)
        if cv2.countNonZero(ready) and cv2.countNonZero(self._moving):
            count, labels = cv2.connectedComponents(self._grown(self._changed, 0.25))
            parts = np.asarray(labels, np.int32)
            restless = np.zeros(count, bool)
            restless[parts[self._moving > 0]] = True
            ready *= ~restless[parts] | (self.last_moved <= time - _REST_BESIDE_MOTION)
        at_rest: Array = ready
        return at_rest

    def _warp(self, image: Array, shake: Array) -> Array:
        return cv2.warpAffine(image, shake, self._shape[::-1], borderMode=cv2.BORDER_REPLICATE)

    def _shake(self, before: _Detail, moved: Array, threshold: float) -> Array | None:
        """Fitted only to detail that was at rest when last read, so that an arm cannot drag it along."""
        if cv2.countNonZero(moved) < 20:
            return None
        contrast = cv2.cvtColor(cv2.subtract(before.high, before.low), cv2.COLOR_BGR2GRAY)
        anchors: Array = cv2.threshold(contrast, (2.5 + 5 * _SLACK) * threshold, 255, cv2.THRESH_BINARY)[1]
        anchors = cv2.subtract(anchors, self._grown(cv2.subtract(self._changed, self._forced), 0.4))
        total = cv2.countNonZero(anchors)
        lost = cv2.countNonZero(self._grown(moved, 0.3) & anchors)
        if total < 30 or lost < 0.4 * total:
            return None
        old, new = (cv2.cvtColor(detail.value, cv2.COLOR_BGR2GRAY) for detail in (before, self._now))
        points = np.argwhere(anchors)[:: max(1, total // 120), ::-1].astype(np.float32)
        found, status, _ = cv2.calcOpticalFlowPyrLK(
            old, new, points, points.copy(), winSize=(21, 21), maxLevel=3
        )
        kept = np.flatnonzero(status)
        if len(kept) < 12:
            return None
        shake, _ = cv2.estimateAffinePartial2D(points[kept], found[kept], ransacReprojThreshold=1)
        if shake is None or not 0.85 < np.hypot(*shake[0, :2]) < 1.18:
            return None
        left = self._now.differs(_Detail.of(self._warp(before.value, shake)), threshold)
        still_lost = np.count_nonzero(self._grown(left, 0.3) & self._warp(anchors, shake))
        return np.asarray(shake) if still_lost < 0.5 * lost else None

    def regions(self) -> list[Box]:
        """Boxes around the changes that have come to rest."""
        if not cv2.countNonZero(self._ready):
            return []
        parts, _ = cv2.findContours(self._grown(self._ready, 2.2), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        boxes = [(x, y, x + w, y + h) for x, y, w, h in map(cv2.boundingRect, parts)]
        if len(boxes) > 6:  # One large look is cheaper than many small ones.
            left, top, right, bottom = zip(*boxes, strict=True)
            return [(min(left), min(top), max(right), max(bottom))]
        return boxes

    def mark_read(self) -> None:
        """Take what is at rest in this picture as read."""
        done = cv2.subtract(self._grown(self._ready, 0.5), self._moving)
        self._read = _Detail.of(cv2.copyTo(self._now.value, done, self._read.value))
        cv2.copyTo(self._tone, done, self._read_tone)
        self._forced = cv2.subtract(self._forced, done)
        self._changed = cv2.subtract(self._changed, done)

    def read_again(self, poses: Iterable[Pose]) -> None:
        for pose in poses:
            cv2.fillConvexPoly(self._forced, pose.corners.round().astype(np.int32), (255,))

    def wait(self) -> None:
        """Read nothing in this picture."""
        self._ready = np.zeros(self._shape, np.uint8)

    def give_up_on_rest(self) -> None:
        """Read the whole picture as it is, for a still, or a camera that never rests."""
        self._moving[:] = 0
        self._ready = np.full(self._shape, 255, np.uint8)

    def is_moving(self, pose: Pose, margin: float = 0) -> bool:
        return self._touches(self._moving, pose, margin)

    def is_changed(self, pose: Pose, margin: float = 0) -> bool:
        return self._touches(self._changed, pose, margin)

    def is_ready(self, pose: Pose, margin: float = 0) -> bool:
        return self._touches(self._ready, pose, margin)

    def _touches(self, mask: Array, pose: Pose, margin: float) -> bool:
        """Whether the mask has a pixel on the face, or within `margin` widths of it."""
        corners = pose.grown(margin).corners
        left, top, columns, rows = cv2.boundingRect(corners)
        window = mask[max(top, 0) : max(top + rows, 0), max(left, 0) : max(left + columns, 0)]
        if not window.size or not cv2.countNonZero(window):
            return False
        face: Array = np.zeros_like(window)
        cv2.fillConvexPoly(
            face, (corners - xy(complex(max(left, 0), max(top, 0)))).round().astype(np.int32), (255,)
        )
        return bool((face & window).any())
