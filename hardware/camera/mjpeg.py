"""Cuts a stream of baseline JPEG files, as rpicam-vid writes, into its frames without decoding them."""

import re

LARGEST_FRAME = 32 << 20

_START = b"\xff\xd8"
_START_OR_END = re.compile(rb"\xff[\xd8\xd9]")
_START_OF_SCAN = 0xDA


class JpegSplitter:
    """Skips junk and broken frames, and holds no more than `limit` bytes between calls."""

    def __init__(self, limit: int = LARGEST_FRAME) -> None:
        self._limit = limit
        self._buffer = bytearray()
        self._at = 0  # How far the frame that starts the buffer has been followed; 0 before one is found.
        self._in_scan = False

    def feed(self, data: bytes) -> list[bytes]:
        """The frames that `data` completes."""
        self._buffer += data
        frames = []
        while self._reach_scan():
            mark = _START_OR_END.search(self._buffer, self._at)
            if mark is None:
                self._at = max(self._at, len(self._buffer) - 1)
                break
            if mark[0] == _START:
                self._drop(mark.start())
            else:
                frames.append(bytes(self._buffer[: mark.end()]))
                self._drop(mark.end())
        if len(self._buffer) > self._limit:
            self._drop(len(self._buffer))
        return frames

    def _reach_scan(self) -> bool:
        """Step over the headers by their lengths: a thumbnail inside one has an end mark of its own."""
        while not self._in_scan:
            if self._at == 0:
                start = self._buffer.find(_START)
                if start < 0:
                    del self._buffer[:-1]
                    return False
                self._drop(start)
                self._at = len(_START)
            header = self._buffer[self._at : self._at + 4]
            if len(header) < 4:
                return False
            if header[0] != 0xFF or header.startswith(_START):
                self._drop(len(_START))
            else:
                self._at += 2 + int.from_bytes(header[2:])
                self._in_scan = header[1] == _START_OF_SCAN
        return True

    def _drop(self, count: int) -> None:
        del self._buffer[:count]
        self._at, self._in_scan = 0, False
