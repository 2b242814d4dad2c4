"""Conversion of labelled raster cells to polygons."""

from __future__ import annotations

import numpy as np
import shapely

from ..geometry.grid import Grid
from ..geometry.parallel import kernel


def polygonize_labels(labels: np.ndarray, grid: Grid) -> dict[int, shapely.Polygon]:
    """Return the outline of each positive label in (rows, columns) int32 `labels`, which must be 4-connected."""
    padded = np.pad(labels, 1)
    edge_count = np.count_nonzero(padded[1:] != padded[:-1])
    if not edge_count:
        return {}
    corners = np.empty((4 * edge_count, 4), np.int32)  # an edge has two sides, and each side two ends
    corners = corners[: _trace_rings(padded, corners)]
    coordinates = (corners[:, :2] + np.array([grid.column - 1, grid.row - 1])) * grid.cell_size
    rings = shapely.linearrings(coordinates, indices=corners[:, 2])
    ring_labels = corners[np.unique(corners[:, 2], return_index=True)[1], 3]
    order = np.argsort(ring_labels, kind="stable")  # the first ring of a label is its exterior
    unique_labels, polygon_indices = np.unique(ring_labels[order], return_inverse=True)
    return dict(zip(unique_labels.tolist(), shapely.polygons(rings[order], indices=polygon_indices), strict=True))


@kernel
def _trace_rings(labels: np.ndarray, corners: np.ndarray) -> int:
    """Fill `corners` with the column, row, ring index and label of each ring vertex, and return their count."""
    is_visited = np.zeros(labels.shape, np.bool_)  # the southern edge of each cell
    count, ring_index = 0, 0
    for start_row in range(1, labels.shape[0] - 1):
        for start_column in range(1, labels.shape[1] - 1):
            label = labels[start_row, start_column]
            if label == 0 or labels[start_row - 1, start_column] == label or is_visited[start_row, start_column]:
                continue
            x, y, dx, dy = start_column, start_row, 1, 0  # the interior is on the left
            while not (dx == 1 and is_visited[y, x]):
                if dx == 1:
                    is_visited[y, x] = True
                x, y = x + dx, y + dy
                if labels[y + (dy - dx - 1) // 2, x + (dx + dy - 1) // 2] == label:
                    dx, dy = dy, -dx
                elif labels[y + (dy + dx - 1) // 2, x + (dx - dy - 1) // 2] != label:
                    dx, dy = -dy, dx
                else:
                    continue
                corners[count, 0], corners[count, 1], corners[count, 2], corners[count, 3] = x, y, ring_index, label
                count += 1
            ring_index += 1
    return count
