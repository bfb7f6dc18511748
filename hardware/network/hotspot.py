"""The device's own Wi-Fi network: a NetworkManager profile that the installer made, worked with nmcli."""

import logging
import math
import os
import re
import subprocess
import time
import tomllib
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path

from hardware.driver import Clock, Driver
from hardware.errors import DeviceError, FaultKind, describe

PROFILE = "dominoscope-hotspot"
INSTALLED = Path("/etc/dominoscope-hotspot.toml")
PATIENCE_SECONDS = 45.0
"""How long NetworkManager gets to scan and join a network that it knows."""
LOOK_SECONDS = 5.0
_WAIT_SECONDS = 30

Nmcli = Callable[[list[str]], subprocess.CompletedProcess[str]]

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Credentials:
    ssid: str
    password: str = field(repr=False)

    @classmethod
    def read(cls, path: Path = INSTALLED) -> "Credentials | None":
        """None if no network was set up, or its file is of no use."""
        try:
            fields = tomllib.loads(path.read_text(encoding="utf-8"))
            return cls(str(fields["ssid"]), str(fields["password"]))
        except FileNotFoundError:
            return None
        except (OSError, ValueError, KeyError) as error:
            cause = describe(error) if isinstance(error, OSError) else "expected an ssid and a password"
            log.warning("no network of its own: %s: %s", path, cause)
            return None


class Wifi(Enum):
    SEARCHING = auto()
    JOINED = auto()
    STARTING = auto()
    OWN = auto()
    OFF = auto()
    """The radio is switched off, as it is until a country has been set."""
    FAILED = auto()


class _Request(Enum):
    """What a person has asked of the own network."""

    START = auto()
    LEAVE = auto()


@dataclass(frozen=True)
class WifiState:
    kind: Wifi
    detail: str = ""
    """The network that was joined, or one line of English on what failed."""


@dataclass(frozen=True)
class _Adapter:
    """A row of `nmcli device status`."""

    kind: str
    state: str
    connection: str

    @property
    def is_connected(self) -> bool:
        return self.state.startswith("connected")

    @property
    def is_joining(self) -> bool:
        return self.state.startswith("connecting")

    @property
    def makes_own_network(self) -> bool:
        return self.state == "connected" and self.connection == PROFILE


def run_nmcli(words: list[str]) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        ["nmcli", *words],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        env=os.environ | {"LC_ALL": "C.UTF-8"},  # It translates the states.
        timeout=2 * _WAIT_SECONDS,
        check=False,
    )


