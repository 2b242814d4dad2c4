"""The LAS records that identify the points that a user has set to an unclassified code, so that default runs keep them.

A record holds the scales and offsets of a coordinate grid, then one 64-bit hash of each point's position on that grid.
Positions, unlike indices, survive cropping, merging and conversion to COPC. No field of the points is used.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from .edit_matching import hash_columns
from .las_layout import MAX_VLR_BYTES, LasLayout, VariableLengthRecord
from .point_format import get_raw_xyz

MANUAL_POINTS_KEY = ("semseg", 2)
_DESCRIPTION = "Semseg manually edited points"
_GRID_SIZE = 48  # bytes: three scales and three offsets
# LAS before 1.4 has no extended records, so the keys are split over ordinary ones.
_KEYS_PER_RECORD = (MAX_VLR_BYTES - _GRID_SIZE) // 8
_PADDING_KEY = 0


def get_manual_point_records(layout: LasLayout) -> tuple[VariableLengthRecord, ...]:
    return tuple(record for record in layout.records if record.key == MANUAL_POINTS_KEY)


@dataclass(frozen=True)
class ManualPoints:
    """`keys_by_grid` maps the serialized scales and offsets of each grid to (n,) sorted, distinct uint64 keys."""

    keys_by_grid: dict[bytes, np.ndarray]

    @classmethod
    def read(cls, layout: LasLayout) -> ManualPoints:
        buffers: dict[bytes, list[bytes]] = {}
        for record in get_manual_point_records(layout):
            if len(record.data) > _GRID_SIZE and len(record.data) % 8 == 0:
                buffers.setdefault(record.data[:_GRID_SIZE], []).append(record.data[_GRID_SIZE:])
        keys = {grid: _sort_keys(np.frombuffer(b"".join(parts), "<u8")) for grid, parts in buffers.items()}
        return cls({grid: values for grid, values in keys.items() if len(values)})

    def contains_points(self, raw: np.ndarray, layout: LasLayout) -> np.ndarray:
        """Return an (n,) bool mask for (n,) `raw` points of a file with `layout`."""
        is_contained = np.zeros(len(raw), bool)
        for grid, keys in self.keys_by_grid.items():
            queries = _compute_keys(get_raw_xyz(raw), layout, grid)
            is_contained |= keys.take(keys.searchsorted(queries), mode="clip") == queries
        return is_contained

    def update_points(self, xyz: np.ndarray, is_manual: np.ndarray, layout: LasLayout) -> ManualPoints:
        """Add the (n, 3) int32 raw coordinates `xyz` where (n,) `is_manual` is true, and remove the others."""
        keys_by_grid = {
            grid: keys[~np.isin(keys, _compute_keys(xyz, layout, grid))] for grid, keys in self.keys_by_grid.items()
        }
        grid = _serialize_grid(layout)
        added_keys = _compute_keys(xyz[is_manual], layout, grid)
        keys_by_grid[grid] = _sort_keys(np.concatenate([keys_by_grid.get(grid, added_keys[:0]), added_keys]))
        return ManualPoints(keys_by_grid)

    def count_capacities(self, added_count: int, layout: LasLayout) -> dict[bytes, int]:
        """Return the maximum number of keys of each grid after `added_count` points of `layout` are added."""
        capacities = {grid: len(keys) for grid, keys in self.keys_by_grid.items()}
        return capacities | {_serialize_grid(layout): capacities.get(_serialize_grid(layout), 0) + added_count}

    def apply_to_layout(self, layout: LasLayout, capacities: dict[bytes, int]) -> LasLayout:
        """Replace the records of `layout`. They are padded to `capacities`, so that their size is known in advance."""
        records = []
        for grid, capacity in capacities.items():
            keys, padded_keys = self.keys_by_grid.get(grid, ()), np.full(capacity, _PADDING_KEY, "<u8")
            padded_keys[: len(keys)] = keys
            for start in range(0, capacity, _KEYS_PER_RECORD):
                data = grid + padded_keys[start : start + _KEYS_PER_RECORD].tobytes()
                records.append(VariableLengthRecord.create(MANUAL_POINTS_KEY, data, _DESCRIPTION))
        return replace(layout, records=(*layout.remove_records(MANUAL_POINTS_KEY).records, *records))


def _serialize_grid(layout: LasLayout) -> bytes:
    return layout.header["scales"].tobytes() + layout.header["offsets"].tobytes()


def _compute_keys(xyz: np.ndarray, layout: LasLayout, grid: bytes) -> np.ndarray:
    """Return the (n,) uint64 keys on `grid` of the (n, 3) int32 raw coordinates of a file with `layout`."""
    if grid != _serialize_grid(layout):
        scales, offsets = np.frombuffer(grid, "<f8").reshape(2, 3)
        xyz = np.rint((xyz * layout.header["scales"] + (layout.header["offsets"] - offsets)) / scales)
    return hash_columns(list(xyz.astype(np.int64).T)) | np.uint64(1)  # never the padding key


def _sort_keys(keys: np.ndarray) -> np.ndarray:
    keys = np.sort(keys)
    return keys[np.diff(keys, prepend=np.uint64(_PADDING_KEY)) != 0]
