"""Keeps the table and the store in step: nothing shows a change before the store has it."""

import logging
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import TypeVar

from firmware.config.settings import Confirm, Settings
from firmware.device.receipt import print_sheet
from firmware.store import Result, Store, StoredGame, StoreError
from firmware.store.in_play import IN_PLAY, Note, in_play
from firmware.store.records import import_game
from firmware.store.renaming import BothPlayedError, name_teams, rename_in
from firmware.store.saved_tables import TABLES
from firmware.table import Begin, Command, Outcome, Prompt, Table
from firmware.table.commands import Misreading, Saved
from firmware.table.series import Series
from firmware.table.setting_up import read_tables, with_table
from firmware.translations import LANGUAGES, Phrase, Translator
from firmware.translations.wording import REFUSALS, RefusedError
from hardware.driver import Clock
from hardware.printer import Printer
from scoring import Game, GameSummary, Reason, ScoringError

T = TypeVar("T")

log = logging.getLogger(__name__)


class NotStoredError(RefusedError):
    def __init__(self, error: StoreError) -> None:
        if error.full:
            super().__init__(Phrase("Not saved: the disk is full"), str(error))
        else:
            super().__init__(Phrase("Not saved: the disk cannot be written"), str(error))


class Scorekeeper:
    """The `Host` of the front ends. For the loop's thread alone."""

    def __init__(
        self, store: Store, settings: Settings, clock: Clock, printer: Printer | None = None
    ) -> None:
        self.store = store
        self.table: Table | None = None
        self.latest: StoredGame | None = None
        """The game in play. It has no table if it was put aside, or if today's rules cannot replay it."""
        self.revision = 0
        """Counts the changes to the game since start-up."""
        self.on_misreading: Callable[[int, Misreading], object] = lambda *_: None
        self.on_not_stored: Callable[[RefusedError], object] = lambda _: None
        self.settings_file = settings.file
        self._settings = settings
        self._clock = clock
        self._printer = printer
        self._preferences = store.preferences()
        self._take_up_the_game_in_play()

    @property
    def prompt(self) -> Prompt | None:
        return self.table.prompt() if self.table else None

    @property
    def summary(self) -> GameSummary | None:
        """What other programs are told of the latest game. One that is put aside has no layout."""
        if self.prompt is not None:
            return self.prompt.game.summary()
        if self.latest is not None:
            return {**self.latest.summary(), "ends": None, "last": None}
        return None

    @property
    def t(self) -> Translator:
        language = self._preferences.get("language")
        return Translator(language if language in LANGUAGES else self._settings.language)

    @property
    def confirm(self) -> Confirm:
        chosen = self._preferences.get("confirm")
        return next((mode for mode in Confirm if mode == chosen), self._settings.confirm)

    @property
    def has_printer(self) -> bool:
        return self._printer is not None

    @property
    def tables(self) -> Mapping[str, Begin]:
        return read_tables(self.preference(TABLES))

    def save_table(self, name: str, table: Begin | None) -> None:
        self.prefer(TABLES, with_table(self.preference(TABLES), name, table))

    def resume(self, number: int, *, returning: bool = False) -> None:
        """Put a stored game on the table, which offers the way back unless this is itself `returning`."""
        prompt = self.prompt
        if prompt and prompt.number == number:
            return
        way_back = self._way_back()
        displaces = 0 if returning or way_back == number else way_back
        with self._storing():
            replayed = self._replayed(self.store.game(number), displaces)
        if replayed is None:
            raise RefusedError(Phrase("That game cannot be replayed"))
        self._note_in_play(number, displaces)
        self.table, self.latest = replayed
        self.revision += 1

    def _way_back(self) -> int:
        """The id of the game that people would return to if another took the table now, or 0."""
        if self.table is None:
            return 0
        prompt = self.table.prompt()
        if prompt.game.finished:  # It is only being looked at.
            return self.table.displaces or 0
        return prompt.number

    def preference(self, key: str) -> str | None:
        return self._preferences.get(key)

    def prefer(self, key: str, value: str) -> None:
        with self._storing():
            self.store.prefer(key, value)
        self._preferences[key] = value

    def handle(self, command: Command) -> Outcome:
        if self.table is not None:
            self.table.confirm = self.confirm
            outcome = self.table.handle(command, self._clock())
        elif isinstance(command, Begin):
            outcome = Outcome(begins=command)
        else:
            reason = "expected 'new GAME A, B' first, as there is no game"
            return Outcome(refusal=RefusedError(Phrase("No game yet"), reason))
        try:
            self._keep(outcome)
        except RefusedError as error:
            return Outcome(refusal=error)
        return outcome

    def bring_in(self, game: Game) -> int:
        with self._storing():
            number = self._free_id()
            import_game(self.store, number, game, time.time())
        return number

    def delete(self, number: int) -> None:
        """Delete a game. If it is the one in play, the one before takes its place, as at a restart."""
        with self._storing():
            self.store.delete(number)
            if self.latest is not None and self.latest.id == number:
                self.revision += 1
                self._take_up_the_game_in_play()

    def amend(self, work: Callable[[Store], T]) -> T:
        with self._storing():
            before = self._games_that_could_be_in_play()
            result = work(self.store)
            self._preferences = self.store.preferences()
            if self._games_that_could_be_in_play() != before:
                self.revision += 1
                self._take_up_the_game_in_play()
        return result

    def _games_that_could_be_in_play(self) -> list[tuple[StoredGame, int]]:
        """The store's latest game and ours, each as it is stored, with its number of actions."""
        games = [self.store.latest()]
        if self.latest is not None:
            games.append(self.store.game(self.latest.id))
        return [(game, len(self.store.actions(game.id))) for game in games if game is not None]

    def print_sheet(self, game: StoredGame, t: Translator) -> None:
        print_sheet(self._printer, t, game)

    def save_again(self) -> None:
        """After a damaged store was rebuilt, write the game in play to the new one. Raises StoreError."""
        if self.latest is not None and self.table is not None:
            self.store.save(self.latest, *self.table.saved)

    def _keep(self, outcome: Outcome) -> None:
        """Do to the store what the table has decided. Raises RefusedError."""
        if outcome.save is not None:
            self._save(outcome.save, outcome.misreadings)
        if outcome.abandons and self.latest is not None:
            self.delete(self.latest.id)
        if outcome.resumes is not None:
            self.resume(outcome.resumes, returning=True)
        if outcome.puts_aside and self.latest is not None:
            self._note_in_play(self.latest.id, displaces=0, aside=True)
            self.table = None
        if outcome.renames is not None:
            old, new = outcome.renames
            self._amend_series(lambda store, games: rename_in(store, games, old, new))
        if (team_names := outcome.team_names) is not None:
            self._amend_series(lambda store, games: name_teams(store, games, team_names))
        if outcome.begins is not None:
            self._begin(outcome.begins)

    def _save(self, saved: Saved, misreadings: Iterable[Misreading]) -> None:
        assert self.table is not None
        assert self.latest is not None
        stored = replace(self.latest, result=Result.of(self.table.prompt().game))
        with self._storing(undo=self.table.revert):
            self.store.save(stored, *saved)
        self.latest = stored
        self.revision += 1
        for misreading in misreadings:
            self.on_misreading(stored.id, misreading)

    def _amend_series(self, work: Callable[[Store, list[int]], None]) -> None:
        """`work` is given the ids of the game in play and of those before it in its series."""
        latest = self.latest
        assert latest is not None
        try:
            self.amend(lambda store: work(store, [game.id for game in store.series(latest)]))
        except BothPlayedError as error:
            raise RefusedError(REFUSALS[Reason.NAME_TWICE], str(error)) from None

    def _begin(self, begin: Begin) -> None:
        game = begin.game
        before = self.latest
        series = (before.series or before.identity) if before and begin.continues_series else None
        saved = begin.saved
        with self._storing():
            stored = StoredGame(
                id=self._free_id(),
                game=game.traits.id,
                players=game.players,
                options=game.chosen_options,
                started=time.time(),
                result=Result.of(game),
                series=series,
                best_of=begin.best_of,
            )
            table = self._table_for(stored, saved, follows=before is not None)
            self.store.save(stored, *saved)
        self.table = table
        self.latest = stored
        self.revision += 1

    def _note_in_play(self, number: int, displaces: int, *, aside: bool = False) -> None:
        with self._storing():
            newest = self.store.next_id() - 1
        self.prefer(IN_PLAY, str(Note(number, displaces, newest, aside)))

    def _take_up_the_game_in_play(self) -> None:
        self.table = None
        self.latest = None  # So it stays if the store cannot be read.
        stored, displaces, is_aside = in_play(self.store, self.preference(IN_PLAY))
        self.latest = stored
        replayed = None if is_aside else self._replayed(stored, displaces)
        if replayed is not None:
            self.table, self.latest = replayed

    def _replayed(self, stored: StoredGame | None, displaces: int) -> tuple[Table, StoredGame] | None:
        """A stored game's table, and the game with its result by today's rules.

        None if those rules refuse it, or find a finished game unfinished.
        """
        if stored is None:
            return None
        saved = Saved(tuple(self.store.actions(stored.id)), self.store.memory(stored.id))
        follows = self.store.latest(before=stored.id) is not None
        try:
            table = self._table_for(stored, saved, follows=follows, displaces=displaces)
        except ScoringError as error:
            log.warning("game %d cannot be resumed: %s", stored.id, error)
            return None
        game = table.prompt().game
        if stored.result.finished and not game.finished:
            return None
        return table, replace(stored, result=Result.of(game))

    def _table_for(self, stored: StoredGame, saved: Saved, *, follows: bool, displaces: int = 0) -> Table:
        """Raises StoreError or ScoringError."""
        earlier = self.store.series(stored)[:-1] if stored.series else []
        return Table(
            stored.before_its_first_event(),
            self._clock(),
            saved=saved,
            number=stored.id,
            follows=follows,
            displaces=displaces or None,
            series=Series(stored.best_of, tuple(game.result.winners for game in earlier)),
            grace_seconds=self._settings.grace_seconds,
        )

    def _free_id(self) -> int:
        """The id for a new game. It is above the one in play, which a store just rebuilt may still lack."""
        latest_id = self.latest.id if self.latest else 0
        return max(self.store.next_id(), latest_id + 1)

    @contextmanager
    def _storing(self, undo: Callable[[], object] = lambda: None) -> Iterator[None]:
        """If the store fails inside, `undo` is called, people are told, and NotStoredError is raised."""
        try:
            yield
        except StoreError as error:
            log.error("not stored: %s", error)
            undo()
            refusal = NotStoredError(error)
            self.on_not_stored(refusal)
            raise refusal from error
