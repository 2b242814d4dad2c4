"""Measurements of the water surface and of the shore in the squares (nodes) that each water polygon touches."""

from __future__ import annotations

import numpy as np

from ..geometry.grid import Grid
from ..terrain.morphology import dilate_raster, erode_raster

NODE_SIZE = 8.0
MARGIN_CELLS = 4
NODE_DTYPE = np.dtype(
    [
        ("polygon", np.int32),
        ("row", np.int32),  # on the map, in steps of NODE_SIZE
        ("column", np.int32),
        ("water_z", np.float32),  # mean of the water points; NaN without any
        ("shore_z", np.float32),  # minimum of the ground at the outline; NaN without any
        ("bank_height", np.float32),  # mean rise of the ground behind the outline; NaN without any
        ("cell_count", np.uint8),
        ("empty_cell_count", np.uint8),
        ("water_cell_count", np.uint8),
        ("is_on_rim", np.bool_),  # whether there are points just outside the polygon
    ]
)
_BANK_RADIUS = 3  # cells


def measure_nodes(
    labels: np.ndarray, grid: Grid, is_occupied: np.ndarray, ground_z: np.ndarray, water_z: np.ndarray
) -> np.ndarray:
    """Return the `NODE_DTYPE` records of `grid` without its margin of `MARGIN_CELLS`.

    Args:
        labels: (rows, columns) int32: 1 + the index of the polygon that touches each cell, or 0.
        is_occupied: (rows, columns) bool: whether a cell has any point.
        ground_z: (rows, columns) float32 metres of the lowest ground point; NaN without any.
        water_z: (rows, columns) float32 metres of the mean water point; NaN without any.
    """
    as_float = labels.astype(np.float32)
    owners = np.where(labels > 0, labels, dilate_raster(as_float, 1).astype(np.int32))
    is_selected = np.pad(owners[MARGIN_CELLS:-MARGIN_CELLS, MARGIN_CELLS:-MARGIN_CELLS] > 0, MARGIN_CELLS)
    rows, columns = cells = np.nonzero(is_selected)
    cells_per_node = round(NODE_SIZE / grid.cell_size)
    node_rows, node_columns = (rows + grid.row) // cells_per_node, (columns + grid.column) // cells_per_node
    keys = np.ravel_multi_index(
        (owners[cells], node_rows - grid.row // cells_per_node, node_columns - grid.column // cells_per_node),
        (int(owners.max()) + 1, *grid.shape),
    )
    _, first_indices, node_indices = np.unique(keys, return_index=True, return_inverse=True)

    def sum_by_node(values: np.ndarray) -> np.ndarray:
        return np.bincount(node_indices, np.nan_to_num(values), len(first_indices))

    def average_by_node(values: np.ndarray) -> np.ndarray:
        counts = sum_by_node(~np.isnan(values))
        return sum_by_node(values) / np.where(counts > 0, counts, np.nan)

    is_inside = labels[cells] > 0
    shore_z = np.where(erode_raster(as_float, 1)[cells] == 0, ground_z[cells], np.float32(np.nan))
    nodes = np.zeros(len(first_indices), NODE_DTYPE)
    nodes["polygon"] = owners[cells][first_indices] - 1
    nodes["row"], nodes["column"] = node_rows[first_indices], node_columns[first_indices]
    nodes["water_z"], nodes["shore_z"] = average_by_node(water_z[cells]), np.nan
    np.fmin.at(nodes["shore_z"], node_indices, shore_z)
    nodes["bank_height"] = average_by_node(_average_neighbours(ground_z)[cells] - shore_z)
    nodes["cell_count"] = sum_by_node(is_inside)
    nodes["empty_cell_count"] = sum_by_node(is_inside & ~is_occupied[cells])
    nodes["water_cell_count"] = sum_by_node(~np.isnan(water_z[cells]))
    nodes["is_on_rim"] = sum_by_node(~is_inside & is_occupied[cells]) > 0
    return nodes


def _average_neighbours(raster: np.ndarray) -> np.ndarray:
    """Return the mean of the cells within `_BANK_RADIUS` that are not NaN."""
    totals = np.stack([np.nan_to_num(raster), ~np.isnan(raster)])
    for _ in range(2):
        padded = np.pad(totals, ((0, 0), (_BANK_RADIUS, _BANK_RADIUS), (0, 0)))
        totals = np.sum([padded[:, i : i + totals.shape[1]] for i in range(2 * _BANK_RADIUS + 1)], axis=0).mT
    return totals[0] / np.maximum(totals[1], 1)
