"""What a picture says before the classifier does: the peaks, and the size and colour of the set."""

from collections.abc import Sequence
from itertools import compress, product

import numpy as np

from vision.reading.classifier import like_tones, same_tone
from vision.reading.detector import Peak, Peaks
from vision.reading.pose import Array, Pose
from vision.reading.pyramid import Pyramid
from vision.reading.results import Look

STRONG_PEAK = 0.42
FAIR_PEAK = 0.25
CLEAR_HALF = 0.65
_LIKELY_HALF = 0.2
_MOST_PEAKS = 900
_MOST_LOOSE = 120
_ON_HALF = np.array([complex(u, v) for u, v in product(np.linspace(-0.36, 0.36, 7), repeat=2)])


class Evidence:
    """Peaks are kept hottest first, and none on the `fixed` tiles."""

    def __init__(self, pyramid: Pyramid, fixed: Sequence[Pose], look: Look) -> None:
        self._pyramid, self._fixed = pyramid, fixed
        self.tiles: list[Peak] = []
        self._halves: list[Peak] = []
        self._supports: dict[Pose, float] = {}
        self._centers: Array = np.zeros(0, complex)  # of the halves
        self._covered: dict[Pose, Array] = {}
        self._alike: set[bytes] = set()
        self.learn(look)

    def learn(self, look: Look) -> None:
        self.look, self._tones = look, np.array(look.tones)

    def add(self, peaks: Peaks) -> None:
        self._supports.clear()
        self.tiles = _by_heat(self.tiles + peaks.tiles)
        halves = [half for half in peaks.halves if not any(explains(tile, half) for tile in self._fixed)]
        self._halves = _distinct(_by_heat(self._halves + halves))
        self._centers = np.array([half.pose.center for half in self._halves], complex)
        self._covered.clear()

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

    def loose_halves(self, explained: list[Pose], faintest: float = _LIKELY_HALF) -> list[Peak]:
        """Peaks of the set's size and colour that none of these tiles accounts for."""
        free = ~np.any([np.zeros(len(self._halves), bool), *map(self._under, explained)], axis=0)
        loose = [h for h in compress(self._halves, free) if h.heat > faintest and self.fits(h.pose.width)]
        alike = self.has_the_colour([half.pose for half in loose], (0,))[:, 0]
        return [h for h, like in zip(loose, alike, strict=True) if like or h.heat > CLEAR_HALF][:_MOST_LOOSE]

    def _under(self, tile: Pose) -> Array:
        if tile not in self._covered:
            local = tile.local(self._centers)
            self._covered[tile] = (np.abs(local.real) < 1.05) & (np.abs(local.imag) < 0.55)
        return self._covered[tile]

    def has_the_colour(self, poses: Sequence[Pose], halves: Sequence[float] = (-0.5, 0.5)) -> Array:
        """For each pose and each half, given by where its middle lies, whether it is like a clear tile's."""
        if not (poses and len(self._tones)):
            return np.ones((len(poses), len(halves)), bool)
        local = np.array(halves)[:, None] + _ON_HALF
        center, along, across = np.array([(p.center, p.along, p.across) for p in poses]).T[..., None, None]
        samples = self._pyramid.sample(center + local.real * along + local.imag * across, poses[0].width)
        colours = np.sort(samples, axis=2)[:, :, len(_ON_HALF) // 2].reshape(-1, 3).astype(float)
        return np.asarray(like_tones(colours, self._tones).any(1)).reshape(len(poses), -1)

    def support(self, pose: Pose) -> float:
        """What the detector, which sees more of the surroundings than the classifier, makes of the pose."""
        if pose not in self._supports:
            heats = [_heat_at(self._halves, point, pose.width) for point in pose.halves]
            self._supports[pose] = (sum(heats) + _heat_at(self.tiles, pose.center, pose.width)) / 3
        return self._supports[pose]


def explains(tile: Pose, half: Peak) -> bool:
    return abs(tile.center - half.pose.center) < 2 * tile.width and tile.covers(half.pose.center, 0.05)


def _by_heat(peaks: list[Peak]) -> list[Peak]:
    return sorted(peaks, key=lambda peak: -peak.heat)[:_MOST_PEAKS]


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
    return next((peak.heat for peak in near if 0.62 < peak.pose.width / width < 1.6), 0.0)
