"""Fitting of classification trees by Gini impurity, on features quantised to 256 bins.

A split is found from a histogram of the node's rows. That avoids the sort per node and feature of an exact search.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from ..geometry.parallel import kernel, map_in_threads, run_in_slices
from .trees import TreeEnsemble

_BIN_COUNT = 256
_MAX_QUANTILE_ROWS = 50_000
_BLOCK_ROWS = 256  # of a matrix, which stay in the CPU cache for all features


@dataclass(frozen=True)
class BinnedMatrix:
    """`bins` is (features, rows) uint8: the number of a feature's (features, 255) float32 `edges` below each value."""

    bins: np.ndarray
    edges: np.ndarray

    @classmethod
    def from_matrix(cls, matrix: np.ndarray) -> BinnedMatrix:
        """Quantise (rows, features) float32 at its quantiles. NaN is in the first bin, as it exceeds no threshold."""
        bins = np.empty(matrix.shape[::-1], np.uint8)
        edges = np.full((matrix.shape[1], _BIN_COUNT - 1), np.inf, np.float32)

        samples = matrix[:: len(matrix) // _MAX_QUANTILE_ROWS + 1].T.copy()

        def find_edges(feature: int) -> None:
            sample = np.sort(samples[feature])
            sample = sample[np.isfinite(sample)]
            distinct = np.unique(sample)
            lower = np.arange(max(len(distinct) - 1, 0))
            if len(distinct) > _BIN_COUNT:
                quantiles = sample[np.arange(1, _BIN_COUNT) * len(sample) // _BIN_COUNT]
                lower = np.unique(distinct.searchsorted(quantiles).clip(max=len(distinct) - 2))
            edges[feature, : len(lower)] = distinct[lower] / 2 + distinct[lower + 1] / 2

        map_in_threads(find_edges, range(matrix.shape[1]))
        run_in_slices(_assign_bins, len(matrix), matrix, edges, bins)
        return cls(bins, edges)

    def fit_tree(
        self, rows: np.ndarray, classes: np.ndarray, class_count: int, max_depth: int, min_leaf_size: int, seed: int
    ) -> tuple[TreeEnsemble, np.ndarray]:
        """Fit one tree to `rows`, whose class indices are in `classes`. Each split tries sqrt(features) features.

        Returns the tree, and each feature's fraction of the decrease in impurity.
        """
        limits = (max_depth, min_leaf_size, math.isqrt(len(self.bins)))
        splits, counts, importances = _fit_nodes(
            self.bins.take(rows, axis=1), classes.take(rows).astype(np.uint8), class_count, *limits, seed
        )
        is_internal = splits[:, 0] >= 0
        node_ids = np.where(is_internal, is_internal.cumsum() - 1, -(~is_internal).cumsum()).astype(np.int32)
        (features, last_bins, first_children), leaf_counts = splits[is_internal].T, counts[~is_internal]
        tree = TreeEnsemble(
            node_ids[:1],
            features.astype(np.uint16),
            self.edges[features, last_bins],
            node_ids[first_children[:, None] + np.arange(2)],
            np.rint(255 * leaf_counts / leaf_counts.sum(axis=1, keepdims=True)).astype(np.uint8),
        )
        return tree, importances / max(importances.sum(), 1e-30)


@kernel
def _assign_bins(start: int, stop: int, matrix: np.ndarray, edges: np.ndarray, bins: np.ndarray) -> None:
    for first_row in range(start, stop, _BLOCK_ROWS):
        for feature in range(len(edges)):
            for i in range(np.uint64(first_row), np.uint64(min(first_row + _BLOCK_ROWS, stop))):
                index = 0
                for bit in range(7, -1, -1):  # a binary search without branches
                    index += (matrix[i, feature] > edges[feature, np.uint64(index + (1 << bit) - 1)]) << bit
                bins[feature, i] = index


@kernel
def _find_best_split(
    bins: np.ndarray, classes: np.ndarray, rows: np.ndarray, totals: np.ndarray, min_leaf_size: int, work: np.ndarray
) -> tuple[float, int]:
    """Return the best score, or -1 without a valid split, and the last bin of the first child.

    The score is the sum, over both children, of their squared class counts divided by their row count. `work` is
    (257, classes + 1) int32 zeros, and is zero again on return.
    """
    class_count, min_bin, max_bin = len(totals), _BIN_COUNT, 0
    for i in range(len(rows)):
        index = bins[rows[i]]
        work[index, classes[rows[i]]] += 1
        work[index, np.uint64(class_count)] += 1
        min_bin, max_bin = min(min_bin, index), max(max_bin, index)
    best_score, best_bin, score, previous_bin, first_count = -1.0, 0, -1.0, 0, 0
    for index in range(min_bin, max_bin + 1):
        if not work[index, class_count]:
            continue
        if score > best_score:  # the threshold is in the middle of the empty bins
            best_score, best_bin = score, (previous_bin + index - 1) // 2
        first_count, first_sum, second_sum = first_count + work[index, class_count], 0, 0
        for k in range(class_count):
            count = work[_BIN_COUNT, k] + work[index, k]
            work[_BIN_COUNT, k], work[index, k] = count, 0
            first_sum, second_sum = first_sum + count * count, second_sum + (totals[k] - count) ** 2
        work[index, class_count], previous_bin, second_count = 0, index, len(rows) - first_count
        is_valid = min(first_count, second_count) >= min_leaf_size
        score = first_sum / first_count + second_sum / second_count if is_valid else -1.0
    for k in range(class_count):
        work[_BIN_COUNT, k] = 0
    return best_score, best_bin


@kernel
def _fit_nodes(
    bins: np.ndarray,
    classes: np.ndarray,
    class_count: int,
    max_depth: int,
    min_leaf_size: int,
    candidate_count: int,
    seed: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return three arrays: each node's feature (-1 in a leaf), last bin and first child; its class counts; and each
    feature's decrease in impurity.
    """
    np.random.seed(seed)  # numba's generator is local to the thread
    feature_count, row_count = bins.shape
    splits, spans = np.empty((2 * row_count, 3), np.int32), np.empty((2 * row_count, 3), np.int32)
    counts, importances = np.zeros((2 * row_count, class_count), np.int32), np.zeros(feature_count)
    rows, second_rows = np.arange(row_count).astype(np.uint32), np.empty(row_count, np.uint32)
    work, features = np.zeros((_BIN_COUNT + 1, class_count + 1), np.int32), np.arange(feature_count)
    spans[0, 0], spans[0, 1], spans[0, 2] = 0, row_count, 0  # the range in `rows`, and the depth
    node, node_count = -1, 1
    while node + 1 < node_count:
        node += 1
        start, stop, depth, squares = spans[node, 0], spans[node, 1], spans[node, 2], 0
        for i in range(start, stop):
            counts[node, classes[rows[i]]] += 1
        for k in range(class_count):
            squares += counts[node, k] * counts[node, k]
        splits[node, 0], best_score, tried_count = -1, -1.0, 0
        if depth == max_depth or stop - start < 2 * min_leaf_size or squares == (stop - start) * (stop - start):
            continue
        while tried_count < feature_count and (tried_count < candidate_count or best_score < 0):
            drawn = tried_count + int(np.random.random() * (feature_count - tried_count))
            feature = features[drawn]
            features[drawn], features[tried_count], tried_count = features[tried_count], feature, tried_count + 1
            score, last_bin = _find_best_split(
                bins[feature], classes, rows[start:stop], counts[node], min_leaf_size, work
            )
            if score > best_score:
                best_score, splits[node, 0], splits[node, 1] = score, feature, last_bin
        if best_score < 0:
            continue
        importances[splits[node, 0]] += best_score - squares / (stop - start)
        middle, second_count = start, 0
        for i in range(start, stop):  # a stable partition, so that reads of `bins` stay in ascending order
            row = rows[i]
            is_second = bins[splits[node, 0], row] > splits[node, 1]
            rows[middle], second_rows[second_count] = row, row
            middle, second_count = middle + 1 - is_second, second_count + is_second
        for i in range(second_count):
            rows[middle + i] = second_rows[i]
        splits[node, 2] = node_count
        for child_start, child_stop in ((np.int64(start), np.int64(middle)), (np.int64(middle), np.int64(stop))):
            spans[node_count, 0], spans[node_count, 1], spans[node_count, 2] = child_start, child_stop, depth + 1
            node_count += 1
    return splits[:node_count], counts[:node_count], importances
