"""Fits the weigher's three models, each on what the ones before it make of the trials."""

from collections.abc import Callable, Sequence
from itertools import product

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from vision.reading.encoding import HIDDEN, Kind
from vision.reading.plane import SLANTED
from vision.reading.pose import Array, Pose, Poses
from vision.reading.weigher import (
    FACE_DOWN,
    FACE_UP,
    NEITHER,
    PARTS,
    SHARPNESS,
    STANDING,
    Case,
    Weigher,
    Weighing,
)
from vision.reading.weighing import whole
from vision.rendering.stage import Truth
from vision.training.trials import Trial

_ON_HALF = 0.45  # in the true tile's widths
_COVERED = 0.4  # the share of a half that makes it hidden
# The mean of a few small models is steadier than one large one on pictures unlike the renders.
_MEMBERS, _HIDDEN_UNITS = 4, 12
_BATCH, _RATE = 512, 0.01
_PENALTY = 1.5  # on squared weights, against the loss of all the rows together
_KINDS = {"face": Kind.FACE, "back": Kind.BACK, "standing": STANDING, "printed": Kind.NOTHING}


def _halves_at(point: complex, width: float, truths: Sequence[Truth]) -> list[tuple[Truth, int]]:
    near = (t for t in truths if abs(t.pose.center - point) < 2 * width and 0.66 < t.pose.width / width < 1.5)
    showing = (t for t in near if not t.buried and min(t.hidden) <= _COVERED)
    return [(t, half) for t in showing for half in (0, 1) if abs(t.pose.local(point) + 0.5 - half) < _ON_HALF]


def _is_square_on(tile: Truth, truths: Sequence[Truth]) -> bool:
    """A rack with no play in view is a hand that was photographed to be counted."""
    alone = not any(each.shows == "face" for each in truths)
    return tile.facing and alone and bool(Poses([tile.pose]).slant[0] < SLANTED)


def truth_of(pose: Pose, truths: Sequence[Truth]) -> tuple[int, int, int]:
    """The kind of thing at a pose, and the values of a face. Other kinds have -1 for those."""
    pairs = list(product(*(_halves_at(point, pose.width, truths) for point in pose.halves)))
    for (tile, first), (other, second) in pairs:
        if tile is other and first != second:
            one, two = (
                HIDDEN if tile.hidden[half] > _COVERED else tile.pips[half] for half in (first, second)
            )
            lying = tile.shows == "face" or (tile.shows == "standing" and _is_square_on(tile, truths))
            return (Kind.FACE, one, two) if lying else (_KINDS[tile.shows], -1, -1)
    straddles = any(a is not b and a.shows == b.shows == "face" for (a, _), (b, _) in pairs)
    return Kind.STRADDLE if straddles else Kind.NOTHING, -1, -1


def _candidates(weighing: Weighing, truths: Sequence[Truth]) -> tuple[Case, Array]:
    kinds = [truth_of(each.pose, truths)[0] for each in weighing.found.candidates]
    return weighing.candidates, np.array(kinds).reshape(-1, 1)


def _choices(weighing: Weighing, truths: Sequence[Truth]) -> tuple[Case, Array]:
    """Labels are the outcome, the true values, and the logarithms of the classifier's values."""
    labels = []
    for each in (weighing.found.candidates[index] for index in weighing.chosen + weighing.passed_over):
        kind, *values = truth_of(each.pose, truths)
        outcome = FACE_UP if kind == Kind.FACE else FACE_DOWN if kind == Kind.BACK else NEITHER
        labels.append([outcome, *values, *np.log(each.values.ravel() + 1e-9)])
    return weighing.choices, np.array(labels).reshape(-1, 3 + 2 * (HIDDEN + 1))


def _leftovers(weighing: Weighing, truths: Sequence[Truth]) -> tuple[Case, Array]:
    found = weighing.found
    read = [*found.fixed, *(found.candidates[index].pose for index in weighing.chosen)]
    plain = (
        t for t in truths if t.shows == "face" and max(t.hidden) < _COVERED and whole(t.pose, found.shape)
    )
    missed = [t.pose for t in plain if not any(t.pose.same_place(pose, _ON_HALF) for pose in read)]
    halves = (found.halves[index].pose for index in np.flatnonzero(weighing.left).tolist())
    labels = [any(t.covers(h.center) and 0.5 < h.width / t.width < 2 for t in missed) for h in halves]
    return weighing.leftovers, np.array(labels).reshape(-1, 1)


def _kind_loss(logits: Tensor, labels: Tensor) -> Tensor:
    return functional.cross_entropy(logits, labels[:, 0].long())


def _choice_loss(logits: Tensor, labels: Tensor) -> Tensor:
    values = labels[:, 3:].reshape(-1, 2, HIDDEN + 1) * logits[:, SHARPNESS, None, None].tanh().exp()
    misread = functional.cross_entropy(
        values.swapaxes(1, 2), labels[:, 1:3].long(), ignore_index=-1, reduction="sum"
    )
    return _kind_loss(logits[:, :SHARPNESS], labels) + misread / len(labels)


def fit_weigher(trials: Sequence[Trial], seed: int, steps: int = 1500) -> Weigher:
    torch.manual_seed(seed)
    weigher = Weigher({})
    models = {
        "candidate": (_candidates, _kind_loss),
        "choice": (_choices, _choice_loss),
        "leftover": (_leftovers, _kind_loss),
    }
    for name, (mark, loss) in models.items():
        cases, labels = zip(*(mark(Weighing(t.found, weigher), t.truths) for t in trials), strict=True)
        case = Case(np.concatenate([c.clues for c in cases]), np.concatenate([c.prior for c in cases]))
        weights = _fit(case, np.concatenate(labels), loss, steps)
        weigher.weights |= {f"{name}.{part}": each for part, each in zip(PARTS, weights, strict=True)}
    return weigher


def _fit(case: Case, labels: Array, loss: Callable[[Tensor, Tensor], Tensor], steps: int) -> list[Array]:
    mean, spread = case.clues.mean(0), case.clues.std(0) + 0.05
    clues, prior, marks = (
        torch.tensor(a).float() for a in ((case.clues - mean) / spread, case.prior, labels)
    )
    inputs, outputs = clues.shape[1], prior.shape[1]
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
        some = clues[rows]
        logits = prior[rows] + (some @ hidden + hidden_bias).tanh() @ output + some @ direct + bias
        penalty = sum(each.square().sum() for each in (hidden, output, direct)) / _MEMBERS
        optimizer.zero_grad()
        error = loss(logits.flatten(0, 1), marks[rows].flatten(0, 1)) + _PENALTY * penalty / len(clues)
        torch.autograd.backward(error)
        optimizer.param_groups[0]["lr"] = _RATE * (1 - step / steps)
        optimizer.step()
    # Side by side, the members are one model, which takes the clues as they come.
    first, first_bias, second, linear, last = (part.detach().double().numpy() for part in parts)
    first, linear = np.hstack(list(first)) / spread[:, None], linear.mean(0) / spread[:, None]
    second = np.vstack(list(second)) / _MEMBERS
    return [first, first_bias.ravel() - mean @ first, second, linear, last.mean((0, 1)) - mean @ linear]
