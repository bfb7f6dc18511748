"""A term is one named reason to doubt a step or, with a negative weight, to believe it."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib.resources import files
from typing import Any, TypeVar

from firmware.tracking.history import Step

Measure = TypeVar("Measure", bound=Callable[[Any], float])

FITTED_WEIGHTS: Mapping[str, float] = json.loads(
    files(__package__).joinpath("weights.json").read_text("utf-8")
)
"""By the names of the terms. `python -m tests.benchmarks.fit_costs` writes them."""


@dataclass(frozen=True)
class Term:
    name: str
    kind: type[Step]
    """The kind of step that it is about."""
    measure: Callable[[Any], float]
    """How much of it such a step has: a count, a distance, a surprise in nats, or whether it has any."""
    guess: float
    """Its weight until one is fitted, and what the fit falls back on where the films say little."""
    is_policy: bool
    """Whether its weight is set by hand and never fitted: it says which explanation should prevail."""

    @property
    def weight(self) -> float:
        return self.guess if self.is_policy else FITTED_WEIGHTS.get(self.name, self.guess)


class Terms(list[Term]):
    """The terms of one file. Its methods are decorators for their measures."""

    def fitted(self, kind: type[Step], name: str, *, guess: float) -> Callable[[Measure], Measure]:
        return self._adding(kind, name, guess, is_policy=False)

    def policy(self, kind: type[Step], name: str, *, weight: float) -> Callable[[Measure], Measure]:
        return self._adding(kind, name, weight, is_policy=True)

    def _adding(
        self, kind: type[Step], name: str, guess: float, *, is_policy: bool
    ) -> Callable[[Measure], Measure]:
        def add(measure: Measure) -> Measure:
            self.append(Term(name, kind, measure, guess, is_policy))
            return measure

        return add
