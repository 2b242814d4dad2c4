"""Isolated points and small clusters above the terrain."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ...geometry.grouping import sort_by_group
from ...geometry.parallel import inline_kernel, kernel, run_in_slices
from ...geometry.point_cloud import PointCloud
from .profiles import BIN_SIZE, FIRST_CLOUD_LAYER, LAYER_HEIGHT, MAX_SPACING, HeightProfiles
from .wires import WIRE_THICKNESS, is_on_wire

type Cylinder = tuple[tuple[float, float], tuple[float, float]]

# Radius and half-height of three search cylinders, as coefficients of (isolation, point spacing).
CLUSTER_CYLINDER = (0.5, 3.0), (0.5, 7.0)
ISOLATION_CYLINDER = (1.0, 3.0), (1.0, 7.0)
WIRE_CYLINDER = (3.0, 3.0), (1.0, 3.0)
MIN_WIRE_LENGTH = 3.0
MIN_WIRE_POINTS = 3
"""Number of collinear neighbours from which a point is part of a wire."""
MAX_EXTRA_NEIGHBOURS = 96
"""A point with `cluster` plus this many neighbours in its isolation or wire cylinder is never noise."""


class _BinnedPoints(NamedTuple):
    """(n, 3) points sorted by bin, their bins and point spacings, each bin's start offset, and the bins per row."""

    xyz: np.ndarray
    bin_indices: np.ndarray
    spacing: np.ndarray
    starts: np.ndarray
    width: int


def get_isolation_margin(isolation: float) -> float:
    """Return the distance within which points affect `find_isolated_points`, in metres."""
    cluster_radius, isolation_radius, wire_radius = (
        np.dot(cylinder[0], (isolation, MAX_SPACING))
        for cylinder in (CLUSTER_CYLINDER, ISOLATION_CYLINDER, WIRE_CYLINDER)
    )
    return float(max(isolation_radius + max(cluster_radius, 2 * BIN_SIZE), wire_radius))


def find_isolated_points(
    points: PointCloud, core_count: int, profiles: HeightProfiles, isolation: float, max_cluster_size: int
) -> np.ndarray:
    """Return a (core_count,) bool mask of the points far from the terrain and from every inlier, and not on a wire.

    An inlier is a point in a cluster of more than `max_cluster_size` points, so outliers do not count as each other's
    neighbours. The search cylinders grow with `isolation`, in metres, and with the point spacing.
    """
    order, starts = sort_by_group(profiles.bin_indices.take(profiles.elevated_indices), len(profiles.counts))
    candidates = profiles.elevated_indices.take(order)
    xyz, bin_indices, spacing, is_outlier = _gather_candidates(
        candidates, points.xyz, profiles.bin_indices, profiles.heights, profiles.spacing, float(isolation), core_count
    )
    binned = _BinnedPoints(xyz, bin_indices, spacing, starts, profiles.grid.shape[1])
    run_in_slices(_filter_outliers, len(candidates), binned, float(isolation), max_cluster_size, is_outlier)
    is_isolated = np.zeros(core_count, bool)
    is_isolated[candidates[is_outlier]] = True
    return is_isolated


@inline_kernel
def _get_cylinder(coefficients: Cylinder, isolation: float, spacing: float) -> tuple[float, float]:
    """Return the radius and half-height of a search cylinder, in metres."""
    radius, height = coefficients
    return radius[0] * isolation + radius[1] * spacing, height[0] * isolation + height[1] * spacing


