"""Which cells of the scene are moving, and which have changed since they were last read."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from vision.reading.pose import Array
from vision.watching.masks import at_least, is_empty, widened, without
from vision.watching.scene import Scene
from vision.watching.scene.thresholds import SCENE


@dataclass(frozen=True)
class ChangeThresholds:
    noise: float = 2.5  # times the usual difference between two frames, which noise seldom passes
    loudest_noise: float = 4  # log levels; a larger usual difference is motion all over the picture
    around_motion: float = 0.7  # widths from a moving edge that count as moving: a hand is smooth inside
    rest: float = 0.15  # seconds without motion after which a change has come to rest: a frame at 5 a second
    tremble: float = 1.5  # times the faintest change of tone, for motion; a trembling cloth stays under it
    creeping: float = 0.7  # seconds of rest after which a difference that first shows is no change


CHANGES = ChangeThresholds()


@dataclass(frozen=True)
class Changes:
    """What moves and what has changed in one frame. `rest` holds each cell's seconds without motion.

    `changed` is what differs from how it was last read. It includes `must_read`, which is due whatever it
    looks like, and `faint`, which only a closer look shows. `faintest` is the least change of detail that is
    not noise, in log levels.
    """

    rest: Array
    changed: Array
    must_read: Array
    faint: Array
    faintest: float

    @cached_property
    def at_rest(self) -> Array:
        return at_least(self.rest, CHANGES.rest)

    @cached_property
    def moving(self) -> Array:
        return cv2.bitwise_not(self.at_rest)

    @classmethod
    def of_photo(cls, scene: Scene) -> "Changes":
        """In a photo everything is at rest, and is to be read."""
        return cls.all_to_read(scene, rest=math.inf)

    @classmethod
    def all_to_read(cls, scene: Scene, rest: float) -> "Changes":
        """Those of a scene of which nothing has been read, and which has been at rest for so many seconds."""
        everywhere = np.full(scene.cell_plane.shape, 255, np.uint8)
        return cls(
            rest=np.full(everywhere.shape, rest, np.float32),
            changed=everywhere,
            must_read=everywhere,
            faint=np.zeros_like(everywhere),
            faintest=SCENE.faintest_detail,
        )


class ChangeFinder:
    """For the frames that follow a new scene, of which nothing has been read yet."""

    def __init__(self, scene: Scene) -> None:
        self._last = scene
        self._as_read = scene.sketch
        self.changes = Changes.all_to_read(scene, rest=0)

    def follow(self, scene: Scene) -> None:
        """Make `changes` those of the next frame."""
        now = scene.sketch
        before = self._last.sketch
        faintest = SCENE.faintest_detail + CHANGES.noise * min(now.noise(before), CHANGES.loudest_noise)
        edges = widened(now.detail_unlike(before, faintest), scene.cells(CHANGES.around_motion))
        moving = cv2.bitwise_or(edges, now.tone_unlike(before, CHANGES.tremble))
        rest = self.changes.rest + np.float32(scene.time - self._last.time)
        np.putmask(rest, moving > 0, 0)
        # A tile comes and goes with a movement. What creeps is a body that sways, or the daylight.
        moved_lately = at_least(CHANGES.creeping - rest, 0)
        changed = now.unlike(self._as_read, faintest) & (moved_lately | self.changes.changed)
        must_read = self.changes.must_read
        self.changes = Changes(
            rest=rest,
            changed=changed | must_read,
            must_read=must_read,
            faint=np.zeros_like(must_read),
            faintest=faintest,
        )
        self._last = scene

    def look_closer(self, cells: Array, occupied: Array) -> None:
        """In these cells of the latest frame, a faint change counts too if a tile may have come or gone.

        `occupied` masks the known tiles, from where one can only go.
        """
        if is_empty(cells):
            return
        old = self.changes
        now = self._last.sketch
        faint = cells & now.faintly_unlike(self._as_read, old.faintest)
        if is_empty(faint):
            return
        not_bare = now.faintly_unlike(self._last.bare_sketch, old.faintest)
        has_come = without(faint & not_bare, occupied)
        has_gone = without(faint & occupied, widened(not_bare, 1))
        self.changes = replace(old, changed=old.changed | has_come | has_gone, faint=has_come)

    def take_as_read(self, cells: Array) -> None:
        """From now on these cells are compared with how they look in the latest frame."""
        if is_empty(cells):
            return
        old = self.changes
        self._as_read = self._as_read.patched(self._last.sketch, cells)
        self.changes = replace(
            old, changed=without(old.changed, cells), must_read=without(old.must_read, cells)
        )

    def read_again(self, cells: Array) -> None:
        """These cells count as changed until they are next read."""
        if is_empty(cells):
            return
        old = self.changes
        self.changes = replace(old, changed=old.changed | cells, must_read=old.must_read | cells)
