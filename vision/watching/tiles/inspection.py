"""An order to read, with what the reader is told beforehand, and the reading itself.

An `Inspection` shares nothing that changes, so `read` may run on another thread while further frames pass.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from vision.reading.conclusion import SURE
from vision.reading.detector import Region
from vision.reading.pose import Array, Pose
from vision.reading.reader import Reader
from vision.reading.results import Look, Reading, TileReading
from vision.watching.masks import is_empty, mask_of, widened, without
from vision.watching.scheduling import Order, Urgency
from vision.watching.tiles.recognition import recognised
from vision.watching.tiles.second_look import guesses, ways_onto, ways_slid
from vision.watching.tiles.thresholds import READING
from vision.watching.tiles.tracks import LiveTrack, Tracks
from vision.watching.view import Visibility

_PATIENCE = {
    Urgency.BY_THE_LAYOUT: READING.patience,
    Urgency.SECOND_LOOK: READING.patience,
    Urgency.OPENER: READING.patience_in_the_open,
    Urgency.IN_THE_OPEN: READING.patience_in_the_open,
}


@dataclass(frozen=True)
class Inspection:
    """Poses are in the pixels of the order's frame."""

    order: Order
    nearby: Mapping[LiveTrack, TileReading]  # the known tiles in and around the order's regions
    sought: Sequence[LiveTrack]  # those of them that lie on the order's cells, and are looked for again
    unchanged: Sequence[TileReading]  # those of them that lie as they did, and are left out of the search
    stirred: Sequence[LiveTrack]  # all the table's tiles that have changed, and so may have been moved here
    to_recognise: Sequence[TileReading]  # the sure tiles in the regions that have changed, to be glanced at
    seeds: Sequence[Pose]  # worth trying, whatever the detector finds
    look: Look | None  # of the set; with none, tiles of every size are searched for


def inspection_for(order: Order, tracks: Tracks, look: Look | None) -> Inspection:
    """Sort the known tiles by what this order has to do with them."""
    scene = order.scene
    searched = _searched(order)
    near = tracks.touching(widened(searched, scene.cells(READING.context)), scene.cell_plane)
    nearby = {
        live: replace(live.track.reading, pose=scene.frame_plane.in_picture(live.pose))
        for live in near
        if live.visibility in (Visibility.SEEN, Visibility.COVERED)
    }
    in_the_regions = tracks.touching(searched, scene.cell_plane)
    on_the_cells = tracks.touching(order.cells, scene.cell_plane)
    moving = tracks.touching(order.changes.moving, scene.cell_plane)
    stirred = tracks.touching(order.changes.changed, scene.cell_plane)
    if tracks.is_a_pile:  # The next tile of a pile lies on the last, and may change only a corner of it.
        on_the_cells = in_the_regions
        stirred = [live for live in tracks.all if live in stirred or live in in_the_regions]
    sought = [live for live in nearby if live in on_the_cells and live not in moving]
    unchanged = [tile for live, tile in nearby.items() if live.track.seen and live not in stirred]
    to_recognise = [
        tile
        for live, tile in nearby.items()
        if live in stirred and live in in_the_regions and _is_known_by_sight(live, tracks)
    ]
    seeds = [nearby[live].pose for live in sought]
    if look is not None and not tracks.is_a_pile:  # Else a misjudged shape would be handed from look to look.
        seeds = [scene.frame_plane.true_shape(pose) for pose in seeds]
    unclear = [nearby[live].pose for live in sought if not live.is_reported]
    seeds += [slid for pose in unclear for slid in ways_slid(pose)]
    if order.is_second_look:
        if tracks.is_a_pile and seeds:
            seeds += ways_onto(seeds[-1])
        seeds += [scene.frame_plane.in_picture(pose) for pose in guesses(order)]
    return Inspection(
        order=order,
        nearby=nearby,
        sought=sought,
        unchanged=unchanged,
        stirred=stirred,
        to_recognise=to_recognise,
        seeds=seeds,
        look=look,
    )


