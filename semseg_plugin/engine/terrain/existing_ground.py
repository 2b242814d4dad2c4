"""The terrain of a cloud whose ground is classified already."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..geometry.grid import Grid
from ..geometry.point_cloud import PointCloud
from ..geometry.terrain_model import TerrainModel
from .interpolation import interpolate_surface
from .thinning import select_central_points


@dataclass(frozen=True)
class ExistingGroundFilter:
    """Takes the points of the classes `codes` for the ground."""

    codes: tuple[int, ...] = (2,)
    cell: float = 1.0
    influence_radius: float = 192.0

    def select_candidates(self, points: PointCloud) -> np.ndarray:
        """The ground point nearest to the centre of each cell: the lowest would sink the terrain by its scatter."""
        return select_central_points(points, self.cell, self._is_listed(points))

    def solve_terrain(self, points: PointCloud) -> TerrainModel:
        grid = Grid.from_points(points, self.cell)
        return TerrainModel(grid, interpolate_surface(grid, points)[None])

    def is_ground(self, points: PointCloud, terrain: TerrainModel) -> np.ndarray:
        return self._is_listed(points)

    def _is_listed(self, points: PointCloud) -> np.ndarray:
        return np.isin(np.arange(256), self.codes)[points.classification]
