"""The terms for a tally: whose hand each group is, and whether more hands are to come."""

from itertools import pairwise

from firmware.tracking.costs.terms import Terms
from firmware.tracking.evidence.facts import Naming
from firmware.tracking.evidence.log import hands_in
from firmware.tracking.seats import Seats, are_apart
from firmware.tracking.steps import EmptyHands, MoreHandsToCome, RestOfHand, TallyHand
from firmware.tracking.thresholds import CHANCES

terms = Terms()


# Whose hand it is


@terms.fitted(TallyHand, "place of the hand in a tally", guess=1.0)
def surprise_of_place(step: TallyHand) -> float:
    return step.before.seats.cost(step.player, step.fact.place)


@terms.policy(TallyHand, "somebody else said that they show this", weight=15.0)
def is_not_named(step: TallyHand) -> bool:
    namings = _open_namings(step)
    return bool(namings) and all(naming.player != step.player for naming in namings)


@terms.policy(TallyHand, "somebody who was named earlier has shown nothing", weight=5.0)
def earlier_names_passed_over(step: TallyHand) -> int:
    """Not those whose turn to show is plainly over, as their hands were only missed."""
    if step.fact.came_with_another:
        return 0
    waiting = [naming.player for naming in _open_namings(step) if not _turn_to_show_was_over(naming, step)]
    return waiting.index(step.player) if step.player in waiting else 0


@terms.policy(TallyHand, "the next player was named before this came", weight=5.0)
def came_after_their_turn(step: TallyHand) -> bool:
    return any(
        naming.player == step.player and _turn_to_show_was_over(naming, step)
        for naming in _open_namings(step)
    )


@terms.policy(TallyHand, "shown out of turn, before the seats are known", weight=6.0)
def is_out_of_turn_at_first(step: TallyHand) -> bool:
    """Until the seats are known, the order in which the hands come is all there is to go by."""
    if _places_tell_owners(step.before.path[0].seats) or step.fact.came_with_another:
        return False
    return is_out_of_turn(step)


@terms.fitted(TallyHand, "shown out of turn", guess=0.5)
def is_out_of_turn(step: TallyHand) -> bool:
    """Whether somebody who has yet to show sits between this player and the last one who showed."""
    if any(naming.player == step.player for naming in step.fact.namings):
        return False
    game = step.before.game
    shown = hands_in(game)
    start = game.seated.index(str(shown[-1].player)) if shown else 0
    round_the_table = game.seated[start:] + game.seated[:start]
    return step.player != next(name for name in round_the_table if name in game.to_show)


# Whether it is a hand of its own


@terms.policy(TallyHand, "lies against a hand that was counted", weight=8.0)
def adjoins_another_hand(step: TallyHand) -> bool:
    return step.fact.adjoins is not None


@terms.policy(RestOfHand, "tiles of a hand were read late", weight=2.5)
def tiles_read_late(step: RestOfHand) -> int:
    return len(step.ties)


# Whether more will come


@terms.policy(EmptyHands, "somebody showed no hand", weight=3.0)
def hands_are_missing(_: EmptyHands) -> bool:
    return True


@terms.policy(MoreHandsToCome, "seconds with no hand in sight", weight=0.4)
def length_of_the_pause(step: MoreHandsToCome) -> int:
    return step.fact.seconds


@terms.policy(MoreHandsToCome, "seconds since hands that lay together were seen", weight=0.7)
def length_of_a_pause_after_several(step: MoreHandsToCome) -> int:
    """Where hands are shown and taken away one at a time, a pause means less."""
    return step.fact.seconds if step.fact.lay_together else 0


@terms.policy(MoreHandsToCome, "hands that lay together have all been taken away", weight=2.5)
def all_were_taken_away(step: MoreHandsToCome) -> bool:
    return step.fact.lay_together and step.fact.table_is_bare


def _places_tell_owners(seats: Seats) -> bool:
    """Whether most players have shown a hand before, each well off the middle and in a place of its own."""
    latest = [clues[-1] for clues in seats.clues.values()]
    off_the_middle = [clue for clue in latest if all(bearing.chance > CHANCES.likely for bearing in clue)]
    in_new_places = [clue for before, clue in pairwise(off_the_middle) if are_apart(before, clue)]
    return len(in_new_places) >= len(seats.players) / 2


def _open_namings(step: TallyHand) -> list[Naming]:
    """Those of the players who have yet to show."""
    return [naming for naming in step.fact.namings if naming.player in step.before.game.to_show]


def _turn_to_show_was_over(naming: Naming, step: TallyHand) -> bool:
    return naming.over_at is not None and naming.over_at <= step.fact.begun_at
