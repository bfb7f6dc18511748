"""The facts of a pile, of which the camera sees only the top: each new tile, and how the pile lies now."""

from collections.abc import Collection

from firmware.tracking.evidence.contacts import distance
from firmware.tracking.evidence.facts import CameToPile, PileLies
from firmware.tracking.evidence.opening import NamedOpener
from firmware.tracking.evidence.places import reach_clue
from firmware.tracking.evidence.readings import chance_of
from firmware.tracking.evidence.snapshot import Snapshot
from firmware.tracking.evidence.tracks import KnownTrack
from firmware.tracking.seats import SeatClue
from firmware.tracking.thresholds import CHANCES, SECONDS, WIDTHS
from scoring import STAR
from vision.reading.pose import Pose
from vision.watching import Reach, Track, Visibility


class Pile:
    """New tiles are remembered, as the next may bury one before anybody has confirmed it."""

    def __init__(self) -> None:
        self._new: dict[int, KnownTrack] = {}  # by id, the tracks that came after the log's top tile
        self._were_played: set[int | None] = set()  # the ids of the tracks that have ever been in the log
        self._reaches: dict[int, Reach] = {}  # by id, the reaches since the last play
        self._top_seen_at: float | None = None  # when a tile was last seen on top

    def follow(self, snapshot: Snapshot, last_play_at: float) -> None:
        top = _top_of_log(snapshot)
        self._new |= {track.id: snapshot.known[track.id] for track in _without_fingers_on(snapshot.loose)}
        self.forget([*snapshot.tied_ids, *snapshot.ignored])
        if top:  # What showed before the top tile, or together with it, lies beneath it.
            self.forget(
                [number for number, new in self._new.items() if new.clues.laid_at <= top.clues.laid_at]
            )

        self._were_played |= snapshot.tied_ids
        self.forget([number for number, new in self._new.items() if self._was_taken_off(snapshot, new)])

        reaches = (*self._reaches.values(), *snapshot.view.reaches)
        self._reaches = {each.id: each for each in reaches if each.began > last_play_at - SECONDS.at_once}

        if top is None or top.id is None:  # After a restart the top has yet to be found.
            self._top_seen_at = None
        elif _a_tile_is_seen_at(snapshot, top.pose) or self._top_seen_at is None:
            self._top_seen_at = snapshot.view.time

    def forget(self, ids: Collection[int | None]) -> None:
        """These tracks have been dealt with."""
        self._new = {number: track for number, track in self._new.items() if number not in ids}

    def arrivals(self, snapshot: Snapshot, opener: NamedOpener | None) -> list[CameToPile]:
        """The new tiles that are in sight or under another, oldest first. Empty until somebody opens."""
        if snapshot.game.turn is None and opener is None:
            return []
        oldest_first = sorted(self._new.values(), key=lambda track: track.clues.laid_at)
        tracks = [track for track in oldest_first if _is_in_sight(snapshot, track) or self._is_buried(track)]
        in_sight = frozenset(
            track for track in (_top_of_log(snapshot), *tracks) if track and _is_in_sight(snapshot, track)
        )
        facts = []
        for track in tracks:
            track.clues.visits = self._visits_before(snapshot, track)
            if track not in in_sight:  # It is buried, so it was let go.
                track.is_settled = True
            facts.append(
                CameToPile(
                    track=track,
                    version=track.version,
                    in_sight=in_sight,
                    lay_before_opener_was_named=_lay_before_opener_was_named(snapshot, track, opener),
                )
            )
        return facts

    def as_it_lies(self, snapshot: Snapshot) -> PileLies:
        top = _top_of_log(snapshot)
        top_now = snapshot.in_view.get(top.id) if top else None
        unseen_for = 0.0 if self._top_seen_at is None else snapshot.seconds_since(self._top_seen_at)
        has_left = top_now is None or top_now.visibility is Visibility.GONE
        top_is_missing = unseen_for > SECONDS.withdrawn and not _lies_under_an_untracked_piece(
            snapshot, has_left=has_left
        )
        return PileLies(
            loose=tuple(
                track for track in _without_fingers_on(snapshot.loose) if _lies_still(snapshot, track)
            ),
            top=top,
            top_is_in_sight=top is not None and _is_in_sight(snapshot, top),
            top_is_missing=top_is_missing,
            table_is_bare=top_is_missing and has_left,
            is_quiet=unseen_for >= SECONDS.quiet,
        )

    def _was_taken_off(self, snapshot: Snapshot, track: KnownTrack) -> bool:
        """Whether it is out of sight, and either its play was undone or the tile beneath is seen again."""
        if _is_in_sight(snapshot, track):
            return False
        beneath = [laid.tile for laid in snapshot.game.table[-1:]]
        later = (each for each in snapshot.view.tracks if each.seen and each.since > track.clues.laid_at)
        shows_again = any(
            chance_of(each.reading, tile) > CHANCES.likely for each in later for tile in beneath
        )
        return shows_again or track.id in self._were_played

    def _is_buried(self, track: KnownTrack) -> bool:
        """Whether a later tile lies on it."""
        later = (other for other in self._new.values() if other.clues.laid_at > track.clues.laid_at)
        return any(distance(track.pose, other.pose) < WIDTHS.flush for other in later)

    def _visits_before(self, snapshot: Snapshot, track: KnownTrack) -> tuple[SeatClue, ...]:
        """The arms that came to a tile's place before it did, and left no tile that was seen."""
        tiles = (*snapshot.tied.values(), *self._new.values())
        laid_a_tile = {
            tile.reach.id for tile in tiles if tile.reach and tile.reading.confidence > CHANCES.likely
        }
        visits = []
        for reach in self._reaches.values():
            came_to_the_pile = abs(reach.tip - track.pose.center) < WIDTHS.at_pile
            if came_to_the_pile and reach.ended < track.clues.laid_at and reach.id not in laid_a_tile:
                visits.append(reach_clue(reach))
        return tuple(visits)


