"""What a reading left unexplained. It gets a second look, and after that it is reported as unread."""

from collections.abc import Sequence

import numpy as np

from vision.reading.pose import Array, Pose
from vision.reading.results import Reading
from vision.watching.masks import filled, mask_of, solid, without
from vision.watching.patches import patches_of
from vision.watching.scheduling import Order, Urgency
from vision.watching.tiles.thresholds import SECOND_LOOK


def doubted_cells(
    order: Order, reading: Reading, explained_by: Sequence[Pose], colour: Array | None
) -> Array:
    """The cells that deserve a second look. `explained_by` are the tiles there, and `colour` is the set's."""
    scene = order.scene
    if order.is_a_photo or order.is_second_look:
        return np.zeros_like(order.cells)
    missed = _missed(order, reading, explained_by, SECOND_LOOK.worth_a_look)
    suspects = [_half_a_tile_at(place) for place in missed]
    doubted = without(mask_of(suspects, scene.cell_plane), order.people) & order.cells
    if order.urgency is Urgency.UNLIKELY:
        return doubted

    explained = (
        mask_of((pose.grown(SECOND_LOOK.beside) for pose in explained_by), scene.cell_plane) | order.people
    )
    changed = filled(order.cells, scene.cells(SECOND_LOOK.beside))
    unexplained = solid(without(changed, explained), scene.cells(SECOND_LOOK.beside))
    for patch in patches_of(unexplained, scene, 0):
        may_be_a_tile = order.urgency is Urgency.BY_THE_LAYOUT or patch.is_tile_sized
        is_large_enough = may_be_a_tile and patch.span() > SECOND_LOOK.least_span
        if not is_large_enough:
            continue
        if colour is None or patch.area_of_colour(colour, unexplained) > SECOND_LOOK.least_coloured:
            doubted[patch.box] |= patch.cells
    return doubted


def cells_beside_loners(
    order: Order, new: Sequence[Pose], old: Sequence[Pose], explained_by: Sequence[Pose]
) -> Array:
    """The unexplained things beside new tiles that lie apart from the old ones, as a shown hand does.

    The rest of that hand may have been looked at before, and is more easily read beside a known tile.
    """
    scene = order.scene
    loners = [tile for tile in new if all(abs(tile.center - each.center) > SECOND_LOOK.apart for each in old)]
    if order.is_a_photo or not loners:
        return np.zeros_like(order.cells)
    near = mask_of((tile.grown(SECOND_LOOK.apart) for tile in loners), scene.cell_plane)
    explained = mask_of((pose.grown(SECOND_LOOK.beside) for pose in explained_by), scene.cell_plane)
    not_bare = scene.sketch.unlike(scene.bare_sketch, order.changes.faintest)
    return without(near & not_bare, explained | order.people)


def unread_places(order: Order, reading: Reading, explained_by: Sequence[Pose]) -> list[complex]:
    """Where a face-up tile probably lies that the last look could not read."""
    is_last_look = order.is_a_photo or order.is_second_look
    return _missed(order, reading, explained_by, SECOND_LOOK.worth_a_question) if is_last_look else []


def guesses(order: Order) -> list[Pose]:
    """For a second look: a tile along each change of about that size, and one across it.

    A cloth of lines or dots can hide a tile from the detector, and still the classifier reads it.
    """
    likely = [
        patch.as_a_tile()[0] for patch in patches_of(order.cells, order.scene, 0) if patch.is_tile_sized
    ]
    return [*likely, *(Pose(pose.center, pose.across, -pose.along) for pose in likely)]


def ways_onto(top: Pose) -> list[Pose]:
    """For a second look at a pile, whose edges can hide the next tile from the detector: how it could lie."""
    ways = np.exp(1j * np.linspace(0, np.pi, SECOND_LOOK.ways_on_a_pile, endpoint=False)).tolist()
    off = SECOND_LOOK.off_the_top
    middles = [top.at(along, across) for along, across in ((0, 0), (off, 0), (-off, 0), (0, off), (0, -off))]
    return [top.placed(middle, way) for middle in middles for way in ways]


def ways_slid(unclear: Pose) -> list[Pose]:
    """For another look at an unclear tile, whose pose may only be a little too far along."""
    return [unclear.moved(1, way * SECOND_LOOK.slide * unclear.along) for way in (-1, 1)]


def _half_a_tile_at(place: complex) -> Pose:
    return Pose(place, 0.5, 1j)


def _missed(
    order: Order, reading: Reading, explained_by: Sequence[Pose], least_chance: float
) -> list[complex]:
    """The places, on no known tile, where the reader thinks that it may have overlooked one."""
    pixels = (pixel for pixel, chance in reading.missed if chance > least_chance)
    places = (order.scene.frame_plane.place_of(pixel) for pixel in pixels)
    return [place for place in places if not any(pose.covers(place) for pose in explained_by)]