class Hotspot(Driver):
    """If `automatic`, it starts once neither Wi-Fi nor a cable has given a network for PATIENCE_SECONDS.

    A game needs no network, so trouble is told in `state` and is never a fault.
    """

    device = "wifi"
    opens_slowly = True

    def __init__(
        self,
        credentials: Credentials,
        nmcli: Nmcli = run_nmcli,
        *,
        automatic: bool = True,
        clock: Clock = time.monotonic,
    ) -> None:
        super().__init__(clock, None)
        self.credentials = credentials
        self._nmcli = nmcli
        self._automatic = automatic
        self._state = WifiState(Wifi.SEARCHING)
        self._logged = self._state
        self._request: _Request | None = None
        self._look_at = -math.inf
        self._alone_since = clock()
        """Since when there has been no network."""

    @property
    def state(self) -> WifiState:
        """For any thread. It shows a request at once."""
        request = self._request
        if request is None:
            return self._state
        return WifiState(Wifi.STARTING if request is _Request.START else Wifi.SEARCHING)

    def switch(self, *, own: bool) -> None:
        """Start the own network, or leave it for a known one. For any thread, and it does not wait."""
        self._request = _Request.START if own else _Request.LEAVE
        self._nudge()

    def _connect(self) -> None:
        """Each call of nmcli stands alone."""

    def _disconnect(self) -> None:
        """The network outlives the program, so that a restart drops no phone."""

    def _work(self) -> None:
        request = self._request
        if request is not None:
            self._state = self.state
            self._request = None
        elif self._clock() < self._look_at:
            return
        try:
            state = self._follow(request)
            self._look_at = self._clock() + LOOK_SECONDS
        except DeviceError as error:
            state = WifiState(Wifi.FAILED, str(error))
            # The reason stays up long enough to be read, and a known network gets its turn.
            self._look_at = self._clock() + PATIENCE_SECONDS / 2
            self._alone_since = self._clock()
        if state != self._logged:
            log.info("Wi-Fi: %s", f"{state.kind.name.lower()} {state.detail}".strip())
        self._logged = state
        self._state = state

    def _follow(self, request: _Request | None) -> WifiState:
        """Look at the adapters, start or stop the own network if that is due, and say how things stand."""
        adapters = self._adapters()
        radios = [adapter for adapter in adapters if adapter.kind == "wifi"]
        if request is _Request.LEAVE or any(adapter.is_connected for adapter in adapters):
            self._alone_since = self._clock()
        if not radios:
            raise DeviceError(FaultKind.MISSING, "there is no Wi-Fi adapter")
        if any(radio.makes_own_network for radio in radios):
            if request is not _Request.LEAVE:
                return WifiState(Wifi.OWN)
            # Unlike `device disconnect`, this leaves NetworkManager free to join another.
            self._call("connection", "down", "id", PROFILE)
            return WifiState(Wifi.SEARCHING)
        if self._is_switched_off(radios):
            self._alone_since = self._clock()
            return WifiState(Wifi.OFF)
        is_due_by_itself = self._automatic and self._has_waited_enough(radios)
        if request is _Request.START or is_due_by_itself:
            self._start()
            return WifiState(Wifi.OWN)
        joined = [radio.connection for radio in radios if radio.is_connected]
        return WifiState(Wifi.JOINED, joined[0]) if joined else WifiState(Wifi.SEARCHING)

    def _adapters(self) -> list[_Adapter]:
        """The radios and the sockets for a cable."""
        adapters = []
        for row in self._call("--get-values", "TYPE,STATE,CONNECTION", "device", "status").splitlines():
            if row.startswith(("wifi:", "ethernet:")):
                kind, state, escaped_name = row.split(":", 2)
                adapters.append(_Adapter(kind, state, re.sub(r"\\(.)", r"\1", escaped_name)))
        return adapters

    def _is_switched_off(self, radios: list[_Adapter]) -> bool:
        none_is_available = all(radio.state == "unavailable" for radio in radios)
        return none_is_available and self._call("radio", "wifi") == "disabled"

    def _has_waited_enough(self, radios: list[_Adapter]) -> bool:
        is_joining = any(radio.is_joining for radio in radios)
        patience = 2 * PATIENCE_SECONDS if is_joining else PATIENCE_SECONDS
        return self._clock() >= self._alone_since + patience

    def _start(self) -> None:
        self._state = WifiState(Wifi.STARTING)
        keys = self._call(
            "--get-values", "802-11-wireless-security.key-mgmt", "connection", "show", "id", PROFILE
        )
        if keys not in ("wpa-psk", "sae"):
            raise DeviceError(FaultKind.FAILED, f"the profile {PROFILE} has no password")
        self._call("--wait", str(_WAIT_SECONDS), "connection", "up", "id", PROFILE)

    def _call(self, *words: str) -> str:
        try:
            done = self._nmcli(list(words))
        except (OSError, subprocess.TimeoutExpired) as error:
            cause = describe(error) if isinstance(error, OSError) else "no answer"
            raise DeviceError(FaultKind.FAILED, f"nmcli: {cause}") from error
        if done.returncode:
            errors = re.findall(r"(?m)^Error: (.*)", done.stderr)
            raise DeviceError(FaultKind.FAILED, errors[0] if errors else f"nmcli: status {done.returncode}")
        return done.stdout.strip()
