"""The footprint of a survey: the mask of the raster cells that have values, and its bounds."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..extraction.regions import group_pairs
from ..geometry.bounds import Bounds, buffer_bounds, compute_bounds
from ..geometry.grid import Grid, create_covering_grid, get_overlap_slices
from ..io.array_store import SpillableArray, load_array

RasterPatch = tuple[Grid, SpillableArray]
OCCUPANCY_CELL = 2.0
CLOSING_RADIUS = 16.0
"""Metres. The morphological closing fills gaps narrower than twice this, even those that touch the data boundary."""
MAX_GAP_WIDTH = 1000.0
"""An enclosed gap wider than this, in metres, is outside the survey, as inside a ring-shaped corridor."""
_SUPER_CELL_WIDTH = 16  # in occupancy cells
_MAX_OUTLIER_CELL_COUNT = 100
_ROW_STRIDE = 1 << 32


def merge_patches(
    patches: Sequence[RasterPatch], grid: Grid, identity: np.generic | np.ndarray, operation: np.ufunc = np.fmax
) -> np.ndarray:
    """Return a raster on `grid` that reduces `patches` by `operation`. Uncovered cells are `identity`."""
    merged = np.full((*grid.shape, *identity.shape), identity)
    for patch_grid, values in patches:
        target, source = get_overlap_slices(grid, patch_grid, grid)
        if merged[target].size:
            operation(merged[target], load_array(values)[source], out=merged[target])
    return merged


def dilate_mask(mask: np.ndarray, radius: int) -> np.ndarray:
    """Dilate a bool raster by a square of half-width `radius` cells."""
    from scipy.ndimage import maximum_filter

    return maximum_filter(mask, 2 * radius + 1)


@dataclass(frozen=True)
class Footprint:
    """Bool rasters on `grid`: the surveyed area, and the enclosed gaps in it. `gap_width` is in metres."""

    grid: Grid
    surveyed: np.ndarray
    gaps: np.ndarray
    gap_width: float


def resample_mask(mask: np.ndarray, source: Grid, target: Grid) -> np.ndarray:
    """Return the values of `mask`, a raster on `source`, at the cell centres of `target`."""
    for axis, (start, source_start) in enumerate(((target.row, source.row), (target.column, source.column))):
        centres = (start + np.arange(target.shape[axis]) + 0.5) * target.cell_size
        mask = mask.take(np.floor(centres / source.cell_size).astype(np.int64) - source_start, axis, mode="clip")
    return mask


def compute_footprint(occupancy: Sequence[RasterPatch], window: Bounds, bounds: Bounds) -> Footprint:
    """Return the footprint around `window` of bool `occupancy` patches that lie within `bounds`."""
    from scipy.ndimage import find_objects, label

    context_bounds = compute_bounds_intersection(
        buffer_bounds(window, MAX_GAP_WIDTH + 4 * CLOSING_RADIUS), buffer_bounds(bounds, 4 * CLOSING_RADIUS)
    )
    grid, radius = create_covering_grid(context_bounds, OCCUPANCY_CELL), math.ceil(CLOSING_RADIUS / OCCUPANCY_CELL)
    is_closed = ~dilate_mask(~dilate_mask(merge_patches(occupancy, grid, np.False_), radius), radius)
    labels, label_count = label(~is_closed)
    gap_widths = np.zeros(label_count + 1)
    for index, (rows, columns) in enumerate(find_objects(labels), 1):
        if rows.start and columns.start and rows.stop < grid.shape[0] and columns.stop < grid.shape[1]:
            gap_widths[index] = max(rows.stop - rows.start, columns.stop - columns.start) * OCCUPANCY_CELL
    gap_widths[gap_widths > MAX_GAP_WIDTH] = 0
    gaps = (gap_widths > 0).take(labels)
    window_slices, _ = get_overlap_slices(grid, grid, create_covering_grid(window, OCCUPANCY_CELL))
    return Footprint(grid, is_closed | gaps, gaps, float(gap_widths.take(labels[window_slices]).max(initial=0)))


def compute_bounds_intersection(first: Bounds, second: Bounds) -> Bounds:
    return max(first[0], second[0]), max(first[1], second[1]), min(first[2], second[2]), min(first[3], second[3])


def find_survey_bounds(occupancy: Sequence[RasterPatch]) -> tuple[Bounds, bool]:
    """Return the bounds of `occupancy` without its outliers, and whether any outlier lies outside them.

    An outlier is an 8-connected component of super-cells that has at most `_MAX_OUTLIER_CELL_COUNT` occupied cells, and
    at most a tenth as many as the largest component.
    """
    super_cells = np.concatenate([_summarize_super_cells(*patch) for patch in occupancy])
    keys, super_cell_indices = np.unique(super_cells[:, 0], return_inverse=True)
    neighbour_keys = keys[:, None] + np.array([1, _ROW_STRIDE - 1, _ROW_STRIDE, _ROW_STRIDE + 1])
    indices = np.searchsorted(keys, neighbour_keys).clip(max=len(keys) - 1)
    is_edge = keys[indices] == neighbour_keys
    labels = np.empty(len(keys), np.intp)
    for label, member_indices in enumerate(group_pairs(np.stack([is_edge.nonzero()[0], indices[is_edge]]), len(keys))):
        labels[member_indices] = label
    cluster_labels = labels[super_cell_indices]
    cluster_sizes = np.bincount(cluster_labels, super_cells[:, 1])
    is_inlier = (cluster_sizes > min(_MAX_OUTLIER_CELL_COUNT, cluster_sizes.max() / 10))[cluster_labels]
    super_cell_bounds = super_cells[:, 2:] * OCCUPANCY_CELL
    bounds = compute_bounds(*super_cell_bounds[is_inlier].reshape(-1, 2).T)
    return bounds, bounds != compute_bounds(*super_cell_bounds.reshape(-1, 2).T)


def _summarize_super_cells(grid: Grid, is_occupied: SpillableArray) -> np.ndarray:
    """Return (n, 6) int64 rows for the occupied super-cells: the key, the cell count, and the bounds in cells."""
    cells = np.argwhere(load_array(is_occupied))[:, ::-1] + (grid.column, grid.row)
    keys = cells[:, 1] // _SUPER_CELL_WIDTH * _ROW_STRIDE + cells[:, 0] // _SUPER_CELL_WIDTH
    order = np.argsort(keys, kind="stable")
    keys, starts, counts = np.unique(keys[order], return_index=True, return_counts=True)
    minima, maxima = np.minimum.reduceat(cells[order], starts), np.maximum.reduceat(cells[order], starts)
    return np.column_stack([keys, counts, minima, maxima + 1])
