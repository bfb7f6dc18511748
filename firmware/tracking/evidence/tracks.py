"""All that is known of one track: what it shows, what it touches, how it came and what people said of it."""

from collections.abc import Collection
from dataclasses import dataclass, field

from msgspec import Struct
from msgspec.structs import astuple

from firmware.tracking.evidence.contacts import Contact, contact_between
from firmware.tracking.evidence.places import arm_clue, reach_clue, seconds_since_its_arm
from firmware.tracking.evidence.readings import chance_of
from firmware.tracking.seats import SeatClue, are_apart
from firmware.tracking.thresholds import CHANCES, SEATING, SECONDS, WIDTHS
from scoring import Tile
from vision.reading.pose import Pose
from vision.reading.results import TileReading
from vision.watching import Reach, TableView, Track

_NO_TRACK = 0  # The watcher numbers its tracks from 1.
_SAME_WAY = 0.1  # the weight of a tile's direction, against its values, in telling which half is which


class Clues(Struct, array_like=True):
    """What the camera saw of a track, besides its values and its place.

    To add a clue, give it a last field with a default, and price it with a term in `costs/plays.py`. Set it
    in `KnownTrack._note_arm` if it is about the arm, which still moves when its play is accepted, and else
    in `KnownTrack.see`. It is stored with the game. Round it, as every change makes the search look again.
    """

    laid_at: float = 0.0  # when it was first seen at rest
    arm: SeatClue = ()  # that laid it
    visits: tuple[SeatClue, ...] = ()  # the empty reaches since the play before, such as knocks and draws
    is_cut: bool = False  # by the edge of the picture
    is_gone: bool = False  # It was in the log, and has left the table.
    was_tried: bool = False  # In a blind game: it lies in a hand, or was turned up in an earlier turn.
    passes_were_pressed: bool = False  # When it came, the latest pass had been told by a person.
    read_late_by: float = 0.0  # seconds from when its arm had gone to when it was first seen
    is_unseen: bool = False  # It is only deduced, from a gap in the layout that it would fill.
    lies_across_a_play: bool = False  # It overlaps a tile of the log that seems still to be there.
    plays_outlasted: int = 0  # If it is gone: how many later tiles were laid while it was still there.

    @property
    def came_at(self) -> float:
        """When it was really laid, as nearly as can be told."""
        return self.laid_at - self.read_late_by


class Testimony(Struct, array_like=True):
    """What people have said of a track's play. The search does not go against it."""

    player: str | None = None  # who laid it
    is_certain: bool = False  # They have said which tile it is, and where it lies.
    reading_was_accepted: bool = False  # They accepted a doubtful reading, which is not to vouch for it.
    stays_though_gone: bool = False  # They have said that it was played, though it is gone.
    untold_passes: int = 0  # how many of the passes just before it were inferred, and not pressed


