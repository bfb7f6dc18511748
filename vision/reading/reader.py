"""Reads the tiles in a picture, with no calibration."""

import math
from collections.abc import Sequence
from itertools import product
from pathlib import Path
from statistics import median

import numpy as np

from vision.reading.classifier import Classification, TileClassifier
from vision.reading.clues import Findings
from vision.reading.conclusion import as_tile, conclude
from vision.reading.detector import Peak, Peaks, Region, TileDetector
from vision.reading.doubts import with_weighed_doubts
from vision.reading.encoding import DETECTOR_WIDTHS
from vision.reading.neighbours import try_double_blanks, try_neighbours
from vision.reading.pairing import try_other_pairings
from vision.reading.patches import patches_like
from vision.reading.plane import SLANTED, Upright, upright, upright_region
from vision.reading.pose import Array, Pose, Poses
from vision.reading.pyramid import Pyramid, halvings_to
from vision.reading.results import Look, Reading, TileReading
from vision.reading.search import Search
from vision.reading.weigher import Weigher, Weighing

MODELS = Path(__file__).parents[1] / "models"

_FIRST_LOOK_PIXELS = 330_000
_LAST_LOOK_PIXELS = 3_400_000
_BEST_WIDTH = 14  # The detector does best on tiles this wide,
_FAIR_WIDTH = 10.5  # and well enough down to this.
_COARSER_SCALES = 7
_HALF_AN_OCTAVE = 0.71


