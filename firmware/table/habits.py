"""What this table has played lately, from which a new game starts."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress

from firmware.store import Archive, StoredGame, StoreError
from firmware.table.commands import Begin
from firmware.table.ready_made import ReadyMade, ready_made_of
from firmware.translations import Translator
from scoring import GAMES, Rules, ScoringError

GAMES_RECALLED = 40


class Habits:
    """`recent` are the latest games, the newest first, and `names` those of the latest players."""

    def __init__(self, recent: Iterable[StoredGame] = (), names: Sequence[str] = ()) -> None:
        self.names = names
        self._ready_mades: dict[str, Begin] = {}
        self._last_of_each: dict[type[Rules], Begin] = {}
        self._times_played: Counter[type[Rules]] = Counter()
        for stored in recent:
            if not stored.imported:
                with suppress(ScoringError):  # Today's rules may refuse its options.
                    self._note(stored)

    @classmethod
    def recalled(cls, archive: Archive) -> "Habits":
        """From the stored games. If those cannot be read there are no habits, as they only save typing."""
        try:
            return cls(archive.games(GAMES_RECALLED), archive.recent_names())
        except StoreError:
            return cls()

    def _note(self, stored: StoredGame) -> None:
        game = stored.before_its_first_event()
        if ready_made := ready_made_of(stored.game, stored.players, stored.options):
            self._ready_mades.setdefault(
                str(ready_made.name), Begin(game, totals=True, best_of=stored.best_of)
            )
        else:
            self._last_of_each.setdefault(game.rules, Begin(game, best_of=stored.best_of))
            self._times_played[game.rules] += 1

    @property
    def latest(self) -> Begin | None:
        """How the last game was set up, ready-mades aside."""
        return next(iter(self._last_of_each.values()), None)

    @property
    def played(self) -> list[Begin]:
        """How each kind of game was last set up, the most played first."""
        return [self._last_of_each[rules] for rules, _ in self._times_played.most_common()]

    @property
    def games(self) -> list[type[Rules]]:
        """Every game, with those that this table plays first."""
        played = [begin.game.rules for begin in self.played]
        return played + [rules for rules in GAMES.values() if rules not in played]

    def last_time(self, ready_made: ReadyMade, t: Translator) -> Begin:
        return self._ready_mades.get(str(ready_made.name)) or ready_made.first_time(t)
