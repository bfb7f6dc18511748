"""The terms for a row. Its rules leave little doubt, so these mostly say when to wait and when to ask."""

from firmware.tracking.costs.terms import Terms
from firmware.tracking.steps import BadRemoval, DealUnderWay, EarlyDeal, HalfRemoved, Removal, WrongDeal

terms = Terms()

# Any legal step is cheaper than waiting. A question lies between a short wait and a long one.
_WAITING = 4.0
_A_QUESTION = 8.0
_WAITING_TOO_LONG = 10.0  # on top of the waiting


# Tiles that have left


@terms.policy(Removal, "a removal in the log was another", weight=1.0)
def removals_undone(step: Removal) -> int:
    return step.undo


@terms.policy(Removal, "an unseen tile is still in the row", weight=3.2)
def keeps_hidden_tiles(step: Removal) -> bool:
    """Removed tiles often leave no bare table, so this is believed only if no legal removal explains it."""
    return step.staying != step.fact.staying


@terms.policy(HalfRemoved, "a removal is half done", weight=_WAITING)
def is_half_done(_: HalfRemoved) -> bool:
    return True


@terms.policy(HalfRemoved, "the removal should be done by now", weight=_WAITING_TOO_LONG)
def is_half_done_for_too_long(step: HalfRemoved) -> bool:
    return step.fact.is_settled


@terms.policy(BadRemoval, "the rules allow no such removal", weight=_A_QUESTION)
def is_illegal(_: BadRemoval) -> bool:
    return True


# Tiles that have come


@terms.policy(DealUnderWay, "a deal is under way", weight=_WAITING)
def is_under_way(_: DealUnderWay) -> bool:
    return True


@terms.policy(DealUnderWay, "the deal should be done by now", weight=_WAITING_TOO_LONG)
def is_under_way_for_too_long(step: DealUnderWay) -> bool:
    """A deal cannot be judged while the removal before it is in doubt."""
    if isinstance(step.before.step, BadRemoval | HalfRemoved):
        return False
    game = step.before.game
    is_too_early = bool(game.legal_plays(game.seated[0]))
    return step.fact.began_a_while_ago if is_too_early else step.fact.has_stopped_growing


@terms.policy(EarlyDeal, "dealt while a removal was due", weight=_A_QUESTION)
def is_early(_: EarlyDeal) -> bool:
    return True


@terms.policy(WrongDeal, "dealt too few tiles, or too many", weight=_A_QUESTION)
def is_of_the_wrong_size(_: WrongDeal) -> bool:
    return True
