"""Reads the tiles in a picture, with no calibration."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

from vision.encoding import FINDER_WIDTHS, Kind
from vision.finder import Finder, Peaks, Region
from vision.judge import Judge, Verdict
from vision.pose import Array, Pose
from vision.pyramid import Pyramid
from vision.reading import Reading
from vision.search import Search
from vision.weighing import undivided, weigh

MODELS = Path(__file__).parent / "models"

_FIRST_LOOK_PIXELS = 330_000
_LAST_LOOK_PIXELS = 3_400_000
_BEST_WIDTH = 14  # The finder does best on tiles this wide,
_FAIR_WIDTH = 10.5  # and well enough down to this.


class Reader:
    """`highest` is the set's highest value. A reader must be used by one thread at a time."""

    def __init__(self, highest: int = 6, models: Path = MODELS) -> None:
        self.highest = highest
        self._finder = Finder(models / "finder.onnx")
        self._judge = Judge(models / "judge.onnx")

    def read(
        self, picture: Array | Pyramid, *, width: float | None = None, region: Region | None = None
    ) -> Reading:
        """Read BGR pixels. Knowing a tile's `width` in pixels, and with it a `region`, saves most of the work."""
        pyramid = picture if isinstance(picture, Pyramid) else Pyramid(picture)
        search = Search(self._judge, pyramid)
        if width is None:
            self._search_every_size(pyramid, search)
        else:
            search.add(self._finder.find(pyramid, _scale_for(width), region))
        search.complete()
        if undivided(kept := search.kept()):
            search.consider(_places_for_double_blank(kept))
        return weigh(search, pyramid.shape, self.highest)

    def examine(self, pyramid: Pyramid, poses: Sequence[Pose], *, quickly: bool = False) -> list[Verdict]:
        """What lies at poses that are already known."""
        return (self._judge.glance if quickly else self._judge.examine)(pyramid, poses)

    def _search_every_size(self, pyramid: Pyramid, search: Search) -> None:
        """Coarse scales cost little, so all are searched. Finer ones only while the tiles are small or absent."""
        area = math.prod(pyramid.shape)
        scale = 0.5 ** max(0, math.ceil(math.log(area / _FIRST_LOOK_PIXELS, 4)))
        peaks, coarse = Peaks(), scale
        while min(pyramid.shape) * coarse >= FINDER_WIDTHS[0] * 1.5:
            found = self._finder.find(pyramid, coarse)
            peaks = Peaks(peaks.tiles + found.tiles, peaks.halves + found.halves)
            coarse /= 2
        search.add(peaks)
        while True:
            firm = [pose.width for pose in search.firm()]
            hinted = [half.pose.width for half in search.halves if half.heat > 0.45]
            if firm and min(firm + hinted) * scale >= _FAIR_WIDTH:
                return
            finer = min(2 * scale, _BEST_WIDTH / min(firm + hinted)) if firm else 2 * scale
            if finer > 1.01 or area * finer**2 > _LAST_LOOK_PIXELS:
                return
            scale = finer
            search.add(self._finder.find(pyramid, scale))


def _scale_for(width: float) -> float:
    """A plain halving where one will do, since it needs no further resizing."""
    halving = 0.5 ** math.floor(math.log2(width / _FAIR_WIDTH))
    return halving if width * halving < _BEST_WIDTH * 1.15 else _BEST_WIDTH / width


def _places_for_double_blank(kept: list[Verdict]) -> Iterator[Pose]:
    """With no divider and no pip it gives the finder nothing to see, so look beside every blank half."""
    for verdict in kept:
        for sign, values in zip((-1, 1), verdict.values, strict=True):
            if values.argmax() == 0 and verdict.kinds[Kind.FACE] > 0.5:
                places = [(1.5, 0, 2.5, 0), (1.5, -0.5, 1.5, 0.5)]
                places += [
                    (x, y * side, x, (y + 1) * side) for side in (-1, 1) for x, y in ((1.5, 0), (0.5, 1))
                ]
                for x0, y0, x1, y1 in places:
                    halves = verdict.pose.at(sign * x0, y0), verdict.pose.at(sign * x1, y1)
                    if not any(other.pose.covers(half) for other in kept for half in halves):
                        yield verdict.pose.between(*halves)
