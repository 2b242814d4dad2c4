"""The default network: a sparse voxel U-Net that processes whole blocks and classifies horizontal voxel slices."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ..devices import get_compute_dtype
from ..interface import NetworkInput, NetworkOutput, OptimizerConfig, SegmentationNetwork
from ..sparse import KernelMap, LevelKernelMaps, SparseConvolution, add_gathered_inputs, gather_inputs
from ..sparse_unet_graph import SPARSE_UNET_VERSION, SparseUNetGraph
from ..voxel_hierarchy import GEOMETRY_CHANNELS, VoxelHierarchy, build_voxel_hierarchy


class SparseUNet(SegmentationNetwork):
    """`SparseUNetGraph` in torch, for training and for accelerators."""

    VERSION = SPARSE_UNET_VERSION

    def __init__(self, settings: dict[str, Any], class_count: int, radiometry_channels: int) -> None:
        super().__init__(settings, class_count, radiometry_channels)
        self.graph = SparseUNetGraph.from_settings(settings)
        self.radiometry = nn.Linear(radiometry_channels, GEOMETRY_CHANNELS, bias=False) if radiometry_channels else None
        for name, shape in self.graph.layer_shapes.items():
            parent: nn.Module = self
            for key in name.split(".")[:-1]:
                if not hasattr(parent, key):
                    parent.add_module(key, nn.ModuleList())
                parent = parent.get_submodule(key)
            parent.add_module(name.rpartition(".")[2], SparseConvolution(*shape))
        self.head = nn.Linear(self.graph.widths[0], class_count)

    @classmethod
    def get_scaled_settings(cls, spacing: float) -> dict[str, Any]:
        voxel = 2.0 ** min(max(round(math.log2(2 * spacing)), -3), 0)
        return {"voxel": voxel, "widths": [32, 48, 64, 96, 128], "down": [1, 2, 2, 2, 2], "up": [1, 1, 2, 1]}

    @property
    def optimizer_config(self) -> OptimizerConfig:
        voxel_size = self.graph.voxel_size
        return OptimizerConfig((64 * voxel_size, 192 * voxel_size), crop_points=24_000, batch_points=70_000)

    @property
    def margin(self) -> float:
        return self.graph.margin

    def convolve(
        self, name: str, features: Tensor, kernel_map: KernelMap | None = None, skip: Tensor | None = None
    ) -> Tensor:
        return self.get_submodule(name)(features, kernel_map, skip)

    def add_parent_features(self, parent_features: Tensor, parents: KernelMap, skip: Tensor) -> Tensor:
        return add_gathered_inputs(parent_features, parents, skip)

    def voxelise_table(self, table: np.ndarray, sizes: Sequence[int]) -> VoxelHierarchy:
        return build_voxel_hierarchy(table, sizes, self.graph.voxel_size, len(self.graph.widths))

    def compute_slice_logits(self, hierarchy: VoxelHierarchy) -> Tensor:
        """Return (slices, classes) logits."""
        device = self.head.weight.device
        levels = [LevelKernelMaps.from_level(level, device) for level in hierarchy.levels]
        inputs = torch.from_numpy(hierarchy.features).to(device).to(get_compute_dtype(device))
        if self.radiometry:
            inputs = inputs + self.radiometry(torch.from_numpy(hierarchy.radiometry).to(device))
        features = gather_inputs(self.graph.compute_voxel_features(self, inputs, levels), levels[0].parents)
        return self.head(self.graph.compute_slice_features(self, inputs, features))[:-1]

    def forward(self, batch: NetworkInput) -> NetworkOutput:
        hierarchy = self.voxelise_table(batch.table.cpu().numpy(), batch.sizes)
        slice_indices = torch.from_numpy(hierarchy.slice_indices).to(self.head.weight.device).long()
        return NetworkOutput(self.compute_slice_logits(hierarchy), slice_indices)


NETWORK = SparseUNet
