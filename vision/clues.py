"""What one picture says before the judge does: the finder's peaks, and the size and colour of the set."""

from collections.abc import Sequence

import numpy as np

from vision.finder import Peak, Peaks
from vision.judge import same_tone, tones
from vision.pose import Array, Pose
from vision.pyramid import Pyramid
from vision.reading import Look

STRONG_PEAK = 0.42
FAIR_PEAK = 0.25
CLEAR_HALF = 0.65
_LIKELY_HALF = 0.2
_MOST_PEAKS = 900
_MOST_LOOSE = 120


class Clues:
    """Peaks are kept hottest first, and none on the `fixed` tiles."""

    def __init__(self, pyramid: Pyramid, fixed: Sequence[Pose], look: Look) -> None:
        self._pyramid, self._fixed = pyramid, fixed
        self.tiles: list[Peak] = []
        self._halves: list[Peak] = []
        self._supports: dict[Pose, float] = {}
        self._colours: dict[Peak, Array] = {}
        self._alike: set[bytes] = set()
        self.learn(look)

    def learn(self, look: Look) -> None:
        self.look, self._tones = look, np.array(look.tones)

    def add(self, peaks: Peaks) -> None:
        self._supports.clear()
        self.tiles = _by_heat(self.tiles + peaks.tiles)
        halves = [half for half in peaks.halves if not any(explains(tile, half) for tile in self._fixed)]
        self._halves = _distinct(_by_heat(self._halves + halves))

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
        likely = (half for half in self._halves if half.heat > faintest and self.fits(half.pose.width))
        loose = (half for half in likely if not any(explains(pose, half) for pose in explained))
        alike = (half for half in loose if half.heat > CLEAR_HALF or self._has_the_colour(half))
        return list(alike)[:_MOST_LOOSE]

    def _has_the_colour(self, half: Peak) -> bool:
        if half not in self._colours:
            crop = self._pyramid.crop(half.pose.moved(1, half.pose.along / 2))
            self._colours[half] = tones(crop[None])[0, :1]
        return self.looks_like_the_set(self._colours[half])

    def support(self, pose: Pose) -> float:
        """What the finder, which sees more of the surroundings than the judge, makes of the pose."""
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
