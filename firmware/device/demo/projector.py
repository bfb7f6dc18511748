"""A film as the device's camera. It waits for the device after each frame, so a slow machine loses none."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TypeVar

from firmware.device.demo.stand_in import StandIn
from firmware.device.loop import Device
from firmware.device.match import Match
from firmware.simulator.film import Footage
from hardware.camera import Frame
from hardware.gpio import Key

T = TypeVar("T")

_LINGER_FRAMES = 30
_LOOK_SECONDS = 0.7  # at a screen, before pressing A
_POLL_SECONDS = 0.05


def lingering(film: Footage) -> Iterator[Frame]:
    """The film, then its last frame for a while, as a camera goes on seeing the table."""
    frame = None
    for frame in film:
        yield frame
    for extra in range(1, _LINGER_FRAMES if film.fps else 4):
        if frame is not None:
            later = None if frame.time is None or not film.fps else frame.time + extra / film.fps
            yield replace(frame, index=frame.index + extra, time=later)


class Projector:
    """`take` is for the reader's thread. When the game or the film is over, or somebody begins another game,
    it stops the device unless told to `stay`.

    `on_change` is called a frame after the score or the turn has changed, when the panel shows it.
    """

    def __init__(
        self,
        film: Footage,
        press: Callable[[Key], object],
        speed: float,
        on_change: Callable[[], object] | None = None,
        *,
        stay: bool = False,
    ) -> None:
        self.ended = False
        self._stay = stay
        self._match: Match | None = None
        self._on_change = on_change
        self._state: str | None = None
        self._film = film
        self._press = press
        self._scale = 1 / speed if speed else 0.0
        self._frames = lingering(film)
        self._shown = -1
        self._due = 0.0
        self._cast: tuple[Device, StandIn] | None = None

    def play_to(self, device: Device) -> None:
        self._cast, self._match = (device, StandIn(device, self._film)), device.keeper.match
        device.console.viewfinder = None  # The film stops for a menu, so there would be nothing to aim at.

    def take(self, timeout: float) -> Frame | None:
        if self._cast is None:
            time.sleep(timeout)
            return None
        device, stand_in = self._cast
        if _ask(device, lambda: bool(device.console.stack)):  # The table waits for whoever is in a menu.
            time.sleep(_POLL_SECONDS)
            return None
        keys = stand_in.keys(self._shown)
        while key := _ask(device, lambda: None if self._abandoned(device) else next(keys, None)):
            if key is Key.A and not _ask(device, lambda: bool(device.console.stack)):
                time.sleep(_LOOK_SECONDS * self._scale)
            self._press(key)
        frame = next(self._frames, None)
        over = frame is None or _ask(device, lambda: self._abandoned(device) or device.keeper.game.finished)
        if over:
            time.sleep(_POLL_SECONDS + 3 * _LOOK_SECONDS * self._scale)
        if self._on_change is not None and device.view.state != self._state:
            self._state = device.view.state
            self._on_change()
        if over or frame is None:
            self._cast, self.ended = None, not (device.inbox.closed or self._abandoned(device))
            if not self._stay:
                device.stop()
            return None
        time.sleep(max(0.0, self._due - time.monotonic()))
        self._shown, self._due = frame.index, time.monotonic() + self._scale / (self._film.fps or 1)
        return frame

    def _abandoned(self, device: Device) -> bool:
        return device.keeper.match is not self._match


def _ask(device: Device, question: Callable[[], T]) -> T | None:
    """Answered on the loop's thread, after every message before it. None once the loop has ended."""
    answer = device.ask(question)
    while not device.inbox.closed:
        try:
            return answer.result(_POLL_SECONDS)
        except TimeoutError:
            continue
    return None
