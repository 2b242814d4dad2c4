"""Fitting a forest with built-in spatial cross-validation.

Each tree excludes one of five spatial folds. Every row is thus scored by trees that were not trained on its fold, while
the forest as a whole is trained on all rows.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from ...core.progress import Progress
from ..evaluation.scores import compute_confusion_matrix, compute_mean_iou
from ..forest.tree_fitting import BinnedMatrix
from ..forest.trees import TreeEnsemble
from ..geometry.parallel import get_thread_count, map_in_threads
from .forest_sampling import FOLD_COUNT, TrainingSamples

_SEARCH_MAX_DEPTHS = (10, 20, 30)
_SEARCH_MIN_LEAF_SIZES = (2, 8)
_SEARCH_TREE_COUNT = 15
_PRIOR_EXPONENTS = (0.0, 0.125, 0.25, 0.375, 0.5, 0.75, 1.0)


@dataclass(frozen=True)
class ForestConfig:
    """`rows_per_tree` is the bootstrap sample size, and `min_leaf_size` the minimum row count of a leaf."""

    tree_count: int
    max_depth: int
    min_leaf_size: int
    rows_per_tree: int
    seed: int


@dataclass(frozen=True)
class FittedForest:
    """`confusion` counts points, predicted by the trees that excluded each row's fold."""

    trees: TreeEnsemble
    weights: np.ndarray
    confusion: np.ndarray
    importances: np.ndarray


def fit_forest(
    samples: TrainingSamples, class_count: int, forest_config: ForestConfig, progress: Progress
) -> FittedForest:
    folds, _ = samples.assign_folds()
    training_rows_by_fold = [np.flatnonzero((folds != fold) | (folds == fold).all()) for fold in range(FOLD_COUNT)]

    binned = BinnedMatrix.from_matrix(samples.matrix)

    def fit_tree(tree_index: int) -> tuple[TreeEnsemble, np.ndarray]:
        rng = np.random.default_rng([forest_config.seed, tree_index])
        training_rows = training_rows_by_fold[tree_index % FOLD_COUNT]
        rows = np.sort(rng.choice(training_rows, min(forest_config.rows_per_tree, len(training_rows))))
        limits = (forest_config.max_depth, forest_config.min_leaf_size)
        return binned.fit_tree(rows, samples.classes, class_count, *limits, int(rng.integers(2**31)))

    fitted_trees = []
    tree_batches = np.array_split(
        range(forest_config.tree_count), -(-forest_config.tree_count // (2 * get_thread_count()))
    )
    for tree_indices, _ in progress.iterate_items(tree_batches):
        fitted_trees += map_in_threads(fit_tree, tree_indices)
    trees, importances = zip(*fitted_trees, strict=True)

    votes = np.zeros((len(folds), class_count), np.float32)

    def predict_fold(fold: int) -> None:
        votes[folds == fold] = TreeEnsemble.concatenate(trees[fold::FOLD_COUNT]).predict_probabilities(
            samples.matrix[folds == fold]
        )

    map_in_threads(predict_fold, range(FOLD_COUNT))
    # Balanced sampling favours rare classes. Reweight by the class priors, raised to the exponent that scores best.
    priors = np.bincount(samples.classes, samples.weights, class_count) / np.maximum(
        np.bincount(samples.classes, minlength=class_count), 1
    )
    weight_candidates = [
        ((priors / priors.max()) ** exponent + 1e-6).astype(np.float32) for exponent in _PRIOR_EXPONENTS
    ]
    confusions = [
        compute_confusion_matrix(samples.classes, (votes * weights).argmax(axis=1), class_count, samples.weights)
        for weights in weight_candidates
    ]
    best_index = int(np.argmax([compute_mean_iou(confusion) for confusion in confusions]))
    return FittedForest(
        TreeEnsemble.concatenate(trees),
        weight_candidates[best_index],
        confusions[best_index],
        np.mean(importances, axis=0),
    )


def search_hyperparameters(
    samples: TrainingSamples, class_count: int, forest_config: ForestConfig, progress: Progress
) -> ForestConfig:
    """Return `forest_config` with the depth and leaf size that have the best cross-validated mean IoU."""
    candidates = [
        replace(forest_config, max_depth=depth, min_leaf_size=leaf_size)
        for depth, leaf_size in product(_SEARCH_MAX_DEPTHS, _SEARCH_MIN_LEAF_SIZES)
    ]
    scores = []
    for candidate, candidate_progress in progress.iterate_items(candidates):
        scores.append(
            compute_mean_iou(
                fit_forest(
                    samples, class_count, replace(candidate, tree_count=_SEARCH_TREE_COUNT), candidate_progress
                ).confusion
            )
        )
        progress.info(
            "Depth {depth}, leaves of {leaf}: mean IoU {score:.1%}.",
            depth=candidate.max_depth,
            leaf=candidate.min_leaf_size,
            score=scores[-1],
        )
    return candidates[int(np.argmax(scores))]
