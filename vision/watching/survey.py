"""Fits the table's plane to the tiles that are read on it, each of which is a rectangle of one size.

The camera is taken for a pinhole that leans some way over the table. Its lean squashes every tile and
makes the far ones smaller, so one tile tells much, and a few that lie apart tell all.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from vision.reading.pose import Array, Pose, Poses
from vision.watching.plane import Plane, homography, mapped, mapped_pose


@dataclass(frozen=True)
class SurveyThresholds:
    tiles_across: int = 48  # widths along the reference picture: the guess, until a tile is read
    scatter: float = 0.03  # of a side, by which the reader errs
    misfit: float = 0.15  # of a side; a tile so far out was misjudged, or is held up in the air
    misfits_in_a_row: int = 3  # tiles; so many show that the set or the camera's height has changed
    apart: float = 1.5  # widths; a tile that is nearer than this to an earlier one takes its place
    most_tiles: int = 100  # More would only cost time.
    growth: float = 1.25  # times as many tiles as at the last fit are worth another; fewer change little


SURVEY = SurveyThresholds()

_STEPS = 8  # of Gauss and Newton's method, which needs about five
_NUDGE = 1e-5  # by which a number is changed to find a slope
_LAST_STEP = SURVEY.scatter / 3  # A smaller one is lost in the reader's errors.


class Camera(NamedTuple):
    """The numbers that are fitted. Lengths in the picture are shares of its longer side."""

    lean_x: float  # The tangent of the slant, as a vector towards the table's near side.
    lean_y: float
    log_focal_length: float
    log_tiles_across: float
    stretch: float  # With `shear`, what a picture that was cropped off its centre adds to the squash.
    shear: float
    log_half_length: float  # of a tile, in widths: not every set is exactly twice as long as wide


# What is expected before any tile is seen, and how far from it a camera may well be. A phone is mostly
# level, so that the near side is at the picture's foot.
_USUAL = Camera(0, 0.1, np.log(0.75), np.log(SURVEY.tiles_across), 0, 0, 0)
_SPREAD = Camera(0.25, 0.6, 0.3, 3, 0.015, 0.015, 0.04)
_ON_A_SHELF = _USUAL._replace(lean_y=0.8)


class Survey:
    """The tiles seen so far, in the first picture's pixels, and that picture's plane."""

    def __init__(self, shape: tuple[int, int]) -> None:
        self.plane = Plane.overhead(shape, max(shape) / SURVEY.tiles_across)
        self._tiles: list[Pose] = []
        self._camera = np.array(_USUAL)
        self._fitted_to = 0  # how many tiles there were at the last fit
        self._misfits = 0  # how many of the latest tiles, in a row, do not fit the plane

    @property
    def is_guess(self) -> bool:
        """Whether no tile has been seen yet."""
        return not self._tiles

    def add(self, poses: Sequence[Pose], seen_in: Plane, *, afresh: bool = False) -> None:
        """Take tiles in the pixels of the picture that they were `seen_in`. `afresh` forgets earlier ones."""
        if not poses:
            return
        if afresh:
            self._forget_all_but(0)
        for pose in poses:
            self._keep(mapped_pose(pose, np.array(seen_in.to_first)))
        if self._misfits >= SURVEY.misfits_in_a_row:
            self._forget_all_but(self._misfits)
        if self._misfits or len(self._tiles) >= SURVEY.growth * self._fitted_to:
            self._fit()

    def _keep(self, tile: Pose) -> None:
        others = [old for old in self._tiles if abs(old.center - tile.center) > SURVEY.apart * tile.width]
        self._tiles = [*others, tile][-SURVEY.most_tiles :]
        width = mapped_pose(tile, np.array(self.plane.fit)).width
        fits = not self._fitted_to or abs(np.log(width)) < SURVEY.misfit
        self._misfits = 0 if fits else self._misfits + 1

    def _forget_all_but(self, latest: int) -> None:
        self._tiles = self._tiles[max(0, len(self._tiles) - latest) :]
        self._fitted_to = 0
        self._misfits = 0

    def _fit(self) -> None:
        # A squash alone does not say which side is the near one, so both are tried.
        mirrored = self._camera.copy()
        mirrored[:2] *= -1
        starts = (self._camera, mirrored) if self._fitted_to else (np.array(_USUAL), np.array(_ON_A_SHELF))
        problem = _Problem(self._tiles, self.plane.shape)
        self._camera = min((problem.solve(start) for start in starts), key=problem.cost)
        self._fitted_to = len(self._tiles)
        self.plane = replace(self.plane, fit=homography(_to_table(self._camera, self.plane.shape)))


class _Problem:
    """Least squares: which camera makes these tiles most nearly rectangles of the one size?"""

    def __init__(self, tiles: Sequence[Pose], shape: tuple[int, int]) -> None:
        self._shape = shape
        self._points = Poses(tiles).at(np.array([-0.5, 0.5, -0.5j, 0.5j]))

    def solve(self, camera: Array) -> Array:
        """The best camera near this one."""
        for _ in range(_STEPS):
            errors = self._errors(camera)
            nudged = np.array([self._errors(camera + nudge) for nudge in _NUDGE * np.eye(len(camera))])
            slopes = (nudged - errors).T / _NUDGE
            step = np.linalg.lstsq(slopes, errors)[0]
            camera = camera - step / max(1, np.abs(step).max())
            if np.abs(step).max() < _LAST_STEP:
                break
        return camera

    def cost(self, camera: Array) -> float:
        return float(np.square(self._errors(camera)).sum())

    def _errors(self, camera: Array) -> Array:
        """Each tile's length, width and angle, and each number of the camera, in standard deviations."""
        first, second, left, right = mapped(self._points, _to_table(camera, self._shape)).T
        along, across = second - first, right - left
        too_long = np.log(np.abs(along)) - Camera(*camera).log_half_length
        too_wide = np.log(np.abs(across))
        askew = np.angle(across / (1j * along))
        of_tiles = np.concatenate([too_long, too_wide, askew]) / SURVEY.scatter
        # Far out an error counts for less, so that one misjudged tile cannot bend the plane.
        of_tiles /= (1 + np.square(of_tiles / 2)) ** 0.25
        return np.concatenate([of_tiles, (camera - _USUAL) / _SPREAD])


def _to_table(numbers: Array, shape: tuple[int, int]) -> Array:
    """The 3x3 homography from the picture of a `Camera` to the table."""
    camera = Camera(*numbers.tolist())
    rows, columns = shape
    centred = np.array([[1, 0, -columns / 2], [0, 1, -rows / 2], [0, 0, max(shape)]]) / max(shape)
    lean = numbers[:2]
    unsquash = np.eye(2) + np.outer(lean, lean) / (1 + np.sqrt(1 + lean @ lean))
    uncrop = np.array([[1 + camera.stretch, camera.shear], [camera.shear, 1 - camera.stretch]])
    upright = np.eye(3)
    upright[:2, :2] = np.exp(camera.log_tiles_across) * unsquash @ uncrop
    upright[2, :2] = lean / np.exp(camera.log_focal_length)
    return np.asarray(upright @ centred)
