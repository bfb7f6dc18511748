"""Finds the table again, by its tiles, when the camera has been put somewhere else.

Most tiles did not move, so the plane of the new picture is the one that leaves them at their old places. The
players' seats then stay where they were too. A tile that was moved, picked up or misread is outvoted.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from vision.reading.conclusion import SURE
from vision.reading.pose import Array, Pose
from vision.reading.results import TileReading
from vision.watching.plane import Plane, homography, mapped, mapped_pose, turn_and_slide
from vision.watching.survey import Survey


@dataclass(frozen=True)
class RelocationThresholds:
    fewest_tiles: int = 2  # One alone may have been picked up and put down.
    misfit: float = 0.6  # widths by which a tile may miss its old place; a sweep scatters them farther
    askew: float = 0.25  # the sine of the angle by which a tile that was not touched may seem to have turned
    moved: float = 1.5  # widths; after less, the plane is near enough as it is


RELOCATION = RelocationThresholds()


class _Pair(NamedTuple):
    """One tile, as it shows now and as it lay before."""

    in_picture: Pose
    on_table: Pose


def relocated(plane: Plane, read: Sequence[TileReading], known: Sequence[TileReading]) -> Plane | None:
    """The plane of the picture in whose pixels these tiles were `read`. The `known` ones are on the table.

    None if the old `plane` still serves, or if most of the tiles do not lie together as they did.
    """
    sure = [tile for tile in read if tile.confidence >= SURE]
    same_tiles = [(new, old) for new in sure for old in known if sorted(new.pips) == sorted(old.pips)]
    if len(same_tiles) < RELOCATION.fewest_tiles:
        return None
    survey = Survey(plane.shape)
    survey.add([tile.pose for tile in sure], survey.plane)
    pairs = [_Pair(new.pose, old.pose) for new, old in same_tiles]
    untouched = _untouched(pairs, survey.plane)
    if not untouched or _worst_miss(plane.to_table, untouched) < RELOCATION.moved:
        return None
    to_table = _best_fit(untouched, survey.plane)
    return replace(plane, to_first=homography(np.linalg.inv(np.array(plane.fit)) @ to_table))


def _untouched(pairs: Sequence[_Pair], surveyed: Plane) -> list[_Pair]:
    """The tiles that lie together as they did, or none unless most do.

    `surveyed` is a plane of the new picture that has the right shape, but any turn and slide.
    """
    kept = list(pairs)
    while len(kept) >= RELOCATION.fewest_tiles and len(kept) > len(pairs) / 2:
        to_table = _best_fit(kept, surveyed)
        if _worst_miss(to_table, kept) <= RELOCATION.misfit:
            # Among scattered tiles a few may lie as far apart as before by chance, but they will have turned.
            is_chance = len(kept) < len(pairs) and any(_has_turned(pair, to_table) for pair in kept)
            return [] if is_chance else kept
        del kept[_most_out_of_place(kept, surveyed)]
    return []


def _best_fit(pairs: Sequence[_Pair], surveyed: Plane) -> Array:
    """The 3x3 matrix from pixels to places: the surveyed plane, turned and slid onto the old places."""
    pixels, places = _middles(pairs)
    turn, slide = turn_and_slide(surveyed.place_of(pixels), places)
    into_place = np.array(
        [[turn.real, -turn.imag, slide.real], [turn.imag, turn.real, slide.imag], [0, 0, 1]]
    )
    return np.asarray(into_place @ surveyed.to_table)


def _worst_miss(to_table: Array, pairs: Sequence[_Pair]) -> float:
    pixels, places = _middles(pairs)
    return float(np.abs(mapped(pixels, to_table) - places).max())


def _has_turned(pair: _Pair, to_table: Array) -> bool:
    turn = mapped_pose(pair.in_picture, to_table).along / pair.on_table.along
    return abs(turn.imag) / abs(turn) > RELOCATION.askew


def _most_out_of_place(pairs: Sequence[_Pair], surveyed: Plane) -> int:
    """The index of the tile whose distances from the others have changed most."""
    pixels, before = _middles(pairs)
    now = surveyed.place_of(pixels)
    changes = np.abs(now[:, None] - now) - np.abs(before[:, None] - before)
    return int(np.abs(changes).sum(axis=1).argmax())


def _middles(pairs: Sequence[_Pair]) -> tuple[Array, Array]:
    """The new pixels and the old places."""
    pixels = np.array([pair.in_picture.center for pair in pairs])
    places = np.array([pair.on_table.center for pair in pairs])
    return pixels, places
