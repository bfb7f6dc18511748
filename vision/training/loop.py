"""Gradient descent with checkpoints, so that a stopped run carries on."""

import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from vision.pose import Array
from vision.rendering.paint import Rng

_CHECKPOINT_EVERY = 500
_PEAK_RATE = 4e-3


def fit(
    network: nn.Module,
    batches: Callable[[Rng], tuple[Array, Array]],
    loss: Callable[[Tensor, Tensor], Tensor],
    *,
    steps: int,
    until: int,
    seed: int,
    checkpoint: Path,
) -> None:
    """Run a schedule of `steps` as far as step `until`."""
    network.to(memory_format=torch.channels_last).train()  # type: ignore[call-overload]
    groups = [
        {"params": [p for p in network.parameters() if p.ndim > 1], "weight_decay": 0.04},
        {"params": [p for p in network.parameters() if p.ndim == 1], "weight_decay": 0.0},
    ]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
    first = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        network.load_state_dict(saved["network"])
        optimizer.load_state_dict(saved["optimizer"])
        first = saved["step"]
    # Without these instructions bfloat16 is emulated, and slower than float32.
    fast_halves = torch.cpu._is_avx512_bf16_supported()
    losses, began = [], time.monotonic()
    for step in range(first, until):
        for group in optimizer.param_groups:
            group["lr"] = _PEAK_RATE * min((step + 1) / 200, 1, (1 - step / steps) / 0.7 + 0.003)
        pictures, targets = batches(np.random.default_rng([seed, step]))
        with torch.autocast("cpu", torch.bfloat16, enabled=fast_halves):
            answers = network(torch.from_numpy(pictures).permute(0, 3, 1, 2))
        error = loss(answers.float(), torch.from_numpy(targets))
        optimizer.zero_grad()
        torch.autograd.backward(error)
        nn.utils.clip_grad_norm_(network.parameters(), 3, foreach=True)
        optimizer.step()
        losses.append(error.item())
        if (step + 1) % _CHECKPOINT_EVERY == 0 or step + 1 == until:
            state = {"network": network.state_dict(), "optimizer": optimizer.state_dict(), "step": step + 1}
            torch.save(state, checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)
            elapsed = time.monotonic() - began
            print(
                f"{checkpoint.stem}: step {step + 1}/{steps}, loss {np.mean(losses):.3f}, {elapsed:.0f} s",
                flush=True,
            )
            losses.clear()
