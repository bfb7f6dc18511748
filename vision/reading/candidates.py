"""Where else a tile could lie, given those that a search has found."""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from vision.reading.classifier import Classification, colour_tolerance, like_tones, median_colour
from vision.reading.detector import Peak, Region
from vision.reading.encoding import HIDDEN, Kind
from vision.reading.evidence import CLEAR_HALF, FAIR_PEAK, STRONG_PEAK, explains, points_on_half
from vision.reading.packing import clear_of
from vision.reading.pose import Array, Pose, Poses
from vision.reading.pyramid import Pyramid
from vision.reading.results import TileReading
from vision.reading.search import Search

_MOST_PASSES = 4
_MOST_NEIGHBOURS = 16  # With more places of the tiles' colour, the table has that colour too.
_RECENT_TONES = 12
_STRETCHES = (0.78, 1.28)  # of a doubtful tile's length
_ON_HALF = points_on_half(5)
_ON_FACE = np.add.outer((-0.5, 0.5), points_on_half(7)).ravel()
_PLAIN_SPOT = 2  # times as far from a place's own colour as two views of one colour may be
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


def complete(search: Search, pyramid: Pyramid, regions: Sequence[Region]) -> None:
    """Try other pairings wherever a half is left over or a tile is in doubt, and then beside each tile."""
    if search.is_out_of_patience:
        return
    _pair_again(search)
    if search.try_faint_peaks():
        _pair_again(search)
    for _ in range(_MOST_PASSES):
        if search.is_out_of_patience:
            return
        faces = [candidate.pose for candidate in search.kept if not candidate.plain]
        around = [(tile, _ALL_ROUND) for tile in (*search.fixed, *faces)]
        places = _of_tile_colour(search, pyramid, regions, around)
        table_has_that_colour = len(places) > _MOST_NEIGHBOURS
        if table_has_that_colour:
            if search.is_followed:  # There, a new tile also shows as a change.
                return
            places = _most_spotted(pyramid, places)
        if not search.consider(places):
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
    search.consider(_of_tile_colour(search, pyramid, regions, against_blanks))


def _pair_again(search: Search) -> None:
    for _ in range(_MOST_PASSES):
        if search.is_out_of_patience or not _try_cheapest_guesses(search):
            return


def _try_cheapest_guesses(search: Search) -> bool:
    """Classify the cheapest kind of guess that has anything new, and say whether there was one."""
    for guesses in (_near_doubts, _for_leftovers, _every_pairing):
        if search.consider_likely(guesses(search)):
            return True
    # A guess of another colour, or with one half unseen, is mostly bare table, so it comes last.
    return search.consider(_for_leftovers(search))


def _of_tile_colour(
    search: Search, pyramid: Pyramid, regions: Sequence[Region], around: list[tuple[Pose, Array]]
) -> list[Pose]:
    """Of the places around each tile, those that are free and have the set's colour on both halves.

    `around` has each tile with its places, in its own coordinates. Below, each row is one place.
    """
    if not around or not search.evidence.look.tones:
        return []
    owners = [tile for tile, places in around for _ in places]
    local = np.concatenate([places for _, places in around])
    tiles = Poses([tile for tile, _ in around])
    places_of_each = [len(places) for _, places in around]
    center = tiles.center.repeat(places_of_each)[:, None]
    along = tiles.along.repeat(places_of_each)[:, None]
    across = tiles.across.repeat(places_of_each)[:, None]
    halves = center + local.real * along + local.imag * across

    is_free = _inside(halves.mean(1), regions or [(0, 0, *pyramid.shape[::-1])])
    lying = Poses([*search.fixed, *(candidate.pose for candidate in search.kept)])
    is_free[is_free] = ~lying.under(halves[is_free]).any((1, 2))

    offsets = _ON_HALF.real * along[is_free] + _ON_HALF.imag * across[is_free]
    points = halves[is_free, :, None] + offsets[:, None]
    colours = median_colour(pyramid.sample(points, owners[0].width))
    tones = np.array(search.evidence.look.tones[-_RECENT_TONES:])
    half_is_like_tone = like_tones(colours.reshape(-1, 3), tones)
    both_have_one_tone = (half_is_like_tone[::2] & half_is_like_tone[1::2]).any(1)
    chosen = np.flatnonzero(is_free)[both_have_one_tone]
    return [owners[index].between(*halves[index].tolist()) for index in chosen]


def _most_spotted(pyramid: Pyramid, places: list[Pose]) -> list[Pose]:
    """Those with the plainest spots, which are all that tells a tile from a cloth of its own colour."""
    samples = pyramid.sample(Poses(places).at(_ON_FACE), places[0].width)
    colours = median_colour(samples)
    gaps = np.abs(samples - colours[:, None]).max(2)
    tolerances = colour_tolerance(colours.max(1))
    is_on_a_spot = gaps / tolerances[:, None] > _PLAIN_SPOT
    spots = np.count_nonzero(is_on_a_spot, axis=1)
    most_spotted_first = np.argsort(-spots, kind="stable")[:_MOST_NEIGHBOURS]
    return [places[index] for index in most_spotted_first if spots[index] >= _FEWEST_SPOTTED]


