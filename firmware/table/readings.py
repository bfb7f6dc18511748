"""What the camera shows beyond the log."""

from collections.abc import Mapping
from typing import Any

from firmware.tracking import Ask, Notice, Proposal, Tracker
from scoring import Game, Kind
from vision.watching import TableView


class Readings:
    def __init__(self, memory: Mapping[str, Any] | None, view: TableView | None = None) -> None:
        self.waiting: tuple[Proposal, ...] = ()
        """In the order in which they were laid."""
        self.guess: Proposal | None = None
        """A doubtful guess that play has stopped, which must not take over from a round still going on."""
        self.notices: tuple[Notice, ...] = ()
        self.failure: Exception | None = None
        self.busy = False
        """Whether a tile is being laid or read."""
        self.heeded: str | None = None
        """The key of a guess that somebody has asked to see."""
        self.view: TableView | None = None
        try:
            self.tracker = Tracker(memory)
        except (ValueError, TypeError, AttributeError):
            self.tracker = Tracker()  # It can find the tiles again by their values.
        if view is not None:
            self.see(view)

    @property
    def players(self) -> list[str]:
        """Who laid each tile that waits."""
        events = (event for p in self.waiting if p.answer for event in p.answer.events)
        return [str(event.player) for event in events if event.kind is Kind.PLAY]

    def see(self, view: TableView) -> None:
        self.view = view
        self.tracker.see(view)
        self.busy = self.tracker.busy

    def update(self, game: Game | None, opener: str | None) -> None:
        self.waiting, self.guess, self.notices = (), None, ()
        self.tracker.opens(opener)
        if game is None or self.view is None:
            return
        try:
            proposals = self.tracker.proposals(game)
            self.notices, self.failure = tuple(self.tracker.notices(game)), None
        except Exception as error:  # noqa: BLE001 - The buttons go on, where a restart would meet the same table.
            self.failure = error
            return
        guesses = [each for each in proposals if _is_guess(each) and each.key != self.heeded]
        self.waiting = tuple(each for each in proposals if each not in guesses)
        self.guess = next(iter(guesses), None)


def is_sure(proposal: Proposal) -> bool:
    """Whether it may be accepted with nobody looking."""
    return not (proposal.answer is None or proposal.ask or proposal.confirm or proposal.tentative)


def _is_guess(proposal: Proposal) -> bool:
    kinds = {event.kind for event in proposal.answer.events} if proposal.answer else set()
    if not proposal.tentative or proposal.ask is None:
        return False
    return Kind.BLOCKED in kinds or (Kind.DOMINO in kinds and proposal.ask is Ask.UNCLEAR)
