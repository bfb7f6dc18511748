"""The one type that recordings and live cameras deliver."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]


@dataclass(frozen=True, eq=False)
class Frame:
    """One picture of the table."""

    index: int
    """From 0. A gap between a live camera's frames is frames that nobody took in time."""
    name: str
    """The picture's file name, or "frame N"."""
    data: bytes | Pixels = field(repr=False)
    """A picture file's bytes, for the caller to decode as cheaply as it can, or decoded BGR pixels."""
    time: float | None = None
    """Seconds into a video, or on a live camera's clock. None in a folder."""
    still: bool = False
    """True for a photo of the table at rest, after which there is no motion to wait out."""
