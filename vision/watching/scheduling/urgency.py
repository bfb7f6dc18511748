"""Judges a changed patch without reading it: what it may be, and whether it has rested long enough."""

import cv2

from vision.reading.pose import Array
from vision.watching.masks import at_least, without
from vision.watching.patches import Patch
from vision.watching.scheduling.knowledge import Knowledge
from vision.watching.scheduling.orders import Urgency
from vision.watching.scheduling.thresholds import SCHEDULE

_RESTS = {
    Urgency.UNLIKELY: SCHEDULE.rest_when_unlikely,
    Urgency.IN_THE_OPEN: SCHEDULE.rest_in_the_open,
    Urgency.AMONG_TILES: SCHEDULE.rest_among_tiles,
}


def urgency_of(patch: Patch, knowledge: Knowledge, doubted: Array) -> Urgency:
    """`doubted` masks the cells in which an earlier reading may have overlooked a tile."""
    if patch.touches(doubted):
        return Urgency.SECOND_LOOK
    free = cv2.bitwise_not(knowledge.occupied)
    # Little of a far tile may show as a change, so by the layout the colour around the change counts.
    is_by_the_layout = patch.touches(free & knowledge.near_a_tile)
    if is_by_the_layout and _may_be_a_tile(patch.grown(SCHEDULE.around_a_mark), free, knowledge.colour):
        return Urgency.BY_THE_LAYOUT
    if patch.touches(knowledge.faces) or patch.touches(knowledge.near_a_tile & knowledge.changes.must_read):
        return Urgency.AMONG_TILES
    # A far hand may be missed, or come to rest close by. One tile is too small to be costly.
    clear = without(free, knowledge.around_people) if patch.is_tile_sized else knowledge.open_table
    if not _may_be_a_tile(patch, clear, knowledge.colour):
        return Urgency.UNLIKELY
    if knowledge.table_is_empty and patch.is_tile_sized and not patch.touches(knowledge.shaded_by_people):
        return Urgency.OPENER
    return Urgency.IN_THE_OPEN


def _may_be_a_tile(patch: Patch, within: Array, colour: Array | None) -> bool:
    """Whether enough of the patch has the set's colour. Until a tile has been read, any colour may be it."""
    if colour is None:
        return patch.span(within) >= SCHEDULE.least_span
    return patch.area_of_colour(colour, within) >= SCHEDULE.least_coloured


def has_rested(patch: Patch, urgency: Urgency, knowledge: Knowledge) -> bool:
    """Whether some of the patch has been at rest for as long as its kind must be, to be worth reading."""
    changes = knowledge.changes
    if patch.touches(changes.must_read):
        return True
    least_rest = _RESTS.get(urgency, 0)
    # The next play may bury a pile's top before the hand is clear of it.
    may_be_half_hidden = not knowledge.is_a_pile and patch.touches(knowledge.beside_passing)
    if may_be_half_hidden:
        least_rest = max(least_rest, SCHEDULE.rest_beside_a_hand)
    return patch.touches(at_least(changes.rest, least_rest))
