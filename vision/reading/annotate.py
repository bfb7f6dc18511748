"""Draws a reading over its picture."""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.reading.conclusion import SURE
from vision.reading.layout import End
from vision.reading.pose import Array, Pose, xy
from vision.reading.results import Reading, TileReading

Colour = tuple[int, int, int]  # blue, green, red

_GREEN = (60, 220, 60)
_ORANGE = (0, 165, 255)
_MAGENTA = (255, 60, 255)
_RED = (60, 60, 255)
_BLACK = (0, 0, 0)
_FONT = cv2.FONT_HERSHEY_SIMPLEX
_FONT_HEIGHT = 22  # pixels, at a scale of 1
_LONGEST_ENLARGED = 2400  # pixels
_SMALLEST_WIDTH = 40  # Pictures of smaller tiles are enlarged, to leave room for the lettering.


def annotate(pixels: Array, reading: Reading, ends: Sequence[End] | None) -> Array:
    """Tiles are outlined in green, or in orange if doubtful, or red if cut off. Open ends are ringed.

    Whatever raised a doubt has a wide orange ring, even if it was not read as a tile.
    """
    narrowest = min((tile.pose.width for tile in reading.tiles), default=_SMALLEST_WIDTH)
    zoom = max(1.0, min(_SMALLEST_WIDTH / narrowest, _LONGEST_ENLARGED / max(pixels.shape)))
    canvas = cv2.resize(pixels, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC)
    for tile in reading.cut:
        _outline(canvas, tile, zoom, _RED)
    for tile in reading.tiles:
        is_doubtful = tile.confidence < SURE or bool(reading.doubts_about(tile))
        _outline(canvas, tile, zoom, _ORANGE if is_doubtful else _GREEN)
    for suspect in reading.suspects:
        _point_at(canvas, suspect.pose.resized(zoom))
    for end in ends or ():
        _ring(canvas, reading.tiles[end.tile].pose.resized(zoom), end)
    _caption(canvas, reading, ends)
    return canvas


def _outline(canvas: Array, tile: TileReading, zoom: float, colour: Colour) -> None:
    pose = tile.pose.resized(zoom)
    thickness = max(1, round(pose.width / 22))
    cv2.polylines(canvas, [pose.corners.round().astype(np.int32)], True, colour, thickness, cv2.LINE_AA)
    for point, value, hidden in zip(pose.halves, tile.pips, tile.hidden, strict=True):
        _label(canvas, "?" if hidden else str(value), point, pose.width * 0.34, colour)


def _point_at(canvas: Array, pose: Pose) -> None:
    middle = xy(pose.center).round().astype(int).tolist()
    thickness = max(2, round(pose.width / 10))
    cv2.circle(canvas, middle, round(1.6 * pose.width), _ORANGE, thickness, cv2.LINE_AA)


def _ring(canvas: Array, pose: Pose, end: End) -> None:
    """Ring the open half, or the whole of a double."""
    middle = pose.center if end.double else pose.halves[end.half]
    radius = round(pose.width * (1.25 if end.double else 0.78))
    thickness = max(2, round(pose.width / 14))
    cv2.circle(canvas, xy(middle).round().astype(int).tolist(), radius, _MAGENTA, thickness, cv2.LINE_AA)


def _caption(canvas: Array, reading: Reading, ends: Sequence[End] | None) -> None:
    text = f"{len(reading.tiles)} tiles, {reading.total} pips"
    if ends:
        text += f", ends {' '.join(str(end.value) for end in ends)}"
    columns = canvas.shape[1]
    height = min(columns / 36, max(canvas.shape) / 55)
    _label(canvas, text, complex(columns / 2, height * 1.2), height, _GREEN if reading.sure else _ORANGE)


def _label(canvas: Array, text: str, middle: complex, height: float, colour: Colour) -> None:
    """Write on a black ground."""
    scale = height / _FONT_HEIGHT
    thickness = max(1, round(height / 9))
    (text_width, text_height), _ = cv2.getTextSize(text, _FONT, scale, thickness)
    left = round(middle.real - text_width / 2)
    baseline = round(middle.imag + text_height / 2)
    padding = max(1, round(height / 7))
    top_left = (left - padding, baseline - text_height - padding)
    bottom_right = (left + text_width + padding, baseline + padding)
    cv2.rectangle(canvas, top_left, bottom_right, _BLACK, cv2.FILLED)
    cv2.putText(canvas, text, (left, baseline), _FONT, scale, colour, thickness, cv2.LINE_AA)
