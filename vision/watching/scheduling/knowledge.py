"""What is known of a frame before it is read, as masks of the scene's cells."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from vision.reading.pose import Array
from vision.watching.changes import Changes
from vision.watching.masks import at_least, is_empty, mask_of, widened, without
from vision.watching.scene import Scene
from vision.watching.scheduling.thresholds import SCHEDULE
from vision.watching.view import Track, Visibility


@dataclass(frozen=True)
class Knowledge:
    """`people` masks what people cover, and `touched` where their hands have lately been.

    `colour` is that of the set in the scene's light, once a tile was read.
    """

    scene: Scene
    changes: Changes
    people: Array
    touched: Array
    tracks: Sequence[Track]
    colour: Array | None
    is_a_pile: bool
    is_a_row: bool

    def with_changes(self, changes: Changes) -> "Knowledge":
        """The same with newer changes. If they are the old ones, the masks already worked out are kept."""
        return self if changes is self.changes else replace(self, changes=changes)

    # People

    @cached_property
    def around_people(self) -> Array:
        """People, to their very outline."""
        return widened(self.people, self.scene.cells(SCHEDULE.around_a_person))

    @cached_property
    def shaded_by_people(self) -> Array:
        """People, and the table close to them."""
        return widened(self.people, self.scene.cells(SCHEDULE.shadow_of_a_person))

    @cached_property
    def in_passing(self) -> Array:
        """What moves, and people who have not been at rest for long."""
        is_resting = at_least(self.changes.rest, SCHEDULE.resting_person)
        return np.asarray(self.changes.moving | without(self.around_people, is_resting))

    @cached_property
    def beside_passing(self) -> Array:
        """The cells that adjoin what is in passing."""
        return widened(self.in_passing, 1)

    # Known tiles

    @cached_property
    def faces(self) -> Array:
        """The tiles that are seen, with their sides."""
        seen = (track.pose.grown(SCHEDULE.around_a_face) for track in self.tracks if track.seen)
        return mask_of(seen, self.scene.cell_plane)

    @property
    def occupied(self) -> Array:
        """Where no new tile can lie."""
        return np.zeros_like(self.people) if self.is_a_pile else self.faces

    @cached_property
    def near_a_tile(self) -> Array:
        """The tiles that are seen or covered, and the table around them on which the next would lie."""
        covered = (track.pose for track in self.tracks if track.visibility is Visibility.COVERED)
        tiles = self.faces | mask_of(covered, self.scene.cell_plane)
        return widened(tiles, self.scene.cells(SCHEDULE.by_the_layout))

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

    # Where a new tile may be

    @cached_property
    def open_table(self) -> Array:
        """Where a tile may have been laid and left. Other changes are mostly the edges of people."""
        left_by_a_hand = without(self.touched, self.shaded_by_people)
        return without(left_by_a_hand | self.changes.must_read, self.faces)

    @property
    def hiding_places(self) -> Array:
        """Where hands have been, and a tile would hardly show: on a pile, or a table as bright as the set."""
        places = self.touched
        if self.colour is not None:
            like_the_set = self.scene.bare_sketch.as_bright_as(self.colour)
            if self.is_a_pile:
                like_the_set = like_the_set | self.near_a_tile
            places = places & like_the_set
        if is_empty(places):
            return places
        return without(places, self.shaded_by_people)

    @property
    def may_hold_a_tile(self) -> Array:
        """What is unlike the bare table and has sharp marks, as any tile has, and what changed faintly."""
        scene = self.scene
        changes = self.changes
        not_bare: Array = scene.sketch.unlike(scene.bare_sketch, changes.faintest) | changes.must_read
        # A tile that lay there from the first frame is in the picture of the bare table too.
        not_bare |= mask_of((track.pose for track in self.tracks if not track.seen), scene.cell_plane)
        marks = cv2.bitwise_and(scene.sketch.marks(SCHEDULE.faintest_mark), not_bare)
        marked = cv2.bitwise_and(not_bare, widened(marks, scene.cells(SCHEDULE.around_a_mark)))
        return cv2.bitwise_or(marked, changes.faint)
