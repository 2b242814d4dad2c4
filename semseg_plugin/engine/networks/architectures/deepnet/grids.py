"""Occupancy grids around query points, at five resolutions."""

from __future__ import annotations

import numpy as np

from ....geometry.parallel import kernel

SCALE_COUNT, GRID_SIZE = 5, 16
_BITS_PER_AXIS = 21


@kernel
def compute_sorted_voxel_keys(xyz: np.ndarray, width: float, height: float) -> np.ndarray:
    """Compute (n,) int64 voxel keys that sort by x, then y, then z."""
    keys, bias = np.zeros(len(xyz), np.int64), 1 << _BITS_PER_AXIS - 1
    for i in range(len(xyz)):
        for axis in range(3):
            cell = int(np.floor(xyz[i, axis] / (height if axis == 2 else width)))
            keys[i] = keys[i] << _BITS_PER_AXIS | bias + min(max(cell, GRID_SIZE - bias), bias - GRID_SIZE)
    return keys


def compute_occupancy_grids(xyz: np.ndarray, query_indices: np.ndarray, voxel_size: float) -> np.ndarray:
    """Compute (queries, 5, 16, 16, 16) uint8 occupancy grids, with each query point in voxel (8, 8, 8).

    The voxels are `voxel_size` metres wide at the first scale, and double at each further scale.
    """
    grids = np.zeros((len(query_indices), SCALE_COUNT, GRID_SIZE, GRID_SIZE, GRID_SIZE), np.uint8)
    for scale in range(SCALE_COUNT):
        keys = compute_sorted_voxel_keys(xyz, voxel_size * 2**scale, voxel_size * 2**scale)
        _fill_grids(_remove_duplicates(np.sort(keys)), keys[query_indices], grids[:, scale])
    return grids


@kernel
def _remove_duplicates(sorted_keys: np.ndarray) -> np.ndarray:
    unique_keys, count = np.empty_like(sorted_keys), 0
    for key in sorted_keys:
        if not count or key != unique_keys[count - 1]:
            unique_keys[count] = key
            count += 1
    return unique_keys[:count]


@kernel
def _fill_grids(occupied_keys: np.ndarray, centre_keys: np.ndarray, grids: np.ndarray) -> None:
    """Mark the occupied voxels in `grids`. Each of a grid's 16 x-slabs is a contiguous range of the sorted keys."""
    mask, half = (1 << _BITS_PER_AXIS) - 1, GRID_SIZE // 2
    for index, centre in enumerate(centre_keys):
        for x in range(GRID_SIZE):
            slab = (centre & ~mask) + (x - half << 2 * _BITS_PER_AXIS) - (half << _BITS_PER_AXIS)
            for i in range(np.searchsorted(occupied_keys, slab), len(occupied_keys)):
                y, z = occupied_keys[i] - slab >> _BITS_PER_AXIS, (occupied_keys[i] & mask) - (centre & mask) + half
                if y >= GRID_SIZE:
                    break
                if 0 <= z < GRID_SIZE:
                    grids[index, x, y, z] = 1
