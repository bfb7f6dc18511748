"""Where tiles lie on the table, and where a player could lay the next."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from vision.reading.pose import Pose
from vision.rendering.paint import Rng

Posture = Literal["up", "down", "standing"]


@dataclass(frozen=True)
class Piece:
    """A tile on the table. `way` is the unit vector from its first half to its second; `level` stacks it."""

    pips: tuple[int, int]
    center: complex
    way: complex
    posture: Posture = "up"
    length: float = 2
    level: int = 0
    on_end: bool = False  # of a standing tile: on its short side

    @cached_property
    def footprint(self) -> Pose:
        width = 0.5 if self.posture == "standing" else 1
        return Pose(self.center, self.way * self.length / 2, self.way * 1j * width)

    def collides(self, others: Iterable["Piece"], clearance: float = 0) -> bool:
        mine = self.footprint
        mine = Pose(mine.center, mine.along * (1 + clearance), mine.across * (1 + 2 * clearance))
        near = (other for other in others if abs(other.center - self.center) < 2.6 + 2 * clearance)
        return any(mine.overlap(other.footprint) > 0.012 for other in near)


def places_against(
    parent: Piece, half: int, pips: tuple[int, int], rng: Rng, *, turning: float = 0.25, untidy: float = 1
) -> Iterator[Piece]:
    """The ways to lay `pips`, first half touching, against a half of `parent`, in a random order of habit.

    A line goes straight on or turns a corner, with the odds `turning`. A double lies across or in line, and
    is played on from its middle or its tips. `untidy` scales gaps and crookedness.
    """
    out = parent.way * (1 if half else -1)
    reach = parent.length / 2
    tip = parent.center + out * reach
    spots: list[tuple[complex, complex, float]] = [(tip + out * reach, out, 1.0)]
    for side in (out * 1j, out * -1j):
        spots.append((tip + out * 0.5 + side * (reach - 0.5), side, turning / 4))
        spots.append((tip - out * 0.5 + side * (reach + 0.5), side, turning / 4))
        if parent.pips[0] == parent.pips[1]:
            spots.append((parent.center + side * (reach + 0.5), side, 1.5))
    if pips[0] == pips[1]:
        spots.append((tip + out * 0.5, out * 1j, 3.0))
    order = np.argsort([rng.exponential() / weight for _, _, weight in spots])
    for index in order:
        center, way, _ = spots[index]
        away = out if pips[0] == pips[1] and index == len(spots) - 1 else _away(center, way, parent)
        crooked = rng.normal(0, 0.025 * untidy)
        gap = rng.exponential(0.02 * untidy) + abs(crooked) * 0.8
        center += away * complex(gap, rng.normal(0, 0.035 * untidy))
        piece = replace(parent, pips=pips, center=center, way=way * complex(np.exp(1j * crooked)))
        if not piece.collides([parent]):
            yield piece


def _away(center: complex, way: complex, parent: Piece) -> complex:
    """The direction in which a tile must back off to stop touching its parent."""
    local = (center - parent.center) / parent.way
    beside = abs(local.real) < parent.length / 2
    return way if beside else parent.way * (1 if local.real > 0 else -1)
