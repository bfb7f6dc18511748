"""A phone's camera app, or any other camera on the network."""

import time
from collections.abc import Generator
from typing import Protocol

from hardware.camera.address import Address
from hardware.camera.certificates import KnownCertificates
from hardware.camera.live import Camera, frame_period
from hardware.camera.refusal import REFUSED_SECONDS, LoginRefusedError
from hardware.camera.rtsp_feed import Picture, RtspFeed
from hardware.driver import Clock, OnStatus
from hardware.errors import DeviceError, FaultKind

PICTURE_SECONDS = 10.0
"""How long data may come with no picture in it: video can be decoded only from a key frame."""

_UNREADABLE = (
    "the address is not like http://HOST:PORT/video or rtsp://USER:PASSWORD@HOST/live; "
    "in a password, write @ / ? # as %40 %2F %3F %23"
)


class _Feed(Protocol):
    def pictures(self) -> Generator[Picture | None]:
        """Connect, and give each picture, and None whenever data has come. Raises DeviceError."""


class StreamCamera(Camera):
    """Delivers JPEG bytes if the stream has them, and else BGR pixels, at most `fps` times a second.

    `poll()` waits for data, and after `timeout` seconds of silence the stream has stalled.
    """

    close_seconds = 0.3  # A silent stream holds the thread until `timeout`, and it then ends by itself.

    def __init__(
        self,
        address: str | Address,
        *,
        fps: float = 5.0,
        timeout: float = 5.0,
        certificates: KnownCertificates | None = None,
        on_status: OnStatus | None = None,
        clock: Clock = time.monotonic,
    ) -> None:
        super().__init__(clock, on_status, shortest_step=frame_period(fps))
        self._address = address if isinstance(address, Address) else Address.parse(address)
        self._feed = _feed_for(self._address, certificates or KnownCertificates(), timeout, clock)
        self._pictures: Generator[Picture | None] | None = None
        self._deadline = 0.0

    def _connect(self) -> None:
        if not self._address.is_readable:
            raise DeviceError(FaultKind.MISSING, _UNREADABLE)
        self._pictures = self._feed.pictures()
        self._deadline = self._clock() + PICTURE_SECONDS

    def _work(self) -> None:
        assert self._pictures is not None
        try:
            picture = next(self._pictures)
        except StopIteration:
            raise DeviceError(FaultKind.FAILED, f"{self._address} ended its stream") from None
        except DeviceError:
            raise
        except Exception as error:  # noqa: BLE001 - A library's own words may quote the whole address.
            raise DeviceError(FaultKind.FAILED, f"{self._address} failed: {type(error).__name__}") from None
        if picture is not None:
            self._deadline = self._clock() + PICTURE_SECONDS
            self._deliver(picture)
        elif self._clock() >= self._deadline:
            raise DeviceError(FaultKind.STALLED, f"{self._address} sends no pictures that can be read")

    def _fail(self, error: DeviceError) -> None:
        super()._fail(error)
        if isinstance(error, LoginRefusedError):
            self._retry_at = self._clock() + REFUSED_SECONDS

    def _pause(self) -> float:
        return 0.0

    def _disconnect(self) -> None:
        pictures = self._pictures
        self._pictures = None
        if pictures is not None:
            pictures.close()


def _feed_for(address: Address, certificates: KnownCertificates, timeout: float, clock: Clock) -> _Feed:
    if address.scheme in ("rtsp", "rtsps"):
        return RtspFeed(address, certificates, timeout, clock)
    from hardware.camera.http_feed import HttpFeed  # Here, so that other commands do not wait for HTTPX.

    return HttpFeed(address, certificates, timeout)
