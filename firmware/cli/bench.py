"""`dominoscope bench`: what reading and following cost on this computer."""

import multiprocessing
import os
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path
from statistics import mean, median
from typing import Annotated, TypeVar

import cv2
import numpy as np
import typer
from msgspec import UNSET, Struct, UnsetType, to_builtins

from firmware.cli.filmed import FilmedGame
from firmware.cli.output import JsonFlag, print_json, printable, report_error, with_progress
from hardware.system.process import peak_megabytes
from scoring import Game
from vision.reading.pictures import PictureError, decode_picture, load_picture
from vision.reading.reader import Reader
from vision.reading.results import Reading

T = TypeVar("T")

_SHAPE = (1296, 2304)  # the reference camera's
_SEED = 1
_FIRST_PLAYS = 2  # left out, since the tiles' size is still being learnt
_FRAMES_AFTER_LAST_PLAY = 3  # The table is then full, and the hands are not yet shown.


class Cost(Struct):
    """Processor time, in milliseconds and in decodings of the same picture."""

    ms: float
    decodes: float


class WatchCosts(Struct):
    """What the frames of a round cost."""

    unchanged: Cost
    play: Cost
    mean: Cost
    p99: Cost
    worst: Cost


class Figures(Struct):
    """What `bench --json` prints."""

    file: str | None
    size: tuple[int, int]
    tiles: int
    peak_mb: int
    decode_ms: float
    read: Cost
    watch: WatchCosts | UnsetType = UNSET


def bench(
    photo: Annotated[str | None, typer.Argument(metavar="[PHOTO]", help="Default: a rendered game.")] = None,
    runs: Annotated[
        int, typer.Option(metavar="N", min=1, max=1000, help="Readings, of which the median counts.")
    ] = 9,
    as_json: JsonFlag = False,
) -> None:
    """Time the reader on one thread, against the decoding of the same picture."""
    watch: WatchCosts | UnsetType = UNSET
    if photo is None:
        picture, watch = _apart(_follow_film)
    else:
        try:
            load_picture(Path(photo)).pyramid.level(0)
            picture = Path(photo).read_bytes()
        except PictureError as error:
            report_error(photo, str(error), as_json=as_json)
            raise typer.Exit(1) from None
    figures = _apart(_read, photo, picture, runs)
    figures.watch = watch
    if as_json:
        print_json(to_builtins(figures))
    else:
        print("\n".join(_lines(figures)))


def _apart(work: Callable[..., T], *arguments: object) -> T:
    """Do `work` in a process of its own, so that the memory is the reader's and not the renderer's."""
    # glibc would give each decoded picture fresh pages, which doubles the yardstick and flatters the rest.
    os.environ.update(MALLOC_MMAP_THRESHOLD_=str(1 << 25), MALLOC_TRIM_THRESHOLD_=str(1 << 27))
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as worker:
        return worker.submit(work, *arguments).result()


def _milliseconds(work: Callable[..., object], *arguments: object) -> float:
    """Processor time of every thread, which other programs disturb less than the clock's."""
    start = time.process_time()
    work(*arguments)
    return (time.process_time() - start) * 1000


def _decode(picture: bytes) -> None:
    """The yardstick, whose quickest run counts."""
    cv2.imdecode(np.frombuffer(picture, np.uint8), cv2.IMREAD_COLOR)


def _read(file: str | None, picture: bytes, runs: int) -> Figures:
    cv2.setNumThreads(1)
    reader = Reader()

    def decode_and_read() -> Reading:
        return reader.read(decode_picture(picture).pyramid)

    reading = decode_and_read()
    peak = peak_megabytes()
    decodings = []
    readings = []
    for _ in range(runs):
        decodings += [_milliseconds(_decode, picture) for _ in range(3)]
        readings.append(_milliseconds(decode_and_read))
    rows, columns = decode_picture(picture).pyramid.shape
    return Figures(
        file=file,
        size=(columns, rows),
        tiles=len(reading.tiles),
        peak_mb=round(peak),
        decode_ms=round(min(decodings), 2),
        read=_cost(median(readings), min(decodings)),
    )


def _cost(milliseconds: float, decoding: float) -> Cost:
    return Cost(ms=round(milliseconds, 1), decodes=round(milliseconds / max(decoding, 1e-3), 2))


def _follow_film() -> tuple[bytes, WatchCosts]:
    """The picture of the full table, and what the frames of a whole round cost."""
    # Imported here so that the other commands do not wait for the renderer to load.
    from firmware.simulator.disturbances import Disturbance
    from firmware.simulator.film import Film

    cv2.setNumThreads(1)
    game = Game("muggins", ["A", "B"])
    film = Film(game, _SEED, rounds=1, shape=_SHAPE, pace=2.4, disturbances=Disturbance.NONE)
    table = FilmedGame(game, film.cues)
    full_table = b""
    decodings = []
    every_frame = []
    unchanged_frames = []
    accepting_frames = []
    for frame in with_progress(film, "Following a rendered game", len(film)):
        _, encoded = cv2.imencode(".jpg", np.asarray(frame.data), [cv2.IMWRITE_JPEG_QUALITY, 90])
        jpeg = encoded.tobytes()
        plays_before = len(table.plays)
        cost = _milliseconds(table.see, replace(frame, data=jpeg))
        every_frame.append(cost)

        play_is_over = frame.index > film.plays[-1].frame + _FRAMES_AFTER_LAST_PLAY
        if plays_before < _FIRST_PLAYS or play_is_over:
            continue
        full_table = jpeg
        decodings.append(_milliseconds(_decode, jpeg))
        last_three_shots = film.shots[frame.index - 2 : frame.index + 1]
        if len(table.plays) > plays_before:
            accepting_frames.append(cost)
        elif all(shot == last_three_shots[0] for shot in last_three_shots):
            unchanged_frames.append(cost)

    decoding = min(decodings)
    return full_table, WatchCosts(
        unchanged=_cost(mean(unchanged_frames), decoding),
        play=_cost(mean(accepting_frames), decoding),
        mean=_cost(mean(every_frame), decoding),
        p99=_cost(float(np.percentile(every_frame, 99)), decoding),
        worst=_cost(max(every_frame), decoding),
    )


def _lines(figures: Figures) -> list[str]:
    costs = {
        "decode the picture": _cost(figures.decode_ms, figures.decode_ms),
        "decode and read it": figures.read,
    }
    if isinstance(figures.watch, WatchCosts):
        costs["follow an unchanged frame"] = figures.watch.unchanged
        costs["accept a play"] = figures.watch.play
        costs["a round's mean frame"] = figures.watch.mean
        costs["its 99th percentile"] = figures.watch.p99
        costs["its worst frame"] = figures.watch.worst
    name = printable(figures.file or "A rendered game")
    columns, rows = figures.size
    lines = [f"{name}: {columns}x{rows}, {figures.tiles} tiles, one thread"]
    lines += [f"  {label:<26}{cost.ms:8.1f} ms {cost.decodes:7.1f} decodes" for label, cost in costs.items()]
    lines.append(f"  {'peak memory of a reading':<26}{figures.peak_mb:8} MB")
    return lines
