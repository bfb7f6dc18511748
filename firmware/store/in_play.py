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
    """Or 0."""
    newest: int
    """A newer game outranks it, so beginning one is a single write, and undoing that brings this back."""
    aside: bool

    def __str__(self) -> str:
        return f"{self.game} {self.displaces} {self.newest}{' aside' * self.aside}"


def standing_note(text: str | None, latest: StoredGame | None) -> Note | None:
    if (noted := _NOTE.fullmatch(text or "")) and (latest is None or latest.id <= int(noted[3])):
        return Note(int(noted[1]), int(noted[2]), int(noted[3]), bool(noted[4]))
    return None


def in_play(archive: Archive, text: str | None) -> tuple[StoredGame | None, int, bool]:
    """The game, the id of the one that it displaced or 0, and whether it is put aside."""
    latest = archive.latest()
    if (note := standing_note(text, latest)) and (game := archive.game(note.game)):
        return game, note.displaces, note.aside
    return latest, 0, False
