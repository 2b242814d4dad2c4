"""A trained forest, and its class probabilities for a block."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...core.model_card import ModelCard
from ...core.progress import Progress
from ..features.pyramid import MATRIX_CHUNK_ROWS, FeatureConfig, FeaturePyramid
from ..geometry.block import Block
from ..geometry.parallel import map_in_threads
from .smoothing import find_smoothing_support, smooth_probabilities
from .trees import VOTING_VERSION, TreeEnsemble


@dataclass(frozen=True)
class ForestModel:
    """A trained forest. The (classes,) float32 `weights` scale the votes, to partly undo the balanced sampling."""

    card: ModelCard
    feature_config: FeatureConfig
    trees: TreeEnsemble
    weights: np.ndarray
    voting_version: int = VOTING_VERSION

    def predict_probabilities(self, block: Block, smoothing: int, progress: Progress) -> tuple[np.ndarray, np.ndarray]:
        """Return (voxels, classes) unnormalised probabilities, and the (core points,) voxel index of each point."""
        config = self.feature_config
        pyramid = FeaturePyramid(config, block, progress.create_subrange(0, 0.1 if config.is_paper_preset else 0.5))
        voting_progress = progress.create_subrange(0.1 if config.is_paper_preset else 0.5, 0.95)
        core_voxel_count = pyramid.voxels.count_leading_voxels(block.core_count)
        rows = find_smoothing_support(pyramid.neighbours, core_voxel_count, smoothing)
        probabilities = np.zeros((len(pyramid.voxels), len(self.weights)), np.float32)

        def predict_chunk(start: int) -> None:
            chunk = rows[start : start + MATRIX_CHUNK_ROWS]
            matrix = pyramid.build_matrix(chunk)
            probabilities[chunk] = self.trees.predict_probabilities(matrix, self.voting_version, self.weights)

        for starts, _ in voting_progress.iterate_items(
            np.array_split(range(0, len(rows), MATRIX_CHUNK_ROWS), len(rows) // (64 * MATRIX_CHUNK_ROWS) + 1)
        ):
            map_in_threads(predict_chunk, starts)
        smoothed = smooth_probabilities(
            probabilities,
            pyramid.heights,
            pyramid.neighbours,
            config.voxel_size,
            not config.is_paper_preset,
            smoothing,
        )
        return smoothed[:core_voxel_count], pyramid.voxels.voxel_indices[: block.core_count]
