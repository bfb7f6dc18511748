"""What the hand network is shown, and how it is marked.

An example is one gathering. Each time it is used, one of its moments is laid on a fresh cloth, in fresh
light, beside a picture of the bare table that is as stale and as badly lit as a real one may be.
"""

import zlib
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from vision.reading.pose import Array
from vision.rendering import gatherings, paint
from vision.rendering.gatherings import ArmTruth, Layer, random_gathering
from vision.rendering.paint import Rng, log_uniform, pick
from vision.rendering.surfaces import random_surface
from vision.watching.hands import encoding
from vision.watching.masks import at_least

BATCH = 24
_SHAPES = ((96, 160), (160, 96), (112, 144))
_SHARES_OF_SHAPES = (6, 2, 2)
_OVERSIZE = 2  # People are drawn this many times larger than a thumbnail, and shrunk.
_OVERHEAD = 15  # degrees of tilt, under which a picture may as well be upside down
_FURTHEST_BODY = 130  # pixels; one beside the camera would be seen almost infinitely far away
_SHARE_THAT_SHOWS_A_HAND = 0.3  # A hand of which less is in view is only partly asked for.
_WEIGHT_ALONG_THE_ARM = 0.7  # A seat is told by the arm's line more than by its length.

# A target has the network's channels, but for the doubt, and then how much each cell's offsets count.
_TIP_WEIGHT = encoding.SEAT_DOUBT
_SEAT_WEIGHT = _TIP_WEIGHT + 1


class Moment(NamedTuple):
    """A layer at a thumbnail's size, compressed, so that tens of thousands fit in memory."""

    colours_and_cover: bytes
    light_and_marks: bytes
    arms: list[ArmTruth]


@dataclass(frozen=True)
class Example:
    tilt: float
    table: Array
    cloth: Array
    empty: Moment
    moments: list[Moment]


Pool = dict[tuple[int, ...], list[Example]]
"""Examples by their shape, as one batch has one shape."""


def render_example(seed: int, index: int) -> Example:
    rng = np.random.default_rng([seed, index, 2])
    rows, columns = pick(rng, _SHAPES, _SHARES_OF_SHAPES)
    large = rows * _OVERSIZE, columns * _OVERSIZE
    gathering = random_gathering(rng, large)
    cloth = random_surface(rng, large, log_uniform(rng, 4, 24), paint.skin(rng))
    moments = [_pack(layer) for layer in gathering.moments]
    return Example(gathering.tilt, _shrunk(gathering.table), _shrunk(cloth), _pack(gathering.empty), moments)


def by_shape(examples: list[Example]) -> Pool:
    pool: Pool = {}
    for example in examples:
        pool.setdefault(example.table.shape, []).append(example)
    return pool


def _shrunk(picture: Array) -> Array:
    return cv2.resize(picture, None, fx=1 / _OVERSIZE, fy=1 / _OVERSIZE, interpolation=cv2.INTER_AREA)


def _shrunk_arm(arm: ArmTruth) -> ArmTruth:
    return ArmTruth(arm.mark, arm.tip / _OVERSIZE, arm.seat / _OVERSIZE, arm.hand_area / _OVERSIZE**2)


def _pack(layer: Layer) -> Moment:
    cover = at_least(layer.marks, gatherings.THING)
    colours_and_cover = _shrunk(np.dstack([layer.colours, cover]))
    light_and_marks = np.vstack([_shrunk(layer.light), layer.marks[::_OVERSIZE, ::_OVERSIZE]])
    arms = [_shrunk_arm(arm) for arm in layer.arms]
    return Moment(zlib.compress(colours_and_cover.tobytes()), zlib.compress(light_and_marks.tobytes()), arms)


# Pictures


