"""Points sorted into 16 m bins that are aligned to map coordinates, whatever the order of the file."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..geometry.bounds import Bounds
from ..geometry.grouping import group_keys, sort_by_group
from ..geometry.parallel import kernel, map_in_threads
from ..geometry.point_cloud import PointCloud
from ..io.array_store import ArrayStore, SpillableArray, load_array

BIN_SIZE = 16.0
BIN_STEPS = 1024
"""Number of steps along the side of a bin. A cell's offset and width are given in steps."""
MAX_COORDINATE = 1e9
"""Maximum absolute coordinate in metres for which a bin's key fits in 64 bits."""
_BIAS = 1 << 29
_SPLIT_FACTOR = 4

# Columns of `PointChunk.table`. A row is one cell: a whole bin, or a square in a bin that was split.
# Noise and withheld points are in separate rows, which have `EXCLUDED` set.
COLUMN, ROW, EXCLUDED, START, COUNT, CELL_X, CELL_Y, CELL_WIDTH = range(8)
TABLE_WIDTH = 8


@dataclass(frozen=True)
class PointChunk:
    """Points sorted by cell.

    Attributes:
        table: (cells, `TABLE_WIDTH`) int64.
        records: (n, 5 or 7) uint32. x and y from the bin's corner and z, as float32; the point's index minus
            `first_index`; return number, return count, class and `PointState`, one byte each; then, if requested,
            intensity with point source ID, and colour.
    """

    table: np.ndarray
    records: SpillableArray
    first_index: int = 0

    @cached_property
    def bin_bounds(self) -> np.ndarray:
        return compute_bin_bounds(self.table)

    def select_bins(self, selection: np.ndarray, store: ArrayStore) -> PointChunk:
        """Copy the rows `selection` of the table, with their points."""
        table = self.table[selection]
        starts = np.cumsum(table[:, COUNT]) - table[:, COUNT]
        rows = np.arange(table[:, COUNT].sum()) + np.repeat(table[:, START] - starts, table[:, COUNT])
        table[:, START] = starts
        return replace(self, table=table, records=store.add_array(load_array(self.records)[rows]))

    def assign_classes(self, classes: SpillableArray) -> None:
        """Overwrite the class of each record with its value in the batch's (n,) uint8 column `classes`."""
        _assign_classes(load_array(self.records, writable=True), load_array(classes)[self.first_index :])


def compute_bin_bounds(table: np.ndarray) -> np.ndarray:
    """(cells, 4) bounds in metres, inset by 1 mm so that adjacent cells do not intersect."""
    minima = (table[:, [COLUMN, ROW]] + table[:, [CELL_X, CELL_Y]] / BIN_STEPS) * BIN_SIZE
    return np.hstack([minima + 1e-3, minima + table[:, [CELL_WIDTH]] * (BIN_SIZE / BIN_STEPS) - 1e-3])


def compute_table_bounds(table: np.ndarray) -> Bounds:
    """The bounds of the whole bins in `table`."""
    (west, south), (east, north) = table[:, :2].min(axis=0) * BIN_SIZE, (table[:, :2].max(axis=0) + 1) * BIN_SIZE
    return float(west), float(south), float(east), float(north)


def group_cells(table: np.ndarray) -> np.ndarray:
    """(rows,) int32 group indices, equal for the rows of `table` that describe the same cell."""
    bins, _ = group_keys(table[:, COLUMN] << 32 | table[:, ROW] & 0xFFFFFFFF)
    cells = table[:, CELL_X] << 22 | table[:, CELL_Y] << 11 | table[:, CELL_WIDTH]
    return group_keys(bins.astype(np.int64) << 32 | cells)[0]


def split_dense_bins(chunks: Sequence[PointChunk], max_points: float) -> list[PointChunk]:
    """Split cells recursively until none has more than `max_points` in all `chunks`, or is one step wide.

    Records are reordered in place, but only within a cell, so the tables of `chunks` stay valid.
    """
    result = list(chunks)
    while sum(int(chunk.table[:, COUNT].sum()) for chunk in result) > max_points:
        table = np.concatenate([chunk.table for chunk in result])
        cells = group_cells(table)
        is_dense = (np.bincount(cells, table[:, COUNT]) > max_points)[cells] & (table[:, CELL_WIDTH] > 1)
        if not is_dense.any():
            break
        masks = np.split(is_dense, np.cumsum([len(chunk.table) for chunk in result[:-1]]).astype(int))
        result = map_in_threads(lambda pair: _split_cells(*pair), zip(result, masks, strict=True))
    return result


