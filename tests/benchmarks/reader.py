"""The reader on rendered tables that it was not trained on. Run it as `python -m tests.benchmarks.reader`."""

import argparse
from collections import Counter

import cv2
import numpy as np

from vision.reading.reader import Reader
from vision.reading.weighing import whole
from vision.rendering.paint import log_uniform
from vision.rendering.scenes import random_scene
from vision.rendering.viewpoint import Viewpoint


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1000, help="the first seed")
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--set", type=int, default=6, choices=(6, 9, 12))
    args = parser.parse_args()
    cv2.setNumThreads(1)
    reader, counts = Reader(args.set), Counter()
    for seed in range(args.seed, args.seed + args.count):
        rng = np.random.default_rng(seed)
        unit = log_uniform(rng, 22, 50)
        shape = (round(unit * 13),) * 2
        view = Viewpoint(shape, unit, tilt=rng.uniform(0, 30), roll=rng.uniform(0, 360))
        scene = random_scene(rng, view, highest=args.set)
        faces = [truth for truth in scene.truths if truth.shows == "face"]
        plain = [truth for truth in faces if max(truth.hidden) < 0.2 and whole(truth.pose, shape)]
        others = [truth.pose for truth in scene.truths if truth not in plain and truth.shows != "back"]
        reading = reader.read(scene.picture)
        forgiven = [pose for pose in others if not any(pose.same_place(t.pose, 0.8) for t in plain)]
        tiles = [t for t in reading.tiles if not any(t.pose.same_place(pose, 0.5) for pose in forgiven)]
        wanted, found = (Counter(tuple(sorted(each.pips)) for each in some) for some in (plain, tiles))
        counts.update(tiles=wanted.total(), found=found.total(), right=(wanted & found).total())
        counts.update(exact=wanted == found, sure=reading.sure, sure_wrong=reading.sure and wanted != found)
        if reading.sure and wanted != found:
            print(f"seed {seed}: sure, but missed {list(wanted - found)} and invented {list(found - wanted)}")
    print(f"{args.count} tables, {counts['tiles']} whole and uncovered tiles")
    print(
        f"recall {counts['right'] / counts['tiles']:.1%}, precision {counts['right'] / counts['found']:.1%}"
    )
    print(f"exact {counts['exact']}, sure {counts['sure']}, sure and wrong {counts['sure_wrong']}")


if __name__ == "__main__":
    main()
