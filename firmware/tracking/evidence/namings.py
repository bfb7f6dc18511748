"""In a tally, who has said that they show a hand, and when each one's turn to show was over."""

from collections.abc import Sequence
from itertools import zip_longest

from firmware.tracking.evidence.facts import Naming
from vision.watching import TableView


class Namings:
    """People may all be named first and then show in that order, or each be named just before they show.

    An arm that comes to the table between two names shows that they are now being named one by one.
    """

    def __init__(self) -> None:
        self._players: tuple[str, ...] = ()
        self._named_at: list[float] = []  # for each of them
        self._arms_came_at: set[float] = set()

    def follow(self, players: Sequence[str], view: TableView) -> None:
        del self._named_at[len(players) :]  # A name may have been undone.
        self._named_at += [view.time] * (len(players) - len(self._named_at))
        self._players = tuple(players)
        if players:
            self._arms_came_at.update(reach.began for reach in view.reaches)

    @property
    def all(self) -> list[Naming]:
        """In the order in which they were named."""
        namings = []
        go_one_by_one = False
        for player, start, end in zip_longest(self._players, self._named_at, self._named_at[1:]):
            if end is not None and any(start <= time < end for time in self._arms_came_at):
                go_one_by_one = True
            namings.append(Naming(player, over_at=end if go_one_by_one else None))
        return namings
