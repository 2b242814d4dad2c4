"""Networks that process one square window at a time.

Windows are anchored to map coordinates. Each classifies its core, with context around it, so a label depends only on
the points of one window, and not on their order or on block boundaries.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch

from ...core.model_card import require_valid
from ..geometry.grouping import group_keys, sort_by_group
from ..geometry.parallel import kernel
from .interface import NetworkInput, NetworkOutput, OptimizerConfig, SegmentationNetwork
from .point_table import HEIGHT, NOT_FIRST, NOT_LAST, RADIOMETRY, RETURN_KNOWN, X, Y, Z
from .settings_reader import SettingsReader

AUXILIARY_CHANNELS = 8
"""The channel count of `compute_auxiliary_features`."""
_CORE_WIDTHS = [2.0**power for power in range(-1, 9)]  # divisors of 256 m, of which origins are multiples


@dataclass(frozen=True)
class PointWindow:
    """A window's point table, with x and y relative to its centre. The first `query_count` rows are queries.

    `rows` are the (n,) indices of its points in the batch.
    """

    table: np.ndarray
    rows: np.ndarray
    query_count: int


def round_to_power_of_two(length: float, minimum: float, maximum: float) -> float:
    return min(max(2.0 ** round(math.log2(length)), minimum), maximum)


def compute_auxiliary_features(table: torch.Tensor) -> torch.Tensor:
    """Return (..., AUXILIARY_CHANNELS) height above terrain at five scales, and returns. No paper has these inputs."""
    height = table[..., HEIGHT : HEIGHT + 1]
    scaled = (height / table.new_tensor([0.15, 0.5, 1.5, 4])).clamp_(-1, 1)
    return torch.cat([scaled, height.clamp(0, 60).log1p_() / 2, table[..., RETURN_KNOWN:RADIOMETRY]], dim=-1)


@kernel
def compute_sampling_keys(table: np.ndarray) -> np.ndarray:
    """Return (n,) int64 hashes of each point's position in its window and of its return flags."""
    keys = np.empty(len(table), np.int64)
    for i in range(len(table)):
        hash_value = int(table[i, NOT_LAST]) * 2 + int(table[i, NOT_FIRST])
        for axis in (X, Y, Z):
            hash_value = (hash_value + int(np.rint(table[i, axis] * 1024))) * -7046029254386353131
            hash_value ^= hash_value >> 29
        keys[i] = hash_value * -4658895280553007687
    return keys


def split_into_windows(
    table: np.ndarray, query_mask: np.ndarray, core_width: float, context_width: float
) -> tuple[int, Iterator[PointWindow]]:
    """Return the count of windows whose core contains a point of the (n,) bool `query_mask`, and those windows."""
    column, row = (np.floor(table[:, axis] / np.float32(core_width)).astype(np.int64) for axis in (X, Y))
    cell_indices, keys = group_keys(column * (1 << 32) + row)
    order, starts = sort_by_group(cell_indices, len(keys))
    cells = [(int(column[first]), int(row[first])) for first in order[starts[:-1]]]
    rows_by_cell = {cell: order[start:stop] for cell, start, stop in zip(cells, starts, starts[1:], strict=False)}
    query_cells = sorted(cell for cell in cells if query_mask[rows_by_cell[cell]].any())
    ring_count = math.ceil(context_width / core_width)

    def create_window(east: int, north: int) -> PointWindow:
        core_rows = rows_by_cell[east, north]
        centre = np.array([east + 0.5, north + 0.5], np.float32) * np.float32(core_width)
        offsets = range(-ring_count, ring_count + 1)
        neighbour_rows = [
            rows_by_cell.get((east + dx, north + dy), core_rows[:0]) for dx in offsets for dy in offsets if dx or dy
        ]
        context_rows = [
            _select_rows_within(table, candidates, centre, core_width / 2 + context_width)
            for candidates in neighbour_rows
        ]
        rows = np.concatenate([core_rows[query_mask[core_rows]], core_rows[~query_mask[core_rows]], *context_rows])
        points = table.take(rows, axis=0)
        points[:, X] -= centre[X]
        points[:, Y] -= centre[Y]
        return PointWindow(points, rows, int(query_mask[core_rows].sum()))

    return len(query_cells), (create_window(*cell) for cell in query_cells)


