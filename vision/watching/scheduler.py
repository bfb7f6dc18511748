"""Decides what is read and when. A reading costs several frames' work, and most changes are people.

The changes that have come to rest are cut into patches, and each patch gets an urgency. What may be a play is
read at once. The rest is put off and then read in batches, so a misjudged tile is late and never lost.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from itertools import compress

import cv2
import numpy as np

from vision.reading.detector import Region
from vision.reading.pose import Array
from vision.watching.changes import Changes
from vision.watching.masks import Footprints, at_least, grown, is_empty, mask_of, without
from vision.watching.patches import Patch, patches_of
from vision.watching.scene import Scene
from vision.watching.view import Track, Visibility


@dataclass(frozen=True)
class ScheduleThresholds:
    around_a_person: float = 0.5  # widths by which the mask of people may fall short of their outline
    shadow_of_a_person: float = 1.2  # widths from that mask in which the table changes as they move
    resting_person: float = 1.1  # seconds after which a still person is read too: it may have been a tile
    faintest_mark: float = 10  # log levels over three pixels, at a pale pip or a pale tile's edge
    around_a_mark: float = 0.5  # widths; no part of a face is farther from a pip, a divider or an edge
    between_marks: float = 0.8  # widths from each of two changes, at which they are read as one
    around_a_face: float = 0.35  # widths in which a tile's side and its shadow lie
    least_span: float = 0.1  # square widths that the marks of a tile span, while a width is only a guess
    least_coloured: float = 0.3  # square widths of a new tile that plainly have the set's colour
    by_the_layout: float = 1.5  # widths from a known tile within which the next is laid
    rest_among_tiles: float = 0.55  # seconds before a reading; a jolt or a hand's shadow is over sooner
    rest_in_the_open: float = 0.35  # the same; a hand that turns round is still for less
    rest_beside_a_hand: float = 0.75  # the same; a hand that lays a tile mostly lets go of it sooner
    rest_when_unlikely: float = 1.5  # the same; a hand that waits is seldom still for longer
    pause_in_the_open: float = 0.55  # seconds between readings away from the layout; a shown hand lies longer
    pause_in_a_sweep: float = 0.75  # seconds between readings of a layout that is being swept up
    gone_in_a_sweep: int = 3  # tiles that have just left; a play that is taken back is one
    sweep_lasts: float = 4  # seconds for which a tile that left counts towards those
    pause_when_unlikely: float = 3  # seconds between readings of what is seldom a tile
    most_area: float = 200  # square widths after which further patches wait, to bound a frame's work
    most_unlikely_area: float = 40  # the same for what is seldom a tile


SCHEDULE = ScheduleThresholds()


class Urgency(IntEnum):
    UNLIKELY = 0  # somebody, or a thing of another colour than the tiles
    IN_THE_OPEN = 1  # a shown hand, but mostly a rack
    OPENER = 2  # a thing of a tile's size on an empty table
    AMONG_TILES = 3  # a tile that was nudged or swapped, but mostly a shadow or a fingertip
    SECOND_LOOK = 4  # where the last reading left something unexplained
    BY_THE_LAYOUT = 5  # most likely a play


_PAUSES = {Urgency.UNLIKELY: SCHEDULE.pause_when_unlikely, Urgency.IN_THE_OPEN: SCHEDULE.pause_in_the_open}
_PAUSES_IN_A_SWEEP = _PAUSES | {
    Urgency.AMONG_TILES: SCHEDULE.pause_in_a_sweep,
    Urgency.BY_THE_LAYOUT: SCHEDULE.pause_in_a_sweep,
}
_RESTS = {
    Urgency.UNLIKELY: SCHEDULE.rest_when_unlikely,
    Urgency.IN_THE_OPEN: SCHEDULE.rest_in_the_open,
    Urgency.AMONG_TILES: SCHEDULE.rest_among_tiles,
}


@dataclass(frozen=True)
class Knowledge:
    """What is known of a frame before it is read.

    `people` masks what people cover, and `touched` where their hands have lately been. `colour` is that of
    the set in the scene's light, once a tile was read.
    """

    scene: Scene
    changes: Changes
    people: Array
    touched: Array
    tracks: Sequence[Track]
    colour: Array | None
    is_a_pile: bool
    is_a_row: bool

    @cached_property
    def around_people(self) -> Array:
        return grown(self.people, self.scene.cells(SCHEDULE.around_a_person))

    @cached_property
    def shaded_by_people(self) -> Array:
        return grown(self.people, self.scene.cells(SCHEDULE.shadow_of_a_person))

    @cached_property
    def open_table(self) -> Array:
        """Where a tile may have been laid and left. Other changes are mostly the edges of people."""
        left_by_a_hand = without(self.touched, self.shaded_by_people)
        return without(left_by_a_hand | self.changes.unread, self.faces)

    @cached_property
    def in_passing(self) -> Array:
        """What moves, and people who have not been still for long."""
        is_resting = at_least(self.changes.rest, SCHEDULE.resting_person)
        return np.asarray(self.changes.moving | without(self.around_people, is_resting))

    @cached_property
    def beside_passing(self) -> Array:
        """The cells that adjoin what is in passing."""
        return grown(self.in_passing, 1)

    @cached_property
    def faces(self) -> Array:
        """The tiles that are seen, with their sides."""
        seen = (track.pose.grown(SCHEDULE.around_a_face) for track in self.tracks if track.seen)
        return mask_of(seen, self.scene.cell_plane)

    @property
    def table_is_empty(self) -> bool:
        return not any(track.seen for track in self.tracks)

    @property
    def is_a_sweep(self) -> bool:
        """Whether the tiles are being swept up. All the table changes then, and no play is made."""
        if self.is_a_pile or self.is_a_row:  # There, tiles go at every move.
            return False
        gone = [track for track in self.tracks if track.visibility is Visibility.GONE]
        just_gone = [track for track in gone if self.scene.time - track.changed < SCHEDULE.sweep_lasts]
        return len(just_gone) >= SCHEDULE.gone_in_a_sweep

    def with_changes(self, changes: Changes) -> "Knowledge":
        return self if changes is self.changes else replace(self, changes=changes)

    def hiding_places(self) -> Array:
        """Where hands have been, and a tile would hardly show: on a pile, or a table as bright as the set."""
        places = self.touched
        if self.colour is not None:
            like_the_set = self.scene.bare_sketch.as_bright_as(self.colour)
            places = places & (like_the_set | self.near_a_tile if self.is_a_pile else like_the_set)
        if is_empty(places):
            return places
        return without(places, self.shaded_by_people)

    @property
    def taken(self) -> Array:
        """Where no new tile can lie."""
        return np.zeros_like(self.people) if self.is_a_pile else self.faces

    @cached_property
    def near_a_tile(self) -> Array:
        covered = (track.pose for track in self.tracks if track.visibility is Visibility.COVERED)
        tiles = self.faces | mask_of(covered, self.scene.cell_plane)
        return grown(tiles, self.scene.cells(SCHEDULE.by_the_layout))


@dataclass(frozen=True)
class Order:
    """What to read of one frame: the `cells` that changed, and `regions` of the frame's pixels around them.

    `people` masks what people cover. With no `regions` the whole frame is read, as a photo is.
    """

    scene: Scene
    changes: Changes
    people: Array
    cells: Array
    regions: Sequence[Region] = ()
    urgency: Urgency = Urgency.BY_THE_LAYOUT

    @property
    def is_a_photo(self) -> bool:
        return not self.regions

    @property
    def is_second_look(self) -> bool:
        return self.urgency is Urgency.SECOND_LOOK


@dataclass(frozen=True)
class Plan:
    """`done` masks the cells that need no more attention, once the `order`, if any, has been read."""

    done: Array
    order: Order | None = None


class Scheduler:
    """For the frames of one scene."""

    def __init__(self, scene: Scene) -> None:
        self._doubted = np.zeros(scene.cell_plane.shape, np.uint8)
        self._unlikely = np.zeros_like(self._doubted)
        self._due_at = dict.fromkeys(Urgency, -math.inf)
        self._has_read = False

    def doubt(self, cells: Array) -> None:
        """These cells may hold a tile that was overlooked, so their next reading is a second look."""
        self._doubted = self._doubted | cells

    def plan(self, known: Knowledge) -> Plan:
        scene = known.scene
        ready = self._ready(known)
        if is_empty(ready):
            return Plan(ready)
        wanted = ready & (known.faces | _things(known))
        patches: dict[Urgency, list[Patch]] = {urgency: [] for urgency in Urgency}
        # People at rest are patches of their own, so that a tile beside one is not read with a whole arm.
        people = without(known.around_people, known.near_a_tile)
        for part in (without(wanted, people), wanted & people):
            for patch in patches_of(part, scene, SCHEDULE.between_marks):
                patches[self._urgency(patch, known)].append(patch)
        urgency, chosen = self._choose(patches, known)

        cells = _union(chosen, ready)
        self._unlikely |= without(_union(patches[Urgency.UNLIKELY], ready), cells)
        # The whole of a region is searched, so what lies at rest beside the change is read with it.
        beside = without(grown(cells, scene.cells(SCHEDULE.around_a_mark)), known.in_passing)
        done = without(ready | beside, without(wanted, cells))
        self._doubted = without(self._doubted, done)
        if not chosen:
            return Plan(done)
        regions = [patch.region for patch in chosen]
        return Plan(done, Order(scene, known.changes, known.around_people, cells, regions, urgency))

    def _ready(self, known: Knowledge) -> Array:
        """The changed cells that are at rest, and whose turn may have come."""
        scene = known.scene
        # What was judged before is judged afresh once something has passed over it.
        self._doubted = without(self._doubted, known.in_passing)
        self._unlikely = without(self._unlikely, known.in_passing | self._doubted)
        if known.is_a_sweep:  # A heap of backs would take a second look every time.
            self._doubted = without(self._doubted, known.near_a_tile)
        if scene.time >= self._due_at[Urgency.UNLIKELY]:
            has_rested = at_least(known.changes.rest, SCHEDULE.rest_when_unlikely)
            self._unlikely = without(self._unlikely, has_rested)
        ready = without(known.changes.changed, known.in_passing | self._unlikely)
        if is_empty(ready):
            return ready
        may_be_read = grown(known.near_a_tile, scene.cells(SCHEDULE.by_the_layout)) | self._doubted
        if known.table_is_empty:
            may_be_read |= known.open_table
        if scene.time >= self._due_at[Urgency.IN_THE_OPEN]:
            has_rested = at_least(known.changes.rest, SCHEDULE.rest_in_the_open) & ready
            may_be_read |= grown(has_rested, scene.cells(SCHEDULE.by_the_layout)) | known.changes.unread
        ready &= may_be_read
        if is_empty(ready):
            return ready
        # A known tile is read whole or not at all.
        seen = [track.pose for track in known.tracks if track.seen]
        touched = compress(seen, Footprints(seen, scene.cell_plane).touch(known.in_passing))
        return without(
            ready, mask_of((pose.grown(SCHEDULE.around_a_face) for pose in touched), scene.cell_plane)
        )

    def _urgency(self, patch: Patch, known: Knowledge) -> Urgency:
        if patch.touches(self._doubted):
            return Urgency.SECOND_LOOK
        free = cv2.bitwise_not(known.taken)
        # Little of a far tile may show as a change, so by the layout the colour around the change counts.
        is_by_the_layout = patch.touches(free & known.near_a_tile)
        if is_by_the_layout and _may_be_a_tile(patch.grown(SCHEDULE.around_a_mark), free, known.colour):
            return Urgency.BY_THE_LAYOUT
        if patch.touches(known.faces) or patch.touches(known.near_a_tile & known.changes.unread):
            return Urgency.AMONG_TILES
        # A far hand may be missed, or come to rest close by. One tile is too small to be costly.
        clear = without(free, known.around_people) if patch.is_tile_sized else known.open_table
        if not _may_be_a_tile(patch, clear, known.colour):
            return Urgency.UNLIKELY
        if known.table_is_empty and patch.is_tile_sized and not patch.touches(known.shaded_by_people):
            return Urgency.OPENER
        return Urgency.IN_THE_OPEN

    def _choose(self, patches: dict[Urgency, list[Patch]], known: Knowledge) -> tuple[Urgency, list[Patch]]:
        """Patches of the highest urgency that is due, as far as one frame's work goes."""
        time = known.scene.time
        if not self._has_read:  # The first reading takes in the whole table, to report it whole.
            self._has_read = any(patches.values())
            return Urgency.IN_THE_OPEN, [patch for some in patches.values() for patch in some]
        for urgency in sorted(Urgency, reverse=True):
            due = [patch for patch in patches[urgency] if _has_rested(patch, urgency, known)]
            if urgency is Urgency.SECOND_LOOK and time < self._due_at[Urgency.IN_THE_OPEN]:
                # Away from the tiles it can wait a moment, by when a blur or a glint may have passed.
                due = [patch for patch in due if patch.touches(known.near_a_tile)]
            is_unlikely = urgency is Urgency.UNLIKELY
            if time < self._due_at[urgency] or not due:
                continue
            chosen = _innermost(due, SCHEDULE.most_unlikely_area if is_unlikely else SCHEDULE.most_area)
            if is_unlikely or len(chosen) == len(due):
                self._due_at[urgency] = time + (_PAUSES_IN_A_SWEEP if known.is_a_sweep else _PAUSES).get(
                    urgency, 0
                )
            return urgency, chosen
        return Urgency.UNLIKELY, []


