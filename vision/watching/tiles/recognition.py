"""Known tiles that still lie where they did. One glance tells, where a search would take dozens.

They are then left out of the search, which could otherwise pair their halves with a new tile's.
"""

from collections.abc import Sequence
from dataclasses import replace

from vision.reading.classifier import Classification
from vision.reading.conclusion import SURE, as_tile
from vision.reading.encoding import Kind
from vision.reading.pyramid import Pyramid
from vision.reading.reader import Reader
from vision.reading.results import Look, Reading, TileReading
from vision.watching.tiles.thresholds import READING


def recognised(reader: Reader, frame: Pyramid, known: Sequence[TileReading], look: Look) -> Reading:
    """New readings of those `known` tiles that plainly show their values. Poses are in the frame's pixels."""
    glances = reader.glance(frame, [tile.pose for tile in known])
    tiles = []
    for tile, glance in zip(known, glances, strict=True):
        is_in_place = glance.pose.same_place(tile.pose, READING.in_place)
        if is_in_place and _is_legible_face(glance, look) and tuple(glance.pips) == tile.pips:
            # At a slant each glance errs the same way, so a pose that followed them all would drift.
            has_moved = not glance.pose.same_place(tile.pose, READING.unmoved)
            pose = glance.pose if has_moved else tile.pose
            tiles.append(replace(as_tile(glance, reader.highest, tile.presence), pose=pose))
            look = Look(look.widths, look.tones + tuple(glance.tones), (*look.dividers, glance.divider))
    return Reading(tuple(tiles), look=look)


def _is_legible_face(glance: Classification, look: Look) -> bool:
    """Whether it shows one tile with plain values.

    With no dividers, a tile in a line looks much like a half each of two tiles, so that counts too.
    """
    chance_of_face = glance.kinds[Kind.FACE]
    if look.undivided:
        chance_of_face += glance.kinds[Kind.STRADDLE]
    return bool(chance_of_face >= SURE and glance.legibility >= SURE)
