"""Local plane-fit features of each cell's lowest point."""

from __future__ import annotations

import numpy as np

from ..geometry.parallel import inline_kernel, kernel, run_in_slices
from .morphology import get_whole_region

NEIGHBOUR_COUNT = 12
SEARCH_RADIUS = 6
"""Neighbour search radius, in cells. Rasters need an empty border of this width."""
PLANE_FEATURES = (
    "above_plane",
    "plane_scatter",
    "above_lower_plane",
    "lower_plane_scatter",
    "lower_plane_slope",
    "above_same_side_plane",
    "same_side_plane_support",
    "steepest_descent",
    "spacing",
    "is_pit",
)


def compute_sorted_offsets(radius: int) -> np.ndarray:
    """Return (n, 2) int64 row and column offsets of the other cells within `radius`, sorted by distance."""
    offsets = np.mgrid[-radius : radius + 1, -radius : radius + 1].reshape(2, -1).T
    squared_distances = (offsets**2).sum(axis=1)
    return offsets[np.argsort(squared_distances, kind="stable")[1 : (squared_distances <= radius**2).sum()]]


def compute_plane_features(lowest_xyz: np.ndarray, cells: np.ndarray) -> np.ndarray:
    """Compute (features, n) float32 plane features of the (n,) flat indices `cells`, in metres and cells.

    `lowest_xyz` is (3, rows, columns): each point's east and north offset in its cell, and its elevation or NaN.
    """
    features = np.zeros((len(PLANE_FEATURES), len(cells)), np.float32)
    offsets = compute_sorted_offsets(SEARCH_RADIUS)
    run_in_slices(_compute_cell_planes, len(cells), lowest_xyz, cells, offsets, features)
    return features


def fill_from_nearest(raster: np.ndarray, radius: int, region: np.ndarray | None = None) -> np.ndarray:
    """Fill each NaN cell of `region` with the nearest value within `radius` cells, which preserves discontinuities."""
    result, padded = raster.copy(), np.pad(raster, radius, constant_values=np.nan)
    offsets, region = compute_sorted_offsets(radius) + radius, get_whole_region(raster) if region is None else region
    run_in_slices(_fill_nearest, len(region), padded, offsets, region, result, min_slice_size=8)
    return result


@kernel
def _fill_nearest(
    start: int, stop: int, padded: np.ndarray, offsets: np.ndarray, region: np.ndarray, result: np.ndarray
) -> None:
    for rectangle in range(start, stop):
        for r in range(region[rectangle, 0], region[rectangle, 1]):
            for c in range(region[rectangle, 2], region[rectangle, 3]):
                step, value = 0, result[r, c]
                while np.isnan(value) and step < len(offsets):
                    value = padded[r + offsets[step, 0], c + offsets[step, 1]]
                    step += 1
                result[r, c] = value


@kernel
def fit_plane(neighbours: np.ndarray, weights: np.ndarray, count: int) -> tuple[float, float, float, float]:
    """Fit a weighted least-squares plane to `neighbours[:count]`; return intercept, x and y slopes, and RMS error."""
    weight_sum, x, y, z = 1e-9, 0.0, 0.0, 0.0
    for i in range(count):
        w = weights[i]
        weight_sum = weight_sum + w
        x = x + w * neighbours[i, 0]
        y = y + w * neighbours[i, 1]
        z = z + w * neighbours[i, 2]
    x, y, z = x / weight_sum, y / weight_sum, z / weight_sum
    xx = yy = 0.02 * weight_sum  # ridge regularisation, for collinear points
    xy = xz = yz = zz = 0.0
    for i in range(count):
        w, u, v, h = weights[i], neighbours[i, 0] - x, neighbours[i, 1] - y, neighbours[i, 2] - z
        xx, yy, xy = xx + w * u * u, yy + w * v * v, xy + w * u * v
        xz, yz, zz = xz + w * u * h, yz + w * v * h, zz + w * h * h
    determinant = xx * yy - xy * xy
    slope_x, slope_y = (xz * yy - yz * xy) / determinant, (yz * xx - xz * xy) / determinant
    return (
        z - slope_x * x - slope_y * y,
        slope_x,
        slope_y,
        np.sqrt(max(zz - slope_x * xz - slope_y * yz, 0.0) / weight_sum),
    )


