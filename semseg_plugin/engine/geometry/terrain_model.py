"""Elevation lookup in a solved terrain."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .grid import Grid
from .parallel import compute_in_slices
from .point_cloud import PointCloud


@dataclass(frozen=True)
class TerrainModel:
    """Rasters on a grid: `layers` is (layers, rows, columns) float32.

    Layer 0 is the ground's elevation at cell centres, in metres; NaN only where no ground is within the filter's
    influence radius. The other layers are specific to the filter.
    """

    grid: Grid
    layers: np.ndarray

    def compute_heights(self, points: PointCloud) -> np.ndarray:
        """Compute (n,) float32 heights above ground, in metres."""
        elevations = self.grid.interpolate(self.layers[0], points)
        return compute_in_slices(lambda rows: points.xyz[rows, 2] - elevations[rows], len(points))

    def extend_to(self, grid: Grid) -> TerrainModel:
        """Resample to `grid`, which has the same cell size, repeating the edge cells beyond this extent."""
        starts, slices, paddings = (grid.row - self.grid.row, grid.column - self.grid.column), [], []
        for start, size, own_size in zip(starts, grid.shape, self.grid.shape, strict=True):
            first, last = (min(max(index, 0), own_size - 1) for index in (start, start + size - 1))
            leading_count = min(max(first - start, 0), size - 1)
            slices.append(slice(first, last + 1))
            paddings.append((leading_count, size - leading_count - (last + 1 - first)))
        return TerrainModel(grid, np.pad(self.layers[:, slices[0], slices[1]], [(0, 0), *paddings], "edge"))
