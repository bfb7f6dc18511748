"""Tiles at rest: reads what the scheduler orders, and keeps a track for each face-up tile.

```
Order -> inspection -> Reading -> belief -> Found -> tracks, by identity
                          +-> second_look -> Report
```

`inspector` runs these steps. An inspection begins with `recognition` of the known tiles. `blanks` and `cover`
correct a reading, and `colours` tells without one whether a tile has left.
"""

from vision.watching.tiles.inspection import Inspection
from vision.watching.tiles.inspector import Inspector, Report
from vision.watching.tiles.tracks import Tracks

__all__ = ["Inspection", "Inspector", "Report", "Tracks"]
