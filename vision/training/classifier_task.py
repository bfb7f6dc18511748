"""What the classifier is shown, and how it is marked."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from torch import Tensor
from torch.nn import functional

from vision.reading import encoding
from vision.reading.classifier import Classification, TileClassifier
from vision.reading.encoding import HIDDEN, Kind
from vision.reading.pose import Array, Pose
from vision.reading.pyramid import Pyramid
from vision.rendering.paint import Rng, heading, log_uniform, pick
from vision.rendering.stage import Truth
from vision.training.augment import recolour, shaken
from vision.training.pool import COVERED, Example

BATCH = 96
_PASSED_OVER = 0.3  # of the examples that are quickly learnt
_MOST_CROPS = 7  # of one picture
_ANYWHERE = 0.03  # the share of crops that are taken at random
_TALL_SIDE = 0.4  # against the face, as the picture shows both
_ON_TALL_SIDE = 0.15  # the share of such a tile's crops
_GUESSES_A_TILE = 3  # among which mistakes are looked for
_WELL_ANSWERED = 0.6  # the chance given to the right answer
_UNMARKED = -100  # what cross_entropy ignores
# How far, in widths, a crop's half may lie from a tile's. Between the two it is unmarked.
_ON_HALF = 0.3
_OFF_HALF = 0.42

# The columns of a label.
_KIND = 0
_VALUES = slice(1, 3)
_NUDGE = slice(3, 9)
_DIVIDER = 9
_DEPTH = slice(10, 12)
_STANDING = 12
_COLUMNS = 13
_NEGATED_BY_MIRROR = (4, 6, 7, 11)  # the parts of the nudge and of the depth that change their sign

# Bare places beside a tile, such as the search tries: their two halves, in that tile's coordinates.
_BESIDE_A_TILE = (
    ((0.5, 1), (1.5, 1)),
    ((-0.5, 1), (0.5, 1)),
    ((1.5, 0), (2.5, 0)),
    ((1.5, -0.5), (1.5, 0.5)),
)


@dataclass(frozen=True)
class _Half:
    """The first (0) or second (1) half of a true tile, and its distance from a half of the crop."""

    truth: Truth
    index: int
    distance: float

    @property
    def value(self) -> int:
        return HIDDEN if self.truth.hidden[self.index] > COVERED else self.truth.pips[self.index]


def make_batch(pool: list[Example], rng: Rng) -> tuple[Array, Array]:
    crops: list[Array] = []
    labels: list[list[float]] = []
    while len(crops) < BATCH:
        example = pool[rng.integers(len(pool))]
        if not _is_slow_to_learn(example) and rng.random() < _PASSED_OVER:
            continue
        picture = recolour(example.picture(), rng)
        for _ in range(min(_MOST_CROPS, 2 + len(example.truths))):
            pose = _guess(example, len(picture), rng)
            if rng.random() < 0.5:
                pose = pose.turned()
            marks = label(example, pose)
            if marks is None:
                continue
            crop = encoding.crop(picture, pose)
            if rng.random() < 0.5 and not example.numerals:  # A mirrored tile has the same values.
                crop = crop[::-1]
                for column in _NEGATED_BY_MIRROR:
                    marks[column] *= -1
            crops.append(crop)
            labels.append(marks)
    return encoding.classifier_input(np.stack(crops[:BATCH])), np.array(labels[:BATCH], np.float32)


def mistakes(classifier: TileClassifier, example: Example, pyramid: Pyramid, rng: Rng) -> list[Pose]:
    """Test the classifier on places drawn as in training. Returns those where it doubts the right answer."""
    side, _ = pyramid.shape
    guesses = [_guess(example, side, rng) for _ in range(_GUESSES_A_TILE * len(example.truths))]
    looks = classifier.glance(pyramid, guesses)
    wrong = []
    for guess, look in zip(guesses, looks, strict=True):
        marks = label(example, guess)
        if marks is not None and _chance_of(marks, look) < _WELL_ANSWERED:
            wrong.append(guess)
    return wrong


def _chance_of(marks: list[float], look: Classification) -> float:
    """The chance that the look gives to this label's kind and values."""
    chance = float(look.kinds[int(marks[_KIND])])
    for half, value in enumerate(marks[_VALUES]):
        if value != _UNMARKED:
            chance *= float(look.values[half, int(value)])
    return chance


def _is_slow_to_learn(example: Example) -> bool:
    """Whether it shows numerals, or the most crowded pips."""
    return example.numerals or any(max(truth.pips) > 10 for truth in example.truths)


