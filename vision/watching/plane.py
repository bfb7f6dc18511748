"""The table's plane: the way from a picture's pixels to places on the table, and back.

A place is a complex number, in tile widths. Zero is what lay in the middle of the first picture. From there
the real axis runs to the picture's right and the imaginary axis to its foot, so a camera that looks straight
down shows the plane as it is.
"""

import cmath
import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeAlias

import numpy as np

from vision.reading.pose import Array, Points, Pose, cross

Row: TypeAlias = tuple[float, float, float]
Homography: TypeAlias = tuple[Row, Row, Row]

IDENTITY: Homography = ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))

# Of the picture's middle. A camera at a slant may see the horizon, and what lies towards it is never table.
_LEAST_NEARNESS = 0.25


@dataclass(frozen=True)
class Plane:
    """How one picture shows the table. `shape` is the picture's rows and columns.

    `to_first` leads from its pixels to those of the first picture, and so undoes any knock to the camera.
    `fit` leads from there to the table, and improves as more tiles are seen.
    """

    shape: tuple[int, int]
    fit: Homography
    to_first: Homography = IDENTITY

    @classmethod
    def overhead(cls, shape: tuple[int, int], tile_pixels: float) -> "Plane":
        """From a camera that looks straight down, and sees a tile so many pixels wide."""
        rows, columns = shape
        fit = np.array([[1, 0, -columns / 2], [0, 1, -rows / 2], [0, 0, tile_pixels]]) / tile_pixels
        return cls(shape, homography(fit))

    @cached_property
    def to_table(self) -> Array:
        """The 3x3 matrix from pixels to places."""
        return np.asarray(np.array(self.fit) @ self.to_first)

    @cached_property
    def to_picture(self) -> Array:
        """The 3x3 matrix from places to pixels."""
        return np.linalg.inv(self.to_table)

    def place_of(self, pixel: Points) -> Points:
        return mapped(pixel, self.to_table)

    def pixel_of(self, place: Points) -> Points:
        return mapped(place, self.to_picture)

    def on_table(self, pose: Pose) -> Pose:
        """A pose in pixels, as a pose on the table."""
        return mapped_pose(pose, self.to_table)

    def in_picture(self, pose: Pose) -> Pose:
        """A pose on the table, as a pose in pixels."""
        return mapped_pose(pose, self.to_picture)

    def true_shape(self, pose: Pose) -> Pose:
        """A pose in pixels, with the very size and squash that a tile has at its place."""
        lying = self.on_table(pose)
        # Its length and its width each tell which way it points.
        way = lying.along - 1j * lying.across
        along = way / abs(way)
        return self.in_picture(Pose(lying.center, along, 1j * along))

    def tile_pixels(self, place: complex) -> float:
        """How wide a tile at this place is in the picture."""
        to_x, to_y, to_one = self.to_picture[2].tolist()
        depth = max(to_x * place.real + to_y * place.imag + to_one, _LEAST_NEARNESS)
        return math.sqrt(self._determinant / depth**3)  # how a homography scales areas

    @cached_property
    def _determinant(self) -> float:
        return abs(float(np.linalg.det(self.to_picture)))

    @cached_property
    def usual_tile_pixels(self) -> float:
        """How wide a tile is in the middle of the table."""
        return self.tile_pixels(0j)

    @cached_property
    def outline(self) -> tuple[complex, ...]:
        """The places at the picture's corners, clockwise from its top left."""
        rows, columns = self.shape
        return tuple(self.place_of(corner) for corner in (0j, columns + 0j, columns + rows * 1j, rows * 1j))

    def room_at(self, place: complex) -> float:
        """The distance from a place to the picture's nearest edge. It is negative outside the picture."""
        edges = zip(self.outline, self.outline[1:] + self.outline[:1], strict=True)
        return min(cross(end - start, place - start) / abs(end - start) for start, end in edges)

    def since(self, earlier: "Plane") -> Array:
        """The 3x3 matrix that brings a place of an earlier fit up to date, for `mapped` or `mapped_pose`."""
        return np.asarray(self.fit @ np.linalg.inv(np.array(earlier.fit)))

    def of_picture(self, shape: tuple[int, int], to_this: Array) -> "Plane":
        """The plane of another picture, from whose pixels the 3x3 matrix `to_this` leads to this one's."""
        return replace(self, shape=shape, to_first=homography(np.array(self.to_first) @ to_this))


def homography(matrix: Array) -> Homography:
    """A 3x3 matrix as a value that can be compared and stored."""
    first, second, third = ((x, y, one) for x, y, one in matrix.astype(float).tolist())
    return first, second, third


def mapped(points: Points, matrix: Array) -> Points:
    """One complex point or an array of them, through a 3x3 homography."""
    to_x, to_y, to_nearness = matrix.tolist()
    x, y = points.real, points.imag
    moved = complex(to_x[0], to_y[0]) * x + complex(to_x[1], to_y[1]) * y + complex(to_x[2], to_y[2])
    nearness = to_nearness[0] * x + to_nearness[1] * y + to_nearness[2]
    if isinstance(points, np.ndarray):
        return np.asarray(moved / np.maximum(nearness, _LEAST_NEARNESS))
    return complex(moved / max(nearness, _LEAST_NEARNESS))


def mapped_pose(pose: Pose, matrix: Array) -> Pose:
    """A pose through a 3x3 homography."""
    first, second = (mapped(half, matrix) for half in pose.halves)
    left, right = (mapped(pose.at(0, side), matrix) for side in (-0.5, 0.5))
    return Pose((first + second) / 2, second - first, right - left)


def turn_and_slide(before: Array, after: Array) -> tuple[complex, complex]:
    """The factor and the shift that bring the one set of places nearest to the other, with no stretching."""
    spread = before - before.mean()
    turn = cmath.rect(1, cmath.phase(np.vdot(spread, after - after.mean())))
    return turn, complex(after.mean() - turn * before.mean())
