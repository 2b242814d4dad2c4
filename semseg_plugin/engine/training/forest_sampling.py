"""Class-balanced sampling of training rows, and their assignment to spatial folds."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...core.progress import Progress
from ..features.pyramid import MATRIX_CHUNK_ROWS, FeatureConfig, FeaturePyramid
from ..geometry.block import Block
from ..geometry.parallel import compute_in_slices
from ..terrain.ground_filter import GroundFilter

FOLD_COUNT = 5
_FOLD_SQUARE_WIDTHS = (48.0, 12.0, 3.0)
_MIN_CLASS_ROWS = 20  # a rarer class, such as a few noise points, must not shrink the squares of all others


@dataclass(frozen=True)
class TrainingSamples:
    """(n, features) rows, (n,) class indices, (n,) inverse sampling rates, and (n, 2) map positions in metres."""

    matrix: np.ndarray
    classes: np.ndarray
    weights: np.ndarray
    positions: np.ndarray

    @classmethod
    def concatenate(cls, parts: Sequence[TrainingSamples]) -> TrainingSamples:
        if len(parts) == 1:
            return parts[0]
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))

    def assign_folds(self) -> tuple[np.ndarray, float]:
        """Return (n,) folds from a pattern of squares, and their width: the largest that splits every class."""
        for square_width in _FOLD_SQUARE_WIDTHS:
            column, row = np.floor(self.positions / square_width).astype(np.int64).T
            folds = (column + 2 * row) % FOLD_COUNT
            counts = np.bincount(
                self.classes * FOLD_COUNT + folds, minlength=FOLD_COUNT * (self.classes.max() + 1)
            ).reshape(-1, FOLD_COUNT)
            counts = counts[counts.sum(axis=1) >= _MIN_CLASS_ROWS]
            if (counts.max(axis=1) <= 0.9 * counts.sum(axis=1)).all():
                break
        return folds, square_width


def compute_sampling_rates(class_counts: np.ndarray, sample_count: int) -> np.ndarray:
    """Return the (classes,) sampling rates that give `sample_count` rows if every class has enough points."""
    return np.minimum(sample_count / len(class_counts) / np.maximum(class_counts, 1), 1.0)


def label_covered_ground(block: Block, ground_filter: GroundFilter, code: int) -> Block:
    """Assign `code` to the class 0 points that lie under labelled points and that `ground_filter` accepts.

    Polygon labels of trees exclude the ground, which the forest would otherwise predict as vegetation.
    """
    codes, grid = block.points.classification, block.terrain.grid
    if codes.all():
        return block
    is_covered = grid.compute_occupancy(block.points, (codes != 0) & (block.terrain.compute_heights(block.points) > 2))
    is_covered_ground = (
        (codes == 0)
        & is_covered.take(grid.get_cell_indices(block.points))
        & ground_filter.is_ground(block.points, block.terrain)
    )
    return replace(
        block, points=replace(block.points, classification=np.where(is_covered_ground, np.uint8(code), codes))
    )


def sample_points(
    blocks: Iterable[tuple[Block, Progress]],
    features: FeatureConfig,
    class_indices: np.ndarray,
    rates: np.ndarray,
    rng: np.random.Generator,
) -> list[TrainingSamples]:
    """Sample each class at its rate in `rates`. `class_indices` maps each code to its class index, or -1."""
    parts = []
    for block, progress in blocks:
        classes = class_indices[block.core_points.classification]
        selected_indices = np.flatnonzero(rng.random(block.core_count, np.float32) < np.append(rates, 0)[classes])
        if len(selected_indices):
            pyramid = FeaturePyramid(features, block, progress)
            positions = block.points.xyz[selected_indices, :2].astype(np.float64) + block.points.origin
            matrix = _build_matrix(pyramid, pyramid.voxels.voxel_indices[selected_indices].astype(np.int64))
            parts.append(
                TrainingSamples(matrix, classes[selected_indices], 1 / rates[classes[selected_indices]], positions)
            )
    return parts


def _build_matrix(pyramid: FeaturePyramid, rows: np.ndarray) -> np.ndarray:
    return compute_in_slices(lambda chunk: pyramid.build_matrix(rows[chunk]), len(rows), MATRIX_CHUNK_ROWS)
