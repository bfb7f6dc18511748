"""Where hands lie face up at the end of a round."""

from collections.abc import Sequence

from firmware.simulator.choreography.seating import APART, Seat, Seating, within
from scoring import Tile
from vision.rendering.paint import Rng, heading, pick
from vision.rendering.placing import Piece


def either_way(rng: Rng, tile: Tile) -> tuple[int, int]:
    return pick(rng, ((tile.high, tile.low), (tile.low, tile.high)))


def neat_row(rng: Rng, seating: Seating, seat: Seat, tiles: Sequence[Tile]) -> list[Piece]:
    step = 1.05 if len(tiles) > 12 else rng.uniform(1.05, 1.3)
    return [
        seating.in_row(seat, (index - (len(tiles) - 1) / 2) * step, "up", either_way(rng, tile))
        for index, tile in enumerate(tiles)
    ]


def thrown(
    rng: Rng, seating: Seating, seat: Seat, tiles: Sequence[Tile], others: Sequence[Piece]
) -> list[Piece] | None:
    """One loose group near a seat and apart from `others`, or None where there is no room for it."""
    group: list[Piece] = []
    for tile in tiles:
        pips = either_way(rng, tile)
        for _ in range(150):
            if group:
                center = pick(rng, group).center + heading(rng) * rng.uniform(1.15, 2.3)
            else:
                center = seat.at(rng.normal(0, 1.5), rng.uniform(2.3, 4))
            piece = Piece(pips, center, heading(rng), length=seating.length)
            if (
                within(piece, seating.in_view)
                and not piece.collides(group, 0.04)
                and (not group or piece.collides(group, 0.6))
                and not piece.collides(others, APART)
            ):
                group.append(piece)
                break
        else:
            return None
    return group
