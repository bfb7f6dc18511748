"""The terms for a tile: its values, its place, its arm and its time. Those for passes are in `passes`."""

import math

from firmware.tracking.costs.terms import Terms
from firmware.tracking.steps import ChangedPlaces, Lay, Stray
from firmware.tracking.thresholds import CHANCES, SECONDS, WIDTHS
from scoring import Drawing

terms = Terms()

_DOUBLE_OUTRANKS = 30  # more than the pips of any tile
_PLAYS_THAT_SEAL_A_TILE = 2


# What it shows


@terms.fitted(Lay, "doubtful reading", guess=1.0)
def surprise_of_values(step: Lay) -> float:
    return -math.log(step.placing.chance)


@terms.policy(Lay, "no longer looks as the log has it", weight=6.0)
def is_only_in_the_log(step: Lay) -> bool:
    return step.placing.is_only_in_the_log


@terms.policy(Lay, "misread, though it is clear", weight=6.0)
def is_misread(step: Lay) -> bool:
    """Cheaper than a stray, so the tile that was laid against it can bear it out."""
    return step.placing.is_misread


@terms.policy(Lay, "does not match its end", weight=19.5)
def is_a_mismatch(step: Lay) -> bool:
    """Dearer than a stray, so such a tile stands only once play has gone on from it."""
    is_in_the_log = bool(step.fact.logged) and step.fact.logged[-1].anyway == step.placing.anyway
    return step.placing.anyway is not None and not is_in_the_log


@terms.fitted(Lay, "holds a value that they passed on", guess=3.0)
def contradicts_a_pass(step: Lay) -> bool:
    return any((step.play.player, value) in step.before.lacks for value in step.placing.tile)


# Where it lies


@terms.fitted(Lay, "gap to its end", guess=0.3)
def gap_to_its_end(step: Lay) -> float:
    return step.placing.gap


@terms.fitted(Lay, "lies nearer another tile", guess=2.5)
def further_than_the_nearest(step: Lay) -> float:
    further = step.placing.further
    return further**2 + max(0.0, further - WIDTHS.jitter)


@terms.fitted(Lay, "another tile lies between", guess=3.5)
def is_held_off(step: Lay) -> bool:
    return step.placing.is_held_off


@terms.policy(Lay, "lies across another tile", weight=2.5)
def lies_across_a_play(step: Lay) -> bool:
    """As a stray it costs nothing. But the other tile may have been pushed on, and the next one will tell."""
    return step.track.clues.lies_across_a_play


@terms.policy(Lay, "lies across another tile, and no arm brought it", weight=2.5)
def lies_across_a_play_with_no_arm(step: Lay) -> bool:
    return step.track.clues.lies_across_a_play and not step.track.clues.arm


@terms.policy(Lay, "has left the table", weight=8.0)
def has_vanished(step: Lay) -> bool:
    """Cheaper than a stray, so a tile that has gone still stands if another was laid on it."""
    return step.track.clues.is_gone


@terms.policy(Lay, "was never seen", weight=5.0)
def is_deduced(step: Lay) -> bool:
    return step.track.clues.is_unseen


@terms.policy(Lay, "was never seen, and the round may be over", weight=14.0)
def is_deduced_after_a_last_tile(step: Lay) -> bool:
    """The tile beyond the gap may be somebody's hand, so it takes a second one to bear this out."""
    return step.track.clues.is_unseen and not all(step.before.game.hand_sizes.values())


# A track that is no play


@terms.policy(Stray, "taken back after play had gone on", weight=4.0)
def plays_before_a_takeback(step: Stray) -> int:
    """It never costs more than `has_vanished`. Where the two are equal, the turns decide."""
    clues = step.fact.track.clues
    return min(clues.plays_outlasted, _PLAYS_THAT_SEAL_A_TILE) if clues.is_gone else 0


@terms.policy(Stray, "a gap of just one tile is empty", weight=2.5)
def leaves_a_gap(step: Stray) -> bool:
    return step.fact.track.clues.is_unseen


