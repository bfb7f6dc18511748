"""From frames to reaches: where each hand is, whose it is, and which of them laid a tile.

`finder` sees the hands in one picture, `visits` follows each from frame to frame, and `credit` picks the
visit that left a tile. `touches` remembers where hands have been. `following.Hands` joins them.
"""

from vision.watching.hands.finder import HandFinder
from vision.watching.hands.following import Hands

__all__ = ["HandFinder", "Hands"]
