"""The last few seconds in colour: what lay under a tile, and what small things came or went."""

from collections import deque
from dataclasses import dataclass

import cv2
import numpy as np

from vision.pose import Array, Pose

_REMEMBERED = 3.6  # seconds
_ON_FACE = np.array([complex(u, v) for u in np.linspace(-0.8, 0.8, 9) for v in (-0.3, -0.1, 0.1, 0.3)])
_AROUND = np.array([complex(u, v) for u in np.linspace(-1.7, 1.7, 9) for v in (-1.2, 1.2)])
_AROUND = np.concatenate([_AROUND, [complex(u, v) for u in (-1.7, 1.7) for v in (-0.6, 0, 0.6)]])
_MARKER_AREAS = (0.16, 1.3)  # in squares of a tile's width


@dataclass(frozen=True, eq=False)
class Imprint:
    """Colours sampled where a tile lies: of its face, and of the table as it would look without it."""

    face: Array
    tables: tuple[Array, ...]


class Backdrop:
    """Poses are in the small picture's pixels. Colours are divided by the room's light as it changes."""

    def __init__(self) -> None:
        self._pictures: deque[tuple[float, Array, Array]] = deque(maxlen=24)
        self._light = np.ones(3, np.float32)

    def add(self, picture: Array, time: float, shake: Array | None, *, still: bool) -> None:
        if self._pictures:
            ratios = (picture[::12, ::12] + np.float32(4)) / (
                self._pictures[-1][1][::12, ::12] + np.float32(4)
            )
            step = np.median(ratios.reshape(-1, 3), axis=0)
            self._light = self._light * step if np.abs(step - 1).max() > 0.015 else self._light
        if shake is not None:  # Two old pictures are enough, and warping them all would cost too much.
            size = picture.shape[1::-1]
            kept = [self._pictures[0], self._pictures[len(self._pictures) // 2]] if self._pictures else []
            self._pictures.clear()
            for when, old, light in kept:
                self._pictures.append(
                    (when, cv2.warpAffine(old, shake, size, borderMode=cv2.BORDER_REPLICATE), light)
                )
        self._pictures.append((time, picture, self._light))
        while len(self._pictures) > 2 and (still or self._pictures[0][0] < time - _REMEMBERED):
            self._pictures.popleft()

    def _colours(self, points: Array, index: int = -1) -> Array:
        _, picture, light = self._pictures[index]
        rows = np.clip(points.imag.round().astype(int), 0, picture.shape[0] - 1)
        columns = np.clip(points.real.round().astype(int), 0, picture.shape[1] - 1)
        colours: Array = picture[rows, columns] / light
        return colours

    def imprint(self, pose: Pose, others: list[Pose], earlier: Imprint | None = None) -> Imprint:
        """`earlier` is the same tile's, if it has not moved since."""
        points = _points(pose, _ON_FACE)
        face = self._colours(points)
        if earlier is not None:
            return Imprint(face, earlier.tables)
        past = [self._colours(points, index) for index in range(len(self._pictures) - 1)]
        unlike = [colours for colours in past if not self._alike(colours, face)]
        tables = [np.median(unlike, axis=0)] if unlike else []
        around = _points(pose, _AROUND)
        for other in others:
            if abs(other.center - pose.center) < 4 * pose.width:
                local = other.local(around)
                around = around[(np.abs(local.real) > 1.3) | (np.abs(local.imag) > 0.8)]
        if len(around) >= 6:
            tables.append(np.median(self._colours(around), axis=0))
        return Imprint(face, tuple(tables))

    def is_bare(self, pose: Pose, imprint: Imprint) -> bool:
        now = self._colours(_points(pose, _ON_FACE))
        if any(self._alike(now, table) for table in imprint.tables):
            return min(_distance(now, table) for table in imprint.tables) < 0.7 * _distance(now, imprint.face)
        return False

    def _alike(self, one: Array, other: Array) -> bool:
        tolerance = 9 / self._light.mean() + 0.13 * one.max(-1)
        return bool((np.abs(one - other).max(-1) < tolerance).mean() > 0.8)

    def small_changes(self, box: tuple[int, int, int, int], width: float) -> list[tuple[complex, bool]]:
        """Each compact thing in the box that differs from a moment ago, and whether it arrived or left."""
        left, top, right, bottom = box
        time, picture, light = self._pictures[-1]
        past = [(old, then) for when, old, then in self._pictures if when < time - 0.7]
        if not past:
            return []
        window = np.s_[top:bottom, left:right]
        three = (past[0], past[len(past) // 2], past[-1])
        a, b, c = (old[window] * (light / then) for old, then in three)
        before, now = (
            np.maximum(np.minimum(a, b), np.minimum(np.maximum(a, b), c)),
            picture[window].astype(np.float32),
        )
        differs = (np.abs(now - before).max(-1) > 22 + 0.1 * before.max(-1)).astype(np.uint8)
        side = max(2, round(width * 0.25))
        differs = cv2.morphologyEx(differs, cv2.MORPH_OPEN, np.ones((side, side), np.uint8))
        count, parts, stats, middles = cv2.connectedComponentsWithStats(differs)
        changes = []
        for part in range(1, count):
            _, _, columns, rows, area = stats[part]
            if _MARKER_AREAS[0] < area / width**2 < _MARKER_AREAS[1] and max(columns, rows) < 1.8 * width:
                blob = parts == part
                near = cv2.dilate(blob.astype(np.uint8), np.ones((int(width * 1.2) | 1,) * 2, np.uint8)) > 0
                surround = before[near & (differs == 0)]
                if len(surround):
                    arrived = _oddness(now[blob], surround) > _oddness(before[blob], surround)
                    changes.append((complex(*middles[part]) + complex(left, top), arrived))
        return changes


def _points(pose: Pose, local: Array) -> Array:
    points: Array = pose.center + local.real * pose.along + local.imag * pose.across
    return points


def _distance(one: Array, other: Array) -> float:
    return float(np.abs(one - other).mean())


def _oddness(colours: Array, surround: Array) -> float:
    """How far the middling colour is from the nearest fifth of those around it."""
    return float(np.quantile(np.abs(surround - np.median(colours, axis=0)).max(-1), 0.2))