@terms.policy(Stray, "lies beside the layout and is no play", weight=14.0)
def is_a_stray_among_others(step: Stray) -> bool:
    """Dearer than any plausible play."""
    return step.fact.track.is_plainly_there and not step.fact.is_lone and not _has_a_twin(step)


@terms.policy(Stray, "reads the same as another tile, and is no play", weight=8.0)
def is_a_stray_twin(step: Stray) -> bool:
    """Cheaper than other strays, so that the search keeps both twins until later tiles tell which is real."""
    return step.fact.track.is_plainly_there and not step.fact.is_lone and _has_a_twin(step)


@terms.policy(Stray, "lies alone and is no play", weight=4.0)
def clearness_of_a_lone_stray(step: Stray) -> float:
    track = step.fact.track
    return track.reading.confidence if track.is_plainly_there and step.fact.is_lone else 0.0


def _has_a_twin(step: Stray) -> bool:
    return step.fact.suspicion is not None and step.fact.suspicion.has_a_twin


# A tile that touches no other


@terms.policy(Lay, "first tile with nothing to bear it out", weight=5.0)
def is_an_unproven_first_tile(step: Lay) -> bool:
    track = step.track
    if step.placing.on is not None or track.testimony.is_certain:
        return False
    opens_by_an_arm = bool(track.clues.arm) and not step.before.game.table
    is_clear = track.reading.confidence >= (CHANCES.legible if opens_by_an_arm else CHANCES.clear)
    return track.clues.was_tried or (step.fact.is_lone and not is_clear)


@terms.fitted(Lay, "line begun out of turn", guess=5.0)
def begins_a_line_out_of_turn(step: Lay) -> bool:
    """Such a line counts only once a second tile is laid on it, unless its arm shows whose it is."""
    begins_a_line = step.placing.on is None and bool(step.before.game.table)
    if not (begins_a_line and step.missed_turns) or step.fact.logged:
        return False
    on_turn = str(step.missed_turns[0].player)
    return not step.before.seats.tell_apart(str(step.play.player), on_turn, step.track.clues.arm)


@terms.policy(Lay, "a higher tile could open", weight=1e-4)
def lowness_of_a_first_tile(step: Lay) -> float:
    """Only breaks ties: of tiles that came together, the highest double opens."""
    tile = step.placing.tile
    rank = tile.pips + (_DOUBLE_OUTRANKS if tile.is_double else 0)
    return 2 * _DOUBLE_OUTRANKS - rank if step.placing.on is None else 0


# Who laid it


@terms.fitted(Lay, "seat of the arm", guess=1.0)
def surprise_of_arm(step: Lay) -> float:
    """Negative for an arm from the player's own seat."""
    player = step.play.player
    return step.before.seats.cost(player, step.track.clues.arm) if player else 0.0


@terms.policy(ChangedPlaces, "people changed places", weight=7.0)
def people_changed_places(step: ChangedPlaces) -> bool:
    return not step.fact.camera_may_have_moved


@terms.policy(ChangedPlaces, "the camera was moved", weight=1.0)
def camera_was_moved(step: ChangedPlaces) -> bool:
    return step.fact.camera_may_have_moved


@terms.fitted(Lay, "laid after somebody's last tile", guess=4.0)
def round_should_be_over(step: Lay) -> bool:
    game = step.before.game
    return game.traits.drawing is Drawing.NEVER and not all(game.hand_sizes.values())


# When it came


@terms.fitted(Lay, "seen before the tile that it follows, which may have lain unread", guess=0.5)
def follows_a_tile_read_later(step: Lay) -> bool:
    previous = step.before.last_tile
    if previous is None or follows_a_tile_laid_later(step):
        return False
    return previous.track.clues.came_at - step.track.clues.came_at > SECONDS.same_moment


@terms.fitted(Lay, "came well before the tile that it follows", guess=2.0)
def follows_a_tile_laid_later(step: Lay) -> bool:
    previous = step.before.last_tile
    if previous is None:
        return False
    earliest = previous.track.clues.came_at if previous.may_date_from is None else previous.may_date_from
    return earliest - step.track.clues.came_at > SECONDS.at_once
