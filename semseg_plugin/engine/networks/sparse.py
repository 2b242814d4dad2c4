"""Sparse convolutions in torch, implemented with gathers and matrix products.

The last voxel of every level is a padding voxel with zero features. Missing neighbours and children index it, so no
operation needs a mask or a scatter, and results do not depend on the order of the points.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ..geometry import convolution
from .devices import get_compute_dtype
from .layers import fold_batch_norm
from .voxel_hierarchy import VoxelLevel

_CPU_CHUNK_ROWS = 4096  # few enough for the gathered rows to stay in the CPU cache
_DEVICE_CHUNK_ROWS = 1 << 20
_OPPOSITE_FACES = [0, 2, 1, 4, 3, 6, 5]


@dataclass(frozen=True)
class KernelMap:
    """A kernel map. `table` is (outputs, kernel_volume) int32 input indices.

    `inverse` lists each input's flat positions in `table`. It is None for face neighbours, whose map is symmetric.
    """

    table: Tensor
    inverse: Tensor | None = None


@dataclass(frozen=True)
class LevelKernelMaps:
    """A `VoxelLevel` on a device."""

    children: KernelMap
    parents: KernelMap
    neighbours: KernelMap

    @classmethod
    def from_level(cls, level: VoxelLevel, device: torch.device) -> LevelKernelMaps:
        children, parents, neighbours = (
            torch.from_numpy(table).to(device) for table in (level.children, level.parents[:, None], level.neighbours)
        )
        positions = np.empty_like(level.parents, shape=len(level.parents) * torch.is_grad_enabled())
        if len(positions):  # only the backward pass reads them
            # The last assignment wins, so the padding voxel gets a position in the padding row.
            positions[level.children.ravel()] = np.arange(level.children.size)
        inverse = torch.from_numpy(positions[:, None]).to(device)
        return cls(KernelMap(children, inverse), KernelMap(parents, children), KernelMap(neighbours))


class _GatherFunction(torch.autograd.Function):
    """A gather whose backward pass is also a gather, several times faster than autograd's scatter."""

    @staticmethod
    def forward(context: Any, features: Tensor, kernel_map: KernelMap) -> Tensor:
        context.inverse, context.width = kernel_map.inverse, features.shape[1]
        features.data[-1] = 0
        return features.index_select(0, kernel_map.table.view(-1)).view(len(kernel_map.table), -1)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        gradient = gradient.contiguous()
        gradient[-1] = 0
        return nn.functional.embedding_bag(context.inverse, gradient.view(-1, context.width), mode="sum"), None


def gather_inputs(features: Tensor, kernel_map: KernelMap) -> Tensor:
    """Gather (inputs, channels) `features` into (outputs, kernel_volume * channels)."""
    return _GatherFunction.apply(features, kernel_map)


def _gather_in_chunks(features: Tensor, kernel_map: KernelMap | None) -> Iterator[tuple[slice, Tensor]]:
    """Yield the gathered features in chunks of rows, each with its row slice."""
    features.data[-1] = 0
    chunk_rows = _CPU_CHUNK_ROWS if features.is_cpu else _DEVICE_CHUNK_ROWS
    for start in range(0, len(kernel_map.table if kernel_map else features), chunk_rows):
        rows = slice(start, start + chunk_rows)
        if kernel_map:
            yield rows, features.index_select(0, kernel_map.table[rows].view(-1)).view(len(kernel_map.table[rows]), -1)
        else:
            yield rows, features[rows]


class _FaceConvolutionFunction(torch.autograd.Function):
    """A face-neighbour convolution that gathers in chunks. The backward pass gathers once for both gradients."""

    @staticmethod
    def forward(context: Any, features: Tensor, weight: Tensor, kernel_map: KernelMap) -> Tensor:
        context.features, context.weight, context.links = features.data, weight.data, kernel_map
        out = features.new_empty(len(features), len(weight))
        for rows, gathered in _gather_in_chunks(features, kernel_map):
            torch.mm(gathered, weight.T, out=out[rows])
        return out

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, Tensor, None]:
        features, in_channels = context.features, context.features.shape[1]
        mirrored = context.weight.view(-1, 7, in_channels).transpose(0, 1)[_OPPOSITE_FACES].flatten(0, 1)
        feature_gradient = torch.empty_like(features)
        mirrored_gradient = torch.zeros_like(mirrored, dtype=torch.float32)
        for rows, gathered in _gather_in_chunks(gradient.contiguous(), context.links):
            torch.mm(gathered, mirrored, out=feature_gradient[rows])
            mirrored_gradient += gathered.T @ features[rows]
        return (
            feature_gradient,
            mirrored_gradient.view(7, -1, in_channels)[_OPPOSITE_FACES].transpose(0, 1).flatten(1),
            None,
        )


def convolve_sparse(features: Tensor, weight: Tensor, kernel_map: KernelMap | None) -> Tensor:
    """Convolve `features` to (outputs, channels). `weight` is (channels, kernel_volume * input channels)."""
    if kernel_map and kernel_map.inverse is None:
        dtype = get_compute_dtype(features.device)
        return _FaceConvolutionFunction.apply(features.to(dtype), weight.to(dtype), kernel_map)
    return nn.functional.linear(gather_inputs(features, kernel_map) if kernel_map else features, weight)


def _convolve_on_cpu(
    features: Tensor, kernel_map: KernelMap | None, weight: Tensor, bias: Tensor, skip: Tensor | None
) -> Tensor:
    """Inference that skips missing neighbours, which are about half of a surface's products."""

    def to_numpy(values: Tensor) -> np.ndarray:
        return values.detach().contiguous().numpy()

    table, parameters = to_numpy(kernel_map.table) if kernel_map else None, (to_numpy(weight.T), to_numpy(bias))
    return torch.from_numpy(
        convolution.convolve_sparse(to_numpy(features), table, *parameters, None if skip is None else to_numpy(skip))
    )


def add_gathered_inputs(features: Tensor, kernel_map: KernelMap, skip: Tensor) -> Tensor:
    """Return `gather_inputs(features, kernel_map) + skip`. Without gradients, `skip` is overwritten with it."""
    if torch.is_grad_enabled():
        return gather_inputs(features, kernel_map) + skip
    for rows, gathered in _gather_in_chunks(features, kernel_map):
        skip[rows].add_(gathered)
    return skip


class SparseConvolution(nn.Module):
    """Sparse convolution, batch normalisation, optional skip connection and ReLU."""

    def __init__(self, kernel_volume: int, in_channels: int, out_channels: int) -> None:
        super().__init__()
        self.linear = nn.Linear(kernel_volume * in_channels, out_channels, bias=False)
        self.norm = nn.BatchNorm1d(out_channels)

    def forward(self, features: Tensor, kernel_map: KernelMap | None = None, skip: Tensor | None = None) -> Tensor:
        if self.training:
            activations = self.norm(convolve_sparse(features, self.linear.weight, kernel_map))
            return (activations if skip is None else activations + skip).relu_()
        dtype = get_compute_dtype(features.device)
        weight, bias = (values.to(dtype) for values in fold_batch_norm(self.linear, self.norm))
        if features.is_cpu and dtype == torch.float32:
            return _convolve_on_cpu(features, kernel_map, weight, bias, skip)
        out = weight.new_empty(len(kernel_map.table if kernel_map else features), len(bias))
        for rows, gathered in _gather_in_chunks(features.to(dtype), kernel_map):
            activations = torch.addmm(bias, gathered, weight.T, out=out[rows])
            (activations if skip is None else activations.add_(skip[rows])).relu_()
        return out
