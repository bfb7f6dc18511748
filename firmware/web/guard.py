"""What is refused before any route sees it, and the headers of every answer."""

import ipaddress
import re
import socket

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from firmware.web.replies import LARGEST_UPLOAD, refusal, too_large

_HOST = re.compile(r"(?:\[(?P<six>[0-9a-f:.]+)\]|(?P<name>[\w.-]+?)\.?)(?::\d{1,5})?", re.ASCII)
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob: data:; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """Another site's page cannot reach the device: neither directly, nor under a name of its own."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        await (_objection(Headers(scope=scope)) or self._app)(scope, receive, with_headers)


def _objection(headers: Headers) -> Response | None:
    host = headers.get("host", "").lower()
    if not _is_ours(host):
        return refusal(403, "expected a Host that is an IP address, localhost or the device's name")
    if any(origin.lower() != f"http://{host}" for origin in headers.getlist("origin")):
        return refusal(403, "expected no Origin but this page's own")
    if int(headers.get("content-length", 0)) > LARGEST_UPLOAD:
        return refusal(413, too_large(LARGEST_UPLOAD).detail)
    return None


def _is_ours(host: str) -> bool:
    if (parts := _HOST.fullmatch(host)) is None:
        return False
    try:
        ipaddress.ip_address(parts["six"] or parts["name"])
    except ValueError:
        own = socket.gethostname().lower()
        short = own.partition(".")[0]
        return parts["name"] in ("localhost", own, short, f"{short}.local")
    return True
