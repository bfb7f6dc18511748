"""What a check is given, and what it gives back."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum, auto
from pathlib import Path

from hardware.driver import Clock
from hardware.gpio import PinFactory, pi_pins
from hardware.panel import Bus, LinuxBus


class State(StrEnum):
    OK = auto()
    WARNING = auto()
    FAULT = auto()
    SKIPPED = auto()


@dataclass(frozen=True)
class Finding:
    check: str
    state: State
    detail: str
    fix: str = ""


@dataclass(frozen=True)
class Bench:
    """The machine under examination. The defaults are this one."""

    root: Path = Path("/")
    bus: Callable[[int], Bus] = field(default=LinuxBus)
    pins: Callable[[], PinFactory] = field(default=pi_pins)
    clock: Clock = field(default=time.monotonic)
    sleep: Callable[[float], object] = field(default=time.sleep)
    ask: Callable[[str], object] | None = None
    """Shows a request to the person who will press the buttons. None if there is nobody."""

    def read(self, name: str) -> bytes:
        """A file of the system, or nothing if it cannot be read."""
        try:
            return (self.root / name).read_bytes()
        except OSError:
            return b""

    @property
    def model(self) -> str:
        return self.read("proc/device-tree/model").decode(errors="replace").strip("\0\n")
