"""The reader on rendered tables that it was not trained on. Run it as `python -m tests.benchmarks.reader`."""

import argparse
from collections import Counter, defaultdict
from dataclasses import asdict, replace
from pathlib import Path

import cv2
import numpy as np

from vision.reading.doubts import Fault
from vision.reading.reader import MODELS, Reader
from vision.rendering import traps
from vision.rendering.film_stage import legible_stage, legible_tile_set
from vision.rendering.paint import log_uniform
from vision.rendering.scenes import random_scene, scene_on
from vision.rendering.tile_set import any_tile_set, with_numerals, with_separate_pips
from vision.rendering.viewpoint import Viewpoint
from vision.training.marking import mark

BANDS = [0, 0.7, 0.9, 0.97, 0.99, 0.997, 1.01]  # of confidence


def harsh(rng, view, highest):
    return random_scene(rng, view, highest=highest, framed=True)


def pips(rng, view, highest):
    tiles = with_separate_pips(legible_tile_set(rng, highest))
    return scene_on(rng, legible_stage(rng, view, tiles), framed=True)


def numerals(rng, view, highest):
    tiles = with_numerals(rng, legible_tile_set(rng, highest))
    tiles = replace(tiles, numerals=replace(tiles.numerals, mark=tiles.numerals.mark or "bar"))
    return scene_on(rng, legible_stage(rng, view, tiles), framed=True)


def with_any_set(trap):
    return lambda rng, view, highest: trap(rng, view, any_tile_set(rng, highest))


SCENES = {
    "harsh": harsh,
    "pips": pips,
    "numerals": numerals,
    "camouflage": with_any_set(traps.camouflage),
    "rack": with_any_set(traps.square_on_rack),
    "false-pips": with_any_set(traps.false_pips),
    "far-end": with_any_set(traps.far_end),
}
MIXED = ["harsh"] * 4 + ["pips"] * 3 + ["camouflage", "rack", "false-pips"]


def table(seed, kind, highest):
    rng = np.random.default_rng(seed)
    unit = log_uniform(rng, 24, 50)
    view = Viewpoint((round(unit * 12),) * 2, unit, tilt=rng.uniform(0, 30), roll=rng.uniform(0, 360))
    return SCENES[kind](rng, view, highest)


def confidences(reading, scene):
    """Each tile's confidence, with whether it is right."""
    for tile in reading.tiles:
        marks = mark(replace(reading, tiles=(tile,)), scene.truths, scene.picture.shape[:2])
        yield tile.confidence, not (marks.wrong or marks.standing)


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


def describe(name, counts):
    recall = counts["right"] / max(1, counts["wanted"])
    precision = counts["right"] / max(1, counts["right"] + counts["wrong"])
    print(
        f"{name}: {counts['tables']} tables, {counts['wanted']} tiles, recall {recall:.1%}, "
        f"precision {precision:.1%}, exact {counts['exact']}, sure {counts['sure']}, "
        f"sure and wrong {counts['sure and wrong']}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1000, help="the first seed")
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--set", type=int, default=6, choices=(6, 9, 12, 15))
    parser.add_argument("--scenes", nargs="+", choices=SCENES, default=MIXED, help="kinds, taken in turn")
    parser.add_argument("--models", type=Path, default=MODELS)
    parser.add_argument("--plot", metavar="FILE", help="draw the calibration of confidence")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    reader = Reader(args.set, args.models)
    by_kind = defaultdict(Counter)
    tiles = []
    for seed in range(args.seed, args.seed + args.count):
        kind = args.scenes[seed % len(args.scenes)]
        scene = table(seed, kind, args.set)
        reading = reader.read(scene.picture)
        marks = mark(reading, scene.truths, scene.picture.shape[:2])
        tiles += confidences(reading, scene)
        is_exact = marks.fault is Fault.NONE
        by_kind[kind].update(asdict(marks), tables=1, exact=is_exact, sure=reading.sure)
        if reading.sure and not is_exact:
            by_kind[kind]["sure and wrong"] += 1
            print(f"seed {seed}, {kind}: sure, but {marks.fault.name.lower()}")
    for kind, counts in by_kind.items():
        describe(kind, counts)
    describe("all", sum(by_kind.values(), Counter()))
    for count, said, right in calibration(tiles):
        print(f"  {count:5} tiles given {said:.4f}, of which {right:.4f} are right")
    if args.plot:
        plot(calibration(tiles), args.plot)


if __name__ == "__main__":
    main()
