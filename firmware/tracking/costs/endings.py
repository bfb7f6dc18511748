"""The terms for a round that ends with no count of hands."""

from firmware.tracking.costs.terms import Terms
from firmware.tracking.steps import GivenUp, PutAway

terms = Terms()


@terms.fitted(PutAway, "the tiles laid do not fit that ending", guess=4.0)
def goes_against_the_plays(step: PutAway) -> bool:
    return not step.fits_the_plays


@terms.policy(GivenUp, "the round is void", weight=6.0)
def round_is_void(_: GivenUp) -> bool:
    """An answer that is always offered, in case every other is wrong."""
    return True
