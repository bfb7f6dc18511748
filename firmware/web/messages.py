"""What the page and the server say to each other: typed records, sent as JSON with names in camel case."""

from typing import TypeVar

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import Request

from firmware.web.replies import LARGEST_COMMAND, read_body


class Message(msgspec.Struct, rename="camel", kw_only=True):
    """The base of every record that is sent or received."""


M = TypeVar("M", bound=Message)


async def receive(request: Request, kind: type[M]) -> M:
    """Raises HTTPException."""
    return decode(await read_body(request, LARGEST_COMMAND), kind)


def decode(body: bytes, kind: type[M]) -> M:
    try:
        return msgspec.json.decode(body, type=kind)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise HTTPException(400, f"expected other JSON: {error}") from None
