"""A light VoxelNet (Zhou and Tuzel 2018): learned features for each voxel of a dense grid, then 3D convolutions.

In place of the detector's region proposals, each point is labelled from its point and voxel features.
"""

from __future__ import annotations

from typing import Any

import torch
from torch import Tensor, nn

from ..layers import Dense, concatenate_features
from ..samples import PointSample, SampleNetwork, Segmentation, get_published_sampling, get_scaled_sampling
from ..settings_reader import check_memory_limit


def max_pool_voxels(features: Tensor, voxels: Tensor, voxel_count: int) -> Tensor:
    """Max-pool non-negative (n, channels) `features` to (voxel_count, channels); zero for empty voxels."""
    indices = voxels[:, None].expand_as(features)
    return features.new_zeros(voxel_count, features.shape[1]).scatter_reduce(0, indices, features, "amax")


class FeatureEncoding(nn.Module):
    """A VFE layer: concatenates each point's features with their maximum over its voxel."""

    def __init__(self, in_channels: int, out_channels: int) -> None:
        super().__init__()
        self.dense = Dense(in_channels, out_channels // 2)

    def forward(self, features: Tensor, voxels: Tensor, voxel_count: int) -> Tensor:
        features = self.dense(features)
        return concatenate_features(features, max_pool_voxels(features, voxels, voxel_count).index_select(0, voxels))


class VoxelNetLite(SampleNetwork):
    """The grid has `side` voxels across a window, and `layers` of them, each `layer_height` metres high."""

    def __init__(self, settings: dict[str, Any], class_count: int, radiometry_channels: int) -> None:
        super().__init__(settings, class_count, radiometry_channels)
        validator = self.settings_reader
        self.side, self.layers = validator.get_int("side", 128, 2), validator.get_int("layers", 64, 2)
        self.layer_height = validator.get_float("layer_height")
        encoding, widths = validator.get_int_list("encoding", minimum=2), validator.get_int_list("widths")
        check_memory_limit(max(self.side**2 * self.layers, self.points) * max(encoding + widths))
        encoding = [width // 2 * 2 for width in encoding]
        self.encoders = nn.ModuleList(map(FeatureEncoding, [self.inputs + 3, *encoding], encoding))
        self.summary = Dense(encoding[-1], widths[0])
        self.middle = nn.Sequential(
            *(
                nn.Sequential(
                    nn.Conv3d(input_width, output_width, 3, padding=1, bias=False),
                    nn.BatchNorm3d(output_width),
                    nn.ReLU(True),
                )
                for input_width, output_width in zip([widths[0], *widths], widths, strict=False)
            )
        )
        self.mixing = Dense(encoding[-1] + widths[-1], encoding[-1])
        self.head = nn.Linear(encoding[-1], class_count)

    @classmethod
    def get_scaled_settings(cls, spacing: float) -> dict[str, Any]:
        grid = {"side": 24, "layers": 10, "layer_height": 1.5}
        return {**get_scaled_sampling(spacing), **grid, "encoding": [32, 32], "widths": [16, 16, 32]}

    @classmethod
    def get_paper_settings(cls, spacing: float) -> dict[str, Any]:
        grid = {"side": 32, "layers": 32, "layer_height": 1.5}
        return {**get_published_sampling(spacing), **grid, "encoding": [32, 128], "widths": [64, 64, 64]}

    def voxelise(self, points: Tensor) -> tuple[Tensor, Tensor]:
        """Return (samples * n,) int64 voxel indices, and each point's offset from its voxel's centroid, in voxels.

        Points outside the grid are assigned to its outermost voxels.
        """
        voxels_per_metre = self.side / self.width
        positions = points * points.new_tensor([voxels_per_metre, voxels_per_metre, 1 / self.layer_height])
        positions = positions + points.new_tensor([self.side / 2, self.side / 2, 0.5])
        x, y, z = (positions[..., axis].clamp(0, size - 1).long() for axis, size in enumerate(self.shape))
        sample = torch.arange(len(points), device=points.device)[:, None]
        voxels = (((sample * self.side + x) * self.side + y) * self.layers + z).flatten()
        positions = positions.flatten(0, 1)
        sums = positions.new_zeros(len(points) * self.side**2 * self.layers, 3).index_add_(0, voxels, positions)
        return voxels, (positions - sums[voxels] / torch.bincount(voxels)[voxels, None]).clamp_(-2, 2)

    @property
    def shape(self) -> tuple[int, int, int]:
        return self.side, self.side, self.layers

    def segment_sample(self, sample: PointSample) -> Segmentation:
        sample_count, (voxels, centroid_offsets) = len(sample.points), self.voxelise(sample.points)
        features = concatenate_features(sample.features.flatten(0, 1), centroid_offsets)
        occupied, occupied_indices = voxels.unique(return_inverse=True)
        for encoder in self.encoders:
            features = encoder(features, occupied_indices, len(occupied))
        summary = max_pool_voxels(self.summary(features), occupied_indices, len(occupied))
        grid = summary.new_zeros(sample_count * self.side**2 * self.layers, summary.shape[1])
        grid[occupied] = summary
        grid = grid.view(sample_count, *self.shape, -1)
        context = self.middle(grid.movedim(4, 1)).movedim(1, 4).flatten(0, 3).index_select(0, voxels)
        return Segmentation(
            self.head(self.mixing(concatenate_features(features, context))).view(
                sample_count, -1, self.head.out_features
            )
        )


NETWORK = VoxelNetLite
