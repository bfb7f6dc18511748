"""Joins what the camera sees to what the rules allow. Views and games in, proposed events out; no I/O."""

from firmware.tracking.proposals import Answer, Ask, Notice, Proposal
from firmware.tracking.tracker import Tracker, watcher_for

__all__ = ["Answer", "Ask", "Notice", "Proposal", "Tracker", "watcher_for"]
