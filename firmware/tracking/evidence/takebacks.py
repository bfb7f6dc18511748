"""Which tiles of the log have been taken back off the table."""

from firmware.tracking.evidence.snapshot import Snapshot
from firmware.tracking.thresholds import SECONDS, SHARES
from scoring import Laid
from vision.watching import Track, Visibility

_LONG_LAYOUT = 5  # tiles, from which two may be taken back at once without its looking like a sweep


def mark_tiles_taken_back(snapshot: Snapshot, *, play_is_over: bool) -> None:
    """Set each play's clue `is_gone`. When many tiles go at once, the table is being cleared instead."""
    ever_seen = {tile for tile, known in snapshot.played.items() if not known.clues.is_unseen}
    layout = [laid for laid in snapshot.game.table if laid.tile in ever_seen]
    missing = [laid for laid in layout if snapshot.visibility_of(laid.tile) in (Visibility.GONE, None)]
    most_taken_back = 2 if len(layout) >= _LONG_LAYOUT else 1
    is_being_cleared = play_is_over or len(missing) > most_taken_back
    for laid in layout:
        known = snapshot.played[laid.tile]
        track = snapshot.track_of(laid.tile)
        if is_being_cleared or known.testimony.stays_though_gone or laid not in missing:
            known.clues.is_gone = False
        elif track and not known.clues.is_gone:
            known.clues.is_gone = _has_surely_left(snapshot, laid, track, layout)
            if known.clues.is_gone:
                known.clues.plays_outlasted = _plays_outlasted(snapshot, laid, track, layout)


def _plays_outlasted(snapshot: Snapshot, laid: Laid, track: Track, layout: list[Laid]) -> int:
    """How many later tiles of the layout were laid before this one left, and are still there."""
    later = layout[layout.index(laid) + 1 :]
    still_there = (each for each in later if snapshot.visibility_of(each.tile) is not Visibility.GONE)
    times = (snapshot.played[each.tile].clues.laid_at for each in still_there)
    return len([time for time in times if time < track.changed - SECONDS.let_go])


def _has_surely_left(snapshot: Snapshot, laid: Laid, track: Track, layout: list[Laid]) -> bool:
    """Whether nothing else explains that the watcher reports a play's tile as gone."""
    may_come_back = not snapshot.view.still and snapshot.seconds_since(track.changed) < SECONDS.straightening
    # It may have been pushed along with tiles that cannot be seen.
    neighbour = snapshot.visibility_of(laid.on) if laid.on else None
    covered = [each for each in layout if snapshot.visibility_of(each.tile) is Visibility.COVERED]
    view_is_blocked = neighbour in (Visibility.COVERED, Visibility.OUTSIDE) or len(covered) >= len(layout) / 2
    # What seems another tile in its place may be itself, with a finger on a pip.
    place = snapshot.played[laid.tile].pose
    in_its_place = (other for other in snapshot.loose if place.overlap(other.pose) > SHARES.touched)
    may_be_misread = any(
        not snapshot.known[other.id].is_settled or snapshot.lies_across_a_play(other)
        for other in in_its_place
    )
    return not (may_come_back or view_is_blocked or may_be_misread)
