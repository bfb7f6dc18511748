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

_CONSOLE = Console(stderr=True)
_STARTING_RATE = 3e-3
_REFINING_RATE = 1.3e-3
_TABLES_TO_A_STATION = 3
_RENDERERS = {"tables": pool.render_example, "stations": station_task.render_example}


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
class _Plan:
    """A run of training. It starts from the models in `start`, or from nothing."""

    seed: int
    stages: int
    scenes: int
    steps: dict[str, int]
    work: Path
    start: Path | None
    peak_rate: float

    def shards(self, source: str, stage: int) -> range:
        """Those of a pool that have been rendered by this stage."""
        scenes = self.scenes / _TABLES_TO_A_STATION if source == "stations" else self.scenes
        return range(math.ceil(scenes * stage / self.stages / pool.SHARD))

    def last_step(self, name: str, stage: int) -> int:
        return self.steps[name] * stage // self.stages

    def models_after(self, stage: int) -> Path:
        return self.work / f"stage{stage}"

    def models_before(self, stage: int) -> Path | None:
        return self.start if stage == 1 else self.models_after(stage - 1)

    def keeps(self, name: str) -> bool:
        """Whether this network stays as it is in `start`."""
        return self.start is not None and self.steps[name] == 0

    def mines_mistakes(self, stage: int) -> bool:
        """The classifier's own mistakes are worth collecting only once it makes few."""
        return self.start is not None or stage > self.stages / 2


def _one_thread() -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    cv2.setNumThreads(1)


def _train(plan: _Plan, stage: int, name: str) -> None:
    """Take one network through this stage's share of its schedule, and export it."""
    build, task, source = _JOBS[name]
    model = plan.models_after(stage) / f"{name}.onnx"
    if model.exists():
        return
    if plan.start and plan.keeps(name):
        shutil.copy(plan.start / model.name, model)
        return
    shards = [pool.load_shard(plan.work / source, shard) for shard in plan.shards(source, stage)]
    examples = list(chain.from_iterable(shards))
    gc.freeze()  # The collector would otherwise walk the whole pool again and again.
    torch.manual_seed(plan.seed)
    network = build()
    if plan.start:
        restore(network, plan.start / model.name)
    fit(
        network,
        partial(task.make_batch, examples),
        task.loss,
        steps=plan.steps[name],
        until=plan.last_step(name, stage),
        seed=plan.seed,
        checkpoint=plan.work / f"{name}.pt",
        peak_rate=plan.peak_rate,
    )
    unfinished = model.with_suffix(".part")
    networks.export(network, unfinished)
    unfinished.replace(model)


def _each_shard(workers: ProcessPoolExecutor, title: str, shards: range, job: Callable[[int], None]) -> None:
    list(track(workers.map(job, shards), title, len(shards), console=_CONSOLE))


def _run_stage(plan: _Plan, stage: int, workers: ProcessPoolExecutor) -> None:
    """Add fresh renders to the pools, collect what fools the networks so far, and train them further."""
    plan.models_after(stage).mkdir(parents=True, exist_ok=True)
    sources = {job.source for name, job in _JOBS.items() if not plan.keeps(name)}
    for source in sorted(sources):
        render_shard = partial(pool.render_shard, plan.work / source, _RENDERERS[source], plan.seed)
        _each_shard(workers, f"Rendering {source}", plan.shards(source, stage), render_shard)
    models_so_far = plan.models_before(stage)
    if models_so_far and not plan.keeps("classifier"):
        tables = plan.work / "tables"
        mine = partial(mine_shard, tables, models=models_so_far, with_mistakes=plan.mines_mistakes(stage))
        _each_shard(workers, "Mining", plan.shards("tables", stage), mine)
    list(workers.map(partial(_train, plan, stage), _JOBS))


def _checksum(models: Path) -> str:
    networks_in_turn = b"".join((models / f"{name}.onnx").read_bytes() for name in _JOBS)
    return f"{zlib.crc32(networks_in_turn):08x}"


def _trials(models: Path, seed: int, photos: int, work: Path, workers: ProcessPoolExecutor) -> list[Trial]:
    """What these networks find in so many photos. It is kept under their checksum."""
    folder = work / f"trials-seed{seed}-{_checksum(models)}"
    shards = range(math.ceil(photos / pool.SHARD))
    render_shard = partial(pool.render_shard, folder, partial(run_trials, models), seed)
    _each_shard(workers, "Reading", shards, render_shard)
    by_photo = [trials for shard in shards for trials in pool.load_shard(folder, shard)]
    return list(chain.from_iterable(by_photo))


def train(
    seed: Annotated[int, typer.Option(min=0)] = 1,
    stages: Annotated[int, typer.Option(min=0, max=99, help="Each adds fresh renders.")] = 4,
    start: Annotated[Path | None, typer.Option(exists=True, help="Models to carry on from.")] = None,
    scenes: Annotated[int, typer.Option(min=1, help="Tables; train games add a third.")] = 32_000,
    detector_steps: Annotated[int, typer.Option(min=0)] = 24_000,
    classifier_steps: Annotated[int, typer.Option(min=0)] = 60_000,
    station_steps: Annotated[int, typer.Option(min=0)] = 9_000,
    photos: Annotated[int, typer.Option(min=1, help="Pictures to fit the weigher on.")] = 6_000,
    work: Annotated[Path, typer.Option(help="For renders and checkpoints.")] = Path("build/training"),
    models: Annotated[Path, typer.Option(help="Where the models go.")] = MODELS,
    jobs: Annotated[int, typer.Option(min=1, help="Networks, or shards, at a time.")] = 2,
) -> None:
    """Train the reader on renders. A run that was stopped carries on from its checkpoints.

    A network that is given no steps stays as it is in --start.
    """
    folder = work / f"seed{seed}-{stages}-{scenes}-{detector_steps}-{classifier_steps}-{station_steps}"
    if start:
        folder = folder.with_name(f"{folder.name}-from-{_checksum(start)}")
    steps = {"detector": detector_steps, "classifier": classifier_steps, "station": station_steps}
    plan = _Plan(seed, stages, scenes, steps, folder, start, _REFINING_RATE if start else _STARTING_RATE)
    # glibc would hand each large tensor back to the kernel, which costs a third of the speed.
    os.environ.update(MALLOC_TRIM_THRESHOLD_=str(1 << 32), MALLOC_MMAP_THRESHOLD_=str(1 << 32))
    with ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _one_thread) as workers:
        trained = start
        for stage in range(1, stages + 1):
            _run_stage(plan, stage, workers)
            trained = plan.models_after(stage)
        if trained is None:
            raise typer.BadParameter("with no stage to run, give --start")
        trials = _trials(trained, seed, photos, work, workers)
    _one_thread()
    finished = {f"{name}.onnx": (trained / f"{name}.onnx").read_bytes() for name in _JOBS}
    weights = fit_weigher(trials, seed).weights
    models.mkdir(parents=True, exist_ok=True)
    np.savez(models / "weigher.npz", allow_pickle=False, **weights)
    for name, model in finished.items():
        (models / name).write_bytes(model)
