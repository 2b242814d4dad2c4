"""Large-scale context features from rasters of height above ground."""

from __future__ import annotations

import numpy as np

from ..geometry.grid import Grid
from ..geometry.parallel import compute_in_slices, kernel, map_in_threads
from ..terrain.morphology import compute_opening, dilate_raster, erode_raster

_OPENING_RADII = (1, 2, 4, 8)
_WINDOW_RADII = (1, 3, 8)
_MIN_RAISED_HEIGHT = 2.0
_GROUND_TOLERANCE = 0.3

CONTEXT_RADIUS_CELLS = 2 * max(_OPENING_RADII) + 2
REFERENCE_SURFACES = (
    "bottom",
    "top",
    *(f"bottom_opened_{radius}" for radius in _OPENING_RADII),
    "top_opened_1",
    "top_opened_3",
    "top_within_2",
    "top_within_5",
    "bottom_within_1",
    "bottom_within_3",
)
"""Names of the reference surfaces that are subtracted from a point's height."""
FRACTION_NAMES = tuple(
    f"{name}_within_{radius}" for name in ("solid", "raised", "ground", "porous", "rough") for radius in _WINDOW_RADII
)
CONTEXT_FEATURES = (*(f"above_{name}" for name in REFERENCE_SURFACES), *FRACTION_NAMES)


def compute_context_rasters(
    grid: Grid, cells: np.ndarray, heights: np.ndarray, not_last_fractions: np.ndarray
) -> np.ndarray:
    """Compute (cells, channels) float32 reference surfaces, in metres, followed by the `FRACTION_NAMES` channels.

    `cells`, `heights` (metres) and `not_last_fractions` (the fraction of returns that are not last) are (n,).
    """
    min_height, max_height, max_not_last = (
        raster.reshape(grid.shape)
        for raster in _compute_cell_extrema(cells, heights, not_last_fractions, grid.shape[0] * grid.shape[1])
    )
    occupied = np.isfinite(max_height)
    surfaces = [
        lambda: min_height,
        lambda: max_height,
        *(lambda radius=radius: compute_opening(min_height, radius) for radius in _OPENING_RADII),
        lambda: compute_opening(max_height, 1),
        lambda: compute_opening(max_height, 3),
        lambda: dilate_raster(max_height, 2),
        lambda: dilate_raster(max_height, 5),
        lambda: erode_raster(min_height, 1),
        lambda: erode_raster(min_height, 3),
    ]
    rasters = map_in_threads(lambda surface: surface(), surfaces)
    is_rough = np.abs(max_height - rasters[REFERENCE_SURFACES.index("top_opened_1")]) > _GROUND_TOLERANCE
    occupied_counts = [_sum_windows(occupied.astype(np.float32), radius) + 1e-3 for radius in _WINDOW_RADII]
    for mask in (
        min_height > _MIN_RAISED_HEIGHT,
        max_height > _MIN_RAISED_HEIGHT,
        min_height < _GROUND_TOLERANCE,
        max_not_last > 0.25,
        is_rough,
    ):
        rasters += [
            _sum_windows(mask.astype(np.float32), radius) / occupied_count
            for radius, occupied_count in zip(_WINDOW_RADII, occupied_counts, strict=True)
        ]
    return compute_in_slices(lambda rows: np.column_stack([raster.ravel()[rows] for raster in rasters]), occupied.size)


@kernel
def _compute_cell_extrema(
    cells: np.ndarray, heights: np.ndarray, not_last_fractions: np.ndarray, cell_count: int
) -> np.ndarray:
    """Return (3, cell_count) float32 minimum height, maximum height and maximum non-last fraction; NaN if empty."""
    extrema = np.full((3, cell_count), np.nan, np.float32)
    for i, cell in enumerate(cells):
        if not extrema[0, cell] <= heights[i]:
            extrema[0, cell] = heights[i]
        if not extrema[1, cell] >= heights[i]:
            extrema[1, cell] = heights[i]
        if not extrema[2, cell] >= not_last_fractions[i]:
            extrema[2, cell] = not_last_fractions[i]
    return extrema


@kernel
def _sum_windows(raster: np.ndarray, radius: int) -> np.ndarray:
    rows, columns = raster.shape
    integral_image = np.zeros((rows + 1, columns + 1))
    for r in range(rows):
        row_sum = 0.0
        for c in range(columns):
            row_sum += raster[r, c]
            integral_image[r + 1, c + 1] = integral_image[r, c + 1] + row_sum
    sums = np.empty_like(raster)
    for r in range(rows):
        south, north = max(r - radius, 0), min(r + radius + 1, rows)
        for c in range(columns):
            west, east = max(c - radius, 0), min(c + radius + 1, columns)
            sums[r, c] = (
                integral_image[north, east]
                - integral_image[north, west]
                - integral_image[south, east]
                + integral_image[south, west]
            )
    return sums
