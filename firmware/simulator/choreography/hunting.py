"""A phone's camera, which never settles on an exposure, and now and then loses its focus."""

import math
from collections import deque
from collections.abc import Sequence

from firmware.simulator.choreography.seating import MOST_SEATS
from vision.rendering.film_shot import Arm
from vision.rendering.paint import Rng

_SECONDS_TO_ADAPT = 0.5
_SECONDS_BETWEEN_JUMPS = 12  # of the exposure, for no reason that the picture shows
_SECONDS_BETWEEN_SEARCHES = 8  # for the focus, counting only the time in which an arm is out


class HuntingCamera:
    """`gain` and `defocus` are as in a `Shot`."""

    def __init__(self, rng: Rng, fps: float) -> None:
        self._rng = rng
        self._fps = fps
        # By what share each person's arm changes the exposure: a pale sleeve darkens the picture.
        self._pull_of_person = rng.uniform(-0.14, 0.1, MOST_SEATS)
        self._level = 1.0
        self._coming_blurs: deque[float] = deque()
        self.gain = 1.0
        self.defocus = 0.0

    def advance(self, arms: Sequence[Arm]) -> None:
        """Go on to the next frame, in which these arms are out."""
        if self._comes_due(_SECONDS_BETWEEN_JUMPS):
            self._level = self._rng.uniform(0.78, 1.1)
        wanted = self._level * math.prod(1 + self._pull_of_person[arm.person] for arm in arms[:2])
        share = 1 - math.exp(-1 / (_SECONDS_TO_ADAPT * self._fps))
        self.gain += (wanted - self.gain) * share

        if arms and not self._coming_blurs and self._comes_due(_SECONDS_BETWEEN_SEARCHES):
            self._search_for_focus()
        self.defocus = self._coming_blurs.popleft() if self._coming_blurs else 0

    def _comes_due(self, seconds_between: float) -> bool:
        """Whether something that happens by chance, about so often, happens in this frame."""
        return self._rng.random() < 1 / (seconds_between * self._fps)

    def _search_for_focus(self) -> None:
        count = max(1, round(self._rng.uniform(0.6, 1.4) * self._fps))
        worst = self._rng.uniform(0.06, 0.16)
        self._coming_blurs.extend(worst * math.sin(math.pi * (step + 0.5) / count) for step in range(count))
