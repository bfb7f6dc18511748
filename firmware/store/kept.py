"""The result of reconciling: the games that are kept, each in the best version that any source has."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from firmware.store import matching
from firmware.store.names import NewNames
from firmware.store.report import Report
from firmware.store.rows import Deletion, Heading, Preference, Renaming, WholeGame
from firmware.store.sources import Source, Version


class Merit(NamedTuple):
    """Of two versions the longer wins; then the one that is intact; then the later."""

    sound_actions: int
    is_intact: bool
    revision: int

    @classmethod
    def of(cls, version: Version) -> "Merit":
        reading = version.read()
        return cls(len(reading.whole.actions), reading.is_intact, version.heading.revision)


@dataclass(eq=False)
class KeptGame:
    """One game of the result: the best version of it so far, and what the others have said of it."""

    number: int
    imported: bool
    version: Version
    names: tuple[str, ...]
    """What the people of that version are called in the result, before any renaming."""
    best_source: Source
    sources: list[Source]
    """Those that have it."""
    latest: Heading
    """The last one that was written, even if its actions are unreadable."""

    @cached_property
    def merit(self) -> Merit:
        """That of the best version. It is worked out only when needed, as it means reading the game."""
        return Merit.of(self.version)

    def consider(self, version: Version, source: Source, names: tuple[str, ...]) -> None:
        """Take note of another version of the same game, and keep it if it is better."""
        self.sources.append(source)
        garbled = matching.garbled_one(self.version, version)
        if garbled is version:
            return
        if garbled is self.version:  # The other is then kept, however short or old.
            if version.heading.length >= self.latest.length:
                self.latest = version.heading
            self._keep(version, source, names)
            return

        if version.heading.revision > self.latest.revision:
            self.latest = version.heading
        best = self.version.heading
        is_no_later = version.heading.revision <= best.revision
        has_nothing_new = is_no_later and matching.have_same_actions(best, version.heading)
        if has_nothing_new and self.merit.is_intact:
            return
        if Merit.of(version) > self.merit:
            self._keep(version, source, names)

    def whole(self) -> WholeGame:
        """The game as it is to be stored."""
        new_names = NewNames(self.version.heading.names, self.names)
        whole = new_names.whole(self.version.read().whole)
        return whole._replace(game=replace(whole.game, id=self.number, imported=self.imported))

    def _keep(self, version: Version, source: Source, names: tuple[str, ...]) -> None:
        self.version = version
        self.merit = Merit.of(version)
        self.names = names
        self.best_source = source


@dataclass
class Reconciled:
    """Its games can be read for as long as the sources' files stay open."""

    revision: int = 0
    last_game: int = 0
    games: dict[int, KeptGame] = field(default_factory=dict)
    deletions: dict[int, Deletion] = field(default_factory=dict)
    renamings: list[Renaming] = field(default_factory=list)
    preferences: dict[str, Preference] = field(default_factory=dict)
    backup_numbers: dict[int, int] = field(default_factory=dict)
    """From the number that a game has in the backup to the one that it has here."""
    report: Report = field(default_factory=Report)
