"""Lines that wait for a slow or absent reader."""

from collections import deque
from itertools import count

DROPPABLE_BYTES = 8 << 10
KEPT_BYTES = 1 << 20


class Outbox:
    """Lines leave in order, and one that has begun to leave is always finished. Not thread-safe."""

    def __init__(self) -> None:
        self._order = count()
        self._lines: dict[bool, deque[tuple[int, bytes]]] = {False: deque(), True: deque()}
        self._bytes = {False: 0, True: 0}
        self._leaving = b""
        self._mid_line = False

    def __bool__(self) -> bool:
        return bool(self._leaving) or any(self._lines.values())

    @property
    def crowded(self) -> bool:
        """Whether to stop taking requests, so that those already taken have room for their replies."""
        return self._bytes[False] > KEPT_BYTES // 2

    def add(self, line: bytes, droppable: bool) -> bool:
        """Queue the line; False if it must be kept and there is no room. Old droppable lines give way."""
        if not droppable and self._bytes[False] + len(line) > KEPT_BYTES:
            return False
        self._lines[droppable].append((next(self._order), line))
        self._bytes[droppable] += len(line)
        while self._bytes[True] > DROPPABLE_BYTES and len(self._lines[True]) > 1:
            self._pop(True)
        return True

    def peek(self) -> bytes:
        """The bytes to write next: a line, or the rest of one."""
        if not self._leaving and self:
            _, droppable = min((lines[0][0], kind) for kind, lines in self._lines.items() if lines)
            self._leaving = self._pop(droppable)
        return self._leaving

    def written(self, size: int) -> None:
        self._leaving = self._leaving[size:]
        self._mid_line = bool(self._leaving) and (self._mid_line or size > 0)

    def clear(self) -> None:
        """Forget everything, but end a line that was cut so that the next one is not glued to it."""
        for droppable, lines in self._lines.items():
            lines.clear()
            self._bytes[droppable] = 0
        self._leaving = b"\n" if self._mid_line else b""

    def _pop(self, droppable: bool) -> bytes:
        _, line = self._lines[droppable].popleft()
        self._bytes[droppable] -= len(line)
        return line
