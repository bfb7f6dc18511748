"""The serial link: lines of text in and out, and a simulated cable."""

from hardware.link.lines import LONGEST_LINE, Line
from hardware.link.port import SerialLink
from hardware.link.simulated import SimulatedCable

__all__ = ["LONGEST_LINE", "Line", "SerialLink", "SimulatedCable"]
