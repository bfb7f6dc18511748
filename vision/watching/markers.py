"""Small things that are put on trains, and taken off them."""

import math
from collections.abc import Iterator, Mapping, Sequence

import cv2
import numpy as np

from vision.reading.pose import Array, Pose
from vision.watching.backdrop import Backdrop
from vision.watching.motion import Box, Changes
from vision.watching.thresholds import MARKERS
from vision.watching.tracks import Memory
from vision.watching.view import Visibility


def marker_changes(
    backdrop: Backdrop,
    changes: Changes,
    width: float,
    boxes: Sequence[Box],
    tiles: Mapping[Memory, Pose],
    tones: Sequence[Array],
    time: float,
) -> Iterator[tuple[Pose, bool]]:
    """The spot of each marker that came or went, and whether it came, in the small picture."""
    # What a tile's coming or going changed is no marker, nor are the slivers that a shifted hub leaves.
    stirred = []
    for memory, pose in tiles.items():
        if (
            max(memory.since, memory.changed if memory.visibility is Visibility.GONE else -math.inf)
            > time - MARKERS.fresh
        ):
            stirred.append(pose.grown(0.3))
        if memory.nudged > time - MARKERS.kept:
            stirred.append(pose.grown(2))
    small = [change for box in boxes for change in _small_changes(backdrop, box, width, tones)]
    covered = [pose for memory, pose in tiles.items() if memory.visibility is Visibility.COVERED]
    for point, arrived in small if len(small) <= MARKERS.most_at_once else ():
        spot = Pose(point, width / 4, width * 0.5j)
        explained = any(pose.covers(point) for pose in stirred)
        under_arm = any(pose.covers(point, 2) and not pose.covers(point, 0.2) for pose in covered)
        if changes.is_ready(spot) and not (changes.is_moving(spot, 2) or explained or under_arm):
            yield spot, arrived


def _small_changes(
    backdrop: Backdrop, box: Box, width: float, tones: Sequence[Array]
) -> Iterator[tuple[complex, bool]]:
    """Compact things that differ from a moment ago, and have neither the table's colour nor the tiles'."""
    before, now = backdrop.recent_past(box), backdrop.now(box).astype(np.float32)
    if before is None:
        return
    differs = (np.abs(now - before).max(-1) > 22 + 0.1 * before.max(-1)).astype(np.uint8)
    side = max(2, round(width * 0.25))
    differs = cv2.morphologyEx(differs, cv2.MORPH_OPEN, np.ones((side, side), np.uint8))
    count, parts, stats, middles = cv2.connectedComponentsWithStats(differs)
    for part in range(1, count):
        _, _, columns, rows, area = stats[part]
        if MARKERS.areas[0] < area / width**2 < MARKERS.areas[1] and max(columns, rows) < 1.8 * width:
            blob = parts == part
            usual = [backdrop.ground(box)[blob], *tones]
            is_there, was_there = (_is_odd(each[blob], usual) for each in (now, before))
            if is_there != was_there:
                yield complex(*middles[part]) + complex(*box[:2]), is_there


def _is_odd(colours: Array, usual: list[Array]) -> bool:
    """Whether most of the colours are none of the usual ones, even in shadow."""
    distances = []
    for other in usual:
        shade = (colours.sum(-1) / (other.sum(-1) + 1)).clip(0.45, 1)
        distances.append(np.abs(colours - other * shade[:, None]).max(-1))
    return bool((np.min(distances, axis=0) > 10 + 0.08 * colours.max(-1)).mean() > 0.5)
