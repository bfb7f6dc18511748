"""Accepts connections, tells TLS from plain HTTP on one port, and keeps them within their limits.

Left to itself, uvicorn waits for ever for a request's head, and when it is full refuses the newcomer.
"""

import asyncio
import socket
import ssl
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MOST_CONNECTIONS = 200
HEAD_SECONDS = 10.0
"""For the head of a request to arrive, from connecting or from the last answer."""

_TLS_HANDSHAKE = b"\x16"  # The first byte of one. A plain request begins with a letter.
_RETRY_SECONDS = 0.1

Speaker = Callable[[dict[str, object]], asyncio.Protocol]
"""Makes what speaks HTTP on one connection, from the `state` that each of its requests is to carry."""


class Connection:
    """One client's socket, from when it is accepted. For the server's thread."""

    def __init__(
        self, client: socket.socket, address: str, speaker: Speaker, tls: ssl.SSLContext | None
    ) -> None:
        self.address = address
        self.awaits_body = False
        self._socket = client
        self._transport: asyncio.Transport | None = None
        self._requests = 0
        self._await_head()
        self._opening = asyncio.create_task(self._open(speaker, tls))
        self._opening.add_done_callback(self._close_unless_open)

    @property
    def is_closed(self) -> bool:
        return self._socket.fileno() < 0

    @property
    def idleness(self) -> tuple[bool, float]:
        """Highest for one whose request has yet to arrive, and among equals for the oldest."""
        owes_a_request = self._requests == 0 or self.awaits_body
        return owes_a_request, -self._answered_at

    def begin_request(self) -> None:
        self._requests += 1
        self._deadline.cancel()

    def end_request(self) -> None:
        self._requests -= 1
        if self._requests == 0:
            self._await_head()

    def drop(self) -> None:
        self._opening.cancel()
        if self._transport is not None:
            self._transport.abort()

    def _await_head(self) -> None:
        self._answered_at = time.monotonic()
        self._deadline = asyncio.get_running_loop().call_later(HEAD_SECONDS, self._give_up)

    def _give_up(self) -> None:
        self._opening.cancel()
        if self._transport is not None and not self._transport.is_closing():
            self._transport.close()  # The end of the last answer may still be on its way.

    async def _open(self, speaker: Speaker, tls: ssl.SSLContext | None) -> None:
        with suppress(OSError):  # The client has left, or has refused the certificate.
            wants_tls = await _first_byte(self._socket) == _TLS_HANDSHAKE
            self._transport, _ = await asyncio.get_running_loop().connect_accepted_socket(
                lambda: speaker({"connection": self}), self._socket, ssl=tls if wants_tls else None
            )

    def _close_unless_open(self, _: object) -> None:
        if self._transport is None:
            self._socket.close()


async def _first_byte(client: socket.socket) -> bytes:
    """Wait for the first byte, and leave it in the socket for the next reader."""
    loop = asyncio.get_running_loop()
    readable = asyncio.Event()
    loop.add_reader(client, readable.set)
    try:
        await readable.wait()
    finally:
        loop.remove_reader(client)
    return client.recv(1, socket.MSG_PEEK)


async def accept_for_ever(listener: socket.socket, speaker: Speaker, tls: ssl.SSLContext | None) -> None:
    """Accept every client. Past the limit, the address that holds most connections loses its idlest."""
    listener.setblocking(False)
    connections: list[Connection] = []
    while True:
        try:
            client, (address, _) = await asyncio.get_running_loop().sock_accept(listener)
        except OSError:  # The client has left already, or the system is short of files.
            await asyncio.sleep(_RETRY_SECONDS)
            continue
        connections = [each for each in connections if not each.is_closed]
        if len(connections) >= MOST_CONNECTIONS:
            held = Counter([address, *(each.address for each in connections)])
            spare = max(connections, key=lambda each: (held[each.address], each.idleness))
            connections.remove(spare)
            spare.drop()
        connections.append(Connection(client, address, speaker, tls))
        await asyncio.sleep(0)  # A crowd at the door must not hold up those who are in.


def reporting_requests(app: ASGIApp) -> ASGIApp:
    """The same application, which tells each connection how far its request has come."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        connection: Connection = scope["state"]["connection"]
        headers = Headers(scope=scope)
        connection.awaits_body = headers.get("content-length", "0") != "0" or "transfer-encoding" in headers

        async def receive_and_note() -> Message:
            message = await receive()
            connection.awaits_body = message.get("more_body", False)
            return message

        connection.begin_request()
        try:
            await app(scope, receive_and_note, send)
        finally:
            connection.end_request()

    return serve
