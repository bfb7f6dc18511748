"""A new store from whatever can be read of a damaged one, of its mirror and of its copies."""

import shutil
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from itertools import count
from pathlib import Path
from sqlite3 import Connection
from typing import Any, NamedTuple

from firmware.store import copies, tables
from firmware.store.errors import FAILURES, DamageError
from firmware.store.rows import Action, WholeGame, game_from
from firmware.store.schema import FILE, check_version, connect, prepare

DRAFT = "rebuilt.part"


class Recovery(NamedTuple):
    lost: list[int]
    cut: list[int]
    """The games whose moves are missing, in part or in all."""
    unknown_after: int | None
    """If nothing says how many games there were: the last that is known of."""
    preferences_lost: bool
    kept_as: str | None = None
    """The damaged file, unless nothing was left of it."""


class _Found(NamedTuple):
    whole: WholeGame
    complete: bool


class _Source:
    """A file of which any part may be unreadable."""

    def __init__(self, path: Path, stack: ExitStack) -> None:
        self.sound, self.last = False, None
        self.preferences: dict[str, str] | None = None
        self.writes: int | None = None
        self.deleted: set[int] = set()
        self._db: Connection | None = None
        with suppress(*FAILURES):
            self._db = db = stack.enter_context(closing(connect(path)))
            db.execute("PRAGMA writable_schema=ON")  # Without it, none of a file cut short is read.
            check_version(db, path)
            self.preferences = _tried(lambda: tables.preferences(db))
            self.writes = _tried(lambda: tables.writes(db))
            self.deleted = _tried(lambda: {game for [game] in db.execute("SELECT * FROM deleted")}) or set()
            for query in (tables.LAST_ID, "SELECT max(id) FROM games", "SELECT max(game) FROM places"):
                with suppress(*FAILURES):
                    if isinstance(last := db.execute(query).fetchone()[0], int) and last <= tables.MOST_GAMES:
                        self.last = max(self.last or 0, last)
            copies.check(db)
            self.sound = True

    def find(self, number: int) -> _Found | None:
        """Raises one of FAILURES if it cannot tell."""
        if (db := self._db) is None:
            raise DamageError
        if (row := db.execute(f"{tables.GAMES} WHERE id = ?", (number,)).fetchone()) is None:
            return None
        actions: list[Action] = []
        complete = _tried(lambda: actions.extend(tables.actions(db, number)) or True)  # type: ignore[func-returns-value]
        return _Found(WholeGame(game_from(row), actions, _tried(lambda: tables.memory(db, number))), complete)


def _tried(read: Callable[[], Any]) -> Any:
    with suppress(*FAILURES):
        return read()
    return None


def rebuild(folder: Path, disconnect: Callable[[], None]) -> Recovery:
    """Raises one of FAILURES. The new store is a copy before the old one moves, so it can stop anywhere."""
    path, draft = folder / FILE, folder / DRAFT
    copies.discard(draft)
    with ExitStack() as stack, closing(connect(draft, "rwc")) as db:
        prepare(db, journal="MEMORY")
        sources = [_Source(path, stack), _Source(folder / copies.MIRROR, stack)]
        for copy in copies.generations(folder):
            sources.append(_Source(copy, stack))
            if sources[-1].sound:
                break
        with db:
            recovery = _gather(db, sources)
        copies.check(db)
    shutil.copyfile(copies.keep(draft), draft)
    if path.exists() and path.stat().st_size:
        aside = next(name for n in count(1) if not (name := folder / f"damaged-{n}.sqlite").exists())
        for suffix in copies.SUFFIXES:
            with suppress(FileNotFoundError):
                Path(f"{path}{suffix}").rename(f"{aside}{suffix}")
        recovery = recovery._replace(kept_as=aside.name)
    disconnect()  # Only now, as closing would write to the damaged file.
    copies.discard(path)
    copies.put_in_place(draft, path)
    return recovery


def _gather(db: Connection, sources: list[_Source]) -> Recovery:
    store, mirror, *older = sources
    if store.writes is not None and store.writes < (mirror.writes or 0):
        sources = [mirror, store, *older]  # The first wins a tie, so it must be the newest.
    tables.note_writes(db, max(each.writes or 0 for each in sources))
    covered = mirror.sound and bool(older) and older[0].sound  # These two hold everything between them.
    deleted = set().union(*(each.deleted for each in sources))
    last = max(each.last or 0 for each in sources)
    lost, cut = [], []
    for number in (number for number in range(1, last + 1) if number not in deleted):
        found: dict[_Source, _Found | None] = {}
        for source in sources:
            with suppress(*FAILURES):
                found[source] = source.find(number)
        if not (versions := [each for each in found.values() if each]):
            if not any(number <= (source.last or 0) for source in found if source is not mirror):
                lost.append(number)
            continue
        best = max(versions, key=lambda v: (len(v.whole.actions), bool(v.complete), bool(v.whole.memory)))
        tables.save(db, best.whole)
        latest = any(each and each.complete for each in (found.get(store), found.get(mirror)))
        if not (best.complete and (covered or latest or best.whole.game.result["finished"])):
            cut.append(number)
    for source in reversed(sources):
        tables.prefer(db, source.preferences or {})
    tables.remove(db, deleted, for_good=True)
    last = max((last, *(number for number in deleted if number <= tables.MOST_GAMES)))
    db.execute("DELETE FROM sqlite_sequence")
    db.execute("INSERT INTO sqlite_sequence VALUES ('games', ?)", (last,))
    counted = covered or store.last is not None
    no_preferences = all(each.preferences is None for each in (store, *older))
    return Recovery([] if covered else lost, cut, None if counted else last, no_preferences)
