"""Follows the hands through a video: the people, their reaches, and the arm that laid each tile."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from vision.reading.pose import Array
from vision.watching.hands import encoding
from vision.watching.hands.credit import Credit, Moment, trip_that_laid
from vision.watching.hands.finder import Hand, HandFinder, People
from vision.watching.hands.thresholds import CREDIT, FINDING
from vision.watching.hands.touches import Touches
from vision.watching.hands.trips import Trips
from vision.watching.plane import IDENTITY, Plane, mapped
from vision.watching.scene import Scene
from vision.watching.view import Reach, Track, Visibility


class _Credited(NamedTuple):
    """A track as it was last given, and the trip that laid its tile."""

    track: Track
    credit: Credit | None


class Hands:
    """Places are given on the `plane` that a method is passed."""

    _touches: Touches  # made anew for each video

    def __init__(self, finder: HandFinder) -> None:
        self._finder = finder
        self._trips = Trips()
        self._past: deque[Moment] = deque()
        self._searched = np.zeros((0, 0, 3), np.uint8)  # the last thumbnail that the network saw
        self._searched_at = -math.inf
        self._shape = (0, 0)  # of the last scene's picture
        self._found = People(np.zeros((1, 1), np.uint8), ())
        self._credited: dict[int, _Credited] = {}

    def follow(self, scene: Scene) -> None:
        """Take the next frame. One that does not continue the last starts afresh."""
        time = scene.time
        plane = scene.plane
        double = encoding.double_thumbnail_of(scene.picture)
        thumbnail = encoding.halved(double)
        is_same_video = self._continues(scene)
        if not is_same_video:
            self._past.clear()
            self._trips.forget()
            self._touches = Touches(scene)
        if not is_same_video or self._needs_a_search(thumbnail, time):
            self._searched_at = time
            self._found = self._finder.find(thumbnail, encoding.thumbnail_of(scene.with_tiles))
            self._searched = thumbnail
        to_first = np.array(_resized(plane, thumbnail).to_first)
        hands = [_moved(hand, to_first) for hand in self._found.hands]
        on_trips = self._trips.follow(hands, time, _first(plane))
        moving_tips = [hand.tip for trip, hand in on_trips.items() if trip.has_just_moved]
        self._touches.add([_first(plane).place_of(tip) for tip in moving_tips], scene)
        self._shape = plane.shape
        self._past.append(Moment(time, double, self._found.mask, _resized(plane, double), on_trips))
        while self._past[0].time < time - CREDIT.remembered:
            self._past.popleft()

    def _continues(self, scene: Scene) -> bool:
        """Whether this frame has the shape of the last one, and comes soon after it."""
        return (
            scene.plane.shape == self._shape and 0 <= scene.time - self._past[-1].time < FINDING.longest_gap
        )

    def _needs_a_search(self, thumbnail: Array, time: float) -> bool:
        """Whether enough has changed. A slight change can wait a frame, as the search is dear."""
        changes = np.count_nonzero(cv2.absdiff(self._searched, thumbnail) > FINDING.faintest_change)
        has_just_searched = time - self._searched_at < FINDING.soon
        return bool(changes >= (FINDING.plain_movement if has_just_searched else FINDING.fewest_changes))

    @property
    def people(self) -> Array:
        """A small mask of the whole frame: the chance, from 0 to 255, that somebody covers each pixel."""
        return self._found.mask

    @property
    def touched(self) -> Array:
        """The mask of the scene's cells on which a hand may lately have left a tile."""
        return self._touches.recent(self._past[-1].time)

    def reaches(self, plane: Plane) -> tuple[Reach, ...]:
        """Those that ended in the last few seconds, oldest first, whether or not they left a tile."""
        first = _first(plane)
        return tuple(trip.reach(first) for trip in self._trips.ended if trip.is_reach)

    def with_arms(self, tracks: Sequence[Track], plane: Plane) -> tuple[Track, ...]:
        """All the tracks of a view, each with the reach that laid its tile, if that can be told.

        A tile keeps its arm until it has been away and is put down anew.
        """
        first = _first(plane)
        before = self._credited
        self._credited = {}
        credited = []
        for track in tracks:
            earlier = before.get(track.id)
            if earlier and not _is_laid_anew(earlier.track, track):
                credit = earlier.credit
            elif credit := trip_that_laid(list(self._past), track, tracks, first):
                credit.trip.is_reach = True
            self._credited[track.id] = _Credited(track, credit)
            if credit:
                credited.append(replace(track, arm=credit.trip.reach(first), arm_chance=credit.chance))
            else:
                credited.append(track)
        return tuple(credited)


def _is_laid_anew(before: Track, now: Track) -> bool:
    """Whether the tile was out of sight for a while, and has since been taken up or moved."""
    was_away = now.seen and not before.seen and now.changed - before.changed > CREDIT.away
    if not was_away:
        return False
    return before.visibility is Visibility.GONE or not before.pose.same_place(now.pose, CREDIT.same_place)


def _resized(plane: Plane, picture: Array) -> Plane:
    """The plane of a picture that is a resized copy of this plane's."""
    rows, columns = picture.shape[:2]
    across, down = plane.shape[1] / columns, plane.shape[0] / rows
    to_original = np.array([[across, 0, (across - 1) / 2], [0, down, (down - 1) / 2], [0, 0, 1]])
    return plane.of_picture((rows, columns), to_original)


def _first(plane: Plane) -> Plane:
    """The plane of the camera's first picture."""
    return replace(plane, to_first=IDENTITY)


def _moved(hand: Hand, homography: Array) -> Hand:
    """The hand in the pixels of another picture."""
    seat = mapped(hand.seat, homography)
    doubt = abs(mapped(hand.seat + hand.doubt, homography) - seat)
    return Hand(tip=mapped(hand.tip, homography), seat=seat, doubt=doubt, chance=hand.chance)
