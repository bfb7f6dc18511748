"""The second network: what lies at a pose, and how many pips each half has."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np

from vision.reading import encoding
from vision.reading.encoding import HIDDEN, Kind
from vision.reading.pose import Array, Pose
from vision.reading.pyramid import Pyramid

# One network for each, since cv2.dnn plans its memory again for each new input shape.
_BATCHES = (8, 4, 2, 1)
_WORTH_A_SECOND_LOOK = 0.06
_DECIDED = 0.985
_TELLING_FACE = 0.9
_TELLING_VALUES = 0.95
_SAME_PLACE = 0.1  # tile widths
_DEEPEST_SHADE, _STRONGEST_LIGHT = 0.78, 1.25  # how much darker or brighter one tile of a set may look
# The second look is from the other end. The third is a little off, so that an answer that hangs on one
# pixel shows as doubt.
_TURNS_OF_LATER_LOOKS = (-1, 1.05 + 0.04j)


@dataclass(frozen=True, eq=False)
class Classification:
    """Probabilities: `kinds` by `Kind`, `values` by half and then 0 to 15 and `HIDDEN`.

    `tones` are the halves' colours between their pips, and `tints` their mean colours, pips and all.
    `depth` leads, in pixels, from the face to the back behind it: the way in which the tile's side shows.
    """

    pose: Pose
    kinds: Array
    values: Array
    divider: float
    tones: Array
    tints: Array
    depth: complex
    standing: float

    @property
    def tile(self) -> float:
        """The chance that one tile lies here, either way up."""
        return float(self.kinds[Kind.FACE] + self.kinds[Kind.BACK])

    @property
    def is_decided(self) -> bool:
        """Whether it is surely no face, or else both values are sure."""
        if self.kinds[Kind.FACE] + self.kinds[Kind.STRADDLE] < _DECIDED:
            return bool(self.kinds[Kind.FACE] < 1 - _DECIDED)
        return all(max(half[:HIDDEN]) > _DECIDED for half in self.values.tolist())

    @cached_property
    def legibility(self) -> float:
        """The chance of the likeliest values. A real tile's can be read, or at least one half's."""
        halves: list[list[float]] = self.values.tolist()
        return math.prod(max(*half[:HIDDEN], 0.15 * half[HIDDEN]) for half in halves)

    @property
    def merit(self) -> float:
        """The chance that it is a tile, and read rightly."""
        return self.tile * self.legibility

    @cached_property
    def telling(self) -> bool:
        """Whether it is a legible, lying face with a pip. Blank squares are everywhere, and prove nothing."""
        lying = self.kinds[Kind.FACE] >= _TELLING_FACE and self.standing <= 0.5
        return bool(lying and self.legibility >= _TELLING_VALUES and any(self.pips))

    @cached_property
    def pips(self) -> list[int]:
        """The likeliest answer for each half."""
        pips: list[int] = self.values.argmax(1).tolist()
        return pips

    @cached_property
    def plain(self) -> bool:
        """Whether it has neither pip nor divider: a back, or the double blank of a set without dividers."""
        blank = not any(self.pips) and self.divider < 0.5
        return blank or bool(self.kinds[Kind.BACK] > self.kinds[Kind.FACE])

    def turned(self) -> "Classification":
        return replace(
            self,
            pose=self.pose.turned(),
            values=self.values[::-1],
            tones=self.tones[::-1],
            tints=self.tints[::-1],
        )


class TileClassifier:
    def __init__(self, model: Path) -> None:
        self._nets = {size: cv2.dnn.readNetFromONNX(np.fromfile(model, np.uint8)) for size in _BATCHES}

    def examine(
        self, pyramid: Pyramid, poses: Sequence[Pose], earlier: Sequence[Classification] = ()
    ) -> list[Classification]:
        """Settle on each pose and look again, from the other end, until the answer is decided.

        An undecided look that settles where an `earlier` candidate lies is dropped.
        """
        looks_at_each = []
        unsettled = []
        for first_look, guess in zip(self.glance(pyramid, poses), poses, strict=True):
            looks = [first_look]
            if _one_look_does(first_look, guess):
                looks_at_each.append(looks)
            elif not any(first_look.pose.same_place(old.pose, _SAME_PLACE) for old in earlier):
                looks_at_each.append(looks)
                unsettled.append(looks)

        for turn in _TURNS_OF_LATER_LOOKS:
            latest = [looks[-1].pose for looks in unsettled]
            turned = [Pose(pose.center, pose.along * turn, pose.across * turn) for pose in latest]
            is_from_other_end = turn.real < 0
            for looks, look in zip(unsettled, self.glance(pyramid, turned), strict=True):
                looks.append(look.turned() if is_from_other_end else look)
            unsettled = [looks for looks in unsettled if not _is_settled(looks)]
        # A first look was taken at a guess, so later ones replace it.
        return [_pooled(looks[1:] or looks) for looks in looks_at_each]

    def glance(self, pyramid: Pyramid, poses: Sequence[Pose]) -> list[Classification]:
        """One look at each pose."""
        looks: list[Classification] = []
        while len(looks) < len(poses):
            waiting = poses[len(looks) :]
            size = next(size for size in _BATCHES if size <= len(waiting))
            batch = waiting[:size]
            crops = np.stack([pyramid.crop(pose) for pose in batch])
            channels_first = encoding.classifier_input(crops).transpose(0, 3, 1, 2)
            net = self._nets[size]
            net.setInput(np.ascontiguousarray(channels_first))
            looks += _decoded(batch, net.forward(), crops)
        return looks


def tones(crops: Array) -> Array:
    """The median colour of each half of each crop, which is the tile's own between its pips."""
    face = crops[:, 10:31:3, 9:57:3]  # 7 rows of 16 samples
    halves = face.reshape(len(crops), 7, 2, 8, 3).swapaxes(1, 2)
    return median_colour(halves.reshape(len(crops), 2, 7 * 8, 3))