@dataclass(eq=False)
class KnownTrack:
    """A track as the tracker knows it. It is *loose* until a play of the log is tied to it.

    From then on its clues, and its contacts with other plays, stay as they were however the layout is moved.
    """

    id: int | None  # of the watcher's track; None after a restart, until the camera finds the tile again
    reading: TileReading
    pose: Pose  # where it lies now
    clues: Clues
    testimony: Testimony = field(default_factory=Testimony)
    is_settled: bool = False  # It has lain there, let go, for long enough to be worth a question.
    has_lain_long: bool = False  # for longer than anybody holds a tile out, whatever their arm seemed to do
    reach: Reach | None = None  # that the clue `arm` was last taken from
    stored_pose: Pose | None = None  # where it lay before the camera was restarted or moved; see `restart`
    contacts: dict["KnownTrack", Contact] = field(default_factory=dict, repr=False)
    _measured_at: Pose | None = None  # where it lay when its contacts were taken
    _contacts_version: int = 0
    _arm_basis: object = None  # all that the clues about its arm were made from

    @classmethod
    def of(cls, track: Track) -> "KnownTrack":
        """A new one, which has no clues until `see` is called."""
        return cls(track.id, track.reading, track.pose, Clues(laid_at=-1.0))

    @property
    def number(self) -> int:
        """Its id for a proposal, which needs one even where the watcher has no track of it."""
        return _NO_TRACK if self.id is None else self.id

    @property
    def version(self) -> object:
        """A value that changes whenever anything changes that the search goes by."""
        return self.reading, astuple(self.clues), astuple(self.testimony), self._contacts_version

    @property
    def is_plainly_there(self) -> bool:
        """Whether the camera sees a tile in a place of its own."""
        return not (self.clues.is_gone or self.clues.is_unseen or self.clues.lies_across_a_play)

    @property
    def is_surely_laid(self) -> bool:
        """Whether it is not just held out: it was let go close against an earlier tile, or has lain long."""
        earlier = (other for other in self.contacts if other.clues.laid_at <= self.clues.laid_at)
        seen = (other for other in earlier if not other.clues.is_unseen)
        lies_snug = any(self.lies_against(other) for other in seen)
        return self.has_lain_long or (self.is_settled and lies_snug)

    def halves_showing(self, value: int, tile: Tile) -> list[int]:
        """Which of its halves, 0 and 1, show this value if it is this tile.

        A tile that is not what it clearly reads as may also lie otherwise, so then either half may.
        """
        if chance_of(self.reading, tile) < CHANCES.plausible and not self.testimony.is_certain:
            return [0, 1]
        chances = self.reading.chances
        high_first = chances[0, tile.high] + chances[1, tile.low]
        low_first = chances[0, tile.low] + chances[1, tile.high]
        values = (tile.low, tile.high) if low_first > high_first else (tile.high, tile.low)
        return [half for half in (0, 1) if values[half] == value]

    def touches(self, other: "KnownTrack") -> bool:
        """Whether the two lie so close that no tile could lie between them."""
        return other in self.contacts and self.contacts[other].least < WIDTHS.between

    def lies_against(self, other: "KnownTrack") -> bool:
        """Whether the two lie edge to edge, and not only corner to corner."""
        return other in self.contacts and self.contacts[other].least <= WIDTHS.snug

    def value_facing(self, neighbour: "KnownTrack") -> int:
        """What it shows on the half that is nearer to a tile among its `contacts`."""
        gaps = self.contacts[neighbour].gaps
        _, own_half = min(gaps, key=lambda halves: gaps[halves])
        return self.reading.pips[own_half]

    def lies_beside_another(self) -> bool:
        """Whether it lies side by side with another tile, as in a hand or a block and seldom in a layout."""
        neighbours = (other for other, contact in self.contacts.items() if contact.is_alongside)
        return any(other.contacts[self].is_alongside for other in neighbours if self in other.contacts)

    def see(self, track: Track, view: TableView, last_play_at: float, layout: Collection[Pose]) -> None:
        """Take in the watcher's latest look at it, while it is loose."""
        has_just_come = self.clues.laid_at != track.since
        if has_just_come:
            self.clues.laid_at = track.since
            self.clues.visits = _empty_reaches_before(track, view, last_play_at, layout)
            self.is_settled = False
            self.has_lain_long = False
        self._note_arm(track)
        self.clues.is_cut = track.cut
        self.clues.is_gone = False
        self.pose = track.pose
        self._read(track.reading)

    def follow(self, track: Track, *, is_in_doubt: bool) -> None:
        """Keep up with where it lies, once it is in the log. Only a doubtful tile is read again."""
        self.clues.lies_across_a_play = False
        reading = track.reading
        if self.pose is not reading.pose and self._is_turned_round(reading):
            reading = TileReading(
                reading.pose.turned(), reading.chances[::-1], reading.presence, reading.hidden[::-1]
            )
        self.pose = reading.pose
        if track.since == self.clues.laid_at:
            self._note_arm(track)
        if is_in_doubt and track.seen:
            self._read(reading)

    def settle(self, track: Track, view: TableView) -> None:
        """Note whether it has been let go. In a photo, only fingers on a tile show that it is still held."""
        if self.has_lain_long or not track.seen:
            return
        seconds = view.time - track.since
        if view.still:
            is_in_a_later_photo = seconds > 0
            self.is_settled = is_in_a_later_photo or not any(track.reading.hidden)
            self.has_lain_long = self.is_settled
            return
        arm_is_still_out = track.arm is not None and all(reach.id != track.arm.id for reach in view.reaches)
        wait = SECONDS.held_out if track.stirred or arm_is_still_out else SECONDS.let_go
        self.is_settled = self.is_settled or seconds >= wait
        self.has_lain_long = seconds >= SECONDS.surely_laid

    def measure(self, loose: list["KnownTrack"], layout: list["KnownTrack"], *, has_hub: bool) -> None:
        """Update its `contacts` if it has moved.

        A loose track is measured against all the others. A play is measured only against the loose ones,
        so two tiles of the log keep their first contact however the layout is pushed about.
        """
        if self._measured_at and self._measured_at.same_place(self.pose, WIDTHS.jitter):
            return
        neighbours = loose
        if self._measured_at is None or self in loose:
            neighbours = loose + layout
            self._contacts_version += 1
        self._measured_at = self.pose
        for other in neighbours:
            if other is self:
                continue
            if other in loose and self in other.contacts:
                other._contacts_version += 1
            self._touch(other, has_hub=has_hub)
            other._touch(self, has_hub=has_hub)

    def forget_place(self) -> None:
        """The next `measure` is to take all its contacts again, even if it has not moved."""
        self._measured_at = None

    def leave_table(self) -> None:
        """Take it out of its neighbours' contacts."""
        for other in self.contacts:
            other.contacts.pop(self, None)

    def _note_arm(self, track: Track) -> None:
        """Update the clues about its arm, which the watcher goes on improving after the tile is laid."""
        basis = track.arm, track.arm_chance, track.since
        if basis == self._arm_basis:
            return
        self._arm_basis = basis
        self.reach = track.arm
        arm = arm_clue(track)
        if _differ(arm, self.clues.arm):
            self.clues.arm = arm
        self.clues.read_late_by = round(seconds_since_its_arm(track), 1)

    def _touch(self, other: "KnownTrack", *, has_hub: bool) -> None:
        self.contacts.pop(other, None)
        if contact := contact_between(self.pose, other.pose, has_hub=has_hub):
            self.contacts[other] = contact

    def _is_turned_round(self, reading: TileReading) -> bool:
        """Whether a new reading lists the tile's halves the other way round."""
        own = self.reading.chances[:, : reading.chances.shape[1]]
        same_way = (own * reading.chances).sum() + _SAME_WAY * (self.pose.along / reading.pose.along).real
        other_way = (own * reading.chances[::-1]).sum()
        return bool(other_way > same_way)

    def _read(self, reading: TileReading) -> None:
        """Take a new reading, unless it hardly differs: each new one makes the search look again."""
        if reading is self.reading:
            return
        own = self.reading.chances[:, : reading.chances.shape[1]]
        change = max(abs(own - reading.chances).max(), abs(self.reading.presence - reading.presence))
        if change > CHANCES.worth_a_search:
            self.reading = reading


def _differ(arm: SeatClue, other: SeatClue) -> bool:
    """Whether two clues differ by enough to search the round again."""
    is_as_sure = [bearing.chance for bearing in arm] == [bearing.chance for bearing in other]
    return not is_as_sure or are_apart(arm, other, SEATING.same_bearing)


def _empty_reaches_before(
    track: Track, view: TableView, last_play_at: float, layout: Collection[Pose]
) -> tuple[SeatClue, ...]:
    """The arms between the last play and this tile. One that went to the layout was only pointing."""
    own_reach = track.arm.id if track.arm else None
    empty_reaches = []
    for reach in view.reaches:
        came_between = last_play_at < reach.began and reach.ended < track.since
        went_to_the_layout = any(pose.covers(reach.tip, WIDTHS.apart) for pose in layout)
        if came_between and not went_to_the_layout and reach.id != own_reach:
            empty_reaches.append(reach_clue(reach))
    return tuple(empty_reaches)
