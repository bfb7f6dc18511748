"""What every live camera shares: it keeps only its newest frame."""

import threading

from hardware.camera.frame import Frame, Pixels
from hardware.driver import Clock, Driver, OnStatus


class Camera(Driver):
    """A live source of frames. A slow reader misses frames; it never works through a backlog."""

    device = "camera"
    opens_slowly = True

    def __init__(self, clock: Clock, on_status: OnStatus | None) -> None:
        super().__init__(clock, on_status)
        self._arrival = threading.Condition()
        self._newest: Frame | None = None
        self._count = 0

    def take(self, timeout: float | None = 0.0) -> Frame | None:
        """The newest frame not yet taken. None if there is none within `timeout` seconds, or on closing."""
        with self._arrival:
            self._arrival.wait_for(lambda: self._newest is not None or self._closed, timeout)
            frame, self._newest = self._newest, None
        return frame

    def close(self) -> None:
        super().close()
        with self._arrival:
            self._arrival.notify_all()

    def _deliver(self, data: bytes | Pixels, *, name: str | None = None, still: bool = False) -> None:
        self._report(None)
        with self._arrival:
            self._newest = Frame(self._count, name or f"frame {self._count}", data, self._clock(), still)
            self._count += 1
            self._arrival.notify_all()
