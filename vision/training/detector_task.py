"""What the detector is shown, and how it is marked."""

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from vision.reading import encoding
from vision.reading.encoding import STRIDE
from vision.reading.pose import Array, Pose
from vision.rendering.paint import Rng, log_uniform
from vision.rendering.stage import Truth
from vision.training.augment import mirror, recolour
from vision.training.pool import Example

BATCH = 24
_SIDE = 112
_CELLS = _SIDE // STRIDE
_STEPS = (np.arange(_CELLS) + 0.5) * STRIDE - 0.5
_GRID = (_STEPS[None, :] + 1j * _STEPS[:, None]).astype(np.complex64)
# After the detector's channels: where heat is marked, and the weights of the two offsets and of the shape.
_MARKED, _NEAR_TILE, _NEAR_HALF, _ON_FACE = range(encoding.DETECTOR_CHANNELS, encoding.DETECTOR_CHANNELS + 4)


def make_batch(pool: list[Example], rng: Rng) -> tuple[Array, Array]:
    pictures, targets = zip(*(_patch(pool[i], rng) for i in rng.integers(len(pool), size=BATCH)), strict=True)
    return np.stack(pictures), np.stack(targets)


def _patch(example: Example, rng: Rng) -> tuple[Array, Array]:
    picture, truths = mirror(example.picture(), example.truths, rng, upright=example.upright)
    width = log_uniform(rng, 7.5, 24) if rng.random() < 0.93 else log_uniform(rng, 24, 70)
    if not truths:
        width *= rng.uniform(0.45, 1)  # Seen from afar, any texture is fine and busy.
    side = round(len(picture) * width / example.unit)
    scale = side / len(picture)
    if scale < 0.6:
        picture = cv2.resize(picture, (2 * side, 2 * side))
    picture = cv2.resize(
        picture, (side, side), interpolation=cv2.INTER_AREA if scale < 0.6 else cv2.INTER_LINEAR
    )
    poses = [truth.pose.resized(scale) for truth in truths]
    if example.upright and rng.random() < 0.25:  # A slanted picture is searched again as if from above.
        picture = cv2.resize(picture, (side, round(side * rng.uniform(1.2, 1.9))))
        stretch = len(picture) / side
        poses = [
            pose.warped(np.array([[1, 0, 0], [0, stretch, (stretch - 1) / 2], [0, 0, 1]])) for pose in poses
        ]
    top, left = ((np.array(picture.shape[:2]) - _SIDE) * rng.beta(2, 2, 2)).astype(int).tolist()
    shift = np.array([[1.0, 0, -left], [0, 1, -top]])
    border = cv2.BORDER_REPLICATE if truths else cv2.BORDER_REFLECT
    patch = cv2.warpAffine(picture, shift, (_SIDE, _SIDE), flags=0, borderMode=border)
    target = _target([(t, p.moved(1, -complex(left, top))) for t, p in zip(truths, poses, strict=True)])
    return encoding.detector_input(recolour(patch, rng)), target


def _target(tiles: list[tuple[Truth, Pose]]) -> Array:
    target = np.zeros((_ON_FACE + 1, _CELLS, _CELLS), np.float32)
    target[_MARKED] = 1
    low, high = encoding.DETECTOR_WIDTHS
    faces = []
    for truth, pose in tiles:
        outside = max(abs(pose.center.real - _SIDE / 2), abs(pose.center.imag - _SIDE / 2)) - _SIDE / 2
        if (
            truth.shows in ("standing", "printed")
            or truth.buried
            or outside > pose.width * 1.2
            or pose.width > high * 1.4
        ):
            continue
        visible = min(truth.hidden) < 0.3 and sum(truth.hidden) < 1
        clear = visible and outside < -0.4 * pose.width and low * 0.75 <= pose.width <= high
        if truth.shows == "face" and clear:
            faces.append(pose)
        else:  # A back is marked lightly, since a blank double looks much the same: the classifier decides.
            _fill(target[_MARKED], pose, 0.1 if truth.shows == "back" else 0)
    if faces:
        owner = np.zeros((_CELLS, _CELLS), np.int32)
        for number, pose in enumerate(faces, 1):
            _fill(owner, pose, number)
        shapes = np.array([(0,) * 5, *map(encoding.encode_shape, faces)], np.float32)
        target[encoding.SHAPE.start : encoding.AXIS.stop] = shapes.T[:, owner]
        target[_ON_FACE] = (owner > 0) / np.bincount(owner.ravel())[owner]
        sigma = max(2.2, faces[0].width * 0.19)
        centers, halves = [pose.center for pose in faces], [half for pose in faces for half in pose.halves]
        _mark_peaks(target, centers, sigma, encoding.TILE_HEAT, encoding.TILE_OFFSET, _NEAR_TILE)
        _mark_peaks(target, halves, sigma, encoding.HALF_HEAT, encoding.HALF_OFFSET, _NEAR_HALF)
    return target


def _fill(cells: Array, pose: Pose, value: float) -> None:
    face = Pose(pose.center, pose.along - 1.5 * pose.along / abs(pose.along), pose.across * 0.7)
    corners = ((face.corners + 0.5) / STRIDE - 0.5) * 16
    cv2.fillConvexPoly(cells, corners.astype(np.int32), (value,), cv2.LINE_4, 4)


def _mark_peaks(
    target: Array, points: list[complex], sigma: float, heat: int, offset: slice, weight: int
) -> None:
    ways = np.array(points, np.complex64)[:, None] - _GRID.ravel()
    squares = ways.real**2 + ways.imag**2
    nearest = squares.argmin(0)
    way, square = (values[nearest, np.arange(_GRID.size)].reshape(_GRID.shape) for values in (ways, squares))
    target[heat] = np.exp(np.maximum(square / (-2 * sigma**2), -20)) * 0.999
    target[heat][(np.abs(way.real) <= STRIDE / 2) & (np.abs(way.imag) <= STRIDE / 2)] = 1
    target[offset] = way.real / STRIDE, way.imag / STRIDE
    target[weight] = (square < (STRIDE * 1.1) ** 2) / 4


def loss(maps: Tensor, target: Tensor) -> Tensor:
    """A focal loss on the two heats, and absolute errors on the rest."""
    logits, heat = maps[:, :2], target[:, :2]
    chance, peak = logits.sigmoid(), heat == 1
    missed = -functional.logsigmoid(logits) * (1 - chance) ** 2
    # A real picture is mostly not tiles, unlike these patches, so heat far from any tile costs extra.
    cost = chance**2 * (1 - heat) ** 4 + 0.5 * chance * (heat.amax(1, keepdim=True) < 0.01)
    false = -functional.logsigmoid(-logits) * cost * target[:, _MARKED, None]
    total = torch.where(peak, missed, false).sum()
    error = (maps - target[:, : encoding.DETECTOR_CHANNELS]).abs()
    for channels, weight, share in (
        (encoding.TILE_OFFSET, _NEAR_TILE, 0.5),
        (encoding.HALF_OFFSET, _NEAR_HALF, 0.5),
        (encoding.SHAPE, _ON_FACE, 1.2),
        (encoding.AXIS, _ON_FACE, 1.0),
    ):
        total = total + share * (error[:, channels].sum(1) * target[:, weight]).sum()
    return total / (BATCH * 10)