def _things(known: Knowledge) -> Array:
    """What is unlike the bare table and has sharp marks, as any tile has."""
    scene = known.scene
    changes = known.changes
    strange: Array = scene.sketch.unlike(scene.bare_sketch, changes.faintest) | changes.unread
    # A tile that lay there from the first frame is in the picture of the bare table too.
    strange |= mask_of((track.pose for track in known.tracks if not track.seen), scene.cell_plane)
    marks = cv2.bitwise_and(scene.sketch.marks(SCHEDULE.faintest_mark), strange)
    marked = cv2.bitwise_and(strange, grown(marks, scene.cells(SCHEDULE.around_a_mark)))
    return cv2.bitwise_or(marked, changes.faint)


def _may_be_a_tile(patch: Patch, within: Array, colour: Array | None) -> bool:
    """Whether enough of the patch has the set's colour. Until a tile has been read, any colour may be it."""
    if colour is None:
        return patch.span(within) >= SCHEDULE.least_span
    return patch.area_of_colour(colour, within) >= SCHEDULE.least_coloured


def _has_rested(patch: Patch, urgency: Urgency, known: Knowledge) -> bool:
    """Whether some of the patch has been still for as long as its kind must be, to be worth reading."""
    changes = known.changes
    if patch.touches(changes.unread):
        return True
    least_rest = _RESTS.get(urgency, 0)
    # The next play may bury a pile's top before the hand is clear of it.
    may_be_half_hidden = not known.is_a_pile and patch.touches(known.beside_passing)
    if may_be_half_hidden:
        least_rest = max(least_rest, SCHEDULE.rest_beside_a_hand)
    return patch.touches(at_least(changes.rest, least_rest))


def _innermost(patches: Sequence[Patch], most_area: float) -> list[Patch]:
    """Those nearest the middle of the table, until their regions add up to so many square widths."""
    chosen: list[Patch] = []
    for patch in sorted(patches, key=lambda patch: abs(patch.middle)):
        if sum(each.region_area for each in chosen) < most_area:
            chosen.append(patch)
    return chosen


def _union(patches: Sequence[Patch], like: Array) -> Array:
    union = np.zeros_like(like)
    for patch in patches:
        union[patch.box] |= patch.cells
    return union
