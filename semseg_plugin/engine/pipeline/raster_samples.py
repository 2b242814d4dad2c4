"""Reduction of blocks to raster patches, from which any window of the survey can be assembled.

Patches hold integers that merge exactly, so nothing depends on how the survey was cut into tiles and blocks.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import compress, product

import numpy as np

from ...core.class_schemes import VEGETATION_CODES, ClassScheme
from ..extraction import water_mask
from ..extraction.cell_statistics import (
    NO_MAXIMUM,
    combine_class_flags,
    count_points,
    find_highest_points,
    sum_points,
)
from ..geometry.bounds import Bounds, buffer_bounds, intersects_bounds
from ..geometry.grid import Grid, create_covering_grid
from ..geometry.parallel import map_in_threads
from ..geometry.point_cloud import PointCloud
from ..geometry.terrain_model import TerrainModel
from ..io.array_store import ArrayStore
from .asprs_codes import get_asprs_codes
from .footprint import (
    CLOSING_RADIUS,
    MAX_GAP_WIDTH,
    OCCUPANCY_CELL,
    Footprint,
    RasterPatch,
    compute_bounds_intersection,
    compute_footprint,
    find_survey_bounds,
    merge_patches,
)

RASTER_WINDOW_WIDTH = 1024.0
_MAX_PATCH_CELLS = 1_500_000
_BUILDING_CODE, WATER_CODE, _BRIDGE_CODE = 6, 9, 17
_STRUCTURE_CODES = (_BUILDING_CODE, 13, 14, 15, 16, _BRIDGE_CODE)
_LIDAR_HD_VIRTUAL_CODE = 66
_MIN_VEGETATION_RATIO = 0.1


class Statistic(Enum):
    OCCUPANCY = auto()
    POINT_COUNT = auto()
    CLASS_FLAGS = auto()
    TERRAIN_SUMS = auto()
    WATER_SUMS = auto()
    LOWEST_GROUND = auto()
    HIGHEST_POINT = auto()
    HIGHEST_VEGETATION = auto()
    HIGHEST_NON_STRUCTURE = auto()  # of all classes but terrain, buildings, bridges and power lines
    MAX_HEIGHT = auto()  # above the terrain of the job


RasterLayer = tuple[Statistic, float]
"""A statistic, and its cell size in metres."""
OCCUPANCY = (Statistic.OCCUPANCY, OCCUPANCY_CELL)
POINT_COUNT = (Statistic.POINT_COUNT, OCCUPANCY_CELL)
LOWEST_GROUND = (Statistic.LOWEST_GROUND, OCCUPANCY_CELL)
WATER_SUMS = (Statistic.WATER_SUMS, OCCUPANCY_CELL)
CLASS_FLAGS = (Statistic.CLASS_FLAGS, water_mask.CELL_SIZE)

_MERGE_RULES: dict[Statistic, tuple[np.generic | np.ndarray, np.ufunc]] = {
    Statistic.OCCUPANCY: (np.False_, np.logical_or),
    Statistic.POINT_COUNT: (np.int32(0), np.add),
    Statistic.CLASS_FLAGS: (np.uint8(0), np.bitwise_or),
    Statistic.TERRAIN_SUMS: (np.zeros(4, np.int64), np.add),
    Statistic.WATER_SUMS: (np.zeros(4, np.int64), np.add),
}


@dataclass(frozen=True)
class LayerPatch:
    layer: RasterLayer
    patch: RasterPatch


def sample_layers(
    points: PointCloud, terrain: TerrainModel, layers: Collection[RasterLayer], scheme: ClassScheme, store: ArrayStore
) -> list[LayerPatch]:
    """Reduce `points`, which have their final classes and no noise, to patches of `layers` and of `OCCUPANCY`."""
    if not len(points):
        return []
    extent = Grid.from_points(points, min(OCCUPANCY_CELL, *(cell_size for _, cell_size in layers)))
    max_cells = _MAX_PATCH_CELLS * (4 if extent.cell_size == water_mask.CELL_SIZE else 1)
    if extent.shape[0] * extent.shape[1] > max_cells:
        axis = int(extent.shape[0] > extent.shape[1])
        is_lower = points.xyz[:, axis] < np.mean(extent.bounds[axis::2]) - points.origin[axis]
        halves = (sample_layers(points[half], terrain, layers, scheme, store) for half in (is_lower, ~is_lower))
        return [patch for patches in halves for patch in patches]
    ordered = list({POINT_COUNT, *layers})
    patches = dict(
        zip(ordered, map_in_threads(lambda layer: _reduce_points(points, terrain, layer, scheme), ordered), strict=True)
    )
    if counts := patches[POINT_COUNT]:
        patches[OCCUPANCY] = counts[0], counts[1] > 0
    return [LayerPatch(layer, (patch[0], store.add_array(patch[1]))) for layer, patch in patches.items() if patch]


def _reduce_points(
    points: PointCloud, terrain: TerrainModel, layer: RasterLayer, scheme: ClassScheme
) -> tuple[Grid, np.ndarray] | None:
    """Return the patch of `layer`, or None if none of its classes occurs."""
    statistic, grid = layer[0], Grid.from_points(points, layer[1])
    if statistic is Statistic.POINT_COUNT:
        return grid, count_points(points, grid)
    if statistic is Statistic.CLASS_FLAGS:
        return grid, combine_class_flags(points, _get_class_flags(scheme), grid)
    if statistic is Statistic.MAX_HEIGHT:
        heights = terrain.compute_heights(points)
        points = replace(points, xyz=np.column_stack([points.xyz[:, :2], heights]))[~np.isnan(heights)]
    is_selected_class = _select_classes(statistic, scheme)
    if statistic in (Statistic.TERRAIN_SUMS, Statistic.WATER_SUMS):
        sums = sum_points(points, is_selected_class, grid)
        return (grid, sums) if sums[..., 0].any() else None
    if statistic is Statistic.LOWEST_GROUND:
        return grid, find_highest_points(points, is_selected_class, grid, z_sign=-1)
    return grid, find_highest_points(points, is_selected_class, grid, marks_other_classes=True)


def has_classified_vegetation(class_counts: np.ndarray, assigned_codes: list[int], scheme: ClassScheme) -> bool:
    """Whether the job assigns a vegetation class, or (256,) `class_counts` has one. Many producers leave it in 1."""
    is_vegetation = np.isin(get_asprs_codes(scheme), VEGETATION_CODES)
    if is_vegetation[assigned_codes].any():
        return True
    vegetation_count = class_counts[is_vegetation].sum()
    return bool(vegetation_count > _MIN_VEGETATION_RATIO * class_counts[list(scheme.unclassified)].sum())


def _get_class_flags(scheme: ClassScheme) -> np.ndarray:
    """Return the (256,) uint8 flag of `water_mask` for each class."""
    codes, flags = get_asprs_codes(scheme), np.full(256, water_mask.COVER, np.uint8)
    flags[list(scheme.terrain)] = water_mask.GROUND
    flags[codes == _BUILDING_CODE] = water_mask.BUILDING
    flags[codes == WATER_CODE] = water_mask.WATER
    flags[codes == _BRIDGE_CODE] = water_mask.BRIDGE
    flags[_LIDAR_HD_VIRTUAL_CODE] = 0  # synthetic points, both on water and on the ground under bridges
    return flags


def _select_classes(statistic: Statistic, scheme: ClassScheme) -> np.ndarray:
    """Return a (256,) bool mask of the classes that `statistic` describes."""
    if statistic is Statistic.TERRAIN_SUMS:
        return np.isin(np.arange(256), scheme.terrain)
    if statistic is Statistic.HIGHEST_VEGETATION:
        return np.isin(get_asprs_codes(scheme), VEGETATION_CODES)
    if statistic is Statistic.HIGHEST_NON_STRUCTURE:
        return ~np.isin(get_asprs_codes(scheme), _STRUCTURE_CODES) & ~np.isin(np.arange(256), scheme.terrain)
    flag = {Statistic.WATER_SUMS: water_mask.WATER, Statistic.LOWEST_GROUND: water_mask.GROUND}.get(statistic)
    return _get_class_flags(scheme) == flag if flag else np.ones(256, bool)


class SurveyPatches:
    """The patches of a whole survey, of which there is at least one. `bounds` leaves out distant outliers."""

    def __init__(self, samples: Iterable[LayerPatch], clip_bounds: Bounds) -> None:
        self._patches: dict[RasterLayer, list[RasterPatch]] = defaultdict(list)
        for sample in samples:
            self._patches[sample.layer].append(sample.patch)
        self._boxes = {layer: np.array([grid.bounds for grid, _ in group]) for layer, group in self._patches.items()}
        bounds, self.has_outliers = find_survey_bounds(self._patches[OCCUPANCY])
        west, south, east, north = compute_bounds_intersection(bounds, clip_bounds)
        self.bounds = (west, south, max(east, west + 1e-6), max(north, south + 1e-6))

    def has_layer(self, layer: RasterLayer) -> bool:
        return layer in self._boxes

    def merge_layer(self, layer: RasterLayer, grid: Grid) -> np.ndarray:
        """Return the raster of `layer` on `grid`, which has the layer's cell size."""
        identity, operation = _MERGE_RULES.get(layer[0], (np.int64(NO_MAXIMUM), np.maximum))
        return merge_patches(self._select_patches(layer, grid.bounds), grid, identity, operation)

    def compute_footprint(self, window: Bounds) -> Footprint:
        context = buffer_bounds(window, MAX_GAP_WIDTH + 4 * CLOSING_RADIUS)
        return compute_footprint(self._select_patches(OCCUPANCY, context), window, self.bounds)

    def list_windows(self, width: float, other_boxes: Iterable[Bounds] = ()) -> list[tuple[int, int]]:
        """Return the sorted row and column of each map square of `width` metres near a patch or in `other_boxes`."""
        windows = set[tuple[int, int]]()
        for box in (*self._boxes[OCCUPANCY], *other_boxes):
            clipped = compute_bounds_intersection(buffer_bounds(box, 2 * CLOSING_RADIUS), self.bounds)
            if clipped[0] < clipped[2] and clipped[1] < clipped[3]:
                windows.update(iterate_cells(create_covering_grid(clipped, width)))
        return sorted(windows)

    def _select_patches(self, layer: RasterLayer, bounds: Bounds) -> list[RasterPatch]:
        if not self.has_layer(layer):
            return []
        return list(compress(self._patches[layer], intersects_bounds(self._boxes[layer], bounds)))


def iterate_cells(grid: Grid) -> Iterator[tuple[int, int]]:
    """Yield the map's row and column of each cell."""
    return product(range(grid.row, grid.row + grid.shape[0]), range(grid.column, grid.column + grid.shape[1]))


def clip_grid(grid: Grid, window: tuple[int, int], size: int) -> Grid:
    """Return the part of `grid` in the map square of `size` cells at `window`. Its shape is not positive if none."""
    row, column = max(window[0] * size, grid.row), max(window[1] * size, grid.column)
    top = min((window[0] + 1) * size, grid.row + grid.shape[0])
    right = min((window[1] + 1) * size, grid.column + grid.shape[1])
    return Grid(grid.cell_size, column, row, (top - row, right - column))


def pad_grid(grid: Grid, margin: int, alignment: int = 1) -> Grid:
    """Return `grid` with `margin` more cells on each side, and its edges moved out to multiples of `alignment`."""
    row, column = ((start - margin) // alignment * alignment for start in (grid.row, grid.column))
    top = -(-(grid.row + grid.shape[0] + margin) // alignment) * alignment
    right = -(-(grid.column + grid.shape[1] + margin) // alignment) * alignment
    return Grid(grid.cell_size, column, row, (top - row, right - column))
