"""Films as the device's camera. It waits for the device after each frame, so a slow machine loses none."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import TypeVar

from firmware.device.loop import Device
from firmware.simulator.film import Film
from firmware.table.stand_in import StandIn
from hardware.camera import Frame
from scoring import Game

T = TypeVar("T")

_LINGER_FRAMES = 30
_LOOK_SECONDS = 0.7  # at a question, before answering it
_POLL_SECONDS = 0.05


def lingering(film: Film) -> Iterator[Frame]:
    """The film, then its last frame for a while, as a camera goes on seeing the table."""
    frame = None
    for frame in film:
        yield frame
    for extra in range(1, _LINGER_FRAMES):
        if frame is not None and film.fps:
            yield replace(frame, index=frame.index + extra, time=(frame.index + extra) / film.fps)


class Projector:
    """Shows what `shoot` films of each game that is begun. `take` is for the worker's thread.

    When a game or its film is over it stops the device, unless told to `stay`. `on_change` is called a frame
    after the score or the turn has changed, when the panel shows it.
    """

    def __init__(
        self,
        shoot: Callable[[Game], Film],
        speed: float,
        on_change: Callable[[], object] | None = None,
        *,
        stay: bool = False,
    ) -> None:
        self.ended: Film | None = None
        """The film of the game on the table, once it has been shown to its end."""
        self._shoot, self._on_change, self._stay = shoot, on_change, stay
        self._scale = 1 / speed if speed else 0.0
        self._device: Device | None = None
        self._number: int | None = None
        self._showing: Iterator[Frame | None] = iter(())

    def play_to(self, device: Device) -> None:
        self._device, device.console.demo = device, True
        device.console.viewfinder = None  # The film stops for a menu, so there would be nothing to aim at.
        device.console.say(device.console.t("A rendered game that plays itself"))

    def take(self, timeout: float) -> Frame | None:
        device = self._device
        if device and (prompt := device.view.prompt) and prompt.number != self._number:
            self._number, self.ended = prompt.number, None
            self._showing = iter(()) if prompt.game.events else self._show(device, self._shoot(prompt.game))
        if (frame := next(self._showing, None)) is None:
            time.sleep(_POLL_SECONDS)
        return frame

    def _show(self, device: Device, film: Film) -> Iterator[Frame | None]:
        table, state, due = device.host.table, None, 0.0

        def ask(work: Callable[[], T]) -> T | None:
            return _on_loop(device, lambda: work() if device.host.table is table else None)

        if table is None or (stand_in := ask(lambda: StandIn(table, device.host.handle, film.cues))) is None:
            return
        for frame in lingering(film):
            while ask(lambda: bool(device.console.stack)):  # The table waits for whoever is in a menu.
                yield None
            ask(partial(stand_in.before, frame.index, frame.time or 0, still=False))
            time.sleep(max(0.0, due - time.monotonic()))
            due = time.monotonic() + self._scale / (film.fps or 1)
            yield frame
            while ask(stand_in.act):
                if ask(lambda: (question := table.prompt().question) and question.urgent):
                    time.sleep(_LOOK_SECONDS * self._scale)
            if self._on_change is not None and state != (state := device.view.state):
                self._on_change()
            if ask(lambda: table.prompt().game.finished):
                break
        ask(stand_in.end)
        while ask(stand_in.act):
            time.sleep(_LOOK_SECONDS * self._scale)
        time.sleep(_POLL_SECONDS + 3 * _LOOK_SECONDS * self._scale)
        if self._on_change is not None:
            self._on_change()
        self.ended = ask(lambda: film)
        if self.ended and not self._stay:
            device.stop()


def _on_loop(device: Device, work: Callable[[], T]) -> T | None:
    """Done on the loop's thread, after every message before it. None once the loop has ended."""
    answer = device.ask(work)
    while not device.inbox.closed:
        try:
            return answer.result(_POLL_SECONDS)
        except TimeoutError:
            continue
    return None
