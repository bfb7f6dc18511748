"""What a picture says before the classifier does: the peaks, and the size and colour of the set."""

from collections.abc import Sequence
from itertools import compress, product

import numpy as np

from vision.reading.classifier import colour_tolerance, like_tones, median_colour
from vision.reading.detector import Peak, Peaks
from vision.reading.pose import Array, Pose, Poses
from vision.reading.pyramid import Pyramid
from vision.reading.results import Look

# Heats, which are the detector's beliefs.
STRONG_PEAK = 0.42
FAIR_PEAK = 0.25
CLEAR_HALF = 0.65
_LIKELY_HALF = 0.2

_MOST_PEAKS = 900
_MOST_LOOSE = 120
_NARROWEST_OF_SET, _WIDEST_OF_SET = 0.68, 1.45  # against the narrowest and the widest clear tile
_RIM = 0.05  # tile widths past its edge within which a half is still a tile's
_BOTH_HALVES = (-0.5, 0.5)  # their middles, along a tile
# The next two are in colour tolerances, from a half's own colour.
_PLAIN_SPOT = 2
_GRAIN_OF_ANY_FACE = 0.25
_BARE_SHARE = 0.35  # of a half, which even the most pips leave bare
_GRAINIER = 3  # times as grainy as its set's clear tiles that a face may be


def points_on_half(count: int) -> Array:
    """A grid of `count` by `count` points about a half's middle, as along + i across."""
    steps = np.linspace(-0.36, 0.36, count)
    return np.array([complex(along, across) for along, across in product(steps, repeat=2)])


_ON_HALF = points_on_half(7)
_ALL_OVER = np.add.outer(np.linspace(0, 1, 16), np.linspace(0, 1j, 16)).ravel()  # shares of the picture


class _Heats:
    """Peaks, hottest first."""

    def __init__(self, peaks: Sequence[Peak] = ()) -> None:
        self.peaks = sorted(peaks, key=lambda peak: -peak.heat)[:_MOST_PEAKS]
        self.poses = Poses([peak.pose for peak in self.peaks])
        self.heats = np.array([peak.heat for peak in self.peaks])

    def near(self, points: Array, widths: Array) -> Array:
        """Whether each peak, along a new last axis, is at each point and of about the width wanted there."""
        is_close = np.abs(self.poses.center - points[..., None]) < 0.42 * widths[..., None]
        ratio = self.poses.width / widths[..., None]
        is_of_that_width = (ratio > 0.62) & (ratio < 1.6)
        return np.asarray(is_close & is_of_that_width)

    def at(self, points: Array, widths: Array) -> Array:
        """The heat of the hottest peak near each point."""
        return np.asarray(np.where(self.near(points, widths), self.heats, 0).max(-1, initial=0))


