"""Motion JPEG over HTTP or HTTPS, through HTTPX."""

import logging
from collections.abc import Generator, Iterator
from contextlib import closing
from http import HTTPStatus
from time import sleep
from typing import Any

import httpx

from hardware.camera.address import Address
from hardware.camera.certificates import KnownCertificates, tls_context
from hardware.camera.mjpeg import JpegSplitter
from hardware.camera.multipart import PartSplitter
from hardware.camera.refusal import LoginRefusedError
from hardware.errors import DeviceError, FaultKind, describe

_HOME_PAGES = ("", "/", "/index.html")
_USUAL_PATHS = (
    "/video",  # IP Webcam, DroidCam
    "/video/mjpeg",  # Android IP Camera
    "/stream",  # ustreamer
    "/live",
    "/stream.mjpg",
    "/?action=stream",  # mjpg-streamer
)
"""Where apps serve their video, for whoever gives the home page that the app shows."""
_LOGIN_WANTED = (HTTPStatus.UNAUTHORIZED, HTTPStatus.TOO_MANY_REQUESTS)
"""Android IP Camera gives the second to a visitor that it has blocked, and still takes the right login."""
_SNAPSHOT_SECONDS = 0.15

# At lower levels they log each request's path and query, and each redirection.
logging.getLogger("httpx").setLevel(logging.WARNING)
logging.getLogger("httpcore").setLevel(logging.WARNING)


class HttpFeed:
    """A camera's pictures over HTTP. It remembers which kind of login the camera takes."""

    def __init__(self, address: Address, certificates: KnownCertificates, timeout: float) -> None:
        self._address = address
        self._certificates = certificates
        self._timeout = timeout
        self._login: httpx.Auth | None = None
        # Without TLS the camera is asked first: it may take a digest, which keeps the password off the air.
        if address.login is not None and address.scheme == "https":
            self._login = httpx.BasicAuth(*address.login)

    def pictures(self) -> Generator[bytes | None]:
        """Each JPEG, and None after each read. Raises DeviceError, which never quotes HTTPX's own words."""
        address = self._address
        try:
            with self._client() as client:
                yield from self._follow(client)
        except httpx.ConnectTimeout:
            raise DeviceError(FaultKind.MISSING, f"{address} cannot be reached: timed out") from None
        except httpx.ConnectError as error:
            raise DeviceError(FaultKind.MISSING, f"{address} cannot be reached: {_cause(error)}") from None
        except httpx.TimeoutException:
            raise DeviceError(FaultKind.STALLED, f"{address} sends no frames") from None
        except httpx.HTTPError:
            other = "https" if address.scheme == "http" else "http"
            reason = (
                f"{address} broke off, or does not speak {address.scheme.upper()}: it may want {other}://"
            )
            raise DeviceError(FaultKind.FAILED, reason) from None

    def _client(self) -> httpx.Client:
        return httpx.Client(
            verify=tls_context(self._address),
            timeout=self._timeout,
            follow_redirects=True,
            trust_env=False,  # The camera is in the room, and not beyond a proxy.
            headers={"Accept-Encoding": "identity", "Connection": "close"},
            event_hooks={"request": [self._check_host]},
        )

    def _follow(self, client: httpx.Client) -> Iterator[bytes | None]:
        response, path = self._find_video(client)
        while True:
            with closing(response):
                yield from _jpegs(response.iter_raw())
            if _content_type(response) != "image/jpeg":
                return
            yield None
            sleep(_SNAPSHOT_SECONDS)  # The address gives one picture at a time.
            response = self._get(client, path)

    def _find_video(self, client: httpx.Client) -> tuple[httpx.Response, str]:
        """The response that holds the video, still open, and its path."""
        address = self._address
        is_home = address.path in _HOME_PAGES
        paths = [address.path, *_USUAL_PATHS] if is_home else [address.path]
        for path in paths:
            response = self._get(client, path)
            if response.is_success and not _content_type(response).startswith(("text/", "application/json")):
                return response, path
            response.close()
        # To a path that was only a guess, any error is a no: mjpg-streamer's are 400, 404 and 501.
        is_a_fault_of_its_own = response.is_error and response.status_code != HTTPStatus.NOT_FOUND
        if is_a_fault_of_its_own and not is_home:
            raise DeviceError(FaultKind.FAILED, f"{address} answers with error {response.status_code}")
        reason = f"{address} has no video there: check the path, often /video, and close other viewers"
        raise DeviceError(FaultKind.MISSING, reason)

    def _get(self, client: httpx.Client, path: str) -> httpx.Response:
        """The response, with its body unread. Raises DeviceError if the camera does not let us in."""
        response = self._send(client, path)
        if response.status_code in _LOGIN_WANTED and self._change_login(response):
            response.close()
            response = self._send(client, path)
        if response.status_code == HTTPStatus.UNAUTHORIZED:
            raise LoginRefusedError(self._address)
        if response.status_code in (HTTPStatus.FORBIDDEN, HTTPStatus.TOO_MANY_REQUESTS):
            reason = f"answers with error {response.status_code}: check the login, and close other viewers"
            raise DeviceError(FaultKind.FAILED, f"{self._address} {reason}")
        return response

    def _change_login(self, response: httpx.Response) -> bool:
        """Take up the kind of login that the camera asks for. False if that was the one just tried."""
        wants_digest = "digest " in response.headers.get("WWW-Authenticate", "").lower()
        kind = httpx.DigestAuth if wants_digest else httpx.BasicAuth
        if self._address.login is None or isinstance(self._login, (kind, httpx.DigestAuth)):
            return False
        self._login = kind(*self._address.login)
        return True

    def _send(self, client: httpx.Client, path: str) -> httpx.Response:
        request = client.build_request("GET", f"{self._address}{path}", extensions={"trace": self._on_step})
        return client.send(request, auth=self._login, stream=True)

    def _check_host(self, request: httpx.Request) -> None:
        if request.url.host != httpx.URL(str(self._address)).host:
            raise DeviceError(FaultKind.MISSING, f"{self._address} redirects to another host")

    def _on_step(self, step: str, details: dict[str, Any]) -> None:
        """HTTPX reports each step of a request. The certificate is checked before the login is sent."""
        if step != "connection.start_tls.complete":
            return
        connection = details["return_value"]
        certificate = connection.get_extra_info("ssl_object").getpeercert(True)
        try:
            self._certificates.check(self._address, certificate)
        except DeviceError:
            connection.close()
            raise


def _jpegs(chunks: Iterator[bytes]) -> Iterator[bytes | None]:
    """Each JPEG, and None after each chunk. A body that does not open with a boundary is bare JPEGs."""
    splitter: PartSplitter | JpegSplitter | None = None
    for chunk in chunks:
        if splitter is None and not chunk.isspace():
            splitter = PartSplitter() if chunk.lstrip().startswith(b"-") else JpegSplitter()
        if splitter is not None:
            yield from splitter.feed(chunk)
        yield None


def _content_type(response: httpx.Response) -> str:
    declared: str = response.headers.get("Content-Type", "")
    return declared.partition(";")[0].strip().lower()


def _cause(error: BaseException) -> str:
    """The system's reason for a failed connection, which HTTPX wraps in errors of its own."""
    cause: BaseException | None = error
    while cause is not None and not isinstance(cause, OSError):
        cause = cause.__cause__ or cause.__context__
    return "no connection" if cause is None else describe(cause)
