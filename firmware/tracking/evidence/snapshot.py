"""The game, the view and the ledger at one moment, with the look-ups that need more than one of them."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from firmware.tracking.evidence.contacts import distance
from firmware.tracking.evidence.ledger import PlayId
from firmware.tracking.evidence.tracks import KnownTrack
from firmware.tracking.thresholds import SHARES, WIDTHS
from scoring import Game, Tile
from vision.watching import TableView, Track, Visibility


@dataclass(frozen=True)
class Snapshot:
    """`tied` and `known` are the ledger's. `ignored` tracks were dismissed, or are of an earlier round."""

    game: Game
    view: TableView
    tied: Mapping[PlayId, KnownTrack]
    known: Mapping[int, KnownTrack]
    ignored: frozenset[int]

    @cached_property
    def in_view(self) -> dict[int | None, Track]:
        """The watcher's tracks, by their ids."""
        return {track.id: track for track in self.view.tracks}

    @cached_property
    def played(self) -> dict[Tile, KnownTrack]:
        """What is known of each tile of the log. Of a tile that was laid twice, it is the later one."""
        in_order = sorted(self.tied, key=lambda play: play.repeat)
        return {play.tile: self.tied[play] for play in in_order}

    @cached_property
    def tied_ids(self) -> set[int | None]:
        return {track.id for track in self.tied.values()}

    @cached_property
    def loose(self) -> list[Track]:
        """The face-up tiles that the log does not account for, oldest first."""
        taken = self.tied_ids | self.ignored
        tracks = (track for track in self.view.tracks if track.seen and track.id not in taken)
        return sorted(tracks, key=lambda track: (track.since, track.id))

    def track_of(self, tile: Tile) -> Track | None:
        """The watcher's track of a tile of the log."""
        known = self.played.get(tile)
        return self.in_view.get(known.id) if known else None

    def visibility_of(self, tile: Tile) -> Visibility | None:
        """Of a tile of the log. None if the watcher has no track of it."""
        track = self.track_of(tile)
        return track.visibility if track else None

    def seconds_since(self, time: float) -> float:
        return self.view.time - time

    def gap_to_layout(self, track: Track) -> float:
        return min((distance(known.pose, track.pose) for known in self.tied.values()), default=math.inf)

    def lies_across_a_play(self, track: Track) -> bool:
        """Whether it takes up the place of a tile of the log that seems still to be there.

        Then it is probably that tile seen twice, the halves of two neighbours read as one, or held above it.
        """
        return any(self._may_lie_under(track, known) for known in self.tied.values())

    def _may_lie_under(self, track: Track, known: KnownTrack) -> bool:
        """The watcher reports a play as gone once another tile is seen in its place, perhaps wrongly."""
        play = self.in_view.get(known.id)
        if play is None or play.pose.overlap(track.pose) <= SHARES.touched:
            return False
        if play.visibility is not Visibility.GONE or self._is_paired_anew(play):
            return True
        was_surely_there = known.has_lain_long and not known.clues.is_gone
        may_be_held_over_it = not self.known[track.id].has_lain_long
        return was_surely_there and may_be_held_over_it

    def _is_paired_anew(self, play: Track) -> bool:
        """Whether both halves of a tile that seems gone are still in place, as halves of other tracks."""
        others = [half for track in self.loose for half in _halves(track)]
        return all(
            any(
                value == other_value and abs(place - other) < WIDTHS.same_place
                for other, other_value in others
            )
            for place, value in _halves(play)
        )

    def has_an_end_near_the_edge(self) -> bool:
        """Whether the next tile might not fit in the picture."""
        if self.view.plane is None:
            return False
        for end in self.game.ends:
            known = self.played.get(end.tile)
            if known is None or known.id is None or end.hub:
                continue
            for half in known.halves_showing(end.value, end.tile):
                if self.view.plane.room_at(known.pose.halves[half]) < WIDTHS.edge_room:
                    return True
        return False


def _halves(track: Track) -> Iterator[tuple[complex, int]]:
    """The place and the value of each half."""
    return zip(track.pose.halves, track.reading.pips, strict=True)
