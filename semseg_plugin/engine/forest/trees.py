"""Decision trees as flat arrays, and their compiled traversal."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...core.model_card import require_valid
from ..geometry.parallel import inline_kernel, kernel

VOTING_VERSION = 2
"""The rule for an early exit that new models store."""
_CHUNK_ROWS = 256  # few enough for their features to stay in the CPU cache, and enough to hide memory latency
_COMPACTION_INTERVAL = 4  # levels
_MAX_TREE_COUNT = 1000
_EXIT_INTERVALS = (_MAX_TREE_COUNT + 1, 8, 4)  # trees between tests for an early exit, by voting version
_MIN_AGREEMENT, _MIN_SCALED_LEAD = 0.97, 2.0


@dataclass(frozen=True)
class TreeEnsemble:
    """Trees as arrays. An internal node's id is its index; a leaf's id is the complement (~) of its index.

    Attributes:
        roots: (trees,) int32 node ids.
        features: (nodes,) uint16. A row goes to the second of the (nodes, 2) int32 `children` if this feature exceeds
            the (nodes,) float32 `thresholds`.
        leaves: (leaves, classes) uint8 probabilities, scaled to 255.
    """

    roots: np.ndarray
    features: np.ndarray
    thresholds: np.ndarray
    children: np.ndarray
    leaves: np.ndarray

    @classmethod
    def concatenate(cls, ensembles: Sequence[TreeEnsemble]) -> TreeEnsemble:
        parts, node_count, leaf_count = [], 0, 0
        for item in ensembles:
            roots, children = (
                np.where(ids >= 0, ids + node_count, ids - leaf_count) for ids in (item.roots, item.children)
            )
            parts.append((roots, item.features, item.thresholds, children, item.leaves))
            node_count, leaf_count = node_count + len(item.features), leaf_count + len(item.leaves)
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def validate(self, feature_count: int, class_count: int) -> None:
        """Check that traversal stays in bounds and terminates, since the compiled kernel checks neither."""
        node_count, leaf_count = len(self.features), len(self.leaves)
        shapes = [(len(self.roots),), (node_count,), (node_count,), (node_count, 2), (leaf_count, class_count)]
        arrays = (self.roots, self.features, self.thresholds, self.children, self.leaves)
        for array, shape, dtype in zip(arrays, shapes, ("i4", "u2", "f4", "i4", "u1"), strict=True):
            require_valid(array.shape == shape and array.dtype == dtype, "arrays")
        node_ids = np.concatenate([self.roots, self.children.reshape(-1)])
        require_valid(0 < len(self.roots) <= _MAX_TREE_COUNT, "trees")
        require_valid(-leaf_count <= node_ids.min() and node_ids.max() < node_count, "trees")
        require_valid(((self.children < 0) | (self.children > np.arange(node_count)[:, None])).all(), "trees")
        require_valid(self.features.max(initial=0) < feature_count, "features")

    def predict_probabilities(
        self, matrix: np.ndarray, voting_version: int | None = None, weights: np.ndarray | None = None
    ) -> np.ndarray:
        """Return (rows, classes) float32 probabilities, averaged over the trees and scaled by (classes,) `weights`.

        With a `voting_version`, a row that the first trees decide skips the others: see `_is_decided`.
        """
        weights = np.ones(self.leaves.shape[1], np.float32) if weights is None else weights
        arrays = np.ascontiguousarray(matrix), self.roots, self._records, self.leaves, weights
        return _traverse_trees(*arrays, voting_version or 0)

    @cached_property
    def _records(self) -> np.ndarray:
        """(nodes, 4) int32: both children, the threshold's bits and the feature, which then share a cache line."""
        return np.column_stack([self.children, self.thresholds.view(np.int32), self.features.astype(np.int32)])


@kernel
def _find_leaves(
    matrix: np.ndarray, records: np.ndarray, rows: np.ndarray, nodes: np.ndarray, count: int, leaf_ids: np.ndarray
) -> None:
    """Descend from the first `count` internal `nodes`, and store the result in `leaf_ids[rows]`.

    All rows descend in lockstep, without branches. Finished rows are removed in a loop of their own, because stores
    whose addresses depend on the traversal would keep the processor from overlapping its loads.
    """
    values, fields, width = matrix.reshape(-1), records.reshape(-1), matrix.shape[1]
    thresholds = fields.view(np.float32)
    while count:
        for _ in range(_COMPACTION_INTERVAL):
            for i in range(count):
                node, start = nodes[i], 4 * max(nodes[i], 0)
                value = values[np.uint64(rows[i] * width + fields[np.uint64(start + 3)])]
                child = fields[np.uint64(start + (value > thresholds[np.uint64(start + 2)]))]
                nodes[i] = child ^ ((child ^ node) & (node >> 31))  # a leaf keeps its id
        active_count = 0
        for i in range(count):
            row, node = rows[i], nodes[i]
            rows[np.uint64(active_count)], nodes[np.uint64(active_count)], leaf_ids[row] = row, node, node
            active_count += node >= 0
        count = active_count


@inline_kernel
def _is_decided(votes: np.ndarray, row: int, weights: np.ndarray, tree_count: int, voting_version: int) -> bool:
    """Version 1 needs nearly all votes. In version 2, the lead of the best class must exceed its sampling error."""
    first = second = total = np.float32(0)
    for k in range(votes.shape[1]):
        score = votes[row, k] * (weights[k] if voting_version == 2 else np.float32(1))
        first, second, total = max(first, score), max(second, min(first, score)), total + score
    if voting_version == 2:
        return (first - second) * np.sqrt(np.float32(tree_count)) >= _MIN_SCALED_LEAD * total
    return bool(first >= _MIN_AGREEMENT * np.float32(255 * tree_count))


@kernel
def _traverse_trees(
    matrix: np.ndarray,
    roots: np.ndarray,
    records: np.ndarray,
    leaves: np.ndarray,
    weights: np.ndarray,
    voting_version: int,
) -> np.ndarray:
    exit_interval = _EXIT_INTERVALS[voting_version]
    class_count = leaves.shape[1]
    votes = np.zeros((len(matrix), class_count), np.float32)
    pending_rows = np.empty(_CHUNK_ROWS, np.uint32)
    rows = np.empty(_CHUNK_ROWS, np.uint32)
    nodes = np.empty(_CHUNK_ROWS, np.int32)
    current_nodes = np.empty(len(matrix), np.int32)
    for start in range(0, len(matrix), _CHUNK_ROWS):
        pending_count = min(_CHUNK_ROWS, len(matrix) - start)
        for i in range(pending_count):
            pending_rows[i] = start + i
        for tree, root in enumerate(roots):
            for i in range(pending_count):
                rows[i], nodes[i], current_nodes[pending_rows[i]] = pending_rows[i], root, root
            _find_leaves(matrix, records, rows, nodes, pending_count if root >= 0 else 0, current_nodes)
            for i in range(pending_count):
                row = pending_rows[i]
                leaf = np.uint32(~current_nodes[row])
                for k in range(class_count):
                    votes[row, k] += leaves[leaf, k]
            if (tree + 1) % exit_interval == 0 or tree == len(roots) - 1:
                next_pending_count, vote_total = 0, np.float32(255 * (tree + 1))
                for i in range(pending_count):
                    row = pending_rows[i]
                    if tree == len(roots) - 1 or _is_decided(votes, row, weights, tree + 1, voting_version):
                        for k in range(class_count):
                            votes[row, k] = votes[row, k] / vote_total * weights[k]
                    else:
                        pending_rows[next_pending_count] = row
                        next_pending_count += 1
                pending_count = next_pending_count
    return votes
