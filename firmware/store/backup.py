"""All the games, the preferences and the settings file as one zip file, and back."""

import io
import zipfile
import zlib
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import BinaryIO, NamedTuple

import msgspec

from firmware.store.earlier_formats import game_from_first_backup
from firmware.store.errors import DamageError, StoreError
from firmware.store.folder import has_store, reconciled
from firmware.store.memory import TableMemory
from firmware.store.names import NewNames
from firmware.store.report import Report
from firmware.store.rows import Action, Count, StoredGame, Text, WholeGame
from firmware.store.sources import Reading, Role, Source, Version

FORMAT = 2
FILE_NAME = "dominoscope-%Y%m%d-%H%M%S.backup"  # Safari would unpack a name that ends in .zip.
LARGEST = 200_000_000
"""Bytes, packed or unpacked."""

_HEAD = "dominoscope.json"
_GAMES = "games.jsonl"
_SETTINGS = "dominoscope.toml"
_ZIP_MARK = b"PK\x03\x04"
_UNREADABLE = (
    DamageError,
    msgspec.DecodeError,
    ValueError,
    KeyError,
    EOFError,
    RuntimeError,
    OSError,
    OverflowError,
    zipfile.BadZipFile,
    zlib.error,
)


class _Format(msgspec.Struct):
    """The part of the head that every format has."""

    format: Count


class _Head(_Format):
    preferences: dict[Text, Text]
    settings: bool = False
    """Whether the file has settings, so that damage cannot lose them unsaid. Format 1 does not say."""


class _Line(msgspec.Struct):
    game: StoredGame
    actions: list[Action]
    memory: str
    """As JSON."""
    first_names: tuple[Text, ...]


class Unusable(StrEnum):
    FOREIGN = "this is not a Dominoscope backup, or it is damaged"
    LATER = "this backup is from a later release"
    LARGE = f"a backup may hold {LARGEST // 1_000_000} MB by command, and a tenth of that on the page"


class BackupError(Exception):
    def __init__(self, cause: Unusable) -> None:
        super().__init__(cause)
        self.cause = cause


class Backup(NamedTuple):
    games: list[WholeGame]
    preferences: dict[str, str]
    settings: bytes | None

    def as_source(self) -> Source:
        source = Source(Role.BACKUP)
        for whole in self.games:
            version = Version.of(partial(Reading, whole), revision=0)
            # Format 1 does not say what people were first called, and today's names are no guide.
            heading = version.heading._replace(first_names=whole.first_names)
            source.versions.append(version._replace(heading=heading))
        return source


class Written(NamedTuple):
    games: int
    report: Report
    """What had to be taken from the mirror and the copies, and what none of them had."""


def write_backup(folder: Path, settings: bytes | None, file: BinaryIO) -> Written:
    """Raises StoreError or OSError."""
    if not has_store(folder):
        raise StoreError(f"there is no store of games in {folder}")
    with reconciled(folder) as contents, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as bundle:
        if contents.report.has_losses and not contents.games:
            raise StoreError(f"no game in {folder} can be read")
        with bundle.open(_GAMES, "w") as lines:
            for _, kept in sorted(contents.games.items()):
                whole = NewNames.today(kept.version.heading, contents.renamings).whole(kept.whole())
                whole = whole._replace(first_names=kept.version.heading.first_names)
                lines.write(_line_of(whole) + b"\n")
        if settings is not None:
            bundle.writestr(_SETTINGS, settings)
        preferences = {key: preference.value for key, preference in contents.preferences.items()}
        head = _Head(FORMAT, preferences, settings=settings is not None)
        bundle.writestr(_HEAD, msgspec.json.encode(head))
    return Written(len(contents.games), contents.report)


def read_backup(file: BinaryIO, largest: int = LARGEST) -> Backup:
    """Reads a file of any format so far, from where it stands. Raises BackupError or OSError."""
    if file.read(len(_ZIP_MARK)) != _ZIP_MARK:
        raise BackupError(Unusable.FOREIGN)
    packed = _ZIP_MARK + file.read(largest)
    if len(packed) > largest:
        raise BackupError(Unusable.LARGE)
    try:
        with zipfile.ZipFile(io.BytesIO(packed)) as bundle:
            return _unpacked(bundle, largest)
    except _UNREADABLE as error:
        raise BackupError(Unusable.FOREIGN) from error


def _unpacked(bundle: zipfile.ZipFile, largest: int) -> Backup:
    """Zip checks each member's CRC-32 as it is read."""
    bundle.getinfo(_HEAD)
    if sum(member.file_size for member in bundle.infolist()) > largest:
        raise BackupError(Unusable.LARGE)
    if msgspec.json.decode(bundle.read(_HEAD), type=_Format).format > FORMAT:
        raise BackupError(Unusable.LATER)
    head = msgspec.json.decode(bundle.read(_HEAD), type=_Head)
    game_from = game_from_first_backup if head.format == 1 else _game_from
    with bundle.open(_GAMES) as lines:
        games = [game_from(line) for line in lines]
    if len({whole.game.id for whole in games}) < len(games):
        raise DamageError("two games have one number")
    has_settings = head.settings or _SETTINGS in bundle.namelist()
    return Backup(games, head.preferences, bundle.read(_SETTINGS) if has_settings else None)


def _line_of(whole: WholeGame) -> bytes:
    line = _Line(whole.game, list(whole.actions), whole.memory.as_json(), whole.first_names)
    return msgspec.json.encode(line)


def _game_from(text: bytes) -> WholeGame:
    line = msgspec.json.decode(text, type=_Line)
    if not line.game.result.is_consistent():
        raise DamageError("a result names other players than its game")
    return WholeGame(line.game, line.actions, TableMemory.from_json(line.memory), line.first_names)
