"""A terrain that follows the existing ground where a cloud has some, and a ground filter elsewhere."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from ...core.class_schemes import ClassScheme
from ..geometry.grid import Grid
from ..geometry.parallel import take_rows
from ..geometry.point_cloud import PointCloud
from ..geometry.terrain_model import TerrainModel
from .existing_ground import ExistingGroundFilter
from .ground_filter import GroundFilter, compute_terrain
from .interpolation import fill_holes, interpolate_surface

# Half-widths of square neighbourhoods, in metres.
_LOCAL_RADIUS = 4.0
_GAP_RADIUS = 10.0
_CONTEXT_RADIUS = 32.0
_REGIONAL_RADIUS = 64.0
_TRANSITION_WIDTH = 8.0
_MAX_COVERAGE_DISTANCE = 160.0
_MIN_PATCH_CELLS = 12
_MAX_ISOLATED_HEIGHT = 2.5  # metres above the filter's terrain
_MAX_INLIER_DISTANCE = 1.5  # metres from the blended terrain


@dataclass(frozen=True)
class BlendedGroundFilter:
    """A `GroundFilter` that prefers the points in `scheme.terrain` to the result of `fallback`.

    Its terrain has the layers of `fallback`, then a coverage layer: 1 where the ground is classified already, else 0.
    Without existing ground, the other layers are exactly those of `fallback`.
    """

    fallback: GroundFilter
    scheme: ClassScheme

    @property
    def cell(self) -> float:
        return self.fallback.cell

    @property
    def influence_radius(self) -> float:
        return max(self.fallback.influence_radius, _REGIONAL_RADIUS)

    def select_candidates(self, points: PointCloud) -> np.ndarray:
        indices = self.fallback.select_candidates(points)
        if not self._is_terrain_class(points).any():
            return indices
        is_selected = np.zeros(len(points), bool)
        is_selected[indices] = is_selected[self._thin_existing(points)] = True
        return np.flatnonzero(is_selected)

    def solve_terrain(self, points: PointCloud) -> TerrainModel:
        if not self._is_terrain_class(points).any():
            terrain = self.fallback.solve_terrain(points)
            return TerrainModel(terrain.grid, np.concatenate([terrain.layers, np.zeros_like(terrain.layers[:1])]))
        grid, existing = Grid.from_points(points, self.cell), points[self._thin_existing(points)]
        filtered = self._solve_fallback(points, grid)
        is_missed = self.fallback.is_ground(points, filtered) & np.isin(points.classification, self.scheme.unclassified)
        missed_cells = grid.compute_occupancy(points, is_missed) & ~grid.compute_occupancy(existing)
        existing = existing[_find_reliable_points(existing, missed_cells, filtered)]
        layers = np.concatenate([filtered.layers, np.zeros_like(filtered.layers[:1])])
        if len(existing):
            covered = _compute_coverage(grid, grid.compute_occupancy(existing), missed_cells)
            # The correction fades to zero outside the coverage, so that the two surfaces join without a step.
            in_transition = _count_neighbours(covered, _TRANSITION_WIDTH, self.cell) > 0
            correction = np.where(in_transition, np.float32(np.nan), np.float32(0))
            correction[covered] = (interpolate_surface(grid, existing) - layers[0])[covered]
            layers[0] += fill_holes(correction, grid.row, grid.column)
            layers[-1] = covered
        return TerrainModel(grid, layers)

    def is_ground(self, points: PointCloud, terrain: TerrainModel) -> np.ndarray:
        terrain, is_covered = self.split_coverage(terrain, points)
        is_ground = self.fallback.is_ground(points, terrain)
        return is_ground if is_covered is None else np.where(is_covered, self._is_terrain_class(points), is_ground)

    def split_coverage(self, terrain: TerrainModel, points: PointCloud) -> tuple[TerrainModel, np.ndarray | None]:
        """`terrain` without its coverage layer, and (n,) bool coverage of `points`, or None if there is none."""
        covered = terrain.layers[-1] > 0.5
        is_covered = covered.take(terrain.grid.get_cell_indices(points)) if covered.any() else None
        return TerrainModel(terrain.grid, terrain.layers[:-1]), is_covered

    def find_outliers(self, points: PointCloud, terrain: TerrainModel) -> np.ndarray:
        """(n,) bool: the points in a terrain class that `terrain` does not pass through."""
        return self._is_terrain_class(points) & (np.abs(terrain.compute_heights(points)) > _MAX_INLIER_DISTANCE)

    def _is_terrain_class(self, points: PointCloud) -> np.ndarray:
        return take_rows(np.isin(np.arange(256), self.scheme.terrain), points.classification)

    def _thin_existing(self, points: PointCloud) -> np.ndarray:
        return ExistingGroundFilter(self.scheme.terrain, self.cell).select_candidates(points)

    def _solve_fallback(self, points: PointCloud, grid: Grid) -> TerrainModel:
        """The terrain of `fallback` on `grid`. If it rejects every point as an early return, returns are ignored."""
        candidates = points[self.fallback.select_candidates(points)]
        if not len(candidates):
            return compute_terrain(self.fallback, PointCloud.from_xyz(points.xyz, points.origin)).extend_to(grid)
        return self.fallback.solve_terrain(candidates).extend_to(grid)


def _count_neighbours(mask: np.ndarray, radius: float, cell: float) -> np.ndarray:
    """For each cell, the number of true cells of `mask` in the square of half-width `radius` metres."""
    from scipy.ndimage import uniform_filter

    width = 2 * math.ceil(radius / cell) + 1
    return np.rint(uniform_filter(mask.astype(np.float32), width, mode="constant") * width**2)


def _find_reliable_points(existing: PointCloud, missed_cells: np.ndarray, filtered: TerrainModel) -> np.ndarray:
    """(n,) bool: which `existing` points, one per cell, belong to a ground classification and are not outliers.

    `missed_cells` marks the cells where the filter finds ground and the input has none. Comparing with them, and not
    with the area, accepts the sparse ground of a forest.
    """
    grid = filtered.grid
    cells, existing_cells = grid.get_cell_indices(existing), grid.compute_occupancy(existing)
    local_count, local_missed, regional_count, regional_missed = (
        _count_neighbours(mask, radius, grid.cell_size).take(cells)
        for radius in (_LOCAL_RADIUS, _REGIONAL_RADIUS)
        for mask in (existing_cells, missed_cells)
    )
    is_in_patch = (local_count >= _MIN_PATCH_CELLS) & (local_count >= local_missed)
    is_in_classified_region = (4 * regional_count >= regional_missed) & (3 * local_count >= local_missed)
    is_spike = (local_count == 1) & (filtered.compute_heights(existing) > _MAX_ISOLATED_HEIGHT)
    return is_in_patch | (is_in_classified_region & ~is_spike)


def _compute_coverage(grid: Grid, existing_cells: np.ndarray, missed_cells: np.ndarray) -> np.ndarray:
    """A bool raster of the area whose ground is classified, with the buildings and small gaps inside it."""

    def count(mask: np.ndarray, radius: float) -> np.ndarray:
        return _count_neighbours(mask, radius, grid.cell_size)

    # An unclassified area is wide, and a sizeable part of its surroundings. A car or a bridge deck is neither.
    seeds = missed_cells & (count(existing_cells, _GAP_RADIUS) == 0)
    if seeds.any():
        seeds &= 6 * count(missed_cells, _CONTEXT_RADIUS) > count(existing_cells, _CONTEXT_RADIUS)
    is_in_range = count(existing_cells, _MAX_COVERAGE_DISTANCE) > 0
    if not seeds.any():
        return is_in_range
    coverage = np.full(grid.shape, np.nan, np.float32)
    coverage[~is_in_range | (missed_cells & (count(seeds, _GAP_RADIUS) > 0))] = 0
    coverage[existing_cells] = 1
    return fill_holes(coverage, grid.row, grid.column) > 0.5
