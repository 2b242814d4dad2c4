"""Rasterization of polygons with GDAL."""

from __future__ import annotations

import numpy as np

from ..geometry.bounds import buffer_bounds
from ..geometry.grid import Grid


def rasterize_polygons(polygons: np.ndarray, grid: Grid, all_touched: bool = False) -> np.ndarray:
    """Return (rows, columns) int32 labels: 1 + the index of the polygon that contains the cell centre, or 0."""
    import shapely
    from rasterio import Affine, features

    clipped = shapely.clip_by_rect(polygons, *buffer_bounds(grid.bounds, grid.cell_size))
    shapes = [(clipped[index], index + 1) for index in np.flatnonzero(~shapely.is_empty(clipped)).tolist()]
    labels = np.zeros(grid.shape, np.int32)
    if shapes:
        transform = Affine(grid.cell_size, 0, grid.bounds[0], 0, grid.cell_size, grid.bounds[1])
        features.rasterize(shapes, out=labels, transform=transform, all_touched=all_touched)
    return labels
