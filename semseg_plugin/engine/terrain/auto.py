"""The automatic ground filter.

One U-Net classifies the lowest point of each cell as ground or not, and marks water and bridge decks. A surface is
interpolated through the accepted points. A second U-Net predicts each cell's height tolerances around that surface.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..geometry.parallel import map_in_threads
from ..geometry.point_cloud import PointCloud
from ..geometry.terrain_model import TerrainModel
from .cell_ensemble import SegmentRejection
from .cell_features import (
    CELL_SIZE,
    CellCandidates,
    compute_cell_features,
    encode_feature_groups,
    find_candidate_indices,
    is_same_position,
)
from .ground_surface import GroundSurface
from .interpolation import fill_holes
from .low_outliers import find_low_outliers, select_low_quantile
from .morphology import dilate_raster, erode_raster
from .smrf import PIT_SLOPE, MorphologicalFilter, detect_objects
from .tolerance_network import (
    ELEVATION_LAYER,
    LOWER_TOLERANCE_LAYER,
    UPPER_TOLERANCE_LAYER,
    crop_to_points,
    is_within_tolerances,
    predict_terrain_layers,
)
from .unet import predict_cells
from .water_banks import find_level_water, find_plausible_water
from .weights import load_networks

GROUND_OUTPUT, WATER_OUTPUT, DECK_OUTPUT = range(3)
WATER_LAYER, DECK_LAYER, LAYER_COUNT = range(4, 7)
SEGMENT_REJECTION = SegmentRejection(strength=2)
MAX_GROUND_HEIGHT = 0.9
"""Metres from the terrain beyond which no point is ground, except on a cliff face."""
_MAX_LOGIT = 6.0
_MIN_TOLERANCE = 0.04  # metres; a very small cloud is unlike any training scene, and can get negative tolerances
_SPARSE_GROUND_BIAS = 1.0
"""Log odds added to a cell's only point. In sparse data, losing a terrace costs more than keeping a shed."""
_MAX_GROUND_DEPTH = 0.3  # metres below a level surface
_MIN_CLIFF_HEIGHT = 2.5  # metres of relief within 3 x 3 cells


@dataclass(frozen=True)
class AutoGroundFilter:
    """A ground filter without parameters.

    Its terrain has the four layers of `tolerance_network`, then the log odds of water and of a bridge deck.
    """

    cell = CELL_SIZE
    influence_radius = 320.0
    model = "ground-3.safetensors"

    def select_candidates(self, points: PointCloud) -> np.ndarray:
        is_selected = np.zeros(len(points), bool)
        selectors: list[Callable[[PointCloud], ArrayLike]] = [find_candidate_indices, select_low_quantile]
        for indices in map_in_threads(lambda select: select(points), selectors):
            is_selected[np.ravel(indices)] = True
        return np.flatnonzero(is_selected)

    def solve_terrain(self, points: PointCloud) -> TerrainModel:
        networks, _ = load_networks(self.model)
        candidates, low_quantile = create_cell_candidates(points)
        features = compute_network_input(candidates, low_quantile)
        del low_quantile
        logits = predict_cells(networks["cells"], candidates.mask, features)
        is_only_point = is_same_position(candidates.lowest, candidates.highest)
        ground_logits = logits[GROUND_OUTPUT] + _SPARSE_GROUND_BIAS * np.nan_to_num(
            candidates.spread_values(is_only_point)
        )
        surface = GroundSurface.from_candidates(candidates, SEGMENT_REJECTION.adjust_logits(candidates, ground_logits))
        features = surface.compute_surface_features(candidates, features)
        layers = predict_terrain_layers(networks["tolerances"], surface, features, candidates)
        relief = dilate_raster(surface.elevation, 1) - erode_raster(surface.elevation, 1)
        max_tolerance = np.where(relief > _MIN_CLIFF_HEIGHT, relief, np.float32(MAX_GROUND_HEIGHT))
        layers[UPPER_TOLERANCE_LAYER] = np.clip(layers[UPPER_TOLERANCE_LAYER], _MIN_TOLERANCE, max_tolerance)
        # The surface follows each cell's lowest ground, so only its relief can leave ground far below it.
        layers[LOWER_TOLERANCE_LAYER] = np.clip(
            layers[LOWER_TOLERANCE_LAYER], _MIN_TOLERANCE, _MAX_GROUND_DEPTH + relief / 2
        )
        logits = logits[[WATER_OUTPUT, DECK_OUTPUT]].clip(-_MAX_LOGIT, _MAX_LOGIT)
        water, deck = candidates.mask.rasterise_values(logits)
        (has_data,) = candidates.mask.rasterise_values(np.ones((1, len(candidates.mask)), bool))
        water[~find_plausible_water(layers[ELEVATION_LAYER], has_data, water > 0)] = -2 * _MAX_LOGIT
        water[find_level_water(layers[ELEVATION_LAYER], has_data)] = 2 * _MAX_LOGIT
        return crop_to_points([*layers, water, deck], candidates.grid, points)

    def is_ground(self, points: PointCloud, terrain: TerrainModel) -> np.ndarray:
        return is_within_tolerances(points, terrain)


def create_cell_candidates(points: PointCloud) -> tuple[CellCandidates, PointCloud]:
    """Return the candidates, with each low outlier replaced by its cell's low quantile, and those quantile points."""
    steps: list[Callable[[], Any]] = [
        partial(CellCandidates.from_points, points),
        lambda: points[select_low_quantile(points)],
    ]
    candidates, low_quantile = map_in_threads(lambda step: step(), steps)
    is_outlier = find_low_outliers(candidates.grid, candidates.cells, candidates.lowest, low_quantile)
    for name in ("xyz", "return_number", "return_count", "classification"):
        getattr(candidates.lowest, name)[is_outlier] = getattr(low_quantile, name)[is_outlier]
    return candidates, low_quantile


def compute_network_input(candidates: CellCandidates, low_quantile: PointCloud) -> np.ndarray:
    """Return (56, m) int8 for `candidates.mask`: the cell features, the height above SMRF, and wider relief."""
    grid, z, raster = candidates.grid, candidates.lowest.xyz[:, 2], candidates.surface
    surface = candidates.mask.sample_raster(raster)

    def compute_height_above_smrf() -> list[np.ndarray]:
        filled, smrf = fill_holes(candidates.rasterise_values(z), grid.row, grid.column), MorphologicalFilter()
        region = candidates.create_region(3 * int(smrf.window))
        is_rejected = detect_objects(filled, int(smrf.window), smrf.slope, region).take(candidates.cells)
        is_rejected |= detect_objects(-filled, 1, PIT_SLOPE, region).take(candidates.cells)
        terrain = fill_holes(candidates.rasterise_values(np.where(is_rejected, np.nan, z)), grid.row, grid.column)
        return [surface - candidates.mask.sample_raster(terrain)]

    groups = [
        compute_height_above_smrf,
        lambda: [candidates.spread_values(low_quantile.xyz[:, 2] - z)],
        lambda: [surface - candidates.sample_minima(raster, 12)],
        lambda: [candidates.sample_maxima(raster, 12) - surface],
        lambda: [surface - candidates.sample_minima(dilate_raster(raster, 1, candidates.create_region(1)), 48)],
    ]
    parts = [partial(compute_cell_features, candidates), partial(encode_feature_groups, groups)]
    return np.concatenate(map_in_threads(lambda compute_part: compute_part(), parts))
