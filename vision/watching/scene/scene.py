"""Keeps the one picture of the bare table, and brings each frame into its pixels and its light."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import cv2
import numpy as np

from vision.reading.pose import Array, Pose
from vision.reading.pyramid import Pyramid
from vision.watching.masks import at_least, mask_of, without
from vision.watching.plane import Homography, Plane
from vision.watching.scene.shake import Anchors
from vision.watching.scene.sketch import CELL, Sketch, in_pixels
from vision.watching.scene.thresholds import SCENE


@dataclass(frozen=True)
class Scene:
    """One frame. `picture`, `bare` and `with_tiles` are small, and alike in their pixels and their light.

    `bare` is the table without people and face-up tiles. `with_tiles` has the tiles that were read on it too.

    `light` is how many times brighter the frame is than `picture`, in blue, green and red. `frame_plane` is
    the plane of the frame itself, and `plane` that of the small pictures. A scene that `is_new` cannot be
    compared with the one before.
    """

    time: float
    frame: Pyramid
    frame_plane: Plane
    plane: Plane
    light: Array
    picture: Array
    sketch: Sketch
    bare: Array
    bare_sketch: Sketch
    with_tiles: Array
    is_new: bool
    is_blurred: bool = False  # for a moment, as when the camera hunts for its focus

    @cached_property
    def cell_plane(self) -> Plane:
        """The plane of the masks."""
        return _shrunk(self.plane, CELL, self.sketch.tone.shape[:2])

    def cells(self, widths: float) -> float:
        """How many cells so many tile widths span, in the middle of the table."""
        return widths * self.cell_plane.usual_tile_pixels

    def refitted(self, fit: Homography) -> "Scene":
        """The same scene, under a better fit of the plane."""
        if fit == self.plane.fit:
            return self
        return replace(
            self, frame_plane=replace(self.frame_plane, fit=fit), plane=replace(self.plane, fit=fit)
        )


def small_picture(frame: Pyramid) -> Array:
    """The frame at the scene's size, which a JPEG can be decoded at for less. Raises PictureError."""
    return frame.level(_halvings(frame))


