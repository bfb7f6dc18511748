"""Server-sent events: the live board for each open page, and the game's state for other programs."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import msgspec
from starlette.requests import Request
from starlette.responses import StreamingResponse
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from firmware.web.loop import View
from firmware.web.play import table
from firmware.web.replies import refusal, translator

MOST_PAGES = 100
MOST_PAGES_EACH = 60
MOST_STATES = 64
"""How many changes a program may fall behind before it misses some."""
BEAT_SECONDS = 5.0
"""A page that hears nothing for three of these connects again."""

_BEAT = b"event: beat\ndata:\n\n"
_COMMENT = b":\n\n"


class _State(NamedTuple):
    number: int
    json: str | None
    """None while there is no game."""


@dataclass(frozen=True)
class _Stream:
    """An ASGI application that sends `events`, unless too many streams are open."""

    events: Callable[[Request], AsyncIterator[bytes]]
    listeners: list[str | None]
    """The address of each open stream, of any kind."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        address = request.client.host if request.client else None
        listeners = self.listeners
        if len(listeners) >= MOST_PAGES or listeners.count(address) >= MOST_PAGES_EACH:
            await refusal(429, f"{len(listeners)} pages are open already")(scope, receive, send)
            return
        listeners.append(address)
        try:
            await StreamingResponse(self.events(request), media_type="text/event-stream")(
                scope, receive, send
            )
        finally:
            listeners.remove(address)


class Live:
    """The two streams. A page is sent only the latest board, so a slow one has no queue to fill."""

    def __init__(self, view: Callable[[], View]) -> None:
        self._view = view
        self._loop: asyncio.AbstractEventLoop | None = None
        self._changed = asyncio.Event()
        self._boards: dict[str, bytes] = {}
        """The latest board's event, in each language that has been asked for."""
        self._states: tuple[_State, ...] = (_State(0, view().state),)
        """The latest, oldest first. The device's thread replaces it whole."""
        self._edition = 0
        self._closed = False

    def routes(self) -> list[Route]:
        listeners: list[str | None] = []
        return [
            Route("/api/live", _Stream(self._board_events, listeners), methods=["GET"]),
            Route("/api/events", _Stream(self._state_events, listeners), methods=["GET"]),
        ]

    def notify(self) -> None:
        """The view has changed. For the device's thread."""
        state = self._view().state
        last = self._states[-1]
        if state != last.json:
            self._states = (*self._states, _State(last.number + 1, state))[-MOST_STATES:]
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

    def _wake(self) -> None:
        self._boards.clear()
        self._changed.set()
        self._changed = asyncio.Event()

    def _next_change(self) -> asyncio.Event:
        """To be taken before the view is read, so that no change falls in between."""
        self._loop = asyncio.get_running_loop()
        return self._changed

    async def _board_events(self, request: Request) -> AsyncIterator[bytes]:
        t = translator(request)
        sent = b""
        while not self._closed:
            change = self._next_change()
            if t.language not in self._boards:
                board = json.dumps(msgspec.to_builtins(table(t, self._view(), self._edition)))
                self._boards[t.language] = f"data: {board}\n\n".encode()
            if self._boards[t.language] != sent:
                sent = self._boards[t.language]
                yield sent
            if not await _comes_within_a_beat(change):
                yield _BEAT

    async def _state_events(self, _: Request) -> AsyncIterator[bytes]:
        due = self._states[-1].number
        while not self._closed:
            change = self._next_change()
            for state in self._states:
                if state.number >= due:
                    due = state.number + 1
                    yield _COMMENT if state.json is None else f"event: state\ndata: {state.json}\n\n".encode()
            if not await _comes_within_a_beat(change):
                yield _COMMENT


async def _comes_within_a_beat(change: asyncio.Event) -> bool:
    with suppress(TimeoutError):
        await asyncio.wait_for(change.wait(), BEAT_SECONDS)
    return change.is_set()
