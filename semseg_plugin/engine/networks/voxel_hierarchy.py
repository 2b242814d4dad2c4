"""The sparse voxels of a point table at several resolutions, and the kernel maps between them.

Voxels are sorted by key. From its highest bits, a key holds the batch index, x, y and z, so the voxels of a vertical
column are adjacent. Each array of voxels ends with a padding voxel, which stands for a missing neighbour or child.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..geometry.grouping import group_keys, sort_by_group
from ..geometry.parallel import inline_kernel, kernel, map_in_threads, run_in_slices
from .point_table import HEIGHT, RADIOMETRY, RETURN_KNOWN, X, Y, Z

SLICE_BITS = 2
"""A finest voxel has four horizontal slices, which separate ground from low vegetation."""
GEOMETRY_CHANNELS = 16
FACE_KERNEL_VOLUME = 7
_Z_BITS, _XY_BITS = 22, 16
_Y_STEP, _X_STEP = 1 << _Z_BITS, 1 << _Z_BITS + _XY_BITS
_STRIP_POINTS = 65_536  # few enough for a strip's hash table and sums to stay in the CPU cache


@dataclass(frozen=True)
class VoxelLevel:
    """One resolution. The finer level of the first is that of the slices.

    Attributes:
        children: (voxels + 1, 4 or 8) int32 indices in the finer level.
        parents: (finer voxels + 1,) int32 indices in this level.
        neighbours: (voxels + 1, 7) int32: the voxel itself, then its neighbours at +z, -z, +y, -y, +x and -x.
    """

    children: np.ndarray
    parents: np.ndarray
    neighbours: np.ndarray


@dataclass(frozen=True)
class VoxelHierarchy:
    """The input of a sparse U-Net.

    Attributes:
        slice_indices: (n,) int32 slice of each point.
        features: (slices + 1, `GEOMETRY_CHANNELS`) float32.
        radiometry: (slices + 1, radiometry channels) float32 means, centred on 0.
        levels: From the finest to the coarsest.
    """

    slice_indices: np.ndarray
    features: np.ndarray
    radiometry: np.ndarray
    levels: Sequence[VoxelLevel]


@dataclass(frozen=True)
class _Strip:
    """The points of a range of x that contains whole coarsest voxels.

    For the slices and then each level, `keys` has the sorted keys, and `parents` the index in them of each finer item.
    """

    point_indices: np.ndarray
    keys: list[np.ndarray]
    parents: list[np.ndarray]


def build_voxel_hierarchy(
    table: np.ndarray, sizes: Sequence[int], voxel_size: float, level_count: int
) -> VoxelHierarchy:
    """Voxelise `table`, which has one or more crops of `sizes` points. `voxel_size` is a power of two, in metres."""
    scale = np.array([1, 1, 1 << SLICE_BITS], np.float32) / np.float32(voxel_size)
    point_keys, strip_indices = np.empty(len(table), np.int64), np.empty(len(table), np.int32)
    run_in_slices(_encode_keys, len(table), table, scale, np.cumsum(sizes), level_count, point_keys, strip_indices)
    strips = map_in_threads(
        lambda indices: _voxelise_strip(indices, point_keys.take(indices), level_count), _split_strips(strip_indices)
    )
    offsets = np.cumsum([[0] * (level_count + 1), *([len(keys) for keys in strip.keys] for strip in strips)], axis=0)
    counts = offsets[-1].tolist()
    hierarchy = VoxelHierarchy(
        np.empty(len(table), np.int32),
        _allocate_padded(counts[0], GEOMETRY_CHANNELS, np.float32(0)),
        _allocate_padded(counts[0], table.shape[1] - RADIOMETRY, np.float32(0)),
        [
            VoxelLevel(
                _allocate_padded(count, 8 if level else 1 << SLICE_BITS, np.int32(finer_count)),
                _allocate_padded(finer_count, 1, np.int32(count)).ravel(),
                _allocate_padded(count, FACE_KERNEL_VOLUME, np.int32(count)),
            )
            for level, (finer_count, count) in enumerate(pairwise(counts))
        ],
    )
    level_keys = [np.empty(count, np.int64) for count in counts[1:]]

    def store_strip(index: int) -> None:
        strip, spans = strips[index], list(map(slice, *offsets[index : index + 2].tolist()))
        sums = _sum_slices(table, scale, strip.point_indices, strip.parents[0], len(strip.keys[0]))
        _compute_features(sums, strip.keys[0], hierarchy.features[spans[0]], hierarchy.radiometry[spans[0]])
        hierarchy.slice_indices[strip.point_indices] = strip.parents[0] + spans[0].start
        for level, (voxels, keys) in enumerate(zip(hierarchy.levels, level_keys, strict=True)):
            finer_span, span = spans[level : level + 2]
            keys[span], voxels.parents[finer_span] = strip.keys[level + 1], strip.parents[level + 1] + span.start
            voxels.children[span] = counts[level]
            _link_children(strip.keys[level], finer_span.start, voxels.parents, voxels.children)

    map_in_threads(store_strip, range(len(strips)))
    for voxels, keys in zip(hierarchy.levels, level_keys, strict=True):
        run_in_slices(_link_neighbours, len(keys), keys, voxels.neighbours)
    return hierarchy


def _allocate_padded(row_count: int, width: int, padding: np.generic) -> np.ndarray:
    rows = np.empty((row_count + 1, width), padding.dtype)
    rows[-1] = padding
    return rows


def _split_strips(strip_indices: np.ndarray) -> list[np.ndarray]:
    """Return the point indices of runs of consecutive strips, each with about `_STRIP_POINTS` points."""
    strip_indices -= strip_indices.min()
    order, starts = sort_by_group(strip_indices, int(strip_indices.max()) + 1)
    cuts = np.unique(starts.take(starts.searchsorted(np.arange(_STRIP_POINTS, len(order), _STRIP_POINTS))))
    return np.split(order, cuts[cuts < len(order)])


def _voxelise_strip(point_indices: np.ndarray, keys: np.ndarray, level_count: int) -> _Strip:
    strip = _Strip(point_indices, [], [])
    for level in range(-1, level_count):
        groups, keys = group_keys(keys if level < 0 else _coarsen_keys(keys, level > 0))
        keys, ranks = _rank_groups(groups, keys, keys.argsort())
        strip.keys.append(keys)
        strip.parents.append(ranks)
    return strip


@kernel
def _encode_keys(
    start: int,
    stop: int,
    table: np.ndarray,
    scale: np.ndarray,
    crop_ends: np.ndarray,
    level_count: int,
    keys: np.ndarray,
    strip_indices: np.ndarray,
) -> None:
    crop = 0
    for i in range(start, stop):
        while i >= crop_ends[crop]:
            crop += 1
        x = int(np.floor(table[i, X] * scale[X])) + (1 << _XY_BITS - 1) + (crop << _XY_BITS)
        y = int(np.floor(table[i, Y] * scale[Y])) + (1 << _XY_BITS - 1)
        z = min(max(int(np.floor(table[i, Z] * scale[Z])) + (1 << _Z_BITS - 1), 1), _Y_STEP - 2)
        keys[i] = x * _X_STEP + y * _Y_STEP + z
        strip_indices[i] = keys[i] >> _Z_BITS + _XY_BITS + level_count - 1


@kernel
def _coarsen_keys(keys: np.ndarray, halves_xy: bool) -> np.ndarray:
    """Halve each axis if `halves_xy`. Otherwise, go from slices to their voxels."""
    coarse_keys = np.empty_like(keys)
    for i, key in enumerate(keys):
        z, xy_bits = key & _Y_STEP - 1, key & ~(_Y_STEP - 1)
        # The shift moves the lowest bit of the batch index into x, which is safe: x is far from its limits.
        coarse_keys[i] = (xy_bits & ~(_X_STEP | _Y_STEP)) >> 1 | z >> 1 if halves_xy else xy_bits | z >> SLICE_BITS
    return coarse_keys


@kernel
def _rank_groups(groups: np.ndarray, keys: np.ndarray, order: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return `keys` in `order`, and `groups`, which index `keys`, renumbered in place to index the result."""
    sorted_keys, ranks = np.empty_like(keys), np.empty(len(keys), np.int32)
    for rank, index in enumerate(order):
        sorted_keys[rank], ranks[index] = keys[index], rank
    for i in range(len(groups)):
        groups[i] = ranks[groups[i]]
    return sorted_keys, groups


