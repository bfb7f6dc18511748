"""A game's actions, from which follow its log and what an undo or a redo would do."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from firmware.store import Action
from firmware.table.corrections import Log, replay, shared_length
from scoring import Event, Game, NotationError, Reason, parse_event


class Revision(NamedTuple):
    """A change to the log: keep its first `keep` lines, and add `lines`."""

    keep: int
    lines: tuple[str, ...]
    held: tuple[str, ...]
    """The lines that then wait for a person's word."""
    opener: str | None
    """Who is then named to open the round."""

    def applied(self, game: Game) -> Log:
        """Raises ScoringError for a line that cannot be read."""
        game, refused = replay(game.copy(self.keep), _parsed(self.lines, game))
        return Log(game, refused + _parsed(self.held, game))


@dataclass(frozen=True)
class Journal:
    actions: tuple[Action, ...] = ()
    openers: Mapping[int, str | None] = field(default_factory=dict)
    """By the number of each action that changed it, the answer to "Who opens?"."""
    whole: Revision = Revision(0, (), (), None)  # noqa: RUF009
    """From a new game to the present."""
    undos: tuple[Revision, ...] = ()
    redos: tuple[Revision, ...] = ()

    @classmethod
    def read(cls, actions: Sequence[Action], openers: Mapping[int, str | None]) -> "Journal":
        journal = cls()
        for number, action in enumerate(actions):
            journal = journal._with(action, openers.get(number, journal.whole.opener))
        return journal

    def after(self, old: Log, new: Log, opener: str | None, *, reverts: bool = False) -> "Journal":
        """With one more action, whatever the number of events that it replaces."""
        events = new.game.events
        keep = shared_length(old.game.events, events)
        return self._with(Action(keep, _lines(events[keep:]), _lines(new.held), reverts), opener)

    def _with(self, action: Action, opener: str | None) -> "Journal":
        """The journal after this action, where `opener` is then named to open the round."""
        before = self.whole
        way_back = Revision(action.keep, before.lines[action.keep :], before.held, before.opener)
        if action.reverts:
            undos = self.undos[:-1]
            redos = (*self.redos, way_back)
        else:
            # A redo is stored as the action made again. Any other action leaves nothing to redo.
            is_a_redo = self.redos[-1:] == (Revision(action.keep, action.events, action.held, opener),)
            undos = (*self.undos, way_back)
            redos = self.redos[:-1] if is_a_redo else ()
        openers = self.openers
        if opener != before.opener:
            openers = {**openers, len(self.actions): opener}
        whole = Revision(0, before.lines[: action.keep] + action.events, action.held, opener)
        return Journal((*self.actions, action), openers, whole, undos, redos)


def _lines(events: Sequence[Event]) -> tuple[str, ...]:
    return tuple(map(str, events))


def _parsed(lines: Sequence[str], game: Game) -> tuple[Event, ...]:
    return tuple(_event(line, game.everyone) for line in lines)


def _event(line: str, names: tuple[str, ...]) -> Event:
    """The event of a line, even if it names a player who joins later. The replay checks the names."""
    try:
        return parse_event(line, names)
    except NotationError as error:
        if error.reason is not Reason.UNKNOWN_PLAYER:
            raise
        return _event(line, (*names, str(error.details["text"])))
