"""Proposes poses, has them judged, and keeps the set that explains the picture best."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations
from statistics import median

from vision.encoding import Kind
from vision.finder import Peak, Peaks
from vision.judge import Judge, Verdict
from vision.packing import Packing, clash
from vision.pose import Pose
from vision.pyramid import Pyramid

_MOST_POSES = 900  # bounds the time spent on a picture of polka dots
_STRONG_PEAK = 0.3
_LIKELY_HALF = 0.2
_FIRM = 0.9
_ROUNDS = 3


@dataclass(frozen=True)
class Choice:
    """A verdict that was kept. `margin` is the log odds by which it beat the next best explanation."""

    verdict: Verdict
    margin: float


class Search:
    """One picture's candidates. Feed it the finder's peaks, at as many scales as it takes."""

    def __init__(self, judge: Judge, pyramid: Pyramid) -> None:
        self._judge, self._pyramid = judge, pyramid
        self._tried: list[Pose] = []
        self._tile_peaks: list[Peak] = []
        self._worths: list[float] = []
        self.halves: list[Peak] = []
        self.verdicts: list[Verdict] = []
        self._packing = Packing([], [])

    def add(self, peaks: Peaks) -> None:
        self._tile_peaks = _by_heat(self._tile_peaks + peaks.tiles)
        self.halves = _distinct(_by_heat(self.halves + peaks.halves))
        self.consider(peak.pose for peak in self._tile_peaks if peak.heat >= _STRONG_PEAK)
        firm = self.firm()
        self.consider(peak.pose for peak in self._tile_peaks if not any(clash(peak.pose, f) for f in firm))

    def complete(self) -> None:
        """Try other pairings wherever a half is left over or a tile is in doubt."""
        for _ in range(_ROUNDS):
            if not self.consider(self._pairings()):
                break

    def consider(self, poses: Iterable[Pose]) -> bool:
        """Judge those of the poses that are new, and choose again. Says whether any was new."""
        start = len(self._tried)
        for pose in poses:
            if len(self._tried) < _MOST_POSES and not any(pose.same_place(old) for old in self._tried):
                self._tried.append(pose)
        if len(self._tried) == start:
            return False
        for verdict in self._judge.examine(self._pyramid, self._tried[start:]):
            twin = next((i for i, old in enumerate(self.verdicts) if verdict.pose.same_place(old.pose)), None)
            if twin is None:
                self.verdicts.append(verdict)
            elif verdict.tile > self.verdicts[twin].tile + 0.05:
                self.verdicts[twin] = verdict
        widths = [verdict.pose.width for verdict in self.verdicts if verdict.kinds[Kind.FACE] > _FIRM]
        usual = median(widths) if len(widths) > 1 else None
        self._worths = [self._worth(verdict, usual) for verdict in self.verdicts]
        self._packing = Packing([verdict.pose for verdict in self.verdicts], self._worths)
        return True

    def kept(self) -> list[Verdict]:
        return [self.verdicts[index] for index in self._packing.chosen]

    def choices(self) -> list[Choice]:
        return [Choice(self.verdicts[index], self._packing.margin(index)) for index in self._packing.chosen]

    def firm(self) -> list[Pose]:
        """The face-up tiles that are beyond doubt."""
        chosen = ((self.verdicts[index], self._worths[index]) for index in self._packing.chosen)
        return [verdict.pose for verdict, worth in chosen if verdict.kinds[Kind.FACE] > _FIRM and worth > 3]

    def near_misses(self) -> list[Verdict]:
        """Candidates that lost to nothing but their own weakness."""
        kept = self.kept()
        close = (v for v, worth in zip(self.verdicts, self._worths, strict=True) if -2 < worth <= 0)
        return [verdict for verdict in close if not any(clash(verdict.pose, k.pose) for k in kept)]

    def loose_halves(self, explained: list[Pose]) -> list[Peak]:
        likely = (half for half in self.halves if half.heat > _LIKELY_HALF)
        return [half for half in likely if not any(_explains(pose, half) for pose in explained)]

    def _worth(self, verdict: Verdict, usual_width: float | None) -> float:
        """Log odds that this is a tile. Real halves are worth covering even if they seem wrongly paired."""
        kinds, pose = verdict.kinds, verdict.pose
        real = verdict.tile + 0.002 * kinds[Kind.STRADDLE]
        worth = math.log((real + 1e-6) / (kinds[Kind.NOTHING] + 0.002))
        if kinds[Kind.BACK] > kinds[Kind.FACE]:
            return min(worth, 3.0)  # A back never displaces a clear face.
        heats = [_heat_at(self.halves, point, pose.width) for point in pose.halves]
        support = (sum(heats) + _heat_at(self._tile_peaks, pose.center, pose.width)) / 3
        worth += 2 * math.log(min(1, (support + 0.02) / 0.5))
        if usual_width:  # Perspective changes sizes, and two sets may share a table, but seldom by much.
            worth -= 6 * max(0, abs(math.log(pose.width / usual_width)) - 0.35)
        return worth

    def _pairings(self) -> Iterator[Pose]:
        kept = self.kept()
        settled = [verdict.pose for verdict in kept if verdict.tile > _FIRM]
        loose = self.loose_halves(settled)
        if not loose:
            return
        # A divider pins a tile down. Without one, a whole run of tiles may have been paired off by one.
        pinned = [verdict.pose for verdict in kept if verdict.tile > 0.98 and verdict.divider > 0.8]
        for one, other in combinations(self.loose_halves(pinned), 2):
            near = abs(one.pose.center - other.pose.center) < 2 * one.pose.width
            if near and 0.72 < abs(one.pose.local(other.pose.center)) < 1.3:
                yield one.pose.between(one.pose.center, other.pose.center)
        for half in loose:  # Its partner may be blank, or hidden, and so unseen by the finder.
            pose = half.pose
            for step in (pose.along, -pose.along, pose.across, -pose.across) * (half.heat > _STRONG_PEAK):
                if not any(tile.covers(pose.center + step) for tile in pinned):
                    yield pose.between(pose.center, pose.center + step)


def _by_heat(peaks: list[Peak]) -> list[Peak]:
    return sorted(peaks, key=lambda peak: -peak.heat)[:_MOST_POSES]


def _alike(one: float, other: float) -> bool:
    return 0.62 < one / other < 1.6


def _distinct(peaks: list[Peak]) -> list[Peak]:
    """Two scales may see the same half."""
    kept: list[Peak] = []
    for peak in peaks:
        if not _heat_at(kept, peak.pose.center, peak.pose.width):
            kept.append(peak)
    return kept


def _heat_at(peaks: list[Peak], point: complex, width: float) -> float:
    """The peaks are sorted by heat, so the first that is near is the hottest."""
    near = (peak for peak in peaks if abs(peak.pose.center - point) < 0.42 * width)
    return next((peak.heat for peak in near if _alike(peak.pose.width, width)), 0.0)


def _explains(tile: Pose, half: Peak) -> bool:
    return abs(tile.center - half.pose.center) < 2 * tile.width and tile.covers(half.pose.center, 0.05)