@kernel
def _link_children(finer_keys: np.ndarray, first_index: int, parents: np.ndarray, children: np.ndarray) -> None:
    for i, key in enumerate(finer_keys):
        slot = key & (1 << SLICE_BITS) - 1
        if children.shape[1] == 8:
            slot = (key & 1) * 4 + (key >> _Z_BITS & 1) + (key >> _Z_BITS + _XY_BITS - 1 & 2)
        children[parents[first_index + i], slot] = first_index + i


@kernel
def _link_neighbours(start: int, stop: int, keys: np.ndarray, neighbours: np.ndarray) -> None:
    """The keys at a fixed offset ascend too, so each direction takes one merge of two sorted lists."""
    last = len(keys) - 1
    for block_start in range(start, stop, 2048):  # rows that stay in the CPU cache for all directions
        for face, offset in enumerate((0, 1, -1, _Y_STEP, -_Y_STEP, _X_STEP, -_X_STEP)):
            i, block_stop = block_start, min(block_start + 2048, stop)
            j = min(int(np.searchsorted(keys, keys[i] + offset)), last)
            while i < block_stop:
                difference = keys[np.uint64(j)] - keys[np.uint64(i)] - offset
                neighbours[np.uint64(i), face] = j if difference == 0 else len(keys)
                i, j = i + ((difference >= 0) | (j == last)), j + ((difference <= 0) & (j < last))


