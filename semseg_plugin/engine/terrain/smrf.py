"""The simple morphological filter of Pingel, Clarke and McBride (2013)."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from ..geometry.grid import Grid
from ..geometry.parallel import kernel
from ..geometry.point_cloud import PointCloud
from ..geometry.terrain_model import TerrainModel
from .interpolation import fill_holes, interpolate_surface, rasterise_elevations
from .morphology import compute_disc_opening, get_whole_region
from .tolerance import ToleranceFilter, create_tolerance_terrain

PIT_SLOPE = 5.0
"""Slope, as rise over run, above which a cell below its neighbours is a low outlier."""


@dataclass(frozen=True)
class MorphologicalFilter(ToleranceFilter):
    """Opens the minimum surface with discs of increasing radius, and marks the lowered cells as objects.

    Attributes:
        cell: Size of the surface's cells, in metres.
        window: Radius of the largest disc, in metres.
        slope: Maximum terrain slope, as rise over run. A cell that an opening lowers by more is an object.
        threshold: Distance from level terrain within which a point is ground, in metres.
        scalar: Metres added to `threshold` for each unit of the terrain's slope.
    """

    cell: float = 1.0
    window: float = 18.0
    slope: float = 0.15
    threshold: float = 0.5
    scalar: float = 1.25

    @property
    def influence_radius(self) -> float:
        return 4 * self.window + 16 * self.cell

    def solve_terrain(self, points: PointCloud) -> TerrainModel:
        grid = Grid.from_points(points, self.cell)
        points = remove_low_outliers(grid, points)
        min_z = fill_holes(rasterise_elevations(grid, points), grid.row, grid.column)
        is_object = detect_objects(min_z, math.ceil(self.window / self.cell), self.slope * self.cell)
        elevation = interpolate_surface(grid, points[~is_object.take(grid.get_cell_indices(points))])
        return create_tolerance_terrain(grid, elevation, self.threshold, self.scalar)


def remove_low_outliers(grid: Grid, points: PointCloud) -> PointCloud:
    """Remove the low outliers from `points`, which has at most one point per cell."""
    min_z = fill_holes(rasterise_elevations(grid, points), grid.row, grid.column)
    is_pit = detect_objects(-min_z, 1, PIT_SLOPE * grid.cell_size).take(grid.get_cell_indices(points))
    return points if is_pit.all() else points[~is_pit]


def detect_objects(
    surface: np.ndarray, max_radius: int, rise_per_cell: float, region: np.ndarray | None = None
) -> np.ndarray:
    """Return a bool mask of the cells of `region` that an opening lowers by over `rise_per_cell` times its radius."""
    is_object = np.zeros(surface.shape, bool)
    for radius in range(1, max_radius + 1):
        opened = compute_disc_opening(surface, radius, region)
        rectangles = get_whole_region(surface) if region is None else region
        _mark_lowered_cells(surface, opened, np.float32(rise_per_cell * radius), rectangles, is_object)
        surface = opened
    return is_object


@kernel
def _mark_lowered_cells(
    surface: np.ndarray, opened: np.ndarray, min_depth: np.float32, region: np.ndarray, is_object: np.ndarray
) -> None:
    for rectangle in range(len(region)):
        for row in range(region[rectangle, 0], region[rectangle, 1]):
            for column in range(np.uint64(region[rectangle, 2]), np.uint64(region[rectangle, 3])):
                is_object[row, column] |= surface[row, column] - opened[row, column] > min_depth
