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
    patches: list[tuple[Array, Array]] = []
    while len(patches) < BATCH:
        example = pool[rng.integers(len(pool))]
        if not _is_only_a_rack(example):
            patches.append(_patch(example, rng))
    pictures, targets = zip(*patches, strict=True)
    return np.stack(pictures), np.stack(targets)


def _is_only_a_rack(example: Example) -> bool:
    """To the detector that is a level row, as a hand to count is. The classifier and weigher part the two."""
    shown = {truth.shows for truth in example.truths}
    return "standing" in shown and "face" not in shown


def _patch(example: Example, rng: Rng) -> tuple[Array, Array]:
    """A part of the example, at a random size, and what the detector should make of it."""
    picture, truths = mirror(example.picture(), example.truths, rng, upright=example.upright)
    tile_width = log_uniform(rng, 7.5, 24) if rng.random() < 0.93 else log_uniform(rng, 24, 70)
    if not truths:
        tile_width *= rng.uniform(0.45, 1)  # Seen from afar, any texture is fine and busy.
    side = round(len(picture) * tile_width / example.unit)
    poses = [truth.pose.resized(side / len(picture)) for truth in truths]
    picture = _resized(picture, side)
    if example.upright and rng.random() < 0.25:  # A slanted picture is searched again as if from above.
        picture = cv2.resize(picture, (side, round(side * rng.uniform(1.2, 1.9))))
        stretch = len(picture) / side
        warp = np.array([[1, 0, 0], [0, stretch, (stretch - 1) / 2], [0, 0, 1]])
        poses = [pose.warped(warp) for pose in poses]

    spare_rows_and_columns = np.array(picture.shape[:2]) - _SIDE
    top, left = (spare_rows_and_columns * rng.beta(2, 2, 2)).astype(int).tolist()
    shift = np.array([[1.0, 0, -left], [0, 1, -top]])
    border = cv2.BORDER_REPLICATE if truths else cv2.BORDER_REFLECT
    patch = cv2.warpAffine(picture, shift, (_SIDE, _SIDE), flags=cv2.INTER_NEAREST, borderMode=border)
    poses = [pose.moved(1, -complex(left, top)) for pose in poses]
    return encoding.detector_input(recolour(patch, rng)), _target(truths, poses)


def _resized(picture: Array, side: int) -> Array:
    if side / len(picture) >= 0.6:
        return cv2.resize(picture, (side, side))
    twice_as_large = cv2.resize(picture, (2 * side, 2 * side))  # Halving by area is quick, and smooth.
    return cv2.resize(twice_as_large, (side, side), interpolation=cv2.INTER_AREA)


def _target(truths: list[Truth], poses: list[Pose]) -> Array:
    """Clear faces are to be found. Where a tile is neither that nor plainly none, any answer will do."""
    target = np.zeros((_ON_FACE + 1, _CELLS, _CELLS), np.float32)
    target[_MARKED] = 1
    faces = []
    for truth, pose in zip(truths, poses, strict=True):
        if _is_plainly_no_tile(truth, pose):
            continue
        if _is_clear_face(truth, pose):
            faces.append(pose)
        else:  # A back is marked lightly, since a blank double looks much the same: the classifier decides.
            _fill(target[_MARKED], pose, 0.1 if truth.shows == "back" else 0)
    if faces:
        _mark_faces(target, faces)
    return target


def _pixels_outside(pose: Pose) -> float:
    """How far a tile's middle is beyond the patch's edge. It is negative inside."""
    return max(abs(pose.center.real - _SIDE / 2), abs(pose.center.imag - _SIDE / 2)) - _SIDE / 2


def _is_plainly_no_tile(truth: Truth, pose: Pose) -> bool:
    _, widest = encoding.DETECTOR_WIDTHS
    is_out_of_play = truth.shows in ("standing", "printed") or truth.buried
    is_out_of_patch = _pixels_outside(pose) > pose.width * 1.2
    is_far_too_large = pose.width > widest * 1.4
    return is_out_of_play or is_out_of_patch or is_far_too_large


