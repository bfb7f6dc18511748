"""Renders, trains and exports the networks from one seed."""

import gc
import multiprocessing
import os
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Annotated

import cv2
import torch
import typer
from rich.console import Console
from rich.progress import track

from vision.reading import encoding
from vision.reading.reader import MODELS
from vision.training import classifier_task, detector_task, networks, pool, station_task
from vision.training.loop import fit
from vision.training.mining import mine_shard

_SCOUTING = {"detector": 3360, "classifier": 5040}  # the steps after which hard negatives are mined
_RENDERERS = {"tables": pool.render_example, "stations": station_task.render_example}
# Each network, with its task and its pool. The longest to train comes first.
_TASKS: dict[str, tuple[Callable[[], torch.nn.Module], ModuleType, str]] = {
    "classifier": (networks.TileClassifier, classifier_task, "tables"),
    "station": (partial(networks.Mapper, encoding.STATION_CHANNELS), station_task, "stations"),
    "detector": (partial(networks.Mapper, encoding.DETECTOR_CHANNELS), detector_task, "tables"),
}


@dataclass(frozen=True)
class _Run:
    seed: int
    shards: dict[str, range]
    steps: dict[str, int]
    work: Path


def _one_thread() -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    cv2.setNumThreads(1)


def _train(run: _Run, stops: dict[str, int], folder: Path, name: str) -> None:
    build, task, source = _TASKS[name]
    examples = [each for shard in run.shards[source] for each in pool.load_shard(run.work / source, shard)]
    gc.freeze()  # The collector would otherwise walk the whole pool again and again.
    torch.manual_seed(run.seed)
    network, steps = build(), run.steps[name]
    checkpoint = run.work / f"{name}.pt"
    batches = partial(task.make_batch, examples)
    until = min(steps, stops[name])
    fit(network, batches, task.loss, steps=steps, until=until, seed=run.seed, checkpoint=checkpoint)
    networks.export(network, folder / f"{name}.onnx")


def train(
    seed: Annotated[int, typer.Option(min=0)] = 1,
    scenes: Annotated[int, typer.Option(min=1, help="Tables to render; train games add a third.")] = 36_000,
    detector_steps: Annotated[int, typer.Option(min=1)] = 20_000,
    classifier_steps: Annotated[int, typer.Option(min=1)] = 30_000,
    station_steps: Annotated[int, typer.Option(min=1)] = 6_000,
    work: Annotated[Path, typer.Option(help="For renders and checkpoints.")] = Path("build/training"),
    models: Annotated[Path, typer.Option(help="Where the ONNX files go.")] = MODELS,
    jobs: Annotated[int, typer.Option(min=1, help="Processes, of one thread each.")] = 2,
) -> None:
    """Train the reader on renders. A run that was stopped carries on from its checkpoints."""
    folder = work / f"seed{seed}-{scenes}-{detector_steps}-{classifier_steps}-{station_steps}"
    shards = {"tables": range(-(-scenes // pool.SHARD)), "stations": range(-(-scenes // (3 * pool.SHARD)))}
    run = _Run(
        seed,
        shards,
        {"detector": detector_steps, "classifier": classifier_steps, "station": station_steps},
        folder,
    )
    for needed in (folder, models):
        needed.mkdir(parents=True, exist_ok=True)
    # glibc would hand each large tensor back to the kernel, which costs a third of the speed.
    os.environ.update(MALLOC_TRIM_THRESHOLD_=str(1 << 32), MALLOC_MMAP_THRESHOLD_=str(1 << 32))
    console = Console(stderr=True)
    with ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _one_thread) as workers:

        def each_shard(title: str, source: str, job: Callable[[int], None]) -> None:
            list(track(workers.map(job, shards[source]), title, len(shards[source]), console=console))

        for source, render in _RENDERERS.items():
            each_shard(
                f"Rendering {source}", source, partial(pool.render_shard, folder / source, render, seed)
            )
        list(workers.map(partial(_train, run, _SCOUTING, folder), _SCOUTING))
        each_shard("Mining", "tables", partial(mine_shard, folder / "tables", model=folder / "detector.onnx"))
        list(workers.map(partial(_train, run, run.steps, models), _TASKS))
