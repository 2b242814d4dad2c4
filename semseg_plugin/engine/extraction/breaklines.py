"""Three-dimensional lines and polygons as fixed elevations of a DTM."""

from __future__ import annotations

import numpy as np
import shapely

from ..geometry.grid import Grid
from .dtm import GroundCells
from .masks import dilate_by_disc

_SAMPLES_PER_CELL = 8


def apply_breaklines(cells: GroundCells, geometries: np.ndarray, is_in_polygon: np.ndarray) -> None:
    """Fix the elevation of each cell that a line or a polygon's ring crosses; `geometries` are in metres on the map.

    The ground beside lines and in the bool raster `is_in_polygon` is removed, so that the surface runs up to each line.
    """
    is_polygon = shapely.get_dimensions(geometries) == 2
    lines = np.concatenate([geometries[~is_polygon], shapely.get_rings(geometries[is_polygon])])
    samples = _sample_lines(lines, cells.grid)
    rows, columns = np.rint(samples[:, 1::-1].T).astype(np.intp)
    is_inside = (rows >= 0) & (rows < cells.grid.shape[0]) & (columns >= 0) & (columns < cells.grid.shape[1])
    samples[:, :2] -= np.column_stack([columns, rows])
    samples, indices = samples[is_inside], (rows * cells.grid.shape[1] + columns)[is_inside]
    order = np.lexsort((samples[:, 2], np.hypot(samples[:, 0], samples[:, 1]), indices))
    indices, first_positions = np.unique(indices[order], return_index=True)
    is_crossed = np.zeros(cells.grid.shape, bool)
    is_crossed.put(indices, True)
    is_beside_line = dilate_by_disc(is_crossed, 1) & np.isfinite(cells.weights)
    cells.remove_points(is_beside_line | is_in_polygon)
    # The factor keeps the vertices of adjacent cells distinct.
    cells.fix_elevations(is_crossed, (samples[order[first_positions]] * (0.999, 0.999, 1)).T)


def _sample_lines(lines: np.ndarray, grid: Grid) -> np.ndarray:
    """Return (n, 3) float64 column, row and z along the parts of `lines` near `grid`. Cell centres are integers."""
    xyz, line_indices = shapely.get_coordinates(lines, include_z=True, return_index=True)
    xyz[:, :2] = xyz[:, :2] / grid.cell_size - (grid.column + 0.5, grid.row + 0.5)
    is_segment = line_indices[:-1] == line_indices[1:]
    starts, vectors = xyz[:-1][is_segment], np.diff(xyz, axis=0)[is_segment]
    # Liang-Barsky clipping, so that a long segment costs only the samples within the grid.
    directions = np.where(vectors[:, :2] == 0, 1e-30, vectors[:, :2])
    crossings = np.stack([(-1 - starts[:, :2]) / directions, (grid.shape[::-1] - starts[:, :2]) / directions])
    step_counts = np.maximum(np.ceil(np.hypot(*vectors[:, :2].T) * _SAMPLES_PER_CELL), 1)
    first = np.ceil(crossings.min(axis=0).max(axis=1).clip(0, 2) * step_counts).astype(np.intp)
    last = np.floor(crossings.max(axis=0).min(axis=1).clip(-1, 1) * step_counts).astype(np.intp)
    counts = np.maximum(last - first + 1, 0)
    segments = np.repeat(np.arange(len(counts)), counts)
    steps = np.arange(len(segments)) + (first - counts.cumsum() + counts)[segments]
    return starts[segments] + vectors[segments] * (steps / step_counts[segments])[:, None]
