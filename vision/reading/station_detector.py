"""The third network: whether trains start from a tile, where they begin, and whether it lies on a hub."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from vision.reading import encoding
from vision.reading.encoding import SURROUNDINGS_CELLS
from vision.reading.pose import Pose
from vision.reading.pyramid import Pyramid

_ON_TILE, _ON_HUB = np.abs(SURROUNDINGS_CELLS) < 0.5, np.abs(SURROUNDINGS_CELLS) < 1.4
_FAINTEST_TRAIN = 0.1
_TRAINS_APART = 0.8  # tile widths


@dataclass(frozen=True)
class Surroundings:
    """Chances. Each of the `trains` is the inner half of a first tile, and the chance of one there."""

    start: float
    hub: float
    trains: list[tuple[complex, float]]


class StationDetector:
    def __init__(self, model: Path) -> None:
        self._net = cv2.dnn.readNetFromONNX(np.fromfile(model, np.uint8))

    def survey(self, pyramid: Pyramid, tile: Pose) -> Surroundings:
        """The mean of four mirrored looks, which steadies a faint hub."""
        view, logits = encoding.detector_input(pyramid.surroundings(tile)), []
        for axes in ((), (0,), (1,), (0, 1)):
            self._net.setInput(np.ascontiguousarray(np.flip(view, axes).transpose(2, 0, 1))[None])
            logits.append(np.flip(self._net.forward()[0].transpose(1, 2, 0), axes).copy())
        maps = 1 / (1 + np.exp(-np.mean(logits, axis=0).transpose(2, 0, 1).clip(-20, 20)))
        heat, places = maps[encoding.TRAIN_HEAT].ravel(), SURROUNDINGS_CELLS.ravel()
        peaks: list[int] = []
        for cell in np.argsort(-heat)[: np.count_nonzero(heat > _FAINTEST_TRAIN)]:
            if all(abs(places[cell] - places[peak]) > _TRAINS_APART for peak in peaks):
                peaks.append(cell)
        trains = [(tile.at(places[cell].real, places[cell].imag), float(heat[cell])) for cell in peaks]
        start, hub = maps[encoding.START_HEAT][_ON_TILE].mean(), maps[encoding.ON_HUB][_ON_HUB].mean()
        return Surroundings(float(start), float(hub), trains)
