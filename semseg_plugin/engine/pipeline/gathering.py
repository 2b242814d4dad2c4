"""Copying the points of a block, with its margins, from bins into contiguous arrays."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..geometry.bounds import Bounds, buffer_bounds, intersects_bounds
from ..geometry.parallel import kernel, map_in_threads
from ..geometry.point_cloud import PointCloud
from ..io.array_store import load_array
from .bins import (
    BIN_SIZE,
    CELL_WIDTH,
    COLUMN,
    COUNT,
    EXCLUDED,
    ROW,
    START,
    TABLE_WIDTH,
    PointChunk,
    compute_bin_bounds,
    group_cells,
)
from .class_rules import PointState

_ORIGIN_STEP = 256.0


@dataclass(frozen=True)
class GatheredPoints:
    """The points of the core, followed by those of each margin from the narrowest to the widest.

    Attributes:
        indices: (core,) int64 index of each core point in its batch.
        states: (n,) uint8 `PointState`.
        is_excluded: (n,) bool: the input's noise and withheld points.
        counts: By margin in metres, the number of leading points that lie within it. Margin 0 is the core.
    """

    points: PointCloud
    indices: np.ndarray
    states: np.ndarray
    is_excluded: np.ndarray
    counts: Mapping[float, int]


def gather_points(
    core_chunks: Sequence[PointChunk],
    margin_chunks: Sequence[PointChunk],
    core: Bounds,
    margin: float,
    include_excluded: bool = False,
) -> tuple[PointCloud, np.ndarray]:
    """Return the `points` and `indices` of `gather_block` for one margin."""
    gathered = gather_block(core_chunks, margin_chunks, core, [margin], include_excluded)
    return gathered.points, gathered.indices


def gather_block(
    core_chunks: Sequence[PointChunk],
    margin_chunks: Sequence[PointChunk],
    core: Bounds,
    margins: Sequence[float],
    include_excluded: bool = False,
    max_margin_points: float = math.inf,
) -> GatheredPoints:
    """Gather the points of `core_chunks` in the cells of `core`, then all others in cells within `margins` of it.

    Margins that have more than `max_margin_points` together are subsampled.
    """
    margins = sorted({0.0, *margins})
    chunks, tables, chunk_rings = [], [np.empty((0, TABLE_WIDTH), np.int64)], [np.empty(0, np.int64)]
    for chunk_index, chunk in enumerate([*core_chunks, *(margin_chunks if margins[-1] else ())]):
        is_selected = intersects_bounds(chunk.bin_bounds, buffer_bounds(core, margins[-1]))
        is_selected &= include_excluded | (chunk.table[:, EXCLUDED] == 0)
        if is_selected.any():
            bounds = chunk.bin_bounds[is_selected]
            rings = np.sum([~intersects_bounds(bounds, buffer_bounds(core, margin)) for margin in margins], axis=0)
            chunks.append(chunk)
            tables.append(chunk.table[is_selected])
            chunk_rings.append(np.maximum(rings, chunk_index >= len(core_chunks)))
    table, rings = np.concatenate(tables), np.concatenate(chunk_rings)
    sample_counts = table[:, COUNT].copy()
    if sample_counts[rings > 0].sum() > max_margin_points:
        sample_counts[rings > 0] = _subsample_margin(table[rings > 0], core, max_margin_points)
    # The points of a bin are contiguous in the result, for cache locality in every later step.
    order, offsets = np.lexsort((table[:, COLUMN], table[:, ROW], rings)), np.empty(len(table), np.int64)
    offsets[order] = sample_counts[order].cumsum() - sample_counts[order]
    counts = {margin: int(sample_counts[rings <= ring].sum()) for ring, margin in enumerate(margins)}
    origin = (core[0] // _ORIGIN_STEP * _ORIGIN_STEP, core[1] // _ORIGIN_STEP * _ORIGIN_STEP)

    count, table_ends = counts[margins[-1]], np.cumsum([len(chunk_table) for chunk_table in tables])
    xyz, byte_fields = np.empty((count, 3), np.float32), np.empty((4, count), np.uint8)
    indices = np.empty(counts[0], np.int64)
    has_attributes = bool(chunks) and load_array(chunks[0].records).shape[1] > 5
    short_fields = np.empty((2, count * has_attributes), np.uint16)
    colour = np.empty((count * has_attributes, 3), np.uint8)

    def copy_chunk(index: int) -> None:
        records, rows = load_array(chunks[index].records), slice(*table_ends[index : index + 2])
        source = (records, records.view(np.float32), table[rows], sample_counts[rows], chunks[index].first_index)
        _unpack_records(*source, *origin, offsets[rows], xyz, indices, byte_fields, short_fields, colour)

    map_in_threads(copy_chunk, range(len(chunks)))
    return_number, return_count, classes, states = byte_fields
    points, is_excluded = PointCloud(xyz, origin, return_number, return_count, classes), np.zeros(count, bool)
    if include_excluded:
        points = replace(points, withheld=states == PointState.WITHHELD.value)
        is_excluded = np.repeat(table[order, EXCLUDED] > 0, sample_counts[order])
    if has_attributes:
        points = replace(points, intensity=short_fields[0], point_source_id=short_fields[1], colour=colour)
    return GatheredPoints(points, indices, states, is_excluded, counts)


def _subsample_margin(table: np.ndarray, core: Bounds, max_points: float) -> np.ndarray:
    """(rows,) number of points to take from each row of `table`, about `max_points` in total.

    The density is limited to `scale / (1 + distance) ** 2`, so sparse cells and those next to `core` stay complete.
    """
    bounds, cells = compute_bin_bounds(table), group_cells(table)
    distances = np.maximum(np.maximum(bounds[:, :2] - core[2:], core[:2] - bounds[:, 2:]).max(axis=1), 0)
    weights = (table[:, CELL_WIDTH] / (1 + distances)) ** 2 / np.bincount(cells, table[:, COUNT])[cells]
    lower, upper = weights.max() ** -1 * max_points / table[:, COUNT].sum(), weights.min() ** -1
    for _ in range(30):
        scale = math.sqrt(lower * upper)
        is_too_many = np.minimum(scale * weights, 1) @ table[:, COUNT] > max_points
        lower, upper = (lower, scale) if is_too_many else (scale, upper)
    return np.ceil(np.minimum(lower * weights, 1) * table[:, COUNT]).astype(np.int64)


@kernel
def _unpack_records(
    records: np.ndarray,
    floats: np.ndarray,
    table: np.ndarray,
    sample_counts: np.ndarray,
    first_index: int,
    x0: float,
    y0: float,
    offsets: np.ndarray,
    xyz: np.ndarray,
    indices: np.ndarray,
    byte_fields: np.ndarray,
    short_fields: np.ndarray,
    colour: np.ndarray,
) -> None:
    for row in range(len(table)):
        dx, dy = np.float32(table[row, COLUMN] * BIN_SIZE - x0), np.float32(table[row, ROW] * BIN_SIZE - y0)
        start, offset = table[row, START], offsets[row]
        stride = (table[row, COUNT] << 24) // sample_counts[row]  # fixed point
        for sample in range(sample_counts[row]):
            i, j = start + (sample * stride >> 24), offset + sample
            xyz[j, 0], xyz[j, 1], xyz[j, 2] = floats[i, 0] + dx, floats[i, 1] + dy, floats[i, 2]
            for byte in range(4):
                byte_fields[byte, j] = records[i, 4] >> 8 * byte
            if j < len(indices):
                indices[j] = first_index + records[i, 3]
            if len(colour):
                short_fields[0, j], short_fields[1, j] = records[i, 5], records[i, 5] >> 16
                for byte in range(3):
                    colour[j, byte] = records[i, 6] >> 8 * byte
