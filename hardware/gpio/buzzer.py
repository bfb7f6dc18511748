"""The buzzer."""

import threading
import time
from collections import deque
from contextlib import suppress
from enum import StrEnum
from typing import Any

import gpiozero
from gpiozero.tones import Tone

from hardware.driver import IDLE_SECONDS, Clock, Driver, OnStatus
from hardware.errors import DeviceError, FaultKind, describe
from hardware.gpio.pins import PinFactory, pin_errors


class Sound(StrEnum):
    TAKEN = "taken"
    LOOK = "look"


# Hertz (None is a rest) and seconds. The rhythms differ too, since an active buzzer has only one pitch.
_TUNES: dict[Sound, tuple[tuple[int | None, float], ...]] = {
    Sound.TAKEN: ((1760, 0.04), (2637, 0.06)),
    Sound.LOOK: ((1319, 0.15), (None, 0.08), (1319, 0.15), (None, 0.08), (880, 0.3)),
}


class Buzzer(Driver):
    """A passive piezo between GPIO `pin` and ground, or with `active` a buzzer that makes its own tone."""

    device = "buzzer"

    def __init__(
        self,
        factory: PinFactory,
        pin: int,
        *,
        active: bool = False,
        on_status: OnStatus | None = None,
        clock: Clock = time.monotonic,
    ) -> None:
        super().__init__(clock, on_status)
        self._factory = factory
        self._pin = pin
        self._active = active
        self._output: Any = None
        self._lock = threading.Lock()
        self._sound: Sound | None = None
        self._notes: deque[tuple[int | None, float]] = deque()
        self._next_at = 0.0

    def play(self, sound: Sound) -> None:
        """Start the sound and return at once. It replaces one under way, but "taken" never cuts "look"."""
        with self._lock:
            would_cut_look = self._sound is Sound.LOOK and sound is not Sound.LOOK
            if self.fault is not None or would_cut_look:
                return
            self._sound = sound
            self._notes = deque(_TUNES[sound])
            self._next_at = self._clock()
        self._nudge()

    def _connect(self) -> None:
        try:
            if self._active:
                self._output = gpiozero.Buzzer(self._pin, pin_factory=self._factory)
            else:
                # The default range stops at 880 Hz, where a piezo is still faint.
                self._output = gpiozero.TonalBuzzer(
                    self._pin, mid_tone="A5", octaves=2, pin_factory=self._factory
                )
        except pin_errors() as error:
            raise DeviceError(FaultKind.MISSING, f"buzzer on GPIO {self._pin}: {describe(error)}") from error
        self._report(None)

    def _work(self) -> None:
        with self._lock:
            if self._sound is None or self._clock() < self._next_at:
                return
            if self._notes:
                hertz, seconds = self._notes.popleft()
                self._next_at = self._clock() + seconds
            else:
                hertz = None
                self._sound = None
        try:
            if self._active:
                self._output.value = hertz is not None
            else:
                self._output.play(None if hertz is None else Tone(frequency=hertz))
        except pin_errors() as error:
            raise DeviceError(FaultKind.FAILED, f"buzzer on GPIO {self._pin}: {describe(error)}") from error

    def _pause(self) -> float:
        return IDLE_SECONDS if self._sound is None else self._next_at - self._clock()

    def _disconnect(self) -> None:
        with self._lock:
            self._sound = None
        output = self._output
        self._output = None
        if output is not None:
            with suppress(*pin_errors()):
                output.close()
