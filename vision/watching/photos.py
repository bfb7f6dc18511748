"""A photo with a hand over the tiles waits for the next, since a finger on a pip reads as another tile."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.reading.pose import Array, Pose
from vision.watching.hands.encoding import thumbnail_of
from vision.watching.hands.finder import HandFinder
from vision.watching.masks import is_empty, mask_from_chances, mask_of
from vision.watching.scene import Scene, Sketch
from vision.watching.scene.sketch import NO_DETAIL


@dataclass(frozen=True)
class PhotoThresholds:
    most_waits: int = 2  # photos in a row that wait for a hand to leave; it may be resting there
    steady: float = 1  # pixels of the small picture between two photos; no hand holds a camera so steady
    sure_hand: float = 0.5  # the network's chance
    beside: float = 2.5  # widths from a known tile in which the next lies, with a finger on its far end


PHOTOS = PhotoThresholds()


class HandCheck:
    """Compares each photo with the last that was read. That says nothing if the camera moved between them."""

    def __init__(self, finder: HandFinder) -> None:
        self._finder = finder
        self._waited = 0

    def must_wait(self, photo: Array, last: Scene, tiles: Sequence[Pose]) -> bool:
        """Whether to pass over this photo, as a hand lies on the tiles.

        `photo` has the size of the last scene's picture, and `tiles` are on the table.
        """
        wait = self._waited < PHOTOS.most_waits and self._has_a_hand_over(photo, last, tiles)
        self._waited = self._waited + 1 if wait else 0
        return wait

    def _has_a_hand_over(self, photo: Array, last: Scene, tiles: Sequence[Pose]) -> bool:
        if not _camera_has_stayed(last.sketch, Sketch.of(photo)):
            return False
        people = self._finder.find(thumbnail_of(photo), thumbnail_of(last.picture))
        if not any(hand.chance > PHOTOS.sure_hand for hand in people.hands):
            return False
        near_a_tile = mask_of((tile.grown(PHOTOS.beside) for tile in tiles), last.cell_plane)
        return not tiles or not is_empty(near_a_tile & mask_from_chances(people.mask, last.cell_plane))


def _camera_has_stayed(before: Sketch, now: Sketch) -> bool:
    """Whether the fine detail of the two photos lines up best as it is, with no shift.

    The scene's anchors cannot tell: they take a move too large to follow for none.
    """
    first, second = (sketch.detail.astype(np.float32) - NO_DETAIL for sketch in (before, now))
    shift, _ = cv2.phaseCorrelate(first, second)
    return math.hypot(*shift) < PHOTOS.steady
