"""The tables on which the detector is finished: as people lay them, square to the picture.

In the main pool a level row is most often a rack, so the detector learns to pass over it. On a real table
it is most often a hand or a line of play. The classifier and the weigher tell a rack from those.
"""

import numpy as np

from vision.rendering.film_stage import legible_stage
from vision.rendering.paint import Rng, log_uniform, pick
from vision.rendering.scenes import hand_on
from vision.rendering.tile_set import any_tile_set
from vision.rendering.viewpoint import Viewpoint
from vision.training import pool
from vision.training.pool import NARROWEST_DRAWN, Example

_LEVEL = 0.3  # the share of the tables
_UNSEEN_INDEXES = (1 << 20, 1 << 31)  # far past those of the main pool


def render_example(seed: int, index: int) -> Example:
    rng = np.random.default_rng([seed, index, 3])
    if rng.random() < _LEVEL:
        return _level_rows(rng)
    while True:
        example = pool.render_example(seed, int(rng.integers(*_UNSEEN_INDEXES)))
        if not _is_only_a_rack(example):
            return example


def _level_rows(rng: Rng) -> Example:
    highest = pick(rng, (6, 9, 12, 15), (7, 1, 1, 1))
    unit = log_uniform(rng, NARROWEST_DRAWN[highest], 30)
    side = round(10 * unit)
    view = Viewpoint((side, side), unit, log_uniform(rng, 10, 40), rng.uniform(0, 55), rng.normal(0, 3))
    stage = legible_stage(rng, view, any_tile_set(rng, highest))
    return pool.as_example(hand_on(rng, stage), rng)


def _is_only_a_rack(example: Example) -> bool:
    shown = {truth.shows for truth in example.truths}
    return "standing" in shown and "face" not in shown
