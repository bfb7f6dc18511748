"""uvicorn on a thread of its own."""

import os
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn
from starlette.types import ASGIApp

MOST_CONNECTIONS = 200
STALL_SECONDS = 30


class PortError(Exception):
    """The server cannot listen. The message is one line."""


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
        limit_concurrency=MOST_CONNECTIONS,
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
