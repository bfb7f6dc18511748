"""Renders, trains and exports the networks from one seed."""

import gc
import math
import multiprocessing
import os
import shutil
import zlib
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from types import ModuleType
from typing import Annotated, NamedTuple

import cv2
import numpy as np
import torch
import typer
from rich.console import Console
from rich.progress import track

from vision.reading import encoding
from vision.reading.reader import MODELS
from vision.training import classifier_task, detector_task, networks, pool, station_task
from vision.training.loop import fit
from vision.training.mining import mine_shard
from vision.training.restoring import restore
from vision.training.trials import Trial, run_trials
from vision.training.weigher_task import fit_weigher

_RENDERERS = {"tables": pool.render_example, "stations": station_task.render_example}
_CONSOLE = Console(stderr=True)
_STARTING_RATE = 3e-3
_REFINING_RATE = 1.3e-3
_TABLES_TO_A_STATION = 3


class _Job(NamedTuple):
    """How to make one network, the module that shows and marks it, and the pool that it learns from."""

    build: Callable[[], torch.nn.Module]
    task: ModuleType
    source: str


# The longest to train comes first.
_JOBS = {
    "classifier": _Job(networks.TileClassifier, classifier_task, "tables"),
    "station": _Job(partial(networks.Mapper, encoding.STATION_CHANNELS), station_task, "stations"),
    "detector": _Job(partial(networks.Mapper, encoding.DETECTOR_CHANNELS), detector_task, "tables"),
}


@dataclass(frozen=True)
class _Stage:
    """One pass over fresh renders. It starts from the models in `start`, or from nothing."""

    seed: int
    scenes: int
    steps: dict[str, int]
    work: Path
    start: Path | None

    def shards(self, source: str) -> range:
        scenes = self.scenes / _TABLES_TO_A_STATION if source == "stations" else self.scenes
        return range(math.ceil(scenes / pool.SHARD))


def _one_thread() -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    cv2.setNumThreads(1)


def _train(stage: _Stage, name: str) -> None:
    build, task, source = _JOBS[name]
    if stage.start and not stage.steps[name]:
        shutil.copy(stage.start / f"{name}.onnx", stage.work)
        return
    examples = [
        each for shard in stage.shards(source) for each in pool.load_shard(stage.work / source, shard)
    ]
    gc.freeze()  # The collector would otherwise walk the whole pool again and again.
    torch.manual_seed(stage.seed)
    network = build()
    steps = stage.steps[name]
    if stage.start:
        restore(network, stage.start / f"{name}.onnx")
    fit(
        network,
        partial(task.make_batch, examples),
        task.loss,
        steps=steps,
        until=steps,
        seed=stage.seed,
        checkpoint=stage.work / f"{name}.pt",
        peak_rate=_REFINING_RATE if stage.start else _STARTING_RATE,
    )
    networks.export(network, stage.work / f"{name}.onnx")


def _each_shard(workers: ProcessPoolExecutor, title: str, shards: range, job: Callable[[int], None]) -> None:
    list(track(workers.map(job, shards), title, len(shards), console=_CONSOLE))


def _run(stage: _Stage, workers: ProcessPoolExecutor) -> None:
    stage.work.mkdir(parents=True, exist_ok=True)
    pools = {job.source for name, job in _JOBS.items() if stage.steps[name] or not stage.start}
    for source in sorted(pools):
        _each_shard(
            workers,
            f"Rendering {source}",
            stage.shards(source),
            partial(pool.render_shard, stage.work / source, _RENDERERS[source], stage.seed),
        )
    if stage.start and "tables" in pools:
        shards = stage.shards("tables")
        half = shards[: math.ceil(len(shards) / 2)]  # It is enough, and mining is slow.
        _each_shard(workers, "Mining", half, partial(mine_shard, stage.work / "tables", models=stage.start))
    list(workers.map(partial(_train, stage), _JOBS))


def _trials(models: Path, seed: int, photos: int, work: Path, workers: ProcessPoolExecutor) -> list[Trial]:
    """What these networks find in so many photos. It is kept under their checksum."""
    checksum = zlib.crc32(b"".join((models / f"{name}.onnx").read_bytes() for name in _JOBS))
    folder = work / f"trials-seed{seed}-{checksum:08x}"
    shards = range(math.ceil(photos / pool.SHARD))
    render_shard = partial(pool.render_shard, folder, partial(run_trials, models), seed)
    _each_shard(workers, "Reading", shards, render_shard)
    by_photo = [trials for shard in shards for trials in pool.load_shard(folder, shard)]
    return list(chain.from_iterable(by_photo))


def train(
    seed: Annotated[int, typer.Option(min=0)] = 1,
    stages: Annotated[int, typer.Option(min=0, max=99, help="Passes, each over fresh renders.")] = 3,
    start: Annotated[Path | None, typer.Option(exists=True, help="Models to carry on from.")] = None,
    scenes: Annotated[int, typer.Option(min=1, help="Tables a stage; train games add a third.")] = 16_000,
    detector_steps: Annotated[int, typer.Option(min=0)] = 6_000,
    classifier_steps: Annotated[int, typer.Option(min=0)] = 15_000,
    station_steps: Annotated[int, typer.Option(min=0)] = 3_000,
    photos: Annotated[int, typer.Option(min=1, help="Pictures to fit the weigher on.")] = 3_000,
    work: Annotated[Path, typer.Option(help="For renders and checkpoints.")] = Path("build/training"),
    models: Annotated[Path, typer.Option(help="Where the models go.")] = MODELS,
    jobs: Annotated[int, typer.Option(min=1, help="Processes, of one thread each.")] = 2,
) -> None:
    """Train the reader on renders. A run that was stopped carries on from its checkpoints.

    A network that is given no steps stays as it is in --start.
    """
    folder = work / f"seed{seed}-{scenes}-{detector_steps}-{classifier_steps}-{station_steps}"
    steps = {"detector": detector_steps, "classifier": classifier_steps, "station": station_steps}
    # glibc would hand each large tensor back to the kernel, which costs a third of the speed.
    os.environ.update(MALLOC_TRIM_THRESHOLD_=str(1 << 32), MALLOC_MMAP_THRESHOLD_=str(1 << 32))
    with ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _one_thread) as workers:
        for number in range(1, stages + 1):
            stage = _Stage(seed * 100 + number, scenes, steps, folder / f"stage{number}", start)
            _run(stage, workers)
            start = stage.work
        if start is None:
            raise typer.BadParameter("with no stage to run, give --start")
        trials = _trials(start, seed, photos, work, workers)
    _one_thread()
    finished = {f"{name}.onnx": (start / f"{name}.onnx").read_bytes() for name in _JOBS}
    weights = fit_weigher(trials, seed).weights
    models.mkdir(parents=True, exist_ok=True)
    np.savez(models / "weigher.npz", allow_pickle=False, **weights)
    for name, model in finished.items():
        (models / name).write_bytes(model)
