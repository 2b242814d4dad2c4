"""Noise detection: points below the terrain, and isolated points, background noise and clouds above it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...geometry.point_cloud import PointCloud
from ...geometry.terrain_model import TerrainModel
from .background import estimate_background_density
from .clouds import estimate_cloud_density
from .isolated import find_isolated_points, get_isolation_margin
from .low import find_low_noise
from .profiles import HeightProfiles
from .structures import find_diffuse_noise, get_diffuse_margin


@dataclass(frozen=True)
class NoiseFilter:
    """Low noise is below the terrain. High noise is isolated, or is diffuse: randomly distributed in a volume.

    Attributes:
        depth: Minimum depth of low noise below the terrain, in metres.
        isolation: Minimum distance between high noise and the terrain or an object, in metres.
        cluster: Maximum number of points in a compact cluster of high noise.
    """

    depth: float = 1.0
    isolation: float = 4.0
    cluster: int = 10

    @property
    def margin(self) -> float:
        return max(get_isolation_margin(self.isolation), get_diffuse_margin(self.isolation))

    def find_noise(self, points: PointCloud, core_count: int, terrain: TerrainModel) -> tuple[np.ndarray, np.ndarray]:
        """Return (core_count,) bool masks of the low noise and the high noise among the first `core_count` points."""
        cells = terrain.grid.get_cell_indices(points)
        profiles = HeightProfiles.from_points(points, cells, terrain.layers[0])
        is_high_noise = find_isolated_points(points, core_count, profiles, self.isolation, self.cluster)
        estimates = [estimate_background_density(profiles), estimate_cloud_density(points, profiles)]
        if densities := [density for density in estimates if density is not None]:
            is_high_noise |= find_diffuse_noise(points, core_count, profiles, np.max(densities, axis=0), self.isolation)
        return find_low_noise(points[:core_count], cells[:core_count], terrain, self.depth), is_high_noise
