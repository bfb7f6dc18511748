"""Hard negatives: the classifier learns most from what fools both networks."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from vision.reading.classifier import TileClassifier
from vision.reading.detector import TileDetector
from vision.reading.pose import Pose
from vision.reading.pyramid import Pyramid
from vision.training.classifier_task import mistakes
from vision.training.pool import Example, load_shard, save_shard

_MOST_DECOYS = 8  # of a picture at one size
_FOOLED = 0.03  # A decoy given this chance of being a tile is shown three times as often.
_COPIES_OF_A_MISTAKE = 3  # so that it is shown as often as a decoy that fooled both networks
_SIDES = (96, 192, 272)  # Few sizes, since cv2.dnn plans its memory again for each.


def mine_shard(folder: Path, shard: int, models: Path, *, with_mistakes: bool) -> None:
    """Add their decoys to a shard's examples, unless they have them."""
    examples = load_shard(folder, shard)
    if examples[0].decoys is not None:
        return
    detector = TileDetector(models / "detector.onnx", faintest=0.04)
    classifier = TileClassifier(models / "classifier.onnx")
    for index, example in enumerate(examples):
        pyramid = Pyramid(example.picture())
        sides = [_SIDES[index % len(_SIDES)]] if example.truths else _SIDES
        poses = [pose for side in sides for pose in _decoys(detector, pyramid, example, side)]
        looks = zip(poses, classifier.glance(pyramid, poses), strict=True)
        fooled_both = [pose for pose, look in looks if look.tile > _FOOLED]
        decoys = poses + fooled_both * 2
        if with_mistakes:
            rng = np.random.default_rng([shard, index])
            decoys += mistakes(classifier, example, pyramid, rng) * _COPIES_OF_A_MISTAKE
        examples[index] = replace(example, decoys=decoys)
    save_shard(folder, shard, examples)


def _decoys(detector: TileDetector, pyramid: Pyramid, example: Example, side: int) -> list[Pose]:
    peaks = detector.find(pyramid, side / pyramid.shape[0])
    poses = [peak.pose for peak in peaks.tiles]
    poses += [half.pose.moved(1, half.pose.along / 2) for half in peaks.halves if half.heat > 0.1]
    decoys = [pose for pose in poses if not any(_is_on(pose, truth.pose) for truth in example.truths)]
    return decoys[:_MOST_DECOYS]


def _is_on(pose: Pose, tile: Pose) -> bool:
    is_same_size = abs(np.log(tile.width / pose.width)) < 0.45
    return bool(is_same_size and tile.covers(pose.center, 0.1))
