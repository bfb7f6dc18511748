"""Work that the server hands to other threads, and the limits on how much may wait."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from starlette.exceptions import HTTPException

from firmware.device.loop import Device

T = TypeVar("T")

MOST_COMMANDS = 16
ANSWER_SECONDS = 10


class Turnstile:
    """Refuses at once what would have to queue. For the server's thread."""

    def __init__(self, room: int, reason: str) -> None:
        self._room = room
        self._reason = reason

    @contextmanager
    def entered(self) -> Iterator[None]:
        if not self._room:
            raise HTTPException(429, self._reason, {"Retry-After": "1"})
        self._room -= 1
        try:
            yield
        finally:
            self._room += 1


class Errands:
    def __init__(self, device: Device) -> None:
        self._device = device
        self._waiting = Turnstile(MOST_COMMANDS, "too many commands are waiting")

    async def on_loop(self, work: Callable[[], T]) -> T:
        """Returns, or raises what `work` raised, once the change is stored and shown."""
        with self._waiting.entered():
            try:
                return await asyncio.wait_for(asyncio.wrap_future(self._device.ask(work)), ANSWER_SECONDS)
            except TimeoutError:
                raise HTTPException(503, "the device did not answer in time") from None
