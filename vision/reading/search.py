"""Has poses classified, and keeps the set of candidates that explains the picture best."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import compress, islice
from statistics import median

import numpy as np

from vision.reading.classifier import Classification, TileClassifier
from vision.reading.clues import Findings
from vision.reading.detector import Peaks
from vision.reading.encoding import Kind
from vision.reading.evidence import FAIR_PEAK, STRONG_PEAK, Evidence
from vision.reading.packing import Packing, clash, clear_of
from vision.reading.pose import Pose, Poses
from vision.reading.pyramid import Pyramid
from vision.reading.results import Look
from vision.reading.weigher import worths

_MOST_POSES = 900  # bounds the time spent on a picture of polka dots
_PATIENCE_FOR_A_FACE = 4  # further poses that each likely face earns a search of bounded patience
_MAYBE_A_FACE = 0.3  # the classifier's chance
_MOST_WEAK_PEAKS = 20  # tried at a time, and one more for each settled tile
_MOST_HALVES = 150  # reported as unexplained
_SAME_POSE = 0.17  # tile widths within which a pose has been tried already
_GUIDE_REACH = 3.5  # tile widths within which a clear tile shows the shape of its neighbour
_NO_PLAY = 0.8  # chance of a back or a standing tile, past which its halves are not paired again
_NO_NEWS = 0.9  # Candidates this likely to be nothing do not change where to look next.
_FAINTEST_FOLLOWED = 0.15  # heat; on a table that is followed, a new tile also shows by its outline
_SHARE_OF_USUAL_SUPPORT = 0.25  # Of the guesses with less, hardly any proves to be a tile.
_ENOUGH_FOR_SUPPORT = 3  # clear tiles, which show how well the detector sees this set
_ENOUGH_FOR_COLOUR = 5  # With more clear tiles than this, the set's colour is known.
_CLEAR_HEAT = 0.25  # With this support, a telling face is clear, and shows what its set looks like.


class Search:
    """One picture's candidates. Feed it the detector's peaks, at as many scales as it takes.

    `fixed` are tiles that are already known: nothing is looked for where they lie. `look` is their set's.
    The classifier's word decides where to look next. The weigher is heard once, at the end.

    `patience` bounds the poses that are tried besides the strong peaks and the seeds, while no face shows.

    A candidate is *kept* if it is in the best choice so far, and *clear* if it is a face beyond doubt.
    """

    def __init__(
        self,
        classifier: TileClassifier,
        pyramid: Pyramid,
        fixed: Sequence[Pose],
        look: Look,
        patience: int | None = None,
    ) -> None:
        self._patience = _MOST_POSES if patience is None else patience
        self._classifier = classifier
        self._pyramid = pyramid
        self._earlier_look = look
        self.fixed = fixed
        self.evidence = Evidence(pyramid, fixed, look)
        self.candidates: list[Classification] = []
        self.kept: list[Classification] = []
        self.clear: list[Classification] = []
        self.known = list(fixed)
        """Where the fixed tiles lie, and those that are both kept and clear."""
        self._tried: list[Pose] = []
        self._clashes: list[int] = []  # for each candidate, the bits of those that it overlaps
        self._heats: dict[Classification, list[float]] = {}
        self._backs_and_racks: list[Classification] = []
        self._has_untried_faint_peaks = False
        self._least_support = 0.0

    def begin(self, peaks: Peaks, seeds: Sequence[Pose] = ()) -> None:
        """Classify the strong peaks alone: the size of the clear tiles then rules out most of the rest."""
        if peaks.tiles or peaks.halves:
            self.evidence.add(peaks)
            self._heats.clear()
        strong = [peak.pose for peak in self.evidence.tiles if peak.heat >= STRONG_PEAK]
        poses = [*_without_overlaps(strong), *seeds]
        if poses:
            self._pyramid.prepare_crops(min(pose.width for pose in poses))
        self._patience += len(poses)
        self.consider(poses)

    def add(self, peaks: Peaks, seeds: Sequence[Pose] = ()) -> None:
        """Classify the peaks. Among many clear tiles the faint ones wait, as other guesses explain most."""
        self.begin(peaks, seeds)
        fair = self._likely(self._free_peaks(FAIR_PEAK))
        self.consider(_without_overlaps(fair))
        self._has_untried_faint_peaks = True
        if not self.knows_colour:
            self.try_faint_peaks()

    @property
    def is_followed(self) -> bool:
        """Whether tiles were read on this table before, so that the picture is no photo on its own."""
        return self._earlier_look.is_known

    @property
    def knows_colour(self) -> bool:
        """Whether enough tiles have been clear to trust the set's colour."""
        return len(self._earlier_look.dividers) + len(self.clear) > _ENOUGH_FOR_COLOUR

    def try_faint_peaks(self) -> bool:
        """Classify the faint peaks, and stronger ones that had to wait. Says whether any may be a tile."""
        if not self._has_untried_faint_peaks:
            return False
        self._has_untried_faint_peaks = False
        faintest = max(_FAINTEST_FOLLOWED, self._least_support) if self.is_followed else 0
        fair = self._free_peaks(FAIR_PEAK)
        faint = self._free_peaks(faintest, FAIR_PEAK)
        faint = self._with_some_support(faint)
        if self.knows_colour:
            faint = self.evidence.with_the_colour(faint, halves=1)
            faint = self.evidence.as_smooth_as(faint, self.firm())
        poses = [*fair, *faint][: _MOST_WEAK_PEAKS + len(self.settled())]
        some_are_news = self.consider(_without_overlaps(poses))
        others_are_news = self.consider(clear_of(poses, self.settled()))
        return some_are_news or others_are_news

    def consider(self, poses: Iterable[Pose]) -> bool:
        """Classify those of the poses that are new, and choose again. Says whether any may be a tile."""
        tried_before = len(self._tried)
        most_poses = self._most_poses
        if tried_before >= most_poses:
            return False
        for pose in clear_of(poses, self.fixed):
            if len(self._tried) < most_poses and self._is_new(pose):
                self._tried.append(pose)
        new_poses = self._tried[tried_before:]
        if not new_poses:
            return False
        candidates = self._classifier.examine(self._pyramid, new_poses, self.candidates)
        for candidate in candidates:
            self._enter(candidate)
        is_news = any(candidate.kinds[Kind.NOTHING] < _NO_NEWS for candidate in candidates)
        if is_news:
            self._choose()
        return is_news

    @property
    def _most_poses(self) -> int:
        faces = sum(each.kinds[Kind.FACE] > _MAYBE_A_FACE and each.standing < 0.5 for each in self.candidates)
        return int(min(self._patience + _PATIENCE_FOR_A_FACE * faces, _MOST_POSES))

    @property
    def is_out_of_patience(self) -> bool:
        """Whether no further pose will be classified, so that none is worth guessing."""
        return len(self._tried) >= self._most_poses

    def consider_likely(self, poses: Iterable[Pose]) -> bool:
        """As `consider`, but only where the detector saw something, and both halves have the set's colour."""
        return self.consider(self._likely(poses))

    def findings(self) -> Findings:
        """All that has been seen, with the halves that no clear tile explains."""
        halves = self.evidence.unexplained(self.firm(), 0)[:_MOST_HALVES]
        found = self._findings()
        if halves:
            found = replace(found, halves=halves, colours=self.evidence.colours_of(halves))
        if not self.is_followed:
            found = replace(found, camouflage=self.evidence.camouflage())
        return found

    def support(self, candidate: Classification) -> float:
        """The detector's mean heat on the tile and its two halves."""
        return sum(self._heats.get(candidate, ())) / 3

    def faces(self) -> list[Classification]:
        """The kept candidates that show a pip or a divider."""
        return [candidate for candidate in self.kept if not candidate.plain]

    def lying(self) -> list[Pose]:
        """Every place that is taken, by a fixed tile or a kept candidate."""
        return [*self.fixed, *(candidate.pose for candidate in self.kept)]

    def firm(self) -> list[Pose]:
        """The face-up tiles that are beyond doubt."""
        return [candidate.pose for candidate in self.kept if candidate in self.clear]

    def settled(self) -> list[Pose]:
        """The faces, backs and standing tiles that are beyond doubt."""
        return [each.pose for each in self.kept if each in self.clear or each in self._backs_and_racks]

    def guide(self, pose: Pose) -> Pose:
        """A clear tile nearby, whose shape is better known than any peak's. With none, the pose itself."""
        nearest = min(self.known, key=lambda tile: abs(tile.center - pose.center), default=pose)
        is_near = abs(nearest.center - pose.center) < _GUIDE_REACH * nearest.width
        return nearest if is_near else pose

    def reshaped(self, pose: Pose) -> Pose:
        """The pose with the size and slant of its guide."""
        return self.guide(pose).placed(pose.center, pose.along)

    def _likely(self, poses: Iterable[Pose]) -> Iterable[Pose]:
        if self._least_support:
            guesses = list(poses)
            supports = self.evidence.heats(Poses(guesses)).mean(1)
            poses = compress(guesses, supports >= self._least_support)
        if not self.knows_colour:
            return poses
        new_poses = [pose for pose in poses if self._is_new(pose)]
        return self.evidence.with_the_colour(new_poses, halves=2)

    def _with_some_support(self, poses: list[Pose]) -> list[Pose]:
        """Those on which, or on a half of which, the detector saw enough."""
        if not poses:
            return []
        hottest = self.evidence.heats(Poses(poses)).max(1)
        return list(compress(poses, hottest >= self._least_support))

    def _free_peaks(self, faintest: float, hottest: float = math.inf) -> list[Pose]:
        """The untried peaks of the set's size that overlap no settled tile, hottest first."""
        settled = self.settled()
        in_range = (peak.pose for peak in self.evidence.tiles if faintest <= peak.heat < hottest)
        of_right_size = (pose for pose in in_range if self.evidence.fits(pose.width))
        free = (self.reshaped(pose) for pose in clear_of(of_right_size, settled))
        untried = (pose for pose in free if self._is_new(pose))
        return list(islice(untried, _MOST_WEAK_PEAKS + len(settled)))

    def _is_new(self, pose: Pose) -> bool:
        center = pose.center
        reach = _SAME_POSE * pose.width
        near = (old for old in self._tried if abs(old.center - center) <= reach)
        return not any(pose.same_place(old, _SAME_POSE) for old in near)

    def _enter(self, candidate: Classification) -> None:
        """Add a candidate. Of two at one place, the more convincing stays."""
        same_place = (at for at, old in enumerate(self.candidates) if candidate.pose.same_place(old.pose))
        index = next(same_place, None)
        if index is None:
            self.candidates.append(candidate)
            self._clashes.append(0)
            self._note_clashes(len(self.candidates) - 1)
        elif candidate.merit > self.candidates[index].merit:
            self.candidates[index] = candidate
            self._note_clashes(index)

    def _note_clashes(self, index: int) -> None:
        pose = self.candidates[index].pose
        self._clashes[index] = 0
        for other_index, other in enumerate(self.candidates):
            if other_index != index and clash(pose, other.pose):
                self._clashes[index] |= 1 << other_index
                self._clashes[other_index] |= 1 << index
            else:
                self._clashes[other_index] &= ~(1 << index)

    def _choose(self) -> None:
        """Keep the best set of candidates that do not overlap, and learn the set's look from the clear."""
        found = self._findings()
        self.clear = found.examples
        self.evidence.learn(found.look)
        chosen = Packing(self._clashes, worths(found.kinds)).chosen
        self.kept = [self.candidates[index] for index in chosen]
        self.known = [*self.firm(), *self.fixed]
        if len(self.clear) >= _ENOUGH_FOR_SUPPORT:
            self._least_support = _SHARE_OF_USUAL_SUPPORT * median(map(self.support, self.clear))

        chances_of_no_play = found.kinds[:, Kind.BACK]
        some_may_stand = any(candidate.standing > 1 - _NO_PLAY for candidate in self.kept)
        if some_may_stand:
            chances_of_no_play = chances_of_no_play + found.kinds[:, Kind.FACE] * found.standing
        self._backs_and_racks = list(compress(self.kept, chances_of_no_play[chosen] > _NO_PLAY))

    def _findings(self) -> Findings:
        unmeasured = [candidate for candidate in self.candidates if candidate not in self._heats]
        if unmeasured:
            heats = self.evidence.heats(Poses([candidate.pose for candidate in unmeasured]))
            self._heats.update(zip(unmeasured, heats.tolist(), strict=True))
        return Findings(
            shape=self._pyramid.shape,
            candidates=list(self.candidates),
            heats=np.array([self._heats[candidate] for candidate in self.candidates]).reshape(-1, 3),
            clashes=list(self._clashes),
            clear=np.array([self._is_clear(candidate) for candidate in self.candidates], bool),
            fixed=self.fixed,
            earlier=self._earlier_look,
        )

    def _is_clear(self, candidate: Classification) -> bool:
        return candidate.telling and self.support(candidate) > _CLEAR_HEAT


def _without_overlaps(poses: Iterable[Pose]) -> list[Pose]:
    """Each pose that overlaps none before it. If those prove to be tiles, the rest need no classifying."""
    apart: list[Pose] = []
    for pose in poses:
        apart += clear_of([pose], apart)
    return apart
