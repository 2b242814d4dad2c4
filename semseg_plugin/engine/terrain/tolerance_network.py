"""The last stage of every version of the automatic filter: how far from its ground surface a point is still ground."""

from __future__ import annotations

import numpy as np

from ..geometry.grid import Grid
from ..geometry.parallel import compute_in_slices
from ..geometry.point_cloud import PointCloud
from ..geometry.terrain_model import TerrainModel
from .cell_features import CELL_SIZE, CellCandidates, decode_heights
from .ground_surface import GroundSurface, compute_surface_distance
from .interpolation import fill_holes
from .unet import UNetWeights, predict_cells

OUTPUT_SCALE = 32
"""Quantisation levels of the cell features per unit of the tolerance network's output."""
ELEVATION_LAYER, SURFACE_LAYER, UPPER_TOLERANCE_LAYER, LOWER_TOLERANCE_LAYER = range(4)


def predict_terrain_layers(
    weights: UNetWeights, surface: GroundSurface, surface_features: np.ndarray, candidates: CellCandidates
) -> list[np.ndarray]:
    """Return the four layers above, each (rows, columns) float32 metres on the grid of `candidates`."""
    grid, mask = candidates.grid, candidates.mask
    levels = predict_cells(weights, mask, surface_features)[1:4].ravel()
    outputs = compute_in_slices(lambda rows: decode_heights(levels[rows] * OUTPUT_SCALE), len(levels)).reshape(3, -1)
    # The offset from the lowest to the mean ground elevation is defined only in ground cells.
    offsets = outputs[2].take(candidates.mask_positions).clip(-0.3, 0.3)
    offsets[surface.logits.take(candidates.cells) <= 0] = np.nan
    mean_offset = fill_holes(candidates.rasterise_values(offsets), grid.row, grid.column)
    return [surface.elevation + mean_offset, surface.elevation, *mask.rasterise_values(outputs[:2])]


def crop_to_points(layers: list[np.ndarray], padded_grid: Grid, points: PointCloud) -> TerrainModel:
    """Return the part of `layers`, which lie on `padded_grid`, that covers `points`."""
    grid = Grid.from_points(points, CELL_SIZE)
    row, column = grid.row - padded_grid.row, grid.column - padded_grid.column
    return TerrainModel(grid, np.stack([layer[row:, column:][: grid.shape[0], : grid.shape[1]] for layer in layers]))


def is_within_tolerances(points: PointCloud, terrain: TerrainModel) -> np.ndarray:
    """Return (n,) bool: whether each point lies between its cell's tolerances around the ground surface."""
    layers, cells = terrain.layers, terrain.grid.get_cell_indices(points)
    heights = compute_surface_distance(terrain.grid, layers[SURFACE_LAYER], points)
    upper, lower = layers[UPPER_TOLERANCE_LAYER].ravel(), layers[LOWER_TOLERANCE_LAYER].ravel()
    return compute_in_slices(
        lambda rows: (heights[rows] < upper.take(cells[rows])) & (-heights[rows] < lower.take(cells[rows])), len(points)
    )
