"""Checked copies of the store."""

from collections.abc import Sequence
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from sqlite3 import Connection

from firmware.store.errors import DamageError
from firmware.store.folder import check_quickly, discard, generations, open_source
from firmware.store.reconciling import reconcile
from firmware.store.schema import FILE, connect, connect_to_new
from firmware.store.sources import Role, Source, read_source
from hardware.system.files import put_in_place

GENERATIONS = 3


def check(db: Connection, copies: Sequence[Source] = ()) -> None:
    """Raises one of FAILURES unless all of the store is sound, and it has all that `copies` have."""
    check_quickly(db, 0)
    if db.execute("PRAGMA integrity_check(1)").fetchall() != [("ok",)]:
        raise DamageError("it fails SQLite's check")
    if reconcile([read_source(db, Role.STORE), *copies]).report.is_eventful:
        raise DamageError("a game in it is damaged or missing")


def make_copy(folder: Path) -> None:
    """Copy the store, check the copy and keep it. For any thread. Raises one of FAILURES, and keeps none."""
    draft = folder / "copy.part"
    discard(draft)
    try:
        with ExitStack() as stack:
            store = stack.enter_context(closing(connect(folder / FILE)))
            copy = stack.enter_context(closing(connect_to_new(draft)))
            store.backup(copy)
            copy.execute("PRAGMA journal_mode=DELETE")
            # Each copy holds all that the one before does, so nothing is ever rotated away.
            check(copy, [open_source(path, Role.COPY, stack) for path in generations(folder)[:1]])
        keep(draft)
    finally:
        discard(draft)


def keep(draft: Path) -> Path:
    """Make it the newest copy."""
    old = generations(draft.parent)
    number = int(old[0].stem[-8:]) + 1 if old else 1
    new = draft.with_name(f"copy-{number:08}.sqlite")
    put_in_place(draft, new)
    for each in old[GENERATIONS - 1 :]:
        with suppress(PermissionError):  # On Windows, a backup may be reading it. It goes the next time.
            each.unlink()
    return new
