"""Hard negatives: the classifier learns most from what fools the detector."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from vision.reading.detector import TileDetector
from vision.reading.pose import Pose
from vision.reading.pyramid import Pyramid
from vision.training.pool import Example, load_shard, save_shard

_MOST_DECOYS = 8
_SIDES = (96, 192, 272)  # Few sizes, since cv2.dnn plans its memory again for each.


def mine_shard(folder: Path, shard: int, model: Path) -> None:
    examples = load_shard(folder, shard)
    if examples[0].decoys is not None:
        return
    detector = TileDetector(model, faintest=0.04)
    decoys: list[list[Pose]] = [[] for _ in examples]
    for turn, side in enumerate(_SIDES):
        for index, example in enumerate(examples):
            if not example.truths or index % len(_SIDES) == turn:
                decoys[index] += _decoys(detector, example, side)
    save_shard(folder, shard, [replace(e, decoys=found) for e, found in zip(examples, decoys, strict=True)])


def _decoys(detector: TileDetector, example: Example, side: int) -> list[Pose]:
    pyramid = Pyramid(example.picture())
    peaks = detector.find(pyramid, side / pyramid.shape[0])
    poses = [peak.pose for peak in peaks.tiles]
    poses += [half.pose.moved(1, half.pose.along / 2) for half in peaks.halves if half.heat > 0.1]
    tiles = [truth.pose for truth in example.truths]

    def on_a_tile(pose: Pose) -> bool:
        return any(abs(np.log(t.width / pose.width)) < 0.45 and t.covers(pose.center, 0.1) for t in tiles)

    return [pose for pose in poses if not on_a_tile(pose)][:_MOST_DECOYS]
