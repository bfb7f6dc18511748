"""Holds a Pi camera's focus and exposure, so that a hand cannot change them, and follows the room's light."""

import math
from dataclasses import replace
from typing import Protocol

import cv2
import numpy as np

from firmware.camera.viewfinder import Framing
from hardware.camera import Metering, PiCameraSettings, Pixels
from vision.reading.pictures import decode_picture
from vision.reading.pose import Array

GLANCE_SECONDS = 1.0
REST_SECONDS = 3.0
HOLD_SECONDS = 15.0
"""The least time from one metering to the next, as each costs two restarts of the camera."""

_DRIFT = 1.25  # in pixel values, which is about two thirds of a stop
_BLACK = 5  # added to each level, so that noise in the dark is no drift
_GLANCE = (64, 36)
_STIR = 0.15  # the change in one cell of a glance that means motion


class Adjustable(Protocol):
    @property
    def settings(self) -> PiCameraSettings: ...

    @property
    def metering(self) -> Metering | None: ...

    def configure(self, settings: PiCameraSettings) -> None: ...


class Exposure:
    """For the worker's thread. The camera must begin with automatic settings."""

    def __init__(self, camera: Adjustable) -> None:
        self.camera = camera
        self._automatic = camera.settings
        self._level: float | None = None
        """The table's brightness when the exposure was locked. None while it is automatic."""
        self._glance: Array | None = None
        self._glanced_at = self._stirred_at = self._locked_at = -math.inf

    def release(self) -> None:
        """Let the camera choose everything, as for aiming."""
        self._meter(None)

    def follow(self, data: bytes | Pixels, now: float, framing: Framing) -> None:
        """Take a frame of the play area. Raises PictureError."""
        if now < self._glanced_at + GLANCE_SECONDS:
            return
        glance, before = _glance(data), self._glance
        self._glance, self._glanced_at = glance, now
        if before is None or _stirred(before, glance):
            self._stirred_at = now
        at_rest, level = now >= self._stirred_at + REST_SECONDS, float(np.median(glance))
        if self._level is None:
            if at_rest and (metering := self.camera.metering) is not None:
                self._lock(metering, framing.focus)
                self._level, self._locked_at = level, now
            else:
                self._meter(framing.focus)
        elif (
            at_rest
            and now >= self._locked_at + HOLD_SECONDS
            and not 1 / _DRIFT < level / self._level < _DRIFT
        ):
            self._meter(self.camera.settings.lens_position)
            self._glance = None

    def _meter(self, focus: float | None) -> None:
        self._level = None
        self.camera.configure(replace(self._automatic, lens_position=focus))

    def _lock(self, metering: Metering, focus: float | None) -> None:
        self.camera.configure(
            replace(
                self._automatic,
                lens_position=metering.lens_position if focus is None else focus,
                shutter_us=metering.shutter_us,
                gain=metering.gain,
                colour_gains=metering.colour_gains,
            )
        )


def _glance(data: bytes | Pixels) -> Array:
    pixels = decode_picture(data, max_pixels=50_000).pixels if isinstance(data, bytes) else data
    small = cv2.resize(pixels, _GLANCE, interpolation=cv2.INTER_AREA)
    return cv2.cvtColor(small, cv2.COLOR_BGR2GRAY).astype(np.float32) + _BLACK


def _stirred(before: Array, now: Array) -> bool:
    change = np.log(now / before)
    whole = float(np.median(change))
    return abs(whole) > _STIR / 3 or int((np.abs(change - whole) > _STIR).sum()) > 2
