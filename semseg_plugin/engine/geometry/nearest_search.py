"""The exact nearest-neighbour search of `KdTree`.

The queries of one leaf share a list of the points around it. Each query guesses its radius from the previous one, takes
the candidates within it, and ranks them, all with SIMD instructions. A query for which that fails, such as an outlier
beside dense points, descends the tree by itself.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from .bit_masks import MASK_WIDTH, compare_less, count_set_bits, find_lowest_bit
from .parallel import inline_kernel, kernel

START, STOP, CHILD = range(3)
"""The columns of `KdTree.nodes`."""
STACK_SIZE = 512
_CANDIDATES_PER_NEIGHBOUR = 64  # the capacity of the list
_MAX_ATTEMPTS = 6
_JITTER_FACTORS = np.float32(1), np.float32(0.618), np.float32(0.277)
_RADIUS_FACTOR = np.float32(1.3)  # of squared radii: a guess over the previous query's result
_GATHER_FACTOR = np.float32(1.7)  # and a list's over the guess


@kernel
def _compute_gap(low: Any, high: Any, other_low: Any, other_high: Any) -> Any:
    """Return the squared distance between two intervals."""
    gap = max(max(other_low - high, low - other_high), np.float32(0))
    return gap * gap


@kernel
def _compute_box_distance(box: Any, boxes: np.ndarray, node: Any) -> Any:
    return (
        _compute_gap(box[0], box[3], boxes[node, 0], boxes[node, 3])
        + _compute_gap(box[1], box[4], boxes[node, 1], boxes[node, 4])
        + _compute_gap(box[2], box[5], boxes[node, 2], boxes[node, 5])
    )


@kernel
def _compute_distance(x: Any, y: Any, z: Any, query: Any, jitter: Any) -> Any:
    dx, dy = x - query[0] + jitter, y - query[1] + jitter * _JITTER_FACTORS[1]
    dz = z - query[2] + jitter * _JITTER_FACTORS[2]
    return dx * dx + dy * dy + dz * dz


@kernel
def _compute_min_distance(query: Any, jitter: Any, boxes: np.ndarray, node: Any) -> Any:
    """Return a lower bound of `_compute_distance` in a box, which is exact if all its points coincide."""
    total = np.float32(0)
    for axis, factor in enumerate(_JITTER_FACTORS):
        low = boxes[node, axis] - query[axis] + jitter * factor
        high = boxes[node, 3 + axis] - query[axis] + jitter * factor
        total += _compute_gap(low, high, np.float32(0), np.float32(0))
    return total


@kernel
def _widen_radius(squared_radius: Any, jitter: Any) -> Any:
    """Allow for the jitter and for rounding."""
    return np.float32((np.sqrt(squared_radius) * 1.0001 + 2 * jitter) ** 2)


@inline_kernel
def _gather_candidates(
    box: Any, limit: Any, tree: Any, stack: np.ndarray, candidates: np.ndarray, indices: np.ndarray
) -> int:
    """List the points within the squared distance `limit` of `box`. Return their count, or -1 if they do not fit."""
    xyz, order, nodes, boxes = tree
    stack[0], depth, count = 0, 1, 0
    while depth:
        depth -= 1
        node = np.uint32(stack[depth])
        child = nodes[node, CHILD]
        if child:
            for side in range(2):
                stack[np.uint64(depth)] = child + side
                depth += _compute_box_distance(box, boxes, np.uint32(child + side)) <= limit
            continue
        if count + nodes[node, STOP] - nodes[node, START] > len(indices):
            return -1
        for i in range(np.uint64(nodes[node, START]), np.uint64(nodes[node, STOP])):
            x, y, z, slot = xyz[i, 0], xyz[i, 1], xyz[i, 2], np.uint64(count)
            candidates[0, slot], candidates[1, slot], candidates[2, slot], indices[slot] = x, y, z, order[i]
            gaps = _compute_gap(box[0], box[3], x, x) + _compute_gap(box[1], box[4], y, y)
            count += gaps + _compute_gap(box[2], box[5], z, z) <= limit
    return count


@inline_kernel
def _select_within(
    distances: np.ndarray, count: int, limit: Any, slots: np.ndarray, selected_distances: np.ndarray
) -> int:
    """List those of the first `count` `distances` that are under `limit`, and return how many they are."""
    selected_count = 0
    for start in range(0, count, 2 * MASK_WIDTH):
        mask = compare_less(distances, start, limit) | compare_less(distances, start + MASK_WIDTH, limit) << MASK_WIDTH
        mask &= (1 << count - start) - 1 if count - start < 2 * MASK_WIDTH else -1
        while mask:
            slot, position = np.uint64(start + find_lowest_bit(mask)), np.uint64(selected_count)
            slots[position], selected_distances[position] = slot, distances[slot]
            selected_count, mask = selected_count + 1, mask & mask - 1
    return selected_count


@kernel
def _descend_tree(query: Any, limit: Any, jitter: Any, tree: Any, stack: np.ndarray, nearest: np.ndarray) -> Any:
    """Fill `nearest` by a depth-first search. Return the squared distance of the last neighbour, or else `limit`."""
    xyz, order, nodes, boxes = tree
    distances = np.full(len(nearest), limit, np.float32)
    nearest[:] = -1
    stack[0], depth = 0, 1
    while depth:
        depth -= 1
        node = stack[depth]
        if _compute_min_distance(query, jitter, boxes, node) >= distances[-1]:
            continue
        child = nodes[node, CHILD]
        if child:
            first_distance = _compute_min_distance(query, jitter, boxes, child)
            is_second_nearer = _compute_min_distance(query, jitter, boxes, child + 1) < first_distance
            stack[depth], stack[depth + 1] = (child, child + 1) if is_second_nearer else (child + 1, child)
            depth += 2
            continue
        for i in range(nodes[node, START], nodes[node, STOP]):
            distance = _compute_distance(xyz[i, 0], xyz[i, 1], xyz[i, 2], query, jitter)
            for rank in range(len(nearest) - 1, -1, -1):
                if distance >= distances[rank]:
                    break
                if rank + 1 < len(nearest):
                    distances[rank + 1], nearest[rank + 1] = distances[rank], nearest[rank]
                distances[rank], nearest[rank] = distance, order[i]
    return distances[-1]


@kernel
def search_nearest(
    start: int,
    stop: int,
    leaves: np.ndarray,
    query_tree: Any,
    tree: Any,
    max_distance: Any,
    jitter: Any,
    neighbours: np.ndarray,
) -> None:
    """Fill the rows of `neighbours` for `leaves[start:stop]` of `query_tree`. A tree is (xyz, order, nodes, boxes)."""
    queries, query_order, query_nodes, query_boxes = query_tree
    neighbour_count, max_limit = neighbours.shape[1], max_distance * max_distance
    capacity, max_selected = _CANDIDATES_PER_NEIGHBOUR * max(neighbour_count, 10), 3 * neighbour_count + MASK_WIDTH
    candidates, indices = np.zeros((3, capacity + MASK_WIDTH), np.float32), np.empty(capacity, np.int32)
    distances, selected_distances = np.zeros((2, capacity + 2 * MASK_WIDTH), np.float32)
    slots, ranked_positions = np.empty((2, capacity), np.uint32)
    stack, guess = np.empty(STACK_SIZE, np.int32), max_limit
    for leaf in leaves[start:stop]:
        corners = query_boxes[leaf]
        box = corners[0], corners[1], corners[2], corners[3], corners[4], corners[5]
        candidate_count, gathered_limit = -1, np.float32(-1)
        for i in range(query_nodes[leaf, START], query_nodes[leaf, STOP]):
            query, row = (queries[i, 0], queries[i, 1], queries[i, 2]), np.uint32(query_order[i])
            limit, selected_count, has_distances = min(guess, max_limit), -1, False
            for _ in range(_MAX_ATTEMPTS):
                if limit > gathered_limit:
                    gathered_limit, has_distances = min(limit * _GATHER_FACTOR, max_limit), False
                    radius = _widen_radius(gathered_limit, jitter)
                    candidate_count = _gather_candidates(box, radius, tree, stack, candidates, indices)
                if candidate_count < 0:
                    break
                for block in range(0, 0 if has_distances else candidate_count, MASK_WIDTH):
                    for lane in range(MASK_WIDTH):
                        j = np.uint64(block + lane)
                        distances[j] = _compute_distance(
                            candidates[0, j], candidates[1, j], candidates[2, j], query, jitter
                        )
                count = _select_within(distances, candidate_count, limit, slots, selected_distances)
                if count <= max_selected and (count >= neighbour_count or limit == max_limit):
                    selected_count = count
                    break
                scale = min(_RADIUS_FACTOR * np.float32(neighbour_count + 1) / np.float32(count + 1), np.float32(4))
                is_gathered_next = limit < gathered_limit < limit * scale
                limit, has_distances = gathered_limit if is_gathered_next else min(limit * scale, max_limit), True
            if selected_count < 0:
                guess = _RADIUS_FACTOR * _descend_tree(query, max_limit, jitter, tree, stack, neighbours[row])
                continue
            for lane in range(MASK_WIDTH):
                selected_distances[np.uint64(selected_count + lane)] = np.inf
            for block in range(0, selected_count, MASK_WIDTH):
                for lane in range(MASK_WIDTH):
                    ranked_positions[np.uint64(block + lane)] = capacity
            for position in range(selected_count):
                distance = selected_distances[np.uint64(position)]
                rank = count_set_bits(compare_less(selected_distances, 0, distance))
                for block in range(MASK_WIDTH, selected_count, MASK_WIDTH):
                    rank += count_set_bits(compare_less(selected_distances, block, distance))
                while ranked_positions[np.uint64(rank)] != capacity:  # a tie
                    rank += 1
                ranked_positions[np.uint64(rank)] = position
            for rank in range(neighbour_count):
                neighbours[row, rank] = indices[slots[ranked_positions[rank]]] if rank < selected_count else -1
            if selected_count >= neighbour_count:
                guess = _RADIUS_FACTOR * selected_distances[ranked_positions[neighbour_count - 1]]