def _top_of_log(snapshot: Snapshot) -> KnownTrack | None:
    """The highest tile of the log that has a track. A star has none."""
    from_the_top = (snapshot.played.get(laid.tile) for laid in reversed(snapshot.game.table))
    return next(filter(None, from_the_top), None)


def _lies_under_an_untracked_piece(snapshot: Snapshot, *, has_left: bool) -> bool:
    """Whether the log explains why the highest tracked tile is not seen: a star or a typed tile lies on it.

    A star only covers it, so it does not explain a tile that `has_left`.
    """
    table = snapshot.game.table
    if not table or table[-1].tile in snapshot.played:
        return False
    return table[-1].tile != STAR or not has_left


def _without_fingers_on(tracks: list[Track]) -> list[Track]:
    return [track for track in tracks if not any(track.reading.hidden)]


def _lies_still(snapshot: Snapshot, track: Track) -> bool:
    return snapshot.view.still or snapshot.seconds_since(track.since) >= SECONDS.one_go


def _is_in_sight(snapshot: Snapshot, track: KnownTrack) -> bool:
    now = snapshot.in_view.get(track.id)
    return now is not None and now.seen


def _a_tile_is_seen_at(snapshot: Snapshot, place: Pose) -> bool:
    """Any tile will do, even a misfit that has been ignored."""
    return any(
        track.seen and abs(track.pose.center - place.center) < WIDTHS.on_pile
        for track in snapshot.view.tracks
    )


def _lay_before_opener_was_named(snapshot: Snapshot, track: KnownTrack, opener: NamedOpener | None) -> bool:
    """Whether the opener has only just been named, and the tile lay there already."""
    if opener is None or snapshot.view.still:
        return False
    return track.clues.laid_at < opener.named_at and snapshot.seconds_since(opener.named_at) < SECONDS.lots