@inline_kernel
def _compute_robust_weight(residual: float) -> float:
    return 1 / (1 + residual * residual) ** 2


@kernel
def _gather_neighbours(lowest_xyz: np.ndarray, offsets: np.ndarray, r: int, c: int, neighbours: np.ndarray) -> int:
    """Fill `neighbours` with x, y, z and horizontal distance relative to the cell's point; return their count."""
    count = 0
    for step in range(len(offsets)):
        row, column = r + offsets[step, 0], c + offsets[step, 1]
        if not np.isnan(lowest_xyz[2, row, column]):
            neighbours[count, 0] = offsets[step, 1] + lowest_xyz[0, row, column] - lowest_xyz[0, r, c]
            neighbours[count, 1] = offsets[step, 0] + lowest_xyz[1, row, column] - lowest_xyz[1, r, c]
            neighbours[count, 2] = lowest_xyz[2, row, column] - lowest_xyz[2, r, c]
            neighbours[count, 3] = np.sqrt(neighbours[count, 0] ** 2 + neighbours[count, 1] ** 2)
            count += 1
            if count == len(neighbours):
                break
    return count


@kernel
def _compute_plane_features(neighbours: np.ndarray, count: int, weights: np.ndarray, out: np.ndarray) -> None:
    weights[:] = 1
    intercept, slope_x, slope_y, rms = fit_plane(neighbours, weights, count)
    out[0], out[1] = -intercept, rms

    for scale in (0.5, 0.25):  # reweight to fit the lower envelope of the points
        for i in range(count):
            weights[i] = _compute_robust_weight(
                max(neighbours[i, 2] - intercept - slope_x * neighbours[i, 0] - slope_y * neighbours[i, 1], 0.0) / scale
            )
        intercept, slope_x, slope_y, rms = fit_plane(neighbours, weights, count)
    out[2], out[3], out[4] = -intercept, rms, np.sqrt(slope_x * slope_x + slope_y * slope_y)

    for i in range(count):  # fit the point's side of any discontinuity
        weights[i] = _compute_robust_weight(neighbours[i, 2] / (0.3 + 0.6 * neighbours[i, 3]))
    intercept, slope_x, slope_y, rms = fit_plane(neighbours, weights, count)
    support, descent, spacing, similar_count, higher_count = 0.0, -10.0, 0.0, 0, 0
    for i in range(count):
        support += _compute_robust_weight(
            (neighbours[i, 2] - slope_x * neighbours[i, 0] - slope_y * neighbours[i, 1]) / 0.3
        )
        descent = max(descent, -neighbours[i, 2] / (neighbours[i, 3] + 0.2))
        spacing += neighbours[i, 3]
        similar_count += abs(neighbours[i, 2]) < 0.3 + 0.3 * neighbours[i, 3]
        higher_count += neighbours[i, 2] > 1
    out[5], out[6], out[7], out[8] = -intercept, support / len(neighbours), descent, spacing / count
    out[9] = similar_count < 2 and 2 * higher_count > count


@kernel
def _compute_cell_planes(
    start: int, stop: int, lowest_xyz: np.ndarray, cells: np.ndarray, offsets: np.ndarray, features: np.ndarray
) -> None:
    neighbours, weights = np.empty((NEIGHBOUR_COUNT, 4)), np.empty(NEIGHBOUR_COUNT)
    for index in range(start, stop):
        row, column = divmod(cells[index], lowest_xyz.shape[2])
        count = _gather_neighbours(lowest_xyz, offsets, row, column, neighbours)
        if count:
            _compute_plane_features(neighbours, count, weights, features[:, index])
