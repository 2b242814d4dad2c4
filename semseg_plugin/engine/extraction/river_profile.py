"""Water levels that are equal from bank to bank and never rise downstream.

Nodes at the same distance from the outlet, measured through the water, form cross-sections. These form a tree (a Reeb
graph) with a branch for each tributary, on which the observed levels are fitted by isotonic regression.
"""

from __future__ import annotations

import heapq

import numpy as np

from .water_nodes import NODE_SIZE

_SECTION_LENGTH = 1.5 * NODE_SIZE  # longer than a diagonal edge, so that no edge skips a section
_SHORE_WEIGHT = 0.05  # of a section without water points; a node with water points has the weight 1
_POOL_TOLERANCE = 0.1  # metres
_MIN_POOL_FRACTION = 0.25
_MIN_POOL_NODE_COUNT = 20


def encode_nodes(rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Return int64 keys that sort as the rows, then the columns."""
    return (rows.astype(np.int64) << 32) + columns


def find_nodes(keys: np.ndarray, queries: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the index of each of `queries` in the sorted `keys`, and a bool mask of those that exist."""
    indices = np.searchsorted(keys, queries).clip(max=len(keys) - 1)
    return indices, keys[indices] == queries


def fit_river_levels(nodes: np.ndarray) -> np.ndarray:
    """Return (n,) float64 levels in metres for `NODE_DTYPE` records sorted by row and column."""
    freeboards = nodes["shore_z"] - nodes["water_z"]
    freeboard = max(np.nanmedian(freeboards), 0) if np.isfinite(freeboards).any() else 0
    shore_z = nodes["shore_z"] - np.float64(freeboard)
    has_water = ~np.isnan(nodes["water_z"])
    observed = np.where(has_water, nodes["water_z"], shore_z)
    distances, sections, parents = _build_section_tree(nodes, observed)

    weights = np.bincount(sections, has_water)
    order = np.lexsort((nodes["water_z"], sections))  # NaN sorts last
    starts = np.searchsorted(sections[order], np.arange(len(parents)))
    medians = nodes["water_z"][order[starts + (weights.astype(np.intp) - 1).clip(0) // 2]].astype(np.float64)
    # A bank only limits the level from above, and so does every level upstream.
    limits = np.full(len(parents), np.inf)
    np.fmin.at(limits, sections, shore_z)
    limits = np.where(weights > 0, medians, limits)
    for section in np.flatnonzero(parents >= 0)[::-1]:
        limits[parents[section]] = min(limits[parents[section]], limits[section])
    max_rise = _estimate_max_gradient(nodes["water_z"], distances) * _SECTION_LENGTH
    for section in np.flatnonzero(weights == 0):
        parent_limit = limits[parents[section]] if parents[section] >= 0 else np.nanmedian(observed)
        if np.isinf(limits[section]):
            limits[section] = parent_limit
        elif parents[section] >= 0:
            limits[section] = min(limits[section], parent_limit + max_rise)
    levels = fit_isotonic_tree(np.where(weights > 0, medians, limits), np.maximum(weights, _SHORE_WEIGHT), parents)

    downstream_levels, upstream_levels = np.where(parents >= 0, levels[parents], levels), np.full(len(levels), np.nan)
    np.fmin.at(upstream_levels, parents[parents >= 0], levels[parents >= 0])
    offsets = (distances - (np.bincount(sections, distances) / np.bincount(sections))[sections]) / _SECTION_LENGTH
    rises = np.where(
        offsets < 0, (levels - downstream_levels)[sections], np.nan_to_num(upstream_levels - levels)[sections]
    )
    return _flatten_pools(levels[sections] + offsets.clip(-0.5, 0.5) * rises)


def fit_isotonic_tree(values: np.ndarray, weights: np.ndarray, parents: np.ndarray) -> np.ndarray:
    """Return the weighted least-squares fit to `values` in which no element is below its parent.

    `parents` is -1 for a root. The lowest block is pooled with its parent's unless that is final (Thompson 1962).
    """
    means, totals, owners = values.tolist(), weights.tolist(), list(range(len(values)))
    is_final = [False] * len(values)

    def find_owner(index: int) -> int:
        while owners[index] != index:
            owners[index] = owners[owners[index]]
            index = owners[index]
        return index

    heap = sorted(zip(means, owners, strict=True))
    while heap:
        mean, block = heapq.heappop(heap)
        if owners[block] != block or is_final[block] or mean != means[block]:
            continue
        parent = find_owner(parents[block]) if parents[block] >= 0 else -1
        if parent < 0 or is_final[parent]:
            is_final[block] = True
        else:
            owners[block] = parent
            totals[parent] += totals[block]
            means[parent] += (mean - means[parent]) * totals[block] / totals[parent]
            heapq.heappush(heap, (means[parent], parent))
    return np.array([means[find_owner(index)] for index in range(len(values))])


def _estimate_max_gradient(water_z: np.ndarray, distances: np.ndarray) -> float:
    """Return twice the mean gradient of the water points, or infinity if they span less than half of `distances`."""
    has_water = ~np.isnan(water_z)
    span = np.ptp(distances[has_water]) if has_water.any() else 0
    return 2 * np.ptp(np.percentile(water_z[has_water], [2, 98])) / span if 2 * span > distances.max() else np.inf


def _build_section_tree(nodes: np.ndarray, observed: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return each node's distance from the outlet and its section, and each section's parent, which precedes it."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components, dijkstra

    keys, steps = encode_nodes(nodes["row"], nodes["column"]), np.array([[0, 1, 1, 1], [1, -1, 0, 1]])
    neighbours, is_edge = find_nodes(keys, keys[:, None] + encode_nodes(*steps))
    (starts, step_indices), ends, shape = is_edge.nonzero(), neighbours[is_edge], (len(nodes),) * 2
    graph = csr_array((NODE_SIZE * np.hypot(*steps)[step_indices], (starts, ends)), shape)
    component_count, components = connected_components(graph, directed=False)
    outlets = []
    for component in range(component_count):
        members = np.flatnonzero(components == component)
        z = observed[members] if np.isfinite(observed[members]).any() else np.zeros(len(members))
        if np.isfinite(nodes["water_z"][members]).mean() > 0.5:
            z = nodes["water_z"][members]
        # The outlet is the low node that is farthest from the high nodes, so one low outlier cannot be taken for it.
        low, high = np.nanpercentile(z, [2, 90])
        from_sources = dijkstra(graph, directed=False, indices=members[z >= high], min_only=True)
        candidates = members[z <= low + _POOL_TOLERANCE]
        outlets.append(candidates[from_sources[candidates].argmax()])
    distances, predecessors, _ = dijkstra(graph, False, outlets, return_predecessors=True, min_only=True)
    bins = distances // _SECTION_LENGTH
    is_in_section = bins[starts] == bins[ends]
    section_graph = csr_array((np.ones(is_in_section.sum()), (starts[is_in_section], ends[is_in_section])), shape)
    labels = connected_components(section_graph, directed=False)[1]
    by_distance = np.argsort(distances, kind="stable")
    first_ranks = np.unique(labels[by_distance], return_index=True)[1]
    sections = np.argsort(np.argsort(first_ranks))[labels]
    entries = predecessors[by_distance[np.sort(first_ranks)]]
    return distances, sections, np.where(entries >= 0, sections[entries.clip(0)], -1)


def _flatten_pools(levels: np.ndarray) -> np.ndarray:
    """Give one level to each large part that is nearly level, such as a lake on a river. The order is preserved."""
    remaining, result = np.sort(levels), levels.copy()
    while len(remaining):
        counts = np.searchsorted(remaining, remaining + _POOL_TOLERANCE, "right") - np.arange(len(remaining))
        start, stop = counts.argmax(), counts.argmax() + counts.max()
        if counts.max() < max(_MIN_POOL_FRACTION * len(levels), _MIN_POOL_NODE_COUNT):
            break
        pool = remaining[start:stop]
        result[(levels >= pool[0]) & (levels <= pool[-1])] = np.median(pool)
        remaining = np.delete(remaining, slice(start, stop))
    return result
