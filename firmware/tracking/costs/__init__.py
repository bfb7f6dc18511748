"""What each step costs: the sum of named terms, each a weight times a measure of the step.

To add a term, write its measure as a function in the file for its subject, under `@terms.fitted`. It counts
at once with its guessed weight, and the next fit puts a better one in `weights.json`.
"""

from functools import cache

from firmware.tracking.costs import endings, hands, passes, pile, plays, row, said, tally
from firmware.tracking.costs.terms import Term
from firmware.tracking.history import Price, Step

_SUBJECTS = (plays, passes, said, hands, endings, row, pile, tally)
_ALL_TERMS = [term for subject in _SUBJECTS for term in subject.terms]
TERMS = {term.name: term for term in _ALL_TERMS}
assert len(TERMS) == len(_ALL_TERMS), "two terms have the same name"


def price_of(step: Step) -> Price:
    cost = 0.0
    measures = {}
    for term, weight in _weighted_terms(type(step)):
        if measure := term.measure(step):
            cost += weight * measure
            measures[term.name] = float(measure)
    return Price(cost, measures)


@cache
def _weighted_terms(kind: type[Step]) -> list[tuple[Term, float]]:
    return [(term, term.weight) for term in TERMS.values() if issubclass(kind, term.kind)]
