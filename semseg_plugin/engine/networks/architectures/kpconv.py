"""KP-FCNN (Thomas et al. 2019): rigid and deformable kernel point convolutions."""

from __future__ import annotations

from itertools import pairwise, product
from typing import Any

import torch
from torch import Tensor, nn

from ..layers import Dense, concatenate_features
from ..point_operations import (
    compute_neighbour_offsets,
    find_nearest_neighbours,
    gather_features,
    max_pool,
    sample_farthest_points,
)
from ..samples import (
    PointSample,
    SampleNetwork,
    Segmentation,
    get_decimated_count,
    get_published_sampling,
    get_scaled_sampling,
)
from ..settings_reader import check_memory_limit

_LEAK = 0.1
_KERNEL_RADIUS = 1.5  # in units of sigma, the influence radius of a kernel point
_OFFSET_SCALE = 0.1
_REGULARISATION = 0.1
# The centre, and the 14 directions to a cube's faces and corners.
_DIRECTIONS = [direction for direction in product((0, -1, 1), repeat=3) if sum(map(abs, direction)) != 2]
KERNEL_POINTS = [
    [_KERNEL_RADIUS * value / max(sum(map(abs, direction)), 1) ** 0.5 for value in direction]
    for direction in _DIRECTIONS
]


def compute_squared_distances(kernel: Tensor, neighbours: Tensor) -> Tensor:
    """Compute (..., kernel points, k) squared distances between (..., kernel points, 3) and (..., k, 3)."""
    with torch.autocast("cuda" if neighbours.is_cuda else "cpu", enabled=False):
        squared_norms = kernel.square().sum(dim=-1)[..., None] + neighbours.square().sum(dim=-1)[..., None, :]
        return (squared_norms - 2 * kernel @ neighbours.mT).clamp(min=1e-8)


def compute_influences(squared_distance: Tensor) -> Tensor:
    """The linear correlation: max(0, 1 - distance / sigma)."""
    return (1 - squared_distance.sqrt()).relu()


def compute_deformation_loss(kernel: Tensor, squared_distance: Tensor) -> Tensor:
    """Compute the fitting loss, which attracts kernel points to neighbours, plus the repulsion loss between them."""
    overlaps = compute_influences(compute_squared_distances(kernel, kernel.detach())).square()
    off_diagonal = 1 - torch.eye(kernel.shape[-2], device=kernel.device)
    return squared_distance.amin(dim=-1).mean() + (overlaps * off_diagonal).sum(dim=-1).mean()


class KPConv(nn.Module):
    """The sum, over neighbours and kernel points, of influence times weights times features."""

    def __init__(self, in_channels: int, out_channels: int, deformable: bool) -> None:
        super().__init__()
        self.weights = Dense(len(KERNEL_POINTS) * in_channels, out_channels, _LEAK)
        self.shifts = nn.Linear(len(KERNEL_POINTS) * in_channels, len(KERNEL_POINTS) * 3) if deformable else None

    def forward(self, features: Tensor, neighbours: Tensor, rigid_influences: Tensor) -> tuple[Tensor, Tensor | float]:
        """Return the output and the deformation loss, from (..., k, in_channels) features and (..., k, 3) offsets."""
        gathered = (rigid_influences @ features).flatten(-2)
        if self.shifts is None:
            return self.weights(gathered), 0.0
        kernel = neighbours.new_tensor(KERNEL_POINTS) + _OFFSET_SCALE * self.shifts(gathered).float().unflatten(
            -1, (-1, 3)
        )
        squared_distance = compute_squared_distances(kernel, neighbours)
        penalty = compute_deformation_loss(kernel, squared_distance) if self.training else 0.0
        return self.weights((compute_influences(squared_distance) @ features).flatten(-2)), penalty


class Neighbourhood:
    """The `count` nearest `points` of each query, with offsets in units of `sigma` and rigid kernel influences."""

    def __init__(self, points: Tensor, queries: Tensor, count: int, sigma: float) -> None:
        self.indices, self.is_strided = find_nearest_neighbours(points, queries, count), queries is not points
        self.offsets = compute_neighbour_offsets(points, queries, self.indices) / sigma
        self.rigid = concatenate_features(
            compute_influences(compute_squared_distances(points.new_tensor(KERNEL_POINTS), self.offsets))
        )


