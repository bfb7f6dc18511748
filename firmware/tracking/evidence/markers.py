"""The markers that are put on trains. A player marks their own train when they pass."""

from firmware.tracking.evidence.facts import MarkerPut
from firmware.tracking.evidence.snapshot import Snapshot
from firmware.tracking.thresholds import SECONDS, WIDTHS
from scoring import Tile
from vision.reading.pose import Pose
from vision.watching import Marker


class Markers:
    def __init__(self) -> None:
        # Those that were on no train when they came. A train that grows up to one has not been marked.
        self._idle: set[Marker] = set()

    def follow(self, snapshot: Snapshot) -> list[MarkerPut]:
        """Each marker that has just been put on a train, unless it was only slid along that train."""
        self._idle.intersection_update(snapshot.view.markers)
        facts = []
        for marker in snapshot.view.markers:
            if not marker.arrived or marker in self._idle:
                continue
            train = _train_under(snapshot, marker)
            if train and not _was_slid_along(snapshot, marker, train):
                facts.append(MarkerPut(key=f"marker {marker.time} {train}", time=marker.time, train=train))
            else:
                self._idle.add(marker)
        return facts


def _was_slid_along(snapshot: Snapshot, marker: Marker, train: Tile) -> bool:
    """Whether a marker left the same train at about the time at which this one came."""
    taken_away = (other for other in snapshot.view.markers if not other.arrived)
    at_that_time = (other for other in taken_away if abs(other.time - marker.time) < SECONDS.marker_slide)
    return any(_train_under(snapshot, other) == train for other in at_that_time)


def _train_under(snapshot: Snapshot, marker: Marker) -> Tile | None:
    """The first tile of the train that a marker stands on or beside."""
    first_of_train: dict[Tile, Tile] = {}  # by each of its tiles
    nearest_train = None
    least_gap = WIDTHS.on_train
    for tile, on, _ in snapshot.game.table:
        if on is None:  # The starting double is in no train.
            continue
        first_of_train[tile] = first_of_train.get(on, tile)
        if tile not in snapshot.played:
            continue
        gap = _gap_to_face(snapshot.played[tile].pose, marker.point)
        if gap < least_gap:
            nearest_train = first_of_train[tile]
            least_gap = gap
    return nearest_train


def _gap_to_face(pose: Pose, place: complex) -> float:
    """From a place to a tile's outline, or 0 on the tile."""
    local = pose.local(place)
    beyond_the_tips = max(0, abs(local.real) - 1)
    beyond_the_sides = max(0, abs(local.imag) - 0.5)
    return abs(complex(beyond_the_tips, beyond_the_sides))
