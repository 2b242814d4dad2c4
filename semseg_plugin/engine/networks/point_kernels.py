"""CPU kernels of the point operations. Each processes samples `start` to `stop` of (samples, n, 3) float32 points."""

from __future__ import annotations

import numpy as np

from ..geometry.parallel import inline_kernel, kernel


@kernel
def sample_farthest(start: int, stop: int, points: np.ndarray, selected: np.ndarray) -> None:
    for sample in range(start, stop):
        x, y, z = points[sample, :, 0].copy(), points[sample, :, 1].copy(), points[sample, :, 2].copy()
        # Non-negative floats have the order of their bit patterns, and an integer maximum vectorises.
        min_distances, last = np.full(len(x), np.inf, np.float32), 0
        bits = min_distances.view(np.int32)
        for rank in range(selected.shape[1]):
            selected[sample, rank] = last
            a, b, c = x[last], y[last], z[last]
            for i in range(len(x)):
                min_distances[i] = min(
                    min_distances[i], (x[i] - a) * (x[i] - a) + (y[i] - b) * (y[i] - b) + (z[i] - c) * (z[i] - c)
                )
            best_key = 0
            for i in range(len(x)):
                best_key = max(best_key, int(np.int64(bits[i]) << 32) - i)
            last = -best_key & 0xFFFFFFFF


@kernel
def _build_grid(
    points: np.ndarray, points_per_cell: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray, float, float, float, int]:
    """Sort `points` into a square grid.

    Returns the sorted points, their original indices, the cell start offsets, the minimum x and y, the cell size, and
    the number of cells per side.
    """
    west, south = points[:, 0].min(), points[:, 1].min()
    grid_size = int((len(points) / points_per_cell) ** 0.5) + 1
    cell_size = max(points[:, 0].max() - west, points[:, 1].max() - south, 1e-3) * 1.001 / grid_size
    cells, starts = np.empty(len(points), np.int64), np.zeros(grid_size * grid_size + 2, np.int64)
    for i in range(len(points)):
        cells[i] = _get_cell_index(points[i, 1], south, cell_size, grid_size) * grid_size + _get_cell_index(
            points[i, 0], west, cell_size, grid_size
        )
        starts[cells[i] + 2] += 1
    for i in range(2, len(starts)):
        starts[i] += starts[i - 1]
    sorted_points, order = np.empty_like(points), np.empty(len(points), np.int64)
    for i in range(len(points)):
        position = starts[cells[i] + 1]
        starts[cells[i] + 1] += 1
        sorted_points[position, 0] = points[i, 0]
        sorted_points[position, 1] = points[i, 1]
        sorted_points[position, 2] = points[i, 2]
        order[position] = i
    return sorted_points, order, starts, west, south, cell_size, grid_size


@inline_kernel
def _get_cell_index(value: float, origin: float, cell_size: float, grid_size: int) -> int:
    return min(max(int((value - origin) / cell_size), 0), grid_size - 1)


@inline_kernel
def _compute_squared_distance(points: np.ndarray, i: int, x: float, y: float, z: float) -> float:
    a, b, c = points[i, 0] - x, points[i, 1] - y, points[i, 2] - z
    return a * a + b * b + c * c


@inline_kernel
def _insert_sorted(keys: np.ndarray, indices: np.ndarray, key: float, index: int) -> None:
    """Insert `key` and `index` into the sorted arrays, dropping the largest key."""
    position = len(keys) - 1
    while position and keys[position - 1] > key:
        keys[position], indices[position] = keys[position - 1], indices[position - 1]
        position -= 1
    keys[position], indices[position] = key, index


@kernel
def query_nearest(start: int, stop: int, points: np.ndarray, queries: np.ndarray, neighbours: np.ndarray) -> None:
    """Find the k nearest neighbours by searching rings of cells, until no further ring can contain a nearer point."""
    count = neighbours.shape[2]
    keys, best_indices = np.empty(count, np.float32), np.zeros(count, np.int64)
    for sample in range(start, stop):
        sorted_points, order, starts, west, south, cell_size, grid_size = _build_grid(points[sample], 1 + count / 3)
        for query in range(queries.shape[1]):
            x, y, z = queries[sample, query, 0], queries[sample, query, 1], queries[sample, query, 2]
            column = _get_cell_index(x, west, cell_size, grid_size)
            row = _get_cell_index(y, south, cell_size, grid_size)
            dx, dy = x - west - column * cell_size, y - south - row * cell_size
            edge_distance = max(min(dx, cell_size - dx, dy, cell_size - dy), 0.0)
            keys[:] = np.inf
            for ring in range(grid_size):
                for grid_row in range(max(row - ring, 0), min(row + ring + 1, grid_size)):
                    is_full_row = abs(grid_row - row) == ring
                    for segment in range(1 if is_full_row else 2):
                        left = column + ring if segment else column - ring
                        right = column + ring if is_full_row else left
                        if right >= 0 and left < grid_size:
                            first = grid_row * grid_size + max(left, 0)
                            last = grid_row * grid_size + min(right + 1, grid_size)
                            for i in range(starts[first], starts[last]):
                                key = _compute_squared_distance(sorted_points, i, x, y, z)
                                if key < keys[count - 1]:
                                    _insert_sorted(keys, best_indices, key, i)
                if keys[count - 1] <= (edge_distance + ring * cell_size) ** 2:
                    break
            for rank in range(count):
                neighbours[sample, query, rank] = order[best_indices[rank]]


@kernel
def query_ball(
    start: int, stop: int, points: np.ndarray, queries: np.ndarray, radius: float, neighbours: np.ndarray
) -> None:
    count = neighbours.shape[2]
    keys = np.empty(count, np.float32)
    best_indices = np.zeros(count, np.int64)
    candidates = np.empty(points.shape[1] + 1, np.int64)
    for sample in range(start, stop):
        sorted_points, order, starts, west, south, cell_size, grid_size = _build_grid(points[sample], 4.0)
        for query in range(queries.shape[1]):
            x, y, z = queries[sample, query, 0], queries[sample, query, 1], queries[sample, query, 2]
            left = _get_cell_index(x - radius, west, cell_size, grid_size)
            right = _get_cell_index(x + radius, west, cell_size, grid_size)
            hit_count = 0
            for grid_row in range(
                _get_cell_index(y - radius, south, cell_size, grid_size),
                _get_cell_index(y + radius, south, cell_size, grid_size) + 1,
            ):
                for i in range(starts[grid_row * grid_size + left], starts[grid_row * grid_size + right + 1]):
                    candidates[hit_count] = order[i]
                    hit_count += _compute_squared_distance(sorted_points, i, x, y, z) <= radius * radius
            keys[:], best_indices[0] = np.inf, 0
            for index in candidates[:hit_count]:
                if index < keys[count - 1]:
                    _insert_sorted(keys, best_indices, index, index)
            for rank in range(count):
                neighbours[sample, query, rank] = best_indices[rank if rank < hit_count else 0]
