"""Chooses what to read of each frame.

The changes that have come to rest are cut into patches, and each patch gets an urgency. What may be a play is
read at once. The rest is put off and then read in batches, so a misjudged tile is late and never lost.
"""

import math
from collections.abc import Sequence
from itertools import compress

import numpy as np

from vision.reading.pose import Array
from vision.watching.masks import Footprints, at_least, is_empty, mask_of, widened, without
from vision.watching.patches import Patch, patches_of
from vision.watching.scene import Scene
from vision.watching.scheduling.knowledge import Knowledge
from vision.watching.scheduling.orders import Order, Plan, Urgency
from vision.watching.scheduling.thresholds import SCHEDULE
from vision.watching.scheduling.urgency import has_rested, urgency_of

_PAUSES = {Urgency.UNLIKELY: SCHEDULE.pause_when_unlikely, Urgency.IN_THE_OPEN: SCHEDULE.pause_in_the_open}
_PAUSES_IN_A_SWEEP = _PAUSES | {
    Urgency.AMONG_TILES: SCHEDULE.pause_in_a_sweep,
    Urgency.BY_THE_LAYOUT: SCHEDULE.pause_in_a_sweep,
}


class Scheduler:
    """For the frames of one scene."""

    def __init__(self, scene: Scene) -> None:
        self._doubted = np.zeros(scene.cell_plane.shape, np.uint8)  # cells that await a second look
        self._unlikely = np.zeros_like(self._doubted)  # cells that are put off until the next batch
        self._due_at = dict.fromkeys(Urgency, -math.inf)  # when the pause of each ends
        self._has_read = False

    def doubt(self, cells: Array) -> None:
        """These cells may hold a tile that was overlooked, so their next reading is a second look."""
        self._doubted = self._doubted | cells

    def plan(self, knowledge: Knowledge) -> Plan:
        """What to read of this frame, if anything."""
        scene = knowledge.scene
        ready = self._ready(knowledge)
        if is_empty(ready):
            return Plan(ready)
        wanted = ready & (knowledge.faces | knowledge.may_hold_a_tile)
        patches: dict[Urgency, list[Patch]] = {urgency: [] for urgency in Urgency}
        # People at rest are patches of their own, so that a tile beside one is not read with a whole arm.
        people = without(knowledge.around_people, knowledge.near_a_tile)
        for part in (without(wanted, people), wanted & people):
            for patch in patches_of(part, scene, SCHEDULE.between_marks):
                patches[urgency_of(patch, knowledge, self._doubted)].append(patch)
        urgency, chosen = self._choose(patches, knowledge)

        cells = _union(chosen, ready)
        self._unlikely |= without(_union(patches[Urgency.UNLIKELY], ready), cells)
        # The whole of a region is searched, so what lies at rest beside the change is read with it.
        beside = without(widened(cells, scene.cells(SCHEDULE.around_a_mark)), knowledge.in_passing)
        put_off = without(wanted, cells)
        done = without(ready | beside, put_off)
        self._doubted = without(self._doubted, done)
        if not chosen:
            return Plan(done)
        regions = [patch.region for patch in chosen]
        return Plan(done, Order(scene, knowledge.changes, knowledge.around_people, cells, regions, urgency))

    def _ready(self, knowledge: Knowledge) -> Array:
        """The changed cells that are at rest, and whose turn may have come."""
        scene = knowledge.scene
        # What was judged before is judged afresh once something has passed over it.
        self._doubted = without(self._doubted, knowledge.in_passing)
        self._unlikely = without(self._unlikely, knowledge.in_passing | self._doubted)
        if knowledge.is_a_sweep:  # A heap of backs would take a second look every time.
            self._doubted = without(self._doubted, knowledge.near_a_tile)
        if scene.time >= self._due_at[Urgency.UNLIKELY]:
            long_at_rest = at_least(knowledge.changes.rest, SCHEDULE.rest_when_unlikely)
            self._unlikely = without(self._unlikely, long_at_rest)
        ready = without(knowledge.changes.changed, knowledge.in_passing | self._unlikely)
        if is_empty(ready):
            return ready
        # Changes away from the tiles are left alone between their readings, which saves judging them.
        may_be_read = widened(knowledge.near_a_tile, scene.cells(SCHEDULE.by_the_layout)) | self._doubted
        if knowledge.table_is_empty:
            may_be_read |= knowledge.open_table
        if scene.time >= self._due_at[Urgency.IN_THE_OPEN]:
            long_at_rest = at_least(knowledge.changes.rest, SCHEDULE.rest_in_the_open) & ready
            may_be_read |= (
                widened(long_at_rest, scene.cells(SCHEDULE.by_the_layout)) | knowledge.changes.must_read
            )
        ready &= may_be_read
        if is_empty(ready):
            return ready
        # A known tile is read whole or not at all.
        seen = [track.pose for track in knowledge.tracks if track.seen]
        partly_hidden = compress(seen, Footprints(seen, scene.cell_plane).touch(knowledge.in_passing))
        return without(
            ready, mask_of((pose.grown(SCHEDULE.around_a_face) for pose in partly_hidden), scene.cell_plane)
        )

    def _choose(
        self, patches: dict[Urgency, list[Patch]], knowledge: Knowledge
    ) -> tuple[Urgency, list[Patch]]:
        """Patches of the highest urgency that is due, as far as one frame's work goes."""
        time = knowledge.scene.time
        if not self._has_read:  # The first reading takes in the whole table, to report it whole.
            self._has_read = any(patches.values())
            return Urgency.IN_THE_OPEN, [patch for some in patches.values() for patch in some]
        for urgency in sorted(Urgency, reverse=True):
            due = [patch for patch in patches[urgency] if has_rested(patch, urgency, knowledge)]
            if urgency is Urgency.SECOND_LOOK and time < self._due_at[Urgency.IN_THE_OPEN]:
                # Away from the tiles it can wait a moment, by when a blur or a glint may have passed.
                due = [patch for patch in due if patch.touches(knowledge.near_a_tile)]
            is_unlikely = urgency is Urgency.UNLIKELY
            if time < self._due_at[urgency] or not due:
                continue
            chosen = _innermost(due, SCHEDULE.most_unlikely_area if is_unlikely else SCHEDULE.most_area)
            none_is_left = len(chosen) == len(due)
            if is_unlikely or none_is_left:
                pauses = _PAUSES_IN_A_SWEEP if knowledge.is_a_sweep else _PAUSES
                self._due_at[urgency] = time + pauses.get(urgency, 0)
            return urgency, chosen
        return Urgency.UNLIKELY, []


def _innermost(patches: Sequence[Patch], most_area: float) -> list[Patch]:
    """Those nearest the middle of the table, until their regions add up to so many square widths."""
    chosen: list[Patch] = []
    for patch in sorted(patches, key=lambda patch: abs(patch.middle)):
        if sum(each.region_area for each in chosen) < most_area:
            chosen.append(patch)
    return chosen


def _union(patches: Sequence[Patch], like: Array) -> Array:
    """The cells of all these patches, in a mask of the shape of `like`."""
    union = np.zeros_like(like)
    for patch in patches:
        union[patch.box] |= patch.cells
    return union
