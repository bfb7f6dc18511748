"""From the chosen candidates to a reading: what a set guarantees is evidence here, never law."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress
from statistics import median
from typing import NamedTuple

import numpy as np

from vision.reading.classifier import Classification, same_tone
from vision.reading.clues import Findings
from vision.reading.context import with_colours, with_neighbours, without_repeats
from vision.reading.encoding import HIDDEN
from vision.reading.layout import contacts
from vision.reading.pose import Array, Pose
from vision.reading.results import Doubt, Look, Reading, Suspect, TileReading
from vision.reading.weigher import Weighing

SURE = 0.9
LIKELY = 0.5
_WORTH_FOLLOWING = 0.1  # the presence from which a followed table hears of a tile
_OVERHANG = 0.2  # A tile may lose this much of a width to the picture's edge and still show all its pips.
_NARROWEST = {6: 12, 9: 16, 12: 18, 15: 22}  # pixels of tile width under which pips run together
_AGAINST = 0.35  # the gap, in tile widths, within which a tile was laid against another
# What the rules of play say, which no render knows.
_BLANK_IN_PLAY = 0.97  # that a plain tile is 0-0, if it lies against a blank
_BLANK_APART = 0.3  # the same, if it does not


class _Weighed(NamedTuple):
    """A candidate, with the chances that it lies face up and face down, and the calibration of its values."""

    candidate: Classification
    face: float
    back: float
    sharpness: float


class _Plains(NamedTuple):
    """The tiles with no pip and no divider. The `doubtful` are not taken for 0-0, but might be."""

    double_blanks: list[TileReading]
    backs: list[Pose]
    doubtful: list[Pose]


def as_tile(candidate: Classification, highest: int, presence: float, sharpness: float = 1) -> TileReading:
    """The candidate as a tile of this set."""
    halves = [[chance**sharpness for chance in half] for half in candidate.values.tolist()]
    first, second = halves
    chances = np.array([_within_set(half, highest) for half in halves])
    return TileReading(candidate.pose, chances, presence, (_is_hidden(first), _is_hidden(second)))


def _is_hidden(odds: Sequence[float]) -> bool:
    return odds[HIDDEN] > sum(odds) / 2


def _within_set(odds: Sequence[float], highest: int) -> list[float]:
    """One half's chances of the set's values.

    The chance that it is hidden is spread over them all. So is half of the chance of a value beyond the
    set, and the other half goes to the highest.
    """
    count = highest + 1
    if _is_hidden(odds):
        return [1 / count] * count
    half_of_excess = sum(odds[count:HIDDEN]) / 2
    own = list(odds[:count])
    own[highest] += half_of_excess
    share = (half_of_excess + odds[HIDDEN]) / count
    return [(each + share) / sum(odds) for each in own]


def whole(pose: Pose, shape: tuple[int, int]) -> bool:
    """Whether all of a tile's pips are inside a picture of this shape."""
    rows, columns = shape
    margin = _OVERHANG * pose.width
    corners = pose.corners.tolist()
    return all(-margin < x < columns + margin and -margin < y < rows + margin for x, y in corners)


def too_small(width: float, highest: int) -> bool:
    """Whether the pips of this set run together on a tile so many pixels wide."""
    size_of_set = min(size for size in _NARROWEST if size >= highest)
    return width < _NARROWEST[size_of_set]


def conclude(weighing: Weighing, highest: int, fixed: Sequence[TileReading] = ()) -> Reading:
    """The tiles, with the doubts that are plain to see. `with_weighed_doubts` adds the rest.

    A table that is followed has more to go on, and later frames, so it hears of faint tiles too.
    """
    found = weighing.found
    is_followed = found.earlier.is_known
    faces, plains, left_out = _sorted_out(weighing, least=_WORTH_FOLLOWING if is_followed else LIKELY)
    tiles = [as_tile(each.candidate, highest, each.face, each.sharpness) for each in faces]
    tiles = with_colours(tiles, [each.candidate.tints for each in faces])
    tones = {tile: each.candidate.tones for tile, each in zip(tiles, faces, strict=True)}

    plain = _sorted_plains(plains, [*tiles, *fixed], found, highest)
    tiles += plain.double_blanks
    strays = [] if is_followed else _stray_blanks(tiles, tones)
    tiles = [tile for tile in tiles if tile not in strays]

    cut = [tile for tile in tiles if not whole(tile.pose, found.shape)]
    tiles = without_repeats(with_neighbours([tile for tile in tiles if tile not in cut]))
    tiles.sort(key=lambda tile: (tile.pose.center.real, tile.pose.center.imag))

    too_high = [each.candidate for each in faces if _exceeds_set(each.candidate, highest)]
    suspects = [
        *(Suspect(Doubt.BIGGER_SET, candidate.pose) for candidate in too_high),
        *(Suspect(Doubt.BLANK, pose) for pose in plain.doubtful),
        *(Suspect(Doubt.BLANK, stray.pose) for stray in strays),
        *(Suspect(Doubt.CUT, tile.pose) for tile in cut),
        *_doubtful_tiles(tiles),
    ]
    return Reading(
        tiles=tuple(tiles),
        doubts=frozenset(suspect.doubt for suspect in suspects) | _doubts_of_the_picture(tiles, highest),
        backs=tuple(plain.backs),
        cut=tuple(cut),
        look=found.look,
        missed=tuple(_possibly_missed(weighing, left_out)),
        suspects=tuple(suspects),
    )


