"""Whether a person should check a whole picture's reading, and which tile.

The weigher's fourth model judges the picture as a whole. Its clues are those that no single tile shows: on
a cloth of their own colour tiles go missing without a trace, and a level row may be a rack.
"""

from collections.abc import Iterator
from dataclasses import replace
from enum import IntEnum

import numpy as np

from vision.reading.classifier import Classification, softmax
from vision.reading.clues import log
from vision.reading.conclusion import LIKELY, SURE
from vision.reading.encoding import Kind
from vision.reading.pose import Array, Pose, Poses
from vision.reading.results import Doubt, Reading, Suspect
from vision.reading.weigher import STANDING, Case, Weighing

_SURE_READING = 0.9  # the least chance that nothing is wrong
_WORTH_NAMING = 0.5  # A fault is named if it has this share of the likeliest one's chance.
_RARE = 0.002  # the chance of a fault of which nothing speaks


class Fault(IntEnum):
    """What can be wrong with a reading."""

    NONE = 0
    MISREAD = 1  # A tile has a wrong value, or is no tile.
    MISSED = 2
    STANDING = 3  # A tile of a rack was taken to lie.


def with_weighed_doubts(reading: Reading, weighing: Weighing) -> Reading:
    """The reading, with a doubt about each fault that it may well have.

    A followed table gets none of these: its later frames will settle them.
    """
    if weighing.found.earlier.is_known or not reading.tiles:
        return reading
    named = _weighed_faults(reading, weighing) | _glaring_faults(reading, weighing)
    suspects = [suspect for fault in sorted(named) for suspect in _suspects(fault, reading, weighing)]
    doubts = {suspect.doubt for suspect in suspects}
    if Fault.MISSED in named:  # It may have left no trace to point to.
        doubts.add(Doubt.MISSED)
    return replace(reading, doubts=reading.doubts | doubts, suspects=(*reading.suspects, *suspects))


def _weighed_faults(reading: Reading, weighing: Weighing) -> set[Fault]:
    """The likeliest faults, unless the picture as a whole leaves too little room for any."""
    [chances] = softmax(weighing.weigher.answer("reading", reading_case(reading, weighing)))
    if chances[Fault.NONE] >= _SURE_READING:
        return set()
    least_named = _WORTH_NAMING * chances[Fault.MISREAD :].max()
    return {fault for fault in Fault if fault is not Fault.NONE and chances[fault] >= least_named}


def _glaring_faults(reading: Reading, weighing: Weighing) -> set[Fault]:
    """Those that show plainly at some one place. A tidy rest of the picture does not excuse them."""
    faults = set()
    if any(chance > LIKELY for _, chance in reading.missed):
        faults.add(Fault.MISSED)
    if _likeliest_to_stand(reading, weighing).standing > SURE:
        faults.add(Fault.STANDING)
    return faults


def _likeliest_to_stand(reading: Reading, weighing: Weighing) -> Classification:
    read = [weighing.found.candidates[index] for index in _read_candidates(reading, weighing)]
    return max(read, key=lambda candidate: candidate.standing)


def _rack_of(standing: Pose, reading: Reading) -> list[Pose]:
    """The tiles that are level with this one in the picture. A rack stands as a whole."""
    poses = [tile.pose for tile in reading.tiles]
    return [pose for pose in poses if abs(pose.center.imag - standing.center.imag) < standing.width]


def _suspects(fault: Fault, reading: Reading, weighing: Weighing) -> Iterator[Suspect]:
    """Where to look for this fault."""
    if fault is Fault.STANDING:
        rack = _rack_of(_likeliest_to_stand(reading, weighing).pose, reading)
        yield from (Suspect(Doubt.STANDING, pose) for pose in rack)
    elif fault is Fault.MISREAD:
        least_clear = min(reading.tiles, key=lambda tile: tile.confidence)
        if not reading.doubts_about(least_clear):
            yield Suspect(Doubt.UNCLEAR, least_clear.pose)
    elif reading.missed:
        point, _ = max(reading.missed, key=lambda place: place[1])
        like_a_tile = reading.tiles[0].pose
        yield Suspect(Doubt.MISSED, Pose(point, like_a_tile.along, like_a_tile.across))


def reading_case(reading: Reading, weighing: Weighing) -> Case:
    """The one row of clues about a reading that has tiles. Any change to them needs a new fit."""
    presences = np.array([tile.presence for tile in reading.tiles])
    confidences = np.array([tile.confidence for tile in reading.tiles])
    missed = np.array([0, *(chance for _, chance in reading.missed)])
    all_are_right = confidences.prod()
    prior = np.zeros(len(Fault))
    prior[Fault.NONE] = all_are_right * (1 - missed.max())
    prior[Fault.MISREAD] = 1 - all_are_right
    prior[Fault.MISSED] = missed.max()

    chances_of_values = confidences / presences
    chances_of_faults = [
        1 - all_are_right,
        1 - presences.min(),
        1 - chances_of_values.min(),
        missed.max(),
        missed.sum(),
    ]
    read = _read_candidates(reading, weighing)
    poses = Poses([tile.pose for tile in reading.tiles])
    clues = [
        *log(np.array(chances_of_faults), _RARE),
        *_search_clues(weighing, read, poses),
        *_rack_clues(weighing, read, poses),
    ]
    return Case(np.array([clues]), log(prior, _RARE)[None])


def _read_candidates(reading: Reading, weighing: Weighing) -> list[int]:
    """The indexes of the candidates that became the reading's tiles."""
    poses = {tile.pose for tile in reading.tiles}
    return [index for index in weighing.chosen if weighing.found.candidates[index].pose in poses]


def _search_clues(weighing: Weighing, read: list[int], poses: Poses) -> list[float]:
    """How hard the tiles were to find, and how much else there was to see."""
    found = weighing.found
    supports = found.heats[read].mean(1)
    loose_heats = np.array([half.heat for half in found.halves])[weighing.is_left_over]
    is_clear_of_tiles = ~found.clashing[:, read].any(1)
    others = weighing.kinds[is_clear_of_tiles]
    return [
        np.log(len(read)),
        np.log(np.median(poses.width).clip(8, 30)),
        np.median(poses.slant),
        found.camouflage,
        found.look.undivided,
        supports.min(),
        supports.mean(),
        found.clear[read].mean(),
        loose_heats.max(initial=0),
        np.log1p(loose_heats.sum()),
        np.log(others[:, Kind.FACE].sum() + _RARE),
        np.log1p(others[:, Kind.BACK].sum()),
        np.log1p(others[:, STANDING].sum()),
        np.log1p(len(found.candidates) / len(read)),
    ]


def _rack_clues(weighing: Weighing, read: list[int], poses: Poses) -> list[float]:
    """A rack seen square-on is one level row, whose tiles show their top edges."""
    found = weighing.found
    standing = found.column("standing")[read]
    log_odds_of_standing = log(standing, _RARE) - log(1 - standing, _RARE)
    sides: Array = found.column("depth")[read] / found.poses.width[read]
    askew = np.abs(np.sin(2 * np.angle(poses.along)))
    return [
        log_odds_of_standing.mean(),
        log_odds_of_standing.max(),
        sides.imag.mean(),
        np.log(askew.mean() + 0.05),
        np.log(poses.center.imag.std() / poses.width.mean() + 0.1),
    ]
