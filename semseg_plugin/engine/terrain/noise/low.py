"""Low noise: points below the terrain."""

from __future__ import annotations

import numpy as np

from ...geometry.parallel import kernel, take_rows
from ...geometry.point_cloud import PointCloud
from ...geometry.terrain_model import TerrainModel
from .profiles import compute_window_range

CLIFF_RADIUS, MIN_CLIFF_DROP = 3, 5.0
"""A cell is at a cliff if the terrain falls by `MIN_CLIFF_DROP` metres between 1 and `CLIFF_RADIUS` cells from it."""
SURFACE_TOLERANCE = 0.2
"""Maximum vertical distance between the terrain and a point of a thin ground surface, in metres."""
MAX_SURFACE_DROP = 2.0
"""Maximum fall from a cell of a thin surface to an adjacent cell, in metres."""
MIN_SURFACE_POINTS, MAX_LOW_FRACTION = 10, 0.25
"""A cell has a thin surface if this many points are on the terrain, and at most this fraction as many are below it."""


def find_low_noise(points: PointCloud, cells: np.ndarray, terrain: TerrainModel, depth: float) -> np.ndarray:
    """Return an (n,) bool mask of the points over `depth` metres below the terrain. (n,) `cells` index its raster.

    The depth is measured from the lowest of the 3 x 3 cells around a point, because a cell at a wall may have the
    elevation of either side. At a cliff, whose face may be undercut, it is measured from the foot. Where the points
    of a cell form a thin surface on the terrain, it is measured from that surface.
    """
    is_low_noise, is_ambiguous = _compare_with_cells(points.xyz, cells, terrain.layers[0], float(depth))
    if is_ambiguous.any():
        indices = np.flatnonzero(take_rows(is_ambiguous, cells))
        heights, selected_cells = terrain.compute_heights(points[indices]), cells[indices]
        surface_counts = np.bincount(selected_cells, np.abs(heights) <= SURFACE_TOLERANCE)
        low_counts = np.bincount(selected_cells, heights < -SURFACE_TOLERANCE)
        is_thin = (surface_counts >= MIN_SURFACE_POINTS) & (low_counts <= MAX_LOW_FRACTION * surface_counts)
        is_low_noise[indices[is_thin[selected_cells] & (heights < -max(depth, SURFACE_TOLERANCE))]] = True
    return is_low_noise


@kernel
def _compare_with_cells(
    xyz: np.ndarray, cells: np.ndarray, elevation: np.ndarray, depth: float
) -> tuple[np.ndarray, np.ndarray]:
    """Return bool masks of the points over `depth` below the cells around them, and of the ambiguous cells.

    An ambiguous cell has enough points for a thin surface, and one that may be over `depth` below that surface.
    """
    flat_elevation, counts = elevation.ravel(), np.zeros(elevation.size, np.uint8)
    is_low_noise, is_ambiguous = np.zeros(len(xyz), np.bool_), np.zeros(elevation.size, np.bool_)
    for i in range(len(xyz)):
        cell, z = cells[i], xyz[i, 2]
        counts[cell] += counts[cell] < MIN_SURFACE_POINTS
        if not z < flat_elevation[cell] - depth / 2:  # also where the terrain is NaN
            continue
        min_elevation, _ = compute_window_range(elevation, cell, 1)
        if z < min_elevation - depth:
            foot_elevation, _ = compute_window_range(elevation, cell, CLIFF_RADIUS)
            is_low_noise[i] = min_elevation - foot_elevation <= MIN_CLIFF_DROP or z < foot_elevation - depth
        elif flat_elevation[cell] - min_elevation <= MAX_SURFACE_DROP:
            is_ambiguous[cell] = True
    for cell in range(elevation.size):
        is_ambiguous[cell] &= counts[cell] == MIN_SURFACE_POINTS
    return is_low_noise, is_ambiguous
