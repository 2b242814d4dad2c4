"""Euclidean distances and morphology on bool rasters, within a small radius."""

from __future__ import annotations

import numpy as np

MAX_RADIUS = 11
"""Cells. The sum of two squared distances up to it fits in uint8."""


def compute_squared_distances(mask: np.ndarray, radius: int = MAX_RADIUS) -> np.ndarray:
    """Return the (rows, columns) uint8 squared distance in cells to `mask`, or `radius`² + 1 where it is greater."""
    distances = ~mask * np.uint8(radius**2 + 1)
    for axis in (0, 1):
        source, target = distances.copy().swapaxes(0, axis), distances.swapaxes(0, axis)
        for step in range(1, radius + 1):
            shifted = source + np.uint8(step**2)
            np.minimum(target[step:], shifted[:-step], out=target[step:])
            np.minimum(target[:-step], shifted[step:], out=target[:-step])
    return distances


def dilate_by_disc(mask: np.ndarray, radius: int) -> np.ndarray:
    return compute_squared_distances(mask, radius) <= radius**2


def erode_by_disc(mask: np.ndarray, radius: int) -> np.ndarray:
    return ~dilate_by_disc(~mask, radius)


def dilate_surface(surface: np.ndarray) -> np.ndarray:
    """Return the maximum of each 3 x 3 neighbourhood, ignoring NaN."""
    padded = np.pad(surface, 1, constant_values=np.nan)
    rows = np.fmax(np.fmax(padded[:-2], padded[1:-1]), padded[2:])
    return np.fmax(np.fmax(rows[:, :-2], rows[:, 1:-1]), rows[:, 2:])


def close_surface(surface: np.ndarray) -> np.ndarray:
    """Return the grey-scale closing by 3 x 3 cells. NaN counts as minus infinity, which the result has in its place."""
    return -dilate_surface(-np.fmax(dilate_surface(surface), -np.inf))


def pool_maximum(raster: np.ndarray, factor: int) -> np.ndarray:
    """Return the maximum of each `factor` x `factor` block of cells, ignoring NaN."""
    rows = np.fmax.reduce(raster.reshape(-1, factor, raster.shape[1]), axis=1)
    return np.fmax.reduce([rows[:, offset::factor] for offset in range(factor)])
