"""From frames to reaches: where each hand is, whose it is, and which of them laid a tile.

`finder` sees the hands in one picture, `trips` follows each from frame to frame, and `credit` picks the
trip that left a tile. `touches` remembers where hands have been. `following.Hands` joins them.

Every hand in sight is on a *trip*, even an idle one. A trip that goes out over the table is reported as a
*reach*, and the reach that laid a tile is that tile's *arm*.
"""

from vision.watching.hands.finder import HandFinder
from vision.watching.hands.following import Hands

__all__ = ["HandFinder", "Hands"]
