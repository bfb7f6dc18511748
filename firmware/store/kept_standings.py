"""The standings that were asked for lately, kept so that each new result is only added to them."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import deepcopy
from functools import cache
from sqlite3 import Connection
from typing import NamedTuple

from firmware.store import tables
from firmware.store.dates import Period
from firmware.store.names import NewNames, names_today
from firmware.store.results import Result
from firmware.store.rows import Renaming
from firmware.store.standings import GameKind, Leagues, Standings

VariantOf = Callable[[str, Sequence[str], Mapping[str, int | str]], str]
"""From a game's rules, players and options to `GameKind.variant`."""

_MOST_KEPT = 5


class _Place(NamedTuple):
    """Where a game stands in the history, which is in this order."""

    started: float
    id: int


_BEFORE_ANY_GAME = _Place(-math.inf, 0)


class _Counted(NamedTuple):
    """A period's games up to the `last` that was finished, and what they added up to."""

    standings_revision: int
    renamings: list[Renaming]
    last: _Place
    checksums: int
    """The sum of those games' checksums, which changes if one of them does, or comes or goes."""
    leagues: Leagues
    standings: Standings


class KeptStandings:
    """For any thread: what is kept is replaced, and never changed."""

    def __init__(self) -> None:
        self._kept: dict[tuple[Period, VariantOf], _Counted] = {}

    def of(self, db: Connection, period: Period, variant_of: VariantOf) -> Standings:
        earlier = self._kept.get((period, variant_of))
        if earlier is not None and earlier.standings_revision == tables.ledger(db).standings_revision:
            return earlier.standings
        counted = _count(db, period, variant_of, earlier)
        others = [(question, each) for question, each in self._kept.items() if each is not earlier]
        self._kept = dict([*others, ((period, variant_of), counted)][-_MOST_KEPT:])
        return counted.standings


def _count(db: Connection, period: Period, variant_of: VariantOf, earlier: _Counted | None) -> _Counted:
    """Go on from an `earlier` count if all that it counted is as it was. Otherwise count every game."""
    renamings = tables.renamings(db)
    leagues = Leagues()
    last = _BEFORE_ANY_GAME
    if earlier is not None:
        has_the_same_games = earlier.checksums == _checksums_up_to(db, period, earlier.last)
        if has_the_same_games and earlier.renamings == renamings:
            leagues = deepcopy(earlier.leagues)
            last = earlier.last

    for place, kind, result in _final_results(db, period, variant_of, renamings, after=last):
        leagues.add(kind, result)
        last = place
    return _Counted(
        standings_revision=tables.ledger(db).standings_revision,
        renamings=renamings,
        last=last,
        checksums=_checksums_up_to(db, period, last),
        leagues=leagues,
        standings=leagues.standings(),
    )


def _checksums_up_to(db: Connection, period: Period, last: _Place) -> int:
    query = f"SELECT sum(checksum) FROM games WHERE {tables.IN_PERIOD} AND (started, id) <= (?, ?)"
    [total] = db.execute(query, (*period.bounds(), *last)).fetchone()
    return int(total or 0)


def _final_results(
    db: Connection, period: Period, variant_of: VariantOf, renamings: Sequence[Renaming], *, after: _Place
) -> Iterator[tuple[_Place, GameKind, Result]]:
    """Those of the period's finished games that come `after` a place, the earliest first."""

    @cache
    def variant(game: str, players: str, options: str) -> str:
        return variant_of(game, tables.decode_names(players), tables.decode_options(options))

    clause = f"WHERE {tables.IN_PERIOD} AND (started, id) > (?, ?) ORDER BY started, id"
    for row in tables.game_rows(db, clause, *period.bounds(), *after):
        result = tables.decode_result(row.result)
        if not result.finished:
            continue
        if renamings:
            names = tables.decode_names(row.names)
            result = NewNames(names, names_today(names, row.revision, renamings)).result(result)
        kind = GameKind(row.game, result.goal, variant(row.game, row.players, row.options))
        yield _Place(row.started, row.id), kind, result
