"""Arms and places on the table, as clues to where somebody sits."""

import cmath
import math
from collections.abc import Sequence

from firmware.tracking.seats import Bearing, SeatClue
from firmware.tracking.thresholds import SECONDS, SHARES, WIDTHS
from vision.reading.pose import Pose
from vision.watching import Reach, TableView, Track


def arm_clue(track: Track) -> SeatClue:
    """Where the arm that laid a tile came from. It is empty if none was seen."""
    if track.arm is None or track.since - track.arm.ended >= SECONDS.stale_arm:
        return ()
    return (Bearing(_degrees(track.arm.origin), round(track.arm_chance, 1)),)


def seconds_since_its_arm(track: Track) -> float:
    """For how long the arm that laid a tile had been gone when the tile was first seen."""
    return max(0.0, track.since - track.arm.ended) if track.arm and arm_clue(track) else 0.0


def reach_clue(reach: Reach) -> SeatClue:
    """Where an arm came from."""
    return (Bearing(_degrees(reach.origin)),)


def hand_clue(poses: Sequence[Pose], *, is_rough: bool = True) -> SeatClue:
    """What the place of a shown hand says of its owner's seat. People show their hands in front of them.

    In a tally the seats are learned from these places alone, and there each is as exact as an arm.
    """
    if not poses:
        return ()
    place = sum(pose.center for pose in poses) / len(poses)
    chance = min(1.0, abs(place) / WIDTHS.middle) ** 2
    return (Bearing(_degrees(place), round(chance, 1), is_rough),)


def is_at_the_rim(view: TableView, place: complex) -> bool:
    """Whether a place is in the outer part of the picture, where the players keep their own tiles."""
    return view.plane is not None and view.plane.room_at(place / SHARES.rim) < 0


def _degrees(place: complex) -> int:
    return round(math.degrees(cmath.phase(place)))
