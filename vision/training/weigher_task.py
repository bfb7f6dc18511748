"""Fits the weigher's four models, each on what the ones before it make of the trials."""

from collections.abc import Callable, Sequence
from itertools import product

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from vision.reading.conclusion import conclude, whole
from vision.reading.doubts import reading_case
from vision.reading.encoding import HIDDEN, Kind
from vision.reading.plane import SLANTED
from vision.reading.pose import Array, Pose, Poses
from vision.reading.weigher import (
    FACE_DOWN,
    FACE_UP,
    MISPAIRED,
    NEITHER,
    PARTS,
    SHARPNESS,
    STANDING,
    Case,
    Weigher,
    Weighing,
)
from vision.rendering.stage import Truth
from vision.training.marking import mark
from vision.training.pool import COVERED
from vision.training.trials import Trial

_ON_HALF = 0.45  # in the true tile's widths
_NO_VALUE = -1
# The mean of a few small models is steadier than one large one on pictures unlike the renders.
_MEMBERS = 4
_HIDDEN_UNITS = 12
_BATCH = 512
_RATE = 0.01
# On squared weights, against the loss of all the rows together. A whole reading gives only one row, and few
# are wrong, so its model is held closer to the prior.
_PENALTIES = {"candidate": 1.5, "choice": 1.5, "leftover": 1.5, "reading": 15.0}
_OUTCOMES: dict[int, int] = {Kind.FACE: FACE_UP, Kind.BACK: FACE_DOWN, Kind.STRADDLE: MISPAIRED}
_KINDS = {"face": Kind.FACE, "back": Kind.BACK, "standing": STANDING, "printed": Kind.NOTHING}


def _halves_at(point: complex, width: float, truths: Sequence[Truth]) -> list[tuple[Truth, int]]:
    """The halves at this point of tiles of about this width: each tile, with 0 for its first half."""
    halves = []
    for tile in truths:
        is_close = abs(tile.pose.center - point) < 2 * width
        is_same_size = 0.66 < tile.pose.width / width < 1.5
        is_showing = not tile.buried and min(tile.hidden) <= COVERED
        if is_close and is_same_size and is_showing:
            local = tile.pose.local(point)
            halves += [(tile, half) for half in (0, 1) if abs(local + 0.5 - half) < _ON_HALF]
    return halves


def _is_square_on(tile: Truth, truths: Sequence[Truth]) -> bool:
    """A rack with no play in view is a hand that was photographed to be counted."""
    alone = not any(each.shows == "face" for each in truths)
    return tile.facing and alone and bool(Poses([tile.pose]).slant[0] < SLANTED)


def truth_of(pose: Pose, truths: Sequence[Truth]) -> tuple[int, int, int]:
    """The kind of thing at a pose, and the values of a face. Other kinds have `_NO_VALUE` for those."""
    first_halves, second_halves = (_halves_at(point, pose.width, truths) for point in pose.halves)
    straddles = False
    for (tile, first), (other, second) in product(first_halves, second_halves):
        if tile is not other:
            straddles = straddles or tile.shows == other.shows == "face"
        elif first != second:
            if not _counts_as_face(tile, truths):
                return _KINDS[tile.shows], _NO_VALUE, _NO_VALUE
            return Kind.FACE, _value(tile, first), _value(tile, second)
    kind = Kind.STRADDLE if straddles else Kind.NOTHING
    return kind, _NO_VALUE, _NO_VALUE


def _counts_as_face(tile: Truth, truths: Sequence[Truth]) -> bool:
    return _is_square_on(tile, truths) if tile.shows == "standing" else tile.shows == "face"


def _value(tile: Truth, half: int) -> int:
    return HIDDEN if tile.hidden[half] > COVERED else tile.pips[half]


def _candidates(weighing: Weighing, truths: Sequence[Truth]) -> tuple[Case, Array]:
    kinds = [truth_of(each.pose, truths)[0] for each in weighing.found.candidates]
    return weighing.candidates, np.array(kinds).reshape(-1, 1)


def _choices(weighing: Weighing, truths: Sequence[Truth]) -> tuple[Case, Array]:
    """Labels are the outcome, the true values, and the logarithms of the classifier's values."""
    labels = []
    for each in (weighing.found.candidates[index] for index in weighing.chosen + weighing.passed_over):
        kind, *values = truth_of(each.pose, truths)
        outcome = _OUTCOMES.get(kind, NEITHER)
        labels.append([outcome, *values, *np.log(each.values.ravel() + 1e-9)])
    return weighing.choices, np.array(labels).reshape(-1, 3 + 2 * (HIDDEN + 1))


def _leftovers(weighing: Weighing, truths: Sequence[Truth]) -> tuple[Case, Array]:
    """Each half that no chosen tile took is labelled with whether it lies on a tile that was missed."""
    found = weighing.found
    read = [*found.fixed, *(found.candidates[index].pose for index in weighing.chosen)]
    missed = []
    for tile in truths:
        is_plain = tile.shows == "face" and max(tile.hidden) < COVERED and whole(tile.pose, found.shape)
        if is_plain and not any(tile.pose.same_place(pose, _ON_HALF) for pose in read):
            missed.append(tile.pose)
    halves = (found.halves[index].pose for index in np.flatnonzero(weighing.is_left_over).tolist())
    labels = [any(_is_half_of(half, tile) for tile in missed) for half in halves]
    return weighing.leftovers, np.array(labels).reshape(-1, 1)


