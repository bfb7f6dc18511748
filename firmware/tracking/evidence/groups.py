"""Face-up tiles, gathered into the groups that may be hands."""

from collections.abc import Iterable, Sequence
from itertools import combinations, pairwise

from firmware.tracking.evidence.contacts import distance, is_abreast
from firmware.tracking.evidence.facts import Group
from firmware.tracking.thresholds import SECONDS, WIDTHS
from vision.watching import TableView, Track


def arrival(group: Sequence[Track]) -> float:
    """When a group's first tile was laid down."""
    return min(track.since for track in group)


def by_place(tracks: Sequence[Track], most: int | None = None) -> list[Group]:
    """The groups of tiles that lie together, oldest first. Beyond `most`, the nearest groups are joined."""
    group_of = list(range(len(tracks)))
    pairs = combinations(range(len(tracks)), 2)
    for gap, one, other in sorted((distance(tracks[i].pose, tracks[j].pose), i, j) for i, j in pairs):
        are_few_enough = most is None or len(set(group_of)) <= most
        if gap > WIDTHS.apart and are_few_enough:
            break
        group_of = [group_of[one] if group == group_of[other] else group for group in group_of]
    groups: dict[int, Group] = {}
    for track, group in zip(tracks, group_of, strict=True):
        groups[group] = (*groups.get(group, ()), track)
    return sorted(groups.values(), key=arrival)


def by_time(tracks: Sequence[Track]) -> list[Group]:
    """The groups of tiles that were laid down in one go, oldest first."""
    in_order = sorted(tracks, key=lambda track: track.since)
    groups: list[Group] = [(in_order[0],)]
    for earlier, track in pairwise(in_order):
        if track.since - earlier.since > SECONDS.one_go:
            groups.append(())
        groups[-1] += (track,)
    return groups


def unread_beside(group: Sequence[Track], view: TableView, left_out: Iterable[Track]) -> tuple[complex, ...]:
    """The places in or beside a group at which a tile may lie that is not counted.

    The watcher could not read it, or it was `left_out` because it reads as a tile that lies elsewhere.
    """
    places = [*view.unread, *(track.pose.center for track in left_out)]
    return tuple(place for place in places if any(track.pose.covers(place, WIDTHS.apart) for track in group))


def is_a_row(group: Group) -> bool:
    """Whether its tiles lie tidily side by side, as one tile does."""
    return all(
        is_abreast(group[0].pose, each.pose) and is_abreast(each.pose, group[0].pose) for each in group
    )


def has_a_hole(group: Group) -> bool:
    """Whether a hand lies in a tidy row, with room in it for a tile that was not read."""
    in_order = sorted(group, key=lambda track: group[0].pose.local(track.pose.center).imag)
    gaps = (distance(one.pose, other.pose) for one, other in pairwise(in_order))
    return is_a_row(group) and any(gap > WIDTHS.hole for gap in gaps)
