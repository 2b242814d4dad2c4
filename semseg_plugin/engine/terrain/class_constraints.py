"""What the automatic terrain allows: it bounds where ground and water can be, and a model chooses within that."""

from __future__ import annotations

import numpy as np

from ..geometry.parallel import kernel, run_in_slices
from ..geometry.point_cloud import PointCloud
from ..geometry.terrain_model import TerrainModel
from .auto import DECK_LAYER, MAX_GROUND_HEIGHT, WATER_LAYER
from .tolerance_network import is_within_tolerances

UNCONSTRAINED, GROUND, WATER, DECK = range(4)
"""The roles of a model's classes."""
ROLES_BY_ASPRS_CODE = {2: GROUND, 9: WATER, 17: DECK}
_MAX_LOGIT = 12.0  # the layers are extrapolated beyond the points, without a bound
_MAX_DEPTH = 0.4  # metres below the terrain, for a point that the filter rejects


def constrain_to_terrain(
    probabilities: np.ndarray,
    unit_indices: np.ndarray,
    roles: np.ndarray,
    points: PointCloud,
    terrain: TerrainModel,
    heights: np.ndarray,
    terrain_weight: float,
    adjusted: np.ndarray,
) -> np.ndarray:
    """Return the (n,) uint8 index of each point's most probable class, among those that `terrain` allows.

    Args:
        probabilities: (units, classes) float32, of which (n,) `unit_indices` give each point's row.
        roles: (classes,) uint8.
        heights: (n,) float32 metres above `terrain`.
        terrain_weight: How much of the terrain's own log odds of ground, water and deck is added to the model's.
        adjusted: (n, classes) float32, which receives the unnormalised result; or (0, classes) if that is not needed.
    """
    logits = terrain.layers[[WATER_LAYER, DECK_LAYER]].reshape(2, -1).T.clip(-_MAX_LOGIT, _MAX_LOGIT)
    cell_factors = np.ascontiguousarray(np.exp(terrain_weight * np.nan_to_num(logits)))
    winners, cells = np.empty(len(points), np.uint8), terrain.grid.get_cell_indices(points)
    per_point = unit_indices, heights, is_within_tolerances(points, terrain), cells
    model = np.ascontiguousarray(probabilities), roles, np.exp(terrain_weight), cell_factors
    run_in_slices(_select_classes, len(points), *per_point, *model, MAX_GROUND_HEIGHT, winners, adjusted)
    return winners


def compute_terrain_logits(points: PointCloud, terrain: TerrainModel, terrain_weight: float) -> np.ndarray:
    """Return (n, 4) float32: what `constrain_to_terrain` adds to the log probability of a class of each role."""
    factors, roles = np.empty((len(points), 4), np.float32), np.arange(4, dtype=np.uint8)
    model = np.ones((1, 4), np.float32), np.zeros(len(points), np.int64), roles
    constrain_to_terrain(*model, points, terrain, terrain.compute_heights(points), terrain_weight, factors)
    return np.log(factors + np.float32(1e-13))


@kernel
def _select_classes(
    start: int,
    stop: int,
    unit_indices: np.ndarray,
    heights: np.ndarray,
    is_filter_ground: np.ndarray,
    cells: np.ndarray,
    probabilities: np.ndarray,
    roles: np.ndarray,
    ground_factor: float,
    cell_factors: np.ndarray,
    max_height: float,
    winners: np.ndarray,
    adjusted: np.ndarray,
) -> None:
    factors = np.ones(4, np.float32)
    for index in range(start, stop):
        if is_filter_ground[index]:
            factors[GROUND] = ground_factor
        else:
            factors[GROUND] = 0.0 if heights[index] > max_height or heights[index] < -_MAX_DEPTH else 1 / ground_factor
        factors[WATER] = factors[GROUND] * cell_factors[cells[index], 0]
        factors[DECK] = cell_factors[cells[index], 1]
        unit, max_score, winner = unit_indices[index], np.float32(-1), 0
        for column in range(len(roles)):
            # The small constant keeps an allowed class ahead of a forbidden one where the model gave it nothing.
            score = (probabilities[unit, column] + np.float32(1e-12)) * factors[roles[column]]
            if len(adjusted):
                adjusted[index, column] = score
            if score > max_score:
                max_score, winner = score, column
        winners[index] = winner
