"""The people whom a stored game names, and the same game under other names."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

import msgspec
from msgspec import structs

from firmware.store.memory import SavedCount, TableMemory
from firmware.store.results import Result
from firmware.store.rows import Action, Heading, Renaming, StoredGame, WholeGame
from scoring import ScoringError, parse_event
from scoring.names import name_key

key_of = lru_cache(maxsize=4096)(name_key)
"""`name_key`, for the few names that thousands of games repeat."""


def names_in(whole: WholeGame) -> tuple[str, ...]:
    """In the order in which they sat down. Somebody whose joining was undone is in the actions alone."""
    names = {key_of(name): name for name in whole.game.players}
    for action in whole.actions:
        for line in action.events + action.held:
            name, colon, _ = line.partition(":")
            if colon:
                names.setdefault(key_of(name), name)
    return tuple(names.values())


def are_distinct(names: Sequence[str]) -> bool:
    return len({key_of(name) for name in names}) == len(names)


def names_today(names: tuple[str, ...], revision: int, renamings: Iterable[Renaming]) -> tuple[str, ...]:
    """The names of a game that was stored at `revision`. Two people of one game never become one."""
    for renaming in renamings:
        if renaming.revision <= revision:
            continue
        old_key = key_of(renaming.old)
        changed = tuple(renaming.new if key_of(name) == old_key else name for name in names)
        if changed != names and are_distinct(changed):
            names = changed
    return names


def seated_as(names: tuple[str, ...], others: tuple[str, ...]) -> tuple[str, ...]:
    """One version's people under the names that another version of the game has for the same seats."""
    changed = others[: len(names)] + names[len(others) :]
    return changed if are_distinct(changed) else names


class NewNames:
    """Gives each of the `old` names the `new` one in the same place."""

    def __init__(self, old: Sequence[str], new: Sequence[str]) -> None:
        self._old = tuple(old)
        self._changes = {key_of(was): now for was, now in zip(old, new, strict=True) if was != now}

    @classmethod
    def today(cls, heading: Heading, renamings: Iterable[Renaming]) -> "NewNames":
        return cls(heading.names, names_today(heading.names, heading.revision, renamings))

    def name(self, name: str) -> str:
        return self._changes.get(key_of(name), name)

    def game(self, game: StoredGame) -> StoredGame:
        if not self._changes:
            return game
        return replace(game, players=self._names(game.players), result=self.result(game.result))

    def result(self, result: Result) -> Result:
        """A team keeps its own name."""
        if not self._changes:
            return result
        return structs.replace(
            result,
            scores=self._points(result.scores),
            rounds=[self._points(points) for points in result.rounds],
            winners=self._names(result.winners),
            turn=self._name_if_any(result.turn),
            teams=tuple(map(self._names, result.teams)),
        )

    def actions(self, actions: Sequence[Action]) -> list[Action]:
        if not self._changes:
            return list(actions)
        return [
            action._replace(events=self._lines(action.events), held=self._lines(action.held))
            for action in actions
        ]

    def memory(self, memory: TableMemory) -> TableMemory:
        if not self._changes:
            return memory
        tracker = self._every_text(msgspec.json.decode(memory.tracker))
        return structs.replace(
            memory,
            tracker=msgspec.Raw(msgspec.json.encode(tracker)),
            openers={number: self._name_if_any(name) for number, name in memory.openers.items()},
            calls=tuple(
                structs.replace(call, player=self._name_if_any(call.player)) for call in memory.calls
            ),
            hands=self._count(memory.hands) if memory.hands else None,
        )

    def whole(self, whole: WholeGame) -> WholeGame:
        return WholeGame(
            game=self.game(whole.game),
            actions=self.actions(whole.actions),
            memory=self.memory(whole.memory),
            first_names=whole.first_names,
        )

    def _names(self, names: Iterable[str]) -> tuple[str, ...]:
        return tuple(map(self.name, names))

    def _points(self, points: Mapping[str, int]) -> dict[str, int]:
        return {self.name(player): number for player, number in points.items()}

    def _name_if_any(self, name: str | None) -> str | None:
        return None if name is None else self.name(name)

    def _count(self, count: SavedCount) -> SavedCount:
        answers = tuple(
            tuple(self._line(part) if isinstance(part, str) else part for part in answer)
            for answer in count.answers
        )
        return structs.replace(count, answers=answers)

    def _every_text(self, data: object) -> object:
        """JSON data in which each text, key or value, is taken for a name."""
        if isinstance(data, str):
            return self.name(data)
        if isinstance(data, dict):
            return {self.name(key): self._every_text(value) for key, value in data.items()}
        if isinstance(data, list):
            return [self._every_text(value) for value in data]
        return data

    def _lines(self, lines: Sequence[str]) -> tuple[str, ...]:
        return tuple(map(self._line, lines))

    def _line(self, line: str) -> str:
        try:
            event = parse_event(line, self._old)
        except ScoringError:  # The rules have changed since, so it stays as it is.
            return line
        player = self._name_if_any(event.player)
        other = self._name_if_any(event.other)
        points = tuple((self.name(name), number) for name, number in event.points)
        return str(replace(event, player=player, other=other, points=points))
