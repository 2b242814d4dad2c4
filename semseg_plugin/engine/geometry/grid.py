"""Raster grids anchored to map coordinates."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from .bounds import Bounds
from .parallel import kernel, run_in_slices
from .point_cloud import PointCloud


def create_covering_grid(bounds: Bounds, cell_size: float, padding: int = 0) -> Grid:
    column, row = math.floor(bounds[0] / cell_size) - padding, math.floor(bounds[1] / cell_size) - padding
    shape = (math.ceil(bounds[3] / cell_size) + padding - row, math.ceil(bounds[2] / cell_size) + padding - column)
    return Grid(cell_size, column, row, shape)


def get_overlap_slices(grid: Grid, other: Grid, within: Grid) -> tuple[tuple[slice, slice], ...]:
    """Slices of `grid` and of `other` for the cells that both have in common with `within`."""
    grids = (grid, other, within)
    row, column = max(item.row for item in grids), max(item.column for item in grids)
    end_row = max(row, min(item.row + item.shape[0] for item in grids))
    end_column = max(column, min(item.column + item.shape[1] for item in grids))
    return tuple(
        (slice(row - item.row, end_row - item.row), slice(column - item.column, end_column - item.column))
        for item in grids[:2]
    )


PADDING_CELLS = 2
"""Number of cells by which a terrain model extends past its outermost points."""


@dataclass(frozen=True)
class Grid:
    """Square cells aligned to map coordinates: cell [0, 0] starts at `(column, row) * cell` metres. Rows go north."""

    cell_size: float
    column: int
    row: int
    shape: tuple[int, int]

    @classmethod
    def from_points(cls, points: PointCloud, cell_size: float) -> Grid:
        """Create the grid that covers `points`, with `PADDING_CELLS` extra cells on each side."""
        bounds = _compute_bounds(points.xyz).astype(np.float64) + points.origin
        (west, south), (east, north) = np.floor(bounds / cell_size).astype(np.int64).tolist()
        shape = (north - south + 1 + 2 * PADDING_CELLS, east - west + 1 + 2 * PADDING_CELLS)
        return cls(cell_size, west - PADDING_CELLS, south - PADDING_CELLS, shape)

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        """West, south, east and north, in metres."""
        west, south = self.column * self.cell_size, self.row * self.cell_size
        return west, south, west + self.shape[1] * self.cell_size, south + self.shape[0] * self.cell_size

    def get_origin_offset(self, points: PointCloud) -> tuple[float, float]:
        """Return the x and y offsets, in metres, from the coordinates of `points` to this grid's coordinates."""
        return points.origin[0] - self.column * self.cell_size, points.origin[1] - self.row * self.cell_size

    def get_cell_indices(self, points: PointCloud) -> np.ndarray:
        """(n,) int32 index of each point's cell in the flattened grid."""
        cells = np.empty(len(points), np.int32)
        run_in_slices(
            _compute_cell_indices,
            len(points),
            points.xyz,
            *points.origin,
            self.cell_size,
            self.column,
            self.row,
            self.shape[1],
            cells,
        )
        return cells

    def compute_occupancy(self, points: PointCloud, selection: np.ndarray | slice = slice(None)) -> np.ndarray:
        """Return a (rows, columns) bool mask of the cells that contain a point of `points[selection]`."""
        occupied = np.zeros(self.shape, bool)
        occupied.put(self.get_cell_indices(points)[selection], True)
        return occupied

    def interpolate(self, raster: np.ndarray, points: PointCloud) -> np.ndarray:
        """Interpolate `raster`, whose values are at cell centres, bilinearly at `points`; (n,) float32."""
        values = np.empty(len(points), np.float32)
        run_in_slices(
            _interpolate_bilinear,
            len(points),
            points.xyz,
            *self.get_origin_offset(points),
            1 / self.cell_size,
            raster,
            values,
        )
        return values


@kernel
def _compute_bounds(xyz: np.ndarray) -> np.ndarray:
    west, south, east, north = xyz[0, 0], xyz[0, 1], xyz[0, 0], xyz[0, 1]
    for i in range(len(xyz)):
        west, east = min(west, xyz[i, 0]), max(east, xyz[i, 0])
        south, north = min(south, xyz[i, 1]), max(north, xyz[i, 1])
    bounds = np.empty((2, 2), np.float32)
    bounds[0, 0], bounds[0, 1], bounds[1, 0], bounds[1, 1] = west, south, east, north
    return bounds


@kernel
def _compute_cell_indices(
    start: int,
    stop: int,
    xyz: np.ndarray,
    x0: float,
    y0: float,
    cell: float,
    column: int,
    row: int,
    columns: int,
    cells: np.ndarray,
) -> None:
    for i in range(np.uint64(start), np.uint64(stop)):  # unsigned indices and float arithmetic allow SIMD
        cell_column, cell_row = np.floor((xyz[i, 0] + x0) / cell) - column, np.floor((xyz[i, 1] + y0) / cell) - row
        cells[i] = np.int32(cell_row * columns + cell_column)


@kernel
def _interpolate_bilinear(
    start: int,
    stop: int,
    xyz: np.ndarray,
    dx: float,
    dy: float,
    cells_per_metre: float,
    raster: np.ndarray,
    values: np.ndarray,
) -> None:
    rows, columns = raster.shape
    for i in range(np.uint64(start), np.uint64(stop)):
        u = min(max((xyz[i, 0] + dx) * cells_per_metre - 0.5, 0.0), columns - 1.000001)
        v = min(max((xyz[i, 1] + dy) * cells_per_metre - 0.5, 0.0), rows - 1.000001)
        c, r = int(u), int(v)
        u, v = u - c, v - r
        south = raster[r, c] * (1 - u) + raster[r, c + 1] * u
        north = raster[r + 1, c] * (1 - u) + raster[r + 1, c + 1] * u
        values[i] = south * (1 - v) + north * v
