"""Cheap changes that make one render count as many."""

import cmath
from dataclasses import replace

import cv2
import numpy as np

from vision.reading.pose import Array, Pose
from vision.rendering.paint import Rng
from vision.rendering.stage import Truth

_GREY = (0.114, 0.587, 0.299)  # the shares of B, G and R


def recolour(picture: Array, rng: Rng) -> Array:
    """Another white balance, and sometimes other hues or none."""
    mixing = np.eye(3)
    choice = rng.random()
    if choice < 0.03:
        mixing = np.tile(_GREY, (3, 1))
    elif choice < 0.35:  # other hues
        mixing = mixing[rng.permutation(3)]
    elif choice < 0.55:  # stronger or weaker colours
        mixing += (mixing - 1 / 3) * rng.uniform(-0.5, 0.7)
    gains = np.exp(rng.normal(0, 0.05, (3, 1)) + rng.normal(-0.03, 0.1))
    if rng.random() < 0.15:  # A camera that meters a bright room leaves a dark table dark.
        gains *= rng.uniform(0.35, 0.8)
    picture = cv2.transform(picture, mixing * gains)
    if rng.random() < 0.3:  # Phones deepen the blacks.
        black = float(picture[::8, ::8].mean()) * rng.uniform(0.1, 0.45)
        white = rng.uniform(225, 255)  # Any lower, and the pips of pale tiles would be washed out.
        levels = (np.arange(256) - black) * 255 / (white - black)
        picture = cv2.LUT(picture, np.clip(levels, 0, 255).astype(np.uint8))
    return picture


def shaken(pose: Pose, rng: Rng, amount: float) -> Pose:
    """The pose as a detector might misjudge it."""
    x, y, size, turn, long, wide, shear = (rng.standard_normal(7) * amount).tolist()
    spin = cmath.exp(complex(size * 0.07, turn * 0.08))
    along = pose.along * spin * (1 + long * 0.04)
    across = pose.across * spin * complex(1 + wide * 0.07, shear * 0.06)
    return Pose(pose.at(x * 0.1, y * 0.08), along, across)


def mirror(picture: Array, truths: list[Truth], rng: Rng, *, upright: bool) -> tuple[Array, list[Truth]]:
    """One of the symmetries of a square picture; only left for right if it must stay upright."""
    last = len(picture) - 1
    if rng.random() < 0.5:
        picture = cv2.flip(picture, 1)
        truths = [replace(truth, pose=_mirrored(truth.pose, last)) for truth in truths]
    turns = 0 if upright else int(rng.integers(4))
    if turns:
        picture = cv2.rotate(picture, turns - 1)
        middle = complex(last, last) / 2
        turn = 1j**turns
        truths = [replace(truth, pose=truth.pose.moved(turn, middle - middle * turn)) for truth in truths]
    return picture, truths


def _mirrored(pose: Pose, last: int) -> Pose:
    return Pose(last - pose.center.conjugate(), -pose.along.conjugate(), pose.across.conjugate())
