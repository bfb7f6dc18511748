"""The tracks of the face-up tiles, and how each reading changes them. Every pose is on the table."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from vision.reading.conclusion import SURE, whole
from vision.reading.packing import clash
from vision.reading.pose import Array, Pose
from vision.reading.results import TileReading
from vision.watching.masks import Footprints, mask_of
from vision.watching.plane import Plane, mapped_pose
from vision.watching.scene import Scene
from vision.watching.tiles.colours import face_colours, has_left
from vision.watching.tiles.identity import Matching
from vision.watching.tiles.thresholds import READING, TRACKS
from vision.watching.view import Track, Visibility


@dataclass(eq=False)
class LiveTrack:
    """A track, with what the watcher keeps to itself. It is in the view only once it `is_reported`."""

    track: Track
    colours: Array  # of its face, when it was last read
    looks: int = 1
    is_reported: bool = False
    is_held: bool = False  # Somebody touched it when it was last read.
    nudged_at: float = -math.inf
    retry_at: float = math.inf  # when to look for it again, after a reading has missed it
    bare_since: float | None = None  # from when its place has looked like the table

    @property
    def pose(self) -> Pose:
        return self.track.pose

    @property
    def visibility(self) -> Visibility:
        return self.track.visibility

    def becomes(self, visibility: Visibility, time: float) -> None:
        if visibility is not self.visibility:
            self.track = replace(self.track, visibility=visibility, changed=time)

    def lies_at(self, pose: Pose) -> None:
        self.track = replace(self.track, reading=replace(self.track.reading, pose=pose))


@dataclass(frozen=True)
class Found:
    """What one reading found at rest in a `scene`, in which `people` masks what people covered.

    It searched the places of the `sought` tracks. The `stirred` ones had changed too, and so may have been
    picked up.
    """

    scene: Scene
    people: Array
    faces: Sequence[TileReading]
    backs: Sequence[Pose]
    sought: Collection[LiveTrack]
    stirred: Collection[LiveTrack]


class Tracks:
    """All the tracks of one table. `is_a_pile` and `is_a_row` are as the `Watcher` was told.

    `colour` is that of the set in the scene's pictures, once a tile has been read.
    """

    def __init__(self, *, is_a_pile: bool, is_a_row: bool) -> None:
        self.all: list[LiveTrack] = []
        self.is_a_pile = is_a_pile
        self.is_a_row = is_a_row
        self.colour: Array | None = None
        self._ids = count(1)
        self._footprints: tuple[object, Footprints] | None = None

    def seen(self) -> list[LiveTrack]:
        return [live for live in self.all if live.visibility is Visibility.SEEN]

    def touching(self, mask: Array, plane: Plane) -> list[LiveTrack]:
        """Those whose place a mask touches, in the picture of this plane."""
        poses = [live.pose for live in self.all]
        if self._footprints is None or self._footprints[0] != (poses, plane):  # Most frames move no tile.
            self._footprints = (poses, plane), Footprints(poses, plane)
        touches = self._footprints[1].touch(mask)
        return [live for live, is_touched in zip(self.all, touches, strict=True) if is_touched]

    def carry(self, matrix: Array) -> None:
        """Move every track by a 3x3 homography, when the plane has been fitted better."""
        for live in self.all:
            live.lies_at(mapped_pose(live.pose, matrix))

    def reframe(self, scene: Scene) -> None:
        """A new scene has begun, perhaps because the camera was knocked away from some of the tiles."""
        for live in self.all:
            was_in_view = live.visibility is not Visibility.GONE and not live.track.cut
            if was_in_view and not _is_in_picture(live.pose, scene):
                live.becomes(Visibility.OUTSIDE, scene.time)

    def absorb(self, found: Found) -> list[LiveTrack]:
        """Merge a reading into the tracks. Returns those that were read."""
        candidates = [live for live in self.all if self._may_be_among(live, found)]
        gone = {index for index, live in enumerate(candidates) if live.visibility is Visibility.GONE}
        known = [live.track.reading for live in candidates]
        matching = Matching(known, found.faces, gone, is_a_pile=self.is_a_pile, is_a_row=self.is_a_row)
        owners = {match.read: (candidates[match.known], match.reading) for match in matching.matches.values()}
        tracks_read = []
        for index, face in enumerate(found.faces):
            if index in owners:
                live = _read_again(*owners[index], found.scene.time)
            else:
                live = self._begin(face, found.scene)
            _note_its_surroundings(live, found)
            tracks_read.append(live)
            if face.confidence >= SURE:
                self._learn_the_colour(np.median(live.colours, axis=0))
        occupied = [*found.backs, *(live.pose for live in tracks_read if not any(live.track.reading.hidden))]
        for index, live in enumerate(candidates):
            if index not in matching.matches:
                self._was_missed(live, matching.expected_pose(index), occupied, found)
        return tracks_read

    def _learn_the_colour(self, colour: Array) -> None:
        before = colour if self.colour is None else self.colour
        self.colour = colour + TRACKS.colour_memory * (before - colour)

    def _may_be_among(self, live: LiveTrack, found: Found) -> bool:
        """Whether one of the faces that were found could be this known tile."""
        if live.visibility is Visibility.GONE:
            return not self.is_a_pile  # What a pile has buried does not come back.
        if live.visibility is not Visibility.SEEN or live in found.sought or live in found.stirred:
            return True
        # A slight push may not have shown as a change.
        farthest = 0 if self.is_a_pile else TRACKS.unseen_push
        near = (face for face in found.faces if abs(face.pose.center - live.pose.center) < farthest)
        has_its_values = any(sorted(face.pips) == sorted(live.track.reading.pips) for face in near)
        return has_its_values or any(live.pose.same_place(face.pose) for face in found.faces)

    def _begin(self, face: TileReading, scene: Scene) -> LiveTrack:
        track = Track(next(self._ids), face, Visibility.SEEN, since=scene.time, changed=scene.time)
        self.all.append(LiveTrack(track, face_colours(face.pose, scene)))
        return self.all[-1]

    def _was_missed(self, live: LiveTrack, expected: Pose, occupied: Sequence[Pose], found: Found) -> None:
        """Decide whether a tile that a reading did not show is covered, gone or outside the picture.

        `expected` is where it would lie had it moved with its neighbours. `occupied` are other tiles.
        """
        time = found.scene.time
        was_sought = live in found.sought
        neighbours_moved = not expected.same_place(live.pose)
        left_the_picture = (was_sought or neighbours_moved) and not _is_in_picture(expected, found.scene)
        if live.visibility is Visibility.GONE:
            # It stays gone, unless the line was only now slid out of the picture with it.
            just_went = time - live.track.changed < TRACKS.caught_up
            if not (just_went and neighbours_moved and left_the_picture):
                return
        if left_the_picture or live.visibility is Visibility.OUTSIDE:
            live.lies_at(expected)
            is_back = _is_in_picture(expected, found.scene)
            live.becomes(Visibility.COVERED if is_back else Visibility.OUTSIDE, time)
            return
        # One that was covered went missing before its neighbours moved.
        place = live.pose if live.visibility is Visibility.COVERED else expected
        is_replaced = any(place.overlap(other) > TRACKS.taken for other in occupied)
        is_buried = self.is_a_pile and any(clash(place, other) for other in occupied)
        if is_replaced or is_buried:
            live.becomes(Visibility.GONE, time)
        elif was_sought:
            live.becomes(Visibility.COVERED, time)
            live.retry_at = time + TRACKS.retry_after + (time - live.track.changed)

    def admit_new_tracks(self, time: float, *, is_a_photo: bool) -> None:
        """Let the new tiles that have been read well enough into the view."""
        for live in self.seen():
            if not live.is_reported:
                # The next play may bury a pile's top before it can be looked at again.
                tops_a_pile = self.is_a_pile and live.track.reading.confidence >= TRACKS.on_a_pile
                cannot_wait = is_a_photo or tops_a_pile
                live.is_reported = cannot_wait or _is_clear(live) or _has_waited(live, time)

    def due_another_look(self, scene: Scene, hidden: Array) -> Array:
        """The mask of the missed tiles that may be in plain view: a glint can pass without a change."""
        covered = (live for live in self.all if live.visibility is Visibility.COVERED)
        waited = [live for live in covered if scene.time >= live.retry_at and live.bare_since is None]
        due = [live for live in waited if live not in self.touching(hidden, scene.cell_plane)]
        for live in due:
            live.retry_at = math.inf
        return mask_of((live.pose for live in due), scene.cell_plane)

    def age(self, scene: Scene, changed: Array, hidden: Array, *, is_a_photo: bool) -> None:
        """Let go of the tiles that a reading missed, once their places have shown the table for a while.

        `changed` masks what differs from how it was last read, and `hidden` what moves or is under somebody.
        """
        stirred = self.touching(changed, scene.cell_plane)
        out_of_sight = self.touching(hidden, scene.cell_plane)
        for live in self.all:
            was_missed = live.visibility is Visibility.COVERED
            is_in_doubt = was_missed or (live.visibility is Visibility.SEEN and live in stirred)
            if not (is_in_doubt and live not in out_of_sight and has_left(live.pose, scene, live.colours)):
                live.bare_since = None
                continue
            if live.bare_since is None:
                live.bare_since = scene.time
            if was_missed and (is_a_photo or scene.time - live.bare_since >= TRACKS.gone_after):
                live.becomes(Visibility.GONE, scene.time)
        self.all = _within_the_limit([live for live in self.all if _is_worth_keeping(live, scene.time)])


def _read_again(live: LiveTrack, reading: TileReading, time: float) -> LiveTrack:
    """Add a new reading of its tile to a track, and return the track."""
    was_gone = live.visibility is Visibility.GONE
    was_long_covered = (
        live.visibility is Visibility.COVERED and time - live.track.changed > TRACKS.long_covered
    )
    if was_gone or was_long_covered or not live.pose.same_place(reading.pose, TRACKS.moved):
        live.track = replace(live.track, since=time)
    if not live.pose.same_place(reading.pose, TRACKS.nudged):
        live.nudged_at = time
    if was_gone:  # It may be another round's tile by now, so only the new look is trusted.
        live.looks = 0
        live.is_reported = False
    else:
        reading = _pooled(live.track.reading, live.looks, reading)
    live.track = replace(live.track, reading=reading)
    live.looks += 1
    live.bare_since = None
    live.becomes(Visibility.SEEN, time)
    return live


def _pooled(old: TileReading, looks: int, new: TileReading) -> TileReading:
    """The mean of the readings. Clear ones weigh more, so that a finger or a glint undoes nothing."""
    old_looks = min(looks, TRACKS.looks_when_unclear)
    old_weights = old.chances.max(axis=1, keepdims=True) ** TRACKS.clarity * old_looks
    new_weights = new.chances.max(axis=1, keepdims=True) ** TRACKS.clarity
    chances = (old.chances * old_weights + new.chances * new_weights) / (old_weights + new_weights)
    hidden = (old.hidden[0] and new.hidden[0], old.hidden[1] and new.hidden[1])
    return TileReading(new.pose, chances, max(old.presence, new.presence), hidden)


def _note_its_surroundings(live: LiveTrack, found: Found) -> None:
    """Record whether the picture's edge cuts it, what colours it shows, and whether somebody touches it."""
    live.track = replace(live.track, cut=not _is_in_picture(live.pose, found.scene))
    live.colours = face_colours(live.pose, found.scene)
    around = live.pose.grown(READING.near_a_person)
    [live.is_held] = Footprints([around], found.scene.cell_plane).touch(found.people)


