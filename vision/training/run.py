"""Renders, trains and exports both networks from one seed."""

import gc
import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated

import cv2
import torch
import typer
from rich.console import Console
from rich.progress import track

from vision.reader import MODELS
from vision.training import finder_task, judge_task, networks
from vision.training.loop import fit
from vision.training.mining import mine_shard
from vision.training.pool import SHARD, load_shard, render_shard

_SCOUTING = {"finder": 3360, "judge": 5040}  # the steps after which hard negatives are mined
_TASKS = {
    "finder": (networks.Finder, finder_task.make_batch, finder_task.loss),
    "judge": (networks.Judge, judge_task.make_batch, judge_task.loss),
}


@dataclass(frozen=True)
class _Run:
    seed: int
    shards: int
    steps: dict[str, int]
    work: Path


def _one_thread() -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    cv2.setNumThreads(1)


def _train(run: _Run, stops: dict[str, int], folder: Path, name: str) -> None:
    build, make_batch, loss = _TASKS[name]
    pool = [example for shard in range(run.shards) for example in load_shard(run.work, shard)]
    gc.freeze()  # The collector would otherwise walk the whole pool again and again.
    torch.manual_seed(run.seed)
    network, steps = build(), run.steps[name]
    checkpoint = run.work / f"{name}.pt"
    batches = partial(make_batch, pool)
    until = min(steps, stops[name])
    fit(network, batches, loss, steps=steps, until=until, seed=run.seed, checkpoint=checkpoint)
    networks.export(network, folder / f"{name}.onnx")


def train(
    seed: Annotated[int, typer.Option(min=0)] = 1,
    scenes: Annotated[int, typer.Option(min=1, help="Tables to render.")] = 36_000,
    finder_steps: Annotated[int, typer.Option(min=1)] = 18_000,
    judge_steps: Annotated[int, typer.Option(min=1)] = 30_000,
    work: Annotated[Path, typer.Option(help="For renders and checkpoints.")] = Path("build/training"),
    models: Annotated[Path, typer.Option(help="Where the two ONNX files go.")] = MODELS,
    jobs: Annotated[int, typer.Option(min=1, help="Processes, of one thread each.")] = 2,
) -> None:
    """Train the reader on renders. A run that was stopped carries on from its checkpoints."""
    folder = work / f"seed{seed}-{scenes}-{finder_steps}-{judge_steps}"
    run = _Run(seed, -(-scenes // SHARD), {"finder": finder_steps, "judge": judge_steps}, folder)
    for needed in (folder, models):
        needed.mkdir(parents=True, exist_ok=True)
    # glibc would hand each large tensor back to the kernel, which costs a third of the speed.
    os.environ.update(MALLOC_TRIM_THRESHOLD_=str(1 << 32), MALLOC_MMAP_THRESHOLD_=str(1 << 32))
    shards, console = range(run.shards), Console(stderr=True)
    with ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _one_thread) as workers:
        rendered = workers.map(partial(render_shard, folder, seed), shards)
        list(track(rendered, "Rendering", run.shards, console=console))
        list(workers.map(partial(_train, run, _SCOUTING, folder), _TASKS))
        mined = workers.map(partial(mine_shard, folder, model=folder / "finder.onnx"), shards)
        list(track(mined, "Mining", run.shards, console=console))
        list(workers.map(partial(_train, run, run.steps, models), _TASKS))
