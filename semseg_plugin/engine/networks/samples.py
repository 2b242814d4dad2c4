"""Networks that classify a fixed-size sample of each window, and propagate the labels by nearest neighbour."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor

from .interface import NetworkInput, NetworkOutput, OptimizerConfig
from .point_operations import find_nearest_neighbours
from .point_table import HEIGHT, RADIOMETRY, Z
from .windows import (
    AUXILIARY_CHANNELS,
    PointWindow,
    WindowNetwork,
    compute_auxiliary_features,
    compute_sampling_keys,
    round_to_power_of_two,
)

_MAX_POINTS = 65_536
_DECIMATION = 4
_POINTS_PER_BATCH = {"cpu": 16_384}
_ACCELERATOR_POINTS_PER_BATCH = 131_072


@dataclass(frozen=True)
class PointSample:
    """(samples, n, ...) tensors. The points are shuffled, so any prefix of a sample is a random sample too.

    Attributes:
        points: Metres from the window's centre, and from a low percentile of the sample's z.
        features: `points` divided by half the window width, then any auxiliary features, intensity and colour.
        height: Metres above the terrain.
        allowed_classes: In training, the label set of each point.
        explain: Whether the network's attributes are requested.
    """

    points: Tensor
    features: Tensor
    height: Tensor
    allowed_classes: Tensor | None = None
    explain: bool = False


@dataclass(frozen=True)
class Segmentation:
    """(samples, n, classes) logits, an auxiliary loss term, and (samples, n) attributes."""

    logits: Tensor
    auxiliary_loss: Tensor | float = 0.0
    attributes: dict[str, Tensor] = field(default_factory=dict)


def get_scaled_sampling(spacing: float, points: int = 4096) -> dict[str, Any]:
    """Return settings for windows about 180 spacings wide, of which 4,096 points are about an eighth."""
    core_width = round_to_power_of_two(128 * spacing, 2, 128)
    window = {"paper": False, "spacing": spacing, "core": core_width, "context": core_width / 8}
    return {**window, "points": points, "predicted_points": points, "hints": True, "stretch": 3}


def get_published_sampling(spacing: float) -> dict[str, Any]:
    """Return the 100 m windows of Sevinc and Karas 2026, section 3.2, for their network and its comparators."""
    window = {"paper": True, "spacing": spacing, "core": 64, "context": 18}
    return {**window, "points": 4096, "predicted_points": 2048, "hints": False, "stretch": 1}


def sample_window_rows(window: PointWindow, count: int) -> np.ndarray:
    """Return (count,) pseudo-random row indices of `window`, with repeats if it has fewer rows."""
    keys = compute_sampling_keys(window.table)
    selected_rows = np.argpartition(keys, count)[:count] if len(keys) > count else np.arange(len(keys))
    return np.resize(selected_rows[np.argsort(keys[selected_rows])], count)


def get_decimated_count(points: Tensor) -> int:
    """Return how many of the (samples, n, 3) `points` the next coarser level keeps."""
    return max(points.shape[1] // _DECIMATION, 1)


class SampleNetwork(WindowNetwork):
    """A window network that samples its points.

    Further settings: the sample size in training ("points") and inference ("predicted_points"), whether auxiliary
    features are inputs ("hints"), and the weight of vertical distance in label propagation ("stretch").
    """

    VARIANTS: ClassVar[dict[str, dict[str, Any]]] = {"no-terrain": {"hints": False}}
    PAPER_ATTRIBUTES: ClassVar[tuple[str, ...]] = ("intensity", "colour")

    def __init__(self, settings: dict[str, Any], class_count: int, radiometry_channels: int) -> None:
        super().__init__(settings, class_count, radiometry_channels)
        self.points = self.settings_reader.get_int("points", _MAX_POINTS, 16)
        self.predicted_points = self.settings_reader.get_int("predicted_points", self.points, 16)
        self.has_auxiliary_features = self.settings_reader.get_bool("hints")
        self.stretch = self.settings_reader.get_float("stretch", 1, 16)
        self.inputs = 3 + AUXILIARY_CHANNELS * self.has_auxiliary_features + radiometry_channels

    def get_max_level_size(self, widths: Sequence[int]) -> int:
        """Return the maximum element count of the feature tensor of any decimation level."""
        return max(self.points // _DECIMATION**level * width for level, width in enumerate(widths))

    def adapt_optimizer_config(self, optimizer_config: OptimizerConfig) -> OptimizerConfig:
        # Crops are subsampled to four times `crop_points`.
        optimizer_config = replace(optimizer_config, crop_points=self.points // 3)
        return self.apply_published_config(optimizer_config) if self.is_paper else optimizer_config

    def apply_published_config(self, optimizer_config: OptimizerConfig) -> OptimizerConfig:
        """Apply the comparators' hyperparameters from Sevinc and Karas 2026, sections 3.5 and 4.2."""
        adam = replace(optimizer_config, optimizer="adam", learning_rate=0.001, weight_decay=1e-4)
        return replace(adam, crops_per_batch=8, loss="cross-entropy", schedule="steps")

    def get_windows_per_batch(self, device: torch.device) -> int:
        point_count = _POINTS_PER_BATCH.get(device.type, _ACCELERATOR_POINTS_PER_BATCH) // (4 if self.is_paper else 1)
        return min(max(point_count // self.predicted_points, 1), 32)

    def segment_sample(self, sample: PointSample) -> Segmentation:
        raise NotImplementedError

    def forward_windows(self, windows: Sequence[PointWindow], batch: NetworkInput) -> NetworkOutput:
        count, device = self.points if self.training else self.predicted_points, batch.table.device
        selected_rows = [sample_window_rows(window, count) for window in windows]
        tables = np.stack(
            [window.table.take(rows, axis=0) for window, rows in zip(windows, selected_rows, strict=True)]
        )
        supervised_indices = allowed = None
        if self.training and batch.allowed_classes is not None:
            supervised_indices = torch.from_numpy(
                np.concatenate([window.rows[rows] for window, rows in zip(windows, selected_rows, strict=True)])
            ).to(device)
            allowed = batch.allowed_classes[supervised_indices].view(len(windows), count, -1)
            unit_indices = torch.arange(len(supervised_indices), device=device)
        else:
            pairs = enumerate(zip(windows, tables, strict=True))
            unit_indices = torch.cat(
                [self._find_nearest_samples(window, table) + index * count for index, (window, table) in pairs]
            ).to(device)
        # The 2nd percentile is robust to low outliers.
        tables[..., Z] -= np.partition(tables[..., Z], count // 50, axis=1)[:, count // 50, None]
        table = torch.from_numpy(tables).to(device)
        points = table[..., :HEIGHT].contiguous()
        features = [
            points * (2 / self.width),
            *([compute_auxiliary_features(table)] if self.has_auxiliary_features else []),
            table[..., RADIOMETRY:] - 0.5,
        ]
        result = self.segment_sample(
            PointSample(points, torch.cat(features, dim=2), table[..., HEIGHT], allowed, batch.explain)
        )
        attributes = {name: values.flatten() for name, values in result.attributes.items()}
        return NetworkOutput(
            result.logits.flatten(0, 1), unit_indices, result.auxiliary_loss, attributes, supervised_indices
        )

    def _find_nearest_samples(self, window: PointWindow, sample: np.ndarray) -> Tensor:
        """Return each query's nearest `sample` index. A CPU grid search is faster than all pairs on any device."""
        scale = np.array([1, 1, self.stretch], np.float32)
        sample, query_table = sample[: len(window.table)], window.table[: window.query_count]
        points, queries = (torch.from_numpy(table[None, :, :HEIGHT] * scale) for table in (sample, query_table))
        return find_nearest_neighbours(points, queries, 1).flatten()
