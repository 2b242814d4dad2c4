"""The interface of a ground filter."""

from __future__ import annotations

from typing import Protocol

import numpy as np

from ..geometry.point_cloud import PointCloud
from ..geometry.terrain_model import TerrainModel


class GroundFilter(Protocol):
    """Computes a terrain model from a thinned point cloud, then classifies each point against it.

    No step may depend on the order of the points, or on points beyond the influence radius.
    """

    @property
    def cell(self) -> float:
        """Size of the terrain's cells, in metres."""

    @property
    def influence_radius(self) -> float:
        """Influence radius: the margin that `solve_terrain` needs around a location, in metres."""

    def select_candidates(self, points: PointCloud) -> np.ndarray:
        """Return the indices of the points in each cell that `solve_terrain` needs.

        Thinning chunks, concatenating them and thinning again must equal thinning the whole point cloud.
        """

    def solve_terrain(self, points: PointCloud) -> TerrainModel:
        """Compute the terrain model on the padded grid of one or more thinned `points`."""

    def is_ground(self, points: PointCloud, terrain: TerrainModel) -> np.ndarray:
        """Return an (n,) bool ground mask.

        `terrain` may be any crop that covers `points` plus `PADDING_CELLS` cells.
        """


def compute_terrain(ground_filter: GroundFilter, points: PointCloud) -> TerrainModel:
    """Thin `points`, which must fit in one window, and compute their terrain model."""
    return ground_filter.solve_terrain(points[ground_filter.select_candidates(points)])