@kernel
def _sum_slices(
    table: np.ndarray, scale: np.ndarray, point_indices: np.ndarray, slice_indices: np.ndarray, slice_count: int
) -> np.ndarray:
    """Return (slices, columns + 1) float32: the sums of the table's columns, then the point counts."""
    sums = np.zeros((slice_count, table.shape[1] + 1), np.float32)
    for position in range(len(point_indices)):
        i, row = np.uint32(point_indices[position]), np.uint32(slice_indices[position])
        for axis in range(HEIGHT):  # sum offsets, since the float32 rounding of positions depends on the origin
            scaled = table[i, axis] * scale[axis]
            sums[row, axis] += scaled - np.floor(scaled)
        for column in range(HEIGHT, table.shape[1]):
            sums[row, column] += table[i, column]
        sums[row, table.shape[1]] += 1
    return sums


@inline_kernel
def _clip_ratio(value: np.float32, limit: float) -> np.float32:
    return min(max(value / np.float32(limit), np.float32(-1)), np.float32(1))


@inline_kernel
def _compress_height(height: np.float32, limit: float) -> np.float32:
    return np.log(np.float32(1) + min(max(height, np.float32(0)), np.float32(limit))) / np.float32(2)


@kernel
def _compute_features(sums: np.ndarray, keys: np.ndarray, features: np.ndarray, radiometry: np.ndarray) -> None:
    count_column, start = sums.shape[1] - 1, 0
    while start < len(keys):
        stop, min_height, max_height = start, np.float32(np.inf), np.float32(-np.inf)
        while stop < len(keys) and keys[stop] >> _Z_BITS == keys[start] >> _Z_BITS:
            for column in range(count_column):
                sums[stop, column] /= sums[stop, count_column]
            min_height, max_height = min(min_height, sums[stop, HEIGHT]), max(max_height, sums[stop, HEIGHT])
            stop += 1
        for i in range(start, stop):
            height = sums[i, HEIGHT]
            features[i, 0] = 1
            for axis in range(HEIGHT):
                features[i, 1 + axis] = sums[i, axis] * np.float32(2) - np.float32(1)
            for flag in range(3):
                features[i, 4 + flag] = sums[i, RETURN_KNOWN + flag]
            features[i, 7] = _compress_height(sums[i, count_column] - np.float32(1), 7)
            features[i, 8], features[i, 9] = _clip_ratio(height, 0.15), _clip_ratio(height, 0.5)
            features[i, 10], features[i, 11] = _clip_ratio(height, 1.5), _clip_ratio(height, 4.0)
            features[i, 12] = _compress_height(height, 60)
            features[i, 13] = _compress_height(height - min_height, 30)
            features[i, 14] = _compress_height(max_height - height, 30)
            features[i, 15] = _clip_ratio(min_height, 3.0)
            for channel in range(radiometry.shape[1]):
                radiometry[i, channel] = sums[i, RADIOMETRY + channel] - np.float32(0.5)
        start = stop
