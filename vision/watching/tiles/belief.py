"""Which of the tiles in a reading are believed to lie on the table. Poses are in the frame's pixels."""

from collections.abc import Sequence
from dataclasses import dataclass

from vision.reading.conclusion import SURE
from vision.reading.packing import clash
from vision.reading.pose import Array
from vision.reading.results import Reading, TileReading
from vision.watching.masks import Footprints
from vision.watching.scheduling import Order
from vision.watching.tiles.colours import is_part_of_the_table
from vision.watching.tiles.cover import without_covered_halves
from vision.watching.tiles.inspection import Inspection
from vision.watching.tiles.thresholds import READING


@dataclass(frozen=True)
class Believed:
    at_rest: list[TileReading]
    passing: list[TileReading]  # in somebody's hand, or still sliding
    doubtful: list[TileReading]  # not believed, though something was put there


def believed(reading: Reading, inspection: Inspection, *, knows_the_set: bool) -> Believed:
    order = inspection.order
    tiles = (*reading.tiles, *reading.cut)
    credible = [
        tile for tile in tiles if _is_credible(tile, reading, inspection, knows_the_set=knows_the_set)
    ]
    known = [tile for live, tile in inspection.nearby.items() if live.is_reported]
    passing = [
        tile for tile in credible if _is_passing(tile, order) or _is_made_by_fingers(tile, known, order)
    ]
    at_rest = [
        without_covered_halves(tile, known, order.scene.frame) for tile in credible if tile not in passing
    ]
    doubtful = [tile for tile in reading.tiles if tile not in credible and _was_put_there(tile, order)]
    return Believed(at_rest, passing, doubtful)


def _is_credible(tile: TileReading, reading: Reading, inspection: Inspection, *, knows_the_set: bool) -> bool:
    """Whether it is a tile, and not a pattern of the cloth.

    A doubtful one must lie by a sure one, or where the table has changed.
    """
    is_first_photo = inspection.order.is_a_photo and not knows_the_set
    if tile.confidence >= (SURE if is_first_photo else READING.beyond_doubt):
        return True
    for other in (*reading.tiles, *inspection.nearby.values()):
        is_near = abs(other.pose.local(tile.pose.center)) < READING.company
        if is_near and other is not tile and other.confidence >= SURE:
            return True
    least_presence = READING.put_there if knows_the_set else READING.put_there_first
    return tile.presence > least_presence and _was_put_there(tile, inspection.order)


def _was_put_there(tile: TileReading, order: Order) -> bool:
    """Whether its place differs from the bare table."""
    pose = order.scene.frame_plane.on_table(tile.pose)
    [changed_faintly] = Footprints([pose], order.scene.cell_plane).touch(order.changes.faint)
    return changed_faintly or not is_part_of_the_table(pose, order.scene)


def _is_made_by_fingers(tile: TileReading, known: Sequence[TileReading], order: Order) -> bool:
    """Whether it lies across two known tiles, with somebody close by.

    Where fingers hide half of a tile, its other half and its neighbour's can pass for one tile.
    """
    lies_across = [
        each for each in known if clash(tile.pose, each.pose) and not each.pose.same_place(tile.pose)
    ]
    if len(lies_across) < 2:
        return False
    around = order.scene.frame_plane.on_table(tile.pose).grown(READING.near_a_person)
    return Footprints([around], order.scene.cell_plane).touch(order.people)[0]


def _is_passing(tile: TileReading, order: Order) -> bool:
    """Whether the tile is still moving.

    A tile is rigid, so if a clear one is partly at rest, what moves is the hand that has just let go.
    """
    face = Footprints([order.scene.frame_plane.on_table(tile.pose)], order.scene.cell_plane)

    def touches(mask: Array) -> bool:
        return face.touch(mask)[0]

    is_let_go = tile.confidence >= READING.beyond_doubt and touches(order.cells)
    return touches(order.changes.moving) and not is_let_go
