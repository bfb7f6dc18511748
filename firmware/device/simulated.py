"""The device's surroundings on any computer: a simulated panel, mock pins, and fingers for them."""

import threading
from dataclasses import replace

from firmware.device.settings import Settings
from hardware.gpio import Key, SimulatedPins
from hardware.panel import SimulatedBus

_SEAT_PINS = dict(enumerate((12, 13, 16, 19, 20, 21, 24, 25), 1))
_BUZZER_PIN = 18


class Simulated:
    """`settings` are those given, on loopback, with a buzzer and every seat's button, and no power switch."""

    def __init__(self, settings: Settings) -> None:
        self.settings = replace(
            settings, host="127.0.0.1", seat_buttons=_SEAT_PINS, buzzer=_BUZZER_PIN, power_off=()
        )
        self.bus = SimulatedBus(chip=settings.chip)
        self.pins = SimulatedPins()
        self._finger = threading.Lock()

    def press(self, button: Key | int) -> None:
        """Push a key, or the button of the seat with this number."""
        pin = self.settings.buttons.get(button) if isinstance(button, Key) else _SEAT_PINS.get(button)
        if pin is not None:
            with self._finger:
                self.pins.press(pin)
