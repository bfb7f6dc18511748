"""In a blind game, a tile that is turned up and not laid shows that its player has passed."""

from collections.abc import Collection

from firmware.tracking.evidence.facts import TriedInVain
from firmware.tracking.evidence.places import is_at_the_rim
from firmware.tracking.evidence.snapshot import Snapshot
from firmware.tracking.evidence.tracks import KnownTrack
from vision.reading.layout import TOUCHING
from vision.watching import Visibility


class Tries:
    """Turned-up tiles are remembered, as only their being turned down again shows the pass."""

    def __init__(self) -> None:
        self._turned_up: dict[KnownTrack, TriedInVain] = {}

    def follow(self, snapshot: Snapshot, answered: Collection[str]) -> list[TriedInVain]:
        """Each tile that was turned up alone, and then given up. Also sets the clue `was_tried`.

        `answered` are the keys of the proposals that have been dealt with, these facts' passes among them.
        """
        loose = [snapshot.known[track.id] for track in snapshot.loose]
        for track in loose:
            if self._is_turned_up_alone(snapshot, track, loose):
                time = track.clues.laid_at
                self._turned_up[track] = TriedInVain(key=f"try {track.id} {time}", time=time, tried=track)
            was_a_pass = track in self._turned_up and self._turned_up[track].key in answered
            track.clues.was_tried = was_a_pass or is_at_the_rim(snapshot.view, track.pose.center)
        return [fact for track, fact in self._turned_up.items() if _is_given_up(snapshot, track, loose)]

    def _is_turned_up_alone(self, snapshot: Snapshot, track: KnownTrack, loose: list[KnownTrack]) -> bool:
        """Tiles that come together, or after somebody's last one, are a hand being shown."""
        play_goes_on = bool(snapshot.game.table) and all(snapshot.game.hand_sizes.values())
        new = [other for other in loose if other not in self._turned_up]
        came_together = [other for other in new if other.clues.laid_at == track.clues.laid_at]
        if not play_goes_on or came_together != [track]:
            return False
        return snapshot.gap_to_layout(snapshot.in_view[track.id]) > TOUCHING


def _is_given_up(snapshot: Snapshot, track: KnownTrack, loose: list[KnownTrack]) -> bool:
    """Whether a tile is face down again, or another has been turned up after it."""
    if track in snapshot.tied.values():
        return False
    now = snapshot.in_view.get(track.id)
    is_gone = now is None or now.visibility is Visibility.GONE
    return is_gone or any(other.clues.laid_at > track.clues.laid_at for other in loose)
