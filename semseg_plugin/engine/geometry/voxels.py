"""Voxels aligned to map coordinates, and per-voxel means."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .grouping import FIBONACCI_MULTIPLIER, group_keys, sort_by_group
from .parallel import kernel, map_in_threads, run_in_slices
from .point_cloud import PointCloud

_XY_BITS, _Z_BITS = 18, 27  # key bits per axis: 262,144 voxels in x and y, and enough for any elevation
_PATCH_MASK = ((1 << _XY_BITS) - 32) * (1 + (1 << _XY_BITS))  # the key bits of a patch of 32 x 32 columns
_PART_POINTS = 65_536  # few enough for a part's hash table to stay in the CPU cache


@dataclass(frozen=True)
class VoxelGrid:
    """The voxels of n points.

    Attributes:
        voxel_indices: (n,) int32 voxel of each point.
        centroids: (voxels, 3) float32, in metres.
        parts: Ascending int32 point indices that partition the points, with each voxel in one part.
    """

    voxel_indices: np.ndarray
    centroids: np.ndarray
    parts: Sequence[np.ndarray]

    @classmethod
    def from_points(
        cls, xyz: np.ndarray, origin: tuple[float, float], width: float, height: float | None = None
    ) -> VoxelGrid:
        """Voxelise `xyz`. Voxels are numbered in order of first appearance, so those of a block's core come first."""
        keys, part_count = compute_voxel_keys(xyz, origin, width, height or width), len(xyz) // _PART_POINTS + 1
        indices, is_first = np.empty(len(xyz), np.int32), np.zeros(len(xyz), bool)
        run_in_slices(_assign_parts, len(xyz), keys, part_count, indices)
        order, starts = sort_by_group(indices, part_count)
        parts = np.split(order, starts[1:-1])
        map_in_threads(lambda part: _find_first_points(part, group_keys(keys.take(part))[0], indices, is_first), parts)
        numbers = is_first.cumsum(dtype=np.int32)
        run_in_slices(_number_voxels, len(xyz), numbers, indices)
        centroids = np.empty((numbers[-1] if len(xyz) else 0, 3), np.float32)
        # Round to the points' 1/1024 m grid, so that distances between centroids do not depend on the origin.
        _average_parts(parts, indices, xyz, 1024.0, centroids)
        return cls(indices, centroids, parts)

    def __len__(self) -> int:
        return len(self.centroids)

    def compute_means(self, values: np.ndarray) -> np.ndarray:
        """Compute (voxels, channels) float32 means of (n, channels) `values`."""
        means = np.empty((len(self), values.shape[1]), np.float32)
        _average_parts(self.parts, self.voxel_indices, values, 0.0, means)
        return means

    def count_leading_voxels(self, point_count: int) -> int:
        """Return the number of voxels that the first `point_count` points occupy."""
        return int(self.voxel_indices[:point_count].max(initial=-1)) + 1


def compute_voxel_keys(xyz: np.ndarray, origin: tuple[float, float], width: float, height: float) -> np.ndarray:
    """Compute (n,) int64 keys that are equal for the points of a block that are in the same voxel."""
    keys = np.empty(len(xyz), np.int64)
    run_in_slices(_compute_keys, len(xyz), xyz, *origin, 1 / width, 1 / height, keys)
    return keys


def estimate_point_spacing(points: PointCloud) -> float:
    """Estimate the horizontal point spacing, in metres, from the median point count of the occupied cells."""
    cell_size = 8.0
    while True:
        counts = np.bincount(group_keys(compute_voxel_keys(points.xyz, points.origin, cell_size, 1e9))[0])
        median_count = float(np.median(counts))
        if median_count < 400 or cell_size < 0.1:
            return cell_size / median_count**0.5
        cell_size /= 4


@kernel
def _compute_keys(
    start: int,
    stop: int,
    xyz: np.ndarray,
    x0: float,
    y0: float,
    inverse_width: float,
    inverse_height: float,
    keys: np.ndarray,
) -> None:
    for i in range(start, stop):
        column = int(np.floor((xyz[i, 0] + x0) * inverse_width)) & (1 << _XY_BITS) - 1
        row = int(np.floor((xyz[i, 1] + y0) * inverse_width)) & (1 << _XY_BITS) - 1
        layer = int(np.floor(xyz[i, 2] * inverse_height + 0.5)) & (1 << _Z_BITS) - 1
        keys[i] = (layer << _XY_BITS | row) << _XY_BITS | column


def _average_parts(
    parts: Sequence[np.ndarray], voxel_indices: np.ndarray, values: np.ndarray, steps_per_unit: float, means: np.ndarray
) -> None:
    rows = np.full(len(means), -1, np.int32)
    map_in_threads(lambda part: _average_by_voxel(part, voxel_indices, values, steps_per_unit, rows, means), parts)


@kernel
def _assign_parts(start: int, stop: int, keys: np.ndarray, part_count: int, parts: np.ndarray) -> None:
    for i in range(start, stop):
        parts[i] = ((keys[i] & _PATCH_MASK) * FIBONACCI_MULTIPLIER >> 40 & 0xFFFFFF) * part_count >> 24


@kernel
def _find_first_points(part: np.ndarray, groups: np.ndarray, first_indices: np.ndarray, is_first: np.ndarray) -> None:
    """Store the index of the first point of each point's group. `groups` are numbered by first appearance."""
    group_starts, group_count = np.empty(len(part) + 1, np.int32), 0
    for position, i in enumerate(part):
        group_starts[group_count], is_first[i] = i, groups[position] == group_count
        first_indices[i] = group_starts[groups[position]]
        group_count += is_first[i]


@kernel
def _number_voxels(start: int, stop: int, numbers: np.ndarray, indices: np.ndarray) -> None:
    for i in range(start, stop):
        indices[i] = numbers[indices[i]] - 1


@kernel
def _average_by_voxel(
    part: np.ndarray,
    voxel_indices: np.ndarray,
    values: np.ndarray,
    steps_per_unit: float,
    rows: np.ndarray,
    means: np.ndarray,
) -> None:
    """Fill the `means` of the voxels of `part`, rounded unless `steps_per_unit` is 0. `rows` is (voxels,) -1."""
    channel_count, row_count, voxels = values.shape[1], 0, np.empty(len(part) + 1, np.int32)
    for i in part:
        voxel = voxel_indices[i]
        voxels[row_count], is_new = voxel, rows[voxel] < 0
        rows[voxel] = row_count if is_new else rows[voxel]
        row_count += is_new
    sums = np.zeros((row_count, channel_count + 1))
    for i in part:
        row = np.uint32(rows[voxel_indices[i]])
        sums[row, channel_count] += 1
        for channel in range(channel_count):
            sums[row, channel] += values[i, channel]
    for j in range(row_count):
        for channel in range(channel_count):
            mean = sums[j, channel] / sums[j, channel_count]
            means[voxels[j], channel] = np.rint(mean * steps_per_unit) / steps_per_unit if steps_per_unit else mean
