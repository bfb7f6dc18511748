"""Between bytes on the wire and lines of text."""

import re
from dataclasses import dataclass

LONGEST_LINE = 1024
"""In bytes, without the line ending."""

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]")


@dataclass(frozen=True)
class Line:
    """The message for one line received. If it cannot be used, `error` says why and `text` is empty."""

    text: str
    error: str | None = None


def encode_line(text: str) -> bytes:
    """Exactly one line: whatever a reader might take for a line break or obey becomes a space."""
    return _CONTROLS.sub(" ", text).encode(errors="replace") + b"\n"


class LineSplitter:
    """Gives one `Line` for each LF, keeping no more of a long line than shows that it is too long."""

    def __init__(self) -> None:
        self._start = b""

    def feed(self, data: bytes) -> list[Line]:
        *whole, rest = (self._start + data).split(b"\n")
        self._start = rest[: LONGEST_LINE + 2]  # Room for a CR, and for one byte too many.
        return [_decode(line.removesuffix(b"\r")) for line in whole]


def _decode(line: bytes) -> Line:
    if len(line) > LONGEST_LINE:
        return Line("", f"the line is too long (over {LONGEST_LINE} bytes)")
    try:
        return Line(line.decode("utf-8-sig"))
    except UnicodeDecodeError:
        return Line("", "the line is not UTF-8")
