"""How a phone finds the page and unlocks it."""

import fcntl
import secrets
import socket
import struct
from contextlib import suppress
from dataclasses import dataclass, field

PIN_DIGITS = 6

_GET_ADDRESS = 0x8915  # SIOCGIFADDR
_EVERY_ADDRESS = ("", "0.0.0.0")


@dataclass(frozen=True)
class Secret:
    """New at each start. The QR code holds `key`, which is too long to guess; the PIN is traded for it."""

    pin: str = field(default_factory=lambda: f"{secrets.randbelow(10**PIN_DIGITS):0{PIN_DIGITS}}", repr=False)
    key: str = field(default_factory=lambda: secrets.token_urlsafe(15), repr=False)


@dataclass(frozen=True)
class Pairing:
    host: str
    port: int
    secret: Secret | None
    """None for the workbench, which is never locked."""

    def addresses(self) -> list[str]:
        """Each HOST:PORT at which the page answers now. None means no network."""
        hosts = _own_addresses() if self.host in _EVERY_ADDRESS else [self.host]
        return [f"{host}:{self.port}" for host in hosts]


def _own_addresses() -> list[str]:
    """Asked of each interface, as a hotspot or a table's own router has no route to the internet."""
    found = []
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        for _, name in socket.if_nameindex():
            with suppress(OSError):  # It has no address.
                reply = fcntl.ioctl(probe, _GET_ADDRESS, struct.pack("256s", name.encode()))
                found.append(socket.inet_ntoa(reply[20:24]))
    return [address for address in found if not address.startswith("127.")]
