"""uvicorn on a thread of its own."""

import asyncio
import os
import socket
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import cast

import uvicorn
from starlette.types import ASGIApp
from uvicorn.protocols.http.h11_impl import H11Protocol

MOST_CONNECTIONS = 200
STALL_SECONDS = 30
HEAD_SECONDS = 10.0


class PortError(Exception):
    """The server cannot listen. The message is one line."""


class _Connection(H11Protocol):
    """uvicorn waits for ever for a request's head, and when it is full refuses the newcomer."""

    _timer: asyncio.TimerHandle | None = None
    _since = 0.0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._await_head()
        if len(everyone := cast("set[_Connection]", self.connections)) > MOST_CONNECTIONS:
            held = Counter(each._address for each in everyone)
            spare = max(everyone - {self}, key=lambda each: (held[each._address], *each._idleness))
            everyone.discard(spare)
            spare.transport.abort()

    def on_response_complete(self) -> None:
        self._await_head()
        super().on_response_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        if self._timer is not None:
            self._timer.cancel()
        super().connection_lost(exc)

    @property
    def _address(self) -> str | None:
        return self.client[0] if self.client else None

    @property
    def _unasked(self) -> bool:
        return self.cycle is None or self.cycle.response_complete

    @property
    def _idleness(self) -> tuple[bool, float]:
        """Those whose request has yet to arrive go first, and of them the oldest."""
        return self._unasked or self.cycle.more_body, -self._since

    def _await_head(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
        self._since = self.loop.time()
        self._timer = self.loop.call_later(HEAD_SECONDS, self._give_up)

    def _give_up(self) -> None:
        if self._unasked:
            self.transport.close()


@contextmanager
def serving(application: ASGIApp, host: str, port: int) -> Iterator[int]:
    """Serve for as long as the block lasts. Yields the port, which the system picks if `port` is 0."""
    try:
        listener = socket.create_server((host, port))
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error
        raise PortError(f"cannot listen on {host}:{port}: {cause}") from error
    # Connections inherit these: small updates leave at once, and a page that takes none is dropped.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if hasattr(socket, "TCP_USER_TIMEOUT"):
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, STALL_SECONDS * 1000)
    config = uvicorn.Config(
        application,
        log_config=None,
        log_level="error",
        lifespan="off",
        ws="none",
        proxy_headers=False,
        http=_Connection,
        backlog=256,  # This many are accepted at a time, and the store must still find a file descriptor.
        limit_concurrency=2 * MOST_CONNECTIONS,  # Only requests that outlive their connections reach it.
        timeout_graceful_shutdown=1,
    )
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=([listener],), name="web", daemon=True)
    with listener:
        thread.start()
        try:
            yield listener.getsockname()[1]
        finally:
            server.should_exit = True
            thread.join()
