"""A random table for a film: as varied as those of training, but one on which a person reads every tile."""

from dataclasses import replace

import numpy as np

from vision.reading.pose import Array
from vision.rendering.lighting import random_lighting, random_sensor
from vision.rendering.paint import Rng, noise, to_bytes
from vision.rendering.stage import Stage
from vision.rendering.surfaces import random_surface
from vision.rendering.tile_set import TileSet, random_tile_set
from vision.rendering.viewpoint import Viewpoint

_LUMA = np.array([0.15, 0.55, 0.3])
_BAIZES = np.array([(0.27, 0.42, 0.12), (0.42, 0.28, 0.1), (0.17, 0.13, 0.42)])  # green, blue, claret
_HARSHNESS = 0.4
_DEEPEST_SHADE = 0.35  # of the brightest light on the table


def is_legible(tiles: TileSet) -> bool:
    """Whether the pips stand out, and a blank face can be told from a back."""
    contrast = min(abs(float((colour - tiles.body) @ _LUMA)) for colour in tiles.pip_colours[1:])
    divided = tiles.divider_width > 0.03 and np.abs(tiles.divider_colour - tiles.body).max() > 0.25
    return bool(
        contrast > (0.3 if tiles.highest <= 6 else 0.15)
        and min(tiles.pip_radii) > 0.07
        and (divided or np.abs(tiles.back - tiles.body).max() > 0.25)
        and tiles.wear < 0.3
        and not (tiles.relief and tiles.relief_depth > 0.45)
        and not (tiles.hollow or tiles.mixed_colours)
        and tiles.thickness < 0.42
        and abs(tiles.length - 2) < 0.1
    )


def legible_tile_set(rng: Rng, highest: int = 6) -> TileSet:
    while not is_legible(tiles := random_tile_set(rng, highest)):
        pass
    return tiles


def ivory_tile_set(rng: Rng, highest: int) -> TileSet:
    while (tiles := legible_tile_set(rng, highest)).body.min() < 0.8 or tiles.divider_width < 0.03:
        pass
    return tiles


def baize(rng: Rng, view: Viewpoint) -> Array:
    nap = 1 + noise(rng, view.shape, view.unit * 0.05) * 0.03 + noise(rng, view.shape, view.unit * 4) * 0.02
    return to_bytes(nap[..., None] * rng.choice(_BAIZES))


def overhead_view(rng: Rng, shape: tuple[int, int], across: float) -> Viewpoint:
    """A camera on a stand that is never quite upright, and sees `across` tile widths from side to side."""
    return Viewpoint(shape, shape[1] / across, across * 0.75, rng.uniform(0, 4), rng.uniform(-0.8, 0.8))


def legible_stage(rng: Rng, view: Viewpoint, tiles: TileSet, surface: Array | None = None) -> Stage:
    """A table, a light and a sensor, each drawn again until it hides nothing."""
    while surface is None or _camouflages(surface, tiles):
        surface = random_surface(rng, view.shape, view.unit, tiles.body)
    while True:
        lighting = random_lighting(rng, view.shape, view.unit, _HARSHNESS)
        light = lighting.field[::8, ::8] @ _LUMA
        if light.min() > _DEEPEST_SHADE * light.max() and abs(lighting.lamp) < 1:
            break
    field = lighting.field / np.float32(light.max())
    sensor = random_sensor(rng, view.unit, harshness=0)
    brightest = max(tiles.body.max(), tiles.pip_colours[1].max() * 0.8, surface.mean() / 200)
    sensor = replace(sensor, exposure=rng.uniform(0.8, 1) / float(np.clip(brightest, 0.6, 1)))
    lighting = replace(lighting, field=field, glare=None)
    return Stage(view, tiles, surface, lighting, sensor, int(rng.integers(1 << 31)))


def _camouflages(surface: Array, tiles: TileSet) -> bool:
    apart = np.abs(surface[::8, ::8] / 255 - tiles.body).max(axis=2)
    return bool(np.mean(apart < 0.1) > 0.25)
