"""What every live camera shares: it keeps only its newest frame."""

import math
import threading
from collections.abc import Callable

from hardware.camera.frame import Frame, Pixels
from hardware.driver import Clock, Driver, OnStatus


def frame_period(fps: float) -> float:
    """The seconds from one frame to the next. Raises ValueError."""
    if not fps > 0:
        raise ValueError(f"fps must be above 0, not {fps}")
    return 1 / fps


class Camera(Driver):
    """A live source of frames. A slow reader misses frames; it never works through a backlog."""

    device = "camera"
    opens_slowly = True

    def __init__(self, clock: Clock, on_status: OnStatus | None, *, shortest_step: float = 0.0) -> None:
        super().__init__(clock, on_status)
        self._arrival = threading.Condition()
        self._newest: Callable[[], Frame] | None = None
        self._shortest_step = shortest_step
        self._taken_at = -math.inf
        self._count = 0

    def take(self, timeout: float | None = 0.0) -> Frame | None:
        """The newest frame not yet taken. None if there is none within `timeout` seconds, or on closing."""
        with self._arrival:
            # A quick source is paced here, since dropping frames as they come could drop the newest.
            rest = max(0.0, self._taken_at + self._shortest_step - self._clock())
            if timeout is not None and rest > timeout:
                self._arrival.wait_for(lambda: self._closed, timeout)
                return None
            self._arrival.wait_for(lambda: self._closed, rest)
            time_left = None if timeout is None else timeout - rest
            self._arrival.wait_for(lambda: self._newest is not None or self._closed, time_left)
            make_frame = self._newest
            if make_frame is None:
                return None
            self._newest = None
            self._taken_at = self._clock()
        return make_frame()

    def close(self) -> None:
        super().close()
        with self._arrival:
            self._arrival.notify_all()

    def _deliver(
        self,
        data: bytes | Pixels | Callable[[], Pixels],
        *,
        name: str | None = None,
        still: bool = False,
        time: float | None = None,
    ) -> None:
        """A function is called only if its frame is taken. `time` is when it was filmed, if not just now."""
        self._report(None)
        with self._arrival:
            index = self._count
            filmed_at = self._clock() if time is None else time
            title = name or f"frame {index}"
            self._newest = lambda: Frame(index, title, data() if callable(data) else data, filmed_at, still)
            self._count += 1
            self._arrival.notify_all()
