"""Four small models, fitted on renders, that turn clues into chances."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from pathlib import Path

import numpy as np

from vision.reading.classifier import like_tones, softmax
from vision.reading.clues import Findings, candidate_clues, half_clues, log
from vision.reading.encoding import Kind
from vision.reading.evidence import CLEAR_HALF
from vision.reading.packing import Packing
from vision.reading.pose import Array, Poses

STANDING = len(Kind)  # one more kind of candidate: a tile of a rack
PARTS = ("hidden", "hidden_bias", "output", "direct", "bias")
# What is said of a candidate once the rest are chosen. One that is mispaired has halves of two tiles.
FACE_UP, FACE_DOWN, MISPAIRED, NEITHER, SHARPNESS = range(5)
_BEYOND_DOUBT = 0.002  # No chance counts as less, so that two fair tiles outweigh one certain one.
_HOPELESS = -6  # log odds


@dataclass(frozen=True)
class Case:
    """Rows of clues, and the answers that hold before the clues are heard, as logits."""

    clues: Array
    prior: Array


class Weigher:
    """Each model adds to the prior a linear term and one hidden layer. With no weights, the prior stands."""

    def __init__(self, weights: Mapping[str, Array]) -> None:
        self.weights = dict(weights)

    @classmethod
    def load(cls, path: Path) -> "Weigher":
        with np.load(path) as weights:
            return cls(weights)

    def answer(self, model: str, case: Case) -> Array:
        if f"{model}.bias" not in self.weights:
            return case.prior
        hidden, hidden_bias, output, direct, bias = (self.weights[f"{model}.{part}"] for part in PARTS)
        hidden_units = np.tanh(case.clues @ hidden + hidden_bias)
        logits = hidden_units @ output + case.clues @ direct + bias
        return np.asarray(case.prior + logits)


def worths(kinds: Array) -> list[float]:
    """Each candidate's log odds. Real halves are worth covering even if they seem wrongly paired."""
    straddle = kinds[:, Kind.STRADDLE]
    nothing = kinds[:, Kind.NOTHING]
    real = np.maximum(1 - nothing - (1 - _BEYOND_DOUBT) * straddle, 0)
    odds: list[float] = (log(real, 1e-6) - log(nothing, _BEYOND_DOUBT)).tolist()
    return odds


class Weighing:
    """One picture's findings, weighed in three steps: each candidate, the choice made, what is left over."""

    def __init__(self, found: Findings, weigher: Weigher) -> None:
        self.found = found
        self.weigher = weigher
        # The classifier's faces are parted into those that lie and those that stand.
        prior = np.column_stack([found.kinds, found.kinds[:, Kind.FACE] * found.standing])
        prior[:, Kind.FACE] *= 1 - found.standing
        self.candidates = Case(candidate_clues(found), log(prior))
        self.kinds = softmax(weigher.answer("candidate", self.candidates))
        self._worths = np.array(worths(self.kinds))
        self._packing = Packing(found.clashes, self._worths.tolist())
        self.chosen = self._packing.chosen

    @cached_property
    def passed_over(self) -> list[int]:
        """The candidates that overlap no chosen one, but were too unlikely to be chosen."""
        overlaps_a_chosen_one = self.found.clashing[:, self.chosen].any(1)
        has_some_hope = self._worths > _HOPELESS
        return [int(index) for index in np.flatnonzero(has_some_hope & ~overlaps_a_chosen_one)]

    @cached_property
    def choices(self) -> Case:
        """The `chosen`, and then the `passed_over`. A margin is the log odds against the next best choice."""
        rows = self.chosen + self.passed_over
        margins = np.array([*map(self._packing.margin, self.chosen), *self._worths[self.passed_over]])
        kinds = self.kinds[rows]
        face = kinds[:, Kind.FACE] + kinds[:, Kind.STRADDLE]
        back = kinds[:, Kind.BACK]
        # The margin gives the chance that a tile is there at all, which the kinds then share out.
        chance_of_tile = 1 / (1 + np.exp(-margins))
        scale = chance_of_tile / (face + back + kinds[:, STANDING] + 1e-6)
        no_tile = 1 - (face + back) * scale
        # If it is no tile, but its halves are real, then they belong to others.
        mispaired = no_tile * face
        neither = no_tile - mispaired
        prior = np.column_stack([face * scale, back * scale, mispaired, neither, np.ones(len(rows))])

        # A rack goes as a whole, so it matters what the chosen candidates nearby are.
        kinds_nearby = self.found.nearness[rows][:, self.chosen] @ self.kinds[self.chosen]
        clues = [self.candidates.clues[rows], log(kinds), margins.clip(-6, 7), np.log1p(kinds_nearby)]
        return Case(np.column_stack(clues), log(prior))

    @cached_property
    def outcomes(self) -> Array:
        """For each of the choices, its four chances and the power that calibrates its values."""
        logits = self.weigher.answer("choice", self.choices)
        return np.column_stack([softmax(logits[:, :SHARPNESS]), np.exp(np.tanh(logits[:, SHARPNESS]))])

    @cached_property
    def is_left_over(self) -> Array:
        """Which of the halves lie on no chosen candidate."""
        chosen = Poses([self.found.candidates[index].pose for index in self.chosen])
        halves = Poses([half.pose for half in self.found.halves])
        return np.asarray(~chosen.under(halves.center, 0.05).any(1))

    @cached_property
    def leftovers(self) -> Case:
        """The halves that are left over. Until the clues are heard, each is as likely as its heat."""
        clues = half_clues(self.found, self.kinds, self.is_left_over)
        log_heats = clues[:, 0]
        return Case(clues, np.column_stack([np.zeros(len(clues)), log_heats]))

    def overlooked(self) -> Array:
        """For each half that is left over, the chance that its tile should have been read."""
        if not self.is_left_over.any():
            return np.zeros(0)
        found = self.found
        halves = list(compress(found.halves, self.is_left_over))
        fitted = softmax(self.weigher.answer("leftover", self.leftovers))[:, 1]
        # The search is bounded, which no render shows. Where it never looked, the detector's word stands.
        was_tried = found.poses.under(Poses([half.pose for half in halves]).center).any(1)
        has_the_colour = like_tones(found.colours[self.is_left_over], np.array(found.look.tones)).any(1)
        heats = np.array([half.heat for half in halves])
        return np.where(~was_tried & has_the_colour & (heats > CLEAR_HALF), heats, fitted)
