"""Sampling, neighbour queries and interpolation, for every architecture that works on points.

Points are (samples, n, 3) float32 in metres, features (samples, n, channels), and indices count within a sample.
The CPU searches a grid with compiled kernels; an accelerator compares all pairs, in slices of bounded size.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator

import torch
from torch import Tensor, nn

from ..geometry.parallel import get_thread_count, run_in_slices
from . import point_kernels

_MAX_PAIRS_PER_CHUNK = 1 << 25


def sample_farthest_points(points: Tensor, count: int) -> Tensor:
    """Select (samples, count, 3) points by farthest point sampling, starting from the first point."""
    # The algorithm is sequential, so kernel launch overhead would dominate on an accelerator.
    return gather_features(points, _run_kernel(point_kernels.sample_farthest, (count,), points.cpu()).to(points.device))


def find_nearest_neighbours(points: Tensor, queries: Tensor, count: int) -> Tensor:
    """Return (samples, queries, min(count, n)) int64 indices of the nearest points, sorted by distance."""
    count = min(count, points.shape[1])
    if _has_kernels(points):
        return _run_kernel(point_kernels.query_nearest, (queries.shape[1], count), points, queries)
    return torch.cat(
        [chunk.topk(count, largest=False).indices for chunk in _compute_squared_distances(points, queries)], dim=1
    )


def query_ball(points: Tensor, queries: Tensor, radius: float, count: int) -> Tensor:
    """Return (samples, queries, count) int64 indices of the first points within `radius`, as in PointNet++.

    Rows are padded with their first index. The queries are a subset of `points`, so no row is empty.
    """
    point_count, count = points.shape[1], min(count, points.shape[1])
    if _has_kernels(points):
        return _run_kernel(point_kernels.query_ball, (queries.shape[1], count), points, queries, float(radius))
    index = torch.arange(point_count, dtype=torch.float32, device=points.device)
    chunks = (
        torch.where(chunk <= radius**2, index, point_count) for chunk in _compute_squared_distances(points, queries)
    )
    indices = torch.cat([chunk.topk(count, largest=False).values for chunk in chunks], dim=1).long()
    return torch.where(indices < point_count, indices, indices[..., :1])


def gather_features(features: Tensor, indices: Tensor) -> Tensor:
    """Gather (samples, ..., channels) features at (samples, ...) `indices`."""
    samples, count, channels = features.shape
    rows = indices.flatten(1) + torch.arange(samples, device=indices.device)[:, None] * count
    return features.reshape(-1, channels).index_select(0, rows.view(-1)).view(*indices.shape, channels)


def compute_neighbour_offsets(points: Tensor, queries: Tensor, indices: Tensor) -> Tensor:
    """Return (samples, queries, neighbours, 3) vectors from each query to its neighbours, in metres."""
    return gather_features(points, indices) - queries[:, :, None]


def interpolate_features(features: Tensor, points: Tensor, queries: Tensor) -> Tensor:
    """Average the features of the three nearest points, weighted by inverse squared distance (Qi et al. 2017)."""
    indices = find_nearest_neighbours(points, queries, 3)
    weights = 1 / (compute_neighbour_offsets(points, queries, indices).square().sum(dim=3, keepdim=True) + 1e-8)
    weights = (weights / weights.sum(dim=2, keepdim=True)).to(features.dtype)
    return (gather_features(features, indices) * weights).sum(dim=2)


def max_pool(features: Tensor) -> Tensor:
    """Reduce (..., neighbours, channels) to (..., channels) by the maximum."""
    if not (features.requires_grad and features.is_cpu):
        return features.amax(dim=-2)
    # Channels-last 2D pooling is the only maximum whose forward and backward passes torch vectorises on the CPU.
    image = features.reshape(-1, 1, *features.shape[-2:]).permute(0, 3, 1, 2)
    return nn.functional.max_pool2d(image, (1, features.shape[-2])).reshape(*features.shape[:-2], -1)


def softmax_pool(features: Tensor, scores: Tensor) -> Tensor:
    """Sum (..., neighbours, channels) over the neighbours, weighted per channel by the softmax of `scores`."""
    if scores.is_cpu and scores.shape[-1] % 32:  # 16-bit softmax is much slower on partial SIMD vectors
        scores = scores.float()
    return (features * scores.softmax(dim=-2).to(features.dtype)).sum(dim=-2)


def _has_kernels(points: Tensor) -> bool:
    return points.is_cpu


def _run_kernel(
    kernel: Callable[..., None], shape: tuple[int, ...], points: Tensor, *arguments: Tensor | float
) -> Tensor:
    indices = points.new_empty(len(points), *shape, dtype=torch.long)
    arrays = [
        argument.contiguous().numpy() if isinstance(argument, Tensor) else argument
        for argument in (points, *arguments, indices)
    ]
    run_in_slices(kernel, len(points), *arrays, min_slice_size=-(-len(points) // get_thread_count()))
    return indices


def _compute_squared_distances(points: Tensor, queries: Tensor) -> Iterator[Tensor]:
    """Yield chunks of pairwise squared distances. A matrix product is faster, but has centimetre rounding errors."""
    for chunk in queries.split(max(_MAX_PAIRS_PER_CHUNK // points[..., 0].numel(), 1), dim=1):
        x, y, z = (chunk[:, :, None, axis] - points[:, None, :, axis] for axis in range(3))
        yield x.square_().addcmul_(y, y).addcmul_(z, z)
