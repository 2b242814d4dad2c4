"""Selection of one point per cell. Ties are broken by coordinates, so the result is independent of point order."""

from __future__ import annotations

import numpy as np

from ..geometry.grid import Grid
from ..geometry.parallel import kernel, run_in_slices
from ..geometry.point_cloud import PointCloud


def select_cell_minima(points: PointCloud, cell: float, key: np.ndarray) -> np.ndarray:
    """Return int32 indices of the point with the minimum (n,) float32 `key` per cell. Infinite keys are excluded."""
    if not len(points):
        return np.empty(0, np.int32)
    grid = Grid.from_points(points, cell)
    return select_minima_by_cell(points, grid, grid.get_cell_indices(points), key)


def select_minima_by_cell(points: PointCloud, grid: Grid, cells: np.ndarray, key: np.ndarray) -> np.ndarray:
    """Like `select_cell_minima`, for points whose (n,) `cells` in `grid` are known."""
    selected = find_cell_argmin(cells, key, points.xyz, grid.shape[0] * grid.shape[1])
    return selected[selected >= 0]


def select_lowest_points(points: PointCloud, cell: float) -> np.ndarray:
    """Return int32 indices of the lowest last return in each cell."""
    return select_cell_minima(points, cell, np.where(is_last_return(points), points.xyz[:, 2], np.float32(np.inf)))


def select_central_points(points: PointCloud, cell: float, eligible: np.ndarray | bool = True) -> np.ndarray:
    """Return int32 indices of the `eligible` point nearest to the centre of each cell."""
    return select_cell_minima(
        points, cell, np.where(eligible, compute_centre_distances(points, cell), np.float32(np.inf))
    )


def compute_centre_distances(points: PointCloud, cell: float) -> np.ndarray:
    """Return the (n,) float32 squared horizontal distance of each point from its cell's centre, in cells."""
    offsets = compute_cell_offsets(points, cell)
    return np.add(*np.square(offsets, out=offsets))


def is_last_return(points: PointCloud) -> np.ndarray:
    """Return an (n,) bool mask of the points with no later return. Only these can be ground."""
    return points.return_number >= points.return_count


def compute_cell_offsets(points: PointCloud, cell: float) -> np.ndarray:
    """Return (2, n) float32 east and north offsets from each point's cell centre, in cells, from -0.5 to 0.5."""
    offsets = np.empty((2, len(points)), np.float32)
    run_in_slices(_compute_offsets, len(points), points.xyz, *points.origin, cell, offsets)
    return offsets


@kernel
def _compute_offsets(
    start: int, stop: int, xyz: np.ndarray, x0: float, y0: float, cell: float, offsets: np.ndarray
) -> None:
    for i in range(np.uint64(start), np.uint64(stop)):
        u, v = (xyz[i, 0] + x0) / cell, (xyz[i, 1] + y0) / cell
        offsets[0, i], offsets[1, i] = u - np.floor(u) - 0.5, v - np.floor(v) - 0.5


@kernel
def find_cell_argmin(cells: np.ndarray, key: np.ndarray, xyz: np.ndarray, cell_count: int) -> np.ndarray:
    """Return the int32 index of the minimum `key` in each of `cell_count` cells; -1 for an empty cell."""
    selected = np.full(cell_count, -1, np.int32)
    min_keys = np.full(cell_count, np.inf, np.float32)
    for i in range(len(cells)):
        cell = np.uint32(cells[i])
        if key[i] < min_keys[cell]:
            selected[cell], min_keys[cell] = i, key[i]
        elif key[i] == min_keys[cell] and selected[cell] >= 0:
            j = selected[cell]
            if (xyz[i, 2], xyz[i, 0], xyz[i, 1]) < (xyz[j, 2], xyz[j, 0], xyz[j, 1]):
                selected[cell] = i
    return selected
