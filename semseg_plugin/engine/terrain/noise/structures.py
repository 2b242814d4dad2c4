"""Separation of diffuse noise from the objects inside it: surfaces, wires, and anything denser than the noise."""

from __future__ import annotations

import numpy as np

from ...geometry.parallel import kernel, run_in_slices
from ...geometry.point_cloud import PointCloud
from ..morphology import erode_raster
from .profiles import BIN_SIZE, WINDOW_RADIUS, HeightProfiles
from .wires import WIRE_THICKNESS, is_on_wire

NEIGHBOUR_COUNT = 16
SEARCH_RADIUS = 12.0
MAX_EXPECTED_COUNTS = ((4, 0.13), (8, 1.0), (16, 4.3))
"""Pairs of a neighbour count and the Poisson mean at which noise reaches that count with a probability of 1e-5."""
MIN_PLANE_POINTS = 10
PLANE_THICKNESS, LINE_THICKNESS = 0.07, 0.035
"""Maximum thickness of a plane and of a line, as fractions of the radius of the neighbourhood."""
MAX_PLANE_THICKNESS = 0.35
QUERY_BATCH_SIZE = 65536


def get_diffuse_margin(isolation: float) -> float:
    """Return the distance within which points affect `find_diffuse_noise`, in metres."""
    return float(BIN_SIZE * (WINDOW_RADIUS + 1 + np.ceil(isolation / BIN_SIZE)))


def find_diffuse_noise(
    points: PointCloud, core_count: int, profiles: HeightProfiles, densities: np.ndarray, isolation: float
) -> np.ndarray:
    """Return a (core_count,) bool mask of the points inside noise and over `isolation` metres from every object.

    `densities` is the (n,) density of the noise around each point, in points/m³. A point with 0 is part of an object.
    """
    from scipy.spatial import KDTree  # slow to import, and not needed for clean data

    indices = _select_neighbourhood(points, profiles, densities > 0, max(isolation, SEARCH_RADIUS))
    indices = indices[np.lexsort(points.xyz[indices].T)]  # the tree breaks ties by order
    xyz, densities = points.xyz[indices], densities[indices]
    tree, is_object, query_indices = KDTree(xyz, balanced_tree=False), densities == 0, np.flatnonzero(densities)

    def classify_slice(start: int, stop: int) -> None:
        for first in range(start, stop, QUERY_BATCH_SIZE):
            batch = query_indices[first : min(first + QUERY_BATCH_SIZE, stop)]
            distances, neighbours = tree.query(xyz[batch], NEIGHBOUR_COUNT + 1, distance_upper_bound=SEARCH_RADIUS)
            is_object[batch] = _classify_neighbourhoods(xyz, batch, neighbours, distances, densities)

    run_in_slices(classify_slice, len(query_indices))
    gaps = np.maximum(isolation, np.minimum(3 * profiles.spacing[1], BIN_SIZE))[profiles.bin_indices[indices]]
    is_candidate = ~is_object & (indices < core_count) & (profiles.heights[indices] > gaps)
    object_distances, _ = KDTree(xyz[is_object], balanced_tree=False).query(
        xyz[is_candidate], distance_upper_bound=max(isolation, BIN_SIZE) + 1
    )
    is_noise = np.zeros(core_count, bool)
    is_noise[indices[is_candidate]] = object_distances > gaps[is_candidate]
    return is_noise


def _select_neighbourhood(
    points: PointCloud, profiles: HeightProfiles, is_selected: np.ndarray, radius: float
) -> np.ndarray:
    """Return the indices of a superset of the points within `radius` metres of `points[is_selected]`."""
    min_z = np.full(profiles.grid.shape, np.inf, np.float32)
    np.minimum.at(min_z.ravel(), profiles.bin_indices[is_selected], points.xyz[is_selected, 2])
    min_z = erode_raster(min_z, int(np.ceil(radius / BIN_SIZE))) - radius
    return np.flatnonzero(points.xyz[:, 2] >= min_z.take(profiles.bin_indices))


@kernel
def _classify_neighbourhoods(
    xyz: np.ndarray, indices: np.ndarray, neighbours: np.ndarray, distances: np.ndarray, densities: np.ndarray
) -> np.ndarray:
    """Return whether each point of `indices` is part of an object. Its sorted `neighbours` start with itself."""
    is_object = np.zeros(len(indices), np.bool_)
    for row in range(len(indices)):
        i, count = indices[row], NEIGHBOUR_COUNT
        for rank, max_expected_count in MAX_EXPECTED_COUNTS:
            is_object[row] |= densities[i] * 4 / 3 * np.pi * distances[row, rank] ** 3 < max_expected_count
        while np.isinf(distances[row, count]):
            count -= 1
        radius = distances[row, count] if count == NEIGHBOUR_COUNT else SEARCH_RADIUS
        # Each false wire point retains the noise around it, so denser noise needs more evidence.
        min_wire_points = 3 + (densities[i] > 0.01) + (densities[i] > 0.5)
        plane_thickness = min(PLANE_THICKNESS * radius, MAX_PLANE_THICKNESS)
        line_thickness = min(LINE_THICKNESS * radius, WIRE_THICKNESS)
        is_object[row] = (
            is_object[row]
            or (count >= MIN_PLANE_POINTS and compute_thickness(xyz, neighbours[row, : count + 1]) < plane_thickness)
            or is_on_wire(xyz, i, neighbours[row, 1 : count + 1], radius / 2, line_thickness, min_wire_points)
        )
    return is_object


@kernel
def compute_thickness(xyz: np.ndarray, indices: np.ndarray) -> float:
    """Return 1 / sqrt(trace(C⁻¹)) for the covariance C of `xyz[indices]`: about the RMS distance from their plane."""
    x = y = z = xx = yy = zz = xy = xz = yz = 0.0
    first, weight = indices[0], 1 / len(indices)
    for i in indices:
        u, v, w = xyz[i, 0] - xyz[first, 0], xyz[i, 1] - xyz[first, 1], xyz[i, 2] - xyz[first, 2]
        x, y, z = x + weight * u, y + weight * v, z + weight * w
        xx, yy, zz = xx + weight * u * u, yy + weight * v * v, zz + weight * w * w
        xy, xz, yz = xy + weight * u * v, xz + weight * u * w, yz + weight * v * w
    xx, yy, zz, xy, xz, yz = xx - x * x, yy - y * y, zz - z * z, xy - x * y, xz - x * z, yz - y * z
    determinant = xx * (yy * zz - yz * yz) - xy * (xy * zz - yz * xz) + xz * (xy * yz - yy * xz)
    minor_sum = xx * yy + xx * zz + yy * zz - xy * xy - xz * xz - yz * yz
    return float(np.sqrt(max(determinant, 0.0) / max(minor_sum, 1e-12)))
