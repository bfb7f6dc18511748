"""The routes that act on all the stored games: backup, restore and renaming a player."""

import io
import logging
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from firmware.camera.viewfinder import PREFERENCE, Framing
from firmware.config.reading import SettingsError
from firmware.config.secrecy import settings_without_secrets
from firmware.store import Archive, Store, StoreError
from firmware.store.backup import FILE_NAME, LARGEST, Backup, BackupError, Unusable, read_backup, write_backup
from firmware.store.renaming import BothPlayedError, rename, survey
from firmware.store.restoring import Restored, restore
from firmware.translations import Phrase
from firmware.translations.wording import RefusedError
from firmware.web.dispatch import Dispatcher, Limiter
from firmware.web.loop import Loop
from firmware.web.messages import Message, receive
from firmware.web.replies import LARGEST_UPLOAD, read_body

log = logging.getLogger(__name__)

T = TypeVar("T")

_REFUSALS = {
    Unusable.FOREIGN: Phrase("This is not a Dominoscope backup, or it is damaged"),
    Unusable.LATER: Phrase("This backup is from a later release"),
    Unusable.LARGE: Phrase("This backup is too large for the page: use dominoscope restore"),
}


class Renaming(Message):
    old: str
    new: str


class Upkeep:
    def __init__(self, loop: Loop, dispatcher: Dispatcher, changed: Callable[[], None]) -> None:
        self._loop = loop
        self._host = loop.host
        self._on_loop = dispatcher.on_loop
        self._changed = changed
        self._archive = Archive(loop.host.store.folder, loop.host.store.on_damage)
        self._alone = Limiter(1, "another backup is under way")
        self._renaming = Limiter(1, "too many commands are waiting")

    def routes(self) -> list[Route]:
        return [
            Route("/api/backup", self._backup),
            Route("/api/backup", self._restore, methods=["POST"]),
            Route("/api/rename", self._rename, methods=["POST"]),
        ]

    async def _backup(self, request: Request) -> Response:
        file = io.BytesIO()
        with self._alone.entered():
            try:
                await run_in_threadpool(self._write, file)
            except OSError as error:
                raise StoreError(f"cannot read {error.filename}: {error.strerror}") from error
        saved_as = {"Content-Disposition": f'attachment; filename="{time.strftime(FILE_NAME)}"'}
        return Response(file.getvalue(), 200, saved_as, "application/octet-stream")

    def _write(self, file: io.BytesIO) -> None:
        report = write_backup(self._archive.folder, self._settings(), file).report
        if report.is_eventful:
            self._archive.on_damage()
        if report.has_losses:  # A download cannot say what it lacks, and the rebuild will.
            raise StoreError("the store is damaged; try again when the device has rebuilt it")

    def _settings(self) -> bytes | None:
        """The settings for a backup, without the camera's password: every guest has the PIN."""
        if not self._host.settings_file:
            return None
        try:
            return settings_without_secrets(Path(self._host.settings_file))
        except SettingsError as error:
            log.warning("the backup has no settings: %s", error)
            return None

    async def _restore(self, request: Request) -> Response:
        with self._alone.entered():
            file = io.BytesIO(await read_body(request, LARGEST_UPLOAD))
            try:  # The table waits while it is written, hence the lower limit.
                backup = await run_in_threadpool(read_backup, file, LARGEST // 10)
            except BackupError as error:
                raise RefusedError(_REFUSALS[error.cause], str(error)) from None
            restored = await self._amend(lambda store: self._take_in(store, backup))
        return JSONResponse(restored._asdict())

    def _take_in(self, store: Store, backup: Backup) -> Restored:
        """On the loop's thread. An aim that the backup brings applies at once."""
        restored = restore(store, backup)
        viewfinder = self._loop.viewfinder
        if viewfinder is not None and viewfinder.framing is None:
            viewfinder.framing = Framing.from_stored(store.preferences().get(PREFERENCE))
        return restored

    async def _rename(self, request: Request) -> Response:
        names = await receive(request, Renaming)
        old = names.old
        new = names.new
        try:
            with self._renaming.entered():
                surveyed = await run_in_threadpool(survey, self._archive, old, new)
                games = await self._amend(lambda store: rename(store, old, new, surveyed))
        except BothPlayedError as error:
            phrase = Phrase("They both played in game {game}, so they are not one person", game=error.game)
            raise RefusedError(phrase) from None
        return JSONResponse({"games": games})

    async def _amend(self, work: Callable[[Store], T]) -> T:
        result = await self._on_loop(lambda: self._host.amend(work))
        self._changed()
        return result
