"""The first network: where in a picture there may be tiles, and halves of tiles."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise, product
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from vision.reading import encoding
from vision.reading.encoding import PADDING, STRIDE
from vision.reading.marks import marked_boxes
from vision.reading.pose import HALF_PIXEL, Array, Pose
from vision.reading.pyramid import Pyramid

_MOST_PEAKS = 600  # of one kind in one window
_MOST_NETWORKS = 16
_MOST_KEPT_PIXELS = 180_000  # that all the networks together have planned their memory for
_WINDOW = 672  # A large picture is searched in windows of this side, which bounds the memory.
_MARGIN = 48  # pixels of its neighbour that a window also sees

Region = tuple[float, float, float, float]  # left, top, right, bottom


@dataclass(frozen=True, eq=False)
class Peak:
    """A pose centred on a tile, or on one half of a tile, and the detector's belief in it."""

    pose: Pose
    heat: float


@dataclass
class Peaks:
    tiles: list[Peak] = field(default_factory=list)
    halves: list[Peak] = field(default_factory=list)


class _Span(NamedTuple):
    """The rows, or the columns, of a window: those that it sees, and those whose peaks are its own."""

    seen: slice
    own_start: int
    own_stop: int

    def owns(self, coordinate: float) -> bool:
        return self.own_start <= coordinate < self.own_stop


class _Target(NamedTuple):
    """One thing that the detector finds: its channels, and the cells that a peak of it must outdo."""

    heat: int
    offset: slice
    neighbours: Array


_TILES = _Target(encoding.TILE_HEAT, encoding.TILE_OFFSET, cv2.getStructuringElement(cv2.MORPH_RECT, (3, 3)))
# At a steep slant two halves lie so close that their cells touch at a corner.
_HALVES = _Target(
    encoding.HALF_HEAT, encoding.HALF_OFFSET, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
)


class TileDetector:
    def __init__(self, model: Path, faintest: float = 0.08) -> None:
        self._faintest_logit = math.log(faintest / (1 - faintest))
        self._model = np.fromfile(model, np.uint8)
        self._nets: dict[tuple[int, ...], cv2.dnn.Net] = {}

    def find(self, pyramid: Pyramid, scale: float, region: Region | None = None) -> Peaks:
        """Search the picture, or a region of it, resized by `scale`. Poses are in full-size pixels."""
        picture = pyramid.scaled(scale)
        found = Peaks()
        for rows, columns in _windows(picture, None if region is None else np.array(region) * scale):
            maps = self._maps(picture[rows.seen, columns.seen])
            corner = complex(columns.seen.start, rows.seen.start)
            tiles = self._peaks(maps, _TILES, corner)
            halves = self._peaks(maps, _HALVES, corner)
            found.tiles += _own_peaks(tiles, rows, columns, scale)
            found.halves += _own_peaks(halves, rows, columns, scale)
        return found

    def _maps(self, picture: Array) -> Array:
        rows, columns = picture.shape[:2]
        padded = cv2.copyMakeBorder(picture, 0, -rows % PADDING, 0, -columns % PADDING, cv2.BORDER_REPLICATE)
        net = self._net_for(padded.shape[:2])
        channels = np.stack(cv2.split(encoding.detector_input(padded)))
        net.setInput(channels[None])
        maps: Array = net.forward()[0]
        return maps

    def _net_for(self, shape: tuple[int, ...]) -> cv2.dnn.Net:
        """cv2.dnn plans its memory again for each new shape, so the latest shapes keep a network each."""
        net = self._nets.pop(shape, None)
        while self._nets and not self._has_room_for(shape):
            oldest = self._nets.pop(next(iter(self._nets)))
            net = net or oldest
        self._nets[shape] = net or cv2.dnn.readNetFromONNX(self._model)
        return self._nets[shape]

    def _has_room_for(self, shape: tuple[int, ...]) -> bool:
        pixels = sum(math.prod(each) for each in (*self._nets, shape))
        return len(self._nets) < _MOST_NETWORKS and pixels <= _MOST_KEPT_PIXELS

    def _peaks(self, maps: Array, target: _Target, corner: complex) -> Iterator[Peak]:
        """The cells that are hotter than their neighbours."""
        logits = maps[target.heat]
        hottest_around = cv2.dilate(logits, target.neighbours)
        rows, columns = np.nonzero((logits >= hottest_around) & (logits > self._faintest_logit))
        hottest_first = np.argsort(-logits[rows, columns])[:_MOST_PEAKS]
        rows, columns = rows[hottest_first], columns[hottest_first]
        cells = maps[:, rows, columns].T.tolist()
        narrowest, widest = encoding.DETECTOR_WIDTHS
        for row, column, cell in zip(rows.tolist(), columns.tolist(), cells, strict=True):
            in_window = (complex(column, row) + complex(*cell[target.offset]) + HALF_PIXEL) * STRIDE
            pose = encoding.decode_shape(corner + in_window - HALF_PIXEL, cell)
            is_of_trained_size = narrowest * 0.7 < pose.width < widest * 1.1
            if is_of_trained_size:
                yield Peak(pose, 1 / (1 + math.exp(-cell[target.heat])))


def _windows(picture: Array, region: Array | None) -> Iterator[tuple[_Span, _Span]]:
    """The rows and columns of each window that is worth searching."""
    rows, columns = picture.shape[:2]
    box = np.array([0, 0, columns, rows]) if region is None else region
    left, top, right, bottom = np.clip(box, 0, [columns, rows, columns, rows]).astype(int).tolist()
    for x, y, width, height in marked_boxes(picture[top:bottom, left:right]):
        yield from product(_spans(top + y, height), _spans(left + x, width))


def _spans(start: int, length: int) -> list[_Span]:
    """Cut a length into equal spans that are no longer than a window."""
    if length <= 0:
        return []
    count = math.ceil(length / _WINDOW)
    cuts = [start + length * index // count for index in range(count + 1)]
    spans = []
    for own_start, own_stop in pairwise(cuts):
        seen = slice(max(start, own_start - _MARGIN), min(start + length, own_stop + _MARGIN))
        spans.append(_Span(seen, own_start, own_stop))
    return spans


def _own_peaks(peaks: Iterator[Peak], rows: _Span, columns: _Span, scale: float) -> Iterator[Peak]:
    """Those that no neighbouring window reports, in full-size pixels."""
    for peak in peaks:
        point = peak.pose.center + HALF_PIXEL
        if columns.owns(point.real) and rows.owns(point.imag):
            yield Peak(peak.pose.resized(1 / scale), peak.heat)
