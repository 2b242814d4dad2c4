"""Building footprints and their attributes, from rasters of roof and ground elevations."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
import shapely

from ..geometry.grid import Grid, get_overlap_slices
from .masks import MAX_RADIUS, compute_squared_distances, dilate_by_disc, dilate_surface, erode_by_disc, pool_maximum
from .regions import Region, iterate_components
from .regularization import SAMPLE_STEP, compute_iou, regularize_outline

CELL_SIZE = SAMPLE_STEP
MARGIN = 8.0
"""Metres around a window on which its mask depends."""
MIN_AREA = 4.0
"""Square metres, for footprints and for courtyards."""

_EAVE_OVERHANG = 0.1  # metres: the median distance of facade points from the outline, over seven training sites
_PITCHED_SLOPE = math.tan(math.radians(10))
_MAX_PLANAR_RESIDUAL = 0.25  # of the second difference, per metre of cell size
_MIN_WALL_DEPTH = 2.5  # metres below the roof within 1 m
_QUANTILE_LEVELS = (np.arange(100) + 0.5) / 100
_EAVE_LEVEL, _RIDGE_LEVEL = 0.03, 0.99


@dataclass(frozen=True)
class Quantiles:
    """A fixed-size, mergeable summary of `count` values."""

    values: np.ndarray
    count: int

    @classmethod
    def from_values(cls, values: np.ndarray) -> Quantiles:
        values = np.sort(values[~np.isnan(values)])
        return cls(values[(_QUANTILE_LEVELS * len(values)).astype(np.intp)] if len(values) else values, len(values))


@dataclass(frozen=True)
class BuildingSummary:
    """Statistics of the part of a building in one window. Counts are of cells that contain a building point."""

    roof: Quantiles
    ground: Quantiles
    occupied_count: int
    sloped_count: int
    planar_count: int
    evaluated_count: int


@dataclass(frozen=True)
class Building:
    """`ground_elevation` is in metres; the heights are above it. `confidence` is a score from 0 to 1."""

    footprint: shapely.Polygon
    ground_elevation: float
    eave_height: float
    ridge_height: float
    roof_type: str
    confidence: float


def compute_building_mask(has_roof: np.ndarray, has_ground: np.ndarray) -> np.ndarray:
    """Return the cells in the closing of `has_roof` that are nearer to a building point than to a ground point.

    A gap without ground points, such as a dark roof, is closed; an alley or a courtyard with some stays open.
    """
    roof_distances, ground_distances = compute_squared_distances(has_roof), compute_squared_distances(has_ground)
    is_enclosed = erode_by_disc(roof_distances <= MAX_RADIUS**2, MAX_RADIUS)
    # Beside a densely sampled roof, a gap that borders on ground is the scanner's shadow.
    is_dense_roof = erode_by_disc(roof_distances <= 3**2, 3)
    is_shadow = ~is_dense_roof & (ground_distances <= MAX_RADIUS**2) & (ground_distances // 6 < roof_distances)
    is_enclosed &= ~(is_shadow & dilate_by_disc(erode_by_disc(is_dense_roof, 4), MAX_RADIUS))
    # Ground points under the eaves move the outline towards the wall. Those under a glass or open roof do not count.
    is_interior = erode_by_disc(is_enclosed & ((roof_distances <= ground_distances) | (roof_distances <= 4)), 3)
    mask = is_interior | (is_enclosed & (roof_distances < ground_distances))
    return dilate_by_disc(erode_by_disc(mask, 1), 1)


def find_building_fragments(
    roof: np.ndarray, has_ground: np.ndarray, terrain: np.ndarray, grid: Grid, window: Grid
) -> list[Region[BuildingSummary]]:
    """Return the parts of buildings in `window`.

    Args:
        roof: (rows, columns) float32 maximum z of the building points on `grid`; NaN in empty cells.
        has_ground: (rows, columns) bool, the cells with a ground point.
        terrain: (rows, columns) float32 ground elevation.
        grid: Covers `window` and `MARGIN`, and is aligned to 4 m.
        window: A part of `grid`.
    """
    has_roof = ~np.isnan(roof)
    mask = compute_building_mask(has_roof, has_ground)
    is_outline = mask & ~erode_by_disc(mask, 1)
    core = get_overlap_slices(grid, window, window)[0]
    shape_rasters = _compute_roof_shape(pool_maximum(roof, 4))
    fragments = []
    for polygon, slices, is_inside in iterate_components(mask[core], window):
        rows, columns = np.nonzero(is_inside & has_roof[core][slices])
        rows, columns = rows + core[0].start + slices[0].start, columns + core[1].start + slices[1].start
        elevations = roof[rows, columns]
        local_maxima, slopes, residuals = (raster[rows // 4, columns // 4] for raster in shape_rasters)
        is_roof = elevations > local_maxima - _MIN_WALL_DEPTH
        summary = BuildingSummary(
            Quantiles.from_values(elevations[is_roof] if is_roof.any() else elevations),
            Quantiles.from_values(terrain[core][slices][is_inside & is_outline[core][slices]]),
            len(elevations),
            int(np.count_nonzero(slopes > _PITCHED_SLOPE)),
            int(np.count_nonzero(residuals < _MAX_PLANAR_RESIDUAL)),
            int(np.count_nonzero(~np.isnan(slopes))),
        )
        fragments.append(Region(polygon, [summary]))
    return fragments


def create_building(region: Region[BuildingSummary]) -> Building | None:
    """Regularize and measure a whole region. Returns None if it is smaller than `MIN_AREA`."""
    summaries = region.summaries
    occupied_count = sum(summary.occupied_count for summary in summaries)
    if region.polygon.area < MIN_AREA or occupied_count < 4:
        return None
    courtyards = [ring for ring in region.polygon.interiors if shapely.Polygon(ring).area >= MIN_AREA]
    outline = shapely.Polygon(region.polygon.exterior, courtyards)
    point_spacing = math.sqrt(outline.area / occupied_count)
    # The outermost points lie inside the roof's edge, by more than their cells make up for where points are sparse.
    offset = 0.7 * max(point_spacing - 0.3, 0) - _EAVE_OVERHANG
    footprint = regularize_outline(outline, point_spacing, offset)
    (ground,) = _merge_quantiles([summary.ground for summary in summaries], [0.5])
    eave, ridge = _merge_quantiles([summary.roof for summary in summaries], [_EAVE_LEVEL, _RIDGE_LEVEL])
    evaluated_count = max(sum(summary.evaluated_count for summary in summaries), 1)
    is_pitched = sum(summary.sloped_count for summary in summaries) > 0.4 * evaluated_count
    planar_fraction = sum(summary.planar_count for summary in summaries) / evaluated_count
    confidence = compute_iou(footprint, outline) * planar_fraction * (1 - occupied_count**-0.5)
    return Building(footprint, ground, eave - ground, ridge - ground, "pitched" if is_pitched else "flat", confidence)


def _merge_quantiles(parts: list[Quantiles], levels: list[float]) -> list[float]:
    values = np.concatenate([part.values for part in parts])
    if not len(values):
        return [math.nan] * len(levels)
    order = np.argsort(values)
    ranks = np.cumsum(np.concatenate([np.full(len(part.values), part.count) for part in parts])[order])
    return values[order[np.searchsorted(ranks, np.multiply(levels, ranks[-1]))]].tolist()


def _compute_roof_shape(surface: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the 3 x 3 maximum, the slope and the planarity residual of a 1 m `surface` that has NaN cells."""
    slopes, residuals = np.full((2, *surface.shape), np.nan, np.float32)
    for cell_size in (4, 2, 1):  # the finest scale at which a cell has all four neighbours
        padded = np.pad(pool_maximum(surface, cell_size), 1, constant_values=np.nan) / cell_size
        centre = padded[1:-1, 1:-1]
        backward = centre - np.stack([padded[:-2, 1:-1], padded[1:-1, :-2]])
        forward = np.stack([padded[2:, 1:-1], padded[1:-1, 2:]]) - centre
        # The lesser one-sided difference ignores the steps between flat roofs.
        slope = np.hypot(*np.minimum(np.abs(backward), np.abs(forward)))
        for target, values in ((slopes, slope), (residuals, np.abs(forward - backward).min(axis=0))):
            values = values.repeat(cell_size, axis=0).repeat(cell_size, axis=1)
            np.copyto(target, values, where=~np.isnan(values))
    return dilate_surface(surface), slopes, residuals
