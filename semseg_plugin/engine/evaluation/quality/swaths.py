"""Vertical offsets between overlapping flight lines, measured on smooth, nearly level surfaces."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ....core.class_schemes import ClassScheme
from ...geometry.grouping import group_keys
from ...geometry.parallel import kernel
from ...geometry.point_cloud import PointCloud
from ...io.array_store import ArrayStore
from ...pipeline.asprs_codes import get_asprs_codes
from .cells import WINDOW_WIDTH, CellRecords
from .specification import MAX_SWATH_SLOPE_DEGREES

SWATH_CELL_SIZE = 4
"""Metres."""
_SIZE = WINDOW_WIDTH // SWATH_CELL_SIZE
_EXCLUDED_CLASSES = (3, 4, 5, 7, 9, 18)
_MIN_POINT_COUNT = 5
_MAX_ROUGHNESS = 0.08  # RMS distance from the cell's plane, in metres
_MIN_SPREAD = 0.4  # standard deviation of the positions in their narrowest direction, in metres
_MAX_DEVIATION = 0.5  # metres from a pair's median offset, beyond which the surface changed between the flights
_MAX_LINES_PER_CELL = 16

type LinePair = tuple[int, int]


@dataclass(frozen=True)
class SwathOffsets:
    """By pair of point source IDs, (3,) float64: the cell count, and the sums of the offsets and of their squares.

    An offset is the second line's elevation minus the first's, in metres. `raster` is the window's (64, 64) float32
    maximum absolute offset, or NaN.
    """

    sums: dict[LinePair, np.ndarray]
    raster: np.ndarray


def sample_swaths(points: PointCloud, scheme: ClassScheme, store: ArrayStore) -> list[CellRecords]:
    """Reduce single returns to float64 records of 11 values: a key of the cell and the line, and 10 moments."""
    source_ids = points.point_source_id
    if source_ids is None or not source_ids.any():
        return []
    is_eligible = ~np.isin(get_asprs_codes(scheme), _EXCLUDED_CLASSES)
    keys, indices = _compute_keys(points.xyz, points.return_count, points.classification, source_ids, is_eligible)
    groups, keys = group_keys(keys)
    records = np.column_stack([keys & (1 << 28) - 1, _accumulate_moments(points.xyz, indices, groups, len(keys))])
    origin_row, origin_column = (round(coordinate / WINDOW_WIDTH) for coordinate in points.origin[::-1])
    return [
        CellRecords(
            (origin_row + (key >> 16), origin_column + (key & 0xFFFF)), store.add_array(records[keys >> 28 == key])
        )
        for key in np.unique(keys >> 28).tolist()
    ]


def measure_swath_offsets(parts: Sequence[np.ndarray]) -> SwathOffsets:
    """Compare the lines' planes at the centre of each cell, from the records of one window."""
    records = np.concatenate([np.empty((0, 11)), *parts])
    keys, groups = np.unique(records[:, 0].astype(np.int64), return_inverse=True)
    elevations = _fit_planes(np.array([np.bincount(groups, column, len(keys)) for column in records.T[1:]]))
    keys, elevations = keys[~np.isnan(elevations)], elevations[~np.isnan(elevations)]
    cells, lines = keys >> 16, keys & 0xFFFF
    shifted = [(np.flatnonzero(cells[shift:] == cells[:-shift]), shift) for shift in range(1, _MAX_LINES_PER_CELL)]
    first, second = np.concatenate([(indices, indices + shift) for indices, shift in shifted], axis=1)
    pair_keys, offsets = lines[first] << 16 | lines[second], elevations[second] - elevations[first]
    order = np.argsort(pair_keys, kind="stable")
    unique_keys, starts = np.unique(pair_keys[order], return_index=True)
    result = SwathOffsets({}, np.full((_SIZE, _SIZE), np.nan, np.float32))
    for key, indices in zip(unique_keys.tolist(), np.split(order, starts[1:]), strict=False):
        if len(indices) >= 3:
            median = np.quantile(offsets[indices], 0.5, method="lower")
            indices = indices[np.abs(offsets[indices] - median) <= _MAX_DEVIATION]
            values = offsets[indices]
            result.sums[key >> 16, key & 0xFFFF] = np.array([len(values), values.sum(), values @ values])
            np.fmax.at(result.raster.ravel(), cells[first[indices]], np.abs(values))
    return result


def _fit_planes(moments: np.ndarray) -> np.ndarray:
    """Return the (n,) elevation of each least-squares plane at its cell's centre; NaN if it is rough or steep."""
    count = moments[0]
    x, y, z, xx, xy, yy, xz, yz, zz = moments[1:] / count
    xx, xy, yy, xz, yz, zz = xx - x * x, xy - x * y, yy - y * y, xz - x * z, yz - y * z, zz - z * z
    is_spread = (xx + yy) / 2 - np.hypot((xx - yy) / 2, xy) >= _MIN_SPREAD**2
    determinant = np.where(is_spread & (count >= _MIN_POINT_COUNT), xx * yy - xy * xy, np.nan)
    east, north = (xz * yy - yz * xy) / determinant, (yz * xx - xz * xy) / determinant
    is_smooth = (zz - east * xz - north * yz) * count <= _MAX_ROUGHNESS**2 * (count - 3)
    is_level = np.hypot(east, north) < math.tan(math.radians(MAX_SWATH_SLOPE_DEGREES))
    return np.where(is_smooth & is_level, z - east * x - north * y, np.nan)


@kernel
def _compute_keys(
    xyz: np.ndarray, return_counts: np.ndarray, classes: np.ndarray, source_ids: np.ndarray, is_eligible: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the keys and indices of the eligible points. A key's bits are the window, the cell in it, and the line."""
    keys, indices, count = np.empty(len(xyz), np.int64), np.empty(len(xyz), np.int32), 0
    for i in range(len(xyz)):
        row, column = int(xyz[i, 1] / SWATH_CELL_SIZE), int(xyz[i, 0] / SWATH_CELL_SIZE)
        window, cell = row // _SIZE << 16 | column // _SIZE, row % _SIZE * _SIZE + column % _SIZE
        keys[count], indices[count] = window << 28 | cell << 16 | source_ids[i], i
        count += (return_counts[i] <= 1) & is_eligible[classes[i]]
    return keys[:count], indices[:count]


@kernel
def _accumulate_moments(xyz: np.ndarray, indices: np.ndarray, groups: np.ndarray, group_count: int) -> np.ndarray:
    moments = np.zeros((group_count, 10))
    for position in range(len(indices)):
        i, group = indices[position], groups[position]
        x = xyz[i, 0] - (int(xyz[i, 0] / SWATH_CELL_SIZE) + 0.5) * SWATH_CELL_SIZE
        y = xyz[i, 1] - (int(xyz[i, 1] / SWATH_CELL_SIZE) + 0.5) * SWATH_CELL_SIZE
        z = np.float64(xyz[i, 2])
        terms = (1.0, x, y, z, x * x, x * y, y * y, x * z, y * z, z * z)
        for term in range(10):
            moments[group, term] += terms[term]
    return moments
