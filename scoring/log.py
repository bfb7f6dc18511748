"""The events that stand, with enough of the states that they led to for undo to stay quick."""

from collections.abc import Iterator

from scoring.events import Event
from scoring.rules import Rules

# Keeping every state makes a long game slow down as its memory grows. So only the latest are kept,
# and before them one in this many, from which the others can be replayed.
_SPACING = 32


class Log:
    def __init__(self, first: Rules) -> None:
        self.events: list[Event] = []
        self.state = first
        self._states: list[Rules | None] = [first]

    def append(self, event: Event) -> None:
        self.state = self.state.after(event)
        self.events.append(event)
        self._states.append(self.state)
        old = len(self.events) - _SPACING
        if old > 0 and old % _SPACING:
            self._states[old] = None

    def truncate(self, length: int) -> None:
        del self.events[length:]
        del self._states[len(self.events) + 1 :]
        kept = len(self.events)
        while (state := self._states[kept]) is None:
            kept -= 1
        for at in range(kept, len(self.events)):
            state = state.after(self.events[at])
            self._states[at + 1] = state
        self.state = state

    def copy(self) -> "Log":
        twin = Log(self.state)
        twin.events = self.events.copy()
        twin._states = self._states.copy()
        return twin

    def __iter__(self) -> Iterator[tuple[Event, Rules]]:
        """Each event with the state that it left."""
        state = self._states[0] or self.state
        for event, kept in zip(self.events, self._states[1:], strict=True):
            state = kept or state.after(event)
            yield event, state