@kernel
def _select_rows_within(table: np.ndarray, rows: np.ndarray, centre: np.ndarray, half_width: float) -> np.ndarray:
    selected_rows, count = np.empty(len(rows) + 1, rows.dtype), 0
    for row in rows:
        selected_rows[count] = row
        count += max(abs(table[row, X] - centre[X]), abs(table[row, Y] - centre[Y])) < half_width
    return selected_rows[:count]


class WindowNetwork(SegmentationNetwork):
    """A network on windows. In training, each crop is one window.

    Settings: the "core" and "context" widths and the point "spacing" in metres, and whether it is the "paper" preset.
    """

    def __init__(self, settings: dict[str, Any], class_count: int, radiometry_channels: int) -> None:
        super().__init__(settings, class_count, radiometry_channels)
        self.settings_reader = reader = SettingsReader(settings)
        self.core_width = reader.get_float("core")
        self.spacing = reader.get_float("spacing")
        self.is_paper = reader.get_bool("paper")
        require_valid(self.core_width in _CORE_WIDTHS, "core")
        self.context_width = reader.get_float("context", 0, 8 * self.core_width)

    @property
    def width(self) -> float:
        return self.core_width + 2 * self.context_width

    @property
    def margin(self) -> float:
        return self.core_width + self.context_width

    @property
    def optimizer_config(self) -> OptimizerConfig:
        point_count = max(int((self.width / self.spacing) ** 2), 100)
        optimizer_config = OptimizerConfig(
            (self.core_width, self.width),
            point_count,
            point_count,
            crops_per_batch=4,
            learning_rate=0.016,
            timed_epochs=4,
        )
        optimizer_config = self.adapt_optimizer_config(replace(optimizer_config, uses_windows=True))
        return replace(optimizer_config, batch_points=point_count * optimizer_config.crops_per_batch)

    def adapt_optimizer_config(self, optimizer_config: OptimizerConfig) -> OptimizerConfig:
        """Return `optimizer_config` with the architecture's overrides."""
        return optimizer_config

    def get_windows_per_batch(self, device: torch.device) -> int:
        """Return the number of windows per forward pass in inference."""
        return 1

    def forward_windows(self, windows: Sequence[PointWindow], batch: NetworkInput) -> NetworkOutput:
        """`unit_indices` of the result covers the query points in window order, or in training `supervised_indices`."""
        raise NotImplementedError

    def forward(self, batch: NetworkInput) -> NetworkOutput:
        table = batch.table.cpu().numpy()
        return (
            self.forward_windows(_create_training_windows(table, batch.sizes), batch)
            if self.training
            else self._predict(table, batch)
        )

    def _predict(self, table: np.ndarray, batch: NetworkInput) -> NetworkOutput:
        device = batch.table.device
        query_mask = np.ones(len(table), bool) if batch.query_mask is None else batch.query_mask
        window_count, windows = split_into_windows(table, query_mask, self.core_width, self.context_width)
        unit_indices, unit_count = batch.table.new_zeros(len(table), dtype=torch.long), 0
        logits, attributes = [batch.table.new_zeros(0, self.head.out_features)], []
        for start in range(0, window_count, self.get_windows_per_batch(device)):
            batch.progress.advance(start / window_count)
            batch_windows = [
                window for _, window in zip(range(self.get_windows_per_batch(device)), windows, strict=False)
            ]
            output = self.forward_windows(batch_windows, batch)
            # Keep only the referenced units, which bounds the memory of many nearly empty windows.
            is_used = torch.bincount(output.unit_indices, minlength=len(output.logits)) > 0
            query_rows = np.concatenate([window.rows[: window.query_count] for window in batch_windows])
            rows = torch.from_numpy(query_rows).to(device).long()
            unit_indices[rows] = (is_used.cumsum(dim=0) + (unit_count - 1))[output.unit_indices]
            logits.append(output.logits[is_used].float())
            attributes.append({name: values[is_used].float() for name, values in output.attributes.items()})
            unit_count += len(logits[-1])
        names = attributes[0] if attributes else ()
        return NetworkOutput(
            torch.cat(logits),
            unit_indices,
            attributes={name: torch.cat([values[name] for values in attributes]) for name in names},
        )


def _create_training_windows(table: np.ndarray, sizes: Sequence[int]) -> list[PointWindow]:
    crops = []
    for size, end in zip(sizes, np.cumsum(sizes), strict=True):
        points = table[end - size : end].copy()
        for axis in (X, Y):
            points[:, axis] -= (points[:, axis].min() + points[:, axis].max()) / 2
        crops.append(PointWindow(points, np.arange(end - size, end), size))
    return crops
