"""What speaks for and against each candidate, as the rows of numbers that the weigher is fitted on."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import median

import numpy as np

from vision.reading.classifier import Classification, colour_tolerance, tone_gaps
from vision.reading.detector import Peak
from vision.reading.encoding import HIDDEN, Kind
from vision.reading.packing import members
from vision.reading.pose import Array, Pose, Poses
from vision.reading.results import Look

_NEAREST = 3  # clear tiles with which a candidate's shape is compared
_LEANING = (0.12, 0.3)  # slants, of cameras that lean 27 and 42 degrees
_FAR = 12  # tile widths, past which distance says no more
_MANY = 12  # clear tiles, past which their number says no more
_WIDEST_TONE_GAP = 3  # as a logarithm


@dataclass(frozen=True, eq=False)
class Findings:
    """All that a search saw. `heats`, `clashes` and `clear` have a row for each candidate.

    `fixed` and `earlier` are the tiles and the look that were known before. `halves` are the detector's
    that lie on no clear tile, with their `colours`. `camouflage` is the share of the picture that has the
    tiles' own colour.
    """

    shape: tuple[int, int]
    candidates: Sequence[Classification]
    heats: Array
    clashes: Sequence[int]  # as `Packing` takes them
    clear: Array
    fixed: Sequence[Pose]
    earlier: Look
    halves: Sequence[Peak] = ()
    colours: Array = field(default_factory=lambda: np.zeros((0, 3)))
    camouflage: float = 0

    @cached_property
    def poses(self) -> Poses:
        return Poses([each.pose for each in self.candidates])

    @cached_property
    def kinds(self) -> Array:
        return self.column("kinds", len(Kind))

    @cached_property
    def clashing(self) -> Array:
        """Whether each two candidates overlap, as each does with itself."""
        clashing = np.eye(len(self.clashes), dtype=bool)
        pairs = [(one, other) for one, bits in enumerate(self.clashes) for other in members(bits)]
        rows, columns = np.array(pairs, int).reshape(-1, 2).T
        clashing[rows, columns] = True
        return clashing

    @cached_property
    def examples(self) -> list[Classification]:
        """The clear tiles, which show what the set looks like."""
        return [self.candidates[index] for index in np.flatnonzero(self.clear).tolist()]

    @cached_property
    def look(self) -> Look:
        return Look(
            self.earlier.widths + tuple(each.pose.width for each in self.examples),
            self.earlier.tones + tuple(tone for each in self.examples for tone in each.tones),
            self.earlier.dividers + tuple(each.divider for each in self.examples),
        )

    @cached_property
    def nearness(self) -> Array:
        """For each two candidates that could both be tiles, a weight that falls with their distance."""
        apart = np.abs(self.poses.center - self.poses.center[:, None]) / self.poses.width
        return np.asarray(np.where(self.clashing, 0, np.exp(apart**2 / -8)))

    @cached_property
    def leaning(self) -> Array:
        """From 0 to 1 for each candidate: whether the view is slanted enough to show a rack's faces.

        Of a standing and a lying tile, one always looks squashed. A rack seen square-on is read whole.
        """
        slant = self.poses.slant
        of_clear_tiles = slant[self.clear]
        of_table = np.quantile(of_clear_tiles, 0.75) if len(of_clear_tiles) else 0
        return np.asarray(np.interp(np.maximum(slant, of_table), _LEANING, (0, 1)))

    @cached_property
    def standing(self) -> Array:
        """The chance that each candidate stands in a rack."""
        return np.asarray(self.column("standing") * self.leaning)

    def column(self, name: str, *shape: int) -> Array:
        """One field of every candidate, whose values have this shape."""
        return np.array([getattr(each, name) for each in self.candidates]).reshape(-1, *shape)


def log(chances: Array, floor: float = 1e-4) -> Array:
    return np.asarray(np.log(chances + floor))


def candidate_clues(found: Findings) -> Array:
    """What the two networks say of each candidate, and how like the other clear tiles it is.

    The weigher is fitted on these columns in this order, so any change needs a new fit.
    """
    poses = found.poses
    tones = found.column("tones", 2, 3)
    # For each candidate, the clear tiles that it may be compared with: not itself, nor its rivals.
    comparable = ~found.clashing[:, found.clear]
    shape_clues, nearest = _shape_clues(found, poses, comparable)
    depth = found.column("depth") / poses.width * found.leaning
    tone_gap_between_halves = np.abs(tones[:, 0] - tones[:, 1]).max(1) / colour_tolerance(tones.max((1, 2)))
    return np.column_stack(
        [
            log(found.kinds),
            _value_clues(found),
            found.column("divider"),
            found.leaning,
            log(found.standing, 0.01) - log(1 - found.standing, 0.01),
            np.abs(depth),
            depth.imag,
            log(found.heats[:, 0], 0.03),
            np.sort(log(found.heats[:, 1:], 0.03), 1),
            _view_clues(found, poses),
            _company_clues(found, comparable),
            _colour_clues(found, tones, comparable),
            np.log1p(tone_gap_between_halves),
            shape_clues,
            _rack_clues(found, depth, nearest[:, len(found.fixed) :]),
        ]
    )


def half_clues(found: Findings, chances: Array, left: Array) -> Array:
    """For the halves that are `left` over: their looks, and the `chances` of candidates that lay on them."""
    halves = [found.halves[index] for index in np.flatnonzero(left).tolist()]
    poses = Poses([half.pose for half in halves])
    heats = np.array([half.heat for half in halves])
    comparable = np.ones((len(halves), len(found.examples)), bool)
    apart = np.abs(poses.center - poses.center[:, None]) / poses.width
    could_be_partners = (apart > 0.6) & (apart < 1.5)
    lies_on_candidate = found.poses.under(poses.center)[..., None]
    shape_clues, _ = _shape_clues(found, poses, comparable)
    return np.column_stack(
        [
            log(heats),
            np.where(could_be_partners, heats, 0).max(1, initial=0),
            np.full(len(halves), np.log1p(len(halves))),
            np.full(len(halves), np.log1p(min(len(found.look.widths), _MANY))),
            lies_on_candidate.any((1, 2)),
            log(np.where(lies_on_candidate, chances, 0).max(1, initial=0)),
            _view_clues(found, poses),
            _colour_clues(found, found.colours[left][:, None], comparable),
            shape_clues,
        ]
    )


def _mean(values: Array, included: Array) -> Array:
    """The mean of the included values in each row, or 0 with none."""
    count = np.count_nonzero(included, axis=1)
    return np.asarray(np.where(included, values, 0).sum(1) / np.maximum(count, 1))


def _after_earlier_tiles(count: int, comparable: Array) -> Array:
    """`comparable` with `count` more columns in front, for tiles known before, which all are."""
    return np.column_stack([np.ones((len(comparable), count), bool), comparable])


def _value_clues(found: Findings) -> Array:
    """How doubtful and how hidden each half is, and how many are a 0 or a 1, which any spot could be."""
    values = found.column("values", 2, HIDDEN + 1)
    likeliest = values.argmax(2)
    doubts = 1 - values[:, :, :HIDDEN].max(2)
    return np.column_stack(
        [
            np.sort(log(doubts), 1),
            np.sort(log(values[:, :, HIDDEN]), 1),
            np.count_nonzero(likeliest == 0, axis=1),
            np.count_nonzero(likeliest == 1, axis=1),
        ]
    )


def _view_clues(found: Findings, poses: Poses) -> Array:
    """How small, how slanted and how near the picture's edge."""
    x, y = poses.center.real, poses.center.imag
    rows, columns = found.shape
    widths_from_edge = np.min([x, y, columns - x, rows - y], axis=0) / poses.width
    return np.column_stack([np.log(poses.width.clip(8, 26)), poses.slant, widths_from_edge.clip(-1, 2)])