def make_batch(pool: Pool, rng: Rng) -> tuple[Array, Array]:
    examples = pick(rng, list(pool.values()), [len(each) for each in pool.values()])
    cv2.setRNGSeed(int(rng.integers(1 << 31)))
    samples = [sample(examples, rng) for _ in range(BATCH)]
    inputs = [encoding.network_input(frame, bare) for frame, bare, _ in samples]
    return np.stack(inputs), np.stack([target for _, _, target in samples])


def sample(examples: list[Example], rng: Rng) -> tuple[Array, Array, Array]:
    """A thumbnail of a frame, one of its bare table, and the maps that the network should answer with."""
    example = examples[rng.integers(len(examples))]
    now, earlier = (example.moments[index] for index in rng.permutation(len(example.moments))[:2])
    ground = _ground(example, examples, rng)
    if rng.random() < 0.1:
        ground = _camouflaging(ground, now, rng)
    shadow = rng.uniform(0.05, 0.7)
    frame, marks = _laid_on(ground, now, shadow, rng)
    bare = _stale_table(ground, example.empty, earlier, shadow, rng)
    frame, bare = _photographed(frame, bare, rng)
    arms = now.arms
    rows, columns = marks.shape
    if rng.random() < 0.5:
        frame, bare, marks = (cv2.flip(each, 1) for each in (frame, bare, marks))
        arms = [_mirrored(arm, -1, columns - 1) for arm in arms]
    if rng.random() < (0.5 if example.tilt < _OVERHEAD else 0.02):
        frame, bare, marks = (cv2.flip(each, 0) for each in (frame, bare, marks))
        arms = [_mirrored(arm, 1, 1j * (rows - 1)) for arm in arms]
    return frame, bare, _target(marks, arms)


def _mirrored(arm: ArmTruth, sign: int, shift: complex) -> ArmTruth:
    return arm._replace(tip=sign * arm.tip.conjugate() + shift, seat=sign * arm.seat.conjugate() + shift)


def _tinted(picture: Array, gains: Array) -> Array:
    return cv2.transform(picture, np.diag(gains))


def _ground(example: Example, examples: list[Example], rng: Rng) -> Array:
    """The example's table and floor, with the cloths of any two others."""
    cloth, floor = (examples[index].cloth for index in rng.integers(len(examples), size=2))
    if rng.random() < 0.25:  # Felt and stained wood are purer in colour than most cloths.
        cloth = _tinted(cloth, rng.permutation([1, rng.uniform(0, 0.7), rng.uniform(0, 0.3)]))
    floor = _tinted(floor, np.full(3, log_uniform(rng, 0.15, 1)))
    return cv2.copyTo(cloth, at_least(example.table, 128), floor)


def _camouflaging(ground: Array, moment: Moment, rng: Rng) -> Array:
    """The ground in nearly the colour of something on it, which is mostly a sleeve or a shirt."""
    layer = np.frombuffer(zlib.decompress(moment.colours_and_cover), np.uint8).reshape(-1, 4)
    colours = layer[layer[:, 3] == 255, :3]
    if not len(colours):
        return ground
    colour = colours[rng.integers(len(colours))] * np.exp(rng.normal(0, 0.12))
    return _tinted(ground, np.minimum(colour / (np.array(cv2.mean(ground)[:3]) + 1), 4))


def _laid_on(ground: Array, moment: Moment, shadow: float, rng: Rng) -> tuple[Array, Array]:
    """The picture of a moment on this ground, and its marks. A `shadow` takes that share of the light."""
    shape = ground.shape[:2]
    layer: Array = np.frombuffer(zlib.decompress(moment.colours_and_cover), np.uint8).reshape(*shape, 4)
    light, marks = np.frombuffer(zlib.decompress(moment.light_and_marks), np.uint8).reshape(2, *shape)
    if rng.random() < 0.25:  # Hands move while the shutter is open.
        layer = cv2.blur(layer, rng.choice((1, 3, 5), 2, p=(0.5, 0.4, 0.1)).tolist())
    colours = cv2.cvtColor(layer, cv2.COLOR_BGRA2BGR)
    if rng.random() < 0.4:  # People shade themselves and each other.
        colours = _dimmed(colours, _shade(light, shadow * rng.uniform(0.3, 1)))
    uncovered = cv2.multiply(_shade(light, shadow), 255 - layer[..., 3], scale=1 / 255)
    return cv2.add(_dimmed(ground, uncovered), colours), marks


