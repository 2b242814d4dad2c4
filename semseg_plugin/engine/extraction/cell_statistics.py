"""Per-cell statistics of points, as integer rasters that merge exactly, in any order or grouping of the points."""

from __future__ import annotations

import math

import numpy as np

from ..geometry.grid import Grid
from ..geometry.parallel import inline_kernel, kernel
from ..geometry.point_cloud import PointCloud

NO_MAXIMUM = np.iinfo(np.int64).min
_Z_STEPS = 1024  # per metre
_OFFSET_STEPS = 256  # per cell
_Placement = tuple[float, float, float, int, int]


def sum_points(points: PointCloud, is_selected_class: np.ndarray, grid: Grid) -> np.ndarray:
    """Return (rows, columns, 4) int64 counts and sums of the points in the (256,) bool classes, for `decode_centroids`.

    Such rasters merge by addition.
    """
    sums = np.zeros((*grid.shape, 4), np.int64)
    _add_points(points.xyz, points.classification, is_selected_class, _get_placement(points, grid), sums)
    return sums


def decode_centroids(sums: np.ndarray) -> np.ndarray:
    """Return (3, rows, columns) float32: east and north offsets from the cell centre in cells, and z in metres.

    z is NaN in empty cells.
    """
    centroids = np.zeros((3, *sums.shape[:2]), np.float32)
    _divide_sums(sums, centroids)
    return centroids


def find_highest_points(
    points: PointCloud, is_selected_class: np.ndarray, grid: Grid, z_sign: int = 1, marks_other_classes: bool = False
) -> np.ndarray:
    """Return (rows, columns) int64 keys of the selected points with the maximum `z_sign` * z.

    Such rasters merge by maximum. Empty cells have `NO_MAXIMUM`. See `decode_highest_points`. With
    `marks_other_classes`, a cell that has only other points is not empty, and has a z far below any terrain.
    """
    keys = np.full(grid.shape, NO_MAXIMUM)
    _maximize_keys(
        points.xyz,
        points.classification,
        is_selected_class,
        _get_placement(points, grid),
        z_sign,
        NO_MAXIMUM + marks_other_classes,
        keys,
    )
    return keys


def decode_highest_points(keys: np.ndarray) -> np.ndarray:
    """Return (3, rows, columns) float32 offsets and z, as `decode_centroids` does."""
    highest = np.empty((3, *keys.shape), np.float32)
    highest[0], highest[1] = ((((keys >> shift) & 255) + 0.5) / _OFFSET_STEPS - 0.5 for shift in (8, 0))
    highest[2] = np.where(keys == NO_MAXIMUM, np.nan, (keys >> 16) / _Z_STEPS)
    return highest


def count_points(points: PointCloud, grid: Grid) -> np.ndarray:
    """Return (rows, columns) int32 point counts. Such rasters merge by addition."""
    counts = np.zeros(grid.shape, np.int32)
    _count_cells(grid.get_cell_indices(points), counts.reshape(-1))
    return counts


def estimate_point_spacing(counts: np.ndarray, cell_size: float) -> float:
    """Return the typical point spacing in metres: from the median of `counts` in occupied blocks of 4 x 4 cells."""
    block_counts = sum_blocks(counts, 4)
    return 4 * cell_size / math.sqrt(np.median(block_counts[block_counts > 0])) if block_counts.any() else math.inf


def sum_blocks(raster: np.ndarray, size: int) -> np.ndarray:
    """Return the int32 sum of each whole block of `size` x `size` cells."""
    rows, columns = raster.shape[0] // size, raster.shape[1] // size
    row_sums = raster[: rows * size, : columns * size].reshape(rows, size, columns * size).sum(axis=1, dtype=np.int32)
    return row_sums.reshape(rows, columns, size).sum(axis=2, dtype=np.int32)


def combine_class_flags(points: PointCloud, flags_by_class: np.ndarray, grid: Grid) -> np.ndarray:
    """Return the (rows, columns) uint8 bitwise or of the (256,) `flags_by_class`. Such rasters merge by bitwise or."""
    flags = np.zeros(grid.shape, np.uint8)
    _combine_flags(grid.get_cell_indices(points), points.classification, flags_by_class, flags.reshape(-1))
    return flags


def _get_placement(points: PointCloud, grid: Grid) -> _Placement:
    return float(points.origin[0]), float(points.origin[1]), float(grid.cell_size), grid.column, grid.row


@inline_kernel
def _locate_point(xyz: np.ndarray, index: int, placement: _Placement) -> tuple[int, int, int, int, int]:
    """Return the row and the column of a point, then its quantized east offset, north offset and z."""
    x0, y0, cell_size, column, row = placement
    u, v = (xyz[index, 0] + x0) / cell_size, (xyz[index, 1] + y0) / cell_size
    west, south = np.floor(u), np.floor(v)
    east_offset, north_offset = int((u - west) * _OFFSET_STEPS), int((v - south) * _OFFSET_STEPS)
    return int(south) - row, int(west) - column, east_offset, north_offset, int(np.rint(xyz[index, 2] * _Z_STEPS))


@kernel
def _add_points(
    xyz: np.ndarray, classes: np.ndarray, is_selected_class: np.ndarray, placement: _Placement, sums: np.ndarray
) -> None:
    for i in range(len(xyz)):
        if is_selected_class[classes[i]]:
            row, column, east_offset, north_offset, z = _locate_point(xyz, i, placement)
            sums[row, column, 0] += 1
            sums[row, column, 1] += east_offset
            sums[row, column, 2] += north_offset
            sums[row, column, 3] += z


@kernel
def _divide_sums(sums: np.ndarray, centroids: np.ndarray) -> None:
    for r in range(sums.shape[0]):
        for c in range(sums.shape[1]):
            count = sums[r, c, 0]
            centroids[2, r, c] = sums[r, c, 3] / count / _Z_STEPS if count else np.nan
            if count:
                for axis in range(2):
                    centroids[axis, r, c] = (sums[r, c, 1 + axis] / count + 0.5) / _OFFSET_STEPS - 0.5


@kernel
def _maximize_keys(
    xyz: np.ndarray,
    classes: np.ndarray,
    is_selected_class: np.ndarray,
    placement: _Placement,
    z_sign: int,
    other_key: int,
    keys: np.ndarray,
) -> None:
    for i in range(len(xyz)):
        row, column, east_offset, north_offset, z = _locate_point(xyz, i, placement)
        key = z_sign * z << 16 | east_offset << 8 | north_offset if is_selected_class[classes[i]] else other_key
        keys[row, column] = max(keys[row, column], key)


@kernel
def _count_cells(cells: np.ndarray, counts: np.ndarray) -> None:
    for cell in cells:
        counts[cell] += 1


@kernel
def _combine_flags(cells: np.ndarray, classes: np.ndarray, flags_by_class: np.ndarray, flags: np.ndarray) -> None:
    for i in range(len(cells)):
        flags[cells[i]] |= flags_by_class[classes[i]]
