"""Buttons and buzzer on gpiozero, and the pins beneath them: a Pi's, or simulated ones."""

from hardware.gpio.buttons import BONNET, Buttons, Key, Press
from hardware.gpio.buzzer import Buzzer, Sound
from hardware.gpio.pins import PinFactory, pi_pins
from hardware.gpio.simulated import SimulatedPins

__all__ = [
    "BONNET",
    "Buttons",
    "Buzzer",
    "Key",
    "PinFactory",
    "Press",
    "SimulatedPins",
    "Sound",
    "pi_pins",
]
