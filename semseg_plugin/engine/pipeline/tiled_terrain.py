"""The terrain of a whole survey, solved in large overlapping windows and looked up by block."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...core.progress import Progress
from ..geometry.bounds import Bounds, buffer_bounds, intersects_bounds
from ..geometry.grid import PADDING_CELLS, Grid, create_covering_grid, get_overlap_slices
from ..geometry.point_cloud import PointCloud
from ..geometry.terrain_model import TerrainModel
from ..io.array_store import ArrayStore, SpillableArray, load_array
from ..terrain.ground_filter import GroundFilter, compute_terrain
from .bins import PointChunk
from .block_index import plan_blocks
from .gathering import gather_points

WINDOW_CELLS = 1344
"""Maximum width of a window's core. With the widest margin, it has under 4 million cells, and fits in 2 GB."""
_DOWNSCALE_FACTOR = 16


@dataclass(frozen=True)
class TerrainWindow:
    """The terrain of `core`, with `PADDING_CELLS` cells around it."""

    core: Bounds
    grid: Grid
    layers: SpillableArray


def plan_terrain_windows(outlines: Sequence[PointChunk], ground_filter: GroundFilter) -> list[Bounds]:
    """Return the cores of the windows that cover the bins of `outlines`.

    A survey no larger than one window with its margins is solved whole, so that no cell is solved twice.
    """
    max_width = WINDOW_CELLS * ground_filter.cell
    for (west, south, east, north), _ in plan_blocks(outlines, np.inf, np.inf, True):
        if (east - west) * (north - south) <= (max_width + 2 * ground_filter.influence_radius) ** 2:
            return [(west, south, east, north)]
    return [core for core, _ in plan_blocks(outlines, np.inf, max_width, True)]


def solve_terrain_window(
    ground_filter: GroundFilter, candidates: Sequence[PointChunk], core: Bounds, store: ArrayStore, progress: Progress
) -> TerrainWindow | None:
    """Return None if there is no candidate within the filter's influence radius."""
    points, _ = gather_points(candidates, (), core, ground_filter.influence_radius)
    if not len(points):
        return None
    progress.raise_if_cancelled()
    grid = create_covering_grid(core, ground_filter.cell, PADDING_CELLS)
    if _is_scattered(points, ground_filter.cell):
        return TerrainWindow(core, grid, store.add_array(_solve_downscaled(ground_filter, points, grid)))
    points = points[ground_filter.select_candidates(points)]  # replaced, so that only one copy is in memory
    return TerrainWindow(core, grid, store.add_array(ground_filter.solve_terrain(points).extend_to(grid).layers))


def _is_scattered(points: PointCloud, cell: float) -> bool:
    """Whether most points are alone in a square of 16 cells, over an area whose rasters would take seconds."""
    squares = Grid.from_points(points, 16 * cell)
    occupied = int(np.count_nonzero(np.bincount(squares.get_cell_indices(points))))
    return squares.shape[0] * squares.shape[1] > 1024 and len(points) < 2 * occupied


def _solve_downscaled(ground_filter: GroundFilter, points: PointCloud, grid: Grid) -> np.ndarray:
    """Layers on `grid`, solved on downscaled coordinates. Fine cells add no detail between such sparse points."""
    origin = (points.origin[0] / _DOWNSCALE_FACTOR, points.origin[1] / _DOWNSCALE_FACTOR)
    terrain = compute_terrain(
        ground_filter, replace(points, xyz=points.xyz / np.float32(_DOWNSCALE_FACTOR), origin=origin)
    )
    layers, coarse = terrain.layers * _DOWNSCALE_FACTOR, terrain.grid
    for axis, start, coarse_start in ((1, grid.row, coarse.row), (2, grid.column, coarse.column)):
        positions = (np.arange(grid.shape[axis - 1]) + start + 0.5) / _DOWNSCALE_FACTOR - 0.5 - coarse_start
        indices, fractions = np.divmod(positions.clip(0, layers.shape[axis] - 1.001), 1)
        steps, indices = np.diff(layers, axis=axis), indices.astype(int)
        layers = layers.take(indices, axis) + steps.take(indices, axis) * np.float32(
            fractions[:, None] if axis == 1 else fractions
        )
    return layers


@dataclass(frozen=True)
class TiledTerrainModel:
    cell_size: float
    windows: tuple[TerrainWindow, ...] = ()

    def select_windows(self, bounds: Bounds) -> TiledTerrainModel:
        search_bounds = buffer_bounds(bounds, 2 * PADDING_CELLS * self.cell_size)
        return TiledTerrainModel(
            self.cell_size, tuple(window for window in self.windows if intersects_bounds(window.core, search_bounds))
        )

    def crop(self, bounds: Bounds) -> TerrainModel:
        """The terrain of `bounds`, with `PADDING_CELLS` cells around it. NaN where there is none."""
        grid = create_covering_grid(bounds, self.cell_size, PADDING_CELLS)
        layer_count = len(load_array(self.windows[0].layers)) if self.windows else 1
        layers = np.full((layer_count, *grid.shape), np.nan, np.float32)
        windows = self.select_windows(bounds).windows
        # Cores are copied last, so that a window's padding remains only where no other window has its core.
        for window, padding in [(window, padding) for padding in (PADDING_CELLS, 0) for window in windows]:
            target, source = get_overlap_slices(
                grid, window.grid, create_covering_grid(window.core, self.cell_size, padding)
            )
            layers[(slice(None), *target)] = load_array(window.layers)[(slice(None), *source)]
        return TerrainModel(grid, layers)
