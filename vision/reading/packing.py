"""The most valuable set of candidates in which no two overlap."""

from collections.abc import Iterator, Sequence

import numpy as np

from vision.reading.pose import Array, Pose, Poses

_TOLERATED_OVERLAP = 0.26
_MOST_STATES = 20_000  # Past this the search turns greedy, so that no picture can make it hang.


def clash(one: Pose, other: Pose) -> bool:
    near = abs(one.center - other.center) < 0.9 * (abs(one.along) + abs(other.along))
    return near and one.overlap(other) > _TOLERATED_OVERLAP


def clashes(some: Sequence[Pose], others: Sequence[Pose]) -> Array:
    """Whether each of `some` clashes with each of `others`. Only halves that lie close can."""
    found = np.zeros((len(some), len(others)), bool)
    if found.size:
        ours, theirs, middles = Poses(some), Poses(others), np.array([-0.5, 0.5])
        apart = np.abs(ours.at(middles).T[:, None, :, None] - theirs.at(middles).T[:, None]).min((0, 1))
        reaches = (np.maximum(np.abs(each.along), np.abs(each.across)) for each in (ours, theirs))
        for row, column in np.argwhere(apart < 0.85 * np.maximum.outer(*reaches)).tolist():
            found[row, column] = some[row] is others[column] or clash(some[row], others[column])
    return found


def clear_of(poses: Sequence[Pose], others: Sequence[Pose]) -> list[Pose]:
    return [poses[index] for index in np.flatnonzero(~clashes(poses, others).any(1)).tolist()]


class Packing:
    """Solves maximum-weight independent set exactly. Layouts are thin, so it splits into small parts."""

    def __init__(self, clashing: Array, worths: Sequence[float]) -> None:
        self._worths = worths
        self._clashes = [0] * len(worths)
        for index, other in np.argwhere(clashing).tolist():
            self._clashes[index] |= (index != other) << other
        self._all = sum(1 << index for index, worth in enumerate(worths) if worth > 0)
        self._solved: dict[int, tuple[float, int]] = {}
        self.chosen = list(_members(self._best(self._all)[1]))

    def margin(self, index: int) -> float:
        """How much worse the best packing without this chosen candidate is."""
        part = self._part(1 << index, self._all)
        return self._best(part)[0] - self._best(part & ~(1 << index))[0]

    def _part(self, seed: int, among: int) -> int:
        part = frontier = seed
        while frontier:
            reached = 0
            for index in _members(frontier):
                reached |= self._clashes[index]
            frontier = reached & among & ~part
            part |= frontier
        return part

    def _best(self, among: int) -> tuple[float, int]:
        total, chosen = 0.0, 0
        while among:
            part = self._part(among & -among, among)
            among &= ~part
            if part not in self._solved:
                self._solved[part] = (
                    self._greedy(part) if len(self._solved) > _MOST_STATES else self._split(part)
                )
            worth, members = self._solved[part]
            total, chosen = total + worth, chosen | members
        return total, chosen

    def _split(self, part: int) -> tuple[float, int]:
        pivot = max(_members(part), key=lambda index: (self._clashes[index] & part).bit_count())
        rest = part & ~(1 << pivot)
        worth, members = self._best(rest & ~self._clashes[pivot])
        return max((worth + self._worths[pivot], members | 1 << pivot), self._best(rest))

    def _greedy(self, part: int) -> tuple[float, int]:
        total, chosen = 0.0, 0
        for index in sorted(_members(part), key=lambda index: -self._worths[index]):
            if not self._clashes[index] & chosen:
                total, chosen = total + self._worths[index], chosen | 1 << index
        return total, chosen


def _members(bits: int) -> Iterator[int]:
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest
