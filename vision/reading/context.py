"""What the other tiles of a picture say about a doubtful half. It is evidence, never law."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vision.reading.layout import contacts
from vision.reading.pose import Array
from vision.reading.results import TileReading

_PLAIN_TO_SEE = 0.99  # Such a value needs no help from the others.
_TIGHT = 0.3  # the gap, in tile widths, within which halves are taken to match
# What the rules of play say, which no render knows.
_MATCH_ODDS = 6.0  # that touching halves of a layout match
_REPEAT_ODDS = 0.1  # that one picture holds a tile twice
# Hues are logarithms of ratios between a colour's channels.
_HUE_SCATTER = 0.015  # between halves of one value
_ODD_HUE = 0.1  # the share of halves whose hue is unlike their value's, as under glare or in a shadow
_MOST_HUE_ODDS = 20.0
_FEWEST_FOR_HUES = 3  # sure halves


def with_colours(tiles: list[TileReading], tints: Sequence[Array]) -> list[TileReading]:
    """Many sets give each value a colour, so a doubtful half leans towards the sure halves of its own hue.

    `tints` has the mean colour of each half of each tile. Where all values share a hue, little changes.
    """
    if not tiles:
        return tiles
    chances = np.concatenate([tile.chances for tile in tiles])  # a row for each half
    is_sure = chances.max(1) > _PLAIN_TO_SEE
    if is_sure.all() or np.count_nonzero(is_sure) < _FEWEST_FOR_HUES:
        return tiles
    hues = _hues(np.concatenate(tints))
    sure_values = chances[is_sure].argmax(1)
    for half in np.flatnonzero(~is_sure):
        chances[half] *= _odds_by_hue(hues[half], hues[is_sure], sure_values, chances.shape[1])
    chances /= chances.sum(1, keepdims=True)
    by_tile = chances.reshape(len(tiles), 2, -1)
    # A hidden half has the hue of whatever hides it.
    return [
        tile if any(tile.hidden) else replace(tile, chances=its_chances)
        for tile, its_chances in zip(tiles, by_tile, strict=True)
    ]


def _hues(colours: Array) -> Array:
    """Each colour without its brightness, as a complex number."""
    blue, green, red = np.log(colours + 10).T
    return np.asarray((red - green) / 2**0.5 + 1j * (red + green - 2 * blue) / 6**0.5)


def _odds_by_hue(hue: complex, sure_hues: Array, sure_values: Array, count: int) -> Array:
    """For each of `count` values, how much likelier this hue is for it than for one that is not in view."""
    scatter_of_set = float(np.hypot(sure_hues.std(), _HUE_SCATTER))
    for_any_value = _density(abs(hue - sure_hues.mean()), scatter_of_set)
    odds = np.ones(count)
    for value in np.unique(sure_values):
        for_this_value = _density(np.abs(hue - sure_hues[sure_values == value]), _HUE_SCATTER).mean()
        odds[value] = _ODD_HUE + (1 - _ODD_HUE) * for_this_value / for_any_value
    return np.minimum(odds, _MOST_HUE_ODDS)


def _density(distance: Array | float, scatter: float) -> Array:
    """A bell with wide skirts, on the plane of hues."""
    return np.asarray(1 / (scatter * (1 + (distance / scatter) ** 2)) ** 2)


def with_neighbours(tiles: list[TileReading]) -> list[TileReading]:
    """Where touching halves mostly match, a doubtful half leans towards its closest neighbour's value."""
    if all(tile.chances.max(1).min() > _PLAIN_TO_SEE for tile in tiles):
        return tiles
    touching = [(one, other) for _, one, other in contacts([tile.pose for tile in tiles], _TIGHT)]

    def value_of(half: tuple[int, int]) -> int:
        index, which = half
        return tiles[index].pips[which]

    matches = [(one, other) for one, other in touching if value_of(one) == value_of(other)]
    is_a_layout = len(touching) >= 3 and len(matches) >= 0.6 * len(touching)
    if not is_a_layout:
        return tiles

    closest_neighbour: dict[tuple[int, int], tuple[int, int]] = {}
    for one, other in touching:
        closest_neighbour.setdefault(one, other)
        closest_neighbour.setdefault(other, one)
    odds = [tile.chances.copy() for tile in tiles]
    for (index, half), (neighbour, its_half) in closest_neighbour.items():
        odds[index][half] *= 1 + _MATCH_ODDS * tiles[neighbour].chances[its_half]
    return [
        replace(tile, chances=its_odds / its_odds.sum(1, keepdims=True))
        for tile, its_odds in zip(tiles, odds, strict=True)
    ]


def without_repeats(tiles: list[TileReading]) -> list[TileReading]:
    """The less clear of two equal readings gives way, if its next best is at all likely."""
    seen: Counter[frozenset[int]] = Counter()
    settled = []
    for tile in sorted(tiles, key=lambda tile: -tile.confidence):
        if seen[frozenset(tile.pips)]:
            odds = np.outer(*tile.chances)
            for values in np.ndindex(odds.shape):
                odds[values] *= _REPEAT_ODDS ** seen[frozenset(values)]
            tile = replace(tile, chances=np.stack([odds.sum(1), odds.sum(0)]) / odds.sum())
        seen[frozenset(tile.pips)] += 1
        settled.append(tile)
    return settled