@kernel
def _gather_candidates(
    candidates: np.ndarray,
    xyz: np.ndarray,
    bin_indices: np.ndarray,
    heights: np.ndarray,
    bin_spacing: np.ndarray,
    isolation: float,
    core_count: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Return the coordinates, bins and spacings of `candidates`, and a mask of the core points far from the terrain."""
    count = len(candidates)
    sorted_xyz, sorted_bins = np.empty((count, 3), np.float32), np.empty(count, np.int32)
    spacing, is_outlier = np.empty(count, np.float32), np.empty(count, np.bool_)
    for row in range(count):
        i = candidates[row]
        sorted_xyz[row, 0], sorted_xyz[row, 1], sorted_xyz[row, 2] = xyz[i, 0], xyz[i, 1], xyz[i, 2]
        sorted_bins[row] = bin_indices[i]
        spacing[row] = bin_spacing[int(heights[i] >= FIRST_CLOUD_LAYER * LAYER_HEIGHT), bin_indices[i]]
        is_outlier[row] = (i < core_count) & (
            heights[i] > _get_cylinder(ISOLATION_CYLINDER, isolation, spacing[row])[1]
        )
    return sorted_xyz, sorted_bins, spacing, is_outlier


@kernel
def _filter_outliers(
    start: int,
    stop: int,
    binned: _BinnedPoints,
    isolation: float,
    max_cluster_size: int,
    is_outlier: np.ndarray,
) -> None:
    """Clear `is_outlier` for the points that are inliers, close to an inlier, or on a wire."""
    xyz, spacing = binned.xyz, binned.spacing
    cluster_buffer = np.empty(max_cluster_size, np.int64)
    neighbours = np.empty(max_cluster_size + MAX_EXTRA_NEIGHBOURS, np.int64)
    cached_inliers = np.full(256, -1)  # the last inlier found for each 4 m cube, which usually avoids a search
    for i in range(start, stop):
        if not is_outlier[i]:
            continue
        is_outlier[i] = False
        radius, height = _get_cylinder(ISOLATION_CYLINDER, isolation, spacing[i])
        cube = 16 * (int(xyz[i, 2] / 4) & 15) + 4 * (int(xyz[i, 1] / 4) & 3) + (int(xyz[i, 0] / 4) & 3)
        is_near_inlier = False
        for offset in (0, 1, 4, 5):
            j = cached_inliers[cube ^ offset]
            if j >= 0 and _is_in_cylinder(xyz, i, j, radius, height):
                is_near_inlier = True
                break
        if is_near_inlier:
            continue
        if _find_neighbours(binned, i, CLUSTER_CYLINDER, isolation, cluster_buffer) == max_cluster_size:
            cached_inliers[cube] = i
            continue
        count = _find_neighbours(binned, i, ISOLATION_CYLINDER, isolation, neighbours)
        has_inlier = count == len(neighbours)
        for j in neighbours[:count]:
            has_inlier = (
                has_inlier
                or _find_neighbours(binned, j, CLUSTER_CYLINDER, isolation, cluster_buffer) == max_cluster_size
            )
        if not has_inlier:
            count = _find_neighbours(binned, i, WIRE_CYLINDER, isolation, neighbours)
            is_outlier[i] = count < len(neighbours) and not is_on_wire(
                xyz, i, neighbours[:count], MIN_WIRE_LENGTH, WIRE_THICKNESS, MIN_WIRE_POINTS
            )


@inline_kernel
def _is_in_cylinder(xyz: np.ndarray, i: int, j: int, radius: float, height: float) -> bool:
    x, y, z = xyz[j, 0] - xyz[i, 0], xyz[j, 1] - xyz[i, 1], xyz[j, 2] - xyz[i, 2]
    return (abs(z) <= height) & (x * x + y * y <= radius * radius)


@kernel
def _find_neighbours(
    binned: _BinnedPoints, i: int, cylinder: Cylinder, isolation: float, neighbours: np.ndarray
) -> int:
    """Fill `neighbours` with the indices of other points in the cylinder around point `i`; return their count."""
    xyz, starts, width, query_bin = binned.xyz, binned.starts, binned.width, binned.bin_indices[i]
    radius, height = _get_cylinder(cylinder, isolation, binned.spacing[i])
    count, bin_radius = 0, int(np.ceil(radius / BIN_SIZE))
    for row_step in range(2 * bin_radius + 1):
        for column_step in range(2 * bin_radius + 1):  # the query's bin first, where the search usually ends
            column_offset = column_step if column_step <= bin_radius else bin_radius - column_step
            bin_index = (
                query_bin + (row_step if row_step <= bin_radius else bin_radius - row_step) * width + column_offset
            )
            if bin_index != query_bin and not (
                0 <= bin_index < len(starts) - 1 and 0 <= query_bin % width + column_offset < width
            ):
                continue
            first, end = starts[bin_index], starts[bin_index + 1]
            begin = i if bin_index == query_bin else first
            for k in range(begin, begin + end - first):
                j = k if k < end else k - end + first
                if _is_in_cylinder(xyz, i, j, radius, height) and j != i:
                    neighbours[count] = j
                    count += 1
                    if count == len(neighbours):
                        return count
    return count
