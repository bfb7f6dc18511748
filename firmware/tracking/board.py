"""The tiles of the log, each tied to the place where the camera sees it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from scoring import End, Game, Tile
from vision.reading.layout import gap
from vision.reading.pose import Pose
from vision.watching import TableView, Track, Visibility

APART = 2.0  # tile widths: a tile further than its own length from the layout is not a play
SAME_MOMENT = 0.05  # seconds
_EDGE_ROOM = 2.2  # tile widths that the next tile needs


def tile_of(track: Track) -> Tile:
    return Tile(*track.tile.pips)


def chance_of(track: Track, tile: Tile) -> float:
    """That the track shows this tile, either way round."""
    chances = track.tile.chances
    if tile.low < 0:
        return 0.0
    straight = float(chances[0, tile.high] * chances[1, tile.low])
    return straight if tile.is_double else straight + float(chances[0, tile.low] * chances[1, tile.high])


def distance(one: Pose, other: Pose) -> float:
    """The gap between two tiles, in tile widths."""
    if abs(one.center - other.center) > 8 * one.width:
        return abs(one.center - other.center) / one.width - 2
    return min(gap(one, a, other, b) for a in (0, 1) for b in (0, 1))


@dataclass(frozen=True)
class Place:
    """Where a tile of the log lies. `track` is None until the camera finds it again after a restart."""

    track: int | None
    pose: Pose
    pips: tuple[int, int]  # the log's values, in the order of the pose's halves
    doubtful: bool = False  # when it was credited

    @classmethod
    def of(cls, track: Track, tile: Tile) -> "Place":
        high, low = tile.high, tile.low
        chances = track.tile.chances
        if low >= 0 and chances[0, low] + chances[1, high] > chances[0, high] + chances[1, low]:
            high, low = low, high
        return cls(track.id, track.pose, (high, low))


@dataclass(frozen=True)
class Board:
    """One game and one view, and what is known of how they belong together."""

    game: Game
    view: TableView
    places: Mapping[Tile, Place] = field(default_factory=dict)
    ignored: frozenset[int] = frozenset()  # tracks that somebody dismissed, or of an earlier round

    def track(self, tile: Tile) -> Track | None:
        place = self.places.get(tile)
        return next((track for track in self.view.tracks if place and track.id == place.track), None)

    def visibility(self, tile: Tile) -> Visibility | None:
        track = self.track(tile)
        return track.visibility if track else None

    def loose(self) -> list[Track]:
        """The face-up tiles that the log does not account for, oldest first."""
        taken = self.ignored | {place.track for place in self.places.values()}
        tracks = (track for track in self.view.tracks if track.seen and track.id not in taken)
        return sorted(tracks, key=lambda track: (track.since, track.id))

    def layout(self) -> list[Pose]:
        return [self.places[laid.tile].pose for laid in self.game.table if laid.tile in self.places]

    def from_layout(self, track: Track) -> float:
        return min((distance(pose, track.pose) for pose in self.layout()), default=float("inf"))

    def open_halves(self, end: End) -> Iterator[tuple[Pose, int]]:
        if place := self.places.get(end.tile):
            yield from ((place.pose, half) for half in (0, 1) if place.pips[half] == end.value)

    def near_edge(self) -> bool:
        """Whether the next tile might not fit in the picture."""
        rows, columns = self.view.shape
        ends = (half for end in self.game.ends if not end.hub for half in self.open_halves(end))
        points = ((pose.halves[half], pose.width) for pose, half in ends)
        return rows > 0 and any(
            min(at.real, at.imag, columns - at.real, rows - at.imag) < _EDGE_ROOM * width
            for at, width in points
        )

    def after(self, game: Game, laid: Mapping[Tile, Place], used: tuple[int, ...] = ()) -> "Board":
        return replace(self, game=game, places={**self.places, **laid}, ignored=self.ignored | set(used))
