"""Every error that this package raises on purpose. Each message is one line."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path


class FaultKind(StrEnum):
    """What is wrong with a device, in few enough kinds for a screen to translate."""

    MISSING = "missing"
    FAILED = "failed"
    STALLED = "stalled"


@dataclass(frozen=True)
class Fault:
    """Why a device is out of use. `detail` is one line of English for logs and diagnosis."""

    kind: FaultKind
    detail: str


class HardwareError(Exception):
    """The root of the family."""

    def __init__(self, reason: str) -> None:
        # File names and other programs' output end up in reasons, and may hold anything.
        super().__init__("".join(c if c.isprintable() else ascii(c)[1:-1] for c in reason))


class SourceError(HardwareError):
    """A video or a folder of pictures cannot be used. The message is the cause alone, without `path`."""

    def __init__(self, path: Path, reason: str) -> None:
        super().__init__(reason)
        self.path = path


class DeviceError(HardwareError):
    """A device cannot be used now."""

    def __init__(self, kind: FaultKind, reason: str) -> None:
        super().__init__(reason)
        self.fault = Fault(kind, str(self))


def describe(error: BaseException) -> str:
    """The cause of an error, without the number and file name that OSError adds."""
    if isinstance(error, OSError) and error.strerror:
        return error.strerror[0].lower() + error.strerror[1:]
    return str(error) or type(error).__name__