def _split_cells(chunk: PointChunk, is_dense: np.ndarray) -> PointChunk:
    if not is_dense.any():
        return chunk
    records, tables = load_array(chunk.records, writable=True), [chunk.table[~is_dense]]
    for row in chunk.table[is_dense]:
        cell_records, width = records[row[START] : row[START] + row[COUNT]], row[CELL_WIDTH] // _SPLIT_FACTOR
        steps = (cell_records.view(np.float32)[:, :2] * np.float32(BIN_STEPS / BIN_SIZE)).astype(np.int32)
        x, y = ((steps - row[[CELL_X, CELL_Y]]) // width).clip(0, _SPLIT_FACTOR - 1).T
        order, starts = sort_by_group((y * _SPLIT_FACTOR + x).astype(np.int32), _SPLIT_FACTOR**2)
        cell_records[:] = cell_records.take(order, axis=0)
        children, child_indices = np.tile(row, (_SPLIT_FACTOR**2, 1)), np.arange(_SPLIT_FACTOR**2)
        children[:, START] += starts[:-1]
        children[:, CELL_X] += child_indices % _SPLIT_FACTOR * width
        children[:, CELL_Y] += child_indices // _SPLIT_FACTOR * width
        children[:, COUNT], children[:, CELL_WIDTH] = np.diff(starts), width
        tables.append(children[children[:, COUNT] > 0])
    return replace(chunk, table=np.concatenate(tables))


def sort_into_bins(
    position: tuple[np.ndarray, np.ndarray, np.ndarray],
    byte_fields: np.ndarray,
    excluded: np.ndarray,
    snap: bool,
    attributes: np.ndarray | None = None,
) -> PointChunk:
    """Sort points into bins.

    Args:
        position: (n,) float64 x, y and z in map coordinates, in metres.
        byte_fields: (n, 4) uint8 return number, return count, class and `PointState`.
        attributes: (n, 2) uint32: 16-bit intensity and point source ID, then the red, green and blue bytes.
    """
    local = np.empty((len(byte_fields), 3), np.float32)
    groups, keys = group_keys(_compute_bin_keys(*position, excluded, snap, local))
    order, starts = sort_by_group(groups, len(keys))
    table = np.zeros((len(keys), TABLE_WIDTH), np.int64)
    table[:, COLUMN], table[:, ROW] = (keys >> 32) - _BIAS, ((keys & 0xFFFFFFFF) >> 1) - _BIAS
    table[:, EXCLUDED], table[:, START], table[:, COUNT] = keys & 1, starts[:-1], np.diff(starts)
    table[:, CELL_WIDTH] = BIN_STEPS
    extra = np.empty((len(byte_fields), 0), np.uint32) if attributes is None else attributes
    return PointChunk(table, _pack_records(order, local.view(np.uint32), byte_fields.view(np.uint32), extra))


def create_point_chunk(points: PointCloud) -> PointChunk:
    """Sort `points` into bins, without their optional attributes."""
    x, y, z = points.xyz.T.astype(np.float64, order="C")
    byte_fields = np.column_stack(
        [points.return_number, points.return_count, points.classification, np.zeros(len(z), np.uint8)]
    )
    return sort_into_bins((x + points.origin[0], y + points.origin[1], z), byte_fields, np.zeros(len(z), bool), False)


@kernel
def _compute_bin_keys(
    x: np.ndarray, y: np.ndarray, z: np.ndarray, excluded: np.ndarray, snap: bool, local: np.ndarray
) -> np.ndarray:
    keys = np.empty(len(x), np.int64)
    for i in range(len(x)):
        east, north, up = x[i], y[i], z[i]
        if snap:
            # Round to 5 mm, which undoes a conversion to feet and back; then to 1/1024 m, which is exact in float32
            # from any block's origin. The bias of 0.01 keeps millimetre data away from ties.
            east = np.rint(np.floor(east * 200 + 0.51) * 5.12) / 1024
            north = np.rint(np.floor(north * 200 + 0.51) * 5.12) / 1024
            up = np.rint(np.floor(up * 200 + 0.51) * 5.12) / 1024
        column, row = np.floor(east / BIN_SIZE), np.floor(north / BIN_SIZE)
        local[i, 0], local[i, 1], local[i, 2] = east - column * BIN_SIZE, north - row * BIN_SIZE, up
        keys[i] = (int(column) + _BIAS) << 32 | (int(row) + _BIAS) << 1 | int(excluded[i])
    return keys


@kernel
def _pack_records(order: np.ndarray, local: np.ndarray, byte_fields: np.ndarray, extra: np.ndarray) -> np.ndarray:
    records = np.empty((len(order), 5 + extra.shape[1]), np.uint32)
    for position, i in enumerate(order):
        for axis in range(3):
            records[position, axis] = local[i, axis]
        records[position, 3], records[position, 4] = i, byte_fields[i, 0]
        for word in range(extra.shape[1]):
            records[position, 5 + word] = extra[i, word]
    return records


@kernel
def _assign_classes(records: np.ndarray, classes: np.ndarray) -> None:
    for i in range(len(records)):
        records[i, 4] = records[i, 4] & 0xFF00FFFF | np.int64(classes[records[i, 3]]) << 16
