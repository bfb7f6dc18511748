"""A pool of small rendered tables, kept as JPEG so that tens of thousands fit in memory."""

import pickle
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from vision.reading.encoding import crop
from vision.reading.pose import Array, Pose
from vision.rendering.film_stage import legible_stage
from vision.rendering.paint import Rng, blur, log_uniform, pick
from vision.rendering.scenes import Scene, hand_on, random_scene, random_view
from vision.rendering.stage import Truth
from vision.rendering.tile_set import any_tile_set
from vision.rendering.traps import TRAPS
from vision.rendering.viewpoint import Viewpoint

SHARD = 100
COVERED = 0.4
"""A half is labelled as hidden when more than this share of it cannot be seen."""
NARROWEST_DRAWN = {6: 13, 9: 18, 12: 18, 15: 22}
"""By a set's highest value, the fewest pixels of a tile's width in which its pips can be counted."""
# Shares of the scenes.
_LEVEL_ROWS = 0.09
_TRAPS = 0.3
_MOST_BLUR = 0.55  # a sigma, in radii of a pip, past which neighbouring pips run together
_DULL = 0.3  # A pip that differs less from its tile looks like an unpainted dimple.
_FACE_IN_CROP = np.s_[11:29, 11:53]


@dataclass(frozen=True)
class Example:
    jpeg: bytes
    truths: list[Truth]
    unit: float
    upright: bool  # a slanted view, where only "up" tells a standing tile from a lying one
    divider: bool
    props: list[complex]
    numerals: bool = False  # which cannot be mirrored
    decoys: list[Pose] | None = None  # what a half-trained detector took for tiles; None until mined

    def picture(self) -> Array:
        return decoded(self.jpeg)


def encoded(picture: Array, quality: int, *settings: int) -> bytes:
    """As JPEG, with any further settings of OpenCV's."""
    _, jpeg = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality, *settings])
    return jpeg.tobytes()


def decoded(jpeg: bytes) -> Array:
    picture = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
    assert picture is not None
    return picture


def render_example(seed: int, index: int) -> Example:
    rng = np.random.default_rng([seed, index])
    if rng.random() < _LEVEL_ROWS:
        return _as_example(_level_rows(rng), rng)
    highest = pick(rng, (6, 9, 12, 15), (52, 6, 16, 26))
    unit = log_uniform(rng, NARROWEST_DRAWN[highest], 42)
    side = int(min(11 * unit, 272))
    view = random_view(rng, (side, side), unit)
    return _as_example(legible_scene(rng, view, highest, harshness=pick(rng, (0.3, 1))), rng)


def _level_rows(rng: Rng) -> Scene:
    """Tiles as people lay them, square to the picture. Without these, every level row would be a rack."""
    highest = pick(rng, (6, 9, 12, 15), (7, 1, 1, 1))
    unit = log_uniform(rng, NARROWEST_DRAWN[highest], 30)
    side = round(10 * unit)
    view = Viewpoint((side, side), unit, log_uniform(rng, 10, 40), rng.uniform(0, 55), rng.normal(0, 3))
    return hand_on(rng, legible_stage(rng, view, any_tile_set(rng, highest)))


def _as_example(scene: Scene, rng: Rng) -> Example:
    # A large tile is read from a reduced picture, where the compression hardly shows.
    quality = int(pick(rng, (rng.integers(35, 80), rng.integers(80, 98)), (1, 2)))
    chroma = pick(rng, (cv2.IMWRITE_JPEG_SAMPLING_FACTOR_420, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444))
    jpeg = encoded(scene.picture, quality, cv2.IMWRITE_JPEG_SAMPLING_FACTOR, chroma)
    view = scene.stage.view  # A trap may have moved the camera.
    props = [complex(view.project(prop.center, prop.height)) for prop in scene.props]
    tiles = scene.stage.tile_set
    is_upright = view.tilt > 33
    return Example(jpeg, scene.truths, view.unit, is_upright, tiles.has_divider, props, bool(tiles.numerals))


def legible_scene(
    rng: Rng, view: Viewpoint, highest: int, harshness: float, *, framed: bool = False
) -> Scene:
    """Tiles that nobody could make out would teach the networks to see tiles in noise."""
    while True:
        if rng.random() < _TRAPS:
            trap = pick(rng, TRAPS, (4, 3, 5, 7, 5))
            scene = trap(rng, view, any_tile_set(rng, highest))
        else:
            scene = random_scene(rng, view, highest=highest, harshness=harshness, framed=framed)
        if _is_legible(scene):
            return scene


def _is_legible(scene: Scene) -> bool:
    """Whether the pips of its first few plain faces outlast the blur, and stand out from the grain."""
    faces = [truth.pose for truth in scene.truths if _shows_pips(truth)]
    if not faces:
        return True
    tiles = scene.stage.tile_set
    has_dull_pips = np.abs(tiles.pip_colours[1] - tiles.body).max() < _DULL
    if has_dull_pips and tiles.relief == "dimples":
        return False
    shortest_side = np.median([min(abs(pose.along), abs(pose.across)) for pose in faces])
    pip_radius = min(tiles.pip_radii) * shortest_side
    if scene.stage.sensor.blur > _MOST_BLUR * pip_radius:
        return False
    smooth = blur(scene.picture, scene.stage.view.unit / 22)
    grain = float(cv2.absdiff(scene.picture, cv2.medianBlur(scene.picture, 3)).mean())
    contrasts = [crop(smooth, pose)[_FACE_IN_CROP].std((0, 1)).max() for pose in faces[:5]]
    return float(np.median(contrasts)) > 4 + grain


def _shows_pips(truth: Truth) -> bool:
    return truth.shows == "face" and sum(truth.pips) > 2 and max(truth.hidden) == 0


def render_shard(folder: Path, render: Callable[[int, int], Any], seed: int, shard: int) -> None:
    if not _path(folder, shard).exists():
        save_shard(folder, shard, [render(seed, shard * SHARD + index) for index in range(SHARD)])


def load_shard(folder: Path, shard: int) -> list[Any]:
    examples: list[Any] = pickle.loads(_path(folder, shard).read_bytes())
    return examples


def save_shard(folder: Path, shard: int, examples: list[Any]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    part = _path(folder, shard).with_suffix(".part")
    part.write_bytes(pickle.dumps(examples))
    part.replace(_path(folder, shard))


def _path(folder: Path, shard: int) -> Path:
    return folder / f"{shard:04}.pickle"
