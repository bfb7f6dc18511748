"""Carries out the scheduler's orders: `prepare` an inspection, `read` it, and `conclude` what it changes."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from vision.reading.conclusion import SURE
from vision.reading.pose import Array, Pose
from vision.reading.reader import Reader
from vision.reading.results import Look, Reading
from vision.watching.masks import mask_of
from vision.watching.scheduling import Order
from vision.watching.tiles.belief import Believed, believed
from vision.watching.tiles.blanks import DOUBLE_BLANK, with_blank_in_row, with_known_blank
from vision.watching.tiles.colours import is_part_of_the_table, shows
from vision.watching.tiles.inspection import Inspection, inspection_for, read
from vision.watching.tiles.second_look import cells_beside_loners, doubted_cells, unread_places
from vision.watching.tiles.thresholds import READING
from vision.watching.tiles.tracks import Found, LiveTrack, Tracks


@dataclass(frozen=True)
class Report:
    """What a reading tells the other stages."""

    measured: Sequence[Pose]  # of the sure tiles, in the frame's pixels, to fit the plane to
    unsettled: Array  # the cells to read again
    doubted: Array  # the cells that deserve a second look
    unread: Sequence[complex]  # the places of what a second look could not read either


@dataclass(frozen=True)
class _Absorbed:
    """What a reading did to the tracks."""

    read: Sequence[LiveTrack]  # new or old
    older: Sequence[LiveTrack]  # all those that there were before it
    maybe_pushed: Sequence[LiveTrack]  # since a neighbour has moved
    backs: Sequence[Pose]  # on the table; they get no tracks


class Inspector:
    """Changes the `tracks` by what the `reader` finds, and learns the look of the set on the way."""

    def __init__(self, reader: Reader, tracks: Tracks) -> None:
        self.look = Look()  # of the set, by its latest clear tiles
        self._reader = reader
        self._tracks = tracks
        self._sizes_tried_at = -math.inf

    def prepare(self, order: Order, *, knows_the_size: bool) -> Inspection:
        if not knows_the_size or order.is_a_photo:  # A photo may be taken from anywhere.
            return inspection_for(order, self._tracks, None)
        if self._may_be_another_set(order):
            self._sizes_tried_at = order.scene.time
            return inspection_for(order, self._tracks, None)
        return inspection_for(order, self._tracks, self.look)

    def read(self, inspection: Inspection) -> Reading:
        """The step that takes the time. It alone may run on another thread."""
        return read(self._reader, inspection)

    def conclude(self, inspection: Inspection, reading: Reading) -> Report:
        """Change the tracks by what was read, and say what follows for the other stages."""
        reading = self._with_blanks(reading, inspection)
        tiles = believed(reading, inspection, knows_the_set=bool(self.look.tones))
        absorbed = self._absorb(tiles, reading, inspection)
        report = self._report(absorbed, tiles, reading, inspection.order)
        if report.measured:
            self._learn_the_look(reading, inspection)
        return report

    def _absorb(self, tiles: Believed, reading: Reading, inspection: Inspection) -> _Absorbed:
        order = inspection.order
        plane = order.scene.frame_plane
        found = Found(
            scene=order.scene,
            people=order.people,
            faces=[replace(tile, pose=plane.on_table(tile.pose)) for tile in tiles.at_rest],
            backs=[plane.on_table(back) for back in reading.backs],
            sought=inspection.sought,
            stirred=inspection.stirred,
        )
        before = list(self._tracks.all)
        lay_at = {live: live.pose for live in self._tracks.seen() if live.is_reported}
        tracks_read = self._tracks.absorb(found)
        self._tracks.admit_new_tracks(order.scene.time, is_a_photo=order.is_a_photo)
        return _Absorbed(
            read=tracks_read, older=before, maybe_pushed=self._maybe_pushed(lay_at), backs=found.backs
        )

    def _report(self, absorbed: _Absorbed, tiles: Believed, reading: Reading, order: Order) -> Report:
        plane = order.scene.frame_plane
        # What was moving in that frame was not taken as read, and could move back without showing.
        moving = self._tracks.touching(order.changes.moving, order.scene.cell_plane)
        unsettled = [live.pose for live in absorbed.read if not live.is_reported or live in moving]
        unsettled += [plane.on_table(tile.pose) for tile in tiles.passing]
        unsettled += [live.pose for live in absorbed.maybe_pushed if live not in absorbed.read]
        explained = [*absorbed.backs, *unsettled, *(live.pose for live in self._tracks.seen())]

        missed = [*reading.missed, *((tile.pose.center, tile.presence) for tile in tiles.doubtful)]
        reading = replace(reading, missed=tuple(missed))
        newcomers = [live.pose for live in absorbed.read if live not in absorbed.older]
        older = [live.pose for live in absorbed.older if live.track.seen]
        beside_loners = cells_beside_loners(order, newcomers, older, explained)

        sure = [tile.pose for tile in tiles.at_rest if tile.confidence >= SURE and tile not in reading.cut]
        return Report(
            measured=sure,
            unsettled=mask_of(unsettled, order.scene.cell_plane),
            doubted=doubted_cells(order, reading, explained, self._tracks.colour) | beside_loners,
            unread=unread_places(order, reading, explained),
        )

    def _maybe_pushed(self, lay_at: Mapping[LiveTrack, Pose]) -> list[LiveTrack]:
        """The neighbours of the tiles that have just left the poses that they `lay_at`.

        A line that is pushed lengthwise changes little but at its ends.
        """
        if self._tracks.is_a_pile:
            return []
        left = [
            pose
            for live, pose in lay_at.items()
            if not (live.track.seen and live.pose.same_place(pose, READING.pushed))
        ]
        return [
            live
            for live in self._tracks.seen()
            if any(abs(live.pose.center - pose.center) < READING.next_in_line for pose in left)
        ]

    def _may_be_another_set(self, order: Order) -> bool:
        """Whether a tile was overlooked on an empty table, and no other size has lately been tried."""
        # One tile might be a mistake, unless it is all that shows of a pile.
        fewest_tiles = 1 if self._tracks.is_a_pile else 2
        table_is_empty = len(self._tracks.seen()) < fewest_tiles
        is_due = order.scene.time - self._sizes_tried_at >= READING.all_sizes_every
        return order.is_second_look and table_is_empty and is_due

    def _learn_the_look(self, reading: Reading, inspection: Inspection) -> None:
        # A reading's look includes the one that it was given, if any.
        earlier = self.look if inspection.look is None else Look()
        look = Look(
            tones=earlier.tones + reading.look.tones, dividers=earlier.dividers + reading.look.dividers
        )
        self.look = look.recent(READING.look_from)

    def _with_blanks(self, reading: Reading, inspection: Inspection) -> Reading:
        scene = inspection.order.scene
        for live in inspection.sought:
            if live.track.reading.pips == DOUBLE_BLANK:
                may_pass_for_a_back = live.is_reported and self.look.undivided
                has_its_colours = shows(live.pose, scene, live.colours)
                is_as_it_was = has_its_colours and not is_part_of_the_table(live.pose, scene)
                looks_unchanged = may_pass_for_a_back and is_as_it_was
                reading = with_known_blank(reading, inspection.nearby[live], looks_unchanged=looks_unchanged)
        return with_blank_in_row(reading, inspection.unchanged) if self._tracks.is_a_row else reading
