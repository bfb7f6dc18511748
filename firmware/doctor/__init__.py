"""Checks each part of the device, and says how to fix what fails."""

from firmware.doctor.examination import examine
from firmware.doctor.findings import Bench, Finding, State

__all__ = ["Bench", "Finding", "State", "examine"]
