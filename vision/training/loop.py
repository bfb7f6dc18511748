"""Gradient descent with checkpoints, so that a stopped run carries on."""

import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, cast

import numpy as np
import torch
from torch import Tensor, nn
from torch.utils.data import DataLoader, Dataset

from vision.reading.pose import Array
from vision.rendering.paint import Rng
from vision.training.muon import Muon

_CHECKPOINT_EVERY = 500
_WARM_UP = 100
# Without these instructions bfloat16 is emulated, and slower than float32.
_FAST_HALVES = torch.cpu._is_avx512_bf16_supported()


def fit(
    network: nn.Module,
    batches: Callable[[Rng], tuple[Array, Array]],
    loss: Callable[[Tensor, Tensor], Tensor],
    *,
    steps: int,
    until: int,
    seed: int,
    checkpoint: Path,
    peak_rate: float = 3e-3,
) -> None:
    """Run a schedule of `steps` as far as step `until`."""
    network.to(memory_format=torch.channels_last).train()  # type: ignore[call-overload]
    optimizers = _optimizers(network)
    parts: list[nn.Module | torch.optim.Optimizer] = [network, *optimizers]
    first = 0
    if checkpoint.exists():
        first, states = torch.load(checkpoint)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
    losses = []
    began = time.monotonic()
    steps_left = range(first, until)
    batches_left = _made_ahead(batches, seed, steps_left)
    for step, (pictures, targets) in zip(steps_left, batches_left, strict=True):
        with torch.autocast("cpu", torch.bfloat16, enabled=_FAST_HALVES):
            answers = network(pictures.permute(0, 3, 1, 2))
        error = loss(answers.float(), targets)
        network.zero_grad()
        torch.autograd.backward(error)
        nn.utils.clip_grad_norm_(network.parameters(), 3, foreach=True)
        for optimizer in optimizers:
            optimizer.param_groups[0]["lr"] = peak_rate * _share_of_peak_rate(step, steps)
            optimizer.step()
        losses.append(error.item())
        done = step + 1
        if done % _CHECKPOINT_EVERY == 0 or done == until:
            unfinished = checkpoint.with_suffix(".part")
            torch.save((done, [part.state_dict() for part in parts]), unfinished)
            unfinished.replace(checkpoint)
            progress = f"step {done}/{steps}, loss {np.mean(losses):.3f}, {time.monotonic() - began:.0f} s"
            print(f"{checkpoint.stem}: {progress}", flush=True)
            losses.clear()


def _made_ahead(
    batches: Callable[[Rng], tuple[Array, Array]], seed: int, steps: range
) -> Iterable[tuple[Tensor, Tensor]]:
    """Each step's batch, made in another process while the network learns from the one before."""

    def batch_of(step: Any) -> tuple[Tensor, Tensor]:
        pictures, targets = batches(np.random.default_rng([seed, step]))
        return torch.from_numpy(pictures), torch.from_numpy(targets)

    numbers = cast("Dataset[Any]", steps)
    # A forked process shares the pool of examples, and needs no copy of it.
    return DataLoader(
        numbers, batch_size=None, collate_fn=batch_of, num_workers=1, multiprocessing_context="fork"
    )


def _optimizers(network: nn.Module) -> list[torch.optim.Optimizer]:
    """Muon needs far fewer steps than AdamW, but is meant for the kernels of hidden layers."""
    hidden = [weight for weight in network.parameters() if _is_hidden_kernel(weight)]
    others = [weight for weight in network.parameters() if not _is_hidden_kernel(weight)]
    return [Muon(hidden), torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=0, fused=True)]


def _is_hidden_kernel(weight: Tensor) -> bool:
    return weight.ndim == 4 and min(weight.shape[:2]) >= 16


def _share_of_peak_rate(step: int, steps: int) -> float:
    """It rises during the warm-up, holds, and falls almost to nothing over the last four fifths."""
    rising = (step + 1) / _WARM_UP
    falling = (1 - step / steps) / 0.8 + 0.003
    return min(rising, 1, falling)
