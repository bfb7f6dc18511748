"""Memory over a recorded game shown ten times running: python -m tests.benchmarks.memory FILM

FILM has its record beside it, as a .txt file. Nothing is rendered, so the peak is the product's alone.
"""

import gc
import resource
import sys
from dataclasses import replace
from pathlib import Path

import cv2

from firmware.cli.filmed import FilmedGame
from hardware.camera import open_recording
from scoring import Game, read_record

MOST_MEGABYTES = 300
MOST_GROWTH = 0.05  # of the memory in use after one showing
LONG = 10


def megabytes():
    """The memory in use now, on Linux."""
    gc.collect()
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 1e6


def verdict(figure, is_met):
    """The other benchmarks' way of printing would import the renderer, and its memory would count."""
    print("ok  " if is_met else "MISS", figure)
    return is_met


def main(video):
    cv2.setNumThreads(1)
    truth = read_record(video.with_suffix(".txt").read_bytes())
    table = FilmedGame(Game(truth.rules, truth.players, {"target": 10**9}))
    samples = []
    shown = 0
    recording = open_recording(video)
    for _ in range(LONG):
        for frame in recording:
            table.see(replace(frame, index=shown, time=shown / recording.fps))
            shown += 1
        samples.append(megabytes())
        print(f"{samples[-1]:.0f} MB after {shown} frames and {len(table.plays)} plays", flush=True)
    growth = max(samples) / samples[0] - 1
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6
    flat = verdict(f"memory grew by {growth:.1%}", growth <= MOST_GROWTH)
    return int(not (verdict(f"the peak was {peak:.0f} MB", peak < MOST_MEGABYTES) and flat))


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
