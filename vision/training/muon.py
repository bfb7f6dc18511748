"""The Muon optimizer. PyTorch's own needs bfloat16, which most processors emulate 20 times slower."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

_MOMENTUM = 0.95
_DECAY = 0.05
_QUINTIC = (3.4445, -4.7750, 2.0315)  # drives every singular value to about 1 within five rounds


class Muon(torch.optim.Optimizer):
    """Momentum, with each kernel's update made orthogonal and then as large as AdamW's would be."""

    def __init__(self, kernels: Sequence[nn.Parameter]) -> None:
        super().__init__(kernels, {"lr": 0.0})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        for kernel in group["params"]:
            mean = self.state[kernel].setdefault("mean", torch.zeros_like(kernel))
            mean.lerp_(kernel.grad, 1 - _MOMENTUM)
            update = orthogonal(kernel.grad.lerp(mean, _MOMENTUM).flatten(1))
            kernel.mul_(1 - group["lr"] * _DECAY)
            kernel.sub_(update.reshape(kernel.shape), alpha=group["lr"] * 0.2 * max(update.shape) ** 0.5)


def orthogonal(matrix: Tensor) -> Tensor:
    """Roughly the nearest orthogonal matrix, by Newton-Schulz iteration.

    A kernel is far wider than it is tall, so the rounds work on its small Gram matrix.
    """
    if len(matrix) > matrix.shape[1]:
        return orthogonal(matrix.T).T
    first, third, fifth = _QUINTIC
    matrix = matrix / (matrix.square().sum().sqrt() + 1e-7)
    gram = matrix @ matrix.T
    identity = torch.eye(len(matrix))
    all_rounds = identity
    for _ in range(5):
        this_round = first * identity + third * gram + fifth * gram @ gram
        all_rounds = this_round @ all_rounds
        gram = this_round @ gram @ this_round
    return all_rounds @ matrix
