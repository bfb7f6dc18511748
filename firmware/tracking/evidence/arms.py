"""Takes from a track an arm that cannot have laid it.

The watcher credits each tile on its own, so a tile that is read late may be given its neighbour's arm.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace

from firmware.tracking.evidence.tracks import KnownTrack
from vision.watching import Track, Visibility


def with_one_tile_an_arm(
    tracks: Sequence[Track], plays: Collection[KnownTrack], ignored: Collection[int]
) -> list[Track]:
    """For a layout. An arm stays with its play or, if it has none, with the first tile that was seen.

    A play whose track is gone gives up its arm, since that may have left another tile in its place.
    """
    gone = {track.id for track in tracks if track.visibility is Visibility.GONE}
    laid_by = _laid_by([play for play in plays if play.id not in gone])
    for track in sorted(tracks, key=lambda track: (track.since, -track.arm_chance)):
        if track.arm and track.seen and track.id not in ignored:
            laid_by.setdefault(track.arm.id, track.id)
    return [track if track.id in gone else _without_a_spent_arm(track, laid_by) for track in tracks]


def without_arms_of_plays(tracks: Sequence[Track], plays: Collection[KnownTrack]) -> list[Track]:
    """For tiles that one arm may lay several of at once, as in a deal or a hand."""
    laid_by = _laid_by(plays)
    return [_without_a_spent_arm(track, laid_by) for track in tracks]


def without_arms_from_beneath(tracks: Sequence[Track], plays: Collection[KnownTrack]) -> list[Track]:
    """For a pile. A tile came after all that lies beneath it, so its arm cannot have left before those."""

    def left_too_soon(track: Track) -> bool:
        arm = track.arm
        return arm is not None and any(arm.ended < play.clues.laid_at < track.since for play in plays)

    return [replace(track, arm=None) if left_too_soon(track) else track for track in tracks]


def _laid_by(plays: Collection[KnownTrack]) -> dict[int, int | None]:
    """The id of the first track that each reach laid, by the reach's id."""
    laid_by: dict[int, int | None] = {}
    for play in plays:
        if play.reach:
            laid_by.setdefault(play.reach.id, play.id)
    return laid_by


def _without_a_spent_arm(track: Track, laid_by: dict[int, int | None]) -> Track:
    laid_another = track.arm is not None and laid_by.get(track.arm.id, track.id) != track.id
    return replace(track, arm=None) if laid_another else track
