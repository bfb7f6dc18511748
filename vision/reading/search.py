"""Has poses classified, and keeps the set of them that explains the picture best."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import compress, islice

import numpy as np

from vision.reading.classifier import Classification, TileClassifier
from vision.reading.clues import Findings
from vision.reading.detector import Peaks
from vision.reading.encoding import Kind
from vision.reading.evidence import FAIR_PEAK, STRONG_PEAK, Evidence
from vision.reading.packing import clash, clashes, clear_of
from vision.reading.pose import Pose, Poses
from vision.reading.pyramid import Pyramid
from vision.reading.results import Look
from vision.reading.weigher import STANDING, Weigher, Weighing

_MOST_POSES = 900  # bounds the time spent on a picture of polka dots
_MOST_WEAK = 20
_MOST_HALVES = 150
_NO_NEWS = 0.9  # Candidates this likely to be nothing do not change where to look next.
_GOOD_COMPANY = 5  # clear tiles
# A tile is clear, and shows what its set looks like, when it is this likely a face, this legible, this hot.
_CLEAR_FACE, _CLEAR_VALUES, _CLEAR_HEAT = 0.9, 0.95, 0.25


class Search:
    """One picture's candidates. Feed it the detector's peaks, at as many scales as it takes.

    `fixed` are tiles that are already known: nothing is looked for where they lie. `look` is their set's.
    """

    def __init__(
        self,
        classifier: TileClassifier,
        weigher: Weigher,
        pyramid: Pyramid,
        fixed: Sequence[Pose],
        look: Look,
    ) -> None:
        self._classifier, self._weigher, self._pyramid, self.fixed = classifier, weigher, pyramid, fixed
        self._earlier = look
        self.evidence = Evidence(pyramid, fixed, look)
        self.verdicts: list[Classification] = []
        self.clear: list[Classification] = []
        self.known = list(fixed)  # and the firm ones
        self._tried: list[Pose] = []
        self._supports: dict[Classification, float] = {}
        self._kept: list[Classification] = []
        self._no_plays: list[Classification] = []  # clear backs and standing tiles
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
        new_verdicts = self._classifier.examine(self._pyramid, self._tried[start:])
        for verdict in new_verdicts:
            twin = next((i for i, old in enumerate(self.verdicts) if verdict.pose.same_place(old.pose)), None)
            if twin is None:
                self.verdicts.append(verdict)
            elif (
                verdict.tile * verdict.legibility > self.verdicts[twin].tile * self.verdicts[twin].legibility
            ):
                self.verdicts[twin] = verdict
        if any(verdict.kinds[Kind.NOTHING] < _NO_NEWS for verdict in new_verdicts):
            self._choose()
        return True

    def _choose(self) -> None:
        found = self._findings()
        weighing = Weighing(found, self._weigher)
        self.clear = found.examples
        self.evidence.learn(found.look)
        self._supports = dict(zip(self.verdicts, found.heats.mean(1).tolist(), strict=True))
        self._kept = [self.verdicts[index] for index in weighing.chosen]
        idle = weighing.kinds[weighing.chosen][:, [Kind.BACK, STANDING]].sum(1) > 0.8
        self._no_plays = list(compress(self._kept, idle))
        self.known = [*self.firm(), *self.fixed]

    def _findings(self) -> Findings:
        poses = [verdict.pose for verdict in self.verdicts]
        heats = self.evidence.heats(Poses(poses))
        clear = np.array(list(map(_is_clear, self.verdicts)), bool) & (heats.mean(1) > _CLEAR_HEAT)
        return Findings(
            self._pyramid.shape,
            list(self.verdicts),
            heats,
            clashes(poses, poses),
            clear,
            self.fixed,
            self._earlier,
        )

    def findings(self) -> Findings:
        """All that has been seen, the halves that no clear tile explains too."""
        halves = self.evidence.unexplained(self.firm(), 0)[:_MOST_HALVES]
        if not halves:
            return self._findings()
        colours = self.evidence.colours([half.pose for half in halves], (0,))[:, 0]
        return replace(self._findings(), halves=halves, colours=colours)

    def support(self, verdict: Classification) -> float:
        return self._supports.get(verdict, 0)

    def kept(self) -> list[Classification]:
        return self._kept

    def firm(self) -> list[Pose]:
        """The face-up tiles that are beyond doubt."""
        return [verdict.pose for verdict in self._kept if verdict in self.clear]

    def settled(self) -> list[Pose]:
        """Clear faces, backs and standing tiles."""
        return [v.pose for v in self._kept if v in self.clear or v in self._no_plays]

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


def _is_clear(verdict: Classification) -> bool:
    if verdict.kinds[Kind.FACE] < _CLEAR_FACE or verdict.standing > 0.5 or verdict.legibility < _CLEAR_VALUES:
        return False
    return bool(verdict.values.argmax(1).any())  # Blank squares are everywhere, so they prove nothing.
