"""The DTM, DSM, CHM and density of a survey, computed in windows that are anchored to the map."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import product
from typing import Literal

import numpy as np
import shapely

from ...core.progress import Progress
from ..extraction.breaklines import apply_breaklines
from ..extraction.cell_statistics import NO_MAXIMUM, decode_highest_points, estimate_point_spacing
from ..extraction.dtm import BLOCK_CELLS, MARGIN_CELLS, GroundCells, interpolate_dtm
from ..extraction.surfaces import compute_cell_heights, compute_chm, compute_dsm
from ..extraction.water import WaterBody
from ..geometry.bounds import Bounds, buffer_bounds
from ..geometry.grid import Grid, create_covering_grid, get_overlap_slices
from ..io.rasterization import rasterize_polygons
from .footprint import CLOSING_RADIUS, OCCUPANCY_CELL, Footprint, dilate_mask, resample_mask
from .raster_samples import (
    LOWEST_GROUND,
    POINT_COUNT,
    RASTER_WINDOW_WIDTH,
    WATER_SUMS,
    RasterLayer,
    Statistic,
    SurveyPatches,
    clip_grid,
    iterate_cells,
    pad_grid,
)
from .water_stage import WATER_LAYERS

RasterKind = Literal["dtm", "dsm", "chm", "canopy", "density"]
"""The kind "canopy" is a CHM of all classes above the job's terrain, for a cloud that need not be classified."""
TERRAIN_KINDS = frozenset[RasterKind](("dtm", "dsm", "chm"))

_STATISTICS: dict[RasterKind, Statistic] = {
    "dtm": Statistic.TERRAIN_SUMS,
    "dsm": Statistic.HIGHEST_POINT,
    "chm": Statistic.HIGHEST_VEGETATION,
    "canopy": Statistic.MAX_HEIGHT,
    "density": Statistic.POINT_COUNT,
}
_MAX_CHUNK_CELLS = 1024
_MAX_GROUND_DISTANCE = 192.0  # metres, except in a gap that the survey encloses
_MIN_VERTEX_MARGIN = 320.0  # metres: the widest roof that the ground filter removes
_CACHED_CHUNK_COUNT = 256


def list_raster_layers(kinds: Collection[RasterKind], cell_size: float) -> set[RasterLayer]:
    """Return the layers from which rasters of `kinds` are computed."""
    layers = {(_STATISTICS[kind], cell_size) for kind in kinds}
    if "chm" in kinds:
        layers.add((Statistic.HIGHEST_NON_STRUCTURE, cell_size))
    return layers | {(Statistic.TERRAIN_SUMS, cell_size), *WATER_LAYERS} if TERRAIN_KINDS & set(kinds) else layers


