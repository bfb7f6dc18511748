"""Says which trip of a hand left a tile where it lies.

The tile came at some frame of the last few seconds. Each frame is weighed as the one: the frames after it
should show the tile, those before it should not, and a hand should be at the place. So a finger that pointed
there earlier, and a hand that straightened the tile later, both lose to the hand that brought it.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from vision.reading.pose import Array, Pose
from vision.reading.pyramid import colours_at
from vision.watching.hands.finder import Hand
from vision.watching.hands.thresholds import CREDIT
from vision.watching.hands.trips import Trip
from vision.watching.plane import Plane
from vision.watching.view import Track

# Points in a tile's own frame, in widths along it and across it.
_ALONG_THE_MIDDLE = np.array([-0.6, -0.2, 0.2, 0.6], complex)
_AROUND = np.array([-1.8, 1.8, -0.8 + 1.3j, 0.8 + 1.3j, -0.8 - 1.3j, 0.8 - 1.3j])
_HALF_A_PIXEL = 0.5 + 0.5j
_BLACK = 12  # levels added before a logarithm is taken, so that the noise of black does not count


@dataclass(frozen=True)
class Moment:
    """One frame, as it is remembered.

    `plane` is that of the `picture`, and `people` is a smaller mask. `hands` has the hand of each trip that
    showed in the frame.
    """

    time: float
    picture: Array
    people: Array
    plane: Plane
    hands: dict[Trip, Hand]


class Credit(NamedTuple):
    """The likeliest trip, and the chance that the tile came from its seat."""

    trip: Trip
    chance: float


def trip_that_laid(
    past: Sequence[Moment], track: Track, others: Sequence[Track], plane: Plane
) -> Credit | None:
    """None if no hand was seen to, or if hands from two seats are about as likely.

    `others` are all the tracks of the table. `plane` is that of the first picture.
    """
    past = _since_last_searched(past, track, others, plane)
    if not any(moment.hands for moment in past):
        return None
    chances = _chances_of_trips(past, track.pose, track.since, plane)
    likeliest = max(chances, key=lambda trip: chances[trip])
    origin = likeliest.reach(plane).origin
    from_that_seat = (trip for trip in chances if abs(trip.reach(plane).origin - origin) < CREDIT.same_seat)
    chance = sum(chances[trip] for trip in from_that_seat)
    return Credit(likeliest, chance) if chance > CREDIT.least_chance else None


def _since_last_searched(
    past: Sequence[Moment], track: Track, others: Sequence[Track], plane: Plane
) -> Sequence[Moment]:
    """The frames since a neighbour was read while this place was in sight: the tile had not come by then.

    Its colours cannot always tell, as in a pile, or far away where it runs together with its neighbour.
    """
    neighbours = [other for other in others if abs(other.pose.center - track.pose.center) < CREDIT.beside]
    read_at = {other.since for other in neighbours if other.since < track.since - CREDIT.read_together}
    for index in reversed(range(len(past))):
        if past[index].time in read_at:
            _, [covered] = _history_of_place([past[index]], track.pose, plane)
            if covered < CREDIT.in_sight:
                return past[index:]
    return past


def _chances_of_trips(past: Sequence[Moment], tile: Pose, since: float, plane: Plane) -> dict[Trip, float]:
    """The chance that each trip laid the tile. What is missing from 1 is the chance that none did."""
    tones, covered = _history_of_place(past, tile, plane)
    evidence = _evidence_of_tile(tones, covered, np.array([moment.time for moment in past]), since)
    # The log odds that the tile came just after each frame, against its having lain there all along.
    came_after = -np.cumsum(evidence)
    came_after += np.array([min(moment.time, since) - past[0].time for moment in past]) / CREDIT.read_within
    best = max(0, came_after.max())
    likelihoods = np.exp(came_after - best).tolist()
    # The odds of no trip: the tile lay there all along, or its hand was never seen.
    nobody = np.exp(-best) + CREDIT.unseen_hand * sum(likelihoods)
    odds: dict[Trip, float] = defaultdict(float)
    for index, (moment, likelihood, cover) in enumerate(
        zip(past, likelihoods, covered.tolist(), strict=True)
    ):
        # A hand that lays a tile covers some of it, unless it does so between two frames.
        touch = max(cover, CREDIT.between_frames)
        for trip, hand in moment.hands.items():
            odds[trip] += likelihood * touch * hand.chance * _holds(plane.place_of(hand.tip), tile)
        for trip in _hidden_trips(past, index):
            odds[trip] += likelihood * cover * CREDIT.hidden_hand
    total = float(nobody + sum(odds.values()))
    return {trip: each / total for trip, each in odds.items()}


def _hidden_trips(past: Sequence[Moment], index: int) -> set[Trip]:
    """Those whose hand shows just before this frame and just after it, but not in it: it is under an arm."""
    frames = CREDIT.hidden_frames
    before = {trip for moment in past[max(0, index - frames) : index] for trip in moment.hands}
    after = {trip for moment in past[index + 1 : index + 1 + frames] for trip in moment.hands}
    return (before & after) - past[index].hands.keys()


def _holds(tip: complex, tile: Pose) -> float:
    """How well these fingertips fit a hand on the tile: 1 at best. It falls slowly, as tips are missed."""
    distance = abs(tip - tile.center) / CREDIT.grip
    return math.pow(1 + distance**2 / CREDIT.grip_tails, -CREDIT.grip_tails)


def _history_of_place(past: Sequence[Moment], tile: Pose, plane: Plane) -> tuple[Array, Array]:
    """For each frame, the log colours on and around the tile's place, and the chance that it is covered."""
    places = tile.center + _in_table_axes(np.concatenate([_ALONG_THE_MIDDLE, _AROUND]), tile)
    pixels = {
        each: replace(each, fit=plane.fit).pixel_of(places) for each in {moment.plane for moment in past}
    }
    colours = np.array([colours_at(moment.picture, pixels[moment.plane]) for moment in past], float)
    covers = np.array([_cover(moment, pixels[moment.plane]) for moment in past])
    return np.log(colours + _BLACK), covers[:, : len(_ALONG_THE_MIDDLE)].max(axis=1) / 255


