"""An RTSP stream, plain or over TLS, through PyAV."""

import socket
from collections.abc import Callable, Generator, Iterator
from functools import partial
from math import inf
from typing import Any, cast
from urllib.parse import quote

import av
from av.container import InputContainer

from hardware.camera.address import Address
from hardware.camera.certificates import KnownCertificates, tls_context
from hardware.camera.containers import open_container
from hardware.camera.frame import Pixels
from hardware.camera.refusal import LoginRefusedError
from hardware.driver import Clock
from hardware.errors import DeviceError, FaultKind, describe

Picture = bytes | Callable[[], Pixels]
"""A JPEG, or a decoded frame that is converted only if somebody takes it."""

_OPTIONS = {
    "rtsp_flags": "prefer_tcp",  # Over Wi-Fi, UDP loses packets and smears the picture.
    "allowed_media_types": "video",
    "analyzeduration": "100000",  # In microseconds. Left alone, it studies the stream for seconds.
    "fpsprobesize": "0",
    "tls_verify": "0",  # FFmpeg cannot be given a fingerprint, so `_check_certificate` does it.
}
_RTSPS_PORT = 322
_LATEST_SECONDS = 1.0
_CATCH_UP_SECONDS = 0.3


class RtspFeed:
    """A camera's pictures over RTSP. FFmpeg's errors hold the whole address, so none is quoted or chained."""

    def __init__(
        self, address: Address, certificates: KnownCertificates, timeout: float, clock: Clock
    ) -> None:
        self._address = address
        self._certificates = certificates
        self._timeout = timeout
        self._clock = clock

    def pictures(self) -> Generator[Picture | None]:
        """Each picture, and None after each packet. Raises DeviceError."""
        if self._address.scheme == "rtsps":
            self._check_certificate()
        with self._open() as container:
            videos = container.streams.video
            if not videos or not videos[0].codec_context:
                raise DeviceError(FaultKind.MISSING, f"{self._address} has no video there")
            try:
                for packet in _timely(container.demux(videos[0]), self._clock):
                    if packet is not None:
                        yield from _pictures_in(packet, videos[0])
                    yield None
            except av.ExitError:
                raise DeviceError(FaultKind.STALLED, f"{self._address} sends no frames") from None
            except av.FFmpegError:
                return

    def _check_certificate(self) -> None:
        address = self._address
        place = (address.host_name, address.port or _RTSPS_PORT)
        try:
            with (
                socket.create_connection(place, self._timeout) as plain,
                tls_context(address).wrap_socket(plain, server_hostname=address.host_name) as connection,
            ):
                certificate = connection.getpeercert(binary_form=True) or b""
        except OSError as error:
            raise self._unreachable(describe(error)) from None
        self._certificates.check(address, certificate)

    def _open(self) -> InputContainer:
        try:
            return open_container(_whole_url(self._address), _OPTIONS, self._timeout)
        except av.HTTPUnauthorizedError:
            raise LoginRefusedError(self._address) from None
        except av.HTTPForbiddenError:
            reason = f"{self._address} answers with error 403: check the login, and close other viewers"
            raise DeviceError(FaultKind.FAILED, reason) from None
        except av.ExitError:
            raise self._unreachable("timed out") from None
        except OSError as error:
            raise self._unreachable(describe(error)) from None
        except av.FFmpegError:
            raise DeviceError(FaultKind.MISSING, f"{self._address} has no video there") from None

    def _unreachable(self, cause: str) -> DeviceError:
        return DeviceError(FaultKind.MISSING, f"{self._address} cannot be reached: {cause}")


def _whole_url(address: Address) -> str:
    """With its secrets, for FFmpeg alone."""
    if address.login is None:
        return f"{address}{address.path}"
    user, password = (quote(part, safe="", errors="replace") for part in address.login)
    return f"{address.scheme}://{user}:{password}@{address.host}{address.path}"


def _pictures_in(packet: "av.Packet[Any]", stream: av.VideoStream) -> list[Picture]:
    """A picture that is damaged is left out. The next key frame mends the stream."""
    if stream.codec_context.name == "mjpeg":
        return [bytes(packet)]
    try:
        frames = stream.decode(packet)
    except av.InvalidDataError:
        return []
    return [partial(_pixels, frame) for frame in frames if not frame.is_corrupt]


def _pixels(frame: av.VideoFrame) -> Pixels:
    return cast(Pixels, frame.to_ndarray(format="bgr24"))


def _time_of(packet: "av.Packet[Any]") -> float | None:
    """In seconds on the camera's clock."""
    if packet.pts is None or not packet.time_base:
        return None
    return float(packet.pts * packet.time_base)


def _timely(packets: Iterator["av.Packet[Any]"], clock: Clock) -> Iterator["av.Packet[Any] | None"]:
    """The packets, with None for each that is skipped.

    Decoding begins at a key frame. When it has fallen behind, it skips what has queued, up to another.
    """
    skipping = True
    skip_until = -inf
    least_delay = inf  # The camera's clock has another origin than ours, so only a growing delay tells.
    for packet in packets:
        now = clock()
        can_start_here = packet.is_keyframe and now >= skip_until
        if skipping and can_start_here:
            skipping = False
            least_delay = inf
        filmed_at = _time_of(packet)
        if not skipping and filmed_at is not None:
            delay = now - filmed_at
            least_delay = min(least_delay, delay)
            if delay > least_delay + _LATEST_SECONDS:
                skipping = True
                skip_until = now + _CATCH_UP_SECONDS
        yield None if skipping or packet.size == 0 else packet
