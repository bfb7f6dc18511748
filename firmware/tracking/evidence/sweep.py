"""Whether the layout still stands, is being swept up, or has been cleared away."""

from firmware.tracking.evidence.contacts import distance
from firmware.tracking.evidence.facts import LayoutBroken, LayoutStands
from firmware.tracking.evidence.snapshot import Snapshot
from firmware.tracking.thresholds import SECONDS, SHARES, WIDTHS
from scoring import Shape
from vision.reading.station import HUB_REACH
from vision.watching import Track, Visibility

_FEW = 3  # tiles, which may be moved or hidden in the ordinary course of play


class Sweep:
    """Call `follow` for each view, and `fact` for the state of the layout."""

    def __init__(self) -> None:
        self.began_at: float | None = None
        """When the layout was broken up, or None while it stands."""
        self.is_over = False
        """Whether it has been broken up for so long that no more hands are to be expected."""

    def follow(self, snapshot: Snapshot, *, has_hands: bool, is_counting: bool) -> None:
        """`has_hands` says that some have been shown, and `is_counting` that they still lie untouched."""
        if not (_is_buried(snapshot) or _has_come_apart(snapshot)):
            self.began_at = None
            self.is_over = False
            return
        if self.began_at is None:
            self.began_at = snapshot.view.time
        wait = SECONDS.cleared
        if snapshot.game.counts_hands and not has_hands:
            wait = SECONDS.first_hand + (SECONDS.let_go if snapshot.loose else 0)
        has_waited = snapshot.view.still or snapshot.seconds_since(self.began_at) >= wait
        self.is_over = has_waited and not is_counting

    def may_have_begun(self, snapshot: Snapshot) -> bool:
        """Whether the layout is broken, or mostly stirred or hidden. A camera that shakes looks the same."""
        layout = layout_tracks(snapshot)
        disturbed = [
            track
            for track in layout
            if track.stirred or not track.seen or snapshot.seconds_since(track.since) < SECONDS.let_go
        ]
        return self.began_at is not None or len(disturbed) > max(_FEW, len(layout) / 2)

    def has_cleared(self, snapshot: Snapshot) -> bool:
        """Whether the sweep is over, and hardly a tile of the layout is still seen."""
        still_seen = [track for track in layout_tracks(snapshot) if track.seen]
        return self.is_over and len(still_seen) <= SHARES.left_over * len(snapshot.tied)

    def fact(self, snapshot: Snapshot) -> LayoutStands | LayoutBroken:
        if self.began_at is None:
            return LayoutStands()
        return LayoutBroken(since=self.began_at, is_cleared=self.has_cleared(snapshot))


def layout_tracks(snapshot: Snapshot) -> list[Track]:
    """The watcher's tracks of the tiles that the log has on the table."""
    return [track for laid in snapshot.game.table if (track := snapshot.track_of(laid.tile))]


def _is_buried(snapshot: Snapshot) -> bool:
    """Whether hardly a tile of the layout has been seen for a while, as when it is turned face down."""
    layout = layout_tracks(snapshot)
    seen = [track for track in layout if track.seen]
    if len(layout) <= _FEW or len(seen) >= SHARES.in_sight * len(layout):
        return False
    # A dark room hides every tile too, so something must show that the camera still sees.
    camera_sees = bool(snapshot.loose) or any(track.visibility is Visibility.GONE for track in layout)
    long_hidden = [track for track in layout if snapshot.seconds_since(track.changed) > SECONDS.cleared]
    return camera_sees and (snapshot.view.still or len(long_hidden) > len(layout) / 2)


def _has_come_apart(snapshot: Snapshot) -> bool:
    """Whether many tiles have gone, or no longer lie against the tile that they were laid on."""
    layout = [laid for laid in snapshot.game.table if laid.tile in snapshot.played]
    longest_joint = WIDTHS.same_place + (HUB_REACH if snapshot.game.shape is Shape.TRAINS else WIDTHS.apart)
    lost = 0
    for laid in layout:
        track = snapshot.track_of(laid.tile)
        neighbour = snapshot.track_of(laid.on) if laid.on else None
        if track is None:
            is_lost = snapshot.played[laid.tile].id is not None  # After a restart it has yet to be found.
        elif track.seen and neighbour and neighbour.seen:
            is_lost = distance(track.pose, neighbour.pose) > longest_joint
        else:
            is_lost = track.visibility is Visibility.GONE
        if is_lost:
            lost += 1
    all_are_lost = lost == len(layout) > 1
    return all_are_lost or lost >= max(_FEW, SHARES.lost * len(layout))
