"""Where hands have lately been at work. Tiles are put down by hand, so a new one is expected only there."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from vision.reading.pose import Array, xy
from vision.watching.hands.thresholds import TOUCHES
from vision.watching.masks import at_least
from vision.watching.scene import Scene

_CIRCLE = np.exp(2j * np.pi * np.arange(12) / 12)  # as a polygon of twelve corners


class Touches:
    """For each cell of the scene, when the fingertips of a moving hand were last near it."""

    def __init__(self, scene: Scene) -> None:
        self._touched_at = np.full(scene.cell_plane.shape, -math.inf)
        self._latest = -math.inf

    def add(self, tips: Sequence[complex], scene: Scene) -> None:
        """`tips` are places on the table."""
        for tip in tips:
            outline = scene.cell_plane.pixel_of(tip + TOUCHES.around_the_tips * _CIRCLE)
            cv2.fillConvexPoly(self._touched_at, xy(outline).astype(np.int32), (scene.time,))
            self._latest = scene.time

    def recent(self, time: float) -> Array:
        """The mask of the cells that were lately touched.

        If none was, the network may be blind to these hands, and so any cell may have been.
        """
        since = time - TOUCHES.remembered
        if self._latest < since:
            return np.full(self._touched_at.shape, 255, np.uint8)
        return at_least(self._touched_at, since)
