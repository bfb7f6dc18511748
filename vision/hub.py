"""What lies around a double besides the tiles that were read: a hub, or tiles hidden under markers."""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.pose import Array, Pose
from vision.pyramid import Pyramid

_SCALE = 10  # pixels to a tile's width in the squared-up view
_REACH = 6  # widths that the view reaches
_STEPS = (np.arange(2 * _REACH * _SCALE) - _REACH * _SCALE + 0.5) / _SCALE
_PLACES = _STEPS[None, :] + 1j * _STEPS[:, None]  # each pixel, in the double's own coordinates
_RADIUS = np.abs(_PLACES)
_BEYOND = (_RADIUS > 3.4) & (_RADIUS < _REACH)


class Surroundings:
    """The table around a double as if from straight above."""

    def __init__(self, pyramid: Pyramid, double: Pose, tiles: Sequence[Pose]) -> None:
        index = max(0, int(np.log2(double.width / _SCALE)))
        level, small = pyramid.level(index), double.resized(0.5**index)
        columns = [small.along / _SCALE, small.across / _SCALE, small.at(_STEPS[0], _STEPS[0])]
        warp = np.array([[point.real for point in columns], [point.imag for point in columns]])
        mask = np.full(level.shape[:2], 255, np.uint8)
        for pose in tiles:
            corners = pose.grown(0.14).resized(0.5**index).corners
            cv2.fillConvexPoly(mask, corners.round().astype(np.int32), (0,))
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        view, free = (cv2.warpAffine(each, warp, _RADIUS.shape, flags=flags) for each in (level, mask))
        self._double, self._view, self._free = double, view.astype(np.float32), free > 250

    def shows_hub(self) -> bool:
        """By its colour, by being plainer than the cloth, or by its outline."""
        view, free = self._view, self._free
        near = free & (_RADIUS < 1.7)
        if near.sum() < 12 or (free & _BEYOND).sum() < 100:
            return False
        # Averaged over the table alone, so that a fine pattern counts as its mean colour.
        share = cv2.blur(free.astype(np.float32), (_SCALE, _SCALE))[..., None]
        smooth = cv2.blur(view * free[..., None], (_SCALE, _SCALE)) / np.maximum(share, 0.01)
        darkest = 0.85 - 0.35 * (
            1 - free[(_RADIUS > 1.2) & (_RADIUS < 2.6)].mean()
        )  # More tiles, more shade.
        colour = np.median(smooth[near], axis=0)
        unlike = np.quantile(_shadeless_distance(smooth[free & _BEYOND], colour, darkest), 0.08) / (
            4 + 0.02 * colour.max()
        )
        grain = np.abs(view - cv2.medianBlur(view, 5)).max(-1)
        plainer = np.median(grain[free & _BEYOND]) > 2 + 3 * np.median(grain[near])
        outline = self._outline_share()
        return bool(outline > 0.7 or unlike > (1.2 if outline < 0.3 else 0.7) or plainer)

    def _outline_share(self) -> float:
        """The best share of directions in which an edge lies at about one distance."""
        middle, size = ((len(_STEPS) - 1) / 2,) * 2, (_REACH * _SCALE, 64)
        rays = cv2.warpPolar(self._view, size, middle, _REACH * _SCALE, cv2.INTER_LINEAR)
        clear = (
            cv2.warpPolar(self._free.astype(np.uint8), size, middle, _REACH * _SCALE, cv2.INTER_NEAREST) > 0
        )
        edges = np.abs(rays[:, 2:] - rays[:, :-2]).max(-1) * (clear[:, 2:] & clear[:, :-2])
        beyond = edges[:, int(3.6 * _SCALE) :]
        usual = np.quantile(beyond[beyond > 0], 0.85) if beyond.any() else 0
        best = 0.0
        for start in range(int(1.4 * _SCALE), int(3.6 * _SCALE), 2):
            band = np.s_[:, start : int(start * 1.25) + 1]
            open_rays = clear[band].mean(1) > 0.8
            if open_rays.sum() >= 10:
                best = max(best, float((edges[band].max(1) > 3 + 1.8 * usual)[open_rays].mean()))
        return best

    def unread_tiles(self, firsts: Sequence[Pose]) -> int:
        """Trains whose first tile is mostly under a marker. They start as far out as the others."""
        face = self._view[(np.abs(_PLACES.real) < 0.9) & (np.abs(_PLACES.imag) < 0.42)]
        if not firsts:
            return 0
        tone = np.median(face, axis=0)
        tiled = (np.abs(self._view - tone).max(-1) < 12 + 0.1 * tone.max()) & self._free
        if any(tiled[ring].sum() > 0.12 * self._free[ring].sum() for ring in (_RADIUS < 1.5, _BEYOND)):
            return 0  # The hub or the table has the tiles' colour.
        out = float(np.median([abs(self._double.local(pose.center)) for pose in firsts]))
        scores = []
        for way in np.exp(1j * np.linspace(0, 2 * np.pi, 48, endpoint=False)):
            along, across = np.abs((_PLACES / way).real - out), np.abs((_PLACES / way).imag)
            on, beside = (along < 0.95) & (across < 0.45), (along < 1) & (across > 0.6) & (across < 1)
            room = self._free[on].mean() > 0.85
            scores.append(
                room * (tiled[on].mean() - 2 * tiled[beside].sum() / max(1, self._free[beside].sum()))
            )
        found = np.array(scores) > 0.3
        return int((found & ~np.roll(found, 1)).sum())


def _shadeless_distance(table: Array, colour: Array, darkest: float) -> Array:
    """How far each of the table's colours is from this one, which may lie in the tiles' shade."""
    shaded = table * np.clip(colour.sum() / (table.sum(-1, keepdims=True) + 1), darkest, 1)
    return np.asarray(np.abs(shaded - colour).max(-1))
