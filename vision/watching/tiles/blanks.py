"""The double blank of a set with no dividers, which looks just like a tile's back."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vision.reading.packing import clash
from vision.reading.pose import Pose
from vision.reading.results import Reading, TileReading
from vision.watching.tiles.thresholds import BLANKS

DOUBLE_BLANK = (0, 0)


def with_blank_in_row(reading: Reading, known: Sequence[TileReading]) -> Reading:
    """The reading, with the one plain tile of a row taken for 0-0. `known` are the tiles read before.

    A row is dealt face up. Several plain tiles together are the stock, which lies too near.
    """
    unsure_blanks = [tile for tile in reading.tiles if _is_an_unsure_blank(tile)]
    tiles = [tile for tile in reading.tiles if tile not in unsure_blanks]
    faces = [*tiles, *known]
    has_its_blank = any(face.pips == DOUBLE_BLANK for face in faces)
    if has_its_blank or not reading.look.undivided:
        return reading
    plains = [*reading.backs, *(tile.pose for tile in unsure_blanks)]
    in_the_row = [plain for plain in plains if any(_side_by_side(face.pose, plain) for face in faces)]
    others = tuple(plain for plain in plains if plain not in in_the_row)
    if len(in_the_row) != 1 or any(_side_by_side(in_the_row[0], other) for other in others):
        return reading
    chances = np.eye(faces[0].chances.shape[1])[list(DOUBLE_BLANK)]
    blank = TileReading(in_the_row[0], chances, BLANKS.presence)
    return replace(reading, tiles=(*tiles, blank), backs=others)


def _is_an_unsure_blank(tile: TileReading) -> bool:
    return tile.pips == DOUBLE_BLANK and tile.presence < BLANKS.presence


def with_known_blank(reading: Reading, blank: TileReading, *, looks_unchanged: bool) -> Reading:
    """The reading, with a known 0-0 added if a back is found in its place or the place looks unchanged."""
    back = next((back for back in reading.backs if back.same_place(blank.pose, BLANKS.same_place)), None)
    is_there = back is not None or looks_unchanged
    if not is_there or any(clash(blank.pose, tile.pose) for tile in reading.tiles):
        return reading
    return replace(reading, tiles=(*reading.tiles, replace(blank, pose=back or blank.pose)))


def _side_by_side(one: Pose, other: Pose) -> bool:
    place = one.local(other.center)
    are_parallel = abs((other.along / one.along).imag) < BLANKS.askew
    nearest, farthest = BLANKS.spacing
    return are_parallel and abs(place.real) < BLANKS.out_of_line and nearest < abs(place.imag) < farthest
