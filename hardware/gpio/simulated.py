"""The twin of the pins: gpiozero's mock pins, and fingers to press them with."""

from gpiozero.pins.mock import MockFactory, MockPWMPin

from hardware.gpio.pins import PinFactory


class SimulatedPins:
    """Give `factory` to the buttons and the buzzer. Pins are named by GPIO number."""

    def __init__(self) -> None:
        self._mock = MockFactory(pin_class=MockPWMPin)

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

    def press(self, pin: int) -> None:
        """Push the button and let it go. Its handler runs on the caller's thread."""
        self.down(pin)
        self.up(pin)

    def tone(self, pin: int) -> float | None:
        """What a buzzer on the pin sounds, in hertz: None if silent, 0 if the pin is steadily high."""
        mock = self._mock.pin(pin)
        return float(mock.frequency or 0) if mock.state else None
