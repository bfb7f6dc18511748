"""Has poses classified, and keeps the set of them that explains the picture best."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress, islice

import numpy as np

from vision.reading.classifier import Classification, TileClassifier
from vision.reading.detector import Peaks
from vision.reading.encoding import Kind
from vision.reading.evidence import FAIR_PEAK, STRONG_PEAK, Evidence
from vision.reading.packing import Packing, clash, clashes, clear_of
from vision.reading.pose import Array, Pose, Poses
from vision.reading.pyramid import Pyramid
from vision.reading.results import Look

_MOST_POSES = 900  # bounds the time spent on a picture of polka dots
_MOST_WEAK = 20
_FULL_SUPPORT = 0.45
_ODD_COLOUR = 3.5
_NO_COMPANY = 1.5
_GOOD_COMPANY = 5
_FIRM = 0.9


@dataclass(frozen=True)
class Choice:
    """A verdict that was kept. `margin` is the log odds by which it beat the next best explanation."""

    verdict: Classification
    margin: float


class Search:
    """One picture's candidates. Feed it the detector's peaks, at as many scales as it takes.

    `fixed` are tiles that are already known: nothing is looked for where they lie. `look` is their set's.
    """

    def __init__(
        self, classifier: TileClassifier, pyramid: Pyramid, fixed: Sequence[Pose], look: Look
    ) -> None:
        self._classifier, self._pyramid, self.fixed = classifier, pyramid, fixed
        self._earlier = look
        self.evidence = Evidence(pyramid, fixed, look)
        self.verdicts: list[Classification] = []
        self.clear: list[Classification] = []
        self.known = list(fixed)  # and the firm ones
        self._tried: list[Pose] = []
        self._worths: list[float] = []
        self._final: dict[Classification, float] = {}
        self._clashing: Array = np.zeros((0, 0), bool)
        self._supports: dict[Classification, float] = {}
        self._packing = Packing(self._clashing, [])
        self._faint_due = False

    def begin(self, peaks: Peaks, seeds: Sequence[Pose] = ()) -> None:
        """Classify the strong peaks alone: the size of the clear tiles then rules out most of the rest."""
        self.evidence.add(peaks)
        self.consider(
            [*_spread(peak.pose for peak in self.evidence.tiles if peak.heat >= STRONG_PEAK), *seeds]
        )

    def add(self, peaks: Peaks, seeds: Sequence[Pose] = ()) -> None:
        """Among many clear tiles the faint peaks are put off, since other guesses explain most of them."""
        self.begin(peaks, seeds)
        self._try_peaks(FAIR_PEAK, apart=True)
        self._faint_due = True
        if len(self.clear) <= _GOOD_COMPANY:
            self.try_faint_peaks()

    def try_faint_peaks(self) -> bool:
        """Says whether any was left to classify."""
        due, self._faint_due = self._faint_due, False
        return due and self._try_peaks(0, apart=True) | self._try_peaks(0, apart=False)

    def _try_peaks(self, faintest: float, *, apart: bool) -> bool:
        settled = self.settled()
        likely = [
            p.pose for p in self.evidence.tiles if p.heat >= faintest and self.evidence.fits(p.pose.width)
        ]
        free = clear_of(likely, settled)
        some = list(islice(filter(self._is_new, map(self.reshaped, free)), _MOST_WEAK + len(settled)))
        if not faintest and len(self.clear) > _GOOD_COMPANY:
            some = list(compress(some, np.any(self.evidence.has_the_colour(some), axis=1)))
        return self.consider(_spread(some) if apart else some)

    def _is_new(self, pose: Pose) -> bool:
        center, near = pose.center, 0.17 * pose.width
        return not any(abs(old.center - center) <= near and pose.same_place(old, 0.17) for old in self._tried)

    def consider(self, poses: Iterable[Pose]) -> bool:
        """Classify those of the poses that are new, and choose again. Says whether any was new."""
        start = len(self._tried)
        for pose in clear_of(list(poses), self.fixed):
            if len(self._tried) < _MOST_POSES and self._is_new(pose):
                self._tried.append(pose)
        if len(self._tried) == start:
            return False
        for verdict in self._classifier.examine(self._pyramid, self._tried[start:]):
            twin = next((i for i, old in enumerate(self.verdicts) if verdict.pose.same_place(old.pose)), None)
            if twin is None:
                self.verdicts.append(verdict)
            elif (
                verdict.tile * verdict.legibility > self.verdicts[twin].tile * self.verdicts[twin].legibility
            ):
                self.verdicts[twin] = verdict
        placed = [verdict.pose for verdict in self.verdicts]
        self._clashing = clashes(placed, placed)
        supports = self.evidence.heats(Poses(placed)).mean(1).tolist()
        self._supports = dict(zip(self.verdicts, supports, strict=True))
        self.clear = [verdict for verdict in self.verdicts if self._is_clear(verdict)]
        look = Look(
            self._earlier.widths + tuple(verdict.pose.width for verdict in self.clear),
            self._earlier.tones + tuple(tone for verdict in self.clear for tone in verdict.tones),
            self._earlier.dividers + tuple(verdict.divider for verdict in self.clear),
        )
        self.evidence.learn(look)
        clear = set(self.clear)
        self._final = {verdict: worth for verdict, worth in self._final.items() if verdict in clear}
        self._worths = [self._final.get(verdict) or self._worth(verdict) for verdict in self.verdicts]
        if len(clear) > _GOOD_COMPANY:  # More of it changes nothing for a clear tile.
            self._final = {
                v: worth for v, worth in zip(self.verdicts, self._worths, strict=True) if worth > 5
            }
        self._packing = Packing(self._clashing, self._worths)
        self.known = [*self.firm(), *self.fixed]
        return True

    def support(self, verdict: Classification) -> float:
        return self._supports[verdict]

    def kept(self) -> list[Classification]:
        return [self.verdicts[index] for index in self._packing.chosen]

    def choices(self) -> list[Choice]:
        return [Choice(self.verdicts[index], self._packing.margin(index)) for index in self._packing.chosen]

    def firm(self) -> list[Pose]:
        """The face-up tiles that are beyond doubt."""
        return [verdict.pose for verdict in self.kept() if verdict in self.clear]

    def settled(self) -> list[Pose]:
        """Clear faces and clear backs."""
        return [v.pose for v in self.kept() if v in self.clear or v.kinds[Kind.BACK] > 0.8]

    def near_misses(self) -> list[Classification]:
        """Candidates that lost to nothing but their own weakness."""
        kept = self.kept()
        close = (v for v, worth in zip(self.verdicts, self._worths, strict=True) if -2 < worth <= 0)
        return [verdict for verdict in close if not any(clash(verdict.pose, k.pose) for k in kept)]

    def _is_clear(self, verdict: Classification) -> bool:
        marked = verdict.values.argmax(1).any()  # Blank squares are everywhere, so they prove nothing.
        return (
            bool(marked and verdict.kinds[Kind.FACE] > _FIRM and verdict.legibility > 0.95)
            and self.support(verdict) > 0.25
        )

    def _is_borne_out(self, verdict: Classification) -> bool:
        """With no dividers the detector may misplace a tile that classifier and neighbour vouch for."""
        if verdict.plain or verdict.kinds[Kind.FACE] < _FIRM or verdict.legibility < 0.98:
            return False
        pose = verdict.pose
        beside = any(1.3 < abs(other.pose.local(pose.center)) < 2.3 for other in self.clear)
        return beside and self.evidence.looks_like_the_set(verdict.tones)

    def _worth(self, verdict: Classification) -> float:
        """Log odds that this is a tile. Real halves are worth covering even if they seem wrongly paired."""
        kinds, pose = verdict.kinds, verdict.pose
        real = verdict.tile + 0.002 * kinds[Kind.STRADDLE]
        worth = math.log((real + 1e-6) / (kinds[Kind.NOTHING] + 0.002))
        if worth < -2:
            return worth
        support = math.log(min(1, (self.support(verdict) + 0.02) / _FULL_SUPPORT))
        if support < -0.1 and self._is_borne_out(verdict):
            support = 0
        if verdict.plain:
            worth = min(worth, 3.0) + 0.5 * support  # It never displaces a clear face.
        else:
            if kinds[Kind.FACE] > 0.98 and verdict.legibility > 0.99 and verdict.values.argmax(1).any():
                support = max(
                    support, -0.8
                )  # On a busy cloth the detector can overlook what is plain to see.
            worth += 2.5 * support + math.log(verdict.legibility + 1e-6)
            if verdict not in self.clear and not self.evidence.looks_like_the_set(verdict.tones):
                worth -= _ODD_COLOUR
            if (
                not self.evidence.look.widths
            ):  # With no clear tile in the picture, there may well be none at all.
                worth -= _NO_COMPANY
        others = sorted(
            (*(v.pose for v in self.clear), *self.fixed), key=lambda o: abs(o.center - pose.center)
        )
        if near := list(islice((other for other in others if not clash(other, pose)), 3)):
            # Perspective changes shapes, and two sets may share a table, but seldom by much.
            unlike = min(_unlikeness(pose, other) for other in near)
            worth -= min(9 * max(0, unlike - 0.2), 3 if verdict in self.clear else 9)
        return worth

    def guide(self, pose: Pose) -> Pose:
        """A clear tile nearby, whose shape is better known than any peak's."""
        nearest = min(self.known, key=lambda tile: abs(tile.center - pose.center), default=pose)
        return nearest if abs(nearest.center - pose.center) < 3.5 * nearest.width else pose

    def reshaped(self, pose: Pose) -> Pose:
        return self.guide(pose).placed(pose.center, pose.along)


def _spread(poses: Iterable[Pose]) -> list[Pose]:
    """Each pose that overlaps none before it. If those prove to be tiles, the rest need no classifying."""
    apart: list[Pose] = []
    for pose in poses:
        if not any(clash(pose, other) for other in apart):
            apart.append(pose)
    return apart


def _unlikeness(pose: Pose, other: Pose) -> float:
    """How far, as a logarithm, a tile's sides are from the lengths that the other's perspective gives."""
    along, across = (other.local(other.center + side) for side in (pose.along, pose.across))
    return max(abs(math.log(abs(along))), abs(math.log(abs(across))), abs(math.log(abs(along / across))))
