"""The table in colour: how it looks bare, and how it looked in the last few seconds."""

import cmath
from collections.abc import Callable, Iterable

import cv2
import numpy as np

from vision.reading.pose import Array, Pose
from vision.reading.pyramid import colours_at
from vision.watching.motion import Box
from vision.watching.thresholds import BACKDROP

_ON_FACE = np.array([complex(u, v) for u in np.linspace(-0.8, 0.8, 9) for v in (-0.3, -0.1, 0.1, 0.3)])
_BESIDE = (2.2, -2.2, 1.3j, -1.3j)


class Backdrop:
    """Poses are in the small picture's pixels. Colours are divided by the room's light as it changes.

    A shallow copy keeps the table as it was at that frame.
    """

    def __init__(self, picture: Array) -> None:
        self._pictures: list[tuple[float, Array, Array]] = []
        self.light = np.ones(3, np.float32)
        self._ground, self._ground_light = picture.copy(), self.light
        self._ground_time = -np.inf

    def add(self, picture: Array, time: float, shake: Array | None, *, still: bool) -> None:
        if self._pictures:
            now, before = (each[::12, ::12] + np.float32(4) for each in (picture, self._pictures[-1][1]))
            step = np.median((now / before).reshape(-1, 3), axis=0)
            self.light = self.light * step if np.abs(step - 1).max() > 0.015 else self.light
        if shake is not None:  # Two old pictures are enough, and warping them all would cost too much.

            def warp(old: Array) -> Array:
                return cv2.warpAffine(old, shake, picture.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)

            kept = [self._pictures[0], self._pictures[len(self._pictures) // 2]] if self._pictures else []
            self._pictures = [(when, warp(old), light) for when, old, light in kept]
            self._ground = warp(self._ground)
        self._pictures = [*self._pictures, (time, picture, self.light)]
        while len(self._pictures) > 2 and (still or self._pictures[0][0] < time - BACKDROP.remembered):
            del self._pictures[0]

    @property
    def bare(self) -> Array:
        """The table without what came and went, in the light of its last learning."""
        return self._ground

    def learn_ground(self, tiles: Iterable[Pose], quiet_since: Callable[[float], Array]) -> bool:
        """Says whether it was time to."""
        (then, old, _), (time, picture, _) = self._pictures[0], self._pictures[-1]
        if time - self._ground_time < BACKDROP.ground_every or (
            len(self._pictures) > 2 and time - then < BACKDROP.remembered - 1
        ):
            return False
        self._ground_time = time
        if self.light is not self._ground_light:
            self._ground = cv2.transform(self._ground, np.diag(self.light / self._ground_light))
            self._ground_light = self.light
        free = cv2.inRange(cv2.absdiff(old, picture), np.zeros(3), np.full(3, 14.0))
        free = cv2.bitwise_and(free, quiet_since(time - BACKDROP.remembered))
        for pose in tiles:
            cv2.fillConvexPoly(free, pose.grown(0.25).corners.round().astype(np.int32), (0,))
        self._ground = cv2.copyTo(picture, free, self._ground.copy())
        return True

    def colours(self, pose: Pose) -> Array:
        """Samples from all over a tile's face, or its place."""
        return _sample(self._pictures[-1][1], pose, _ON_FACE) / self.light

    def is_ground(self, pose: Pose) -> bool:
        return self.shows(pose, self._under(pose, _ON_FACE))

    def shows(self, pose: Pose, colours: Array) -> bool:
        return self._alike(self.colours(pose), colours)

    def _under(self, pose: Pose, local: Array) -> Array:
        return _sample(self._ground, pose, local) / self._ground_light

    def is_bare(self, pose: Pose, face: Array) -> bool:
        """Whether the place looks like the table, and no longer like the `face` that lay there."""
        # Sorted, since a fine pattern does not line up pixel for pixel after the camera has shaken.
        now, under, face = (
            np.sort(each, axis=0) for each in (self.colours(pose), self._under(pose, _ON_FACE), face)
        )
        # What lay under it may be unknown, or another tile, so the table beside it serves too.
        beside = (np.sort(self._under(pose, _ON_FACE + step), axis=0) for step in _BESIDE)
        limit = 0.6 * _distance(now, face)
        return any(self._alike(now, table) and _distance(now, table) < limit for table in (under, *beside))

    def _alike(self, one: Array, other: Array) -> bool:
        tolerance = 8 / self.light.mean() + 0.08 * one.max(-1)
        return bool((np.abs(one - other).max(-1) < tolerance).mean() > 0.75)

    def oblongs(self, box: Box, width: float, tiles: Iterable[Pose]) -> list[Pose]:
        """Each thing of a tile's size in the box that is neither the table nor one of the tiles."""
        left, top, _, _ = box
        same = cv2.inRange(
            cv2.absdiff(self.now(box), self._ground[_window(box)]), np.zeros(3), np.full(3, 25.0)
        )
        for pose in tiles:
            corners = pose.grown(0.12).moved(1, -complex(left, top)).corners
            cv2.fillConvexPoly(same, corners.round().astype(np.int32), (255,))
        things = cv2.morphologyEx(cv2.bitwise_not(same), cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
        # Shadows and the sides of tiles are thin.
        things = cv2.morphologyEx(
            things, cv2.MORPH_OPEN, np.ones((max(2, round(width * 0.4)),) * 2, np.uint8)
        )
        found = []
        for outline in cv2.findContours(things, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            middle, sides, degrees = cv2.minAreaRect(outline)
            if 1.6 < max(sides) / width < 2.6 and 0.7 < min(sides) / width < 1.5:
                along = cmath.rect(width, np.radians(degrees + 90 * (sides[1] > sides[0])))
                found.append(Pose(complex(*middle) + complex(left, top), along, along * 1j))
        return found

    def recent_past(self, box: Box) -> Array | None:
        """The box as it mostly was a moment ago, in the present light."""
        time, _, light = self._pictures[-1]
        past = [(old, then) for when, old, then in self._pictures if when < time - 0.7]
        if not past:
            return None
        three = (past[0], past[len(past) // 2], past[-1])
        a, b, c = (old[_window(box)] * (light / then) for old, then in three)
        return np.asarray(np.maximum(np.minimum(a, b), np.minimum(np.maximum(a, b), c)))

    def now(self, box: Box) -> Array:
        return self._pictures[-1][1][_window(box)]

    def ground(self, box: Box) -> Array:
        """The bare table, in the present light."""
        return np.asarray(self._ground[_window(box)] * (self.light / self._ground_light))


def _window(box: Box) -> tuple[slice, slice]:
    left, top, right, bottom = box
    return np.s_[top:bottom, left:right]


def _sample(picture: Array, pose: Pose, local: Array) -> Array:
    return colours_at(picture, pose.center + local.real * pose.along + local.imag * pose.across)


def _distance(one: Array, other: Array) -> float:
    return float(np.abs(one - other).mean())