def _sorted_plains(
    plains: list[_Weighed], neighbours: list[TileReading], found: Findings, highest: int
) -> _Plains:
    sorted_out = _Plains(double_blanks=[], backs=[], doubtful=[])
    for plain in plains:
        pose = plain.candidate.pose
        presence = plain.face + plain.back
        chance_of_face = max(plain.face, presence * _double_blank_chance(plain, neighbours, found.look))
        if chance_of_face > LIKELY:
            both_blank = np.eye(highest + 1)[[0, 0]]
            sorted_out.double_blanks.append(TileReading(pose, both_blank, chance_of_face))
            continue
        if chance_of_face > 1 - SURE and whole(pose, found.shape):
            sorted_out.doubtful.append(pose)
        if presence > SURE:
            sorted_out.backs.append(pose)
    return sorted_out


def _possibly_missed(weighing: Weighing, left_out: list[_Weighed]) -> Iterator[tuple[complex, float]]:
    """Each point at which a face may have gone unread, with the chance of that."""
    loose_halves = compress(weighing.found.halves, weighing.is_left_over)
    for half, chance in zip(loose_halves, weighing.overlooked().tolist(), strict=True):
        yield half.pose.center, chance
    for each in left_out:
        if whole(each.candidate.pose, weighing.found.shape):
            yield each.candidate.pose.center, each.face


def _sorted_out(weighing: Weighing, least: float) -> tuple[list[_Weighed], list[_Weighed], list[_Weighed]]:
    """The faces; the plain tiles, which are backs or 0-0; and the candidates that are left out."""
    faces = []
    plains = []
    left_out = []
    indexes = weighing.chosen + weighing.passed_over
    for index, outcome in zip(indexes, weighing.outcomes.tolist(), strict=True):
        face, back, mispaired, _, sharpness = outcome
        weighed = _Weighed(weighing.found.candidates[index], face, back, sharpness)
        is_chosen = index in weighing.chosen
        is_a_back = back > max(face, LIKELY)
        looks_like_a_back = weighed.candidate.plain and weighing.found.look.undivided
        # Real halves are better read in their likeliest pairing than left out.
        is_a_face = face >= least * (1 - mispaired)
        if is_chosen and (is_a_back or looks_like_a_back):
            plains.append(weighed)
        elif is_chosen and is_a_face:
            faces.append(weighed)
        else:
            left_out.append(weighed)
    return faces, plains, left_out


def _exceeds_set(candidate: Classification, highest: int) -> bool:
    return any(sum(half[highest + 1 : HIDDEN]) > LIKELY for half in candidate.values.tolist())


def _doubtful_tiles(tiles: Sequence[TileReading]) -> Iterator[Suspect]:
    times_seen = Counter(frozenset(tile.pips) for tile in tiles if not any(tile.hidden))
    for tile in tiles:
        if any(tile.hidden):
            yield Suspect(Doubt.HIDDEN, tile.pose)
            continue
        if tile.confidence < SURE:
            yield Suspect(Doubt.UNCLEAR, tile.pose)
        if times_seen[frozenset(tile.pips)] > 1:
            yield Suspect(Doubt.REPEATED, tile.pose)


def _doubts_of_the_picture(tiles: Sequence[TileReading], highest: int) -> set[Doubt]:
    if not tiles:
        return {Doubt.NO_TILE}
    if too_small(median(tile.pose.width for tile in tiles), highest):
        return {Doubt.SMALL}
    return set()


def _stray_blanks(tiles: list[TileReading], tones: dict[TileReading, Array]) -> list[TileReading]:
    """Printed squares look just like 0-0. One that is unsure, or of no set in view, needs a neighbour."""
    tones_of_sets = np.array(
        [tone for tile, tone in tones.items() if any(tile.pips) and tile.presence >= SURE]
    )

    def is_of_another_colour(tile: TileReading) -> bool:
        can_tell = tile in tones and len(tones_of_sets) > 0
        return can_tell and not same_tone(tones[tile], tones_of_sets)

    blanks = [tile for tile in tiles if not any(tile.pips)]
    unsure = [tile for tile in blanks if tile.presence < SURE or is_of_another_colour(tile)]
    if not unsure:
        return []
    touching = contacts([tile.pose for tile in tiles], _AGAINST)
    with_a_neighbour = {tiles[index] for _, *halves in touching for index, _ in halves}
    return [tile for tile in unsure if tile not in with_a_neighbour]


def _double_blank_chance(plain: _Weighed, faces: list[TileReading], look: Look) -> float:
    """In a set with no dividers, 0-0 looks like a back, and where it lies must tell."""
    candidate = plain.candidate
    could_be_a_face = look.undivided and candidate.plain
    if not could_be_a_face or not same_tone(candidate.tones, np.array(look.tones)):
        return 0.0
    # The plain tile is the first of these, and so the first of any contact that it is in.
    touching = contacts([candidate.pose, *(face.pose for face in faces)], _AGAINST)
    values_against = [faces[other - 1].pips[half] for _, (one, _), (other, half) in touching if one == 0]
    return _BLANK_IN_PLAY if 0 in values_against else _BLANK_APART
