"""The live board, pushed to each open page as server-sent events."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable
from contextlib import suppress

from starlette.requests import Request
from starlette.responses import StreamingResponse
from starlette.types import Receive, Scope, Send

from firmware.translations import Translator
from firmware.web.loop import View
from firmware.web.play import table
from firmware.web.replies import refusal, translator

MOST_PAGES = 100
MOST_PAGES_EACH = 60
BEAT_SECONDS = 5.0
"""A page that hears nothing for three of these connects again."""


class Live:
    """An ASGI application. A page is sent only the latest board, so a slow one has no queue to fill."""

    def __init__(self, view: Callable[[], View]) -> None:
        self._view = view
        self._loop: asyncio.AbstractEventLoop | None = None
        self._changed = asyncio.Event()
        self._messages: dict[str, bytes] = {}
        self._pages: list[str | None] = []  # Their addresses.
        self._edition = 0
        self._closed = False

    def notify(self) -> None:
        """For any thread."""
        if self._loop is not None:
            with suppress(RuntimeError):  # The server has stopped.
                self._loop.call_soon_threadsafe(self._wake)

    def history_changed(self) -> None:
        """A game has come or gone, which the table may know nothing of. For the server's thread."""
        self._edition += 1
        self._wake()

    def close(self) -> None:
        """End every stream, or the server would wait for them."""
        self._closed = True
        self.notify()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self._loop = asyncio.get_running_loop()
        address = (scope.get("client") or [None])[0]
        if len(self._pages) >= MOST_PAGES or self._pages.count(address) >= MOST_PAGES_EACH:
            await refusal(429, f"{len(self._pages)} pages are open already")(scope, receive, send)
            return
        self._pages.append(address)
        try:
            stream = self._stream(translator(Request(scope)))
            await StreamingResponse(stream, media_type="text/event-stream")(scope, receive, send)
        finally:
            self._pages.remove(address)

    def _wake(self) -> None:
        self._messages.clear()
        self._changed.set()
        self._changed = asyncio.Event()

    async def _stream(self, t: Translator) -> AsyncIterator[bytes]:
        sent = b""
        while not self._closed:
            changed = self._changed
            if t.language not in self._messages:
                message = json.dumps(table(t, self._view()) | {"edition": self._edition})
                self._messages[t.language] = f"data: {message}\n\n".encode()
            if self._messages[t.language] != sent:
                sent = self._messages[t.language]
                yield sent
            try:
                await asyncio.wait_for(changed.wait(), BEAT_SECONDS)
            except TimeoutError:
                yield b"event: beat\ndata:\n\n"
