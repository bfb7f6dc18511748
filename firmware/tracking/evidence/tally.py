"""The facts of a tally, in which no play is followed and each face-up group is somebody's hand."""

from collections.abc import Collection, Iterator, Sequence
from statistics import median_low

from firmware.tracking.evidence.contacts import distance
from firmware.tracking.evidence.facts import Fact, Group, GroupShown, Naming, NoHandInSight, Said
from firmware.tracking.evidence.groups import arrival, by_place, has_a_hole, unread_beside
from firmware.tracking.evidence.log import round_start, tiles_not_yet_shown
from firmware.tracking.evidence.namings import Namings
from firmware.tracking.evidence.places import hand_clue, seconds_since_its_arm
from firmware.tracking.evidence.readings import chance_of
from firmware.tracking.evidence.snapshot import Snapshot
from firmware.tracking.evidence.tracks import KnownTrack
from firmware.tracking.thresholds import CHANCES, SECONDS, WIDTHS
from scoring import Kind, Tile
from vision.reading.layout import open_ends
from vision.watching import Track, Visibility

_LAYOUT = 4  # So many tiles that match end to end are the game itself, and no hand.


class Tally:
    """Groups are remembered, since people take a hand away without waiting for it to be counted.

    A faint tile, or one that reads as already counted, is left out of its group and noted as unread.
    """

    def __init__(self) -> None:
        self.taken_away_at: float | None = None
        """When a hand was last taken away before it was counted."""
        self._on_table: list[Group] = []
        self._taken_away: list[Group] = []
        self._unread: dict[int, tuple[complex, ...]] = {}  # beside each group, by the id of its first track
        self._last_in_sight_at: float | None = None  # when any hand of this round was last on the table
        self._hands_lay_together = False  # If so, they are not being shown one at a time.
        self._namings = Namings()

    def follow(self, snapshot: Snapshot, named: Sequence[str]) -> None:
        """`named` are the players who have said that they show a hand, in order."""
        self._namings.follow(named, snapshot.view)
        being_handled = self._follow_old_groups(snapshot)
        remembered = {track.id for group in (*self._taken_away, being_handled) for track in group}
        new = [track for track in snapshot.loose if track.id not in remembered]
        tracks = being_handled + _not_yet_counted(snapshot, new)
        self._on_table = [group for group in by_place(tracks) if _may_be_a_hand(group)]
        left_out = [track for track in new if track not in tracks]
        for group in self._on_table:
            if not _is_being_handled(snapshot, group):
                self._unread[group[0].id] = unread_beside(group, snapshot.view, left_out)
        self._note_hands_in_sight(snapshot)

    def forget(self, ids: Collection[int]) -> None:
        """The group with these tracks has been counted or dismissed."""
        for groups in (self._taken_away, self._on_table):
            groups[:] = [group for group in groups if not any(track.id in ids for track in group)]

    def hands(self, snapshot: Snapshot) -> list[Fact]:
        """Those in the log, then the groups that wait to be counted."""
        return [*_logged_hands(snapshot, self._namings.all), *self._waiting_groups(snapshot)]

    def pause(self, snapshot: Snapshot) -> NoHandInSight | None:
        """None before the first hand has been counted, and while any is in sight or waits."""
        if self._last_in_sight_at is None or self._taken_away or not snapshot.tied:
            return None
        seconds = int(snapshot.seconds_since(self._last_in_sight_at))
        if not seconds:
            return None
        return NoHandInSight(
            since=self._last_in_sight_at,
            seconds=seconds,
            lay_together=self._hands_lay_together,
            table_is_bare=all(track.visibility is Visibility.GONE for track in _counted(snapshot)),
        )

    def _follow_old_groups(self, snapshot: Snapshot) -> list[Track]:
        """Note which have been taken away. Returns the tiles of those that a hand is at, as they last lay."""
        being_handled: list[Track] = []
        for group in self._on_table:
            if _is_taken_away(snapshot, group):
                if not any(track.cut for track in group):  # One at the edge was only slid into view.
                    self._taken_away.append(group)
                    self.taken_away_at = snapshot.view.time
            elif _is_being_handled(snapshot, group):
                being_handled += group
        del self._taken_away[len(snapshot.game.to_show) :]  # Any more were turned up by the shuffle.
        return being_handled

    def _note_hands_in_sight(self, snapshot: Snapshot) -> None:
        counted = by_place([track for track in _counted(snapshot) if track.seen])
        hands_in_sight = len(self._on_table) + len(counted)
        if hands_in_sight:
            self._last_in_sight_at = snapshot.view.time
        if hands_in_sight > 1:
            self._hands_lay_together = True

    def _waiting_groups(self, snapshot: Snapshot) -> Iterator[GroupShown]:
        """In the order in which they were laid down."""
        groups = self._taken_away + self._on_table
        waiting = sorted(groups, key=lambda group: (_came_at(group), min(track.id for track in group)))
        namings = tuple(naming for naming in self._namings.all if naming.player in snapshot.game.to_show)
        names_left = len(namings)
        while waiting:
            group = waiting.pop(0)
            is_taken_away = group in self._taken_away
            if names_left == 1:  # One player is showing, so groups that came side by side are one hand.
                parts = [part for part in waiting if _came_together(group, part) and _are_near(group, part)]
                waiting = [other for other in waiting if other not in parts]
                group = sum(parts, group)
            unread = self._unread.get(group[0].id, ())
            may_lack_a_tile = bool(unread) or has_a_hole(group)
            is_whole = not may_lack_a_tile and _is_finished(snapshot, group, waiting)
            yield GroupShown(
                place=hand_clue([track.pose for track in group], is_rough=False),
                namings=namings,
                known=tuple(snapshot.known.get(track.id) or KnownTrack.of(track) for track in group),
                tiles=group,
                begun_at=_begun_at(group),
                came_with_another=any(_came_together(group, other) for other in waiting),
                adjoins=None if is_taken_away else _counted_tile_beside(snapshot, group),
                is_complete=is_taken_away or is_whole,
                unread=unread,
            )
            names_left -= 1