def _tints(crop: Array) -> Array:
    halves = (crop[10:30, 10:30], crop[10:30, 34:54])
    return np.array([cv2.mean(half)[:3] for half in halves])


def median_colour(samples: Array) -> Array:
    """Over the axis before the channels. numpy sorts rows of 32-bit numbers four times as fast as bytes."""
    rows = samples.swapaxes(-1, -2).astype(np.int32, order="C")
    rows.sort()
    return rows[..., rows.shape[-1] // 2].astype(float)


def tone_gaps(colours: Array, tones: Array) -> Array:
    """How far each colour is from each tone, give or take some shade. Under 1, they are the same."""
    ours = colours.reshape(-1, 3).T.astype(np.float32, order="C")
    theirs = tones.reshape(-1, 3).T.astype(np.float32, order="C")
    brightness_ratio = (ours.sum(0)[:, None] + 20) / (theirs.sum(0) + 20)
    shade = np.minimum(np.maximum(brightness_ratio, _DEEPEST_SHADE), _STRONGEST_LIGHT)
    blue, green, red = np.abs(ours[:, :, None] - theirs[:, None] * shade)
    widest_gap = np.maximum(np.maximum(blue, green), red)
    return np.asarray(widest_gap / colour_tolerance(theirs.max(0)))


def colour_tolerance(brightness: Array) -> Array:
    """By how many levels two views of one colour may differ."""
    return 10 + 0.08 * brightness


def like_tones(colours: Array, tones: Array) -> Array:
    """Whether each colour, by row, is like each tone, by column."""
    return tone_gaps(colours, tones) < 1


def same_tone(colours: Array, tones: Array) -> bool:
    """Whether all the colours are like one of the tones."""
    return bool(like_tones(colours, tones).all(0).any())


def softmax(logits: Array) -> Array:
    odds = np.exp(logits - logits.max(-1, keepdims=True))
    chances: Array = odds / odds.sum(-1, keepdims=True)
    return chances


def sigmoid(logits: Array) -> Array:
    chances: Array = 1 / (1 + np.exp(-logits.clip(-20, 20)))
    return chances


def _decoded(poses: Sequence[Pose], answers: Array, crops: Array) -> Iterator[Classification]:
    """What the network's row of answers says of each pose."""
    kinds = softmax(answers[:, encoding.KIND])
    values = softmax(answers[:, encoding.PIPS].reshape(len(poses), -1, 2).swapaxes(1, 2))
    dividers = sigmoid(answers[:, encoding.DIVIDER]).tolist()
    standings = sigmoid(answers[:, encoding.STANDING]).tolist()
    colours = tones(crops)
    for index, pose in enumerate(poses):
        is_one_tile = kinds[index, Kind.STRADDLE] < 0.7  # The nudge is trained on single tiles only.
        yield Classification(
            pose=encoding.decode_nudge(pose, answers[index, encoding.NUDGE]) if is_one_tile else pose,
            kinds=kinds[index],
            values=values[index],
            divider=dividers[index],
            tones=colours[index],
            tints=_tints(crops[index]),
            depth=pose.at(*answers[index, encoding.DEPTH].tolist()) - pose.center,
            standing=standings[index],
        )


def _one_look_does(look: Classification, guess: Pose) -> bool:
    """Whether it is plainly no face, or a clear face that lies where it was guessed to."""
    face = float(look.kinds[Kind.FACE])
    is_no_face = face < _WORTH_A_SECOND_LOOK or look.kinds[Kind.STRADDLE] > 0.85
    if is_no_face:
        return True
    return face > 0.8 and look.is_decided and look.pose.same_place(guess, 0.24)


def _is_settled(looks: list[Classification]) -> bool:
    """Whether the last two looks both find no face, or agree on what they find."""
    before, last = looks[-2:]
    face_before = float(before.kinds[Kind.FACE])
    face_now = float(last.kinds[Kind.FACE])
    if max(face_before, face_now) < 0.3:
        return True
    is_steady = abs(face_before - face_now) < 0.08 and last.legibility > 0.97
    return (is_steady or last.is_decided) and _agree(last, before)


def _agree(one: Classification, other: Classification) -> bool:
    if one.kinds.argmax() != other.kinds.argmax():
        return False
    return one.kinds.argmax() != Kind.FACE or one.pips == other.pips


def _pooled(looks: list[Classification]) -> Classification:
    """The mean of several looks, at the pose of the last."""
    if len(looks) == 1:
        return looks[0]
    return replace(
        looks[-1],
        kinds=np.mean([look.kinds for look in looks], axis=0),
        values=np.mean([look.values for look in looks], axis=0),
        divider=sum(look.divider for look in looks) / len(looks),
        depth=sum(look.depth for look in looks) / len(looks),
        standing=sum(look.standing for look in looks) / len(looks),
    )
