"""When the camera's picture could give a hand away."""

import math

from firmware.table import Prompt
from scoring import Kind

LINGER_SECONDS = 60.0


class Privacy:
    """Says when the camera's picture must be hidden.

    It stays hidden for a while after a game has left the table, since two taps bring that game back.
    """

    def __init__(self) -> None:
        self._game: int | None = None
        """The id of the last game in which people held tiles."""
        self._until = -math.inf

    def holds(self, prompt: Prompt | None, now: float) -> bool:
        """True during a game, and for a while after one was put aside, displaced or ended early."""
        if prompt is None:
            return now < self._until
        game = prompt.game
        if not game.finished:
            if game.events:
                self._game = prompt.number
                self._until = now + LINGER_SECONDS
            return True
        was_played_out = prompt.number == self._game and game.events[-1].kind is not Kind.END
        if was_played_out:
            self._until = -math.inf
        return now < self._until
