"""Interpolation of scattered ground points to a raster without holes."""

from __future__ import annotations

import numpy as np

from ..geometry.grid import Grid
from ..geometry.parallel import inline_kernel, kernel, run_in_slices
from ..geometry.point_cloud import PointCloud
from .morphology import MIN_TASK_CELLS
from .thinning import compute_cell_offsets

RELAXATION_ITERATIONS = 6
"""Jacobi iterations at each level of the pyramid."""


def rasterise_cells(grid: Grid, cells: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Return a (rows, columns) float32 raster with (n,) `values` at (n,) distinct `cells`; NaN elsewhere."""
    raster = np.full(grid.shape, np.nan, np.float32)
    raster.ravel()[cells] = values
    return raster


def rasterise_elevations(grid: Grid, points: PointCloud) -> np.ndarray:
    """Rasterise the z of `points`, at most one per cell, as (rows, columns) float32 metres; NaN elsewhere."""
    return rasterise_cells(grid, grid.get_cell_indices(points), points.xyz[:, 2])


def fill_holes(raster: np.ndarray, row: int = 0, column: int = 0) -> np.ndarray:
    """Fill NaN cells by coarse-to-fine Laplace interpolation. An all-NaN raster is returned unchanged.

    `row` and `column` are the raster's offset in the map grid, so that overlapping windows have the same coarse cells.
    """
    holes = np.isnan(raster)
    if holes.all() or not holes.any():
        return raster.copy()
    if max(raster.shape) <= 2:
        return np.where(holes, np.nanmean(raster), raster)
    coarse = fill_holes(_downsample_mean(raster, row % 2, column % 2), row // 2, column // 2)
    surface, result = raster.copy(), np.empty_like(raster)
    band_rows = -(-MIN_TASK_CELLS // 4 // raster.shape[1])
    run_in_slices(_upsample_into_holes, len(raster), coarse, row % 2, column % 2, surface, min_slice_size=band_rows)
    run_in_slices(_relax_band, len(raster), surface, holes, result, min_slice_size=max(band_rows, 64))
    return result


def _relax_band(start: int, stop: int, surface: np.ndarray, holes: np.ndarray, result: np.ndarray) -> None:
    """Each iteration spreads a value by one cell, so a band with that many extra rows is exact."""
    rows = slice(max(start - RELAXATION_ITERATIONS, 0), stop + RELAXATION_ITERATIONS)
    relaxed = _relax_holes(surface[rows].copy(), holes[rows], RELAXATION_ITERATIONS)
    result[start:stop] = relaxed[start - rows.start : stop - rows.start]


def interpolate_surface(grid: Grid, points: PointCloud) -> np.ndarray:
    """Interpolate (rows, columns) float32 cell-centre elevations, in metres, from at most one point per cell."""
    cells, offsets = grid.get_cell_indices(points), compute_cell_offsets(points, grid.cell_size)
    initial_surface = fill_holes(rasterise_cells(grid, cells, points.xyz[:, 2]), grid.row, grid.column)
    # Extrapolate to the cell centre: on a slope, the lowest point is biased downhill.
    east, north = (gradient.ravel()[cells] for gradient in compute_minmod_gradient(initial_surface))
    centre_z = points.xyz[:, 2] - east * offsets[0] - north * offsets[1]
    return fill_holes(rasterise_cells(grid, cells, centre_z), grid.row, grid.column)


@kernel
def compute_minmod_gradient(surface: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the east and north gradients in metres per cell, with a minmod limiter that preserves cliff edges."""
    rows, columns = surface.shape
    east, north = np.zeros_like(surface), np.zeros_like(surface)
    for r in range(rows):
        for c in range(columns - 2):
            east[r, c + 1] = _limit_slope(surface[r, c + 1] - surface[r, c], surface[r, c + 2] - surface[r, c + 1])
    for r in range(rows - 2):
        for c in range(columns):
            north[r + 1, c] = _limit_slope(surface[r + 1, c] - surface[r, c], surface[r + 2, c] - surface[r + 1, c])
    return east, north


@inline_kernel
def _limit_slope(backward: np.float32, forward: np.float32) -> np.float32:
    return np.maximum(np.minimum(backward, forward), np.minimum(np.maximum(backward, forward), np.float32(0)))


def compute_slope(surface: np.ndarray, cell: float) -> np.ndarray:
    """Compute the (rows, columns) slope as rise over run."""
    north, east = np.gradient(surface, cell)
    return np.sqrt(east * east + north * north)


@kernel
def _downsample_mean(raster: np.ndarray, row: int, column: int) -> np.ndarray:
    """Average each 2 x 2 block, ignoring NaN. `row` and `column` (0 or 1) offset the blocks."""
    rows, columns = raster.shape
    total = np.zeros(((rows + row + 1) // 2, (columns + column + 1) // 2), np.float32)
    count = np.zeros_like(total)
    for r in range(rows):
        for c in range(columns):
            if not np.isnan(raster[r, c]):
                total[(r + row) >> 1, (c + column) >> 1] += raster[r, c]
                count[(r + row) >> 1, (c + column) >> 1] += 1
    return total / count


@kernel
def _upsample_into_holes(start: int, stop: int, coarse: np.ndarray, row: int, column: int, raster: np.ndarray) -> None:
    """Interpolate the NaN cells of `raster` bilinearly from `coarse`."""
    for r in range(start, stop):
        nearest_row = coarse[(r + row) >> 1]
        second_row = coarse[min(max(((r + row) >> 1) + 2 * ((r + row) & 1) - 1, 0), len(coarse) - 1)]
        for c in range(raster.shape[1]):
            if np.isnan(raster[r, c]):
                i = (c + column) >> 1
                j = min(max(i + 2 * ((c + column) & 1) - 1, 0), len(nearest_row) - 1)
                raster[r, c] = (9.0 * nearest_row[i] + 3.0 * nearest_row[j] + 3.0 * second_row[i] + second_row[j]) / 16


@kernel
def _relax_holes(surface: np.ndarray, holes: np.ndarray, iterations: int) -> np.ndarray:
    """Move each hole towards the mean of its four neighbours by damped Jacobi iteration, which is order-independent."""
    rows, columns = surface.shape
    source, result = surface.copy(), surface
    padded_row = np.empty(columns + 2, np.float32)
    for _ in range(iterations):
        source, result = result, source
        for r in range(rows):
            south, centre, north = source[max(r - 1, 0)], source[r], source[min(r + 1, rows - 1)]
            padded_row[0], padded_row[columns + 1] = centre[0], centre[columns - 1]
            for c in range(columns):
                padded_row[c + 1] = centre[c]
            for c in range(columns):
                laplacian = (
                    (south[c] - centre[c])
                    + (north[c] - centre[c])
                    + (padded_row[c] - centre[c])
                    + (padded_row[c + 2] - centre[c])
                )
                result[r, c] = centre[c] + np.float32(0.22) * laplacian * holes[r, c]
    return result
