"""Points in vertical columns, for the range of elevations within a horizontal radius."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .grouping import group_keys, sort_by_group
from .parallel import kernel, run_in_slices

_ROW_STEP = 1 << 32
_NEIGHBOUR_OFFSETS = np.array([0, -1, 1, *(row * _ROW_STEP + column for row in (-1, 1) for column in (0, -1, 1))])
_LANE_COUNT = 16


@dataclass(frozen=True)
class ColumnIndex:
    """Square columns, as wide as `radius`.

    Attributes:
        keys: (columns,) int64, sorted by row and then by column.
        starts: (columns + 1,) int32 index of each column's first point.
        xyz: (n, 3) float32 points, sorted by column and then by z.
        order: (n,) int32 original index of each point.
    """

    radius: float
    keys: np.ndarray
    starts: np.ndarray
    xyz: np.ndarray
    order: np.ndarray

    @classmethod
    def build(cls, xyz: np.ndarray, radius: float) -> ColumnIndex:
        point_keys, sorted_xyz = np.empty(len(xyz), np.int64), np.empty_like(xyz)
        run_in_slices(_compute_keys, len(xyz), xyz, 0.9999 / radius, point_keys)  # the factor allows for rounding
        groups, keys = group_keys(point_keys)
        key_order, ranks = keys.argsort(), np.empty(len(keys), np.int32)
        ranks[key_order] = np.arange(len(keys))
        order, starts = sort_by_group(ranks.take(groups), len(keys))
        run_in_slices(_sort_columns, len(keys), xyz, starts, order, sorted_xyz, min_slice_size=1024)
        return cls(radius, keys.take(key_order), starts, sorted_xyz, order)

    def query_z_range(self, queries: ColumnIndex) -> np.ndarray:
        """Return (queries, 2) float32 minimum and maximum z within the radius, including the query's z."""
        z_ranges = np.empty((len(queries.xyz), 2), np.float32)
        arguments = queries.keys, queries.starts, queries.xyz, queries.order, self.keys, self.starts, self.xyz
        run_in_slices(
            _search_columns, len(queries.keys), *arguments, np.float32(self.radius), z_ranges, min_slice_size=1024
        )
        return z_ranges


@kernel
def _compute_keys(start: int, stop: int, xyz: np.ndarray, scale: float, keys: np.ndarray) -> None:
    for i in range(start, stop):
        keys[i] = int(np.floor(xyz[i, 1] * scale)) * _ROW_STEP + int(np.floor(xyz[i, 0] * scale))


@kernel
def _sort_columns(
    start: int, stop: int, xyz: np.ndarray, starts: np.ndarray, order: np.ndarray, sorted_xyz: np.ndarray
) -> None:
    """Shell sort, since most columns are short."""
    for column in range(start, stop):
        first, end, gap = starts[column], starts[column + 1], 1
        while 3 * gap + 1 < (end - first) // 3:
            gap = 3 * gap + 1
        for i in range(first, end):
            sorted_xyz[i, 2] = xyz[order[i], 2]
        while gap:
            for i in range(first + gap, end):
                z, index, j = sorted_xyz[i, 2], order[i], np.int64(i)
                while j >= first + gap and sorted_xyz[np.uint64(j - gap), 2] > z:
                    source, target = np.uint64(j - gap), np.uint64(j)
                    sorted_xyz[target, 2], order[target], j = sorted_xyz[source, 2], order[source], j - gap
                sorted_xyz[j, 2], order[j] = z, index
            gap //= 3
        for i in range(first, end):
            sorted_xyz[i, 0], sorted_xyz[i, 1] = xyz[order[i], 0], xyz[order[i], 1]


@kernel
def _search_columns(
    start: int,
    stop: int,
    query_keys: np.ndarray,
    query_starts: np.ndarray,
    queries: np.ndarray,
    query_order: np.ndarray,
    keys: np.ndarray,
    starts: np.ndarray,
    xyz: np.ndarray,
    radius: float,
    z_ranges: np.ndarray,
) -> None:
    """Scan each of the nine columns upwards, then downwards, for a group of queries, while any of them can improve."""
    x, y = np.empty(_LANE_COUNT, np.float32), np.empty(_LANE_COUNT, np.float32)
    extremes = np.empty(_LANE_COUNT, np.float32)
    if start == stop:
        return
    positions = np.searchsorted(keys, query_keys[start] + _NEIGHBOUR_OFFSETS)
    for column in range(start, stop):
        for side, offset in enumerate(_NEIGHBOUR_OFFSETS):
            while positions[side] < len(keys) and keys[positions[side]] < query_keys[column] + offset:
                positions[side] += 1
        end = query_starts[column + 1]
        for first in range(query_starts[column], end, _LANE_COUNT):
            for direction in range(2):
                sign = np.float32(1 - 2 * direction)
                for lane in range(_LANE_COUNT):
                    i = np.uint64(min(first + lane, end - 1))
                    x[lane], y[lane], extremes[lane] = queries[i, 0], queries[i, 1], sign * queries[i, 2]
                for side, position in enumerate(positions):
                    if position == len(keys) or keys[position] != query_keys[column] + _NEIGHBOUR_OFFSETS[side]:
                        continue
                    for step in range(starts[position + 1] - starts[position]):
                        j = np.uint64(starts[position + 1] - 1 - step if direction else starts[position] + step)
                        px, py, pz, can_improve = xyz[j, 0], xyz[j, 1], sign * xyz[j, 2], False
                        for lane in range(_LANE_COUNT):
                            dx, dy = px - x[lane], py - y[lane]
                            is_inside = dx * dx + dy * dy <= radius * radius
                            extremes[lane] = pz if is_inside & (pz < extremes[lane]) else extremes[lane]
                            can_improve |= pz < extremes[lane]
                        if not can_improve:
                            break
                for lane in range(min(_LANE_COUNT, end - first)):
                    z_ranges[query_order[first + lane], direction] = sign * extremes[lane]
