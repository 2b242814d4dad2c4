"""The interface of a loaded network: test-time views, and recursive splitting when memory runs out."""

from __future__ import annotations

from abc import ABC, abstractmethod

import numpy as np

from ...core.errors import SemsegError
from ...core.model_card import ModelCard
from ...core.progress import Progress
from ..geometry.attributes import PointAttribute
from .hardware import is_out_of_memory
from .point_table import X, Y

# Four 90-degree rotations, then their reflections. Each view is also offset by a fraction of a voxel, which changes the
# voxelisation.
_VIEW_MATRICES = (
    (1, 0, 0, 1),
    (0, -1, 1, 0),
    (-1, 0, 0, -1),
    (0, 1, -1, 0),
    (-1, 0, 0, 1),
    (0, 1, 1, 0),
    (1, 0, 0, -1),
    (0, -1, -1, 0),
)
_VIEW_OFFSET = 1.171875
_MIN_SPLIT_POINTS = 20_000


class Predictor(ABC):
    """A model on its device, for inference from any thread.

    Attributes:
        margin: The radius of the receptive field in metres. No point further away in x or y affects a prediction.
        accelerator: The name of the device, or "" for the CPU.
        attributes: What the network can output in addition to the classes.
    """

    def __init__(
        self, card: ModelCard, margin: float, accelerator: str = "", attributes: tuple[PointAttribute, ...] = ()
    ) -> None:
        self.card, self.margin, self.accelerator, self.attributes = card, margin, accelerator, attributes

    def predict_probabilities(
        self, table: np.ndarray, core_count: int, view_index: int, progress: Progress, explain: bool = False
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return (units, classes) float32 probabilities, and the unit index of the first `core_count` points.

        If `explain`, `attributes` follow as further columns. On an out-of-memory error, the core is bisected.
        """
        try:
            return self._predict_table(_transform_view(table, view_index), core_count, progress, explain)
        except (RuntimeError, MemoryError) as error:
            if not is_out_of_memory(error):
                raise
        # Retry outside the handler, whose traceback keeps the tensors alive.
        positions = table[:, int(np.ptp(table[:core_count, Y]) > np.ptp(table[:core_count, X]))]
        is_lower = positions[:core_count] <= (positions[:core_count].min() + positions[:core_count].max()) / 2
        if core_count < _MIN_SPLIT_POINTS or is_lower.all():
            raise SemsegError("The device has too little free memory, even for small blocks. Choose the CPU.")
        progress.info("Out of memory: continuing with smaller blocks.")
        probabilities = np.empty((core_count, len(self.card.classes) + explain * len(self.attributes)), np.float32)
        for is_in_half in (is_lower, ~is_lower):
            core_indices = np.flatnonzero(is_in_half)
            is_in_margin = (positions >= positions[core_indices].min() - self.margin) & (
                positions <= positions[core_indices].max() + self.margin
            )
            is_in_margin[core_indices] = False
            half_table = table[np.concatenate([core_indices, np.flatnonzero(is_in_margin)])]
            unit_probabilities, unit_indices = self.predict_probabilities(
                half_table, len(core_indices), view_index, progress, explain
            )
            probabilities[core_indices] = unit_probabilities[unit_indices]
        return probabilities, np.arange(core_count, dtype=np.int32)

    def estimate_seconds_per_hectare(self) -> float:
        """Benchmark a network whose run time depends mostly on area. Return 0 for any other."""
        return 0.0

    @abstractmethod
    def _predict_table(
        self, table: np.ndarray, core_count: int, progress: Progress, explain: bool
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return the result of `predict_probabilities` in one pass."""


def _transform_view(table: np.ndarray, view_index: int) -> np.ndarray:
    if not view_index:
        return table
    (a, b, c, d), transformed = _VIEW_MATRICES[view_index], table.copy()
    transformed[:, X] = a * table[:, X] + b * table[:, Y] + view_index * _VIEW_OFFSET
    transformed[:, Y] = c * table[:, X] + d * table[:, Y] + view_index * _VIEW_OFFSET
    return transformed
