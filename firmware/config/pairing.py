"""How a phone finds the page and unlocks it."""

import secrets
from dataclasses import dataclass, field

from hardware.network import own_addresses

PIN_DIGITS = 6
CAMERA_PAGE = "camera"

_EVERY_ADDRESS = ("", "0.0.0.0")


def _new_pin() -> str:
    return str(secrets.randbelow(10**PIN_DIGITS)).zfill(PIN_DIGITS)


@dataclass(frozen=True)
class Secret:
    """New at each start. The QR code holds `key`, which is too long to guess; the PIN is traded for it."""

    pin: str = field(default_factory=_new_pin, repr=False)
    key: str = field(default_factory=lambda: secrets.token_urlsafe(15), repr=False)

    def link(self, address: str, page: str = "") -> str:
        """What a QR code holds. Even the camera's is plain HTTP, whose page explains the warning of HTTPS."""
        return f"http://{address}/{page}#{self.key}"


@dataclass(frozen=True)
class Pairing:
    host: str
    port: int
    secret: Secret | None
    """None for the workbench, which is never locked."""
    phone_camera: bool = False
    """Whether a browser is wanted as the camera."""

    @property
    def local_address(self) -> str:
        """The HOST:PORT for a browser on this computer."""
        host = "127.0.0.1" if self.host in _EVERY_ADDRESS else self.host
        return f"{host}:{self.port}"

    def hosts(self) -> list[str]:
        """Each IP address at which phones can reach the page now. There is none with no network."""
        return own_addresses() if self.host in _EVERY_ADDRESS else [self.host]

    def addresses(self) -> list[str]:
        """Each host, as HOST:PORT."""
        return [f"{host}:{self.port}" for host in self.hosts()]
