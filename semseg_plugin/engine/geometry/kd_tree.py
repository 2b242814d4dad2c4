"""A k-d tree. The queries are in a tree too, so that those of one leaf share their candidates."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .nearest_search import CHILD, STACK_SIZE, START, STOP, search_nearest
from .parallel import inline_kernel, kernel, map_in_threads, run_in_slices

_LEAF_SIZE = 48
_SUBTREE_COUNT, _MIN_SUBTREE_POINTS = 12, 50_000  # fixed, so that the tree does not depend on the thread count


@dataclass(frozen=True)
class KdTree:
    """A k-d tree.

    Attributes:
        xyz: (n, 3) float32 points in tree order, in metres.
        order: (n,) int32 original index of each point.
        nodes: (nodes, 3) int32 start and stop of the node's points, and its first child's index (0 for a leaf).
        boxes: (nodes, 6) float32 minimum and maximum corners.
        leaves: (leaves,) int64 indices of the leaf nodes, in the order of their points.
    """

    xyz: np.ndarray
    order: np.ndarray
    nodes: np.ndarray
    boxes: np.ndarray
    leaves: np.ndarray

    @classmethod
    def build(cls, xyz: np.ndarray) -> KdTree:
        xyz, order = np.array(xyz, np.float32, order="C"), np.arange(len(xyz), dtype=np.int32)
        subtree_size = max(len(xyz) // _SUBTREE_COUNT, _MIN_SUBTREE_POINTS)
        if len(xyz) <= subtree_size:
            nodes, boxes = _build_tree(xyz, order, _LEAF_SIZE)
        else:
            nodes, boxes = _build_subtrees(xyz, order, *_build_tree(xyz, order, subtree_size))
        leaves = np.flatnonzero(nodes[:, CHILD] == 0)
        return cls(xyz, order, nodes, boxes, leaves[nodes[leaves, START].argsort()])

    def query_nearest(self, queries: KdTree, count: int, max_distance: float, jitter: float = 2e-6) -> np.ndarray:
        """Return (queries, count) int32 indices of the nearest points within `max_distance` metres, padded with -1.

        Rows are sorted by distance. Queries are offset by about `jitter` metres, which breaks ties by position rather
        than by point order.
        """
        neighbours = np.empty((len(queries.xyz), count), np.int32)
        trees = ((tree.xyz, tree.order, tree.nodes, tree.boxes) for tree in (queries, self))
        arguments = queries.leaves, *trees, np.float32(max_distance), np.float32(jitter), neighbours
        run_in_slices(search_nearest, len(queries.leaves), *arguments, min_slice_size=256)
        return neighbours


def _build_subtrees(
    xyz: np.ndarray, order: np.ndarray, nodes: np.ndarray, boxes: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Split the large leaves of the tree `nodes` in parallel, and return the nodes and boxes of the whole tree."""
    leaves = np.flatnonzero(nodes[:, CHILD] == 0)
    spans = [slice(start, stop) for start, stop in nodes[leaves, :CHILD].tolist()]
    subtrees = map_in_threads(lambda span: _build_tree(xyz[span], order[span], _LEAF_SIZE), spans)
    all_nodes, all_boxes = [nodes], [boxes]
    for leaf, span, (subtree_nodes, subtree_boxes) in zip(leaves, spans, subtrees, strict=True):
        subtree_nodes[:, :CHILD] += span.start
        subtree_nodes[subtree_nodes[:, CHILD] > 0, CHILD] += sum(map(len, all_nodes)) - 1
        nodes[leaf] = subtree_nodes[0]  # the subtree's root replaces the leaf
        all_nodes.append(subtree_nodes[1:])
        all_boxes.append(subtree_boxes[1:])
    return np.concatenate(all_nodes), np.concatenate(all_boxes)


@inline_kernel
def _compute_box(xyz: np.ndarray, start: int, stop: int, boxes: np.ndarray, node: int) -> None:
    for axis in range(3):
        low, high = np.float32(np.inf), np.float32(-np.inf)
        for i in range(start, stop):
            value = xyz[i, axis]
            low, high = value if value < low else low, value if value > high else high
        boxes[node, axis], boxes[node, 3 + axis] = low, high


@inline_kernel
def _partition_points(
    xyz: np.ndarray, order: np.ndarray, start: int, stop: int, axis: int, split_value: float | np.float32
) -> int:
    """Branchless Lomuto partition: a conditional swap would be mispredicted half the time."""
    split = np.uint64(start)
    for i in range(np.uint64(start), np.uint64(stop)):
        is_below = xyz[i, axis] < split_value
        for column in range(3):
            xyz[i, column], xyz[split, column] = xyz[split, column], xyz[i, column]
        order[i], order[split] = order[split], order[i]
        split += np.uint64(is_below)
    return int(np.int64(split))


@kernel
def _build_tree(xyz: np.ndarray, order: np.ndarray, leaf_size: int) -> tuple[np.ndarray, np.ndarray]:
    """Split nodes at the midpoint of the longest axis down to `leaf_size` points, then compute tight bounding boxes."""
    nodes, boxes = np.empty((2 * len(xyz) + 1, 3), np.int32), np.empty((2 * len(xyz) + 1, 6), np.float32)
    nodes[0, START], nodes[0, STOP] = 0, len(xyz)
    _compute_box(xyz, 0, len(xyz), boxes, 0)
    stack, depth, node_count = np.zeros(STACK_SIZE, np.int32), 1, 1
    while depth:
        depth -= 1
        node = stack[depth]
        start, stop = int(np.int64(nodes[node, START])), int(np.int64(nodes[node, STOP]))
        nodes[node, CHILD] = 0
        if stop - start <= leaf_size:
            continue
        axis, split_value, split = 0, np.float32(0), start
        for _ in range(2):
            for candidate_axis in range(3):
                if (
                    boxes[node, 3 + candidate_axis] - boxes[node, candidate_axis]
                    > boxes[node, 3 + axis] - boxes[node, axis]
                ):
                    axis = candidate_axis
            split_value = (boxes[node, axis] + boxes[node, 3 + axis]) * np.float32(0.5)
            split = _partition_points(xyz, order, start, stop, axis, split_value)
            if start < split < stop:
                break
            _compute_box(xyz, start, stop, boxes, node)
        if not start < split < stop:  # duplicate points
            split = (start + stop) // 2
        nodes[node, CHILD] = node_count
        for side in range(2):
            nodes[node_count, START], nodes[node_count, STOP] = split if side else start, stop if side else split
            for corner in range(6):
                boxes[node_count, corner] = boxes[node, corner]
            boxes[node_count, axis if side else 3 + axis] = split_value
            stack[depth] = node_count
            depth, node_count = depth + 1, node_count + 1
    for node in range(node_count - 1, -1, -1):
        child = nodes[node, CHILD]
        if child:
            for axis in range(3):
                boxes[node, axis] = min(boxes[child, axis], boxes[child + 1, axis])
                boxes[node, 3 + axis] = max(boxes[child, 3 + axis], boxes[child + 1, 3 + axis])
        else:
            _compute_box(xyz, nodes[node, START], nodes[node, STOP], boxes, node)
    return nodes[:node_count].copy(), boxes[:node_count].copy()
