"""Refusals, and requests read within their limits."""

import asyncio
import json
from typing import Any, TypeVar

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response

from firmware.device.requests import NoGameError
from firmware.screens.receipt import PrinterError
from firmware.screens.wording import REFUSALS, refusal_text
from firmware.store import StoreError
from firmware.translations import LANGUAGES, Translator
from scoring import IllegalEventError, RecordError, ScoringError
from vision.reading.pictures import PictureError

T = TypeVar("T")

LARGEST_UPLOAD = 30_000_000
LARGEST_COMMAND = 8_000
UPLOAD_SECONDS = 60

_KINDS: dict[type, str] = {str: "a text", int: "a whole number", list: "a list"}
_STATUS = {
    IllegalEventError: 409,
    NoGameError: 409,
    PrinterError: 409,
    ScoringError: 422,
    PictureError: 422,
    StoreError: 503,
}
EXPECTED = (HTTPException, *_STATUS)


def refusal(status: int, reason: str) -> Response:
    return JSONResponse({"error": reason}, status)


def said(t: Translator, error: Exception) -> str:
    """A refusal by the rules, the store, the reader or the printer, in the page's language."""
    if t.language == "en" or isinstance(error, PrinterError):
        return str(error)
    if isinstance(error, ScoringError):
        return refusal_text(t, error) if error.reason in REFUSALS else t.reason(error)
    if isinstance(error, StoreError):
        return refusal_text(t, error) if error.full else t("The saved games are out of reach")
    if isinstance(error, PictureError):
        return t("This picture cannot be read: use a JPEG or a PNG")
    return t("No game yet")


async def explain(request: Request, error: Exception) -> Response:
    """The answer to one of EXPECTED. Without `said`, it is in fixed words that the page translates."""
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code, error.headers)
    answer: dict[str, object] = {"error": str(error), "said": said(translator(request), error)}
    if isinstance(error, RecordError):
        answer["line"] = error.line
    status = next(status for kind, status in _STATUS.items() if isinstance(error, kind))
    return Response(json.dumps(answer), status, media_type="application/json")


def translator(request: Request) -> Translator:
    language = request.query_params.get("lang")
    return Translator(language if language in LANGUAGES else "en")


def is_number(text: str) -> bool:
    """Whether it is a whole number that SQLite can hold."""
    return text.isascii() and text.isdecimal() and len(text) <= 18


def number_asked(request: Request, name: str) -> int | None:
    text = request.query_params.get(name)
    if text is not None and not is_number(text):
        raise HTTPException(400, f"expected a whole number for {name}")
    return None if text is None else int(text)


def too_large(limit: int) -> HTTPException:
    size = f"{limit // 1_000_000} MB" if limit >= 1_000_000 else f"{limit // 1000} kB"
    return HTTPException(413, f"expected {size} at most")


async def read_body(request: Request, limit: int) -> bytes:
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large(limit)
    body = bytearray()
    try:
        async with asyncio.timeout(UPLOAD_SECONDS):
            async for chunk in request.stream():
                body += chunk
                if len(body) > limit:  # It came in chunks, with no length.
                    raise too_large(limit)
    except (TimeoutError, ClientDisconnect):
        raise HTTPException(408, f"expected the whole request within {UPLOAD_SECONDS} seconds") from None
    return bytes(body)


class Fields:
    """A JSON object whose fields are checked as they are taken."""

    def __init__(self, values: dict[str, Any]) -> None:
        self._values = values

    @classmethod
    async def read(cls, request: Request) -> "Fields":
        try:
            values = json.loads(await read_body(request, LARGEST_COMMAND))
        except (ValueError, RecursionError):
            values = None
        if not isinstance(values, dict):
            raise HTTPException(400, "expected a JSON object")
        return cls(values)

    def __contains__(self, name: str) -> bool:
        return self._values.get(name) is not None

    def take(self, name: str, kind: type[T]) -> T:
        value = self._values.get(name)
        if type(value) is not kind:
            raise HTTPException(400, f"expected {_KINDS[kind]} for {name}")
        return value

    def texts(self, name: str) -> list[str]:
        values = self.take(name, list) if name in self else []
        if not all(isinstance(value, str) for value in values):
            raise HTTPException(400, f"expected a list of texts for {name}")
        return values