def _shade(light: Array, shadow: float) -> Array:
    return cv2.convertScaleAbs(light, alpha=shadow, beta=255 * (1 - shadow))


def _dimmed(picture: Array, light: Array) -> Array:
    return cv2.multiply(picture, cv2.cvtColor(light, cv2.COLOR_GRAY2BGR), scale=1 / 255)


def _stale_table(ground: Array, empty: Moment, earlier: Moment, shadow: float, rng: Rng) -> Array:
    """The bare table as a watcher may have it: with all, parts or nothing of the people who were there."""
    kind = pick(rng, ("clean", "peopled", "patched"), (3, 3, 4))
    if kind == "peopled":
        return _laid_on(ground, earlier, shadow, rng)[0]
    clean = ground if rng.random() < 0.5 else _laid_on(ground, empty, shadow, rng)[0]
    if kind == "clean":
        return clean
    patches = paint.noise(rng, ground.shape[:2], log_uniform(rng, 6, 50)) * log_uniform(rng, 0.3, 10)
    share = np.clip(patches + 0.5, 0, 1)
    return cv2.blendLinear(_laid_on(ground, earlier, shadow, rng)[0], clean, share, 1 - share)


def _photographed(frame: Array, bare: Array, rng: Rng) -> tuple[Array, Array]:
    """Both through one camera, whose exposure, aim and focus have drifted between the two."""
    shape = frame.shape[:2]
    exposure = log_uniform(rng, 0.5, 1.6) * np.exp(rng.normal(0, 0.1, 3))
    drift = pick(rng, (0.02, 0.08, 0.25), (5, 3, 1))
    frame = _tinted(frame, exposure)
    bare = _tinted(bare, exposure * np.exp(rng.normal(0, drift) + rng.normal(0, drift / 4, 3)))
    if rng.random() < 0.3:
        unevenness = np.abs(paint.noise(rng, shape, log_uniform(rng, 15, 90))) * log_uniform(rng, 0.03, 0.3)
        light = paint.to_bytes(1 - unevenness)
        if rng.random() < 0.5:
            frame = _dimmed(frame, light)
        else:
            bare = _dimmed(bare, light)
    if rng.random() < 0.3:
        middle = (np.array(shape[::-1]) - 1) / 2 + rng.normal(0, 0.5, 2)
        bare = cv2.getRectSubPix(bare, shape[::-1], middle.tolist())
    if rng.random() < 0.4:
        softness = rng.uniform(0.4, 0.8)
        frame, bare = (cv2.GaussianBlur(each, (3, 3), softness) for each in (frame, bare))
    if rng.random() < 0.4:
        grain = np.empty((shape[0], shape[1] * 3), np.int16)
        cv2.randn(grain, np.zeros(1), np.full(1, log_uniform(rng, 0.7, 4)))
        frame = cv2.add(frame, grain.reshape(frame.shape), dtype=cv2.CV_8U)
    return frame, bare


# Marking


