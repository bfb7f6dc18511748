"""All the games, the preferences and the settings file as one zip file, and back."""

import json
import zipfile
import zlib
from collections import defaultdict
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import BinaryIO, NamedTuple

from firmware.store import tables
from firmware.store.archive import Archive
from firmware.store.errors import DamageError
from firmware.store.games import Store
from firmware.store.records import lines_of
from firmware.store.rows import StoredGame, WholeGame, action_from, action_row, game_from, game_row, text_from
from firmware.store.saved_tables import merged

FORMAT = 1
FILE_NAME = "dominoscope-%Y%m%d-%H%M%S.backup"  # Safari would unpack a name that ends in .zip.
LARGEST = 200_000_000
"""Bytes, unpacked."""
IN_PLAY = "in_play"
"""The preference that names games by their ids, and so means nothing in another store."""

_HEAD, _GAMES, _SETTINGS = "dominoscope.json", "games.jsonl", "dominoscope.toml"
_UNREADABLE = (DamageError, ValueError, TypeError, KeyError, AttributeError, EOFError, RuntimeError)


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


class Restored(NamedTuple):
    added: int
    extended: int
    """Games that were here, and of which the backup had more."""
    known: int


def write_backup(archive: Archive, settings: str | Path | None, file: BinaryIO) -> int:
    """Returns the number of games. Raises StoreError or OSError."""
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as bundle:
        if settings is not None:
            bundle.write(settings, _SETTINGS)
        count = 0
        with bundle.open(_GAMES, "w") as lines, archive.snapshot() as db:
            head = {"format": FORMAT, "preferences": tables.preferences(db)}
            for count, (game, actions, memory) in enumerate(tables.whole_games(db), 1):  # noqa: B007
                lines.write(
                    json.dumps([game_row(game), [*map(action_row, actions)], memory]).encode() + b"\n"
                )
        bundle.writestr(_HEAD, json.dumps(head))
    return count


def read_backup(file: BinaryIO, largest: int = LARGEST) -> Backup:
    """Raises BackupError or OSError."""
    try:
        with zipfile.ZipFile(file) as bundle:
            bundle.getinfo(_HEAD)
            if sum(each.file_size for each in bundle.infolist()) > largest:
                raise BackupError(Unusable.LARGE)
            head = json.loads(bundle.read(_HEAD))
            if head["format"] > FORMAT:
                raise BackupError(Unusable.LATER)
            with bundle.open(_GAMES) as lines:
                games = [
                    WholeGame(game_from(game), [*map(action_from, actions)], memory)
                    for game, actions, memory in map(json.loads, lines)
                ]
            preferences = {text_from(key): text_from(value) for key, value in head["preferences"].items()}
            return Backup(
                games, preferences, bundle.read(_SETTINGS) if _SETTINGS in bundle.namelist() else None
            )
    except (*_UNREADABLE, zipfile.BadZipFile, zlib.error) as error:
        raise BackupError(Unusable.FOREIGN) from error


def restore(store: Store, backup: Backup) -> Restored:
    """Add what is not here. Nothing here is lost, and a game in play stays in play."""
    here = _Games(store, backup)
    playing, free = store.latest() is not None, store.next_id()
    added, extended = [], []
    for whole in backup.games:
        game = whole.game
        if (twin := here.take(whole)) is None:
            number = game.id if free <= game.id < tables.MOST_GAMES else free
            added.append(whole._replace(game=replace(game, id=number, imported=game.imported or playing)))
            free = number + 1
        elif len(old := store.actions(twin.id)) < len(whole.actions) and whole.actions[: len(old)] == old:
            extended.append(whole._replace(game=replace(game, id=twin.id, imported=twin.imported)))
    preferences = {key: value for key, value in backup.preferences.items() if key != IN_PLAY}
    store.put([*extended, *added], merged(store.preferences(), preferences))
    return Restored(len(added), len(extended), len(backup.games) - len(added) - len(extended))


class _Games:
    """The stored games, each of which can stand for one game of a backup."""

    def __init__(self, store: Store, backup: Backup) -> None:
        self._store = store
        self._alike: dict[object, list[StoredGame]] = defaultdict(list)
        starts = {(game.game, game.started) for game, *_ in backup.games}
        for game in store.every_game():
            start = game.game, game.started
            self._alike[start if start in starts else json.dumps(game.result)].append(game)

    def take(self, whole: WholeGame) -> StoredGame | None:
        """The game that began at the same microsecond, or else one that came or went as its record."""
        game = whole.game
        if same := self._alike[game.game, game.started]:
            return same.pop()
        for each in (alike := self._alike[json.dumps(game.result)]):
            recorded = (each.imported or game.imported) and each.options == game.options
            if recorded and lines_of(self._store.actions(each.id)) == lines_of(whole.actions):
                alike.remove(each)
                return each
        return None
