"""The twin of the pins: gpiozero's mock pins, and fingers to press them with."""

import time
from collections.abc import Callable

from gpiozero.pins.mock import MockFactory, MockPWMPin

from hardware.gpio.pins import PinFactory


class SimulatedPins:
    """Give `factory` to the buttons and the buzzer. Pins are named by GPIO number.

    `sleep` is how a held press passes its time: a test gives its fake clock's way of advancing.
    """

    def __init__(self, *, sleep: Callable[[float], object] = time.sleep) -> None:
        self._mock = MockFactory(pin_class=MockPWMPin)
        self._sleep = sleep

    @property
    def factory(self) -> PinFactory:
        factory: PinFactory = self._mock
        return factory

    def down(self, pin: int) -> None:
        self._mock.pin(pin).drive_low()

    def up(self, pin: int) -> None:
        mock = self._mock.pin(pin)
        mock.drive_high()
        mock.clear_states()  # A mock pin remembers every change, which would grow all evening.

    def press(self, pin: int, seconds: float = 0.0) -> None:
        """Push the button and let it go `seconds` later. Its handler runs on the caller's thread."""
        self.down(pin)
        if seconds:
            self._sleep(seconds)
        self.up(pin)

    def tone(self, pin: int) -> float | None:
        """What a buzzer on the pin sounds, in hertz: None if silent, 0 if the pin is steadily high."""
        mock = self._mock.pin(pin)
        return float(mock.frequency or 0) if mock.state else None
