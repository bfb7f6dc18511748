"""A tile's side that was read as a blank half.

From a steep slant a half is squashed to the height of a tile's side. A tile that points at the camera, and
has no divider, can then be read one half too near: as its near half, and its side for a blank.
"""

from collections.abc import Sequence
from dataclasses import replace

from vision.reading.packing import clash
from vision.reading.pose import Pose
from vision.reading.reader import Reader
from vision.reading.results import Reading, TileReading
from vision.reading.weighing import as_tile
from vision.watching.scene import Scene
from vision.watching.tiles.recognition import is_legible_face
from vision.watching.tiles.thresholds import READING


def without_sides(reader: Reader, reading: Reading, scene: Scene, known: Sequence[Pose]) -> Reading:
    """The reading, with such tiles put back by a half. `known` are the tiles that it left out, in pixels."""
    tiles = list(reading.tiles)
    for tile in reading.tiles:
        suspect = _far_half_first(tile, scene)
        if tile not in tiles or not _may_end_in_its_side(suspect):
            continue
        farther = suspect.pose.moved(1, -suspect.pose.along)
        in_the_way = [other for other in tiles if other is not tile and clash(farther, other.pose)]
        is_taken = any(clash(farther, pose) for pose in known)
        if is_taken or not all(_may_be_a_long_side(other) for other in in_the_way):
            continue
        [glance] = reader.glance(scene.frame, [farther])
        shares_the_half = glance.pips[1] == suspect.pips[0]
        if shares_the_half and glance.pose.same_place(farther) and is_legible_face(glance, reading.look):
            tiles = [other for other in tiles if other is not tile and other not in in_the_way]
            tiles.append(as_tile(glance, reader.highest, tile.presence))
    return replace(reading, tiles=tuple(tiles))


def _far_half_first(tile: TileReading, scene: Scene) -> TileReading:
    plane = scene.frame_plane
    first, second = (plane.tile_pixels(plane.place_of(half)) for half in tile.pose.halves)
    return tile if first < second else tile.turned()


def _may_end_in_its_side(tile: TileReading) -> bool:
    """Whether it points at a slanted camera with a blank, which is its second half."""
    is_squashed_lengthwise = abs(tile.pose.along) < READING.squashed * abs(tile.pose.across)
    return is_squashed_lengthwise and tile.pips[1] == 0


def _may_be_a_long_side(tile: TileReading) -> bool:
    """Whether it lies across a slanted view and has a blank, which may be the side of the tile behind."""
    is_squashed_across = abs(tile.pose.across) < READING.squashed * abs(tile.pose.along)
    return is_squashed_across and 0 in tile.pips
