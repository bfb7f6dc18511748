"""Cuts a stream of bare JPEG files, as rpicam-vid writes, into its frames without decoding them."""

import re

LARGEST_FRAME = 32 << 20
START_OF_JPEG = b"\xff\xd8"
END_OF_JPEG = b"\xff\xd9"

_START_OF_SCAN = b"\xff\xda"
_START_OR_END = re.compile(rb"\xff[\xd8\xd9]")
# A marker and the length of its segment. Fill bytes of 0xFF, or stray bytes, may come before it.
_SEGMENT = re.compile(rb"(?P<marker>\xff[\xc0-\xfe])(?P<length>..)", re.DOTALL)
_SEGMENT_BYTES = 4


class JpegSplitter:
    """Skips junk and broken frames, and holds no more than `limit` bytes between calls."""

    def __init__(self, limit: int = LARGEST_FRAME) -> None:
        self._limit = limit
        self._buffer = bytearray()
        self._followed = 0
        """How far the frame that starts the buffer has been followed, or 0 before one is found."""
        self._in_scan = False

    def feed(self, data: bytes) -> list[bytes]:
        """The frames that `data` completes."""
        self._buffer += data
        frames = []
        while self._reach_scan():
            mark = _START_OR_END.search(self._buffer, self._followed)
            if mark is None:
                self._followed = max(self._followed, len(self._buffer) - 1)
                break
            if mark[0] == START_OF_JPEG:  # The frame before it was cut short.
                self._drop(mark.start())
            else:
                frames.append(bytes(self._buffer[: mark.end()]))
                self._drop(mark.end())
        if len(self._buffer) > self._limit:
            self._drop(len(self._buffer))
        return frames

    def _reach_scan(self) -> bool:
        """Move on to a frame's picture data. Returns False if more bytes are needed first.

        Headers are stepped over by their lengths, since a thumbnail inside one has an end mark of its own.
        """
        while not self._in_scan:
            if self._followed == 0 and not self._find_start():
                return False
            segment = _SEGMENT.search(self._buffer, self._followed)
            if segment is None:
                self._followed = max(self._followed, len(self._buffer) - _SEGMENT_BYTES)
                return False
            if segment["marker"] in (START_OF_JPEG, END_OF_JPEG):  # The frame had no picture in it.
                self._drop(segment.start())
            else:
                self._followed = segment.start("length") + int.from_bytes(segment["length"])
                self._in_scan = segment["marker"] == _START_OF_SCAN
        return True

    def _find_start(self) -> bool:
        start = self._buffer.find(START_OF_JPEG)
        if start < 0:
            del self._buffer[:-1]  # The last byte may be the first half of a mark.
            return False
        self._drop(start)
        self._followed = len(START_OF_JPEG)
        return True

    def _drop(self, count: int) -> None:
        del self._buffer[:count]
        self._followed = 0
        self._in_scan = False
