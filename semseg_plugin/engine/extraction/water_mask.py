"""The cells that may be water: areas without land points that have water points or no points at all."""

from __future__ import annotations

import math

import numpy as np

from ..geometry.parallel import kernel
from .cell_statistics import sum_blocks
from .masks import MAX_RADIUS, dilate_by_disc, erode_by_disc

CELL_SIZE = 0.5
MARGIN = 80.0
"""Metres from which a point can affect a cell."""

GROUND, BUILDING, WATER, BRIDGE, COVER = 1, 2, 4, 8, 16
"""Bit flags for the classes in a cell. `COVER` is any other class, such as vegetation, which can overhang water."""

_MIN_RADIUS = 2  # cells
_MIN_MISSING_POINTS = 12
"""A disc in which this many points are expected is empty by chance with a probability of 6e-6."""
BLOCK_CELLS = 16
_MAX_OVERHANG = 8.0  # metres
_MAX_SPAN = 60.0  # metres
_DIRECTION_COUNT = 16


def find_water_candidates(flags: np.ndarray, is_surveyed: np.ndarray) -> np.ndarray:
    """Return a bool raster from (rows, columns) uint8 `flags` and bool `is_surveyed`, in cells of `CELL_SIZE`."""
    open_radius, cover_radius = _estimate_gap_radii(flags)
    if open_radius > 1.5 * MAX_RADIUS:  # the gaps between points are as wide as a river
        return np.zeros(flags.shape, bool)
    open_radius, cover_radius = min(open_radius, MAX_RADIUS), min(cover_radius, MAX_RADIUS)
    is_free = (flags & (GROUND | BUILDING) == 0) & is_surveyed
    has_water = is_free & (flags & WATER > 0)
    is_gap = _open_mask(is_free, open_radius)
    mask = _open_mask(is_gap & ((flags == 0) | has_water), open_radius) | (has_water & is_gap)
    if not mask.any():
        return mask
    # Ground points are sparser under vegetation, so only a wider gap in them is evidence of water.
    is_wide_gap = _open_mask(is_gap, cover_radius) if cover_radius > open_radius else is_gap
    _grow_mask(mask, is_gap, 2 * open_radius)
    _close_spans(mask, is_wide_gap | (is_free & (flags & BRIDGE > 0)), round(_MAX_SPAN / CELL_SIZE))
    _grow_mask(mask, is_wide_gap & (flags & BRIDGE == 0), round(_MAX_OVERHANG / CELL_SIZE) - 2 * _MIN_RADIUS)
    return mask


def _open_mask(mask: np.ndarray, radius: int) -> np.ndarray:
    return dilate_by_disc(erode_by_disc(mask, radius), radius)


def _estimate_gap_radii(flags: np.ndarray) -> tuple[int, int]:
    """Return the radii, in cells, of the smallest significant gap in all points, and in the ground under cover."""
    occupied, ground, cover = (sum_blocks(flags & bits > 0, BLOCK_CELLS) for bits in (255, GROUND, COVER))
    if not ground.any():
        return _MIN_RADIUS, _MIN_RADIUS
    open_radius = _compute_gap_radius(float(np.median(occupied[ground > 0])))
    is_covered = (ground > 0) & (2 * cover > occupied)
    return open_radius, _compute_gap_radius(float(np.median(ground[is_covered]))) if is_covered.any() else open_radius


def _compute_gap_radius(occupied_cells_per_block: float) -> int:
    points_per_cell = -math.log1p(-occupied_cells_per_block / (BLOCK_CELLS**2 + 1))  # Poisson distribution
    return max(round(math.sqrt(_MIN_MISSING_POINTS / math.pi / points_per_cell)), _MIN_RADIUS)


@kernel
def _grow_mask(mask: np.ndarray, is_passable: np.ndarray, step_count: int) -> None:
    """Dilate `mask` in place within `is_passable`, by `step_count` steps to the four neighbours."""
    rows, columns = np.nonzero(is_passable[1:-1, 1:-1] & ~mask[1:-1, 1:-1])
    is_reached = np.zeros(len(rows), np.bool_)
    for _ in range(step_count):
        for i in range(len(rows)):
            r, c = rows[i] + 1, columns[i] + 1
            is_reached[i] = mask[r - 1, c] | mask[r + 1, c] | mask[r, c - 1] | mask[r, c + 1]
        for i in range(len(rows)):
            mask[rows[i] + 1, columns[i] + 1] |= is_reached[i]


@kernel
def _close_spans(mask: np.ndarray, is_passable: np.ndarray, max_length: int) -> None:
    """Add, in place, each straight run of up to `max_length` passable cells that has `mask` at both ends."""
    source = mask.copy()
    rows, columns = mask.shape
    for r in range(1, rows - 1):
        for c in range(1, columns - 1):
            if not source[r, c] or (source[r + 1, c] & source[r, c - 1] & source[r, c + 1]):
                continue
            for direction in range(_DIRECTION_COUNT):
                angle = np.pi * direction / _DIRECTION_COUNT
                north, east = np.sin(angle), np.cos(angle)
                for length in range(1, max_length + 1):
                    row, column = r + round(length * north), c + round(length * east)
                    if row >= rows or not 0 <= column < columns:
                        break
                    if source[row, column]:
                        for step in range(1, length):
                            mask[r + round(step * north), c + round(step * east)] = True
                        break
                    if not is_passable[row, column]:
                        break
