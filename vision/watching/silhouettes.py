"""The arms in one frame: what is unlike the table, hangs together with the picture's edge, and has moved."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from vision.reading.pose import Array, xy
from vision.watching.thresholds import ARMS

_COMPLEX = np.array([1, 1j])
_RAYS = np.exp(2j * np.pi * np.arange(120) / 120)[:, None] * np.arange(2, 1.2 * ARMS.grid, 1.5)


@dataclass(frozen=True)
class Limb:
    """In the grid's cells. `hand` is the middle of what lies near the `tip`.

    One that seems to run the whole length of another is `merged`: its hand may be anywhere on the way.
    """

    entry: complex
    hand: complex
    tip: complex
    merged: bool

    @property
    def length(self) -> float:
        return abs(self.tip - self.entry)


class Silhouettes:
    """Works on a coarse grid of log colours, and knows nothing of skin. An arm's shadow counts as arm.

    The table is kept twice: as it lies now, and without the hands that have come to rest on it. So a hand
    at rest is no arm, and leaves none behind when it goes.
    """

    def __init__(self, grid: Array, time: float) -> None:
        self._last, self._table, self._beneath = grid, grid.copy(), grid.copy()
        self._moved_at = np.full(grid.shape[:2], time - ARMS.rest)
        self._entries: list[complex] = []

    def shift(self, affine: Array) -> None:
        """Follow the camera."""
        self._last, self._table, self._beneath = (
            cv2.warpAffine(each, affine, each.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
            for each in (self._last, self._table, self._beneath)
        )

    def find(self, grid: Array, time: float, width: float) -> tuple[Array, list[Limb]]:
        """The mask of the arms, and each of them. `width` is a tile's, in cells."""
        light = np.array([*change_of_light(self._table, grid), 0], float)
        known = [self._last, self._table, self._beneath]
        if light.any():
            known = [cv2.add(each, light) for each in known]
        still, as_table, as_beneath = (_alike(grid, each) for each in known)
        self._last, self._table, self._beneath = grid, *known[1:]
        np.putmask(self._moved_at, still == 0, time)
        things = cv2.morphologyEx(cv2.bitwise_not(cv2.max(as_table, as_beneath)), cv2.MORPH_OPEN, _square(3))
        things = cv2.morphologyEx(things, cv2.MORPH_CLOSE, _square(int(ARMS.seam * width) | 1))
        arms, resting, limbs = self._sort_out(things, time, width)
        self._entries = [limb.entry for limb in limbs]

        free = cv2.subtract(still, cv2.dilate(arms, _square(3)))
        cv2.copyTo(grid, cv2.max(free, resting), self._table)
        covered = cv2.max(cv2.dilate(resting, _square(3)), cv2.subtract(as_table, as_beneath))
        covered[self._moved_at < time - ARMS.beneath_kept] = 0
        cv2.copyTo(grid, cv2.subtract(free, covered), self._beneath)
        return arms, limbs

    def _sort_out(self, things: Array, time: float, width: float) -> tuple[Array, Array, list[Limb]]:
        """Of the things that come in from outside: the arms, what is at rest, and the limbs."""
        arms, resting = np.zeros((2, *things.shape), np.uint8)
        limbs: list[Limb] = []
        for outline in _mended(things, width, self._entries):
            if not (cuffs := _cuffs(outline[:, 0], things.shape, width)):
                continue
            thing = cv2.drawContours(np.zeros_like(things), [outline], 0, (255,), cv2.FILLED)
            moved_at = self._moved_at[thing > 0]
            stirred = np.count_nonzero(moved_at > time - ARMS.rest) / len(moved_at)
            if stirred < ARMS.stirring or _is_light(thing, len(moved_at), width):
                resting = cv2.max(resting, thing)
            else:
                arms = cv2.max(arms, thing)
                limbs += _limbs(outline[:, 0] @ _COMPLEX, cuffs, thing, width)
        if limbs:  # What an arm merely adjoins, such as the place of a swept line, must not stay with it.
            np.copyto(resting, arms, where=(self._moved_at < time - ARMS.longest_rest) & (resting == 0))
        return arms, resting, limbs


def grid_of(tone: Array, shape: tuple[int, int]) -> Array:
    """A sketch's tone, at one size whatever the tiles'. `shape` is the full picture's."""
    rows, columns = (max(4, round(side * ARMS.grid / max(shape))) for side in shape)
    return cv2.resize(tone, (columns, rows), interpolation=cv2.INTER_NEAREST_EXACT)