class Evidence:
    """The detector's peaks, hottest first. Halves that lie on the `fixed` tiles are dropped."""

    def __init__(self, pyramid: Pyramid, fixed: Sequence[Pose], look: Look) -> None:
        self._pyramid = pyramid
        self._fixed = Poses(fixed)
        self._tiles = _Heats()
        self._halves = _Heats()
        self._colours: dict[Peak, Array] = {}
        self.learn(look)

    @property
    def tiles(self) -> list[Peak]:
        return self._tiles.peaks

    def learn(self, look: Look) -> None:
        """Take this as the size and colour of the set."""
        self.look = look
        self._tones = np.array(look.tones)
        self._narrowest = _NARROWEST_OF_SET * min(look.widths, default=0)
        self._widest = _WIDEST_OF_SET * max(look.widths, default=np.inf)

    def add(self, peaks: Peaks) -> None:
        self._tiles = _Heats(self.tiles + peaks.tiles)
        halves = _Heats(self._halves.peaks + peaks.halves)
        centers = halves.poses.center
        # Two scales may see one half.
        repeats_a_hotter_one = np.tril(halves.near(centers, halves.poses.width), -1).any(1)
        is_on_fixed_tile = self._fixed.under(centers, _RIM).any(1)
        wanted = np.flatnonzero(~(repeats_a_hotter_one | is_on_fixed_tile))
        self._halves = _Heats([halves.peaks[index] for index in wanted])

    def fits(self, width: float) -> bool:
        """Whether a tile of this size would be like those that are clear, if any are."""
        return self._narrowest < width < self._widest

    def unexplained(self, tiles: Sequence[Pose], faintest: float) -> list[Peak]:
        """The halves that lie on none of these tiles."""
        is_hot_enough = self._halves.heats > faintest
        is_explained = Poses(tiles).under(self._halves.poses.center, _RIM).any(1)
        return list(compress(self._halves.peaks, is_hot_enough & ~is_explained))

    def loose_halves(self, explained: Sequence[Pose], faintest: float = _LIKELY_HALF) -> list[Peak]:
        """Unexplained halves of the set's size, which have its colour or are clear."""
        of_right_size = [half for half in self.unexplained(explained, faintest) if self.fits(half.pose.width)]
        if not of_right_size:
            return []
        has_the_colour = self._is_like_the_set(self.colours_of(of_right_size))
        is_clear = np.array([half.heat > CLEAR_HALF for half in of_right_size])
        return list(compress(of_right_size, has_the_colour | is_clear))[:_MOST_LOOSE]

    def colours_of(self, halves: Sequence[Peak]) -> Array:
        unmeasured = [half for half in halves if half not in self._colours]
        if unmeasured:
            colours = self._medians([half.pose for half in unmeasured], (0,))[:, 0]
            self._colours.update(zip(unmeasured, colours, strict=True))
        return np.array([self._colours[half] for half in halves])

    def colours_of_tiles(self, tiles: Sequence[Pose]) -> Array:
        """By tile and half."""
        return self._medians(tiles, _BOTH_HALVES)

    def with_the_colour(self, poses: Sequence[Pose], halves: int) -> list[Pose]:
        """The poses of which at least so many halves have a clear tile's colour."""
        if not poses:
            return []
        has_the_colour = self._is_like_the_set(self.colours_of_tiles(poses)).reshape(-1, 2)
        return list(compress(poses, np.count_nonzero(has_the_colour, axis=1) >= halves))

    def as_smooth_as(self, poses: Sequence[Pose], tiles: Sequence[Pose]) -> list[Pose]:
        """The poses that are about as smooth between their spots as these tiles are. Most cloth is not."""
        if not poses or not tiles:
            return list(poses)
        grainiest = _GRAIN_OF_ANY_FACE + _GRAINIER * np.median(self._grains(tiles))
        return list(compress(poses, self._grains(poses) <= grainiest))

    def spots(self, poses: Sequence[Pose]) -> Array:
        """For each pose, how many points of its grid lie on a spot."""
        return np.asarray(np.count_nonzero(self._gaps(poses) > _PLAIN_SPOT, axis=(1, 2)))

    def camouflage(self) -> float:
        """The share of the picture that has the set's colour."""
        if not self.look.is_known:
            return 0
        rows, columns = self._pyramid.shape
        points = _ALL_OVER.real * (columns - 1) + 1j * _ALL_OVER.imag * (rows - 1)
        colours = self._pyramid.sample(points, self.look.widths[0])
        return float(like_tones(colours, np.median(self._tones, axis=0)).mean())

    def heats(self, poses: Poses) -> Array:
        """What the detector, which sees more of the surroundings, makes of each tile and of its halves."""
        of_tiles = self._tiles.at(poses.center, poses.width)
        of_halves = self._halves.at(poses.at(np.array(_BOTH_HALVES)), poses.width[:, None])
        return np.column_stack([of_tiles, of_halves])

    def _medians(self, poses: Sequence[Pose], halves: Sequence[float]) -> Array:
        """For each pose, the median colour of each half, given by where its middle lies."""
        return median_colour(self._samples(poses, halves))

    def _samples(self, poses: Sequence[Pose], halves: Sequence[float]) -> Array:
        """Colours by pose, half and point."""
        points = Poses(poses).at(np.array(halves)[:, None] + _ON_HALF)
        return self._pyramid.sample(points, poses[0].width)

    def _gaps(self, poses: Sequence[Pose]) -> Array:
        """By pose, half and point: how far the colour there is from that half's own, in tolerances."""
        samples = self._samples(poses, _BOTH_HALVES)
        colours = median_colour(samples)[:, :, None]
        return np.asarray(np.abs(samples - colours).max(3) / colour_tolerance(colours.max(3)))

    def _grains(self, poses: Sequence[Pose]) -> Array:
        """For each pose, how much the barest part of its rougher half varies."""
        smoothest_first = np.sort(self._gaps(poses), axis=2)
        last_bare_point = round(_BARE_SHARE * len(_ON_HALF))
        return np.asarray(smoothest_first[:, :, last_bare_point].max(1))

    def _is_like_the_set(self, colours: Array) -> Array:
        """For each colour. Until a tile has been clear, any will do."""
        colours = colours.reshape(-1, 3)
        if not self.look.is_known:
            return np.ones(len(colours), bool)
        return np.asarray(like_tones(colours, self._tones).any(1))


def explains(tile: Pose, half: Peak) -> bool:
    """Whether the half lies on the tile."""
    is_near = abs(tile.center - half.pose.center) < 2 * tile.width
    return is_near and tile.covers(half.pose.center, _RIM)
