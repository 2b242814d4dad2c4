"""Distances from conductors to vegetation."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..geometry.grid import Grid, get_overlap_slices
from .catenary import Catenary
from .masks import dilate_by_disc, erode_by_disc
from .regions import Region, iterate_components

CLOSING_RADIUS = 3
"""Cells. Gaps between the points of one crown do not split its polygon."""


def find_encroachments(
    conductors: Sequence[Catenary], top: np.ndarray, bottom: np.ndarray, grid: Grid, window: Grid, max_distance: float
) -> list[Region[float]]:
    """Return the vegetation in `window` within `max_distance` metres of a conductor, with its minimum distance.

    `top` and `bottom` are the (rows, columns) float32 maximum and minimum z of the vegetation on `grid`, which covers
    `window` and twice `CLOSING_RADIUS`. A cell counts as vegetation from its bottom to its top.
    """
    rows, columns = np.nonzero(~np.isnan(top))
    x, y = (columns + grid.column + 0.5) * grid.cell_size, (rows + grid.row + 0.5) * grid.cell_size
    xyz, distances = np.column_stack([x, y, top[rows, columns]]), np.full(grid.shape, np.inf)
    for curve in conductors:
        positions = curve.sample_positions(5.0)
        lower, upper = positions.min(axis=0) - max_distance - 0.1, positions.max(axis=0) + max_distance + 0.1
        is_near = (xyz > lower).all(axis=1) & (x < upper[0]) & (y < upper[1])
        cells = rows[is_near], columns[is_near]
        stations, residuals = curve.compute_residuals(xyz[is_near])
        nearest = np.clip(stations, curve.start, curve.stop)
        z = curve.compute_elevations(nearest)
        slopes = (curve.compute_elevations(nearest + 0.01) - z) / 0.01 * (nearest == stations)
        vertical = (np.clip(z, bottom[cells], top[cells]) - z) / np.hypot(1, slopes)
        distance = np.sqrt(residuals.real**2 + vertical**2 + (stations - nearest) ** 2)
        distances[cells] = np.minimum(distances[cells], distance)
    is_close = distances <= max_distance
    mask = erode_by_disc(dilate_by_disc(is_close, CLOSING_RADIUS), CLOSING_RADIUS)
    core = get_overlap_slices(grid, window, window)[0]
    return [
        Region(polygon, [float(distances[core][slices][is_inside].min())])
        for polygon, slices, is_inside in iterate_components(mask[core], window)
    ]