class RasterRenderer:
    """Computes rasters on `grid`. `breaklines` are three-dimensional shapely geometries in metres on the map."""

    def __init__(
        self,
        survey: SurveyPatches,
        cell_size: float,
        water: Sequence[WaterBody],
        breaklines: Sequence[shapely.Geometry],
        has_vegetation_classes: bool,
    ) -> None:
        self.grid = create_covering_grid(survey.bounds, cell_size)
        self._survey, self._water = survey, water
        self._statistics = _STATISTICS | ({} if has_vegetation_classes else {"chm": Statistic.HIGHEST_NON_STRUCTURE})
        self._water_tree = shapely.STRtree([body.polygon for body in water])
        self._breakline_tree = shapely.STRtree(breaklines)
        self._chunk_cells = min(
            _MAX_CHUNK_CELLS, BLOCK_CELLS * math.ceil(RASTER_WINDOW_WIDTH / cell_size / BLOCK_CELLS)
        )
        self._get_gap_vertices = lru_cache(_CACHED_CHUNK_COUNT)(self._compute_gap_vertices)

    def iterate_chunks(
        self, kinds: Collection[RasterKind], progress: Progress
    ) -> Iterator[tuple[Grid, dict[RasterKind, np.ndarray]]]:
        """Yield disjoint parts of `grid` with their float32 values, which are NaN outside the surveyed area."""
        chunk_count = max(1, int(RASTER_WINDOW_WIDTH / self.grid.cell_size / self._chunk_cells))
        size = chunk_count * self._chunk_cells
        windows = self._survey.list_windows(size * self.grid.cell_size, (body.polygon.bounds for body in self._water))
        for (row, column), window_progress in progress.iterate_items(windows, [1] * len(windows)):
            window = clip_grid(self.grid, (row, column), size)
            if min(window.shape) <= 0:
                continue
            footprint = self._survey.compute_footprint(window.bounds)
            counts_grid = pad_grid(create_covering_grid(window.bounds, OCCUPANCY_CELL), 0, 4)
            spacing = estimate_point_spacing(self._survey.merge_layer(POINT_COUNT, counts_grid), OCCUPANCY_CELL)
            chunks = [
                (row * chunk_count + i, column * chunk_count + j) for i, j in product(range(chunk_count), repeat=2)
            ]
            chunks = [chunk for chunk in chunks if min(self._get_core(chunk).shape) > 0]
            for chunk, _ in window_progress.iterate_items(chunks, [1] * len(chunks)):
                yield self._get_core(chunk), self._render_chunk(chunk, kinds, footprint, spacing)

    def _get_core(self, chunk: tuple[int, int]) -> Grid:
        return clip_grid(self.grid, chunk, self._chunk_cells)

    def _render_chunk(
        self, chunk: tuple[int, int], kinds: Collection[RasterKind], footprint: Footprint, spacing: float
    ) -> dict[RasterKind, np.ndarray]:
        core = self._get_core(chunk)
        grid = pad_grid(core, MARGIN_CELLS, BLOCK_CELLS)
        core_slices, water_levels = get_overlap_slices(grid, core, core)[0], self._rasterize_water(grid)
        is_water = ~np.isnan(water_levels[core_slices])
        is_surveyed = has_terrain = _resample_coverage(footprint.surveyed, footprint.grid, core) | is_water
        if not is_surveyed.any():
            return {}
        dtm = np.full(grid.shape, np.nan, np.float32)
        if TERRAIN_KINDS & set(kinds):
            margin = max(_MIN_VERTEX_MARGIN, footprint.gap_width + CLOSING_RADIUS)
            dtm = interpolate_dtm(
                self._create_ground_cells(grid, water_levels), self._collect_gap_vertices(chunk, margin)
            )
            has_terrain = is_water | is_surveyed & self._find_supported_cells(core, footprint)
            dtm[core_slices][~has_terrain] = np.nan
        rasters = {}
        for kind in kinds:
            values = dtm if kind == "dtm" else self._compute_raster(kind, grid, dtm, spacing)
            is_valid = has_terrain & ~np.isnan(dtm[core_slices]) if kind == "chm" else is_surveyed
            rasters[kind] = np.where(is_valid, values[core_slices], np.float32(np.nan))
        return rasters

    def _compute_raster(self, kind: RasterKind, grid: Grid, dtm: np.ndarray, spacing: float) -> np.ndarray:
        statistics = self._survey.merge_layer((self._statistics[kind], grid.cell_size), grid)
        if kind == "density":
            return statistics.astype(np.float32) / np.float32(grid.cell_size**2)
        highest_points = decode_highest_points(statistics)
        if kind == "dsm":
            return compute_dsm(highest_points[2], dtm, grid, spacing)
        heights = compute_cell_heights(highest_points, dtm) if kind == "chm" else highest_points[2]
        return compute_chm(heights, grid, spacing)

    def _rasterize_water(self, grid: Grid) -> np.ndarray:
        """Return the (rows, columns) float32 water levels in metres; NaN on land."""
        levels = np.full(grid.shape, np.nan, np.float32)
        indices = np.sort(self._water_tree.query(shapely.box(*grid.bounds)))
        if len(indices):
            labels = rasterize_polygons(self._water_tree.geometries[indices], grid).ravel()
            cells = np.flatnonzero(labels)
            cells = cells[np.argsort(labels[cells], kind="stable")]
            for index, members in zip(
                indices, np.split(cells, np.searchsorted(labels[cells], range(2, len(indices) + 1))), strict=True
            ):
                rows, columns = np.divmod(members, grid.shape[1])
                x, y = (columns + grid.column + 0.5) * grid.cell_size, (rows + grid.row + 0.5) * grid.cell_size
                levels.put(members, self._water[index].compute_levels(x, y))
        return levels

    def _create_ground_cells(self, grid: Grid, water_levels: np.ndarray) -> GroundCells:
        cells = GroundCells.from_sums(grid, self._survey.merge_layer((Statistic.TERRAIN_SUMS, grid.cell_size), grid))
        is_water = ~np.isnan(water_levels)
        cells.fix_elevations(is_water, np.outer((0, 0, 1), water_levels[is_water]))
        breaklines = self._breakline_tree.geometries[np.sort(self._breakline_tree.query(shapely.box(*grid.bounds)))]
        if len(breaklines):
            is_in_polygon = rasterize_polygons(breaklines[shapely.get_dimensions(breaklines) == 2], grid) > 0
            apply_breaklines(cells, breaklines, is_in_polygon)
        return cells

    def _compute_gap_vertices(self, chunk: tuple[int, int]) -> np.ndarray:
        grid = pad_grid(self._get_core(chunk), MARGIN_CELLS, BLOCK_CELLS)
        return self._create_ground_cells(grid, self._rasterize_water(grid)).get_gap_vertices()

    def _collect_gap_vertices(self, chunk: tuple[int, int], margin: float) -> np.ndarray:
        """Return the gap vertices of the other chunks within `margin` metres of `chunk`."""
        bounds = buffer_bounds(self._get_core(chunk).bounds, margin)
        parts = [np.empty((0, 3))]
        for neighbour in iterate_cells(create_covering_grid(bounds, self._chunk_cells * self.grid.cell_size)):
            if neighbour != chunk and min(self._get_core(neighbour).shape) > 0:
                vertices = self._get_gap_vertices(neighbour)
                parts.append(vertices[_is_within(vertices[:, :2] * self.grid.cell_size, bounds)])
        return np.concatenate(parts)

    def _find_supported_cells(self, core: Grid, footprint: Footprint) -> np.ndarray:
        """Return a bool raster of the cells near a terrain point, or in a gap that the survey encloses."""
        radius = round(_MAX_GROUND_DISTANCE / OCCUPANCY_CELL)
        grid = create_covering_grid(core.bounds, OCCUPANCY_CELL, radius)
        has_points = self._survey.merge_layer(LOWEST_GROUND, grid) > NO_MAXIMUM
        if self._survey.has_layer(WATER_SUMS):
            has_points |= self._survey.merge_layer(WATER_SUMS, grid)[..., 0] > 0
        is_in_range = _resample_coverage(dilate_mask(has_points, radius), grid, core)
        return is_in_range | _resample_coverage(footprint.gaps, footprint.grid, core)


def _is_within(xy: np.ndarray, bounds: Bounds) -> np.ndarray:
    return ((xy >= bounds[:2]) & (xy <= bounds[2:])).all(axis=1)


def _resample_coverage(mask: np.ndarray, source: Grid, target: Grid) -> np.ndarray:
    """Resample a bool raster so that a coarse cell of `target` is true if any part of it is."""
    radius = int(target.cell_size / 2 / source.cell_size)
    return resample_mask(dilate_mask(mask, radius) if radius else mask, source, target)
