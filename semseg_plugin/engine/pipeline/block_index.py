"""Partitioning the occupied area into blocks with a bounded point count, and a survey's tiles into batches."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..geometry.bounds import Bounds, intersects_bounds
from ..geometry.grouping import group_keys
from .bins import (
    BIN_SIZE,
    BIN_STEPS,
    CELL_WIDTH,
    COLUMN,
    COUNT,
    EXCLUDED,
    ROW,
    PointChunk,
    compute_table_bounds,
    split_dense_bins,
)
from .gathering import GatheredPoints, gather_block

_MAX_MARGIN_DENSITY = 100
"""Points per square metre up to which a margin is complete, however many points that is."""


@dataclass(frozen=True)
class BlockExtent:
    """The core of a block: the points in `bounds` of the chunks `chunk_range`.

    The range has all chunks, unless too many points have nearly the same x and y.
    """

    bounds: Bounds
    point_count: int
    chunk_range: range


@dataclass(frozen=True)
class BlockIndex:
    """Disjoint `blocks` of at most `max_points` that cover `chunks`. `margin_chunks` only appear in margins."""

    blocks: Sequence[BlockExtent]
    chunks: Sequence[PointChunk]
    margin_chunks: Sequence[PointChunk]
    max_points: float
    includes_excluded: bool

    @classmethod
    def from_chunks(
        cls,
        chunks: Sequence[PointChunk],
        max_points: float,
        max_width: float,
        include_excluded: bool = False,
        margin_chunks: Sequence[PointChunk] = (),
    ) -> BlockIndex:
        """No block is wider than `max_width` metres. Noise and withheld points count only if `include_excluded`."""
        blocks: list[BlockExtent] = []
        plan = plan_blocks(chunks, max_points, max_width, include_excluded)
        if any(count > max_points for _, count in plan):
            chunks = split_dense_bins(chunks, max_points)
        for bounds, count in plan:
            if count > max_points:
                blocks += _split_bin(chunks, bounds, max_points, include_excluded)
            else:
                blocks.append(BlockExtent(bounds, count, range(len(chunks))))
        return cls(blocks, chunks, margin_chunks, max_points, include_excluded)

    def gather_block(self, block: BlockExtent, margins: Sequence[float] = ()) -> GatheredPoints:
        """The points of `block` and its `margins` in metres. The margins of very dense data are subsampled."""
        (west, south, east, north), margin = block.bounds, max(margins, default=0) + BIN_SIZE
        margin_area = 2 * margin * (east - west + north - south + 2 * margin)
        start, stop = block.chunk_range.start, block.chunk_range.stop
        return gather_block(
            self.chunks[start:stop],
            [*self.chunks[:start], *self.chunks[stop:], *self.margin_chunks],
            block.bounds,
            margins,
            self.includes_excluded,
            max(2 * self.max_points, _MAX_MARGIN_DENSITY * margin_area),
        )


def _split_bin(
    chunks: Sequence[PointChunk], bounds: Bounds, max_points: float, include_excluded: bool
) -> Iterator[BlockExtent]:
    """Bisect `bounds` recursively. The cuts follow the edges of the cells that `split_dense_bins` has made."""
    counts = np.concatenate(
        [chunk.table[:, COUNT] * (chunk.table[:, EXCLUDED] <= include_excluded) for chunk in chunks]
    )
    cell_bounds = np.concatenate([chunk.bin_bounds for chunk in chunks])
    chunk_indices = np.repeat(np.arange(len(chunks)), [len(chunk.table) for chunk in chunks])
    pending = [(bounds, np.flatnonzero(counts))]
    while pending:
        bounds, rows = pending.pop()
        rows = rows[intersects_bounds(cell_bounds[rows], bounds)]
        (west, south, east, north), count = bounds, int(counts[rows].sum())
        if count <= max_points:
            yield from [BlockExtent(bounds, count, range(len(chunks)))] if count else []
        elif north - south > east - west:
            middle = (south + north) / 2
            pending += [((west, middle, east, north), rows), ((west, south, east, middle), rows)]
        elif east - west > BIN_SIZE / BIN_STEPS:
            middle = (west + east) / 2
            pending += [((middle, south, east, north), rows), ((west, south, middle, north), rows)]
        else:
            start = total = 0
            for index, chunk_count in enumerate(np.bincount(chunk_indices[rows], counts[rows]).astype(int).tolist()):
                if total and total + chunk_count > max_points:
                    yield BlockExtent(bounds, total, range(start, index))
                    start, total = index, 0
                total += chunk_count
            yield from [BlockExtent(bounds, total, range(start, len(chunks)))] if total else []


def merge_bin_tables(chunks: Sequence[PointChunk], include_excluded: bool) -> np.ndarray:
    """A table with one row for each bin. In a shuffled file, every chunk has points in every bin."""
    table = np.concatenate(
        [chunk.table if include_excluded else chunk.table[chunk.table[:, EXCLUDED] == 0] for chunk in chunks]
    )
    bin_indices, keys = group_keys(table[:, COLUMN] << 32 | table[:, ROW] & 0xFFFFFFFF)
    bins = np.zeros((len(keys), table.shape[1]), np.int64)
    bins[:, COLUMN], bins[:, ROW] = keys >> 32, keys.astype(np.int32)
    bins[:, COUNT], bins[:, CELL_WIDTH] = np.bincount(bin_indices, table[:, COUNT]), BIN_STEPS
    return bins


def plan_blocks(
    chunks: Sequence[PointChunk], max_points: float, max_width: float, include_excluded: bool = False
) -> list[tuple[Bounds, int]]:
    """Disjoint bounds that cover the bins of `chunks`, each with its point count.

    None is wider than `max_width` metres or holds more than `max_points`, unless it is a single bin. Noise and withheld
    points count only if `include_excluded`.
    """
    if not chunks:
        return []
    pending, blocks = [merge_bin_tables(chunks, include_excluded)], []
    while pending:
        table = pending.pop()
        if not len(table):
            continue
        bounds, count = compute_table_bounds(table), int(table[:, COUNT].sum())
        axis = int(bounds[3] - bounds[1] > bounds[2] - bounds[0])
        length = bounds[axis + 2] - bounds[axis]
        if length <= BIN_SIZE or (length <= max_width and count <= max_points):
            blocks.append((bounds, count))
            continue
        offsets = table[:, axis] - table[:, axis].min()
        if length > max_width:
            cut = length / BIN_SIZE * _get_split_fraction(length / max_width)
        else:
            cumulative_counts = np.cumsum(np.bincount(offsets, table[:, COUNT]))
            cut = int(np.searchsorted(cumulative_counts, count * _get_split_fraction(count / max_points))) + 1
        is_before_cut = offsets < np.clip(round(cut), 1, offsets.max())
        pending += [table[~is_before_cut], table[is_before_cut]]
    return blocks


def _get_split_fraction(load: float) -> float:
    """The fraction at which to cut, so that the final parts are equal. `load` is the size divided by its limit."""
    parts = math.ceil(load)
    return parts // 2 / parts


def plan_batches(boxes: np.ndarray, counts: np.ndarray, max_points: int) -> list[list[int]]:
    """Groups of neighbouring tiles, each a single tile or at most `max_points`. Returns tile indices."""
    centres = np.nan_to_num(boxes[:, :2] + boxes[:, 2:], posinf=0, neginf=0)
    pending, batches = [np.arange(len(counts))], []
    while pending:
        tiles = pending.pop()
        if len(tiles) == 1 or counts[tiles].sum() <= max_points:
            batches.append(sorted(tiles.tolist()))
        else:
            axis = np.ptp(centres[tiles], axis=0).argmax()
            pending += np.array_split(tiles[np.argsort(centres[tiles, axis], kind="stable")], 2)[::-1]
    return batches
