"""The terms for hands that are shown: how play ended, and whose each group is."""

import math
from itertools import pairwise

from firmware.tracking.costs.terms import Terms
from firmware.tracking.evidence.groups import arrival
from firmware.tracking.evidence.log import passed_since_playing, tiles_not_yet_shown
from firmware.tracking.evidence.places import arm_clue, hand_clue
from firmware.tracking.history import RoundPhase
from firmware.tracking.steps import Count, EndOfPlay, HandGiven, NoHands
from firmware.tracking.thresholds import CHANCES, SECONDS
from scoring import Drawing

terms = Terms()

_MISNAMED = 15.0  # nats for going against a name that was pressed: more than any hand's size, place and arm


# How play ended


@terms.fitted(EndOfPlay, "blocked", guess=1.0)
def is_blocked(step: EndOfPlay) -> bool:
    return bool(step.events) and step.went_out is None


@terms.fitted(EndOfPlay, "blocked, though a shown tile fits", guess=3.0)
def a_shown_tile_fits(step: EndOfPlay) -> bool:
    values = {value for guess in step.sharing.guesses.values() for value in guess.tile}
    return step.went_out is None and not values.isdisjoint(step.before.wanted_values)


@terms.fitted(EndOfPlay, "went out with tiles in hand", guess=4.0)
def tiles_still_held(step: EndOfPlay) -> int:
    return step.still_held


@terms.policy(EndOfPlay, "passed after going out", weight=6.0)
def passed_after_the_last_tile(step: EndOfPlay) -> bool:
    """A player who passed after what seemed their last tile had drawn others, and did not go out."""
    if not step.events or step.went_out is None:
        return False
    return passed_since_playing(step.before.game, step.went_out)


@terms.policy(EndOfPlay, "went out, and said that they show a hand", weight=_MISNAMED)
def winner_is_named(step: EndOfPlay) -> bool:
    may_show_a_penalty = step.before.game.traits.penalty_tiles > 0
    return bool(step.events) and step.went_out in step.fact.named and not may_show_a_penalty


# Which tiles make a hand


@terms.fitted(EndOfPlay, "doubtful tiles in the hands", guess=1.0)
def surprise_of_hands(step: EndOfPlay) -> float:
    return -sum(
        math.log(min(1.0, guess.chance + CHANCES.unforeseen)) for guess in step.sharing.guesses.values()
    )


@terms.fitted(EndOfPlay, "a hand in two groups, or two in one", guess=4.0)
def groups_rearranged(step: EndOfPlay) -> int:
    return step.regrouped


@terms.fitted(EndOfPlay, "too few tiles in the heap", guess=4.0)
def tiles_missing_from_heap(step: EndOfPlay) -> int:
    return step.sharing.miscount


@terms.fitted(HandGiven, "hand of the wrong size", guess=4.0)
def tiles_miscounted(step: HandGiven) -> int:
    return step.miscount


@terms.fitted(Count, "an unseen tile can be nowhere else", guess=-2.0)
def tiles_deduced(step: Count) -> int:
    return min(len(step.deduced), step.sharing.miscount)


@terms.fitted(Count, "passed with tiles left in the boneyard", guess=2.0)
def boneyard_was_not_empty(step: Count) -> bool:
    """A pass means an empty boneyard, so every tile should be in sight. One that is not speaks against it."""
    shown = (guess.tile for guess in step.sharing.guesses.values())
    return step.before.boneyard_is_empty and bool(tiles_not_yet_shown(step.before.game).difference(shown))


@terms.fitted(HandGiven, "drew, and was seen to fetch something", guess=0.1)
def tiles_drawn_in_sight(step: HandGiven) -> int:
    drawn = _tiles_drawn(step)
    return drawn if drawn and _was_seen_to_fetch(step) else 0


@terms.fitted(HandGiven, "drew unseen", guess=0.4)
def tiles_drawn_without_an_arm(step: HandGiven) -> int:
    drawn = _tiles_drawn(step)
    return drawn if drawn and not _was_seen_to_fetch(step) else 0


@terms.policy(NoHands, "face-up tiles that are no hand", weight=10.0)
def tiles_left_uncounted(step: NoHands) -> int:
    """Dearer than any likely count, even for one tile."""
    return 2 + len(step.tiles)


@terms.policy(NoHands, "hands are due, and these are none", weight=100.0)
def hands_are_due(step: NoHands) -> bool:
    return step.before.phase is RoundPhase.HANDS


# Whose hand it is


@terms.fitted(HandGiven, "place of the hand", guess=1.0)
def surprise_of_place(step: HandGiven) -> float:
    return step.before.seats.cost(step.player, hand_clue([track.pose for track in step.group]))


@terms.fitted(HandGiven, "seat of the showing arm", guess=0.5)
def surprise_of_showing_arm(step: HandGiven) -> float:
    arm = next(filter(None, map(arm_clue, step.group)), ())
    return step.before.seats.cost(step.player, arm)


@terms.fitted(HandGiven, "hand holds a value that they passed on", guess=3.0)
def contradicts_a_pass(step: HandGiven) -> bool:
    clear = (track for track in step.group if track.reading.confidence > CHANCES.clear)
    return any((step.player, value) in step.before.lacks for track in clear for value in track.reading.pips)


@terms.policy(HandGiven, "somebody else said that they show it", weight=_MISNAMED)
def goes_against_the_names(step: HandGiven) -> bool:
    """Names go with groups in the order in which both came, unless some groups came together."""
    sharing = step.sharing
    named = [name for name in step.fact.named if name in sharing.names]
    position = len(sharing.owners) - 1
    if position >= len(named) or not all(sharing.groups):
        return False
    arrivals = pairwise(map(arrival, sharing.groups))
    came_in_turn = all(later - earlier > SECONDS.same_moment for earlier, later in arrivals)
    return came_in_turn and named[position] != step.player


def _tiles_drawn(step: HandGiven) -> int:
    return max(0, step.extra_tiles) if step.before.game.traits.drawing is not Drawing.NEVER else 0


def _was_seen_to_fetch(step: HandGiven) -> bool:
    """Whether an arm from this player's seat came to the table in this round and laid no tile."""
    visits = (visit for track in step.before.laid for visit in track.clues.visits)
    return step.before.seats.fit_any(step.player, visits)
