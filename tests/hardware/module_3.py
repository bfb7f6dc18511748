"""rpicam-vid over a Camera Module 3, as far as their sources say how they focus and expose.

The executable only notes its arguments. `film` works out what the real one would send, and writes it to that
process's own pipes, so a test needs no thread and no real time.
"""

import os
from contextlib import suppress
from itertools import pairwise

import cv2
import numpy as np

from hardware.camera.metering import STEADY_FRAMES
from tests.hardware.test_cameras import FakeRpicam

IDLE, SCANNING, FOCUSED, FAILED = range(4)  # AfState
DEFAULT_WINDOW = f"{1 / 4},{1 / 3},{1 / 2},{1 / 3}"  # af.cpp
MEAN_TARGET = 0.16  # y_target in imx708.json, whose normal mode puts no upper bound on highlights
BLUR = 1.1  # The sigma in pixels for each 1/metre off focus, from a 4.74 mm lens at f/1.8.
STRAY_LENS = 6.0  # A failed search leaves the lens at whichever step had most noise.


class Module3(FakeRpicam):
    """`scene` is linear light, at a distance of 1 / `sharp_at`. `gives` forces the outcome of autofocus."""

    def __init__(self, folder, scene, sharp_at):
        super().__init__(folder)
        self.scene = scene
        self.sharp_at = sharp_at
        self.gives = None
        self.does("echo $$ >ready; exec sleep 60")

    def film(self, camera, until):
        """Send one picture, and the metadata of enough frames to settle."""
        camera.poll()
        pid = until(lambda: self._started(camera))
        self.options = options = dict(pairwise(self.noted("args").split()))
        state, self.lens = self._focus(options)
        if "--shutter" in options:
            shutter = int(options["--shutter"])
            gain = float(options["--gain"])
        else:
            rows, columns = self.scene.shape[:2]  # Its metering is weighted to the centre.
            mean = self.scene[rows // 4 : -rows // 4, columns // 4 : -columns // 4].mean()
            shutter = round(1e4 * MEAN_TARGET * 2 ** float(options.get("--ev", 0)) / mean)
            gain = 1
        light = cv2.GaussianBlur(self.scene, (0, 0), 0.3 + BLUR * abs(self.lens - self.sharp_at))
        self.picture = cv2.convertScaleAbs(cv2.pow(light * (shutter * gain / 1e4), 1 / 2.2), alpha=255)
        block = (
            f"ExposureTime={shutter}\nAnalogueGain={gain:f}\nAfState={state}\nLensPosition={self.lens:f}\n\n"
        )
        sent = {options["--metadata"].rpartition("/")[2]: block.encode() * STEADY_FRAMES}
        sent["1"] = cv2.imencode(".jpg", self.picture)[1].tobytes()
        for descriptor, data in sent.items():
            pipe = os.open(f"/proc/{pid}/fd/{descriptor}", os.O_WRONLY)
            for at in range(0, len(data), 1 << 15):
                os.write(pipe, data[at : at + (1 << 15)])
                camera.poll()
            os.close(pipe)

    def _started(self, camera):
        with suppress(FileNotFoundError):
            return (pid := self.noted("ready")) == str(camera._process.pid) and pid

    def _focus(self, options):
        if "--lens-position" in options:
            return IDLE, float(options["--lens-position"])
        x, y, width, height = map(float, options.get("--autofocus-window", DEFAULT_WINDOW).split(","))
        rows, columns = self.scene.shape[:2]
        window = self.scene[
            int(y * rows) : int((y + height) * rows), int(x * columns) : int((x + width) * columns)
        ]
        edges = np.abs(np.diff(np.log(window[..., 1] + 1e-3))) > 0.5
        state = self.gives or (FOCUSED if edges.mean() > 0.03 else FAILED)  # It averages over the window.
        return state, self.sharp_at if state == FOCUSED else STRAY_LENS
