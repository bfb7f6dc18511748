"""What stands between a front end and the table."""

from collections.abc import Callable, Mapping
from typing import Protocol, TypeVar

from firmware.config.settings import Confirm
from firmware.store import Archive, Store, StoredGame
from firmware.table.commands import Begin, Command, Outcome
from firmware.table.prompts import Prompt
from firmware.translations import Translator
from scoring import Game

T = TypeVar("T")


class Host(Protocol):
    """The device, which keeps the table and stores what happens at it. For the loop's thread alone.

    `handle` gives its refusals in the outcome. The other actions raise RefusedError.
    """

    @property
    def prompt(self) -> Prompt | None:
        """None while there is no game."""

    @property
    def latest(self) -> StoredGame | None:
        """The game on the table, or else the last one that was."""

    @property
    def tables(self) -> Mapping[str, Begin]:
        """The saved ones by name, the newest first."""

    @property
    def store(self) -> Archive: ...

    @property
    def t(self) -> Translator:
        """The panel's language."""

    @property
    def confirm(self) -> Confirm: ...

    @property
    def has_printer(self) -> bool: ...

    @property
    def settings_file(self) -> str | None: ...

    def handle(self, command: Command) -> Outcome: ...

    def prefer(self, key: str, value: str) -> None: ...

    def save_table(self, name: str, table: Begin | None) -> None:
        """None deletes it. Also raises SetupError."""

    def resume(self, number: int) -> None:
        """Put a stored game on the table, to go on with it or to correct it."""

    def bring_in(self, game: Game) -> int:
        """Add a game to the history, and return its id."""

    def delete(self, number: int) -> None: ...

    def amend(self, work: Callable[[Store], T]) -> T:
        """Change any stored games, and then take up the one in play as it is stored."""

    def print_sheet(self, game: StoredGame, t: Translator) -> None: ...