class Bottleneck(nn.Module):
    """A residual bottleneck block. If strided, its shortcut is max-pooled."""

    def __init__(self, in_channels: int, out_channels: int, deformable: bool) -> None:
        super().__init__()
        self.enter = Dense(in_channels, out_channels // 4, _LEAK)
        self.leave = Dense(out_channels // 4, out_channels, leak=1)
        self.convolution = KPConv(out_channels // 4, out_channels // 4, deformable)
        self.shortcut = nn.Identity() if in_channels == out_channels else Dense(in_channels, out_channels, leak=1)

    def forward(self, features: Tensor, neighbourhood: Neighbourhood) -> tuple[Tensor, Tensor | float]:
        convolved, penalty = self.convolution(
            gather_features(self.enter(features), neighbourhood.indices), neighbourhood.offsets, neighbourhood.rigid
        )
        shortcut = self.shortcut(
            max_pool(gather_features(features, neighbourhood.indices)) if neighbourhood.is_strided else features
        )
        return nn.functional.leaky_relu(self.leave(convolved) + shortcut, _LEAK), penalty


class KPFCNN(SampleNetwork):
    """`sigma` doubles with each level. The levels from `rigid_levels` on are deformable."""

    def __init__(self, settings: dict[str, Any], class_count: int, radiometry_channels: int) -> None:
        super().__init__(settings, class_count, radiometry_channels)
        validator = self.settings_reader
        widths, self.neighbours = validator.get_int_list("widths", minimum=4), validator.get_int("neighbours", 64)
        self.sigma = validator.get_float("sigma")
        rigid_levels = validator.get_int("rigid_levels", 8)
        depth = validator.get_int("depth", 4)
        check_memory_limit(max(self.neighbours, len(KERNEL_POINTS)) * self.get_max_level_size(widths))
        self.enter = KPConv(self.inputs + 1, widths[0], deformable=False)
        self.levels = nn.ModuleList(
            nn.ModuleList(
                Bottleneck(input_width if not block else width, width, level >= rigid_levels) for block in range(depth)
            )
            for level, (input_width, width) in enumerate(zip([widths[0], *widths], widths, strict=False))
        )
        self.strides = nn.ModuleList(
            Bottleneck(width, width, level >= rigid_levels) for level, width in enumerate(widths[:-1])
        )
        self.decoders = nn.ModuleList(
            Dense(skip + coarse_width, skip, _LEAK) for skip, coarse_width in pairwise(widths)
        )
        self.classifier = Dense(widths[0], widths[0], _LEAK)
        self.head = nn.Linear(widths[0], class_count)

    @classmethod
    def get_scaled_settings(cls, spacing: float) -> dict[str, Any]:
        sampling = get_scaled_sampling(spacing)
        kernel = {"sigma": sampling["core"] / 48, "neighbours": 12, "rigid_levels": 3}
        return {**sampling, **kernel, "widths": [32, 64, 96, 128], "depth": 1}

    @classmethod
    def get_paper_settings(cls, spacing: float) -> dict[str, Any]:
        kernel = {"sigma": 2.0, "neighbours": 32, "rigid_levels": 2}
        return {**get_published_sampling(spacing), **kernel, "widths": [128, 256, 512, 1024, 2048], "depth": 2}

    def segment_sample(self, sample: PointSample) -> Segmentation:
        points, sigma, skips, penalties = sample.points, self.sigma, [], []
        neighbourhood = Neighbourhood(points, points, self.neighbours, sigma)
        # A constant feature lets the kernel encode the geometry alone.
        features = concatenate_features(torch.ones_like(points[..., :1]), sample.features)
        features, _ = self.enter(
            gather_features(features, neighbourhood.indices), neighbourhood.offsets, neighbourhood.rigid
        )
        for blocks, stride in zip(self.levels, [None, *self.strides], strict=True):
            if stride is not None:
                coarse = sample_farthest_points(points, get_decimated_count(points))
                skips.append((features, find_nearest_neighbours(coarse, points, 1)[..., 0]))
                features, penalty = stride(features, Neighbourhood(points, coarse, self.neighbours, sigma))
                penalties.append(penalty)
                points, sigma = coarse, 2 * sigma
                neighbourhood = Neighbourhood(points, points, self.neighbours, sigma)
            for block in blocks.children():
                features, penalty = block(features, neighbourhood)
                penalties.append(penalty)
        for decoder, (skip, parents) in reversed(list(zip(self.decoders, skips, strict=True))):
            features = decoder(concatenate_features(skip, gather_features(features, parents)))
        return Segmentation(self.head(self.classifier(features)), _REGULARISATION * sum(penalties))


NETWORK = KPFCNN