def _company_clues(found: Findings, comparable: Array) -> Array:
    """How many clear tiles there are to compare with, and whether they differ in having a divider."""
    company = _after_earlier_tiles(len(found.earlier.dividers), comparable)
    count = np.count_nonzero(company, axis=1)
    divider_gaps = found.column("divider")[:, None] - np.array(found.look.dividers)
    return np.column_stack([np.log1p(np.minimum(count, _MANY)), np.abs(_mean(divider_gaps, company))])


def _colour_clues(found: Findings, colours: Array, comparable: Array) -> Array:
    """How far the halves are from the nearest tone of the set, and from its tones at large."""
    known_tones = _after_earlier_tiles(len(found.earlier.tones), comparable.repeat(2, 1))
    gaps = np.log1p(tone_gaps(colours, np.array(found.look.tones)))
    gaps = gaps.reshape(*colours.shape[:2], known_tones.shape[1])  # by candidate, half and tone
    to_nearest = np.where(known_tones[:, None], gaps, _WIDEST_TONE_GAP).min(2, initial=_WIDEST_TONE_GAP)
    to_nearest = np.where(known_tones.any(1, keepdims=True), to_nearest, 0)
    return np.column_stack([np.sort(to_nearest, 1), _mean(gaps.min(1), known_tones)])


def _shape_clues(found: Findings, poses: Poses, comparable: Array) -> tuple[Array, Array]:
    """How each pose differs from what the nearest clear tiles' perspective gives, and which those are."""
    known = Poses([*found.fixed, *(each.pose for each in found.examples)])
    usable = _after_earlier_tiles(len(found.fixed), comparable)
    apart = np.where(usable, np.abs(known.center - poses.center[:, None]) / known.width, np.inf)
    rank_by_distance = apart.argsort(1).argsort(1)
    nearest = usable & (rank_by_distance < _NEAREST)
    has_neighbours = nearest.any(1)

    # The logarithm of each side's length, as each known tile's perspective measures it. 0 is a perfect fit.
    along = np.log(np.abs(known.ways(poses.along[:, None])))
    across = np.log(np.abs(known.ways(poses.across[:, None])))
    misfit = np.max(np.abs([along, across, along - across]), axis=0).clip(0, 1)
    least_misfit = np.where(nearest, misfit, 1).min(1, initial=1)

    oversize = _mean(np.log(poses.width[:, None] / known.width), nearest)
    if found.earlier.widths:
        oversize = np.where(has_neighbours, oversize, np.log(poses.width / median(found.earlier.widths)))
    clues = [
        has_neighbours,
        np.log1p(apart.min(1, initial=_FAR)),
        oversize.clip(0, 1),
        oversize.clip(-1, 0),
        np.where(has_neighbours, least_misfit, 0),
        _mean(misfit, nearest),
    ]
    return np.column_stack(clues), nearest


def _rack_clues(found: Findings, depth: Array, nearest_clear: Array) -> Array:
    """Tiles stand in racks, and their sides all show the same way, which is not that of the lying tiles."""
    side_unlike_lying_tiles = np.abs(_mean(depth[:, None] - depth[found.clear], nearest_clear))
    faces_beside = found.nearness * found.kinds[:, Kind.FACE]
    share_that_stands = faces_beside @ found.standing / (faces_beside.sum(1) + 0.1)
    return np.column_stack([side_unlike_lying_tiles, share_that_stands, faces_beside.sum(1).clip(0, 3)])