def _is_in_picture(pose: Pose, scene: Scene) -> bool:
    return whole(scene.frame_plane.in_picture(pose), scene.frame.shape)


def _is_clear(live: LiveTrack) -> bool:
    """Whether it is sure, at one plain look or after several."""
    reading = live.track.reading
    values_are_plain = float(reading.chances.max(axis=1).prod()) >= TRACKS.at_a_glance
    return reading.confidence >= SURE and (values_are_plain or live.looks > 1)


def _has_waited(live: LiveTrack, time: float) -> bool:
    """Whether an unclear tile has had its chances to show clearly."""
    may_be_under_a_finger = live.is_held or any(live.track.reading.hidden)
    wait = TRACKS.wait_when_hidden if may_be_under_a_finger else TRACKS.wait_when_unclear
    return time - live.track.since >= wait and live.looks >= TRACKS.looks_when_unclear


def _is_worth_keeping(live: LiveTrack, time: float) -> bool:
    if live.visibility is Visibility.SEEN:
        return True
    patience = TRACKS.forget_gone if live.visibility is Visibility.GONE else TRACKS.forget_covered
    return live.is_reported and time - live.track.changed < patience


def _within_the_limit(tracks: list[LiveTrack]) -> list[LiveTrack]:
    """If there are too many, the gone ones are dropped first, then the unreported, and then the oldest."""
    excess = len(tracks) - TRACKS.most_tracks
    if excess <= 0:
        return tracks
    by_worth = sorted(tracks, key=lambda live: (live.visibility is not Visibility.GONE, live.is_reported))
    dropped = set(by_worth[:excess])
    return [live for live in tracks if live not in dropped]
