"""Decides what is read and when. A reading costs several frames' work, and most changes are people.

`knowledge` holds the masks that describe a frame, `urgency` judges each changed patch by them, and the
`scheduler` turns the most urgent patches into an order to read.
"""

from vision.watching.scheduling.knowledge import Knowledge
from vision.watching.scheduling.orders import Order, Urgency
from vision.watching.scheduling.scheduler import Scheduler
from vision.watching.scheduling.thresholds import SCHEDULE

__all__ = ["SCHEDULE", "Knowledge", "Order", "Scheduler", "Urgency"]
