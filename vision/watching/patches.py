"""Changed cells that hang together, and what can be told of them without a reading.

Areas are in square widths.
"""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from vision.reading.classifier import like_tones
from vision.reading.detector import Region
from vision.reading.pose import Array, Pose, xy
from vision.watching.masks import filled, is_empty, widened
from vision.watching.scene import Scene
from vision.watching.scene.sketch import CELL


@dataclass(frozen=True)
class PatchThresholds:
    margin: float = 1.7  # widths searched around a patch, of which a whole tile may show only one half
    between_marks: float = 0.5  # widths between a tile's pips, where a table of its colour shows no change
    shades: tuple[float, ...] = (0.65, 1, 1.45)  # of a colour: under an arm, as it is, and nearer the lamp
    shortest_tile: float = 1.2  # widths along a change that may be one tile
    longest_tile: float = 3.2  # widths, at most: a tile with its side and its shadow
    fringe: float = 2.5  # cells by which a change is longer than the thing that made it
    most_samples: int = 400  # pixels whose colour is tried; more would only cost time


PATCHES = PatchThresholds()


@dataclass(frozen=True, eq=False)
class Patch:
    """`cells` is the patch's mask inside its `box`, which is a part of the scene's cells."""

    scene: Scene
    box: tuple[slice, slice]
    cells: Array

    @classmethod
    def of(cls, mask: Array, scene: Scene) -> "Patch":
        """All the cells of a mask of the scene, which must not be empty."""
        left, top, columns, rows = cv2.boundingRect(mask)
        box = slice(top, top + rows), slice(left, left + columns)
        return cls(scene, box, mask[box])

    def grown(self, widths: float) -> "Patch":
        mask = np.zeros(self.scene.cell_plane.shape, np.uint8)
        mask[self.box] = self.cells
        return Patch.of(widened(mask, self.scene.cells(widths)), self.scene)

    def touches(self, mask: Array) -> bool:
        return not is_empty(self._within(mask))

    def span(self, within: Array | None = None) -> float:
        """The area of its convex hull. On a busy cloth, only a tile's marks show as a change."""
        cells = self._within(within)
        if is_empty(cells):
            return 0
        return cv2.contourArea(cv2.convexHull(cv2.findNonZero(cells))) / self._cells_in_a_square_width

    def area_of_colour(self, colour: Array, within: Array) -> float:
        """The area of its cells `within` a mask that have this colour, in some shade."""
        if not self.touches(within):
            return 0
        cells = filled(self._within(within), self.scene.cells(PATCHES.between_marks))
        rows, columns = self.box
        pixels = self.scene.picture[
            rows.start * CELL : rows.stop * CELL, columns.start * CELL : columns.stop * CELL
        ]
        colours = pixels[cells.repeat(CELL, 0).repeat(CELL, 1) > 0]
        step = 1 + len(colours) // PATCHES.most_samples
        are_alike = like_tones(colours[::step], np.outer(PATCHES.shades, colour)).any(axis=1)
        return step * np.count_nonzero(are_alike) / CELL**2 / self._cells_in_a_square_width

    @cached_property
    def region(self) -> Region:
        """The frame's pixels in its box and a margin."""
        frame_plane = self.scene.frame_plane
        first, last = frame_plane.pixel_of(self.scene.cell_plane.place_of(self._corners)).tolist()
        steps = frame_plane.pixel_of(self.middle + np.array([1, 1j])) - frame_plane.pixel_of(self.middle)
        margin = PATCHES.margin * complex(np.linalg.norm(steps.real), np.linalg.norm(steps.imag))
        first, last = first - margin, last + margin
        rows, columns = self.scene.frame.shape
        return max(first.real, 0), max(first.imag, 0), min(last.real, columns), min(last.imag, rows)

    @cached_property
    def region_area(self) -> float:
        left, top, right, bottom = self.region
        return (right - left) * (bottom - top) / self.scene.frame_plane.tile_pixels(self.middle) ** 2

    def as_a_tile(self) -> tuple[Pose, float]:
        """The pose on the table of a tile that lay along it, and its length in widths."""
        rows, columns = np.nonzero(self.cells)
        places = self.scene.cell_plane.place_of(columns + self.box[1].start + 1j * (rows + self.box[0].start))
        (x, y), (along, across), degrees = cv2.minAreaRect(xy(places))
        way = complex(np.exp(1j * np.radians(degrees))) * (1 if along > across else 1j)
        return Pose(complex(x, y), way, way * 1j), max(along, across)

    @cached_property
    def is_tile_sized(self) -> bool:
        """Whether it is about as long as one tile. At the far end of a slant, a cell is a coarse measure."""
        _, length = self.as_a_tile()
        plane = self.scene.cell_plane
        next_cells = plane.place_of(plane.pixel_of(self.middle) + np.array([1, 1j]))
        cell_length = float(np.abs(next_cells - self.middle).max())
        return PATCHES.shortest_tile < length < PATCHES.longest_tile + PATCHES.fringe * cell_length

    def _within(self, mask: Array | None) -> Array:
        return self.cells if mask is None else np.asarray(self.cells & mask[self.box])

    @cached_property
    def _corners(self) -> Array:
        rows, columns = self.box
        corners = np.array([complex(columns.start, rows.start), complex(columns.stop, rows.stop)])
        return np.asarray(corners - (0.5 + 0.5j))  # A cell counts from its middle.

    @cached_property
    def middle(self) -> complex:
        """Its place on the table."""
        return self.scene.cell_plane.place_of(complex(self._corners.mean()))

    @cached_property
    def _cells_in_a_square_width(self) -> float:
        return self.scene.cell_plane.tile_pixels(self.middle) ** 2


def patches_of(mask: Array, scene: Scene, margin: float) -> list[Patch]:
    """Cells belong to one patch if they would meet with a margin of so many widths."""
    if is_empty(mask):
        return []
    patches = []
    together = widened(mask, scene.cells(margin))
    for outline in cv2.findContours(together, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        cells = cv2.drawContours(np.zeros_like(mask), [outline], 0, (255,), cv2.FILLED) & mask
        patches.append(Patch.of(cells, scene))
    return patches
