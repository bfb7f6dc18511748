from dataclasses import replace

import numpy as np
import pytest

from vision.reading.reader import Reader
from vision.rendering.film_stage import legible_stage, legible_tile_set
from vision.rendering.viewpoint import Viewpoint


@pytest.fixture(scope="session")
def reader():
    return Reader()


@pytest.fixture(scope="session")
def stage():
    """Makes a table on which a person would read every tile, `across` tile widths from side to side."""

    def make(seed, unit=32, across=14, *, highest=6, tilt=0, **style):
        rng = np.random.default_rng(seed)
        side = round(unit * across)
        tiles = replace(legible_tile_set(rng, highest), **({"length": 2} | style))
        return legible_stage(rng, Viewpoint((side, side), unit, tilt=tilt), tiles)

    return make
