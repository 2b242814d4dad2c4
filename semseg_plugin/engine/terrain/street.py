"""The ground filter for mobile and terrestrial scans.

There the lowest point of a cell is often not ground: a crown or a facade hides it, or a wet road puts a mirror image
below it. So the terrain starts from the largest connected thin surface, and grows over what continues that surface.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..geometry.grid import Grid
from ..geometry.grouping import group_keys
from ..geometry.point_cloud import PointCloud
from ..geometry.terrain_model import TerrainModel
from ..geometry.voxels import compute_voxel_keys
from .interpolation import fill_holes, interpolate_surface, rasterise_elevations
from .morphology import clip_region, create_region, dilate_raster, erode_raster, find_occupied_blocks
from .smrf import detect_objects
from .thinning import find_cell_argmin
from .tolerance import ToleranceFilter, create_tolerance_terrain

_CELL_SIZE = 0.5
_MAX_LAYER_GAP, _MAX_THIN_SPAN = 0.75, 0.4  # metres between the candidates of one layer of a cell, and across it
_MAX_STEP = 0.3  # metres between the adjacent cells of a surface
_MIN_SEED_CELLS, _SEED_RADIUS_CELLS = 60, 80
_BASE_TOLERANCE, _TOLERANCE_SLOPE, _MAX_TOLERANCE = 0.15, 0.3, 2.0  # the slope is per metre from accepted ground
_SMRF_RADIUS_CELLS = 24
_MIN_CONFIDENCE = 0.4
_GROWTH_ITERATIONS = 3
_MAX_PIT_DEPTH = 0.1  # metres


@dataclass(frozen=True)
class StreetGroundFilter(ToleranceFilter):
    """A ground filter without parameters."""

    cell = _CELL_SIZE
    influence_radius = 128.0

    def select_candidates(self, points: PointCloud) -> np.ndarray:
        """The lowest point of each cubic voxel."""
        voxels, keys = group_keys(compute_voxel_keys(points.xyz, points.origin, self.cell, self.cell))
        return find_cell_argmin(voxels, np.ascontiguousarray(points.xyz[:, 2]), points.xyz, len(keys))

    def solve_terrain(self, points: PointCloud) -> TerrainModel:
        grid = Grid.from_points(points, self.cell)
        points = points[np.lexsort((points.xyz[:, 2], grid.get_cell_indices(points)))]
        cells, z = grid.get_cell_indices(points), points.xyz[:, 2]
        surface_ids = _label_thin_surfaces(grid, cells, z)
        ground = _select_seeds(grid, cells, z, surface_ids)
        for _ in range(_GROWTH_ITERATIONS):
            ground = _grow_ground(grid, points, cells, surface_ids, ground)
        # The mirror images of bumpers and wheels are shallow enough to have joined the road, as narrow pits.
        surface = fill_holes(rasterise_elevations(grid, points[ground]), grid.row, grid.column)
        ground = ground[erode_raster(dilate_raster(surface, 1), 1).take(cells[ground]) - z[ground] < _MAX_PIT_DEPTH]
        return create_tolerance_terrain(grid, interpolate_surface(grid, points[ground]), _BASE_TOLERANCE, self.cell)


def _label_thin_surfaces(grid: Grid, cells: np.ndarray, z: np.ndarray) -> np.ndarray:
    """Return the (n,) connected surface of each candidate, from 1; 0 unless it is the bottom of a thin layer.

    The candidates are sorted by `cells`, then by `z`.
    """
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    starts = np.flatnonzero((np.diff(cells, prepend=-1) != 0) | (np.diff(z, prepend=z[0]) > _MAX_LAYER_GAP))
    thin = starts[np.maximum.reduceat(z, starts) - z[starts] <= _MAX_THIN_SPAN]
    cell_stride, columns = float(np.ptp(z)) + 2, grid.shape[1]
    keys, edges = cells[thin] * cell_stride + z[thin].astype(np.float64), []
    for offset in (1, columns - 1, columns, columns + 1):
        neighbours = np.searchsorted(keys, keys + offset * cell_stride - _MAX_STEP).clip(max=len(keys) - 1)
        linked = np.flatnonzero(np.abs(keys[neighbours] - keys - offset * cell_stride) <= _MAX_STEP)
        edges.append([linked, neighbours[linked]])
    first, second = np.concatenate(edges, axis=1)
    graph, surface_ids = coo_array((np.ones(len(first), bool), (first, second)), (len(thin),) * 2), np.zeros_like(cells)
    surface_ids[thin] = connected_components(graph, directed=False)[1] + 1
    return surface_ids


def _select_seeds(grid: Grid, cells: np.ndarray, z: np.ndarray, surface_ids: np.ndarray) -> np.ndarray:
    """Return the indices of the locally largest surfaces; far from any, of the lowest points that SMRF accepts."""
    is_large = (np.bincount(surface_ids)[surface_ids] >= _MIN_SEED_CELLS) & (surface_ids > 0)
    lowest = _select_first_in_cell(cells, np.flatnonzero(is_large))  # a ceiling does not count above a floor
    areas, area_raster = np.bincount(surface_ids[lowest])[surface_ids[lowest]], np.zeros(grid.shape, np.float32)
    area_raster.put(cells[lowest], areas)
    max_areas = dilate_raster(area_raster, _SEED_RADIUS_CELLS)
    seeds = lowest[np.isin(surface_ids[lowest], surface_ids[lowest[areas == max_areas.take(cells[lowest])]])]
    remote = _select_first_in_cell(cells, np.flatnonzero(max_areas.take(cells) == 0))
    if not len(remote):
        return seeds
    min_z, indices = np.full(grid.shape, np.nan, np.float32), np.concatenate([seeds, remote])
    min_z.put(cells[indices], z[indices])
    is_remote = np.zeros(grid.shape, bool)
    is_remote.put(cells[remote], True)
    region = clip_region(create_region(find_occupied_blocks(is_remote), 4 * _SMRF_RADIUS_CELLS), grid.shape)
    surface = fill_holes(min_z, grid.row, grid.column)
    is_object = detect_objects(surface, _SMRF_RADIUS_CELLS, 0.15 * _CELL_SIZE, region).take(cells[remote])
    is_object[z[remote].argmin()] &= len(seeds) > 0
    return np.concatenate([seeds, remote[~is_object]])


def _grow_ground(
    grid: Grid, points: PointCloud, cells: np.ndarray, surface_ids: np.ndarray, ground: np.ndarray
) -> np.ndarray:
    """Add to the indices `ground` the surfaces and points that continue them, at most one per cell."""
    from scipy.ndimage import distance_transform_cdt

    heights = points.xyz[:, 2] - interpolate_surface(grid, points[ground]).take(cells)
    distances = _CELL_SIZE * distance_transform_cdt(~grid.compute_occupancy(points, ground)).take(cells)
    # A small thin surface may be a sill, a bonnet or a few leaves, so it must be closer to the terrain.
    confidences = np.clip(np.bincount(surface_ids)[surface_ids] / _MIN_SEED_CELLS, _MIN_CONFIDENCE, 1) * (
        surface_ids > 0
    )
    is_accepted = np.abs(heights) <= _BASE_TOLERANCE + confidences * np.minimum(
        _TOLERANCE_SLOPE * distances, _MAX_TOLERANCE
    )
    is_accepted |= (surface_ids > 0) & np.isin(surface_ids, surface_ids[is_accepted])
    return np.concatenate([ground, _select_first_in_cell(cells, np.flatnonzero(is_accepted & (distances > 0)))])


def _select_first_in_cell(cells: np.ndarray, indices: np.ndarray) -> np.ndarray:
    return indices[np.diff(cells[indices], prepend=-1) != 0]
