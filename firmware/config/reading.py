"""From the settings file to `Settings`, or to one line that says what is wrong and where.

No message quotes a line or a value, since any of them may hold a camera's password.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NoReturn

import tomli

from firmware.config.keys import KEYS, VERSION
from firmware.config.settings import Settings
from firmware.config.text import Place, line_of, plain_text
from hardware.camera import parse_source
from hardware.errors import describe
from hardware.gpio import Key
from scoring import ScoringError

INSTALLED = Path("/etc/dominoscope.toml")
LARGEST = 16_000
"""Bytes."""

SECTIONS = list(dict.fromkeys(name.partition(".")[0] for name in KEYS))

_NOT_TOML = 'expected [section], key = 12, key = true or key = "text", and each only once'
_PLAIN_NAME = re.compile(r"\w+(\.\w+)?")
_I2C_PINS = (2, 3)
_SERIAL_PINS = (14, 15)
_HEADER_PORTS = ("/dev/serial0", "/dev/ttyAMA0", "/dev/ttyS0")


class SettingsError(Exception):
    """The message is `FILE:LINE: reason`."""

    def __init__(self, path: Path, reason: str, line: int | None = None) -> None:
        file = parse_source(str(path))  # A camera's address may have been given in the place of the file.
        place = file if line is None else f"{file}:{line}"
        super().__init__(f"{place}: {reason}")


def chosen_file(given: Path | None) -> Path | None:
    return given or (INSTALLED if INSTALLED.exists() else None)


def load_settings(path: Path | None) -> Settings:
    """The defaults, changed by the file if there is one. Raises SettingsError."""
    return Settings() if path is None else SettingsFile.read(path).settings


class SettingsFile:
    """A file that has been checked from end to end. `path` names it in errors. Raises SettingsError."""

    def __init__(self, path: Path, content: bytes) -> None:
        self._path = path
        self._text = self._decode(content)
        self._places: dict[str, Place] = {}
        self.written: dict[str, object] = {}
        """Each value as the file has it, secrets and all, by its name in KEYS."""
        entries = dict(_entries(self._parse()))
        self._check_version(entries)
        self._gather(entries)
        self.settings = self._settings()
        self._check_ports()
        self._check_pins()

    @classmethod
    def read(cls, path: Path) -> "SettingsFile":
        try:
            with path.open("rb") as file:
                return cls(path, file.read(LARGEST + 1))
        except OSError as error:
            raise SettingsError(path, f"cannot be read: {describe(error)}") from None

    def _decode(self, content: bytes) -> str:
        if len(content) > LARGEST:
            raise SettingsError(self._path, f"a settings file may have {LARGEST // 1000} kB at most")
        try:
            return plain_text(content)
        except ScoringError:
            raise SettingsError(self._path, "is not text; save it as UTF-8") from None

    def _parse(self) -> dict[str, Any]:
        try:
            return tomli.loads(self._text)
        except tomli.TOMLDecodeError as error:
            raise SettingsError(self._path, _NOT_TOML, error.lineno) from None
        except (RecursionError, ValueError):
            raise SettingsError(self._path, "brackets are nested too deeply, or a number is huge") from None

    def _check_version(self, entries: Mapping[Place, object]) -> None:
        """Refuse a later release's file. This comes first, as such a file may have keys unknown here."""
        for place, value in entries.items():
            if _name(place) != "version":
                continue
            digits = str(value)[:9]
            if not digits.isdecimal() or int(digits) == 0:
                self._refuse(place, f"version must be {VERSION}")
            if int(digits) > VERSION:
                self._refuse(place, f"this file is from a later release (version {digits}, not {VERSION})")

    def _gather(self, entries: Mapping[Place, object]) -> None:
        """Fill `written`, and refuse a key that is unknown or set twice."""
        for place, value in entries.items():
            name = _name(place)
            is_empty_section = name in SECTIONS and value == {}
            if name == "version" or is_empty_section:
                continue
            if name not in KEYS:
                self._refuse(place, _why_unknown(name, value))
            if name in self.written:
                self._refuse(place, f"{name} is set twice")
            self._places[name] = place
            self.written[name] = value

    def _settings(self) -> Settings:
        buttons = dict(Settings().buttons)
        fields: dict[str, Any] = {}
        for name, written in self.written.items():
            setting = KEYS[name]
            try:
                value = setting.read(written)
            except ValueError as expected:
                self._refuse(self._places[name], f"{name} must be {expected}")
            if setting.field == "buttons":
                buttons[Key(name.removeprefix("buttons."))] = value
            else:
                fields[setting.field] = value
        return replace(Settings(), file=str(self._path.absolute()), buttons=buttons, **fields)

    def _check_ports(self) -> None:
        if self.settings.serial is not None and self.settings.serial == self.settings.printer:
            self._refuse(self._places["printer.port"], "the printer cannot share the serial link's port")

    def _check_pins(self) -> None:
        users = _reserved_pins(self.settings)
        pins = _chosen_pins(self.settings)
        by_default = [(name, pin) for name, pin in pins if name not in self.written]
        by_the_file = [(name, pin) for name, pin in pins if name in self.written]
        for name, pin in [*by_default, *by_the_file]:  # So that a clash is laid at a line of the file.
            if pin in users:
                self._refuse(self._places[name], f"{name}: GPIO {pin} is already used by {users[pin]}")
            users[pin] = name

    def _refuse(self, place: Place, reason: str) -> NoReturn:
        raise SettingsError(self._path, reason, line_of(place, self._text)) from None


