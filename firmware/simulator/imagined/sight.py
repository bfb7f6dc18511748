"""What a film's camera can see of the table, and where a watcher would place it."""

import cv2
import numpy as np

from vision.reading.pose import Pose, xy
from vision.rendering.film_shot import Arm
from vision.rendering.placing import Piece
from vision.rendering.viewpoint import Viewpoint
from vision.watching.plane import Plane, homography

_ARM_LENGTH = 20
_ARM_RISE = 8  # from the fingertips to the top of the arm
_ARM_REACH = 1.9  # from an arm's middle line to the middle of a tile that it partly hides
_FINGER_LENGTH = 1
_TILE_THICKNESS = 0.35


class Sight:
    """Points are the film's. Places are the watcher's, which count from the picture's middle."""

    def __init__(self, view: Viewpoint) -> None:
        self._view = view
        self._turn = 1j / view.bearing
        points = view.middle + np.array([5 + 5j, 5 - 5j, -5 - 5j, -5 + 5j])
        fit = cv2.getPerspectiveTransform(xy(view.project(points)), xy((points - view.middle) * self._turn))
        nearness_of_middle = fit[2] @ (view.middle_pixel.real, view.middle_pixel.imag, 1)
        self.plane = Plane(view.shape, homography(fit / nearness_of_middle))

    def place(self, point: complex) -> complex:
        return (point - self._view.middle) * self._turn

    def pose(self, piece: Piece) -> Pose:
        """Where a watcher would place a tile. One on a pile seems to lie further off than it does."""
        way = piece.way * self._turn
        return Pose(self.place(self._behind(piece.center, piece.level * _TILE_THICKNESS)), way, way * 1j)

    def takes_in(self, piece: Piece) -> bool:
        """Whether the whole tile is in the picture."""
        return self.plane.room_at(self.place(piece.center)) > 1

    def cover(self, arm: Arm) -> tuple[complex, complex]:
        """The ends of the stretch of table that is behind an arm."""
        knuckle = self._behind(arm.tip + arm.way * _FINGER_LENGTH, arm.height)
        top = self._behind(arm.tip + arm.way * _ARM_LENGTH, arm.height + _ARM_RISE)
        return knuckle, top

    def _behind(self, point: complex, height: float) -> complex:
        """The point of the table that something at this height hides."""
        x, y, camera_height = self._view.eye.tolist()
        foot = complex(x, y)
        return foot + (point - foot) * float(camera_height / max(camera_height - height, 1))


def is_under(point: complex, cover: tuple[complex, complex]) -> bool:
    start, end = cover
    share = min(max(((point - start) / (end - start)).real, 0), 1)
    return abs(start + (end - start) * share - point) < _ARM_REACH
