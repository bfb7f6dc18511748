"""The game in play, which changes only once the store has the change."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from firmware.device.edits import Change, replay
from firmware.store import Action, Store, StoredGame
from scoring import Event, Game, IllegalEventError, Kind, Reason, ScoringError, Tile, parse_event

log = logging.getLogger(__name__)


class Match:
    """Every method that changes it raises StoreError, and then has changed nothing."""

    def __init__(self, store: Store, stored: StoredGame, now: Change, actions: Sequence[Action] = ()) -> None:
        self.stored = stored
        self.now = now
        self._store = store
        self._actions = list(actions)
        self._inverses = _read(actions).inverses

    @classmethod
    def begin(cls, store: Store, number: int, game: Game, started: float) -> "Match":
        stored = StoredGame(
            number, game.traits.id, game.players, game.chosen_options, started, game.summary()
        )
        store.save(stored, ())
        return cls(store, stored, Change(game))

    @classmethod
    def resume(cls, store: Store, stored: StoredGame) -> "Match | None":
        """None for a game that only its stored result can speak for, the rules having changed since."""
        actions = store.actions(stored.id)
        lines, held, _ = _read(actions)
        try:
            game = Game(stored.game, stored.players, stored.options)
            game, refused = replay(game, _parsed(lines, game))
            now = Change(game, refused + _parsed(held, game))
        except ScoringError as error:
            log.warning("the last game cannot be resumed: %s", error)
            return None
        if refused and stored.result["finished"]:
            return None
        return cls(store, stored, now, actions)

    @property
    def game(self) -> Game:
        return self.now.game

    @property
    def can_undo(self) -> bool:
        return bool(self._inverses)

    def undone_tiles(self) -> set[Tile]:
        """The tiles of this round that were taken out of the log with nothing in their place."""
        lines: list[str] = []
        undone: set[Tile] = set()
        for action in self._actions:
            if not action.events:
                dropped = _parsed(lines[action.keep :], self.game)
                undone |= {event.tile for event in dropped if event.kind is Kind.PLAY}
            elif any(event.kind in (Kind.HAND, Kind.VOID) for event in _parsed(action.events, self.game)):
                undone.clear()
            lines[action.keep :] = action.events
        return undone - {laid.tile for laid in self.game.table}

    def before_last_action(self) -> Change:
        if not self._inverses:
            raise IllegalEventError(Reason.NOTHING_TO_UNDO)
        inverse = self._inverses[-1]
        game, refused = replay(self.game.copy(inverse.keep), _parsed(inverse.events, self.game))
        return Change(game, refused + _parsed(inverse.held, game))

    def commit(self, change: Change, memory: object, *, reverts: bool = False) -> None:
        """Store one action, whatever the number of events that it replaces."""
        old, new = self.game.events, change.game.events
        keep = shared_length(old, new)
        action = Action(keep, _lines(new[keep:]), _lines(change.held), reverts)
        stored = replace(self.stored, result=change.game.summary())
        self._store.save(stored, [*self._actions, action], memory)
        if reverts:
            self._inverses.pop()
        else:
            self._inverses.append(Action(keep, _lines(old[keep:]), _lines(self.now.held)))
        self._actions.append(action)
        self.stored, self.now = stored, change

    def save(self, memory: object) -> None:
        """Store where the tiles lie, and anything of the game that the store has lost."""
        self._store.save(self.stored, self._actions, memory)


def shared_length(one: Sequence[Event], other: Sequence[Event]) -> int:
    """How many events two logs have in common at their start."""
    differing = (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a is not b and a != b)
    return next(differing, min(len(one), len(other)))


class _Log(NamedTuple):
    lines: list[str]
    held: tuple[str, ...]
    inverses: list[Action]
    """For each action that stands, the one that would revert it."""


def _read(actions: Sequence[Action]) -> _Log:
    lines: list[str] = []
    held: tuple[str, ...] = ()
    inverses: list[Action] = []
    for action in actions:
        if action.reverts:
            del inverses[-1:]
        else:
            inverses.append(Action(action.keep, tuple(lines[action.keep :]), held))
        lines[action.keep :], held = action.events, action.held
    return _Log(lines, held, inverses)


def _lines(events: Sequence[Event]) -> tuple[str, ...]:
    return tuple(map(str, events))


def _parsed(lines: Sequence[str], game: Game) -> tuple[Event, ...]:
    return tuple(parse_event(line, game.players) for line in lines)
