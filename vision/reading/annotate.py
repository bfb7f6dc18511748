"""Draws a reading over its picture."""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.reading.layout import End
from vision.reading.pose import Array, xy
from vision.reading.results import Reading
from vision.reading.weighing import SURE

_GREEN, _ORANGE, _MAGENTA, _RED, _BLACK = (
    (60, 220, 60),
    (0, 165, 255),
    (255, 60, 255),
    (60, 60, 255),
    (0, 0, 0),
)
_FONT = cv2.FONT_HERSHEY_SIMPLEX
_SMALLEST_WIDTH = 40  # Pictures of smaller tiles are enlarged, to leave room for the lettering.


def annotate(pixels: Array, reading: Reading, ends: Sequence[End] | None) -> Array:
    """Tiles are outlined in green, or in orange if doubtful, or red if cut off. Open ends are ringed."""
    narrowest = min((tile.pose.width for tile in reading.tiles), default=_SMALLEST_WIDTH)
    zoom = max(1.0, min(_SMALLEST_WIDTH / narrowest, 2400 / max(pixels.shape)))
    canvas = cv2.resize(pixels, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC)
    for tile in (*reading.cut, *reading.tiles):
        pose = tile.pose.resized(zoom)
        colour = _RED if tile in reading.cut else _GREEN if tile.confidence >= SURE else _ORANGE
        line = max(1, round(pose.width / 22))
        cv2.polylines(canvas, [pose.corners.round().astype(np.int32)], True, colour, line, cv2.LINE_AA)
        for point, value, hidden in zip(pose.halves, tile.pips, tile.hidden, strict=True):
            _label(canvas, "?" if hidden else str(value), point, pose.width * 0.34, colour)
    for end in ends or ():
        pose = reading.tiles[end.tile].pose.resized(zoom)
        middle = xy(pose.center if end.double else pose.halves[end.half]).round().astype(int).tolist()
        radius = round(pose.width * (1.25 if end.double else 0.78))
        cv2.circle(canvas, middle, radius, _MAGENTA, max(2, round(pose.width / 14)), cv2.LINE_AA)
    caption = f"{len(reading.tiles)} tiles, {reading.total} pips"
    caption += f", ends {' '.join(str(end.value) for end in ends)}" if ends else ""
    height = min(canvas.shape[1] / 36, max(canvas.shape) / 55)
    _label(
        canvas,
        caption,
        complex(canvas.shape[1] / 2, height * 1.2),
        height,
        _GREEN if reading.sure else _ORANGE,
    )
    return canvas


def _label(canvas: Array, text: str, middle: complex, height: float, colour: tuple[int, int, int]) -> None:
    scale, line = height / 22, max(1, round(height / 9))
    (width, tall), _ = cv2.getTextSize(text, _FONT, scale, line)
    x, y, pad = round(middle.real - width / 2), round(middle.imag + tall / 2), max(1, round(height / 7))
    cv2.rectangle(canvas, (x - pad, y - tall - pad), (x + width + pad, y + pad), _BLACK, cv2.FILLED)
    cv2.putText(canvas, text, (x, y), _FONT, scale, colour, line, cv2.LINE_AA)