def _is_half_of(half: Pose, tile: Pose) -> bool:
    return tile.covers(half.center) and 0.5 < half.width / tile.width < 2


def _readings(trials: Sequence[Trial], weigher: Weigher) -> tuple[Case, Array]:
    """Each picture that was read afresh, and has tiles, is labelled with its reading's fault."""
    marked = []
    for trial in trials:
        weighing = Weighing(trial.found, weigher)
        reading = conclude(weighing, trial.highest)
        if reading.tiles and not trial.found.earlier.is_known:
            fault = mark(reading, trial.truths, trial.found.shape).fault
            marked.append((reading_case(reading, weighing), np.array([[fault]])))
    return _together(marked)


def _together(marked: Sequence[tuple[Case, Array]]) -> tuple[Case, Array]:
    clues = np.concatenate([case.clues for case, _ in marked])
    prior = np.concatenate([case.prior for case, _ in marked])
    labels = np.concatenate([labels_of_case for _, labels_of_case in marked])
    return Case(clues, prior), labels


def _kind_loss(logits: Tensor, labels: Tensor) -> Tensor:
    return functional.cross_entropy(logits, labels[:, 0].long())


def _choice_loss(logits: Tensor, labels: Tensor) -> Tensor:
    """The model gives the outcome, and how far to sharpen or flatten the classifier's values."""
    sharpness = logits[:, SHARPNESS, None, None].tanh().exp()
    values = labels[:, 3:].reshape(-1, 2, HIDDEN + 1) * sharpness
    misread = functional.cross_entropy(
        values.swapaxes(1, 2), labels[:, 1:3].long(), ignore_index=_NO_VALUE, reduction="sum"
    )
    return _kind_loss(logits[:, :SHARPNESS], labels) + misread / len(labels)


def fit_weigher(trials: Sequence[Trial], seed: int, steps: int = 1500) -> Weigher:
    torch.manual_seed(seed)
    weigher = Weigher({})

    def fit(model: str, case: Case, labels: Array, loss: Callable[[Tensor, Tensor], Tensor]) -> None:
        weights = _fit(case, labels, loss, steps, _PENALTIES[model])
        weigher.weights |= {f"{model}.{part}": each for part, each in zip(PARTS, weights, strict=True)}

    models = {
        "candidate": (_candidates, _kind_loss),
        "choice": (_choices, _choice_loss),
        "leftover": (_leftovers, _kind_loss),
    }
    for model, (label, loss) in models.items():
        labelled = [label(Weighing(trial.found, weigher), trial.truths) for trial in trials]
        fit(model, *_together(labelled), loss)
    fit("reading", *_readings(trials, weigher), _kind_loss)
    return weigher


def _fit(
    case: Case, labels: Array, loss: Callable[[Tensor, Tensor], Tensor], steps: int, penalty: float
) -> list[Array]:
    """Each member adds to the prior one hidden layer and a linear term, both of the standardised clues."""
    mean = case.clues.mean(0)
    spread = case.clues.std(0) + 0.05
    clues = torch.tensor((case.clues - mean) / spread).float()
    prior = torch.tensor(case.prior).float()
    marks = torch.tensor(labels).float()
    inputs = clues.shape[1]
    outputs = prior.shape[1]
    sizes = (
        (inputs, _HIDDEN_UNITS),
        (1, _HIDDEN_UNITS),
        (_HIDDEN_UNITS, outputs),
        (inputs, outputs),
        (1, outputs),
    )
    parts = [torch.nn.Parameter(0.1 * torch.randn(_MEMBERS, *size)) for size in sizes]
    hidden, hidden_bias, output, direct, bias = parts
    optimizer = torch.optim.Adam(parts, _RATE, fused=True)
    for step in range(steps):
        rows = torch.randint(len(clues), (_MEMBERS, _BATCH))
        batch = clues[rows]
        hidden_units = (batch @ hidden + hidden_bias).tanh()
        logits = prior[rows] + hidden_units @ output + batch @ direct + bias
        squares = sum(each.square().sum() for each in (hidden, output, direct)) / _MEMBERS
        optimizer.zero_grad()
        error = loss(logits.flatten(0, 1), marks[rows].flatten(0, 1)) + penalty * squares / len(clues)
        torch.autograd.backward(error)
        optimizer.param_groups[0]["lr"] = _RATE * (1 - step / steps)
        optimizer.step()
    return _as_one_model([part.detach().double().numpy() for part in parts], mean, spread)


def _as_one_model(members: list[Array], mean: Array, spread: Array) -> list[Array]:
    """The members' hidden units side by side, with weights that take the clues as they come."""
    hidden, hidden_bias, output, direct, bias = members
    hidden = np.hstack(list(hidden)) / spread[:, None]
    hidden_bias = hidden_bias.ravel() - mean @ hidden
    output = np.vstack(list(output)) / _MEMBERS
    direct = direct.mean(0) / spread[:, None]
    bias = bias.mean((0, 1)) - mean @ direct
    return [hidden, hidden_bias, output, direct, bias]
