"""A request that is sent again, because its reply was lost, is answered again but not carried out again."""

import asyncio
from collections import OrderedDict

from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from firmware.web.lock import Lock

HEADER = "Idempotency-Key"
MOST_REPLIES = 1000
LARGEST_REPLY = 16_000
"""In bytes. Only what changes nothing, such as a photo's reading, has a longer one."""

Reply = list[Message]


class Once:
    """Keeps the reply to each of an unlocked page's latest requests, by the key in its HEADER.

    A refusal has changed nothing, so it is not kept and the request may be tried afresh.
    """

    def __init__(self, app: ASGIApp, lock: Lock) -> None:
        self._app = app
        self._lock = lock
        self._replies: OrderedDict[str, Reply] = OrderedDict()
        self._under_way: dict[str, asyncio.Event] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        key = request.headers.get(HEADER)
        may_change_something = request.method != "GET" and self._lock.is_open(request)
        if key is None or not may_change_something:
            await self._app(scope, receive, send)
            return
        while first_try := self._under_way.get(key):
            await first_try.wait()
        reply = self._replies.get(key) or await self._carry_out(key, scope, receive)
        for message in reply:
            await send(dict(message))

    async def _carry_out(self, key: str, scope: Scope, receive: Receive) -> Reply:
        reply: Reply = []

        async def note(message: Message) -> None:
            reply.append(message)

        self._under_way[key] = asyncio.Event()
        try:
            await self._app(scope, receive, note)
        finally:
            self._under_way.pop(key).set()
        succeeded = 200 <= reply[0]["status"] < 300
        size = sum(len(message.get("body", b"")) for message in reply)
        if succeeded and size <= LARGEST_REPLY:
            self._replies[key] = reply
            if len(self._replies) > MOST_REPLIES:
                self._replies.popitem(last=False)
        return reply
