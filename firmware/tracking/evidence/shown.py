"""The tiles that have been laid face up beside the layout, which may be the hands left at the round's end.

They are remembered as they first lay, since people sweep their hands up without waiting for a count.
"""

from dataclasses import replace

from firmware.tracking.evidence.contacts import distance
from firmware.tracking.evidence.facts import Group
from firmware.tracking.evidence.groups import unread_beside
from firmware.tracking.evidence.readings import chance_of, likeliest_tile
from firmware.tracking.evidence.snapshot import Snapshot
from firmware.tracking.evidence.sweep import Sweep, layout_tracks
from firmware.tracking.thresholds import CHANCES, SECONDS, SHARES, WIDTHS
from scoring import Shape
from vision.reading.conclusion import SURE
from vision.reading.layout import TOUCHING
from vision.watching import Track, Visibility


class ShownTiles:
    """Call `follow` for each view, and `hands` for the tiles that it has gathered."""

    def __init__(self) -> None:
        self._as_laid: dict[int, Track] = {}  # by id, each with the place and time at which it was laid down
        self._left_at: dict[int, float] = {}  # by id, when those that have gone were first missed
        self.unread: tuple[complex, ...] = ()
        """The places among them at which the watcher could not read what may be a tile."""

    @property
    def latest_at(self) -> float:
        """When the last of them was laid down."""
        return max((track.since for track in self._as_laid.values()), default=0.0)

    def since(self, time: float) -> list[Track]:
        """Those that were laid down at this time or later."""
        return [track for track in self._as_laid.values() if track.since >= time]

    def are_being_counted(self, snapshot: Snapshot, last_play_at: float) -> bool:
        """Whether most shown tiles came lately and are untouched, so that more hands may yet be shown."""
        hands = self.since(last_play_at)
        untouched = [track for track in hands if _is_untouched(snapshot, track)]
        if len(untouched) <= len(hands) / 2:
            return False
        return snapshot.seconds_since(max(track.since for track in untouched)) < SECONDS.quiet

    def follow(self, snapshot: Snapshot, sweep: Sweep, last_play_at: float, *, hands_are_due: bool) -> None:
        """Take a view. `hands_are_due` says that play is over, so a hand that is picked up still counts."""
        if sweep.is_over:
            return
        sweep_may_have_begun = sweep.may_have_begun(snapshot)
        loose = snapshot.loose
        if sweep_may_have_begun and not self._others_are_still_showing(snapshot, last_play_at):
            loose = [
                track for track in loose if _outlasts_a_sweep(snapshot, track, hands_are_due=hands_are_due)
            ]
        self._add(snapshot, loose, last_play_at)
        for as_laid in list(self._as_laid.values()):
            may_be_swept_up = sweep_may_have_begun and not _is_untouched(snapshot, as_laid)
            if not may_be_swept_up:
                self._follow_tile(snapshot, as_laid, hands_are_due=hands_are_due)
        if not sweep_may_have_begun:
            self._note_unread(snapshot, loose, last_play_at)

    def hands(self, snapshot: Snapshot, last_play_at: float) -> Group:
        """The tiles shown since the last play, with any older ones that lie among them."""
        recent = self.since(last_play_at)
        if not recent:
            return ()
        older = []
        for track in self._as_laid.values():
            if track.since >= last_play_at or track.reading.presence <= SURE:
                continue
            nearest = min(recent, key=lambda other: distance(track.pose, other.pose))
            if snapshot.game.traits.shape is Shape.OWN_LINES:  # Doubles stay face up in a hand.
                belongs = track.id not in self._left_at and likeliest_tile(track.reading).is_double
            else:
                belongs = distance(track.pose, nearest.pose) < WIDTHS.among_a_hand
            if belongs:
                # It takes its neighbour's time, as the order in which hands come says whose they are.
                older.append(replace(track, since=nearest.since))
        return (*recent, *older)

    def _others_are_still_showing(self, snapshot: Snapshot, last_play_at: float) -> bool:
        """Whether the layout has gone from sight while hands are still being laid down."""
        layout_is_out_of_sight = not any(track.seen for track in layout_tracks(snapshot))
        return layout_is_out_of_sight and self.are_being_counted(snapshot, last_play_at)

    def _note_unread(self, snapshot: Snapshot, loose: list[Track], last_play_at: float) -> None:
        """Update `unread`, as long as every hand lies as it was laid down."""
        hands = self.since(last_play_at)
        if all(_is_untouched(snapshot, track) for track in hands):
            left_out = (track for track in loose if track.id not in self._as_laid)
            self.unread = unread_beside(hands, snapshot.view, left_out)

    def _add(self, snapshot: Snapshot, loose: list[Track], last_play_at: float) -> None:
        """Remember those of the `loose` tiles that lie apart from the layout, or came with one that does."""
        apart = [
            track for track in loose if track.id in self._as_laid or snapshot.gap_to_layout(track) > TOUCHING
        ]
        for track in loose:
            # Part of a hand that is thrown down may land against the layout.
            came_with_one_apart = any(abs(track.since - each.since) < SECONDS.same_moment for each in apart)
            if not came_with_one_apart or _is_of_the_layout(snapshot, track):
                continue
            if self._is_new(track, last_play_at):
                self._as_laid[track.id] = track

    def _is_new(self, track: Track, last_play_at: float) -> bool:
        """Whether it is shown for the first time, or anew. A tile of a hand that is only moved is not."""
        before = self._as_laid.get(track.id)
        if before is None:
            return True
        has_come_again = track.since > max(before.since, self._left_at.get(track.id, 0))
        was_in_a_hand = before.since > last_play_at and track.id not in self._left_at
        return has_come_again and not was_in_a_hand

    def _follow_tile(self, snapshot: Snapshot, as_laid: Track, *, hands_are_due: bool) -> None:
        """Take a shown tile's latest reading, or forget the tile if it has turned out to be in no hand."""
        number = as_laid.id
        now = snapshot.in_view.get(number)
        is_no_hand = number in snapshot.tied_ids or number in snapshot.ignored
        if now and now.visibility is not Visibility.GONE:
            self._left_at.pop(number, None)
            if now.reading.chances is not as_laid.reading.chances or now.cut != as_laid.cut:
                reading = replace(now.reading, pose=as_laid.pose)
                self._as_laid[number] = replace(as_laid, reading=reading, cut=now.cut)
        else:
            left_at = self._left_at.setdefault(number, snapshot.view.time)
            is_replaced = any(other.pose.overlap(as_laid.pose) > SHARES.replaced for other in snapshot.loose)
            is_withdrawn = snapshot.seconds_since(left_at) > SECONDS.withdrawn and not hands_are_due
            is_no_hand = is_no_hand or is_replaced or is_withdrawn
        if is_no_hand:
            del self._as_laid[number]
            self._left_at.pop(number, None)


def _outlasts_a_sweep(snapshot: Snapshot, track: Track, *, hands_are_due: bool) -> bool:
    """Whether a tile that came during a sweep may be a hand's. One that a sweep turns up soon moves on."""
    has_lain_still = snapshot.seconds_since(track.since) >= SECONDS.let_go
    return has_lain_still or (hands_are_due and track.arm is not None)


def _is_untouched(snapshot: Snapshot, as_laid: Track) -> bool:
    """Whether a shown tile is still seen where it was laid down."""
    now = snapshot.in_view.get(as_laid.id)
    return now is not None and now.seen and now.since == as_laid.since


def _is_of_the_layout(snapshot: Snapshot, track: Track) -> bool:
    """Whether it reads as a tile of the layout, and may be that tile, moved.

    A sure reading whose twin still lies untouched in the layout is a misread tile of a hand, and counts.
    """
    twins = [laid.tile for laid in snapshot.game.table if chance_of(track.reading, laid.tile) > CHANCES.twin]
    if twins and track.reading.confidence < SURE:
        return True
    return any(twin is None or not twin.seen or twin.stirred for twin in map(snapshot.track_of, twins))
