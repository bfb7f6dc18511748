"""The starting piece of a train game: its double, the trains that leave it, and the hub under it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

from vision.reading.conclusion import LIKELY, SURE
from vision.reading.layout import gap, groups
from vision.reading.pose import Array, Pose
from vision.reading.pyramid import Pyramid
from vision.reading.reader import MODELS
from vision.reading.results import TileReading
from vision.reading.station_detector import StationDetector, Surroundings

HUB_REACH = 3.6  # how far from its double a hub may hold a train, in tile widths
_FAINT_START = 0.1
_SURE_START = 0.9
_FAINT_DOUBLE = 0.005
_FAIR_DOUBLE = 0.15  # A fainter one must be the sure start of some trains.
_HUB = 0.6  # A ring of trains alone looks somewhat like one.
_BESIDE = 0.45  # widths from a first tile within which a mark is that tile's, as no other train has room
_MISLAID = 0.02  # the chance that a train begins with another value, or was misread
_SURE_TRAIN = 0.7  # for one whose first tile the reader did not find
_NEIGHBOURS_IN_A_LINE = 2  # A double with more is where trains meet.
_AS_NEAR = 1  # tile widths: a tile this much further off than the nearest is still a first tile
_ROOM_FOR_A_HUB = 0.3  # tile widths between the double and a train
_HELD_OFF = 0.45  # widths between a double and a train that only a hub would explain
_SIGN_OF_HUB = 2  # against 1 for each train that is held off
_SIGN_OF_BRANCH = 1.2  # likewise
_AGAINST = 0.4  # widths within which a matching tile begins a train, whichever way it points
_SAME_RING = 0.7  # widths by which the gaps of one station's trains may differ


@dataclass(frozen=True)
class Station:
    double: TileReading
    value: int
    hub: bool
    trains: int


class _FirstTile(NamedTuple):
    """The first tile of a train, and how many tile widths it lies from the double."""

    pose: Pose
    gap: float


class _Rank(NamedTuple):
    """What makes one double a likelier start than another, the weightiest first."""

    signs_of_a_station: float
    is_sure: bool
    value: int


def leaves(double: Pose, half: int, tile: Pose, near: int) -> float | None:
    """The gap from a half of the double to a tile that points straight out from it, if it does."""
    apart = gap(double, half, tile, near)
    outwards = tile.halves[near] - double.center
    onwards = tile.halves[1 - near] - tile.halves[near]
    turn = outwards / onwards
    points_straight_out = abs(turn.imag) < 0.45 * turn.real
    return apart if apart < HUB_REACH and points_straight_out else None


def find_station(picture: Array | Pyramid, tiles: Sequence[TileReading]) -> Station | None:
    """The double that has a hub, or from which most trains leave. Failing both, the highest clear one."""
    pyramid = picture if isinstance(picture, Pyramid) else Pyramid(picture)
    detector = StationDetector(MODELS / "station.onnx")
    largest_group = max(groups([tile.pose for tile in tiles], HUB_REACH), key=len, default=[])
    layout = [tiles[index] for index in largest_group]
    ranked = []
    for tile in tiles:
        chance_of_double = _chances_of_each_double(tile).max()
        if chance_of_double < _FAINT_DOUBLE:
            continue
        around = detector.survey(pyramid, tile.pose)
        if chance_of_double < _FAIR_DOUBLE and around.start < _SURE_START:
            continue
        if station := _as_station(tile, around, tiles, layout):
            ranked.append(station)
    if not ranked:
        return None
    _, best = max(ranked, key=lambda each: each[0])
    return best


def _chances_of_each_double(tile: TileReading) -> Array:
    """By value. Where one half is hidden, it is taken to equal the other."""
    chances: Array = tile.chances.prod(0)
    one_half_is_hidden = tile.hidden[0] != tile.hidden[1]
    return chances * len(chances) if one_half_is_hidden else chances


def _as_station(
    double: TileReading, around: Surroundings, tiles: Sequence[TileReading], layout: Sequence[TileReading]
) -> tuple[_Rank, Station] | None:
    """The station that this double would be, and its rank. None if it cannot be the start."""
    chances = _chances_of_each_double(double)
    value = int((chances * _trains_say(around, double, tiles)).argmax())
    candidates = _first_tiles(double, value, tiles)
    if any(double.hidden) and len(candidates) <= _NEIGHBOURS_IN_A_LINE:
        return None

    # A train can bend so that a later tile points at the double too. The network marks only the first.
    marks = [point for point, _ in around.trains]
    nearest = min((each.gap for each in candidates), default=0)
    firsts = [each for each in candidates if _holds_any(each.pose, marks) or each.gap < nearest + _AS_NEAR]

    has_hub = around.hub > _HUB and around.start > _FAINT_START
    branches = max(0, len(firsts) - _NEIGHBOURS_IN_A_LINE)
    is_in_play = double in layout and (bool(firsts) or len(layout) == 1)
    if not (has_hub or branches or is_in_play):
        return None

    held_off = [each for each in firsts if each.gap > _HELD_OFF]
    evidence = (_SIGN_OF_HUB if has_hub else 0) + _SIGN_OF_BRANCH * branches + len(held_off)
    is_sure = chances[value] > LIKELY or around.start > _SURE_START
    sure_marks = [point for point, chance in around.trains if chance > _SURE_TRAIN]
    unread = [mark for mark in sure_marks if not any(_holds_any(each.pose, [mark]) for each in candidates)]
    return _Rank(evidence, is_sure, value), Station(double, value, has_hub, len(firsts) + len(unread))


def _holds_any(tile: Pose, marks: Sequence[complex]) -> bool:
    return any(tile.covers(mark, _BESIDE) for mark in marks)


def _trains_say(around: Surroundings, double: TileReading, tiles: Sequence[TileReading]) -> Array:
    """The odds of each value, as every train begins with it."""
    odds = np.ones(double.chances.shape[1])
    sure_marks = [point for point, chance in around.trains if chance > _SURE_TRAIN]
    for mark, tile in product(sure_marks, tiles):
        if tile is not double and tile.pose.covers(mark):
            half = 1 if tile.pose.local(mark).real > 0 else 0
            odds *= tile.chances[half] + _MISLAID
    return odds


def _first_tiles(double: TileReading, value: int, tiles: Sequence[TileReading]) -> list[_FirstTile]:
    """The tiles that could begin a train. A marker may hide a value, but not the way that its tile points."""
    center = double.pose.center
    matching = []
    unlike = []
    for tile in tiles:
        if tile is double:
            continue
        first_half, second_half = tile.pose.halves
        near = 1 if abs(second_half - center) < abs(first_half - center) else 0
        others = [other.pose for other in tiles if other is not tile and other is not double]
        if _lies_between(others, center, tile.pose.halves[near]):
            continue
        apart = min(gap(double.pose, half, tile.pose, near) for half in (0, 1))
        points_out = any(leaves(double.pose, half, tile.pose, near) is not None for half in (0, 1))
        could_match = tile.chances[near, value] > _MISLAID
        could_be_misread = tile.confidence < SURE or apart > _ROOM_FOR_A_HUB
        if could_match and (points_out or apart < _AGAINST):
            matching.append(_FirstTile(tile.pose, apart))
        elif points_out and could_be_misread:
            unlike.append(_FirstTile(tile.pose, apart))
    # One that does not match is a train only among others that do, at their distance: its pips are hidden.
    in_the_ring = [
        each for each in unlike if any(abs(each.gap - other.gap) < _SAME_RING for other in matching)
    ]
    return matching + in_the_ring


def _lies_between(tiles: Sequence[Pose], start: complex, end: complex) -> bool:
    on_the_way = start + (end - start) * np.linspace(0.3, 0.9, 7)
    return any(tile.covers(point, -0.1) for tile in tiles for point in on_the_way)
