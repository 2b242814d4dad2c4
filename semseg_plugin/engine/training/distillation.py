"""Retaining the classes that fine-tuning has no labels for, by distillation from the frozen base model.

The base model labels the unlabelled points of each batch (Li and Hoiem 2017), and a crop of a generated scene. The
scene supplies examples of the classes that the training clouds do not contain at all.
"""

from __future__ import annotations

from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from ...core.class_schemes import ASPRS
from ...core.progress import Progress
from ...core.source import PointCloudSource
from ..io.array_store import ArrayStore, get_memory_budget
from ..io.las_creation import write_point_cloud
from ..networks.devices import create_autocast
from ..networks.interface import NetworkInput, OptimizerConfig, SegmentationNetwork
from ..networks.model import NetworkModel
from ..networks.point_table import RADIOMETRY, RADIOMETRY_CHANNELS
from ..pipeline.block_processor import BlockRequirements
from ..pipeline.terrain_stage import read_blocks
from ..synthetic import generate_sample_scene
from ..terrain.filters import deserialize_filter
from .class_transfer import ClassTransfer
from .crop_sampler import UNLABELLED, CropSampler, TrainingBlock

_SCENE_WIDTH = 120.0  # metres
_SCENE_DENSITY_RANGE = (2.0, 16.0)  # pulses per square metre
_SCENE_CRS = "EPSG:32632"
_SCENE_SEED = 7
_MIN_OVERLAP = 0.25  # fraction of a new class that the base model must predict as one class


def create_replay_sampler(
    base: NetworkModel, spacing: float, optimizer_config: OptimizerConfig, directory: Path, progress: Progress
) -> CropSampler:
    """Return a generated scene with points about `spacing` metres apart, in which rare classes are oversampled."""
    density = float(np.clip(max(spacing, 1e-3) ** -2, *_SCENE_DENSITY_RANGE))
    points, path = generate_sample_scene(_SCENE_WIDTH, density, _SCENE_SEED), directory / "replay.las"
    write_point_cloud(path, points, _SCENE_CRS, progress.create_subrange(0, 0.2))
    allowed = np.arange(UNLABELLED + 1)[:, None] == np.unique(points.classification)
    store = ArrayStore(directory / "replay", get_memory_budget())
    blocks = read_blocks(
        PointCloudSource(str(path)),
        BlockRequirements(deserialize_filter(base.card.terrain or {})),
        ASPRS,
        progress.create_subrange(0.2, 1),
    )
    training_blocks = [TrainingBlock.from_block(block, (), allowed, optimizer_config, store) for block, _ in blocks]
    return CropSampler([training_blocks], training_blocks, optimizer_config)


class Teacher:
    """Assigns pseudo-labels: for each point, the set of classes that agree with the base model's prediction."""

    def __init__(self, base: NetworkModel, transfer: ClassTransfer, device: torch.device) -> None:
        self.network, self._device = base.create_network(device).requires_grad_(False), device
        self._column_count = RADIOMETRY + sum(RADIOMETRY_CHANNELS[name] for name in base.card.attributes)
        self._transfer = transfer
        is_labelled, base_rows = ~transfer.is_retained, np.arange(len(transfer.target_rows))[:, None]
        # Each table is (base classes, classes) bool.
        retained = (transfer.target_rows[:, None] == np.arange(len(is_labelled))) & transfer.is_retained
        has_retained = retained.any(axis=1, keepdims=True)
        is_unspecific = (retained & transfer.is_unclassified).any(axis=1, keepdims=True)
        is_new = is_labelled & (transfer.source_rows < 0)
        subclasses = is_labelled & (transfer.source_rows == base_rows)
        replayed = np.where(has_retained, retained | subclasses | (is_new & is_unspecific), is_labelled)
        # An unlabelled point of the user's clouds may be of a new class, which the base model cannot predict.
        tables = (retained, replayed, replayed | is_new, transfer.is_unclassified)
        self._retained, self._replayed, self._unlabelled, self._is_unclassified = (
            torch.from_numpy(table).to(device) for table in tables
        )

    def label_batch(self, batch: NetworkInput, allowed: Tensor) -> tuple[Tensor, Tensor]:
        """Return the labels and the pseudo-labels of `batch`, whose last crop is from the generated scene.

        `allowed` and both results are (n, classes) bool. An unclassified label yields to a retained class, since
        producers leave unclassified whatever they do not map.
        """
        predicted = self._predict_batch(batch)
        pseudo_labels = self._unlabelled[predicted]
        # Where the user relabels a class of the base model, the generated scene must not contradict the labels.
        counts = self._count_overlaps(predicted, allowed)
        is_relabelled = self._unlabelled & (counts > _MIN_OVERLAP * counts.sum(dim=0))
        pseudo_labels[-batch.sizes[-1] :] = (self._replayed | is_relabelled)[predicted[-batch.sizes[-1] :]]
        retained = self._retained[predicted]
        is_overridden = ((allowed & self._is_unclassified).any(dim=1) & retained.any(dim=1))[:, None]
        is_unlabelled = ~allowed.any(dim=1, keepdim=True)
        return allowed & ~is_overridden, (retained & is_overridden) | (pseudo_labels & is_unlabelled)

    def initialise_new_rows(self, network: SegmentationNetwork, batch: NetworkInput, allowed: Tensor) -> None:
        """Copy to each new class the head row of the base class that is predicted for most of its points in `batch`.

        A random row would take many steps to overtake that of a retained class.
        """
        counts = self._count_overlaps(self._predict_batch(batch), allowed)
        for row in np.flatnonzero((self._transfer.source_rows < 0) & counts.any(dim=0).cpu().numpy()):
            for parameter, source in zip(network.head.parameters(), self.network.head.parameters(), strict=True):
                parameter.data[row] = source[counts[:, row].argmax()]

    def _count_overlaps(self, predicted: Tensor, allowed: Tensor) -> Tensor:
        """Return (base classes, classes) point counts, by prediction and label."""
        return torch.zeros_like(self._replayed, dtype=torch.float32).index_add_(0, predicted, allowed.float())

    def _predict_batch(self, batch: NetworkInput) -> Tensor:
        return torch.cat([self._predict(table) for table in batch.table.split(batch.sizes)])

    def merge_retained(self, reference: np.ndarray, predicted: np.ndarray) -> np.ndarray:
        """Return the (n,) class indices `predicted`, counting a retained class as correct if unclassified."""
        is_compatible = self._transfer.is_unclassified[reference] & self._transfer.is_retained[predicted]
        return np.where(is_compatible, reference, predicted)

    def _predict(self, table: Tensor) -> Tensor:
        batch = NetworkInput(
            table[:, : self._column_count].contiguous(), (len(table),), query_mask=np.ones(len(table), bool)
        )
        with torch.no_grad(), create_autocast(self._device):
            output = self.network(batch)
        return output.logits.argmax(dim=1)[output.unit_indices]
