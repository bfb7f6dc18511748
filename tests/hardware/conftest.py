import time

import cv2
import numpy as np
import pytest


class FakeClock:
    def __init__(self):
        self.now = 1000.0

    def __call__(self):
        return self.now

    def advance(self, seconds):
        self.now += seconds


@pytest.fixture
def clock():
    return FakeClock()


@pytest.fixture
def until():
    """Waits for another thread or process, polling any drivers given. The limit only ends a hung test."""

    def wait(condition, *drivers):
        limit = time.monotonic() + 30
        while True:
            for driver in drivers:
                driver.poll()
            if result := condition():
                return result
            assert time.monotonic() < limit, "it never happened"
            time.sleep(0.001)

    return wait


@pytest.fixture
def film():
    """Writes a video at 5 frames a second, whose frame N has 10 * N of blue and noise in its red."""

    def write(path, codec="MJPG", frames=20):
        noise = np.random.default_rng(0)
        writer = cv2.VideoWriter(str(path), cv2.CAP_FFMPEG, cv2.VideoWriter.fourcc(*codec), 5, (64, 48))
        for index in range(frames):
            pixels = np.full((48, 64, 3), (10 * index, 100, 0), np.uint8)
            pixels[24:, :, 2] = noise.integers(0, 255, (24, 64))
            writer.write(pixels)
        writer.release()
        return path

    return write
