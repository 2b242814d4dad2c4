"""Five VGG-like branches, one per grid scale, and two fully connected layers. One forward pass classifies one point."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor, nn

from ....geometry.grouping import group_keys
from ...devices import get_compute_dtype
from ...interface import NetworkInput, NetworkOutput, OptimizerConfig
from ...layers import concatenate_features
from ...point_operations import find_nearest_neighbours
from ...point_table import HEIGHT, RADIOMETRY, X, Y
from ...settings_reader import check_memory_limit
from ...windows import (
    AUXILIARY_CHANNELS,
    PointWindow,
    WindowNetwork,
    compute_auxiliary_features,
    compute_sampling_keys,
    round_to_power_of_two,
)
from .grids import GRID_SIZE, SCALE_COUNT, compute_occupancy_grids, compute_sorted_voxel_keys

_BATCH_SIZES = {"cpu": 64}
_ACCELERATOR_BATCH_SIZE = 512
_VOXEL_ASPECT_RATIO = 8  # width over height of the thinning voxels, to separate ground from objects


class PortableMaxPool3d(nn.Module):
    """Max pooling over 2 x 2 x 2 voxels, on any device."""

    def forward(self, grids: Tensor) -> Tensor:
        if not grids.is_mps:
            return nn.functional.max_pool3d(grids, 2)
        # Most torch versions lack `max_pool3d` on the MPS backend.
        slabs = torch.maximum(grids[:, :, ::2], grids[:, :, 1::2])
        return nn.functional.max_pool2d(slabs.flatten(1, 2), 2).unflatten(1, slabs.shape[1:3])


def build_branch(widths: Sequence[int]) -> nn.Sequential:
    """Build three convolution, ReLU and max pooling stages. Pooling commutes with ReLU, and is faster done first."""
    layers = (
        (nn.Conv3d(in_channels, out_channels, 3, padding=1), PortableMaxPool3d(), nn.ReLU())
        for in_channels, out_channels in zip([1, *widths], widths, strict=False)
    )
    return nn.Sequential(*(layer for block in layers for layer in block))


def sample_balanced_rows(allowed: Tensor, count: int) -> Tensor:
    """Sample about `count` row indices of the (n, classes) bool `allowed`, equally many per class present."""
    single_labels = allowed & (allowed.sum(dim=1, keepdim=True) == 1)
    class_rows = [
        rows for column in (single_labels if single_labels.any() else allowed).T if len(rows := column.nonzero()[:, 0])
    ]
    class_rows = class_rows or [allowed.new_zeros(1, dtype=torch.long)]
    rows_per_class = max(count // len(class_rows), 1)
    return torch.cat([rows[torch.randint(len(rows), (rows_per_class,), device=rows.device)] for rows in class_rows])


def thin_points(table: np.ndarray, width: float) -> np.ndarray:
    """Return the row index of one pseudo-random point per voxel."""
    order = np.argsort(compute_sampling_keys(table))
    voxels, keys = group_keys(compute_sorted_voxel_keys(table, width, width / _VOXEL_ASPECT_RATIO)[order])
    first_ranks = np.full(len(keys), len(order))
    np.minimum.at(first_ranks, voxels, np.arange(len(order)))
    return order[first_ranks]


class DeepNet(WindowNetwork):
    """The finest grid has voxels of `voxel` metres. Inference classifies one point per `thinning` metres."""

    VARIANTS: ClassVar[dict[str, dict[str, Any]]] = {"no-terrain": {"hints": False}}

    def __init__(self, settings: dict[str, Any], class_count: int, radiometry_channels: int) -> None:
        super().__init__(settings, class_count, radiometry_channels)
        validator = self.settings_reader
        self.voxel, self.thinning = validator.get_float("voxel"), validator.get_float("thinning", self.core_width / 64)
        widths, hidden = validator.get_int_list("widths", 3), validator.get_int("hidden")
        self.examples, self.has_hints = validator.get_int("examples", 1024), validator.get_bool("hints")
        check_memory_limit(max(self.examples, _ACCELERATOR_BATCH_SIZE) * GRID_SIZE**3 * max(widths))
        self.paths = nn.ModuleList(build_branch(widths) for _ in range(SCALE_COUNT))
        self.hidden = nn.Linear(SCALE_COUNT * widths[-1] * (GRID_SIZE // 8) ** 3, hidden)
        point_channels = AUXILIARY_CHANNELS * self.has_hints + radiometry_channels
        self.own = nn.Linear(point_channels, hidden, bias=False) if point_channels else None
        self.dropout = nn.Dropout(validator.get_float("dropout", 0, 0.9))
        self.head = nn.Linear(hidden, class_count)

    @classmethod
    def get_scaled_settings(cls, spacing: float) -> dict[str, Any]:
        voxel = round_to_power_of_two(spacing / 2, 1 / 64, 1)
        window = {"paper": False, "spacing": spacing, "core": 128 * voxel, "context": 128 * voxel}
        layers = {"widths": [4, 8, 16], "hidden": 128, "dropout": 0, "hints": True}
        return {**window, **layers, "voxel": voxel, "thinning": 16 * voxel, "examples": 64}

    @classmethod
    def get_paper_settings(cls, spacing: float) -> dict[str, Any]:
        window = {"paper": True, "spacing": spacing, "core": 4, "context": 3.6}
        layers = {"widths": [16, 32, 64], "hidden": 2048, "dropout": 0.5, "hints": False}
        return {**window, **layers, "voxel": 0.025, "thinning": 0.5, "examples": 100}

    def adapt_optimizer_config(self, optimizer_config: OptimizerConfig) -> OptimizerConfig:
        optimizer_config = replace(
            optimizer_config, loss="cross-entropy", validation_points=20 * optimizer_config.crop_points
        )
        if not self.is_paper:
            return replace(optimizer_config, learning_rate=0.004)
        return replace(
            optimizer_config,
            optimizer="adadelta",
            learning_rate=1.0,
            weight_decay=0.0,
            schedule="constant",
            crops_per_batch=16,
        )

    def classify_grids(self, grids: Tensor, table: Tensor) -> Tensor:
        """Compute (n, classes) logits from (n, 5, 16, 16, 16) `grids` and the query points' rows of the table."""
        grids = grids.to(get_compute_dtype(grids.device))
        paths = [branch(grids[:, scale, ..., None].movedim(4, 1)).flatten(1) for scale, branch in enumerate(self.paths)]
        hidden = self.hidden(concatenate_features(*paths))
        if self.own:
            hidden = hidden + self.own(
                concatenate_features(*[compute_auxiliary_features(table)] * self.has_hints, table[:, RADIOMETRY:] - 0.5)
            )
        return self.head(self.dropout(hidden.relu()))

    def forward_windows(self, windows: Sequence[PointWindow], batch: NetworkInput) -> NetworkOutput:
        device = batch.table.device
        if self.training and batch.allowed_classes is not None:
            return self._score_training_batch(windows, batch.allowed_classes)
        (window,) = windows
        table = window.table
        core_rows = np.flatnonzero(np.maximum(abs(table[:, X]), abs(table[:, Y])) <= self.core_width / 2)
        query_indices, logits = core_rows[thin_points(table[core_rows], self.thinning)], []
        grids = compute_occupancy_grids(table, query_indices, self.voxel)
        batch_size = _BATCH_SIZES.get(device.type, _ACCELERATOR_BATCH_SIZE)
        for start in range(0, len(query_indices), batch_size):
            batch.progress.raise_if_cancelled()
            parts = grids[start : start + batch_size], table[query_indices[start : start + batch_size]]
            logits.append(self.classify_grids(*(torch.from_numpy(part).to(device) for part in parts)))
        positions = torch.from_numpy(table[None, :, :HEIGHT] * np.array([1, 1, _VOXEL_ASPECT_RATIO], np.float32))
        nearest_queries = find_nearest_neighbours(
            positions[:, query_indices], positions[:, : window.query_count], 1
        ).flatten()
        return NetworkOutput(torch.cat(logits), nearest_queries.to(device))

    def _score_training_batch(self, windows: Sequence[PointWindow], allowed: Tensor) -> NetworkOutput:
        """Score points near the window centres, whose grids are complete."""
        device, table = allowed.device, np.concatenate([window.table for window in windows])
        central_rows = np.flatnonzero(np.maximum(abs(table[:, X]), abs(table[:, Y])) < self.core_width)
        central_rows = central_rows if len(central_rows) else np.arange(len(table))
        count = self.examples * len(windows) // self.optimizer_config.crops_per_batch
        central_labels = allowed[torch.from_numpy(central_rows).to(device)].cpu()
        supervised_rows = np.sort(central_rows[sample_balanced_rows(central_labels, count).numpy()])
        grids = [
            compute_occupancy_grids(
                item.table,
                supervised_rows[(supervised_rows >= item.rows[0]) & (supervised_rows <= item.rows[-1])] - item.rows[0],
                self.voxel,
            )
            for item in windows
        ]
        logits = self.classify_grids(
            *(torch.from_numpy(item).to(device) for item in (np.concatenate(grids), table[supervised_rows]))
        )
        return NetworkOutput(
            logits,
            torch.arange(len(supervised_rows), device=device),
            supervised_indices=torch.from_numpy(supervised_rows).to(device),
        )
