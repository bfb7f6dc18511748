"""Offers while a prompt is being made, each tied to what it does."""

from collections.abc import Callable
from hashlib import blake2s

from firmware.table.commands import Outcome
from firmware.table.dialogue import Dialogue
from firmware.table.hints import rounds_ended
from firmware.table.prompts import Offer, Role
from firmware.table.state import State
from firmware.translations import Phrase
from scoring import Event, Kind

Deed = Callable[[Dialogue], Outcome | None]
"""What taking up an offer does. It changes the state only once it has every answer."""


class Offering:
    def __init__(self, number: int, state: State) -> None:
        self.state = state
        self.deeds: dict[str, Deed] = {}
        self.round = rounds_ended(state.game)
        self._number = number

    def times_logged(self, kind: Kind) -> int:
        """How many such events stand. As part of a meaning, it lets an offer be taken only once."""
        return sum(event.kind is kind for event in self.state.game.events)

    def make(
        self,
        role: Role,
        label: Phrase,
        deed: Deed,
        *meaning: object,
        player: str | None = None,
        event: Event | None = None,
        details: tuple[Phrase, ...] = (),
    ) -> Offer:
        """An offer that does `deed`.

        `meaning` is all else that bears on it. When any of that changes, so does the key, and a tap on the
        old one is refused.
        """
        identity = ascii((self._number, role, str(label), player, meaning))
        key = blake2s(identity.encode(), digest_size=8).hexdigest()
        self.deeds[key] = deed
        return Offer(key, role, label, player, event, details)