class SceneKeeper:
    """For frames of one shape. Shake and a change of light are undone while they are slight or brief.

    Past that a new scene begins, and the bare table is brought over to it. When the anchors are lost, the
    camera `may_be_elsewhere`. If another picture then comes to rest, it `has_moved`, and the keeper is spent.
    """

    def __init__(self, frame: Pyramid, time: float, plane: Plane) -> None:
        picture = small_picture(frame)
        self.has_moved = False  # whether the camera has come to rest somewhere else
        self._lost_at = -math.inf
        self._begin(frame, time, plane, picture, bare=picture)

    def _begin(self, frame: Pyramid, time: float, plane: Plane, picture: Array, bare: Array) -> None:
        small_plane = _shrunk(plane, 2 ** _halvings(frame), picture.shape[:2])
        self.scene = Scene(
            time=time,
            frame=frame,
            frame_plane=plane,
            plane=small_plane,
            light=np.ones(3),
            picture=picture,
            sketch=Sketch.of(picture),
            bare=bare,
            bare_sketch=Sketch.of(bare),
            with_tiles=bare,
            is_new=True,
        )
        self._steady_plane = plane
        self._anchors = Anchors(_grey(picture), None)
        self._anchors_had_failed = False
        self._sharp_at = time  # when the picture was last in focus
        self._steady_at = time  # when it last needed no shake undone
        self._learnt_at = time

    @property
    def may_be_elsewhere(self) -> bool:
        """Whether the picture has just changed all over, and by no movement that could be followed."""
        return self.scene.time - self._lost_at < SCENE.lost_for

    def refit(self, fit: Homography) -> None:
        self.scene = self.scene.refitted(fit)
        self._steady_plane = replace(self._steady_plane, fit=fit)

    def follow(self, frame: Pyramid, time: float, *, is_a_photo: bool) -> None:
        """Make the next frame the `scene`. Every photo begins a new one."""
        last = self.scene
        raw = small_picture(frame)
        grey = _grey(raw)
        shake = self._anchors.movement(grey)
        if shake is None:
            self._steady_at = time
            if self._anchors.are_lost_in(grey):
                self._lost_at = time
        frame_plane = self._steady_plane
        steady = raw
        if shake is not None:
            to_frame = _enlarging(2 ** _halvings(frame))
            frame_plane = frame_plane.of_picture(frame.shape, to_frame @ shake @ np.linalg.inv(to_frame))
            steady = _warped(raw, shake)
        light = _light(steady, last)

        was_knocked = time - self._steady_at > SCENE.longest_shake
        light_is_far_off = np.abs(np.log(light)).max() > math.log(SCENE.most_light)
        if is_a_photo or was_knocked or light_is_far_off or time < last.time:
            bare = last.bare if shake is None else _warped(last.bare, np.linalg.inv(shake))
            self._begin(frame, time, frame_plane, raw, _lit(bare, light))
            return
        picture = _lit(steady, 1 / light)
        if self._anchors.sharpness(_grey(picture)) > SCENE.least_sharpness:
            self._sharp_at = time
        self.scene = replace(
            last,
            time=time,
            frame=frame,
            frame_plane=frame_plane,
            light=light,
            picture=picture,
            sketch=Sketch.of(picture),
            is_new=False,
            is_blurred=0 < time - self._sharp_at < SCENE.longest_blur,
        )

    def learn(
        self, rest: Array, people: Array, unread: Array, tiles: Iterable[Pose], *, is_a_photo: bool
    ) -> None:
        """Take what has long been at rest for the bare table, unless it is a face-up tile.

        `rest` holds the seconds for which each cell has not moved. `people` and `unread` are masks.
        """
        scene = self.scene
        if scene.time - self._learnt_at < SCENE.learn_every and not is_a_photo:
            return
        self._learnt_at = scene.time
        unknown = people | unread
        settled = without(at_least(rest, SCENE.bare_after), unknown) | at_least(rest, SCENE.lifeless_after)
        tiles_and_shadows = mask_of((tile.grown(SCENE.around_a_face) for tile in tiles), scene.cell_plane)
        table = without(settled, tiles_and_shadows)
        bare = cv2.copyTo(scene.picture, in_pixels(table, scene.picture), scene.bare.copy())
        bare_sketch = scene.bare_sketch.patched(scene.sketch, table)
        clear_tiles = without(at_least(rest, SCENE.tile_after) & tiles_and_shadows, unknown)
        with_tiles = cv2.copyTo(scene.picture, in_pixels(table | clear_tiles, bare), scene.with_tiles.copy())
        self.scene = replace(scene, bare=bare, bare_sketch=bare_sketch, with_tiles=with_tiles)
        self._renew_the_anchors(at_least(rest, SCENE.learn_every), people)

    def _renew_the_anchors(self, at_rest: Array, people: Array) -> None:
        """Take new anchors if the old have failed twice running, and note if the camera is somewhere else.

        One failure may be a hunt for focus, which blurs and zooms.
        """
        grey = _grey(self.scene.picture)
        camera_is_steady = self._steady_at == self.scene.time
        have_failed = camera_is_steady and not self._anchors.hold_in(grey)
        if have_failed and self._anchors_had_failed:
            self._anchors = Anchors(grey, in_pixels(at_rest, grey))
            not_bare = self.scene.sketch.unlike(self.scene.bare_sketch, SCENE.faintest_detail)
            strange = without(not_bare & at_rest, people)
            is_another_picture = cv2.countNonZero(strange) > SCENE.another_picture * strange.size
            if self.may_be_elsewhere and is_another_picture:
                self.has_moved = True
            self._anchors_had_failed = False  # New anchors start with no failure.
        else:
            self._anchors_had_failed = have_failed


def _halvings(frame: Pyramid) -> int:
    return max(0, math.ceil(math.log2(max(frame.shape) / SCENE.longest_side)))


def _enlarging(times: int) -> Array:
    """The 3x3 matrix to the pixels of a picture so many times larger. They count from a pixel's middle."""
    offset = (times - 1) / 2
    return np.array([[times, 0, offset], [0, times, offset], [0, 0, 1]])


@lru_cache(8)  # A plane seldom changes, and each works out its matrices once.
def _shrunk(plane: Plane, times: int, shape: tuple[int, int]) -> Plane:
    return plane.of_picture(shape, _enlarging(times))


def _grey(picture: Array) -> Array:
    return cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)


def _warped(picture: Array, matrix: Array) -> Array:
    return cv2.warpAffine(picture, matrix[:2], picture.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)


def _light(picture: Array, last: Scene) -> Array:
    """How many times brighter the picture is than the bare table, in each colour.

    It is measured where the table last showed, since the arms of a shuffle can cover half of it.
    """
    samples = np.s_[:: SCENE.light_step, :: SCENE.light_step]
    covered = last.sketch.tone_unlike(last.bare_sketch)
    table_showed = in_pixels(covered, picture[samples]) == 0
    if table_showed.mean() < SCENE.least_table:
        table_showed[:] = True
    now, bare = (each[samples][table_showed] + np.float32(SCENE.black) for each in (picture, last.bare))
    ratios = np.sort(now / bare, axis=0)
    light = ratios[len(ratios) // 2]
    return light if np.abs(light / last.light - 1).max() > SCENE.faintest_light else last.light


def _lit(picture: Array, light: Array) -> Array:
    """The picture, so many times brighter in each colour."""
    if (light == 1).all():
        return picture
    levels = (np.arange(256)[:, None] * light).round().clip(0, 255).astype(np.uint8)
    return cv2.LUT(picture, levels[None])
