"""The facts of a row, to which tiles are dealt and from which they are removed."""

from collections.abc import Mapping

from firmware.tracking.evidence.facts import Fact, Group, RowChanged, RowExtended
from firmware.tracking.evidence.groups import arrival
from firmware.tracking.evidence.log import places_of_deals
from firmware.tracking.evidence.snapshot import Snapshot
from firmware.tracking.evidence.tracks import KnownTrack
from firmware.tracking.thresholds import SECONDS, WIDTHS
from vision.reading.layout import groups
from vision.reading.pose import Pose
from vision.watching import Track, Visibility


class Row:
    """New tiles are remembered, as some may be removed again before the last of their deal has been read."""

    def __init__(self) -> None:
        self._dealt: list[Track] = []  # the new tiles, each as it lay when none of them had left yet
        self._known: dict[int, KnownTrack] = {}  # the same, by their ids
        self._deals_in_the_log = 0
        self._last_in_row_at: dict[int | None, float] = {}  # by the id of each track that has lain there

    def facts(self, snapshot: Snapshot) -> list[Fact]:
        """How the row differs from the log: first the tiles that have left it, then those that are new."""
        in_row = _tracks_in_row(snapshot)
        new = tuple(track for track in in_row if track in snapshot.loose)
        self._remember(snapshot, new)
        self._last_in_row_at |= {track.id: snapshot.view.time for track in in_row}
        change = _change(snapshot, in_row, self._last_in_row_at)
        return [fact for fact in (change, self._extension(snapshot, new)) if fact]

    def _remember(self, snapshot: Snapshot, new: Group) -> None:
        deals = len(places_of_deals(snapshot.game))
        none_has_left = {track.id for track in self._dealt} <= {track.id for track in new}
        if deals != self._deals_in_the_log or none_has_left:
            self._deals_in_the_log = deals
            self._dealt = list(new)
            self._known = {}
        self._known |= {track.id: snapshot.known[track.id] for track in new}

    def _extension(self, snapshot: Snapshot, new: Group) -> RowExtended | None:
        if not new:
            return None
        is_still = snapshot.view.still
        latest = max(track.since for track in new)
        return RowExtended(
            tiles=new,
            as_dealt=tuple(self._dealt),
            known=dict(self._known),
            places={tile: known.pose.center for tile, known in snapshot.played.items()},
            began_a_while_ago=is_still or snapshot.seconds_since(arrival(new)) >= SECONDS.half_removed,
            has_stopped_growing=snapshot.seconds_since(latest) >= SECONDS.withdrawn
            and not snapshot.view.settling,
        )


def _change(
    snapshot: Snapshot, in_row: list[Track], last_in_row_at: Mapping[int | None, float]
) -> RowChanged | None:
    game = snapshot.game
    deals = places_of_deals(game)
    if not deals or _is_being_handled(snapshot):
        return None
    after_last_deal = [laid.tile for laid in game.copy(deals[-1] + 1).table]
    logged_row = {laid.tile for laid in game.table}
    tracks = {tile: track for tile in after_last_deal if (track := snapshot.track_of(tile))}
    staying = {tile for tile, track in tracks.items() if track in in_row}
    for tile in logged_row:
        was_never_seen = tile not in snapshot.played
        if was_never_seen or snapshot.visibility_of(tile) is Visibility.OUTSIDE:
            staying.add(tile)
    if staying == logged_row:
        return None
    moved = tuple(tile for tile in after_last_deal if (tile in staying) != (tile in logged_row))
    since = max(
        (max(tracks[tile].changed, tracks[tile].since) for tile in moved if tile in tracks), default=0
    )
    return RowChanged(
        staying=frozenset(staying),
        hidden=frozenset(tile for tile in logged_row if snapshot.visibility_of(tile) is Visibility.COVERED),
        moved=moved,
        left_at={
            tile: last_in_row_at.get(known.id, 0.0)
            for tile, known in snapshot.played.items()
            if tile not in staying
        },
        since=since,
        is_settled=snapshot.view.still or snapshot.seconds_since(since) > SECONDS.half_removed,
    )


def _is_being_handled(snapshot: Snapshot) -> bool:
    """Whether a hand is at the row, so that a removal may be only half done."""
    if snapshot.view.still:
        return False
    row = [track for laid in snapshot.game.table if (track := snapshot.track_of(laid.tile))]
    covered = [track for track in row if track.visibility is Visibility.COVERED]
    if snapshot.view.settling and (covered or any(track.stirred for track in row)):
        return True
    return any(snapshot.seconds_since(track.changed) < SECONDS.half_removed for track in covered)


def _tracks_in_row(snapshot: Snapshot) -> list[Track]:
    """The face-up tiles that make the row now. Removed ones that were put aside are not among them."""
    seen = [track for track in snapshot.view.tracks if track.seen and track.id not in snapshot.ignored]
    logged = {snapshot.played[laid.tile].id for laid in snapshot.game.table if laid.tile in snapshot.played}
    row = _main_group(seen, removed=snapshot.tied_ids - logged)
    if not row:
        return []
    # Tiles of the row that lie beyond a wide gap still belong to it, if they are in line.
    oldest_logged = min(row, key=lambda track: (track.id not in logged, track.since))
    beyond_a_gap = [track for track in seen if track.id in logged and track not in row]
    return row + [track for track in beyond_a_gap if _is_in_line(track, row, oldest_logged.pose)]


def _main_group(seen: list[Track], removed: set[int | None]) -> list[Track]:
    """The group with the most tiles that are not `removed`, less those that are. Empty if none has more."""

    def majority(group: list[Track]) -> int:
        put_aside = len([track for track in group if track.id in removed])
        others = len(group) - put_aside
        return others - put_aside

    found = [[seen[at] for at in group] for group in groups([track.pose for track in seen], WIDTHS.row_gap)]
    candidates = [group for group in found if majority(group) > 0]
    return max(candidates, key=lambda group: (majority(group), len(group)), default=[])


def _is_in_line(track: Track, row: list[Track], anchor: Pose) -> bool:
    """`anchor` is a tile of the row. Its tiles may lie side by side, or end to end."""
    offsets = [anchor.local(each.pose.center) for each in row]
    lie_end_to_end = sum(abs(offset.real) for offset in offsets) > sum(abs(offset.imag) for offset in offsets)
    offset = anchor.local(track.pose.center)
    return abs(offset.imag if lie_end_to_end else offset.real) < WIDTHS.in_line
