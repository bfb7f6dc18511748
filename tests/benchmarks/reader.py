"""The reader on rendered tables that it was not trained on. Run it as `python -m tests.benchmarks.reader`."""

import argparse
from collections import Counter
from dataclasses import replace

import cv2
import numpy as np

from vision.reading.reader import Reader
from vision.reading.weighing import whole
from vision.rendering.film_stage import legible_stage, legible_tile_set
from vision.rendering.paint import log_uniform
from vision.rendering.scenes import random_scene, scene_on
from vision.rendering.tile_set import with_numerals
from vision.rendering.viewpoint import Viewpoint

BANDS = [0, 0.7, 0.9, 0.97, 0.99, 0.997, 1.01]  # of confidence


def table(seed, highest, numerals, tilt):
    rng = np.random.default_rng(seed)
    unit = log_uniform(rng, 22, 50)
    lean = rng.uniform(0, 30)
    roll = rng.uniform(0, 360) if tilt is None else 0
    view = Viewpoint((round(unit * 13),) * 2, unit, tilt=lean if tilt is None else tilt, roll=roll)
    if not numerals:
        return random_scene(rng, view, highest=highest)
    tiles = with_numerals(rng, legible_tile_set(rng, highest))
    tiles = replace(tiles, numerals=replace(tiles.numerals, mark=tiles.numerals.mark or "bar"))
    return scene_on(rng, legible_stage(rng, view, tiles))


def judged(reading, scene):
    """How many tiles should be read, and each one read with whether it is right. Covered ones pass."""
    faces = [truth for truth in scene.truths if truth.shows == "face"]
    plain = [t for t in faces if max(t.hidden) < 0.2 and whole(t.pose, scene.picture.shape[:2])]
    marks = []
    for tile in reading.tiles:
        there = [truth for truth in plain if tile.pose.same_place(truth.pose, 0.5)]
        if there or not any(tile.pose.same_place(truth.pose, 0.5) for truth in faces):
            marks.append((tile.confidence, any(sorted(t.pips) == sorted(tile.pips) for t in there)))
    return len(plain), marks


def calibration(marks):
    """For each band of confidence: how many tiles, their mean confidence, and the share that is right."""
    confidence, right = np.array(marks).T
    bands = np.digitize(confidence, BANDS)
    return [
        ((at := bands == band).sum(), confidence[at].mean(), right[at].mean()) for band in np.unique(bands)
    ]


def plot(bands, path):
    from matplotlib.figure import Figure  # from the 'drawings' extra

    counts, said, right = np.array(bands).T
    # Wilson's interval, of 95%.
    middle = (right + 1.92 / counts) / (1 + 3.84 / counts)
    reach = 1.96 * np.sqrt(right * (1 - right) / counts + 0.96 / counts**2) / (1 + 3.84 / counts)
    figure, ticks, top = Figure((5.2, 4.2), layout="constrained"), [0.5, 0.9, 0.99, 0.999], 0.9998
    axes = figure.subplots()
    axes.plot([0.2, top], [0.2, top], color="silver", label="perfect calibration")
    axes.vlines(said, middle - reach, np.minimum(middle + reach, top), label="95% interval")
    axes.plot(said, np.minimum(right, top), "o", label="rendered tiles, with their number")
    for count, x, y in bands:
        axes.annotate(count, (x, min(y, top)), (6, -10), textcoords="offset points")
    axes.set(xscale="logit", yscale="logit", xlabel="confidence", ylabel="share read rightly")
    axes.set_xticks(ticks, map(str, ticks))
    axes.set_yticks(ticks, map(str, ticks))
    axes.minorticks_off()
    axes.legend(loc="upper left")
    figure.savefig(path)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1000, help="the first seed")
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--set", type=int, default=6, choices=(6, 9, 12))
    parser.add_argument("--tilt", type=float, help="the camera's lean, in degrees (default: 0 to 30)")
    parser.add_argument("--numerals", action="store_true", help="sets with numerals, on legible tables")
    parser.add_argument("--plot", metavar="FILE", help="draw the calibration of confidence")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    reader, counts, marks = Reader(args.set), Counter(), []
    for seed in range(args.seed, args.seed + args.count):
        scene = table(seed, args.set, args.numerals, args.tilt)
        reading = reader.read(scene.picture)
        wanted, found = judged(reading, scene)
        right = sum(is_right for _, is_right in found)
        exact = wanted == right == len(found)
        marks += found
        counts.update(tiles=wanted, right=right, exact=exact, sure=reading.sure)
        if reading.sure and not exact:
            counts.update(sure_wrong=1)
            print(f"seed {seed}: sure, but missed {wanted - right} and invented {len(found) - right}")
    print(f"{args.count} tables, {counts['tiles']} whole and uncovered tiles")
    print(f"recall {counts['right'] / counts['tiles']:.1%}, precision {counts['right'] / len(marks):.1%}")
    print(f"exact {counts['exact']}, sure {counts['sure']}, sure and wrong {counts['sure_wrong']}")
    for count, said, right in calibration(marks):
        print(f"  {count:5} tiles given {said:.4f}, of which {right:.4f} are right")
    if args.plot:
        plot(calibration(marks), args.plot)


if __name__ == "__main__":
    main()