def _guess(example: Example, side: int, rng: Rng) -> Pose:
    """A place to show the classifier: one that fooled the detector, any at all, or one on or near a tile."""
    if example.decoys:
        odds_of_decoy = min(0.22, 0.07 * len(example.decoys)) if example.truths else 0.9
        if rng.random() < odds_of_decoy:
            return shaken(pick(rng, example.decoys), rng, 0.7)
    if not example.truths or rng.random() < _ANYWHERE:
        return _anywhere(example, side, rng)
    truth = pick(rng, example.truths, [_interest(truth) for truth in example.truths])
    if _shows_a_tall_side(truth) and rng.random() < _ON_TALL_SIDE:
        return _slid_onto_side(truth, rng)
    shares: dict[Callable[[Pose, Rng], Pose], int] = {
        _on_tile: 67,
        partial(_straddling, example=example): 17,
        _slid_along: 6,
        _beside: 5,
        _wrong_size_or_way: 5,
    }
    guess_near = pick(rng, list(shares), list(shares.values()))
    return guess_near(truth.pose, rng)


def _on_tile(tile: Pose, rng: Rng) -> Pose:
    """As a second look would have it, or as roughly as the detector does."""
    return shaken(tile, rng, pick(rng, (0.35, 1)))


def _anywhere(example: Example, side: int, rng: Rng) -> Pose:
    """Mostly on a prop, if there is one."""
    along = heading(rng) * example.unit * log_uniform(rng, 0.6, 1.8)
    center = complex(*rng.uniform(0, side, 2))
    if example.props and rng.random() < 0.7:
        center = pick(rng, example.props) + complex(*rng.normal(0, 0.3, 2)) * example.unit
    return Pose(center, along, along * 1j)


def _slid_along(tile: Pose, rng: Rng) -> Pose:
    """Slid along the line and stretched, as pips without dividers invite."""
    slid = Pose(tile.at(rng.uniform(-1, 1), 0), tile.along * log_uniform(rng, 0.72, 1.5), tile.across)
    return shaken(slid, rng, 0.4)


def _side_of(truth: Truth) -> complex:
    """The way from the face to the foot of the side that shows, in the tile's own coordinates."""
    return truth.pose.local(truth.pose.center + truth.depth)


def _shows_a_tall_side(truth: Truth) -> bool:
    return truth.shows == "face" and abs(_side_of(truth)) > _TALL_SIDE


def _slid_onto_side(truth: Truth, rng: Rng) -> Pose:
    """One half and the side below it, which from a low camera looks like a blank half."""
    tile = truth.pose
    side = _side_of(truth)
    if abs(side.real) > abs(side.imag):
        half = tile.at(math.copysign(0.5, side.real), 0)
        step = tile.along * math.copysign(1, side.real)
    else:
        half = pick(rng, tile.halves)
        step = tile.across * math.copysign(1, side.imag)
    return shaken(tile.between(half, half + step * rng.uniform(0.75, 1.05)), rng, 0.5)


def _beside(tile: Pose, rng: Rng) -> Pose:
    first, second = pick(rng, _BESIDE_A_TILE)
    tile = pick(rng, (tile, tile.turned()))
    return shaken(tile.between(tile.at(*first), tile.at(*second)), rng, 0.7)


def _straddling(tile: Pose, rng: Rng, example: Example) -> Pose:
    """The search tries each half with its neighbours, whatever lies there."""
    own = tile.halves[rng.integers(2)]
    halves = [half for truth in example.truths if truth.pose is not tile for half in truth.pose.halves]
    neighbours = [half for half in halves if 0.75 < abs(tile.local(half) - tile.local(own)) < 1.3]
    step = pick(rng, (tile.across, -tile.across, (own - tile.center) * 2))
    other = pick(rng, neighbours) if neighbours and rng.random() < 0.75 else own + step
    return shaken(tile.between(own, other), rng, 0.6)


def _wrong_size_or_way(tile: Pose, rng: Rng) -> Pose:
    zoom = pick(rng, (rng.uniform(0.42, 0.6), rng.uniform(1.6, 2.3), 1))
    turn = pick(rng, (1, 1j, heading(rng)))
    center = tile.at(*rng.normal(0, 0.4, 2))
    return shaken(Pose(center, tile.along * zoom * turn, tile.across * zoom * turn), rng, 1)


def _interest(truth: Truth) -> float:
    """How often this tile is shown, against one that lies in plain sight."""
    if truth.buried or truth.shows == "printed" or min(truth.hidden) > COVERED:
        return 0.15
    if truth.shows == "standing":
        return 0.5
    if truth.shows != "face" or max(truth.pips) <= 9:
        return 1
    return 5 if max(truth.pips) > 12 else 2  # Many small pips take longest to learn.