def _evidence_of_tile(tones: Array, covered: Array, times: Array, since: float) -> Array:
    """For each frame, the log odds that it shows the tile lying at its place."""
    face = len(_ALONG_THE_MIDDLE)
    in_view = 1 - covered
    is_lying = times >= min(since, times[-1])
    clearest = np.where(is_lying, in_view, -1).argmax()  # the frame that best shows the tile
    changes = tones - tones[clearest]
    # The scene's light is that of the whole room. A shadow darkens only the tile and the table around it.
    light = np.median(changes[:, face:], axis=1, keepdims=True)
    plain = np.abs(changes[:, :face]).max(axis=2).mean(axis=1)
    relit = np.abs(changes[:, :face] - light).max(axis=2).mean(axis=1)
    unlike = np.minimum(plain, relit)

    # Halfway between the tile and the table, however little they differ.
    clear_frames = unlike[in_view > CREDIT.in_plain_view]
    contrast = np.quantile(clear_frames, CREDIT.with_the_table) if len(clear_frames) else 0
    halfway = max(contrast / 2, CREDIT.faintest_tile)
    # From 1, within a quarter of the way from the tile to the table, down to -1 beyond three quarters.
    likeness = np.clip(2 * (1 - unlike / halfway), -1, 1)
    return np.asarray(in_view**2 * likeness * CREDIT.clear_frame + covered * CREDIT.covered_frame)


def _cover(moment: Moment, pixels: Array) -> Array:
    """The mask of people at these pixels of the picture."""
    scale = len(moment.people) / len(moment.picture)
    return colours_at(moment.people, (pixels + _HALF_A_PIXEL) * scale - _HALF_A_PIXEL)


def _in_table_axes(points: Array, tile: Pose) -> Array:
    return np.asarray(points.real * tile.along + points.imag * tile.across)
