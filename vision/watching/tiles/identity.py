"""Decides which of the tiles just read are tiles that were known before."""

from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from vision.reading.pose import Pose
from vision.reading.results import TileReading
from vision.watching.tiles.thresholds import MATCHING


class Match(NamedTuple):
    """The indexes of a known tile and of a read one, and the reading turned the known tile's way round."""

    known: int
    read: int
    reading: TileReading


def agreement(one: TileReading, other: TileReading) -> float:
    """The chance that both show the same values, half for half."""
    return float((one.chances * other.chances).sum(axis=1).prod())


def facing(pose: Pose, reading: TileReading) -> TileReading:
    """The reading, turned if need be so that it points the same way as the pose."""
    points_the_same_way = (reading.pose.along / pose.along).real >= 0
    return reading if points_the_same_way else reading.turned()


class Matching:
    """Pairs known tiles with read ones, in `matches` by the index of the known tile.

    A tile exists once, so a clear value finds it wherever it went. Its place finds one that is hard to read,
    after allowing for how its neighbours moved. In a pile, where values repeat, only the place counts.
    `gone` holds the indexes of the known tiles that have left their place. In a row, a tile is often dealt
    into the very place of another, so the place counts for less.
    """

    def __init__(
        self,
        known: Sequence[TileReading],
        read: Sequence[TileReading],
        gone: Container[int],
        *,
        is_a_pile: bool,
        is_a_row: bool,
    ) -> None:
        self.matches: dict[int, Match] = {}
        self._known = known
        self._read = read
        self._gone = gone
        self._is_a_pile = is_a_pile
        self._is_a_row = is_a_row
        self._take(self._unmoved())
        if not is_a_pile:
            self._take(self._of_the_same_values())
        self._take(self._where_expected())

    def expected_pose(self, known: int) -> Pose:
        """Where a known tile would be, had it moved with the nearest tiles that were found again."""
        pose = self._known[known].pose
        nearest = sorted(self.matches, key=lambda other: abs(self._known[other].pose.center - pose.center))
        neighbours = nearest[: MATCHING.neighbours]
        if len(neighbours) < 2:
            return pose
        before = np.array([self._known[each].pose.center for each in neighbours])
        after = np.array([self.matches[each].reading.pose.center for each in neighbours])
        spread = before - before.mean()
        if np.abs(spread).max() < MATCHING.least_spread:
            return pose
        # The turn, the zoom and the slide that bring the one set of middles nearest to the other.
        factor = complex(np.vdot(spread, after - after.mean()) / np.vdot(spread, spread))
        shift = complex(after.mean() - factor * before.mean())
        worst_miss = np.abs(before * factor + shift - after).max()
        moved_as_one = (
            worst_miss < MATCHING.as_one and 1 / MATCHING.most_zoom < abs(factor) < MATCHING.most_zoom
        )
        return pose.moved(factor, shift) if moved_as_one else pose

    def _take(self, offers: Iterator[Match]) -> None:
        """Accept offers, those with the least movement first, while both their tiles are free."""

        def movement(offer: Match) -> float:
            return abs(self._known[offer.known].pose.center - offer.reading.pose.center)

        for offer in sorted(offers, key=movement):
            is_taken = any(offer.read == match.read for match in self.matches.values())
            if offer.known not in self.matches and not is_taken:
                self.matches[offer.known] = offer

    def _lost(self) -> list[int]:
        """The known tiles that have no match yet."""
        return [known for known in range(len(self._known)) if known not in self.matches]

    def _at(self, known: int, pose: Pose) -> Iterator[Match]:
        """The readings that lie at this pose."""
        tolerance = MATCHING.same_place_in_a_pile if self._is_a_pile else MATCHING.same_place
        for read, reading in enumerate(self._read):
            if pose.same_place(reading.pose, tolerance):
                yield Match(known, read, facing(pose, reading))

    def _unmoved(self) -> Iterator[Match]:
        """Offers of the same values in the same place."""
        for known, before in enumerate(self._known):
            for offer in self._at(known, before.pose):
                if agreement(before, offer.reading) > MATCHING.same_values:
                    yield offer

    def _of_the_same_values(self) -> Iterator[Match]:
        """Offers of the same values anywhere."""
        for known in self._lost():
            before = self._known[known]
            for read, reading in enumerate(self._read):
                # A double agrees either way round, and is then taken to have turned as little as may be.
                best = facing(before.pose, reading)
                if agreement(before, best.turned()) > MATCHING.turned * agreement(before, best):
                    best = best.turned()
                if agreement(before, best) > MATCHING.same_values:
                    yield Match(known, read, best)

    def _where_expected(self) -> Iterator[Match]:
        """Offers at the place where a lost tile should be, unless they clearly show another tile."""
        if len(self.matches) == len(self._read):
            return
        for known in self._lost():
            before = self._known[known]
            may_be_misread = not self._is_a_pile and known not in self._gone
            for offer in self._at(known, before.pose if self._is_a_pile else self.expected_pose(known)):
                is_unclear = offer.reading.confidence < MATCHING.clear
                is_compatible = not self._is_a_row and agreement(before, offer.reading) > MATCHING.compatible
                if is_compatible or (is_unclear and may_be_misread):
                    yield offer