class Reader:
    """`highest` is the set's highest value. A reader must be used by one thread at a time."""

    def __init__(self, highest: int = 6, models: Path = MODELS, weigher: Weigher | None = None) -> None:
        self.highest = highest
        self._detector = TileDetector(models / "detector.onnx")
        self._classifier = TileClassifier(models / "classifier.onnx")
        self._weigher = weigher or Weigher.load(models / "weigher.npz")

    def read(
        self,
        picture: Array | Pyramid,
        *,
        look: Look | None = None,
        regions: Sequence[Region] = (),
        fixed: Sequence[TileReading] = (),
        seeds: Sequence[Pose] = (),
        plane: Array | None = None,
        patience: int | None = None,
    ) -> Reading:
        """Read BGR pixels.

        The rest saves work on a table that is being followed: the set's `look`, the `regions` to
        search, the `fixed` tiles to leave out, and `seeds`, where tiles lay when last read. With the
        `plane`, a homography from pixels to tile widths, the regions are searched as if from above.
        `patience` is how many guesses may be tried where no face shows.
        """
        pyramid = picture if isinstance(picture, Pyramid) else Pyramid(picture)
        weighing = Weighing(self.search(pyramid, look, regions, fixed, seeds, plane, patience), self._weigher)
        return with_weighed_doubts(conclude(weighing, self.highest, fixed), weighing)

    def glance(self, pyramid: Pyramid, poses: Sequence[Pose]) -> list[Classification]:
        """The classifier's one look at each pose, with no search and no weighing."""
        return self._classifier.glance(pyramid, poses)

    def search(
        self,
        pyramid: Pyramid,
        look: Look | None = None,
        regions: Sequence[Region] = (),
        fixed: Sequence[TileReading] = (),
        seeds: Sequence[Pose] = (),
        plane: Array | None = None,
        patience: int | None = None,
    ) -> Findings:
        """What `read` sees, before it is weighed."""
        search = Search(self._classifier, pyramid, [tile.pose for tile in fixed], look or Look(), patience)
        if look is None or not look.widths:
            self._search_every_size(pyramid, search, regions)
            search.consider(seeds)
            if not regions:
                self._search_upright(pyramid, search)
        elif plane is not None:
            views = [upright_region(pyramid, plane, region, _BEST_WIDTH) for region in regions]
            search.add(self._find_from_above(pyramid, views), seeds)
        else:
            search.add(self._find(pyramid, [_scale_for(median(look.widths))], regions), seeds)
        try_other_pairings(search)
        try_neighbours(search, pyramid, regions)
        if search.clear and not regions:
            search.consider(patches_like(search.evidence.look, pyramid, search.lying()))
        if search.evidence.look.undivided:
            faces = [as_tile(candidate, self.highest, 1) for candidate in search.faces()]
            try_double_blanks(search, pyramid, regions, [*faces, *fixed])
        return search.findings()

    def _search_upright(self, pyramid: Pyramid, search: Search) -> None:
        """At a slant the far tiles are small and squashed. From above, all are alike."""
        if not search.known or np.median(Poses(search.known).slant) < SLANTED:
            return
        search.add(self._find_from_above(pyramid, [upright(pyramid, search.known, _BEST_WIDTH)]))

    def _find_from_above(self, pyramid: Pyramid, views: Sequence[Upright]) -> Peaks:
        peaks = Peaks()
        for view in views:
            found = self._detector.find(Pyramid(view.pixels), 1)
            peaks.tiles += _in_photo(found.tiles, view, pyramid.shape)
            peaks.halves += _in_photo(found.halves, view, pyramid.shape)
        return peaks

    def _find(self, pyramid: Pyramid, scales: Sequence[float], regions: Sequence[Region]) -> Peaks:
        """The peaks in each region, or with none in the whole picture, at each scale."""
        peaks = Peaks()
        places: Sequence[Region | None] = regions or (None,)
        for scale, region in product(scales, places):
            found = self._detector.find(pyramid, scale, region)
            peaks.tiles += found.tiles
            peaks.halves += found.halves
        return peaks

    def _search_every_size(self, pyramid: Pyramid, search: Search, regions: Sequence[Region]) -> None:
        """Search at a middling scale, then at coarser ones, which cost little, then at finer ones."""
        halvings = halvings_to(math.prod(pyramid.shape), _FIRST_LOOK_PIXELS)
        pyramid.level(max(0, halvings - 1))  # One decoding then serves the detector and the crops.
        first_scale = 0.5**halvings
        narrowest, widest = DETECTOR_WIDTHS
        scales = [first_scale / 2**step for step in range(1 + _COARSER_SCALES)]
        scales = [scale for scale in scales if min(pyramid.shape) * scale >= narrowest * 1.5]
        search.begin(self._find(pyramid, scales[:1], regions))

        # Several tiles well within the detector's range leave no room for much larger ones.
        widths = [pose.width * first_scale for pose in search.firm()]
        size_is_known = len(widths) > 2 and max(widths) < widest / 1.4
        search.add(self._find(pyramid, [] if size_is_known else scales[1:], regions))

        if not search.firm():  # A lone tile on a busy cloth may show at one size and not at the next.
            search.add(self._find(pyramid, [scale * _HALF_AN_OCTAVE for scale in scales], regions))

        scale = _finer_scale(search, first_scale, pyramid.shape)
        while scale is not None:
            search.add(self._find(pyramid, [scale], regions))
            scale = _finer_scale(search, scale, pyramid.shape)


def _in_photo(peaks: Sequence[Peak], view: Upright, shape: tuple[int, int]) -> list[Peak]:
    """The peaks of a view from above, where they are in the photo. Those outside it are dropped."""
    rows, columns = shape
    moved = [Peak(peak.pose.warped(view.to_photo), peak.heat) for peak in peaks]
    return [
        peak for peak in moved if 0 < peak.pose.center.real < columns and 0 < peak.pose.center.imag < rows
    ]


def _finer_scale(search: Search, scale: float, shape: tuple[int, int]) -> float | None:
    """The next scale to search while tiles are small or absent, or None if there is no need or no room."""
    finer = 2 * scale
    if search.firm():
        faces = [candidate.pose for candidate in search.faces()]
        narrowest = min(pose.width for pose in (*search.firm(), *faces))
        if narrowest * scale >= _FAIR_WIDTH:
            return None
        finer = min(finer, _BEST_WIDTH / narrowest)
    is_too_large = finer > 1.01 or math.prod(shape) * finer**2 > _LAST_LOOK_PIXELS
    return None if is_too_large else finer


def _scale_for(width: float) -> float:
    """A plain halving where one will do, since it needs no further resizing."""
    halving = 0.5 ** math.floor(math.log2(width / _FAIR_WIDTH))
    return halving if width * halving < _BEST_WIDTH * 1.15 else _BEST_WIDTH / width
