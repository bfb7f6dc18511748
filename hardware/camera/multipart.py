"""Cuts a `multipart/x-mixed-replace` stream into its JPEGs, without looking inside them."""

import re

from hardware.camera.mjpeg import END_OF_JPEG, LARGEST_FRAME, START_OF_JPEG

_BLANK_LINE = re.compile(rb"\r?\n\r?\n")
_CONTENT_LENGTH = re.compile(rb"\ncontent-length:\s*(\d{1,9})\s", re.IGNORECASE)
_LONGEST_HEADERS = 4096


class PartSplitter:
    """Holds no more than `limit` bytes between calls. A part that is no JPEG is left out.

    The boundary is the stream's first line, as many cameras declare another than they use.
    """

    def __init__(self, limit: int = LARGEST_FRAME) -> None:
        self._limit = limit
        self._buffer = bytearray()
        self._boundary = b""
        self._searched = 0
        """How much of the buffer is known to hold no boundary."""

    def feed(self, data: bytes) -> list[bytes]:
        """The JPEGs that `data` completes."""
        self._buffer += data
        if not self._boundary:
            self._learn_boundary()
        jpegs = []
        while self._boundary and (part := self._next_part()) is not None:
            jpeg = _body(part)
            if jpeg.startswith(START_OF_JPEG):
                jpegs.append(jpeg)
        if len(self._buffer) > self._limit:
            self._take(len(self._buffer))
        return jpegs

    def _learn_boundary(self) -> None:
        first_line, line_break, rest = self._buffer.lstrip().partition(b"\n")
        if line_break:
            self._boundary = bytes(first_line.strip())
            self._buffer = line_break + rest

    def _next_part(self) -> bytes | None:
        """A part's headers and body, once it is whole."""
        end = self._buffer.find(self._boundary, self._searched)
        if end >= 0:
            return self._take(end + len(self._boundary))[:end]
        self._searched = max(0, len(self._buffer) - len(self._boundary))
        end_by_length = self._end_by_length()
        return None if end_by_length is None else self._take(end_by_length)

    def _end_by_length(self) -> int | None:
        """Where the part ends by its Content-Length, if a JPEG does end there.

        It saves waiting for the next boundary, which may come only with the next picture.
        """
        blank_line = _BLANK_LINE.search(self._buffer, 0, _LONGEST_HEADERS)
        if blank_line is None:
            return None
        length = _CONTENT_LENGTH.search(self._buffer, 0, blank_line.end())
        if length is None:
            return None
        end = blank_line.end() + int(length[1])
        ends_a_jpeg = self._buffer[end - len(END_OF_JPEG) : end] == END_OF_JPEG
        return end if ends_a_jpeg else None

    def _take(self, count: int) -> bytes:
        taken = bytes(self._buffer[:count])
        del self._buffer[:count]
        self._searched = 0
        return taken


def _body(part: bytes) -> bytes:
    blank_line = _BLANK_LINE.search(part, 0, _LONGEST_HEADERS)
    return b"" if blank_line is None else part[blank_line.end() :].strip(b"\r\n")