def _inside(points: Array, regions: Sequence[Region]) -> Array:
    x, y = points.real, points.imag
    inside = np.zeros(len(points), bool)
    for left, top, right, bottom in regions:
        inside |= (left < x) & (x < right) & (top < y) & (y < bottom)
    return inside


def _pairs(search: Search, halves: list[Peak]) -> Iterator[Pose]:
    """A tile for each two of the halves that lie edge to edge."""
    for one, other in product(halves, repeat=2):
        step = other.pose.center - one.pose.center
        are_neighbours = 0.65 * one.pose.width < abs(step) < 1.6 * one.pose.width
        if not are_neighbours:
            continue
        middle = (one.pose.center + other.pose.center) / 2
        pose = search.guide(one.pose).placed(middle, step)
        meet_at_a_corner = abs(step) >= 1.37 * abs(pose.along)
        if not meet_at_a_corner:
            yield pose


def _near_doubts(search: Search) -> Iterator[Pose]:
    """Guesses for the halves that no clear tile explains, and for the candidates that are in doubt."""
    loose = search.evidence.loose_halves(search.settled())
    yield from _pairs(search, loose)
    if loose:
        yield from _lines_continued(search.known, loose)
    for candidate in search.candidates:
        yield from clear_of(_slid_off_the_table(candidate), search.known)
    for candidate in search.candidates:
        yield from _other_shapes(search, candidate)


def _lines_continued(tiles: Sequence[Pose], loose: Sequence[Peak]) -> Iterator[Pose]:
    """A line goes on from a known tile at that tile's pitch. These are the next tiles, on a loose half."""
    for tile, step in product(tiles, (-2, 2)):
        onward = Pose(tile.at(step, 0), tile.along, tile.across)
        if any(explains(onward, half) for half in loose):
            yield onward


def _slid_off_the_table(candidate: Classification) -> Iterator[Pose]:
    """A doubtful tile with pips on one half only may be half a tile and half bare table. Slide it along."""
    first_has_pips, second_has_pips = (value not in (0, HIDDEN) for value in candidate.pips)
    is_doubtful = candidate.kinds[Kind.NOTHING] < 0.9 and candidate.tile < 0.7
    if is_doubtful and first_has_pips != second_has_pips:
        pose = candidate.pose
        yield pose.moved(1, -pose.along if first_has_pips else pose.along)


def _other_shapes(search: Search, candidate: Classification) -> Iterator[Pose]:
    """A doubtful face may only have been squashed or stretched."""
    may_be_a_face = candidate.kinds[Kind.FACE] > 0.2 and not candidate.plain
    if not may_be_a_face or candidate in search.clear:
        return
    pose = candidate.pose
    yield search.reshaped(pose)
    networks_disagree = candidate.kinds[Kind.NOTHING] > 0.5 and search.support(candidate) > CLEAR_HALF
    if networks_disagree:
        for stretch in _STRETCHES:
            yield Pose(pose.center, pose.along * stretch, pose.across / stretch)


def _for_leftovers(search: Search) -> Iterator[Pose]:
    """Tiles that point each way from a half that is in no tile. Its partner may be unseen, or mispaired."""
    kept = [candidate.pose for candidate in search.kept]
    leftovers = search.evidence.loose_halves(kept, FAIR_PEAK)
    pinned = _pinned(search)
    for half in leftovers:
        guide = search.guide(half.pose)
        axes = [guide.along, guide.across]
        twist = (half.pose.along / guide.along) ** 4  # A quarter turn is no twist.
        lies_askew = abs(twist.imag) > 0.7 * abs(twist)
        if lies_askew:
            axes += [half.pose.along, half.pose.across]
        for axis, sign in product(axes, (-1, 1)):
            step = axis * sign
            partner_is_taken = any(tile.covers(half.pose.center + step) for tile in pinned)
            if not partner_is_taken:
                yield guide.placed(half.pose.center + step / 2, step)


def _every_pairing(search: Search) -> Iterator[Pose]:
    """If a strong half is still in no tile, pair all halves afresh. This is the dearest kind of guess."""
    kept = [candidate.pose for candidate in search.kept]
    if search.evidence.loose_halves(kept, STRONG_PEAK):
        yield from _pairs(search, search.evidence.loose_halves(_pinned(search)))


def _pinned(search: Search) -> list[Pose]:
    """The clear tiles that have a divider. Without one, a whole run may be paired off by one."""
    return [each.pose for each in search.kept if each in search.clear and each.divider > 0.8]