def _logged_hands(snapshot: Snapshot, namings: Sequence[Naming]) -> Iterator[Fact]:
    named = {naming.player for naming in namings}
    for event in snapshot.game.events[round_start(snapshot.game) :]:
        known = tuple(snapshot.played[tile] for tile in event.tiles if tile in snapshot.played)
        if event.kind is not Kind.HAND or not known:
            yield Said(logged=(event,))
            continue
        owner_is_told = event.player in named or any(track.testimony.player for track in known)
        yield GroupShown(
            logged=(event,),
            place=hand_clue([track.pose for track in known], is_rough=False),
            namings=(Naming(str(event.player)),) if owner_is_told else (),
            known=known,
        )


def _counted(snapshot: Snapshot) -> list[Track]:
    """The watcher's tracks of the tiles that are in the log."""
    return [snapshot.in_view[number] for number in snapshot.tied_ids if number in snapshot.in_view]


def _counted_tile_beside(snapshot: Snapshot, group: Group) -> Tile | None:
    """A tile of the log that still lies against this group, if any does."""
    for tile in snapshot.played:
        counted = snapshot.track_of(tile)
        if (
            counted
            and counted.seen
            and any(distance(counted.pose, track.pose) < WIDTHS.hole for track in group)
        ):
            return tile
    return None


def _not_yet_counted(snapshot: Snapshot, tracks: list[Track]) -> list[Track]:
    """Those that are probably tiles, and may be ones that no hand of the log has."""
    unseen = tiles_not_yet_shown(snapshot.game) if tracks else frozenset()
    tiles = (track for track in tracks if track.reading.presence > CHANCES.likely)
    return [
        track for track in tiles if sum(chance_of(track.reading, tile) for tile in unseen) > CHANCES.possible
    ]


def _may_be_a_hand(group: Group) -> bool:
    """Not the game's own layout, nor a lone 0-0, which a tile's back can pass for."""
    is_a_layout = len(group) >= _LAYOUT and _match_end_to_end(group)
    return not is_a_layout and any(any(track.reading.pips) for track in group)


def _match_end_to_end(group: Group) -> bool:
    return open_ends([track.reading for track in group]) is not None


def _latest_tracks(snapshot: Snapshot, group: Group) -> list[Track]:
    """The watcher's latest tracks of a group's tiles."""
    return [snapshot.in_view[track.id] for track in group if track.id in snapshot.in_view]


def _moved_or_gone(snapshot: Snapshot, group: Group) -> list[Track]:
    laid_at = {track.id: track.since for track in group}
    return [
        track
        for track in _latest_tracks(snapshot, group)
        if track.visibility is Visibility.GONE or track.since != laid_at[track.id]
    ]


def _is_taken_away(snapshot: Snapshot, group: Group) -> bool:
    tracks = _latest_tracks(snapshot, group)
    # Among face-down tiles the bare table may never show where a hand lay.
    is_buried = all(
        not track.seen and snapshot.seconds_since(track.changed) >= SECONDS.cleared for track in tracks
    )
    still_there = len(tracks) - len(_moved_or_gone(snapshot, group))
    return is_buried or still_there < len(group) / 2


def _is_being_handled(snapshot: Snapshot, group: Group) -> bool:
    """Whether some of its tiles are covered, or have only just moved or left."""
    if any(track.visibility is Visibility.COVERED for track in _latest_tracks(snapshot, group)):
        return True
    changes = (max(track.since, track.changed) for track in _moved_or_gone(snapshot, group))
    return not snapshot.view.still and any(
        snapshot.seconds_since(time) < SECONDS.withdrawn for time in changes
    )


def _is_finished(snapshot: Snapshot, group: Group, others: list[Group]) -> bool:
    """Whether no more of its tiles are being read, and another hand has been laid down since."""
    latest = max(track.since for track in group)
    is_still_growing = not snapshot.view.still and snapshot.seconds_since(latest) < SECONDS.let_go
    not_older = [other for other in others if arrival(other) >= arrival(group)]
    return not is_still_growing and any(_is_another_hand(snapshot, group, other) for other in not_older)


def _is_another_hand(snapshot: Snapshot, group: Group, later: Group) -> bool:
    """Whether a later group is surely no part of this one. Fingers may still hide tiles between the two."""
    has_just_come = snapshot.view.settling or snapshot.seconds_since(arrival(later)) < SECONDS.let_go
    return snapshot.view.still or not has_just_come or not _are_near(group, later)


def _came_at(group: Group) -> float:
    """When it was laid down. A group that was read late came when its arm left it."""
    return median_low(track.since - seconds_since_its_arm(track) for track in group)


def _begun_at(group: Group) -> float:
    """When its arm set out or, with no arm, a moment before it was seen."""
    return median_low(track.arm.began if track.arm else track.since - SECONDS.let_go for track in group)


def _came_together(group: Group, other: Group) -> bool:
    were_read_together = abs(arrival(other) - arrival(group)) < SECONDS.same_moment
    return were_read_together and abs(_came_at(other) - _came_at(group)) < SECONDS.at_once


def _are_near(group: Group, other: Group) -> bool:
    return any(distance(one.pose, two.pose) < WIDTHS.split_hand for one in group for two in other)
