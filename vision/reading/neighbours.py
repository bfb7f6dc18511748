"""The places beside the tiles that a search has found, where the detector may have overlooked another."""

from collections.abc import Sequence

import numpy as np

from vision.reading.classifier import like_tones, median_colour
from vision.reading.detector import Region
from vision.reading.evidence import points_on_half
from vision.reading.pose import Array, Pose, Poses
from vision.reading.pyramid import Pyramid
from vision.reading.results import TileReading
from vision.reading.search import Search

_MOST_PASSES = 4
_MOST_NEIGHBOURS = 16  # With more places of the tiles' colour, the table has that colour too.
_RECENT_TONES = 12
_ON_HALF = points_on_half(5)
_FEWEST_SPOTTED = 2  # of the points on a face; one pip covers about so many

# Where the two halves of a neighbour lie, in a tile's own coordinates (along + i across).
_AGAINST_SECOND_HALF = [
    (1.5, 2.5),  # in line
    (1.5 - 0.5j, 1.5 + 0.5j),  # crosswise, as a double
    (1.5, 1.5 - 1j),  # round a corner, from the tip or from the side
    (0.5 - 1j, 0.5 - 2j),
    (1.5, 1.5 + 1j),
    (0.5 + 1j, 0.5 + 2j),
]
_AGAINST_SIDE = [(1j, 2j), (1j - 0.5, 1j + 0.5)]
_ONE_WAY = np.array([*_AGAINST_SECOND_HALF, *_AGAINST_SIDE])
_ALL_ROUND = np.concatenate([_ONE_WAY, -_ONE_WAY])


def try_neighbours(search: Search, pyramid: Pyramid, regions: Sequence[Region]) -> None:
    """Try the places all round each tile that have the set's colour, for as long as that finds more."""
    for _ in range(_MOST_PASSES):
        faces = [candidate.pose for candidate in search.faces()]
        around = [(tile, _ALL_ROUND) for tile in (*search.fixed, *faces)]
        if search.is_out_of_patience or not around:
            return
        places = _FreePlaces(search, pyramid, regions, around)
        chosen = places.of_the_sets_colour()
        table_has_that_colour = len(chosen) > _MOST_NEIGHBOURS
        if table_has_that_colour and search.is_followed:  # There, a new tile also shows as a change.
            return
        if table_has_that_colour:
            poses = _most_spotted(search, places.poses(places.like_their_neighbours(chosen)))
        else:
            poses = places.poses(chosen)
        if not search.consider(poses):
            return


def try_double_blanks(
    search: Search, pyramid: Pyramid, regions: Sequence[Region], tiles: Sequence[TileReading]
) -> None:
    """With no divider and no pip, 0-0 gives the detector nothing to see. It can only lie against a blank."""
    against_blanks = []
    for tile in tiles:
        first, second = tile.pips
        if first == 0:
            against_blanks.append((tile.pose, -np.array(_AGAINST_SECOND_HALF)))
        if second == 0:
            against_blanks.append((tile.pose, np.array(_AGAINST_SECOND_HALF)))
    if against_blanks:
        places = _FreePlaces(search, pyramid, regions, against_blanks)
        search.consider(places.poses(places.of_the_sets_colour()))


class _FreePlaces:
    """Of the places around some tiles, those on which no tile lies. Each is known by its row.

    `around` has each tile with its places, in its own coordinates.
    """

    def __init__(
        self, search: Search, pyramid: Pyramid, regions: Sequence[Region], around: list[tuple[Pose, Array]]
    ) -> None:
        self._search = search
        self._tiles = [tile for tile, _ in around]
        tiles = Poses(self._tiles)
        owners = np.arange(len(around)).repeat([len(places) for _, places in around])
        local = np.concatenate([places for _, places in around])
        along = tiles.along[owners, None]
        across = tiles.across[owners, None]
        halves = tiles.center[owners, None] + local.real * along + local.imag * across

        is_free = _inside(halves.mean(1), regions or [(0, 0, *pyramid.shape[::-1])])
        lying = Poses(search.lying())
        is_free[is_free] = ~lying.under(halves[is_free]).any((1, 2))
        self._owners = owners[is_free]
        self._halves = halves[is_free]

        offsets = _ON_HALF.real * along[is_free] + _ON_HALF.imag * across[is_free]
        points = self._halves[:, :, None] + offsets[:, None]
        self._colours = median_colour(pyramid.sample(points, self._tiles[0].width))

    def of_the_sets_colour(self) -> Array:
        """The rows whose two halves are like one and the same tone of the set."""
        tones = np.array(self._search.evidence.look.tones[-_RECENT_TONES:])
        half_is_like_tone = like_tones(self._colours, tones)
        both_have_one_tone = (half_is_like_tone[::2] & half_is_like_tone[1::2]).any(1)
        return np.flatnonzero(both_have_one_tone)

    def like_their_neighbours(self, rows: Array) -> Array:
        """Those of the rows that are like the tile beside them. A lit cloth can be like a tile in shade."""
        colours_of_tiles = self._search.evidence.colours_of_tiles(self._tiles)
        are_alike = like_tones(self._colours[rows], colours_of_tiles).reshape(len(rows), 2, -1, 2)
        against_owner = are_alike[np.arange(len(rows)), :, self._owners[rows]]
        half_is_like_owner = np.asarray(against_owner.any(2))
        return np.asarray(rows[half_is_like_owner.all(1)])

    def poses(self, rows: Array) -> list[Pose]:
        return [self._tiles[self._owners[row]].between(*self._halves[row].tolist()) for row in rows]


def _most_spotted(search: Search, places: list[Pose]) -> list[Pose]:
    """Those with the most spots on a smooth ground, which alone tell a tile from a cloth of its colour."""
    places = search.evidence.as_smooth_as(places, search.firm())
    if not places:
        return []
    spots = search.evidence.spots(places)
    most_spotted_first = np.argsort(-spots, kind="stable")[:_MOST_NEIGHBOURS]
    return [places[index] for index in most_spotted_first if spots[index] >= _FEWEST_SPOTTED]


def _inside(points: Array, regions: Sequence[Region]) -> Array:
    x, y = points.real, points.imag
    inside = np.zeros(len(points), bool)
    for left, top, right, bottom in regions:
        inside |= (left < x) & (x < right) & (top < y) & (y < bottom)
    return inside
