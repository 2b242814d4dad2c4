"""The final step of the classic filters: a point is ground if it is within a height tolerance of the terrain."""

from __future__ import annotations

import numpy as np

from ..geometry.grid import Grid
from ..geometry.point_cloud import PointCloud
from ..geometry.terrain_model import TerrainModel
from .interpolation import compute_slope
from .thinning import is_last_return, select_lowest_points


class ToleranceFilter:
    """Base of the filters that use each cell's lowest last return, and store the tolerance in terrain layer 1."""

    cell: float

    def select_candidates(self, points: PointCloud) -> np.ndarray:
        return select_lowest_points(points, self.cell)

    def is_ground(self, points: PointCloud, terrain: TerrainModel) -> np.ndarray:
        tolerance = terrain.grid.interpolate(terrain.layers[1], points)
        return (np.abs(terrain.compute_heights(points)) <= tolerance) & is_last_return(points)


def create_tolerance_terrain(
    grid: Grid, elevation: np.ndarray, base_tolerance: float, slope_factor: float = 0.0
) -> TerrainModel:
    """Create a terrain model whose tolerance is `base_tolerance + slope_factor * slope`, in metres."""
    return TerrainModel(
        grid,
        np.stack([elevation, base_tolerance + slope_factor * compute_slope(elevation, grid.cell_size)]).astype(
            np.float32
        ),
    )
