"""How often `start` is right on rendered train tables. Run it as `python -m tests.benchmarks.stations`."""

import argparse
import sys
from dataclasses import replace

import cv2
import numpy as np

from vision.reader import Reader
from vision.rendering import stations
from vision.rendering.film_stage import overhead_view
from vision.rendering.stations import random_station
from vision.station import find_station

LEAST_RIGHT = 0.95


def tilted_view(degrees):
    """What stands in for `overhead_view` to lean the camera further."""

    def view(*arguments):
        upright = overhead_view(*arguments)
        return replace(upright, tilt=upright.tilt + degrees)

    return view


def fault(seed, readers, highest=None):
    """What is wrong with the reading of this seed's table, or None."""
    highest = highest or (6, 6, 9, 12)[seed % 4]
    scene = random_station(np.random.default_rng(seed), highest)
    found = find_station(scene.picture, readers[highest].read(scene.picture).tiles)
    if found is None or abs(found.double.pose.center - scene.center) > found.double.pose.width / 2:
        return f"no start at the double, with hub {scene.hub} and {scene.trains} trains"
    seen, truth = ((each.value, each.hub, each.trains) for each in (found, scene))
    return None if seen == truth else f"value, hub and trains {seen}, not {truth}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1000, help="the first seed")
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--set", type=int, choices=(6, 9, 12), help="only this set")
    parser.add_argument("--tilt", type=float, default=0, help="the camera's lean, in degrees")
    args = parser.parse_args()
    stations.overhead_view = tilted_view(args.tilt)
    cv2.setNumThreads(1)
    readers, right = {highest: Reader(highest) for highest in (6, 9, 12)}, 0
    for seed in range(args.seed, args.seed + args.count):
        if wrong := fault(seed, readers, args.set):
            print(f"seed {seed}: {wrong}", flush=True)
        right += wrong is None
    print(f"{right} of {args.count} right")
    return int(right < LEAST_RIGHT * args.count)


if __name__ == "__main__":
    sys.exit(main())
