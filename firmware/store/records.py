"""Games into and out of the store, as game records."""

from collections.abc import Iterator
from itertools import pairwise

from firmware.store.archive import Archive
from firmware.store.dates import Period, dates_agree, day_of, start_of
from firmware.store.games import Store
from firmware.store.results import Result
from firmware.store.rows import Action, StoredGame, lines_of
from scoring import Game
from scoring.dates import YEARS, date_text

_UNDOABLE = 1000
"""How many of a record's last events are an action each. Resuming takes time by the square of it."""


def import_game(store: Store, number: int, game: Game, now: float) -> None:
    started, dating = start_of(game.date, now)
    stored = StoredGame(
        id=number,
        game=game.traits.id,
        players=game.players,
        options=game.chosen_options,
        started=started,
        result=Result.of(game),
        imported=True,
        dating=dating,
    )
    store.save(stored, _actions_of(game))


def stored_copies(archive: Archive, game: Game) -> Iterator[StoredGame]:
    """The stored games with the same players, options and moves, and the same date if `game` has one."""
    if game.date is None:
        candidates = archive.games_of(game.traits.id)
    else:
        day = day_of(game.date)
        that_day = archive.games_of(game.traits.id, Period(day, day))
        candidates = [stored for stored in that_day if dates_agree(stored.date, game.date)]
    lines = list(map(str, game.events))
    for stored in candidates:
        same_setup = stored.players == game.players and stored.options == game.chosen_options
        same_scores = stored.result.scores == game.scores
        is_worth_reading = same_setup and same_scores
        if is_worth_reading and lines_of(archive.actions(stored.id)) == lines:
            yield stored


def record_text(archive: Archive, game: StoredGame) -> str:
    """A stored game as a record. It is not replayed, so even one that today's rules refuse can be saved."""
    header = [f"game {game.game}", f"players {', '.join(game.players)}"]
    if game.result.team_names:
        header.append(f"teams {', '.join(game.result.team_names)}".rstrip())
    if game.date.year in YEARS:  # A clock that was never set says 1970.
        header.append(f"date {date_text(game.date)}")
    header += [f"option {key}={value}" for key, value in game.options.items()]
    lines = lines_of(archive.actions(game.id))
    return "\n".join([*header, "", *lines]).rstrip("\n") + "\n"


def _actions_of(game: Game) -> list[Action]:
    """An action for each of its last events, after one for all the earlier ones."""
    lines = tuple(map(str, game.events))
    first_undoable = max(1, len(lines) + 1 - _UNDOABLE)
    cuts = [0, *range(first_undoable, len(lines) + 1)]
    return [Action(start, lines[start:end]) for start, end in pairwise(cuts)]
