"""What is known of the tiles that lie on the table before a round has opened."""

from collections.abc import Sequence
from typing import NamedTuple

from firmware.tracking.evidence.facts import FirstTiles
from firmware.tracking.evidence.snapshot import Snapshot
from firmware.tracking.evidence.tracks import KnownTrack
from firmware.tracking.thresholds import CHANCES, SECONDS
from scoring import Kind


class NamedOpener(NamedTuple):
    """The answer to "Who opens?", and when it was given."""

    player: str
    named_at: float


def first_tiles(snapshot: Snapshot, loose: Sequence[KnownTrack], opener: NamedOpener | None) -> FirstTiles:
    """The fact about the `loose` tiles, while the log has none of this round."""
    is_the_openers_tile = opener is not None and len(loose) == 1 and bool(loose[0].clues.arm)
    clear_enough = CHANCES.legible if is_the_openers_tile else CHANCES.clear
    clear = [track for track in loose if track.reading.confidence > clear_enough and not track.clues.is_cut]
    return FirstTiles(
        loose=frozenset(loose),
        clear=frozenset(clear),
        at_rest=frozenset(track for track in loose if not snapshot.in_view[track.id].stirred),
        lain_long=frozenset(
            track for track in loose if snapshot.seconds_since(track.clues.laid_at) > SECONDS.lots
        ),
        awaited=_awaited(snapshot, clear, opener),
    )


def _awaited(
    snapshot: Snapshot, clear: Sequence[KnownTrack], opener: NamedOpener | None
) -> frozenset[KnownTrack] | None:
    """The tiles that may be the opener's, or None while it is not known who opens.

    They are those laid since that became known or, if none comes for a while, those that lay there before.
    """
    game = snapshot.game
    not_blank = frozenset(track for track in clear if any(track.reading.pips))  # A blank may be a back.
    needs_no_name = Kind.START in game.allowed() or len(game.seated) == 1
    if game.turn:
        known_since = 0.0
    elif opener:
        known_since = opener.named_at
    else:
        return not_blank if needs_no_name else None
    laid_since = frozenset(track for track in clear if track.clues.laid_at >= known_since)
    has_waited = snapshot.view.still or snapshot.seconds_since(known_since) > SECONDS.lots
    if not laid_since and (has_waited or needs_no_name):
        return not_blank
    return laid_since