def _is_clear_face(truth: Truth, pose: Pose) -> bool:
    narrowest, widest = encoding.DETECTOR_WIDTHS
    is_visible = min(truth.hidden) < 0.3 and sum(truth.hidden) < 1
    is_in_patch = _pixels_outside(pose) < -0.4 * pose.width
    has_right_size = narrowest * 0.75 <= pose.width <= widest
    return truth.shows == "face" and is_visible and is_in_patch and has_right_size


def _mark_faces(target: Array, faces: list[Pose]) -> None:
    owner = np.zeros((_CELLS, _CELLS), np.int32)  # each cell's face, counted from 1
    for number, pose in enumerate(faces, 1):
        _fill(owner, pose, number)
    shapes = np.array([(0,) * 5, *map(encoding.encode_shape, faces)], np.float32)
    target[encoding.SHAPE.start : encoding.AXIS.stop] = shapes.T[:, owner]
    cells_of_owner = np.bincount(owner.ravel())[owner]
    target[_ON_FACE] = np.where(owner > 0, 1 / cells_of_owner, 0)  # Each face counts alike, large or small.
    sigma = max(2.2, faces[0].width * 0.19)
    centers = [pose.center for pose in faces]
    halves = [half for pose in faces for half in pose.halves]
    _mark_peaks(target, centers, sigma, encoding.TILE_HEAT, encoding.TILE_OFFSET, _NEAR_TILE)
    _mark_peaks(target, halves, sigma, encoding.HALF_HEAT, encoding.HALF_OFFSET, _NEAR_HALF)


def _fill(cells: Array, pose: Pose, value: float) -> None:
    """Set the cells that lie well inside a tile."""
    face = Pose(pose.center, pose.along - 1.5 * pose.along / abs(pose.along), pose.across * 0.7)
    corners = ((face.corners + 0.5) / STRIDE - 0.5) * 16
    cv2.fillConvexPoly(cells, corners.astype(np.int32), (value,), cv2.LINE_4, 4)


def _mark_peaks(
    target: Array, points: list[complex], sigma: float, heat: int, offset: slice, weight: int
) -> None:
    """Give each cell a heat and an offset from the nearest point. The offset counts only close to it."""
    ways = np.array(points, np.complex64)[:, None] - _GRID.ravel()
    nearest = (ways.real**2 + ways.imag**2).argmin(0)
    way = ways[nearest, np.arange(_GRID.size)].reshape(_GRID.shape)
    distance_squared = way.real**2 + way.imag**2
    holds_point = (np.abs(way.real) <= STRIDE / 2) & (np.abs(way.imag) <= STRIDE / 2)
    is_close = distance_squared < (STRIDE * 1.1) ** 2
    target[heat] = np.exp(np.maximum(distance_squared / (-2 * sigma**2), -20)) * 0.999
    target[heat][holds_point] = 1
    target[offset] = way.real / STRIDE, way.imag / STRIDE
    target[weight] = np.where(is_close, 1 / 4, 0)


def loss(maps: Tensor, target: Tensor) -> Tensor:
    """A focal loss on the two heats, and absolute errors on the rest."""
    logits = maps[:, :2]
    heat = target[:, :2]
    chance = logits.sigmoid()
    missed = -functional.logsigmoid(logits) * (1 - chance) ** 2
    # A real picture is mostly not tiles, unlike these patches, so heat far from any tile costs extra.
    is_far_from_tiles = heat.amax(1, keepdim=True) < 0.01
    cost = chance**2 * (1 - heat) ** 4 + 0.5 * chance.where(is_far_from_tiles, 0)
    false_alarm = -functional.logsigmoid(-logits) * cost * target[:, _MARKED, None]
    total = torch.where(heat == 1, missed, false_alarm).sum()
    error = (maps - target[:, : encoding.DETECTOR_CHANNELS]).abs()
    for channels, weight, share in (
        (encoding.TILE_OFFSET, _NEAR_TILE, 0.5),
        (encoding.HALF_OFFSET, _NEAR_HALF, 0.5),
        (encoding.SHAPE, _ON_FACE, 1.2),
        (encoding.AXIS, _ON_FACE, 1.0),
    ):
        total = total + share * (error[:, channels].sum(1) * target[:, weight]).sum()
    return total / (BATCH * 10)
