"""Tiles on the table that are no part of this round: those that were dismissed, and the last round's."""

from collections.abc import Collection, Iterable

from firmware.tracking.thresholds import SHARES
from vision.watching import TableView, Track

_FEW = 2  # So many face-up tiles may lie on a table that has been cleared.


class Leftovers:
    """Each is kept by its track's id, with when it came to rest. A tile that is moved stops being one."""

    def __init__(self) -> None:
        self._dismissed: dict[int, float] = {}
        self._of_last_round: dict[int, float] = {}
        self._awaits_first_view = False
        self._is_being_cleared = False  # Until the table has been cleared, even a moved tile is a leftover.

    @property
    def ids(self) -> set[int]:
        return {*self._dismissed, *self._of_last_round}

    def dismiss(self, tracks: Iterable[Track]) -> None:
        self._dismissed |= _resting_times(tracks)

    def recall(self, ids: Collection[int]) -> None:
        """Undo `dismiss`."""
        self._dismissed = {number: since for number, since in self._dismissed.items() if number not in ids}

    def end_round(self, view: TableView, swept_at: float | None) -> None:
        """What lies on the table is the last round's. `swept_at` is when its sweep began, if it has."""
        # A tile may come back to the very place where it lay in the last round.
        seen = {track.id for track in view.tracks if track.seen}
        self._dismissed = {number: since for number, since in self._dismissed.items() if number in seen}
        before_the_sweep = (track for track in view.tracks if swept_at is None or track.since < swept_at)
        self._of_last_round = _resting_times(before_the_sweep)
        self._is_being_cleared = swept_at is None or not view.still

    def begin_on_a_used_table(self) -> None:
        """Whatever the first view shows is left from a round that ended before the tracker began."""
        self._awaits_first_view = True
        self._is_being_cleared = True

    def reopen_round(self) -> None:
        """Undo `end_round`."""
        self._of_last_round = {}
        self._awaits_first_view = False
        self._is_being_cleared = False

    def follow(self, view: TableView) -> None:
        """Let go of those that have been moved or taken away."""
        resting = _resting_times(view.tracks)
        self._dismissed = _unmoved(self._dismissed, resting)
        if self._awaits_first_view:
            if view.plane is None:
                return
            self._of_last_round = resting
            self._awaits_first_view = False
        seen = _resting_times(track for track in view.tracks if track.seen)
        unmoved = _unmoved(self._of_last_round, seen)
        if len(seen) <= _FEW and len(unmoved) <= SHARES.left_over * len(self._of_last_round):
            self._is_being_cleared = False
        self._of_last_round = seen | self._of_last_round if self._is_being_cleared else unmoved


def _resting_times(tracks: Iterable[Track]) -> dict[int, float]:
    return {track.id: track.since for track in tracks}


def _unmoved(then: dict[int, float], now: dict[int, float]) -> dict[int, float]:
    return {number: since for number, since in then.items() if now.get(number) == since}
