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
from vision.rendering.paint import blur, log_uniform, pick
from vision.rendering.scenes import Scene, random_scene, random_view
from vision.rendering.stage import Truth

SHARD = 500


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
        picture = cv2.imdecode(np.frombuffer(self.jpeg, np.uint8), cv2.IMREAD_COLOR)
        assert picture is not None
        return picture


def render_example(seed: int, index: int) -> Example:
    rng = np.random.default_rng([seed, index])
    highest = pick(rng, (6, 9, 12), (60, 12, 28))
    unit = log_uniform(rng, 13 if highest == 6 else 18, 42)
    side = int(min(11 * unit, 272))
    view = random_view(rng, (side, side), unit)
    harshness = pick(rng, (0.3, 1))
    while not is_legible(scene := random_scene(rng, view, highest=highest, harshness=harshness)):
        pass
    # A large tile is read from a reduced picture, where the compression hardly shows.
    quality = int(pick(rng, (rng.integers(35, 80), rng.integers(80, 98)), (1, 2)))
    chroma = pick(rng, (cv2.IMWRITE_JPEG_SAMPLING_FACTOR_420, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444))
    settings = [cv2.IMWRITE_JPEG_QUALITY, quality, cv2.IMWRITE_JPEG_SAMPLING_FACTOR, chroma]
    jpeg = cv2.imencode(".jpg", scene.picture, settings)[1].tobytes()
    props = [complex(view.project(prop.center, prop.height)) for prop in scene.props]
    tiles = scene.stage.tile_set
    return Example(jpeg, scene.truths, unit, view.tilt > 33, tiles.has_divider, props, bool(tiles.numerals))


def is_legible(scene: Scene) -> bool:
    """Tiles that nobody could make out would teach the networks to see tiles in noise."""
    smooth = blur(scene.picture, scene.stage.view.unit / 22)
    grain = float(cv2.absdiff(scene.picture, cv2.medianBlur(scene.picture, 3)).mean())
    faces = [t.pose for t in scene.truths if t.shows == "face" and sum(t.pips) > 2 and max(t.hidden) == 0]
    contrasts = [crop(smooth, pose)[11:29, 11:53].std((0, 1)).max() for pose in faces[:5]]
    return not faces or float(np.median(contrasts)) > 4 + grain


def render_shard(folder: Path, render: Callable[[int, int], Any], seed: int, shard: int) -> None:
    if not _path(folder, shard).exists():
        save_shard(folder, shard, [render(seed, shard * SHARD + index) for index in range(SHARD)])


def load_shard(folder: Path, shard: int) -> list[Any]:
    examples: list[Any] = pickle.loads(_path(folder, shard).read_bytes())
    return examples


def save_shard(folder: Path, shard: int, examples: list[Any]) -> None:
    folder.mkdir(exist_ok=True)
    part = _path(folder, shard).with_suffix(".part")
    part.write_bytes(pickle.dumps(examples))
    part.replace(_path(folder, shard))


def _path(folder: Path, shard: int) -> Path:
    return folder / f"{shard:04}.pickle"