def change_of_light(before: Array, now: Array) -> list[int]:
    """In log levels, for each colour."""
    change = np.subtract(now[3::8, 3::8], before[3::8, 3::8], dtype=np.int16).reshape(-1, 3)
    middle: list[int] = np.sort(change, axis=0)[len(change) // 2].tolist()
    return middle


@cache
def _square(side: int) -> Array:
    return np.ones((side, side), np.uint8)


def _alike(one: Array, other: Array) -> Array:
    return cv2.inRange(cv2.absdiff(one, other), np.zeros(3), np.full(3, ARMS.faintest, float))


def _outlines(things: Array) -> Sequence[Array]:
    return cv2.findContours(things, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]


def _mended(things: Array, width: float, entries: Sequence[complex]) -> Sequence[Array]:
    """The outlines, once each forearm that stops short of the picture's edge has been drawn on to it.

    A sleeve may have the table's colour, and skin that of the rack or the resting hand that it passes over.
    A long gap is bridged only towards one of the `entries` of the frame before.
    """
    outlines, mended = _outlines(things), False
    corner = np.array(things.shape[::-1]) - 1
    for outline in outlines:
        points, area = outline[:, 0], cv2.contourArea(outline)
        if area < ARMS.least_area * width**2 or (points % corner == 0).any():
            continue
        way, middle = cv2.fitLine(outline, cv2.DIST_L2, 0, 0.01, 0.01).reshape(2, 2)
        along = (points - middle) @ way
        if np.ptp(along) ** 2 < 2 * area:  # A fist alone points nowhere.
            continue
        ends = (
            middle + way * (along.max() + ARMS.longest_gap * width),
            middle + way * (along.min() - ARMS.longest_gap * width),
        )
        stops = [end for end in ends if (end < 0).any() or (end > corner).any()]
        slants = {entry: (entry - complex(*middle)) / complex(*way) for entry in entries}
        stops = stops or [xy(entry) for entry, z in slants.items() if abs(z.imag) < ARMS.slant * abs(z.real)]
        for stop in stops:
            cv2.polylines(
                things, [np.array([middle, stop], np.int32)], False, (255,), round(ARMS.thinnest * width) + 1
            )
            mended = True
    return _outlines(things) if mended else outlines


def _is_light(thing: Array, area: int, width: float) -> bool:
    """Whether it is too broad for arms, as a lamp's light or a person's shadow is."""
    side = round(ARMS.broadest * width)
    return area > 2 * side**2 and bool(cv2.erode(thing, _square(side), borderValue=(0,)).any())


def _cuffs(outline: Array, shape: tuple[int, ...], width: float) -> list[list[complex]]:
    """Each stretch of the picture's edge that an outline follows for a wrist's breadth."""
    x, y = (outline % (shape[1] - 1, shape[0] - 1)).T
    along = (outline[x * y == 0] @ _COMPLEX).tolist()
    runs: list[list[complex]] = []
    for point in along:
        if not runs or abs(point - runs[-1][-1]) > width:
            runs.append([])
        runs[-1].append(point)
    if len(runs) > 1 and abs(along[0] - along[-1]) <= width:
        runs[0] = runs.pop() + runs[0]
    return [run for run in runs if len(run) >= ARMS.thinnest * width]


def _limbs(outline: Array, cuffs: list[list[complex]], thing: Array, width: float) -> list[Limb]:
    """Arms that touch or cross are each taken to be straight, and share out the outline."""
    parts, middles = [outline], [cuff[len(cuff) // 2] for cuff in cuffs]
    if len(cuffs) > 1:
        apart = np.array([distance_to(outline, each, _farthest_in_line(each, thing)) for each in middles])
        parts = [outline[each <= apart.min(0) + width / 2] for each in apart]
    limbs = []
    for entry, cuff, part in zip(middles, cuffs, parts, strict=True):
        if not len(part):
            continue
        tip = complex(part[np.abs(part - entry).argmax()])
        back = np.abs(part - tip) / (ARMS.hand * width)
        hand, wrist = _middle(part[back < 1]), part[(back > 1.2) & (back < 2.2)]
        merged = any(abs(other - tip) < ARMS.stride * width for other in middles if other != entry)
        if len(wrist) and len(cuff) > ARMS.widest * width and abs(tip - entry) > ARMS.broadest * width:
            # Something else lies against the sleeve, so the forearm's own line says where it comes in.
            aside = ((np.array(cuff) - hand) * (_middle(wrist) - hand).conjugate()).imag
            limbs.append(Limb(cuff[np.abs(aside).argmin()], hand, tip, merged))
        else:
            limbs.append(Limb(entry, hand, tip, merged))
    return limbs


def _middle(points: Array) -> complex:
    return complex(points.sum()) / len(points)


def _farthest_in_line(entry: complex, thing: Array) -> complex:
    points = (entry + _RAYS).astype(np.complex64).view(np.float32).reshape(*_RAYS.shape, 2)
    inside = cv2.remap(thing, points, None, cv2.INTER_NEAREST)  # type: ignore[call-overload]
    # A ray may cross a notch, where a sleeve has the table's colour, but not much bare table.
    gains = np.where(inside, 1, -2).cumsum(1)
    return entry + complex(_RAYS.flat[gains.argmax()])


def distance_to(points: Array | complex, start: complex, end: complex) -> Array:
    """From each point to the straight stretch between two others."""
    span = end - start or 1e-6
    local = (np.asarray(points) - start) / span
    return np.asarray(np.abs(local - local.real.clip(0, 1)) * abs(span))
