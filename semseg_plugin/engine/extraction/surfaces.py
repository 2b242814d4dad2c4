"""The digital surface model (DSM) and the pit-free canopy height model (CHM), from the highest point of each cell."""

from __future__ import annotations

import numpy as np

from ..geometry.grid import Grid
from ..geometry.point_cloud import PointCloud
from ..terrain.interpolation import fill_holes
from ..terrain.morphology import compute_disc_opening, dilate_raster

_MIN_FILL_RADIUS = 2.0  # metres
_MIN_PIT_DEPTH = 1.0  # metres
_MIN_PIT_RADIUS = 0.75
"""Metres: half the maximum triangle edge of the pit-free method of Khosravipour et al. (2014)."""
_MAX_RADIUS_CELLS = 30


def compute_dsm(highest_z: np.ndarray, dtm: np.ndarray, grid: Grid, point_spacing: float) -> np.ndarray:
    """Return (rows, columns) float32 elevations in metres, never below `dtm`, which is NaN where it is unknown.

    Empty cells between points are interpolated. Wider gaps, such as water, take the elevation of `dtm`.
    """
    is_in_gap = _find_gaps(highest_z, grid, point_spacing)
    return np.fmax(fill_holes(np.where(is_in_gap, dtm, highest_z), grid.row, grid.column), dtm)


def compute_cell_heights(highest_points: np.ndarray, dtm: np.ndarray) -> np.ndarray:
    """Return the (rows, columns) float32 heights above `dtm` of points from `decode_highest_points`, in metres."""
    rows, columns = np.indices(dtm.shape, np.float32) + np.float32(0.5)
    xyz = np.column_stack([(columns + highest_points[0]).ravel(), (rows + highest_points[1]).ravel(), rows.ravel()])
    terrain_z = Grid(1.0, 0, 0, dtm.shape).interpolate(dtm, PointCloud.from_xyz(xyz))
    return highest_points[2] - terrain_z.reshape(dtm.shape)


def compute_chm(heights: np.ndarray, grid: Grid, point_spacing: float) -> np.ndarray:
    """Return (rows, columns) float32 pit-free heights in metres, from maximum `heights` that are NaN in empty cells.

    A pit is a cell whose pulses went through a crown. It lies below the grey-scale closing, which spans short gaps at
    every height as a stack of partial TINs does. Pits and empty cells are interpolated; wider gaps have the height 0.
    """
    heights = np.maximum(heights, np.float32(0))
    heights[_find_gaps(heights, grid, point_spacing)] = 0
    radius = round(min(max(_MIN_PIT_RADIUS, point_spacing) / grid.cell_size, _MAX_RADIUS_CELLS))
    closing = -compute_disc_opening(-np.nan_to_num(heights), radius)
    without_pits = np.where(heights < closing - np.float32(_MIN_PIT_DEPTH), closing, heights)
    filled = fill_holes(without_pits, grid.row, grid.column)
    return np.where(filled < closing - np.float32(_MIN_PIT_DEPTH), closing, filled)


def _find_gaps(values: np.ndarray, grid: Grid, point_spacing: float) -> np.ndarray:
    """Return a bool raster of the NaN cells in the gaps that are too wide to result from `point_spacing`."""
    radius = max(round(min(max(_MIN_FILL_RADIUS, 2 * point_spacing) / grid.cell_size, _MAX_RADIUS_CELLS)), 1)
    is_gap_centre = np.isnan(dilate_raster(values, radius))
    return dilate_raster(is_gap_centre.astype(np.float32), radius) > 0
