"""The histories that the search has kept, and the ones among them that a verdict is drawn from."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from firmware.tracking.history import History, Step
from firmware.tracking.steps import Count, Ending
from firmware.tracking.verdict.forks import Fork, forks_from


@dataclass(frozen=True)
class Leading:
    of_play: Sequence[History]
    """The leading histories of the round's play, best first."""
    at_end: Sequence[History]
    """The same, once they have also explained the facts that may end the round."""

    @property
    def best(self) -> History:
        return self.of_play[0]

    @cached_property
    def likeliest(self) -> History:
        """The best if the log counts for nothing. It is the first answer to a question about the log."""
        return min(self.of_play, key=lambda history: round(history.cost, 6))

    @cached_property
    def loyal(self) -> History:
        """The best of those that agree with the log."""
        return next(history for history in self.of_play if history.progress.is_loyal)

    @cached_property
    def counted(self) -> list[History]:
        """Those that end with a count of the hands, cheapest first. It is empty unless the best one does.

        Agreeing with the log only breaks ties here, since the log cannot swing back after a count.
        """
        counted = [history for history in self.at_end if isinstance(self.ending_of(history), Count)]
        if not counted or counted[0] is not self.at_end[0]:
            return []
        return sorted(counted, key=lambda history: round(history.cost, 6))

    def play_of(self, history: History) -> History:
        """One of `at_end`, as it stood before the facts that may end the round."""
        return history.path[len(self.best.path) - 1]

    def ending_of(self, history: History) -> Step | None:
        """The step by which one of `at_end` ends the round, if it does."""
        steps = (each.step for each in history.path[len(self.best.path) :])
        return next((step for step in steps if isinstance(step, Count | Ending)), None)

    def forks_from(self, history: History) -> list[Fork]:
        """Where the other histories of the play part from this one of them."""
        if history not in self._forks:
            self._forks[history] = forks_from(history, self.of_play)
        return self._forks[history]

    @cached_property
    def _forks(self) -> dict[History, list[Fork]]:
        return {}
