"""Optimisers, and learning-rate schedules as functions of the elapsed fraction of the budget."""

from __future__ import annotations

import itertools
import math
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.optim.adadelta import adadelta
from torch.optim.adam import adam

from ..networks.interface import OptimizerConfig, SegmentationNetwork

_WARM_UP_FRACTION = 0.02
_RESTART_FRACTIONS = (0, 1 / 7, 3 / 7, 1)  # each period twice the last (Loshchilov and Hutter 2017)


def compute_learning_rate_factor(schedule: str, budget_fraction: float) -> float:
    budget_fraction = min(budget_fraction, 1.0)
    if schedule == "warm-restarts":
        start, end = next(period for period in itertools.pairwise(_RESTART_FRACTIONS) if budget_fraction <= period[1])
        factor = _compute_cosine_decay((budget_fraction - start) / (end - start))
    else:
        factor = {
            "cosine": _compute_cosine_decay(budget_fraction),
            "steps": 0.5 ** int(6 * budget_fraction),
            "constant": 1.0,
        }[schedule]
    return factor * min(0.1 + budget_fraction / _WARM_UP_FRACTION, 1.0)


def _compute_cosine_decay(fraction: float) -> float:
    return 0.005 + 0.995 * (1 + math.cos(math.pi * fraction)) / 2


class Optimizer(ABC):
    """The part of `torch.optim.Optimizer` that training uses, for one group of parameters.

    torch's class imports `torch._dynamo` and so triton, which prints nanobind leak warnings at exit on Python 3.15.
    The update functions of `torch.optim` import neither.
    """

    def __init__(self, parameters: Sequence[Tensor], learning_rate: float, weight_decay: float = 0.0) -> None:
        self.param_groups = [{"lr": learning_rate, "weight_decay": weight_decay}]
        self.state: defaultdict[int, dict[str, Tensor]] = defaultdict(dict)  # by parameter index
        self._parameters = list(parameters)

    @torch.no_grad()
    def step(self) -> None:
        gradients = {index: tensor.grad for index, tensor in enumerate(self._parameters) if tensor.grad is not None}
        if gradients:
            parameters = [self._parameters[index] for index in gradients]
            self._update(parameters, list(gradients.values()), list(gradients), **self.param_groups[0])

    def load_state(self, index: int, name: str, value: Tensor) -> None:
        """Step counts stay on the CPU, where torch's update functions read them."""
        self.state[index][name] = value if name == "step" else value.to(self._parameters[index].device)

    def _get_buffers(self, name: str, indices: list[int]) -> list[Tensor]:
        """Return the state tensor `name` of each parameter in `indices`, initialised to zero."""
        for index in indices:
            if name not in self.state[index]:
                self.state[index][name] = (
                    torch.zeros(()) if name == "step" else torch.zeros_like(self._parameters[index])
                )
        return [self.state[index][name] for index in indices]

    @abstractmethod
    def _update(self, parameters: list[Tensor], gradients: list[Tensor], indices: list[int], **group: Any) -> None: ...


class Adam(Optimizer):
    def _update(self, parameters: list[Tensor], gradients: list[Tensor], indices: list[int], **group: Any) -> None:
        means, squares, steps = (self._get_buffers(name, indices) for name in ("exp_avg", "exp_avg_sq", "step"))
        options = {"beta1": 0.9, "beta2": 0.999, "eps": 1e-8, "amsgrad": False, "maximize": False, **group}
        adam(parameters, gradients, means, squares, [], steps, foreach=not parameters[0].is_mps, **options)


class Adadelta(Optimizer):
    def _update(self, parameters: list[Tensor], gradients: list[Tensor], indices: list[int], **group: Any) -> None:
        squares, deltas, steps = (self._get_buffers(name, indices) for name in ("square_avg", "acc_delta", "step"))
        adadelta(parameters, gradients, squares, deltas, steps, rho=0.9, eps=1e-6, maximize=False, **group)


class Muon(Optimizer):
    """Momentum, orthogonalised by Newton-Schulz steps (Jordan et al. 2024), scaled to AdamW's step size.

    `torch.optim.Muon` always computes in bfloat16, which is very slow on a CPU without instructions for it.
    """

    def _update(self, parameters: list[Tensor], gradients: list[Tensor], indices: list[int], **group: Any) -> None:
        """Matrices of one shape are orthogonalised together, since an accelerator's time goes into kernel launches."""
        updates_by_shape = defaultdict(list)
        for matrix, gradient, momentum in zip(
            parameters, gradients, self._get_buffers("momentum", indices), strict=True
        ):
            updates_by_shape[matrix.shape].append((matrix, gradient.lerp(momentum.lerp_(gradient, 0.05), 0.95)))
        for shape, updates in updates_by_shape.items():
            directions = torch.stack([direction for _, direction in updates]).flatten(2)
            steps = _orthogonalise(directions).float() * (-0.2 * max(directions.shape[1:]) ** 0.5 * group["lr"])
            for (matrix, _), step in zip(updates, steps.reshape(-1, *shape), strict=True):
                torch.add(step, matrix, alpha=1 - group["lr"] * group["weight_decay"], out=matrix)


def _orthogonalise(matrices: Tensor) -> Tensor:
    if matrices.shape[1] > matrices.shape[2]:
        return _orthogonalise(matrices.mT).mT
    matrices = matrices / (torch.linalg.matrix_norm(matrices, keepdim=True) + 1e-12)
    for _ in range(5):
        gram = torch.bmm(matrices, matrices.mT)
        polynomial = torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315)
        matrices = torch.baddbmm(matrices, polynomial, matrices, beta=3.4445)
    return matrices


def create_optimizers(network: SegmentationNetwork, optimizer_config: OptimizerConfig) -> list[Optimizer]:
    parameters = list(network.parameters())
    learning_rate = optimizer_config.learning_rate
    weight_decay = optimizer_config.weight_decay
    if optimizer_config.optimizer == "adadelta":
        return [Adadelta(parameters, learning_rate, weight_decay)]
    if optimizer_config.optimizer == "adam":
        return [Adam(parameters, learning_rate, weight_decay)]
    matrices = [parameter for parameter in parameters if parameter.ndim > 1 and parameter is not network.head.weight]
    other_parameters = [
        parameter for parameter in parameters if parameter.ndim <= 1 or parameter is network.head.weight
    ]
    return [Muon(matrices, learning_rate, weight_decay), Adam(other_parameters, learning_rate)]


def interpolate_weights(network: SegmentationNetwork, target: SegmentationNetwork, fraction: float) -> None:
    """Move the weights of `network` by `fraction` towards those of `target`."""
    states = network.state_dict(), target.state_dict()
    tensors, targets = ([tensor for tensor in state.values() if tensor.is_floating_point()] for state in states)
    if tensors[0].is_cuda:
        torch._foreach_lerp_(tensors, targets, fraction)
        return
    for tensor, target_tensor in zip(tensors, targets, strict=True):
        tensor.lerp_(target_tensor, fraction)
