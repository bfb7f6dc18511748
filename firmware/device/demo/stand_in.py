"""Plays the part of the people in a film: reports what no camera sees, and accepts what the panel offers.

It never corrects a reading, so the score is the reader's and the tracker's own.
"""

from collections import deque
from contextlib import suppress
from typing import NamedTuple

from firmware.device.demo.fingers import Keys, NotOfferedError, choose, report
from firmware.device.loop import Device
from firmware.screens.counting import Counting
from firmware.screens.rounds import Totals, WhoOpens
from firmware.simulator.film import Footage
from firmware.tracking.told import Told
from hardware.gpio import Key
from scoring import Event, Kind, ScoringError

_LAYING = (Kind.PLAY, Kind.START, Kind.DEAL, Kind.REMOVE)
_PATIENCE_SECONDS = 4.0
_MOST_STEPS = 50  # for one frame


class _Cue(NamedTuple):
    told: Told
    after: int
    """How many tiles had been laid by then. People speak sooner than the camera reads."""


class StandIn:
    def __init__(self, device: Device, film: Footage) -> None:
        self._device = device
        self._film = film
        self._cues = deque(_cues(film))
        self._patience = _PATIENCE_SECONDS * film.fps if film.fps else 1

    def keys(self, frame: int) -> Keys:
        """What there is to press once the device has seen this frame."""
        console = self._device.console
        for _ in range(_MOST_STEPS):
            keys = None if console.keeper.game.finished else self._next(frame)
            if keys is None:
                return
            with suppress(NotOfferedError):
                yield from keys
            while console.stack:
                yield Key.B

    def _next(self, frame: int) -> Keys | None:
        console = self._device.console
        keeper, front = console.keeper, console.front
        laid = sum(event.kind in _LAYING for event in keeper.game.events)
        cue = self._cues[0] if self._cues and self._cues[0].told.frame <= frame else None
        if isinstance(front, Totals):
            return iter([Key.A])
        if isinstance(front, Counting) and (cue is None or cue.told.opens):
            return self._count(front) if self._may_count(front, frame) else None
        if cue and (
            laid >= cue.after or (keeper.proposal is None and frame > cue.told.frame + self._patience)
        ):
            # Nobody is asked who opens until the round's double has been set out.
            early = frame <= cue.told.frame + self._patience or keeper.game.double_due
            if cue.told.opens and not keeper.needs_opener and early:
                return None if keeper.proposal is None else iter([Key.A])
            return self._tell(self._cues.popleft().told)
        if keeper.proposal is not None and not isinstance(front, WhoOpens):
            return iter([Key.A])
        return None

    def _tell(self, told: Told) -> Keys:
        keeper = self._device.keeper
        if told.opens and keeper.needs_opener:
            yield from choose(self._device, told.opens)
        elif told.event and self._is_news(told.event):
            yield from report(self._device, told.event)

    def _is_news(self, event: Event) -> bool:
        """The camera may have seen it already, as it does a marker or a fallen pile."""
        try:
            self._device.keeper.game.after(event)
        except ScoringError:
            return False
        return True

    def _may_count(self, screen: Counting, frame: int) -> bool:
        """Once every hand is down. If they are not all read yet, people give the camera a moment."""
        next_play = next((play.frame for play in self._film.plays if play.frame > frame), float("inf"))
        last_play = max((play.frame for play in self._film.plays if play.frame <= frame), default=0)
        shown = [hand.frame for hand in self._film.hands if last_play <= hand.frame < next_play]
        wait = self._patience if self._right_owners(screen) is None else 0
        return bool(shown) and max(shown) + wait <= frame

    def _right_owners(self, screen: Counting) -> int | None:
        """Everyone knows which group is theirs."""
        game = self._device.keeper.game
        hands = [each.hands for each in self._film.truth.rounds[len(game.rounds) - 1 :][:1]]
        read = (answer.after(game).rounds[-1].hands for answer in screen.owners)
        return next((at for at, each in enumerate(read) if each in hands), None)

    def _count(self, screen: Counting) -> Keys:
        revision = self._device.keeper.revision
        yield from [Key.RIGHT] * (self._right_owners(screen) or 0)
        for _ in screen.owners[0].events:
            if self._device.keeper.revision == revision:
                yield Key.A


def _cues(film: Footage) -> list[_Cue]:
    events, at, cues = film.truth.events, 0, []
    for frame, line in film.told:
        told = Told.parse(frame, line, film.truth)
        if told.event is not None and told.event in events[at:]:
            at = events.index(told.event, at)
            cues.append(_Cue(told, sum(event.kind in _LAYING for event in events[:at])))
            at += 1
        elif told.opens:
            cues.append(_Cue(told, 0))
    return cues
