"""What a reading says of a tile's values."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from firmware.tracking.thresholds import CHANCES
from scoring import Tile, full_set
from vision.reading.results import TileReading
from vision.watching import Track

_SAME_SUM = 0.01  # added to the chance of a tile with as many pips as were read, which scores the same


def likeliest_tile(reading: TileReading) -> Tile:
    return Tile(*reading.pips)


@lru_cache(256)
def tile_chances(reading: TileReading) -> dict[Tile, float]:
    """The chance of each tile of the set, either way round."""
    first, second = reading.chances.tolist()
    chances = {}
    for tile in full_set(len(first) - 1):
        chances[tile] = first[tile.high] * second[tile.low]
        if not tile.is_double:
            chances[tile] += first[tile.low] * second[tile.high]
    return chances


def chance_of(reading: TileReading, tile: Tile) -> float:
    return tile_chances(reading).get(tile, 0.0)


class Guess(NamedTuple):
    """The tile that a track is taken for, and the chance that it has that many pips."""

    tile: Tile
    chance: float


def guess_tiles(tracks: Sequence[Track], among: frozenset[Tile]) -> dict[int, Guess]:
    """A different tile for each track, by its id. The clearest track chooses first, while tiles last."""
    left = sorted(among)
    guesses = {}
    clearest_first = sorted(tracks, key=lambda track: -track.reading.confidence)
    for track in clearest_first[: len(left)]:
        guesses[track.id] = _guess(track.reading, left)
        left.remove(guesses[track.id].tile)
    return guesses


def _guess(reading: TileReading, among: Sequence[Tile]) -> Guess:
    """The likeliest of these tiles. Only its pips count in a hand, so its chance is that of their number."""
    chances = tile_chances(reading)
    pips_read = sum(reading.pips)

    def merit(tile: Tile) -> tuple[float, Tile]:
        return chances[tile] + (_SAME_SUM if tile.pips == pips_read else 0), tile

    tile = max(among, key=merit)
    as_many_pips = sum(chances[other] for other in among if other.pips == tile.pips)
    any_of_them = sum(chances[other] for other in among) + CHANCES.unforeseen
    return Guess(tile, reading.presence * as_many_pips / any_of_them)
