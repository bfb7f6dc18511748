"""A camera that is moved or started again may stand on another side, so the seats are turned to suit it."""

import cmath
import math
from collections.abc import Collection

from firmware.tracking.evidence.tracks import KnownTrack
from firmware.tracking.seats import turned
from firmware.tracking.thresholds import SEATING


def store_places(plays: Collection[KnownTrack]) -> None:
    """Remember where the plays lay before the camera was moved, as a restart does."""
    for track in plays:
        track.stored_pose = track.stored_pose or track.pose


def turn_since_restart(plays: Collection[KnownTrack]) -> int | None:
    """By how many degrees these plays are turned in the view. None until half of them have been found."""
    stored = [track for track in plays if track.stored_pose]
    found = [track for track in stored if track.pose is not track.stored_pose]
    if not found or len(found) < len(stored) / 2:
        return None
    then = [half for track in found if track.stored_pose for half in track.stored_pose.halves]
    now = [half for track in found for half in track.pose.halves]
    pairs = zip(_about_their_middle(then), _about_their_middle(now), strict=True)
    best_turn = sum(new * old.conjugate() for old, new in pairs)
    degrees = round(math.degrees(cmath.phase(best_turn)))
    return degrees if abs(degrees) > SEATING.same_bearing else 0


def turn_stored_clues(plays: Collection[KnownTrack], degrees: int) -> None:
    """Turn the arms of the stored plays by so many degrees. Afterwards no play counts as stored."""
    for track in plays:
        if track.stored_pose:
            track.stored_pose = None
            track.clues.arm = turned(track.clues.arm, degrees)
            track.clues.visits = tuple(turned(visit, degrees) for visit in track.clues.visits)


def forget_stored_clues(plays: Collection[KnownTrack]) -> None:
    """Drop the arms of the stored plays. Afterwards no play counts as stored."""
    for track in plays:
        if track.stored_pose:
            track.stored_pose = None
            track.clues.arm = ()
            track.clues.visits = ()


def _about_their_middle(points: list[complex]) -> list[complex]:
    middle = sum(points) / len(points)
    return [point - middle for point in points]
