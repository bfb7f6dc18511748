"""Aiming's verdict on rendered tables, sharp and blurred. Run it as `python -m tests.benchmarks.aiming`."""

import argparse
import sys
from collections import Counter

import cv2
import numpy as np

from vision.reading.aiming import Advice, check_aim
from vision.reading.reader import Reader
from vision.rendering.film_stage import legible_stage, legible_tile_set
from vision.rendering.placing import Piece
from vision.rendering.stage import Stage
from vision.rendering.viewpoint import Viewpoint

SHAPES = ((720, 1280), (720, 1280), (1080, 1920), (1296, 2304))
BLURS = (0.07, 0.1, 0.13, 0.17, 0.25)  # Gaussian sigma, in tile widths; a pip's radius is about 0.09
TILES = [(high, low) for high in range(1, 7) for low in range(high + 1)]


def table(seed, *, harsh=False):
    """A well placed camera, and a tile towards each corner, as the guide asks. The pixels, tiles and unit."""
    rng = np.random.default_rng(seed)
    shape = SHAPES[seed % len(SHAPES)]
    across = rng.uniform(43, 50)
    view = Viewpoint(shape, shape[1] / across, across * 0.75, rng.uniform(0, 12), rng.uniform(-2, 2))
    stage = Stage.random(rng, view) if harsh else legible_stage(rng, view, legible_tile_set(rng))
    tiles = [TILES[index] for index in rng.choice(len(TILES), 4, replace=False)]
    corners = [complex(x * rng.uniform(8, 17), y * rng.uniform(4, 9)) for x in (-1, 1) for y in (-1, 1)]
    pieces = [Piece(pips, at, 1j ** rng.uniform(0, 4)) for pips, at in zip(tiles, corners, strict=True)]
    return stage.photograph(pieces, [], rng)[0], tiles, view.unit


def filmed(pixels):
    return cv2.imdecode(cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, 90])[1], cv2.IMREAD_COLOR)


def blurred(pixels, sigma, seed):
    """The sensor's noise comes after the lens, and stays sharp."""
    grain = np.random.default_rng(seed).standard_normal((*pixels.shape[:2], 1), np.float32) * 2
    return np.clip(cv2.GaussianBlur(pixels, (0, 0), sigma) + grain, 0, 255).astype(np.uint8)


def is_exact(reading, tiles):
    return sorted(sorted(tile.pips) for tile in reading.tiles) == sorted(map(sorted, tiles))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=5000, help="the first; those under 1000 were tuned on")
    parser.add_argument("--count", type=int, default=100, help="how many tables that are read exactly")
    parser.add_argument("--harsh", action="store_true", help="any light, cloth and set, as in training")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    reader = Reader(12)
    sharp = Counter()
    soft = {True: Counter(), False: Counter()}
    seed = args.seed
    while sharp.total() < args.count:
        pixels, tiles, unit = table(seed, harsh=args.harsh)
        if is_exact(reading := reader.read(picture := filmed(pixels)), tiles):
            sharp[(advice := check_aim(picture, reading).advice).name] += 1
            if advice is not Advice.READY:
                print(f"seed {seed}: read exactly, but {advice.name}")
        picture = filmed(blurred(pixels, BLURS[seed % len(BLURS)] * unit, seed))
        reading = reader.read(picture)
        soft[is_exact(reading, tiles)][check_aim(picture, reading).advice.name] += 1
        seed += 1
        print(f"{sharp.total()} of {args.count}", end="\r", file=sys.stderr)
    print(f"{seed - args.seed} tables, of which {sharp.total()} are read exactly: {dict(sharp)}")
    print(f"blurred past reading, {soft[False].total()}: {dict(soft[False])}")
    print(f"blurred, but still read exactly, {soft[True].total()}: {dict(soft[True])}")


if __name__ == "__main__":
    main()