def _reserved_pins(settings: Settings) -> dict[int, str]:
    """The pins that a bus or a port takes, each with its user."""
    users = {}
    if settings.i2c_bus == 1:
        users.update(dict.fromkeys(_I2C_PINS, "the panel"))
    if settings.serial in _HEADER_PORTS or settings.printer in _HEADER_PORTS:
        users.update(dict.fromkeys(_SERIAL_PINS, "the serial port"))
    return users


def _chosen_pins(settings: Settings) -> list[tuple[str, int]]:
    """The pins of the buttons and the buzzer, each after the name of its key."""
    pins = [(f"buttons.{key}", pin) for key, pin in settings.buttons.items()]
    pins += [("buttons.seats", pin) for pin in settings.seat_buttons.values()]
    if settings.buzzer is not None:
        pins.append(("buzzer.pin", settings.buzzer))
    return pins


def _entries(table: Mapping[str, Any]) -> Iterator[tuple[Place, object]]:
    """Each key of a known section, and whatever else stands at the top of the file."""
    for outer, value in table.items():
        is_section = isinstance(value, dict) and _name((outer,)) in SECTIONS
        if is_section and value:
            for inner, inner_value in value.items():
                yield (outer, inner), inner_value
        else:
            yield (outer,), value


def _name(place: Place) -> str:
    """The key's spelling in KEYS."""
    return ".".join(place).strip().lower().replace("-", "_").replace("center", "centre")


def _why_unknown(name: str, value: object) -> str:
    if not _PLAIN_NAME.fullmatch(name):
        return "unknown key"  # It may be an address that was typed in the wrong place.
    section, _, key = name.rpartition(".")
    if isinstance(value, dict) and not section:
        return f"unknown section [{name}]; the sections are {', '.join(SECTIONS)}"
    homes = [f"[{each}]" for each in SECTIONS if f"{each}.{key}" in KEYS]
    if homes:
        return f"{key} belongs under {' or '.join(homes)}"
    if key == "version":
        return "version belongs above the first section"
    if name in SECTIONS:
        return f"expected the section [{name}]"
    near = get_close_matches(name, KEYS, n=1, cutoff=0.8)
    if near:
        return f"unknown key {name}; did you mean {near[0]}?"
    return f"unknown key {name}"
