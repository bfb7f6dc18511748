"""Each player's and each team's record over a period. It is worked out from the results, never stored."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from firmware.store.names import key_of
from firmware.store.results import Result
from scoring import Goal


class GameKind(NamedTuple):
    """Games whose points can be added up."""

    game: str
    goal: Goal
    variant: str
    """A name for one use of those rules, or empty."""


class Standing(NamedTuple):
    """The finished games of one kind that a player or a team has played."""

    name: str
    players: tuple[str, ...]
    kind: GameKind
    place: int
    """From 1. Equal records share a place."""
    played: int
    won: int
    points_for: int
    points_against: int
    """The sum of the best score among the other sides, in each game."""

    @property
    def average(self) -> float:
        return self.points_for / self.played


class Standings(NamedTuple):
    """Points mean nothing across kinds of game, so each kind has its own places. The commonest is first."""

    players: list[Standing]
    teams: list[Standing]


@dataclass(slots=True)
class _Record:
    players: tuple[str, ...]
    team_name: str = ""
    played: int = 0
    won: int = 0
    points_for: int = 0
    points_against: int = 0
    margin: int = 0
    """Points for minus points against. Its sign is reversed where the lowest score wins."""
    merit: int = 0
    """Points for, as a tie-break. They are negative where the lowest score wins."""

    def add(self, result: Result, points: int, against: int) -> None:
        self.played += 1
        self.points_for += points
        self.points_against += against
        if result.goal is Goal.LOWEST:
            self.margin += against - points
            self.merit -= points
        else:
            self.margin += points - against
            self.merit += points

    @property
    def rank(self) -> tuple[int, int, int]:
        """The higher, the better."""
        return self.won, self.margin, self.merit


class _League:
    """The records in one kind of game. A name is spelt as in its first game, and a team's is its latest."""

    def __init__(self) -> None:
        self.players: dict[str, _Record] = {}
        self.teams: dict[frozenset[str], _Record] = {}

    def add(self, result: Result) -> None:
        groups = result.groups()
        scores = [result.scores[group[0]] for group in groups]
        best = min if result.goal is Goal.LOWEST else max
        for side, group in enumerate(groups):
            against = best(scores[:side] + scores[side + 1 :], default=0)
            records = [self._player(name) for name in group]
            if len(group) > 1:
                records.append(self._team(group, result.team_names[side] if result.team_names else ""))
            for record in records:
                record.add(result, scores[side], against)
                if group[0] in result.winners:
                    record.won += 1

    def _player(self, name: str) -> _Record:
        key = key_of(name)
        if key not in self.players:
            self.players[key] = _Record((name,))
        return self.players[key]

    def _team(self, players: tuple[str, ...], name: str) -> _Record:
        """The same partners are one team, whatever their seats."""
        key = frozenset(map(key_of, players))
        if key not in self.teams:
            self.teams[key] = _Record(players)
        record = self.teams[key]
        record.team_name = name or record.team_name
        return record


class Leagues:
    """The records in every kind of game."""

    def __init__(self) -> None:
        self._leagues: dict[GameKind, _League] = {}
        self._games: Counter[GameKind] = Counter()

    def add(self, kind: GameKind, result: Result) -> None:
        """Count a finished game. They are to be added in the order of their dates."""
        if kind not in self._leagues:
            self._leagues[kind] = _League()
        self._leagues[kind].add(result)
        self._games[kind] += 1

    def standings(self) -> Standings:
        standings = Standings(players=[], teams=[])
        for kind in sorted(self._games, key=lambda kind: (-self._games[kind], kind)):
            standings.players.extend(_ranked(kind, self._leagues[kind].players.values()))
            standings.teams.extend(_ranked(kind, self._leagues[kind].teams.values()))
        return standings


def _ranked(kind: GameKind, records: Iterable[_Record]) -> list[Standing]:
    places: dict[tuple[int, int, int], int] = {}
    standings = []
    for position, record in enumerate(sorted(records, key=lambda each: each.rank, reverse=True), 1):
        standing = Standing(
            name=record.team_name or " & ".join(record.players),
            players=record.players,
            kind=kind,
            place=places.setdefault(record.rank, position),
            played=record.played,
            won=record.won,
            points_for=record.points_for,
            points_against=record.points_against,
        )
        standings.append(standing)
    return standings
