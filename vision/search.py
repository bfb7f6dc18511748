"""Proposes poses, has them judged, and keeps the set that explains the picture best."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, product

import numpy as np

from vision.encoding import HIDDEN, Kind
from vision.finder import Peak, Peaks
from vision.judge import Judge, Verdict, same_tone, tones
from vision.packing import Packing, clash
from vision.pose import Array, Pose
from vision.pyramid import Pyramid
from vision.reading import Look

_MOST_POSES = 900  # bounds the time spent on a picture of polka dots
_MOST_WEAK = 20
_STRONG_PEAK = 0.42
_CLEAR_HALF = 0.65
_FAIR_PEAK = 0.25
_FULL_SUPPORT = 0.45
_ODD_COLOUR = 3.5
_NO_COMPANY = 1.5
_LIKELY_HALF = 0.2
_FIRM = 0.9
_ROUNDS = 4


@dataclass(frozen=True)
class Choice:
    """A verdict that was kept. `margin` is the log odds by which it beat the next best explanation."""

    verdict: Verdict
    margin: float


class Search:
    """One picture's candidates. Feed it the finder's peaks, at as many scales as it takes.

    `fixed` are tiles that are already known: nothing is looked for where they lie. `look` is their set's.
    """

    def __init__(self, judge: Judge, pyramid: Pyramid, fixed: Sequence[Pose], look: Look) -> None:
        self._judge, self._pyramid, self._fixed = judge, pyramid, fixed
        self.look = self._earlier = look
        self._tones = np.array(look.tones)
        self._alike: set[bytes] = set()
        self._final: dict[Verdict, float] = {}
        self._tried: list[Pose] = []
        self._tile_peaks: list[Peak] = []
        self._worths: list[float] = []
        self._clear: list[Verdict] = []
        self._known = list(fixed)
        self._supports: dict[Pose, float] = {}
        self._colours: dict[Peak, Array] = {}
        self.halves: list[Peak] = []
        self.verdicts: list[Verdict] = []
        self._packing = Packing([], [])

    def begin(self, peaks: Peaks, seeds: Sequence[Pose] = ()) -> None:
        """Judge the strong peaks alone: once some tiles are clear, their size rules out most of the rest."""
        self._supports.clear()
        self._tile_peaks = _by_heat(self._tile_peaks + peaks.tiles)
        halves = [half for half in peaks.halves if not any(_explains(tile, half) for tile in self._fixed)]
        self.halves = _distinct(_by_heat(self.halves + halves))
        self.consider([*_spread(peak.pose for peak in self._tile_peaks if peak.heat >= _STRONG_PEAK), *seeds])

    def add(self, peaks: Peaks, seeds: Sequence[Pose] = ()) -> None:
        self.begin(peaks, seeds)
        untried = self._tile_peaks
        for faintest, apart in ((_FAIR_PEAK, True), (0, True), (0, False)):
            settled = self._settled()
            untried = [peak for peak in untried if not any(clash(peak.pose, tile) for tile in settled)]
            free = (peak.pose for peak in untried if peak.heat >= faintest and self.fits(peak.pose.width))
            fresh = (pose for pose in map(self._reshaped, free) if self._is_new(pose))
            some = list(islice(fresh, _MOST_WEAK + len(settled)))
            self.consider(_spread(some) if apart else some)

    def _is_new(self, pose: Pose) -> bool:
        return not any(pose.same_place(old, 0.17) for old in self._tried)

    def fits(self, width: float) -> bool:
        """Whether a tile of this size would be like those that are clear, if any are."""
        widths = self.look.widths
        return not widths or 0.68 * min(widths) < width < 1.45 * max(widths)

    def looks_like_the_set(self, colours: Array) -> bool:
        """Whether one of these colours is that of a clear tile, or no tile is clear."""
        key = colours.tobytes()
        if len(self._tones) and key not in self._alike and any(same_tone(c, self._tones) for c in colours):
            self._alike.add(key)  # Tones are only ever added, so this stays true.
        return not len(self._tones) or key in self._alike

    def complete(self) -> None:
        """Try other pairings wherever a half is left over or a tile is in doubt."""
        for _ in range(_ROUNDS):
            if not (self.consider(self._near_doubts()) or self.consider(self._for_leftovers())):
                break

    def consider(self, poses: Iterable[Pose]) -> bool:
        """Judge those of the poses that are new, and choose again. Says whether any was new."""
        start = len(self._tried)
        for pose in poses:
            new = len(self._tried) < _MOST_POSES and self._is_new(pose)
            if new and not any(clash(pose, tile) for tile in self._fixed):
                self._tried.append(pose)
        if len(self._tried) == start:
            return False
        for verdict in self._judge.examine(self._pyramid, self._tried[start:]):
            twin = next((i for i, old in enumerate(self.verdicts) if verdict.pose.same_place(old.pose)), None)
            if twin is None:
                self.verdicts.append(verdict)
            elif (
                verdict.tile * verdict.legibility > self.verdicts[twin].tile * self.verdicts[twin].legibility
            ):
                self.verdicts[twin] = verdict
        self._clear = [verdict for verdict in self.verdicts if self._is_clear(verdict)]
        self.look = Look(
            self._earlier.widths + tuple(verdict.pose.width for verdict in self._clear),
            self._earlier.tones + tuple(tone for verdict in self._clear for tone in verdict.tones),
            self._earlier.dividers + tuple(verdict.divider for verdict in self._clear),
        )
        self._tones = np.array(self.look.tones)
        clear = set(self._clear)
        self._final = {verdict: worth for verdict, worth in self._final.items() if verdict in clear}
        self._worths = [self._final.get(verdict) or self._worth(verdict) for verdict in self.verdicts]
        if len(clear) > 5:  # With this much company, more of it changes nothing for a clear tile.
            self._final = {
                v: worth for v, worth in zip(self.verdicts, self._worths, strict=True) if worth > 5
            }
        self._packing = Packing([verdict.pose for verdict in self.verdicts], self._worths)
        self._known = [*self.firm(), *self._fixed]
        return True

    def kept(self) -> list[Verdict]:
        return [self.verdicts[index] for index in self._packing.chosen]

    def choices(self) -> list[Choice]:
        return [Choice(self.verdicts[index], self._packing.margin(index)) for index in self._packing.chosen]

    def firm(self) -> list[Pose]:
        """The face-up tiles that are beyond doubt."""
        return [verdict.pose for verdict in self.kept() if verdict in self._clear]

    def _settled(self) -> list[Pose]:
        """Clear faces and clear backs."""
        return [v.pose for v in self.kept() if v in self._clear or v.kinds[Kind.BACK] > 0.8]

    def near_misses(self) -> list[Verdict]:
        """Candidates that lost to nothing but their own weakness."""
        kept = self.kept()
        close = (v for v, worth in zip(self.verdicts, self._worths, strict=True) if -2 < worth <= 0)
        return [verdict for verdict in close if not any(clash(verdict.pose, k.pose) for k in kept)]

    def loose_halves(self, explained: list[Pose], faintest: float = _LIKELY_HALF) -> list[Peak]:
        """Peaks of the set's size and colour that none of these tiles accounts for."""
        likely = (half for half in self.halves if half.heat > faintest and self.fits(half.pose.width))
        loose = (half for half in likely if not any(_explains(pose, half) for pose in explained))
        return [
            half for half in loose if half.heat > _CLEAR_HALF or self.looks_like_the_set(self._colour(half))
        ][: 6 * _MOST_WEAK]

    def _colour(self, half: Peak) -> Array:
        if half not in self._colours:
            crop = self._pyramid.crop(half.pose.moved(1, half.pose.along / 2))
            self._colours[half] = tones(crop[None])[0, :1]
        return self._colours[half]

    def _support(self, pose: Pose) -> float:
        """What the finder, which sees more of the surroundings than the judge, makes of the pose."""
        if pose not in self._supports:
            heats = [_heat_at(self.halves, point, pose.width) for point in pose.halves]
            self._supports[pose] = (sum(heats) + _heat_at(self._tile_peaks, pose.center, pose.width)) / 3
        return self._supports[pose]

    def _is_clear(self, verdict: Verdict) -> bool:
        marked = verdict.values.argmax(1).any()  # Blank squares are everywhere, so they prove nothing.
        return (
            bool(marked and verdict.kinds[Kind.FACE] > _FIRM and verdict.legibility > 0.95)
            and self._support(verdict.pose) > 0.25
        )

    def _is_borne_out(self, verdict: Verdict) -> bool:
        """In a run without dividers the finder may misplace a tile that judge and neighbour vouch for."""
        if verdict.plain or verdict.kinds[Kind.FACE] < _FIRM or verdict.legibility < 0.98:
            return False
        pose = verdict.pose
        beside = any(1.3 < abs(other.pose.local(pose.center)) < 2.3 for other in self._clear)
        return beside and self.looks_like_the_set(verdict.tones)

    def _worth(self, verdict: Verdict) -> float:
        """Log odds that this is a tile. Real halves are worth covering even if they seem wrongly paired."""
        kinds, pose = verdict.kinds, verdict.pose
        real = verdict.tile + 0.002 * kinds[Kind.STRADDLE]
        worth = math.log((real + 1e-6) / (kinds[Kind.NOTHING] + 0.002))
        if worth < -2:
            return worth
        support = math.log(min(1, (self._support(pose) + 0.02) / _FULL_SUPPORT))
        if support < -0.1 and self._is_borne_out(verdict):
            support = 0
        if verdict.plain:
            worth = min(worth, 3.0) + 0.5 * support  # It never displaces a clear face.
        else:
            if kinds[Kind.FACE] > 0.98 and verdict.legibility > 0.99 and verdict.values.argmax(1).any():
                support = max(support, -0.8)  # On a busy cloth the finder can overlook what is plain to see.
            worth += 2.5 * support + math.log(verdict.legibility + 1e-6)
            if verdict not in self._clear and not self.looks_like_the_set(verdict.tones):
                worth -= _ODD_COLOUR
            if not self.look.widths:  # With no clear tile in the picture, there may well be none at all.
                worth -= _NO_COMPANY
        others = sorted(
            (*(v.pose for v in self._clear), *self._fixed), key=lambda o: abs(o.center - pose.center)
        )
        if near := list(islice((other for other in others if not clash(other, pose)), 3)):
            # Perspective changes shapes, and two sets may share a table, but seldom by much.
            unlike = min(_unlikeness(pose, other) for other in near)
            worth -= min(9 * max(0, unlike - 0.2), 3 if verdict in self._clear else 9)
        return worth

    def _guide(self, pose: Pose) -> Pose:
        """A clear tile nearby, whose shape is better known than any peak's."""
        nearest = min(self._known, key=lambda tile: abs(tile.center - pose.center), default=pose)
        return nearest if abs(nearest.center - pose.center) < 3.5 * nearest.width else pose

    def _reshaped(self, pose: Pose) -> Pose:
        return self._guide(pose).placed(pose.center, pose.along)

    def _pairs(self, halves: list[Peak], around: list[Peak]) -> Iterator[Pose]:
        """Each of the halves with each of those around that lies next to it."""
        for one, other in product(halves, around):
            middle, way = (one.pose.center + other.pose.center) / 2, other.pose.center - one.pose.center
            if 0.65 * one.pose.width < abs(way) < 1.6 * one.pose.width:
                pose = self._guide(one.pose).placed(middle, way)
                if abs(way) < 1.37 * abs(pose.along):  # not corner to corner
                    yield pose

    def _unpinned(self) -> list[Peak]:
        """A divider pins a tile down. Without one, its halves might pair off otherwise."""
        return self.loose_halves([v.pose for v in self.kept() if v in self._clear and v.divider > 0.8])

    def _near_doubts(self) -> Iterator[Pose]:
        """Other pairings of the halves that no clear tile explains."""
        if loose := self.loose_halves(self._settled()):
            yield from self._pairs(loose, loose)
        for tile in self._known if loose else ():  # A line goes on from a known tile at that tile's pitch.
            for onward in (Pose(tile.at(2 * sign, 0), tile.along, tile.across) for sign in (-1, 1)):
                if any(_explains(onward, half) for half in loose):
                    yield onward
        for verdict in self.verdicts:  # One clear half and one of bare table: the tile may lie a half along.
            values = verdict.values.argmax(1) % HIDDEN
            if verdict.kinds[Kind.NOTHING] < 0.9 and verdict.tile < 0.7 and values.any() and not values.all():
                pose = verdict.pose.moved(1, verdict.pose.along * (-1 if values[0] else 1))
                if not any(clash(pose, tile) for tile in self._known):
                    yield pose
        for verdict in self.verdicts:  # A doubtful tile may only have been squashed or stretched.
            if verdict.kinds[Kind.FACE] > 0.2 and verdict not in self._clear and not verdict.plain:
                yield self._reshaped(verdict.pose)
                if verdict.kinds[Kind.NOTHING] > 0.5 and self._support(verdict.pose) > _CLEAR_HALF:
                    pose = verdict.pose
                    yield from (Pose(pose.center, pose.along * k, pose.across / k) for k in (0.78, 1.28))

    def _for_leftovers(self) -> Iterator[Pose]:
        """For halves that are still in no tile at all."""
        kept = [verdict.pose for verdict in self.kept()]
        left = self.loose_halves(kept, _FAIR_PEAK)
        for half in left:  # Its partner may be blank, or hidden, and so unseen by the finder.
            like, at = self._guide(half.pose), half.pose.center
            axes, twist = [like.along, like.across], (half.pose.along / like.along) ** 4
            if abs(twist.imag) > 0.7 * abs(twist):
                axes += [half.pose.along, half.pose.across]
            for step in (axis * sign for axis in axes for sign in (-1, 1)):
                if not any(tile.covers(at + step) for tile in kept):
                    yield like.placed(at + step / 2, step)
        if any(half.heat > _STRONG_PEAK for half in left):  # A whole run may be paired off by one.
            yield from self._pairs(*[self._unpinned()] * 2)


def _spread(poses: Iterable[Pose]) -> list[Pose]:
    """Each pose that overlaps none before it. If those prove to be tiles, the rest need no judging."""
    apart: list[Pose] = []
    for pose in poses:
        if not any(clash(pose, other) for other in apart):
            apart.append(pose)
    return apart


def _unlikeness(pose: Pose, other: Pose) -> float:
    """How far, as a logarithm, a tile's sides are from the lengths that the other's perspective gives."""
    along, across = (other.local(other.center + side) for side in (pose.along, pose.across))
    return max(abs(math.log(abs(along))), abs(math.log(abs(across))), abs(math.log(abs(along / across))))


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
