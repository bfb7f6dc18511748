"""How often `start` is right on rendered train tables. Run it as `python -m tests.benchmarks.stations`."""

import argparse
import sys

import cv2
import numpy as np

from vision.reading.reader import Reader
from vision.reading.station import find_station
from vision.rendering.stations import legible_station

LEAST_RIGHT = 0.98


def fault(seed, readers, highest, tilt, see_through=False):
    """What is wrong with the reading of this seed's table, or None."""
    highest = highest or (6, 6, 9, 12)[seed % 4]
    scene = legible_station(np.random.default_rng(seed), highest, tilt, see_through=see_through)
    truth = scene.value, scene.hub > 0, len(scene.firsts)
    found = find_station(scene.picture, readers[highest].read(scene.picture).tiles)
    if found is None or not scene.tiles[0].covers(found.double.pose.center):
        return f"no start at the double, whose value, hub and trains are {truth}"
    seen = found.value, found.hub, found.trains
    return None if seen == truth else f"value, hub and trains {seen}, not {truth}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1000, help="the first seed")
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--set", type=int, choices=(6, 9, 12), help="only this set")
    parser.add_argument("--tilt", type=float, default=0, help="the camera's lean, in degrees")
    parser.add_argument("--clear", action="store_true", help="hubs of clear or tinted plastic")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    readers, right = {highest: Reader(highest) for highest in (6, 9, 12)}, 0
    for seed in range(args.seed, args.seed + args.count):
        if wrong := fault(seed, readers, args.set, args.tilt, args.clear):
            print(f"seed {seed}: {wrong}", flush=True)
        right += wrong is None
    print(f"{right} of {args.count} right")
    return int(right < LEAST_RIGHT * args.count)


if __name__ == "__main__":
    sys.exit(main())
