"""What the station network is shown, and how it is marked."""

from dataclasses import dataclass, replace

import numpy as np
from torch import Tensor
from torch.nn import functional

from vision.reading import encoding
from vision.reading.encoding import SURROUNDINGS_CELLS
from vision.reading.pose import Array, Pose
from vision.rendering.film_stage import legible_stage, legible_tile_set
from vision.rendering.paint import Rng, log_uniform, pick
from vision.rendering.stage import Stage
from vision.rendering.stations import StationScene, random_station
from vision.rendering.tile_set import with_numerals
from vision.rendering.viewpoint import Viewpoint
from vision.training.augment import recolour, shaken
from vision.training.pool import decoded, encoded

BATCH = 24
_SIDE = 176  # of a render, in pixels
_UNIT = 12  # a tile's width in it


@dataclass(frozen=True)
class Example:
    jpeg: bytes
    scene: StationScene  # less its picture


def render_example(seed: int, index: int) -> Example:
    rng = np.random.default_rng([seed, index, 1])
    tilt = pick(rng, (rng.uniform(0, 10), rng.uniform(10, 52)))
    highest = pick(rng, (6, 9, 12, 15), (4, 2, 3, 1))
    view = Viewpoint((_SIDE, _SIDE), _UNIT, log_uniform(rng, 14, 45), tilt, rng.uniform(0, 360))
    if rng.random() < 0.7:
        tiles = legible_tile_set(rng, highest)
        stage = legible_stage(rng, view, with_numerals(rng, tiles) if rng.random() < 0.15 else tiles)
    else:
        stage = Stage.random(rng, view, highest=highest, harshness=0.6)
    scene = random_station(rng, stage, see_through=rng.random() < 0.3)
    return Example(encoded(scene.picture, 92), replace(scene, picture=np.empty(0)))


def make_batch(pool: list[Example], rng: Rng) -> tuple[Array, Array]:
    pictures, targets = zip(*(_patch(pool[i], rng) for i in rng.integers(len(pool), size=BATCH)), strict=True)
    return np.stack(pictures), np.stack(targets)


def _patch(example: Example, rng: Rng) -> tuple[Array, Array]:
    """The surroundings of the starting double or of a tile near it, and what is to be found there."""
    scene = example.scene
    double = scene.tiles[0]
    near = [pose for pose in scene.tiles if abs(pose.center - double.center) < 5 * _UNIT]
    middle = shaken(pick(rng, (double, pick(rng, near)), (3, 1)), rng, 0.5)
    middle = Pose(middle.center, middle.along * pick(rng, (1, -1)), middle.across * pick(rng, (1, -1)))
    picture = encoding.surroundings(recolour(decoded(example.jpeg), rng), middle)
    start = middle.local(double.center)
    target = np.zeros((encoding.STATION_CHANNELS, *SURROUNDINGS_CELLS.shape), np.float32)
    target[encoding.START_HEAT] = _heat([start])
    target[encoding.TRAIN_HEAT] = _heat([middle.local(pose.halves[0]) for pose in scene.firsts])
    target[encoding.ON_HUB] = np.abs(SURROUNDINGS_CELLS - start) < scene.hub
    return encoding.detector_input(picture), target


def _heat(points: list[complex]) -> Array:
    """Flat on top, so that the nearest cell is sure wherever in it the point lies."""
    distance = np.abs(SURROUNDINGS_CELLS[..., None] - np.array(points)).min(-1, initial=np.inf)
    return np.asarray(np.clip((0.62 - distance) / 0.25, 0, 1))


def loss(maps: Tensor, target: Tensor) -> Tensor:
    errors = functional.binary_cross_entropy_with_logits(maps, target, reduction="none").sum((0, 2, 3))
    hub = errors[encoding.ON_HUB] / 8  # It covers far more cells than a peak does.
    return (errors[encoding.START_HEAT] + errors[encoding.TRAIN_HEAT] + hub) / (BATCH * 10)
