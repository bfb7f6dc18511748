"""Follows each hand from frame to frame, and cuts its path into trips: out from its owner, and back.

Points are kept in the pixels of the camera's first picture, which neither a knock nor a better fit of the
plane changes. They are put on the table only to be measured or reported.
"""

from collections.abc import Sequence
from enum import Enum, auto
from itertools import count

from vision.watching.hands.finder import Hand
from vision.watching.hands.thresholds import TRIPS
from vision.watching.plane import Homography, Plane
from vision.watching.view import Reach


class Stage(Enum):
    GOING_OUT = auto()
    COMING_BACK = auto()
    BACK = auto()


class Trip:
    """One hand's way out and back. A hand that idles is on a trip too, which never becomes a reach.

    The `plane` that its methods take is that of the first picture.
    """

    def __init__(self, number: int, hand: Hand, time: float, *, is_new_hand: bool) -> None:
        self.is_reach = False
        self._number = number
        self._stage = Stage.GOING_OUT
        self._is_new_hand = is_new_hand  # and not one that has just ended another trip
        self._began = time

        self.latest = hand
        self.seen_at = time
        self._first_tip = hand.tip
        self._farthest_tip = hand.tip
        self._settled_tip = hand.tip  # where it was at `_moved_at`
        self._moved_at = time

        self.seat = hand.seat  # the mean over all frames, in which the surer ones count for more
        self._total_weight = _weight(hand)
        self._reach_by_fit: dict[Homography, Reach] = {}  # kept, as every view asks for that of every tile

    def add(self, hand: Hand, time: float, plane: Plane) -> None:
        self._total_weight += _weight(hand)
        self.seat += (hand.seat - self.seat) * _weight(hand) / self._total_weight
        self._follow_the_tip(hand.tip, plane)
        if _apart(hand.tip, self._settled_tip, plane) > TRIPS.motionless:
            self._moved_at = time
            self._settled_tip = hand.tip
        self.is_reach = self.is_reach or self._has_set_out(plane)
        if not self.is_reach and self._moved_at < time:  # The reach will begin when the hand moves.
            self._began = time
        self.latest = hand
        self.seen_at = time
        self._reach_by_fit = {}

    @property
    def has_just_moved(self) -> bool:
        """Whether the hand had moved, or was new, in the last frame that showed it."""
        return self._moved_at == self.seen_at

    @property
    def is_complete(self) -> bool:
        """Whether the hand has come back, or has come to rest where it is."""
        return self._stage is Stage.BACK or self.seen_at - self._moved_at > TRIPS.resting_after

    def is_lost(self, time: float) -> bool:
        """Whether the hand is gone. One that was on its way back is not waited for."""
        patience = TRIPS.lost_after if self._stage is Stage.GOING_OUT else 0
        return time - self.seen_at > patience

    def reach(self, plane: Plane) -> Reach:
        """The trip so far."""
        if plane.fit not in self._reach_by_fit:
            origin = plane.place_of(self.seat)
            tip = plane.place_of(self._farthest_tip)
            self._reach_by_fit = {plane.fit: Reach(self._number, origin, tip, self._began, self.seen_at)}
        return self._reach_by_fit[plane.fit]

    def _follow_the_tip(self, tip: complex, plane: Plane) -> None:
        """Note the farthest point, and whether the hand has turned back or has finished coming back."""
        extent = self._extent(tip, plane)
        farthest = self._extent(self._farthest_tip, plane)
        is_drawing_in = extent <= self._extent(self.latest.tip, plane) - TRIPS.motionless
        if extent > farthest:
            self._farthest_tip = tip
        if self._stage is Stage.COMING_BACK and not is_drawing_in:
            self._stage = Stage.BACK
        elif extent < farthest - TRIPS.shortest_reach:
            self._stage = Stage.COMING_BACK

    def _has_set_out(self, plane: Plane) -> bool:
        """Whether the hand has gone out at all. One that was first seen far out shows it by coming back."""
        way_out = self._extent(self._farthest_tip, plane) - self._extent(self._first_tip, plane)
        return way_out > TRIPS.shortest_reach or (self._is_new_hand and self._stage is not Stage.GOING_OUT)

    def _extent(self, tip: complex, plane: Plane) -> float:
        """How far fingertips are from the seat."""
        return _apart(tip, self.seat, plane)


class Trips:
    """All the trips under way, and those that lately ended."""

    def __init__(self) -> None:
        self.ended: list[Trip] = []
        self._open: list[Trip] = []
        self._numbers = count(1)

    def follow(self, hands: Sequence[Hand], time: float, plane: Plane) -> dict[Trip, Hand]:
        """Take the hands of the next frame, and say which trip each is on."""
        matches = _match(self._open, hands, plane)
        ongoing = []
        for trip in self._open:
            if trip in matches:
                trip.add(matches[trip], time, plane)
            is_lost = trip.is_lost(time)
            if not (is_lost or trip.is_complete):
                ongoing.append(trip)
                continue
            self.ended.append(trip)
            if not is_lost:
                ongoing.append(Trip(next(self._numbers), trip.latest, time, is_new_hand=False))
        for hand in hands:
            if hand not in matches.values():
                trip = Trip(next(self._numbers), hand, time, is_new_hand=True)
                ongoing.append(trip)
                matches[trip] = hand
        self._open = ongoing
        self.ended = [trip for trip in self.ended if time - trip.seen_at < TRIPS.reaches_kept]
        return matches

    def forget(self) -> None:
        self.ended = []
        self._open = []


def _match(trips: Sequence[Trip], hands: Sequence[Hand], plane: Plane) -> dict[Trip, Hand]:
    """Pair trips with hands, the closest first. A hand moves far in a frame, but its seat stays."""
    places = [(hand, plane.place_of(hand.tip), plane.place_of(hand.seat)) for hand in hands]
    pairs = []
    for trip in trips:
        last_tip, last_seat = plane.place_of(trip.latest.tip), plane.place_of(trip.seat)
        for hand, tip, seat in places:
            stride = abs(tip - last_tip) / TRIPS.longest_stride
            scatter = abs(seat - last_seat) / TRIPS.seat_scatter
            if stride < 1 and scatter < 1:
                pairs.append((stride + scatter, trip, hand))
    matches: dict[Trip, Hand] = {}
    for _, trip, hand in sorted(pairs, key=lambda pair: pair[0]):
        if trip not in matches and hand not in matches.values():
            matches[trip] = hand
    return matches


def _weight(hand: Hand) -> float:
    """How much one frame's estimate of the seat counts."""
    return hand.chance / hand.doubt**2


def _apart(one: complex, other: complex, plane: Plane) -> float:
    """In tile widths."""
    return abs(plane.place_of(one) - plane.place_of(other))
