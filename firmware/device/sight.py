"""The tracker, kept in step with the store."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from firmware.store import StoreError
from firmware.tracking import Ask, Notice, Proposal, Tracker
from hardware.errors import Fault, FaultKind, describe
from scoring import Game, Kind, Phase, Tile
from vision.watching import TableView

log = logging.getLogger(__name__)


class Sight:
    def __init__(self, memory: Any = None, undone: Iterable[Tile] = ()) -> None:
        """`undone` are tiles taken out of the log before a restart, which the tracker does not remember."""
        self._undone = set(undone)
        self.waiting: tuple[Proposal, ...] = ()
        self.notices: tuple[Notice, ...] = ()
        self.fault: Fault | None = None
        self.busy = False
        """Whether a tile is being laid or read."""
        try:
            self._tracker = Tracker(memory)
        except (ValueError, TypeError, AttributeError):
            self._tracker = Tracker()  # It can find the tiles again by their values.
        self._view: TableView | None = None

    @property
    def waiting_players(self) -> list[str]:
        """Who laid each tile that waits."""
        events = (event for p in self.waiting if p.answer for event in p.answer.events)
        return [str(event.player) for event in events if event.kind is Kind.PLAY]

    def see(self, view: TableView) -> None:
        self._view = view
        self._tracker.see(view)
        self.busy = self._tracker.busy

    def lose(self) -> None:
        """The camera is out, so whatever was being read will not come."""
        self.busy = False

    def update(self, game: Game | None) -> None:
        self.waiting, self.notices = (), ()
        if game is None or self._view is None:
            return
        try:
            proposals = self._tracker.proposals(game)
            if game.phase is Phase.SHOWING:
                self._undone.clear()
            self.waiting = tuple(self._doubted(each) for each in proposals if not _is_premature(each))
            self.notices = tuple(self._tracker.notices(game))
            self.fault = None
        except Exception as error:
            # The game can go on with the buttons, where a restart would only meet the same table again.
            if self.fault is None:
                log.exception("the tracker failed")
            self.fault = Fault(FaultKind.FAILED, describe(error))

    def _doubted(self, proposal: Proposal) -> Proposal:
        sure = proposal.ask is None and not proposal.confirm
        return replace(proposal, ask=Ask.UNDONE) if sure and self._undone & set(proposal.tiles) else proposal

    def opens(self, player: str) -> None:
        self._tracker.opens(player)

    def memory(self) -> Any:
        return self._tracker.memory()

    @contextmanager
    def answering(self, proposal: Proposal | None, game: Game) -> Iterator[None]:
        """Tell the tracker first, so that its memory is stored with the action; forget it if that fails."""
        if proposal is None:
            yield
            return
        self._undone -= set(proposal.tiles)
        before = self.memory()
        self._tracker.answered(proposal, game)
        try:
            yield
        except StoreError:
            self._tracker = Tracker(before)
            if self._view is not None:
                self._tracker.see(self._view)
            raise


def _is_premature(proposal: Proposal) -> bool:
    """A doubtful guess that play has stopped must not take the panel from a round that may be going on.

    It comes back once somebody says that the round is over, or clears the table.
    """
    kinds = {event.kind for event in proposal.answer.events} if proposal.answer else set()
    if not proposal.tentative or proposal.ask is None:
        return False
    return Kind.BLOCKED in kinds or (Kind.DOMINO in kinds and proposal.ask is Ask.UNCLEAR)
