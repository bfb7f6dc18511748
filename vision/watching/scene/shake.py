"""Finds how far the camera has moved, by the corners of a picture that was taken while it was steady."""

import cv2
import numpy as np

from vision.reading.pose import Array
from vision.watching.scene.thresholds import SCENE

_AROUND = np.mgrid[-2:3, -2:3].reshape(2, 1, -1)  # the rows and columns of an anchor's neighbours
_WEAKEST_CORNER = 0.02  # of the strength of the picture's best
_FLOW_WINDOW = (15, 15)  # pixels around an anchor by which it is followed
_FLOW_HALVINGS = 3  # Each doubles the movement that can be followed.
_NEVER_ZERO = 1e-3  # added to a divisor


class Anchors:
    """Corners all over a grey picture. `at_rest` masks the pixels where they may be."""

    def __init__(self, grey: Array, at_rest: Array | None) -> None:
        self._grey = grey
        # Far apart, so that the pips of a layout, which may be pushed along, do not outvote the table.
        corners = cv2.goodFeaturesToTrack(
            grey, SCENE.anchors, _WEAKEST_CORNER, 2 * SCENE.window, mask=at_rest
        )
        self._corners = np.zeros((0, 2), np.float32) if corners is None else corners.reshape(-1, 2)
        columns, rows = self._corners.T.astype(int)
        self._rows = (rows[:, None] + _AROUND[0]).clip(0, grey.shape[0] - 1)
        self._columns = (columns[:, None] + _AROUND[1]).clip(0, grey.shape[1] - 1)
        self._looks = self._looks_in(grey)
        self._contrasts = self._contrasts_in(grey)

    def hold_in(self, grey: Array) -> bool:
        """Whether most of the anchors look in this picture just as they did, in whatever light."""
        return self._share_unchanged(grey) >= SCENE.steady_anchors

    def are_lost_in(self, grey: Array) -> bool:
        """Whether hardly any do, as when the picture is taken from somewhere else."""
        return self._share_unchanged(grey) < SCENE.lost_anchors

    def sharpness(self, grey: Array) -> float:
        """The share of its contrast that the usual anchor has kept, in a picture that is not shaken."""
        shares = np.sort(self._contrasts_in(grey) / self._contrasts)
        return float(shares[len(shares) // 2]) if len(shares) else 1

    def movement(self, grey: Array) -> Array | None:
        """The 3x3 matrix from this picture's pixels to the anchors', or None if the camera has not moved."""
        if self.hold_in(grey):
            return None
        relit = cv2.convertScaleAbs(grey, alpha=(self._grey.mean() + 1) / (grey.mean() + 1))
        found, status, _ = cv2.calcOpticalFlowPyrLK(
            self._grey,
            relit,
            self._corners,
            self._corners.copy(),
            winSize=_FLOW_WINDOW,
            maxLevel=_FLOW_HALVINGS,
        )
        followed = np.flatnonzero(status)
        if len(followed) < SCENE.fewest_anchors:
            return None
        now, before = found[followed], self._corners[followed]
        matrix, agreeing = cv2.estimateAffinePartial2D(now, before, ransacReprojThreshold=SCENE.same_place)
        if matrix is None or not 1 / SCENE.most_zoom < np.hypot(*matrix[0, :2]) < SCENE.most_zoom:
            return None
        # A camera moves all its anchors. If some stay behind, it is the tiles that were pushed.
        has_stayed = np.linalg.norm(now - before, axis=1) < SCENE.same_place
        moved_together = int(agreeing[~has_stayed].sum())
        if moved_together < max(SCENE.fewest_anchors, SCENE.outvoting * int(has_stayed.sum())):
            return None
        return np.vstack([matrix, [0, 0, 1]])

    def _share_unchanged(self, grey: Array) -> float:
        correlations = (self._looks * self._looks_in(grey)).sum(axis=1)
        return float(np.mean(correlations > SCENE.alike)) if len(correlations) else 1

    def _contrasts_in(self, grey: Array) -> Array:
        return np.asarray(np.ptp(grey[self._rows, self._columns], axis=1) + np.float32(1))

    def _looks_in(self, grey: Array) -> Array:
        """Each anchor's neighbourhood as a unit vector, without its brightness and contrast."""
        looks = grey[self._rows, self._columns].astype(np.float32)
        looks -= looks.mean(axis=1, keepdims=True)
        return np.asarray(looks / (np.linalg.norm(looks, axis=1, keepdims=True) + _NEVER_ZERO))
