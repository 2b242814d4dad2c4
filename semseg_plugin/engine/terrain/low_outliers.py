"""Low outliers under a hard surface. At high density nearly every cell has one, so its lowest point is not ground."""

from __future__ import annotations

import numpy as np

from ..geometry.grid import Grid
from ..geometry.parallel import inline_kernel, kernel, run_in_slices
from ..geometry.point_cloud import PointCloud
from .cell_features import CELL_SIZE
from .interpolation import rasterise_cells
from .planes import fit_plane
from .thinning import compute_cell_offsets

_QUANTILE_DIVISOR = 12
"""The low quantile of a cell has one twelfth of the cell's points below it, and at least one."""
_MIN_DEPTH = 0.15
"""Metres below the low quantile from which a lowest point can be an outlier."""
_PLANE_TOLERANCE = 0.1
_MIN_PLANE_INLIERS = 12


def select_low_quantile(points: PointCloud) -> np.ndarray:
    """Return the (occupied cells,) indices of each cell's low-quantile point, in cell order.

    In a cell with few points that is the second lowest, so selecting again among a few selected points changes nothing.
    """
    if not len(points):
        return np.empty(0, np.int32)
    grid = Grid.from_points(points, CELL_SIZE)
    cells = grid.get_cell_indices(points)
    counts = np.bincount(cells)
    heap_sizes = np.minimum(counts, np.maximum(counts // _QUANTILE_DIVISOR, 1) + 1)
    starts = np.concatenate([[0], np.cumsum(heap_sizes)])
    return _fill_heaps(cells, points.xyz, starts).take(starts[:-1][counts > 0])


def find_low_outliers(grid: Grid, cells: np.ndarray, lowest: PointCloud, low_quantile: PointCloud) -> np.ndarray:
    """Return (cells,) bool: the `lowest` points that lie at a random depth under a plane of `low_quantile` points.

    Sparse ground under a canopy is kept because the canopy is not planar, and ground under a crop or a deck because
    its depth is the same from cell to cell. `grid` must have an empty border of two cells.
    """
    z = low_quantile.xyz[:, 2]
    layers = [*compute_cell_offsets(low_quantile, grid.cell_size), z, z - lowest.xyz[:, 2]]
    rasters = np.stack([rasterise_cells(grid, cells, layer) for layer in layers], axis=-1)
    is_outlier = np.zeros(grid.shape, bool)
    run_in_slices(_mark_outliers, grid.shape[0], rasters, is_outlier, min_slice_size=32)
    return is_outlier.take(cells)


@inline_kernel
def _is_lower(xyz: np.ndarray, first: int, second: int) -> bool:
    """Compare by z, and break ties by position so that the order of the points has no effect."""
    if xyz[first, 2] != xyz[second, 2]:
        return xyz[first, 2] < xyz[second, 2]
    return (xyz[first, 0], xyz[first, 1]) < (xyz[second, 0], xyz[second, 1])


@kernel
def _fill_heaps(cells: np.ndarray, xyz: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Return each cell's max-heap of the indices of its lowest points. An unfilled slot, -1, is above every point."""
    heaps = np.full(starts[-1], -1, np.int32)
    for index in range(len(cells)):
        start, size = starts[cells[index]], starts[cells[index] + 1] - starts[cells[index]]
        if heaps[start] >= 0 and not _is_lower(xyz, index, heaps[start]):
            continue
        parent = 0
        while 2 * parent + 1 < size:
            child = 2 * parent + 1
            if child + 1 < size and heaps[start + child] >= 0:
                sibling = heaps[start + child + 1]
                if sibling < 0 or _is_lower(xyz, heaps[start + child], sibling):
                    child += 1
            if heaps[start + child] >= 0 and not _is_lower(xyz, index, heaps[start + child]):
                break
            heaps[start + parent], parent = heaps[start + child], child
        heaps[start + parent] = index
    return heaps


@kernel
def _mark_outliers(start: int, stop: int, rasters: np.ndarray, is_outlier: np.ndarray) -> None:
    """`rasters` is (rows, columns, 4): the low quantile's x and y offsets and z, and the depth of the lowest point."""
    neighbours, weights = np.empty((25, 3)), np.empty(25)
    for row in range(start, stop):
        for column in range(rasters.shape[1]):
            depth = rasters[row, column, 3]
            if not depth > _MIN_DEPTH:
                continue
            count = deep_count = equal_depth_count = 0
            for dy in range(-2, 3):
                for dx in range(-2, 3):
                    x, y, z, other_depth = rasters[row + dy, column + dx]
                    if not np.isnan(z):
                        neighbours[count, 0] = dx + x - rasters[row, column, 0]
                        neighbours[count, 1] = dy + y - rasters[row, column, 1]
                        neighbours[count, 2] = z - rasters[row, column, 2]
                        weights[count] = abs(neighbours[count, 2]) < 0.3 + 1.2 * np.sqrt(dx * dx + dy * dy)
                        deep_count += other_depth > _MIN_DEPTH
                        equal_depth_count += abs(other_depth - depth) < 0.05 + 0.05 * min(depth, 4.0)
                        count += 1
            has_constant_depth = equal_depth_count >= max(4, 0.6 * deep_count)
            if count >= _MIN_PLANE_INLIERS and not has_constant_depth:
                is_outlier[row, column] = _is_planar(neighbours, weights, count)


@kernel
def _is_planar(neighbours: np.ndarray, weights: np.ndarray, count: int) -> bool:
    """Whether most of the first `count` (n, 3) `neighbours` lie on one plane through the origin."""
    inlier_count, offset = 0, 0.0
    for scale in (0.3, 0.1, 0.1):
        offset, slope_x, slope_y, _ = fit_plane(neighbours, weights, count)
        inlier_count = 0
        for index in range(count):
            residual = neighbours[index, 2] - offset - slope_x * neighbours[index, 0] - slope_y * neighbours[index, 1]
            weights[index] = 1 / (1 + (residual / scale) ** 2) ** 2
            inlier_count += abs(residual) < _PLANE_TOLERANCE
    return abs(offset) < _PLANE_TOLERANCE and inlier_count >= max(_MIN_PLANE_INLIERS, 0.7 * count)
