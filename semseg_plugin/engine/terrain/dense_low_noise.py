"""Detection of dense low noise, as from photon-counting sensors, which displaces the cells' lowest ground points."""

from __future__ import annotations

import numpy as np

from ..geometry.parallel import kernel

MIN_DEPTH = 5.0
"""Minimum depth of an outlier below a continuous surface, in metres. It exceeds the height of crops and hedges."""
WINDOW_RADIUS = 64
"""Radius of the window in which deep outliers are counted, in cells."""
MIN_OUTLIER_COUNT, MIN_OUTLIER_FRACTION = 30, 0.015
"""Thresholds for dense low noise: deep outliers per window, as a count and as a fraction of the occupied cells."""


def find_dense_low_noise(min_z: np.ndarray, central_z: np.ndarray) -> np.ndarray:
    """Return a (rows, columns) bool mask of the cells whose lowest point is dense low noise.

    `min_z` and `central_z` are the elevations of each cell's lowest and most central point, in metres. An isolated low
    point may be ground under a canopy, so it is noise only if its window has enough outliers below continuous surfaces.
    """
    depth = central_z - min_z
    is_outlier = (depth > 1) & (_count_similar_neighbours(min_z, depth > 1) < 4)
    is_deep = _count_similar_neighbours(central_z, is_outlier & (depth > MIN_DEPTH)) >= 16
    if is_deep.sum() < MIN_OUTLIER_COUNT:
        return np.zeros_like(is_outlier)
    return is_outlier & (
        _sum_windows(is_deep) >= np.maximum(MIN_OUTLIER_FRACTION * _sum_windows(np.isfinite(min_z)), MIN_OUTLIER_COUNT)
    )


def _sum_windows(mask: np.ndarray) -> np.ndarray:
    sums, width = np.pad(mask, (WINDOW_RADIUS + 1, WINDOW_RADIUS)), 2 * WINDOW_RADIUS + 1
    for _ in range(2):
        sums = sums.cumsum(axis=0, dtype=np.int32)
        sums = (sums[width:] - sums[:-width]).T
    return sums


@kernel
def _count_similar_neighbours(surface: np.ndarray, query_mask: np.ndarray) -> np.ndarray:
    """Count the cells of similar height in the 5 x 5 window of each cell in `query_mask`, except at the border."""
    counts = np.zeros(surface.shape, np.int8)
    for r in range(2, surface.shape[0] - 2):
        for c in range(2, surface.shape[1] - 2):
            if query_mask[r, c]:
                count = -1
                for dy in range(-2, 3):
                    for dx in range(-2, 3):
                        count += abs(surface[r + dy, c + dx] - surface[r, c]) < 0.15 * (2 + abs(dy) + abs(dx))
                counts[r, c] = count
    return counts
