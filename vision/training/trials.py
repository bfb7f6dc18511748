"""The finished networks on whole rendered pictures: what they find there, and what is true."""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from vision.reading.clues import Findings
from vision.reading.encoding import VALUES
from vision.reading.pose import Array
from vision.reading.pyramid import Pyramid
from vision.reading.reader import Reader
from vision.reading.results import TileReading
from vision.reading.weigher import Weigher
from vision.rendering.film_stage import legible_stage
from vision.rendering.paint import Rng, log_uniform, pick
from vision.rendering.scenes import hand_on, random_view
from vision.rendering.stage import Truth
from vision.rendering.tile_set import any_tile_set
from vision.rendering.viewpoint import Viewpoint
from vision.training.pool import NARROWEST_DRAWN, decoded, encoded, legible_scene

_HANDS = 0.3  # the share of the photos
_FRAMED = 0.7  # the share of photos in which no tile is cut or repeated


@dataclass(frozen=True)
class Trial:
    found: Findings
    truths: list[Truth]
    highest: int


def render_photo(rng: Rng, highest: int) -> tuple[Array, list[Truth]]:
    """A table as a photo or a frame shows it. Now and then it holds two sets."""
    unit = log_uniform(rng, NARROWEST_DRAWN[highest], 34)
    side = round(unit * rng.uniform(10, 16))
    view = random_view(rng, (side, side), unit)
    harshness = pick(rng, (0.2, 0.8), (3, 1))
    framed = rng.random() < _FRAMED
    pictures = []
    truths = []
    for place in range(pick(rng, (1, 2), (15, 1))):
        scene = legible_scene(rng, view, highest, harshness, framed=framed)
        pictures.append(scene.picture)
        truths += [replace(truth, pose=truth.pose.moved(1, place * side)) for truth in scene.truths]
    jpeg = encoded(np.hstack(pictures), quality=int(rng.integers(70, 98)))
    return decoded(jpeg), truths


def render_hand(rng: Rng, highest: int) -> tuple[Array, list[Truth]]:
    """A hand as its owner photographs it, which is as level as a rack and in a fair light."""
    unit = log_uniform(rng, 22, 40)
    side = round(unit * rng.uniform(5, 11))
    distance = side / unit * log_uniform(rng, 0.8, 3)
    roll = pick(rng, (0, 90, 180, 270), (5, 1, 1, 1)) + rng.normal(0, 4)
    view = Viewpoint((side, side), unit, distance, rng.uniform(0, 40) * rng.random(), roll)
    tiles = any_tile_set(rng, highest)
    scene = hand_on(rng, legible_stage(rng, view, tiles))
    return decoded(encoded(scene.picture, quality=90)), scene.truths


@cache
def _reader(models: Path) -> Reader:
    return Reader(VALUES - 1, models, Weigher({}))


def run_trials(models: Path, seed: int, index: int) -> list[Trial]:
    """A photo is read afresh, and some again as a watched table is: with the look and some tiles known."""
    rng = np.random.default_rng([seed, index, 2])
    reader = _reader(models)
    highest = pick(rng, (6, 9, 12, 15), (13, 1, 3, 3))
    render = render_hand if rng.random() < _HANDS else render_photo
    picture, truths = render(rng, highest)
    pyramid = Pyramid(picture)
    found = reader.search(pyramid)
    trials = [Trial(found, truths, highest)]
    if len(found.examples) > 1 and rng.random() < 0.3:
        share_known = pick(rng, (0, 0.6))
        known = [each.pose for each in found.examples if rng.random() < share_known]
        fixed = [TileReading(pose, np.full((2, VALUES), 1 / VALUES), 1) for pose in known]
        trials.append(Trial(reader.search(pyramid, found.look, fixed=fixed), truths, highest))
    return trials
