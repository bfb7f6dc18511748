"""Which game is in play: the last that was played here, unless one was resumed or put aside since."""

import re
from typing import NamedTuple

from firmware.store.archive import Archive
from firmware.store.rows import StoredGame

IN_PLAY = "in_play"

_NOTE = re.compile(r"(\d{1,18}) (\d{1,18}) (\d{1,18})( aside)?")


class Note(NamedTuple):
    """The preference IN_PLAY, which `str()` gives."""

    game: int
    displaces: int
    """The id of the game whose place it took, or 0."""
    newest: int
    """The highest id when the note was made. A later game outranks the note, until that game is deleted."""
    aside: bool

    def __str__(self) -> str:
        numbers = f"{self.game} {self.displaces} {self.newest}"
        return f"{numbers} aside" if self.aside else numbers


class InPlay(NamedTuple):
    game: StoredGame | None
    displaces: int = 0
    """The id of the game whose place it took, or 0."""
    is_aside: bool = False


def standing_note(text: str | None, latest: StoredGame | None) -> Note | None:
    """The note in `text`, unless `latest` was begun since."""
    found = _NOTE.fullmatch(text or "")
    if found is None:
        return None
    note = Note(game=int(found[1]), displaces=int(found[2]), newest=int(found[3]), aside=bool(found[4]))
    is_outranked = latest is not None and latest.id > note.newest
    return None if is_outranked else note


def in_play(archive: Archive, text: str | None) -> InPlay:
    """`text` is the preference IN_PLAY."""
    latest = archive.latest()
    note = standing_note(text, latest)
    noted = archive.game(note.game) if note else None
    if note is None or noted is None:
        return InPlay(latest)
    return InPlay(noted, note.displaces, note.aside)
