"""From the chosen candidates to a reading: what a set guarantees is evidence here, never law."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from statistics import median

import numpy as np

from vision.reading.classifier import Classification, same_tone
from vision.reading.encoding import HIDDEN, Kind
from vision.reading.layout import contacts
from vision.reading.pose import Pose
from vision.reading.results import Doubt, Look, Reading, Sighting
from vision.reading.search import Choice, Search

_GUESS = 0.45
SURE = 0.9
_UNEXPLAINED_HALF = 0.5
_OVERHANG = 0.2  # A tile may lose this much of a width to the picture's edge and still show all its pips.
_NARROWEST = {6: 12, 9: 16, 12: 18}  # pixels of tile width under which pips run together
_CLEAR_BACK = 2.75
_MATCH_ODDS = 6.0
_REPEAT_ODDS = 0.1


def sighting(verdict: Classification, highest: int, presence: float | None = None) -> Sighting:
    """What is hidden is spread over the set's values. So is what exceeds them, leaning to the highest."""
    chances = verdict.values[:, : highest + 1].astype(float)
    chances[:, highest] += verdict.values[:, highest + 1 : HIDDEN].sum(1) / 2
    chances += (1 - chances.sum(1, keepdims=True)).clip(0) / (highest + 1)
    hidden = verdict.values[:, HIDDEN] > 0.5
    chances[hidden] = 1 / (highest + 1)
    presence = float(verdict.kinds[Kind.FACE]) if presence is None else presence
    return Sighting(verdict.pose, chances, presence, (bool(hidden[0]), bool(hidden[1])))


def whole(pose: Pose, shape: tuple[int, int]) -> bool:
    margin = _OVERHANG * pose.width
    return bool((pose.corners > -margin).all() and (pose.corners < np.array(shape[::-1]) + margin).all())


def too_small(width: float, highest: int) -> bool:
    return width < _NARROWEST[min(size for size in _NARROWEST if size >= highest)]


def weigh(search: Search, shape: tuple[int, int], highest: int, fixed: Sequence[Sighting] = ()) -> Reading:
    choices, doubts = search.choices(), set()
    faces = [choice for choice in choices if not choice.verdict.plain]
    tiles = [sighting(choice.verdict, highest, _presence(choice)) for choice in faces]
    if any((choice.verdict.values[:, highest + 1 : HIDDEN].sum(1) > 0.5).any() for choice in faces):
        doubts.add(Doubt.BIGGER_SET)
    backs, around = [], [*tiles, *fixed]
    for plain in (choice for choice in choices if choice.verdict.plain):
        pose, chance = plain.verdict.pose, _double_blank_chance(plain.verdict, around, search.evidence.look)
        if chance > 0.5:
            tiles.append(Sighting(pose, np.eye(highest + 1)[[0, 0]], chance))
        elif chance > 1 - SURE and whole(pose, shape):
            doubts.add(Doubt.BLANK)
        if chance <= 0.5 and plain.margin > _CLEAR_BACK:
            backs.append(pose)
    cut = tuple(tile for tile in tiles if not whole(tile.pose, shape))
    tiles = _without_repeats(_with_neighbours([tile for tile in tiles if tile not in cut]))
    explained = [choice.verdict.pose for choice in choices]
    missed = bool(search.evidence.loose_halves(explained, _UNEXPLAINED_HALF))
    missed |= any(verdict.kinds[Kind.FACE] > verdict.kinds[Kind.BACK] for verdict in search.near_misses())
    raised = {
        Doubt.NO_TILE: not tiles,
        Doubt.UNCLEAR: any(tile.confidence < SURE and not any(tile.hidden) for tile in tiles),
        Doubt.HIDDEN: any(any(tile.hidden) for tile in tiles),
        Doubt.MISSED: missed,
        Doubt.CUT: bool(cut),
        Doubt.REPEATED: len({frozenset(tile.pips) for tile in tiles}) < len(tiles),
        Doubt.SMALL: bool(tiles) and too_small(median(tile.pose.width for tile in tiles), highest),
    }
    doubts |= {doubt for doubt, holds in raised.items() if holds}
    tiles.sort(key=lambda tile: (tile.pose.center.real, tile.pose.center.imag))
    return Reading(tuple(tiles), frozenset(doubts), tuple(backs), cut, search.evidence.look)


def without_lone_guesses(reading: Reading) -> Reading:
    """A tile that lies apart and is more likely misread than not is most often a gadget or a back."""

    def stands(tile: Sighting) -> bool:
        near = (t for t in reading.tiles if abs(t.pose.center - tile.pose.center) < 3 * tile.pose.width)
        return any(tile.hidden) or any(other.confidence > _GUESS for other in near)

    tiles = tuple(filter(stands, reading.tiles))
    if len(tiles) == len(reading.tiles):
        return reading
    return replace(reading, tiles=tiles, doubts=reading.doubts | {Doubt.MISSED})


def _presence(choice: Choice) -> float:
    kinds = choice.verdict.kinds
    face_up = 1 - kinds[Kind.BACK] / (choice.verdict.tile + kinds[Kind.STRADDLE] + 1e-9)
    return float(face_up / (1 + math.exp(-choice.margin)))


def _double_blank_chance(plain: Classification, faces: list[Sighting], look: Look) -> float:
    """A plain tile is a back if the others have dividers. If they have none, where it lies must tell."""
    face = float(plain.kinds[Kind.FACE])
    if not look.tones:
        return face * (0.3 + plain.divider)
    if not same_tone(plain.tones, np.array(look.tones)):
        return 0.0
    if not look.undivided:
        return face * plain.divider * 2
    touching = contacts([plain.pose, *(other.pose for other in faces)], 0.35)
    against = (faces[other - 1].pips[half] for _, (one, _), (other, half) in touching if one == 0)
    return plain.tile * (0.93 if 0 in against else 0.3)


def _with_neighbours(tiles: list[Sighting]) -> list[Sighting]:
    """Where touching halves mostly match, a doubtful half leans towards its neighbour's value."""
    touching = contacts([tile.pose for tile in tiles], 0.3)
    agreeing = sum(tiles[i].pips[a] == tiles[j].pips[b] for _, (i, a), (j, b) in touching)
    if len(touching) < 3 or agreeing < 0.6 * len(touching):
        return tiles
    chances = [tile.chances.copy() for tile in tiles]
    heard = set()
    for _, one, other in touching:
        for (i, a), (j, b) in ((one, other), (other, one)):
            if (i, a) not in heard:
                heard.add((i, a))
                chances[i][a] *= 1 + _MATCH_ODDS * tiles[j].chances[b]
    return [replace(t, chances=c / c.sum(1, keepdims=True)) for t, c in zip(tiles, chances, strict=True)]


def _without_repeats(tiles: list[Sighting]) -> list[Sighting]:
    """The less clear of two equal readings gives way, if its next best is at all likely."""
    seen: Counter[frozenset[int]] = Counter()
    settled = []
    for tile in sorted(tiles, key=lambda tile: -tile.confidence):
        if seen[frozenset(tile.pips)]:
            joint = np.outer(*tile.chances)
            for a, b in np.ndindex(joint.shape):
                joint[a, b] *= _REPEAT_ODDS ** seen[frozenset((a, b))]
            tile = replace(tile, chances=np.stack([joint.sum(1), joint.sum(0)]) / joint.sum())
        seen[frozenset(tile.pips)] += 1
        settled.append(tile)
    return settled