def _is_known_by_sight(live: LiveTrack, tracks: Tracks) -> bool:
    """Whether its values at its place prove it to be there. In a pile, or with no pips, they do not."""
    reading = live.track.reading
    is_sure = live.is_reported and reading.confidence >= SURE and not live.track.cut
    return is_sure and any(reading.pips) and not tracks.is_a_pile


def read(reader: Reader, inspection: Inspection) -> Reading:
    """Recognise the known tiles, and search the rest of the regions if that leaves a change unexplained."""
    order = inspection.order
    if order.is_a_photo:
        return reader.read(order.scene.frame, seeds=inspection.seeds)
    if inspection.look is None:
        return _read_at_any_size(reader, inspection)
    plane = order.scene.frame_plane
    corners = [corner for region in order.regions for corner in _opposite_corners(region)]
    look = replace(inspection.look, widths=tuple(plane.tile_pixels(plane.place_of(each)) for each in corners))
    expects_a_tile = order.urgency >= Urgency.AMONG_TILES
    if expects_a_tile:
        order.scene.frame.prepare_crops(min(look.widths))
    in_place = recognised(reader, order.scene.frame, inspection.to_recognise, look)
    if _is_change_explained(in_place.tiles, inspection):
        return in_place
    remainder = replace(inspection, unchanged=[*inspection.unchanged, *in_place.tiles])
    # The detector seldom overlooks a tile both from above and as the camera sees it.
    from_above = None if order.is_second_look else plane.to_table
    reading = _read_regions(reader, remainder, order.regions, in_place.look, from_above)
    return replace(reading, tiles=(*in_place.tiles, *reading.tiles))


def _is_change_explained(tiles: Sequence[TileReading], inspection: Inspection) -> bool:
    """Whether these are all the tiles looked for, and nothing changed but they and their shadows."""
    order = inspection.order
    places = (inspection.nearby[live].pose for live in inspection.sought)
    all_are_found = all(any(pose.same_place(tile.pose) for tile in tiles) for pose in places)
    if order.urgency is not Urgency.AMONG_TILES or not all_are_found:
        return False
    scene = order.scene
    poses = (scene.frame_plane.on_table(tile.pose).grown(READING.with_its_shadow) for tile in tiles)
    return is_empty(without(order.cells, mask_of(poses, scene.cell_plane)))


def _read_at_any_size(reader: Reader, inspection: Inspection) -> Reading:
    """The reading at the size that shows the most sure tiles, and else at the first."""
    order = inspection.order
    readings = []
    for tiles_across in READING.tiles_across_again if order.is_second_look else READING.tiles_across:
        width = max(order.scene.frame.shape) / tiles_across
        look = Look(widths=(width / READING.leeway, width, width * READING.leeway))
        roomy = [region for region in order.regions if _longer_side(region) > READING.room * width]
        if roomy:
            readings.append(_read_regions(reader, inspection, roomy, look, None))
    return max(readings, key=_count_sure, default=Reading(()))


def _read_regions(
    reader: Reader, inspection: Inspection, regions: Sequence[Region], look: Look, from_above: Array | None
) -> Reading:
    return reader.read(
        inspection.order.scene.frame,
        look=look,
        regions=regions,
        fixed=inspection.unchanged,
        seeds=inspection.seeds,
        plane=from_above,
        patience=_PATIENCE.get(inspection.order.urgency, 0),
    )


def _opposite_corners(region: Region) -> tuple[complex, complex]:
    left, top, right, bottom = region
    return complex(left, top), complex(right, bottom)


def _longer_side(region: Region) -> float:
    left, top, right, bottom = region
    return max(right - left, bottom - top)


def _count_sure(reading: Reading) -> int:
    return len([tile for tile in reading.tiles if tile.confidence >= SURE])


def _searched(order: Order) -> Array:
    """The mask of the order's regions, which may hold much besides its cells."""
    mask = order.cells.copy()
    scale = mask.shape[1] / order.scene.frame.shape[1]
    for region in order.regions:
        left, top, right, bottom = (round(side * scale) for side in region)
        mask[top:bottom, left:right] = 255
    return mask