def _target(marks: Array, arms: list[ArmTruth]) -> Array:
    rows, columns = (side // encoding.MAP_CELL for side in marks.shape)
    target = np.zeros((_SEAT_WEIGHT + 1, rows, columns), np.float32)
    people = (marks >= gatherings.BODY).astype(np.float32)
    halved = cv2.resize(people, (2 * columns, 2 * rows), interpolation=cv2.INTER_AREA)
    target[encoding.PERSON] = encoding.to_quarters(halved)
    cells = encoding.cell_middles(*np.indices((rows, columns)))
    cell_marks = marks[
        encoding.MAP_CELL // 2 :: encoding.MAP_CELL, encoding.MAP_CELL // 2 :: encoding.MAP_CELL
    ]
    areas = np.bincount(marks.ravel(), minlength=256)
    tips = cells.copy()
    seats = cells.copy()
    for arm in arms:
        if not areas[arm.mark]:
            continue
        heat = _heat(marks, arm, cells)
        is_hand = heat > np.maximum(target[encoding.HAND], 0.1)
        # The whole arm is asked for its owner, which teaches the network to follow it.
        is_arm = (cell_marks >= arm.mark) & (cell_marks < arm.mark + gatherings.MARKS_OF_AN_ARM)
        is_arm &= target[_TIP_WEIGHT] == 0
        is_asked = is_hand | is_arm
        tips[is_asked] = arm.tip
        seats[is_asked] = _within_sight(arm.seat, arm.tip)
        target[_SEAT_WEIGHT, is_arm] = 0.08
        target[_TIP_WEIGHT, is_hand] = target[_SEAT_WEIGHT, is_hand] = heat[is_hand]
        target[encoding.HAND] = np.maximum(target[encoding.HAND], heat)
    target[encoding.TO_TIP] = _as_maps((tips - cells) / encoding.TIP_UNIT)
    target[encoding.TO_SEAT] = _as_maps((seats - cells) / encoding.SEAT_UNIT)
    return target


def _within_sight(point: complex, tip: complex) -> complex:
    span = point - tip
    return tip + span * min(1, _FURTHEST_BODY / abs(span))


def _as_maps(offsets: Array) -> tuple[Array, Array]:
    return offsets.real, offsets.imag


def _heat(marks: Array, arm: ArmTruth, cells: Array) -> Array:
    """A hill on the middle of what shows of the hand, as wide as the hand is."""
    moments = cv2.moments((marks == arm.mark).view(np.uint8), binaryImage=True)
    area = moments["m00"]
    middle = complex(moments["m10"], moments["m01"]) / area
    spread = max(0.8 * encoding.MAP_CELL, 0.3 * area**0.5)
    hill = np.exp(-0.5 * (np.abs(cells - middle) / spread) ** 2)
    height = min(1, area / arm.hand_area / _SHARE_THAT_SHOWS_A_HAND)
    return np.asarray(hill / hill.max() * height)


def loss(maps: Tensor, target: Tensor) -> Tensor:
    hand = functional.binary_cross_entropy_with_logits(maps[:, encoding.HAND], target[:, encoding.HAND])
    person = functional.binary_cross_entropy_with_logits(maps[:, encoding.PERSON], target[:, encoding.PERSON])
    tip_errors = (maps[:, encoding.TO_TIP] - target[:, encoding.TO_TIP]).abs().sum(1)
    tip = _weighted_mean(tip_errors, target[:, _TIP_WEIGHT])
    return 40 * hand + 8 * person + tip + 2 * _seat_loss(maps, target)


def _seat_loss(maps: Tensor, target: Tensor) -> Tensor:
    """The likelihood of a Laplace distribution, so that the network learns to say how far off it may be."""
    way = functional.normalize(target[:, encoding.TO_SEAT], dim=1)
    miss = maps[:, encoding.TO_SEAT] - target[:, encoding.TO_SEAT]
    along = (miss * way).sum(1)
    across = miss[:, 0] * way[:, 1] - miss[:, 1] * way[:, 0]
    errors = torch.sqrt((along * _WEIGHT_ALONG_THE_ARM) ** 2 + across**2 + 1e-4)
    doubt = maps[:, encoding.SEAT_DOUBT].clamp(-3, 2)
    return _weighted_mean(errors * torch.exp(-doubt) + doubt, target[:, _SEAT_WEIGHT])


def _weighted_mean(values: Tensor, weights: Tensor) -> Tensor:
    return (values * weights).sum() / (weights.sum() + 1)