def _nearest_half(example: Example, point: complex, width: float) -> _Half | None:
    near: list[_Half] = []
    for truth in example.truths:
        is_close = abs(truth.pose.center - point) < 2 * width
        is_same_size = 0.68 < truth.pose.width / width < 1.47
        if truth.buried or not is_close or not is_same_size:
            continue
        local = truth.pose.local(point)
        distance = abs(complex(abs(local.real) - 0.5, local.imag))
        if distance < _OFF_HALF:
            near.append(_Half(truth, 1 if local.real > 0 else 0, distance))
    # Of halves that lie one on another, only the top one shows.
    return min(near, key=lambda half: (half.value == HIDDEN, half.distance), default=None)


def label(example: Example, pose: Pose) -> list[float] | None:
    """What the classifier should answer for a crop at this pose, or None if no answer is clearly right."""
    first, second = (_nearest_half(example, point, pose.width) for point in pose.halves)
    if first is None or second is None:
        return _bare_label(Kind.NOTHING)
    is_one_tile = first.truth is second.truth
    stretch = abs(pose.along) / abs(first.truth.pose.along)
    if is_one_tile and not 0.7 < stretch < 1.4:
        return _bare_label(Kind.NOTHING)
    if max(first.distance, second.distance) > _ON_HALF:
        return None
    shows = {first.truth.shows, second.truth.shows}
    if "printed" in shows:  # Only what lies around it tells a picture of a tile from a tile.
        return None
    if "standing" in shows and not _faces_camera(first.truth):
        return _bare_label(Kind.NOTHING)
    if not is_one_tile and shows == {"face"}:
        return _bare_label(Kind.STRADDLE, first.value, second.value)
    if not is_one_tile or first.index == second.index:
        return _bare_label(Kind.NOTHING)
    if min(first.truth.hidden) > COVERED:
        return None
    return _label_of_tile(example, pose, first, second)


def _faces_camera(standing: Truth) -> bool:
    """Squared up, such a tile is a face like any other. It is the weighing that sets it aside."""
    short, long = sorted(abs(side) for side in (standing.pose.along, standing.pose.across))
    return standing.facing and short >= 0.42 * long


def _bare_label(kind: Kind, first: int = _UNMARKED, second: int = _UNMARKED) -> list[float]:
    marks = [0.0] * _COLUMNS
    marks[_KIND] = kind
    marks[_VALUES] = first, second
    return marks


def _label_of_tile(example: Example, pose: Pose, first: _Half, second: _Half) -> list[float]:
    truth = first.truth
    if truth.shows == "back":
        marks = _bare_label(Kind.BACK)
    else:
        marks = _bare_label(Kind.FACE, first.value, second.value)
        marks[_DIVIDER] = example.divider
    true_pose = truth.pose if first.index == 0 else truth.pose.turned()
    depth = pose.local(pose.center + truth.depth)
    marks[_NUDGE] = encoding.encode_nudge(pose, true_pose)
    marks[_DEPTH] = depth.real, depth.imag
    marks[_STANDING] = truth.shows == "standing"
    return marks


def loss(answers: Tensor, labels: Tensor) -> Tensor:
    """The kind always counts, the nudge for faces and backs, and the rest for faces alone."""
    kind = labels[:, _KIND].long()
    is_face = kind == Kind.FACE
    is_tile = is_face | (kind == Kind.BACK)
    pips = answers[:, encoding.PIPS].reshape(len(kind), encoding.VALUES + 1, 2)

    kind_loss = functional.cross_entropy(answers[:, encoding.KIND], kind)
    values_loss = functional.cross_entropy(pips, labels[:, _VALUES].long(), reduction="sum") / len(kind)
    nudge = _distance_loss(answers[:, encoding.NUDGE], labels[:, _NUDGE])
    divider = _yes_or_no_loss(answers[:, encoding.DIVIDER], labels[:, _DIVIDER])
    depth = _distance_loss(answers[:, encoding.DEPTH], labels[:, _DEPTH])
    standing = _yes_or_no_loss(answers[:, encoding.STANDING], labels[:, _STANDING])
    nudge_loss = 0.5 * nudge.where(is_tile, 0).mean()
    face_loss = (0.2 * divider + 0.5 * depth + standing).where(is_face, 0).mean()
    return kind_loss + values_loss + nudge_loss + face_loss


def _distance_loss(answers: Tensor, labels: Tensor) -> Tensor:
    return functional.smooth_l1_loss(answers, labels, reduction="none", beta=0.1).sum(1)


def _yes_or_no_loss(logits: Tensor, labels: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(logits, labels, reduction="none")
