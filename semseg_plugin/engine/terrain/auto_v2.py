"""Versions 1 and 2 of the automatic ground filter, for the saved models that were trained on their terrain."""

from __future__ import annotations

import json
from dataclasses import dataclass

import numpy as np

from ..geometry.point_cloud import PointCloud
from ..geometry.terrain_model import TerrainModel
from .cell_ensemble import GroundCellEnsemble, SegmentRejection
from .cell_features import CELL_SIZE, CellCandidates, compute_cell_features, find_candidate_indices
from .ground_surface import GroundSurface
from .tolerance_network import crop_to_points, is_within_tolerances, predict_terrain_layers
from .weights import load_networks


@dataclass(frozen=True)
class AutoGroundFilterV2:
    """An ensemble of two networks classifies each cell's lowest point. The terrain has `tolerance_network`'s layers."""

    cell = CELL_SIZE
    influence_radius = 320.0
    model = "ground-2.safetensors"

    def select_candidates(self, points: PointCloud) -> np.ndarray:
        lowest, central, highest = find_candidate_indices(points)
        return np.concatenate([lowest, central[central != lowest], highest[(highest != lowest) & (highest != central)]])

    def solve_terrain(self, points: PointCloud) -> TerrainModel:
        networks, metadata = load_networks(self.model)
        segment_rejection = SegmentRejection(**json.loads(metadata.get("veto", "{}")))
        ensemble = GroundCellEnsemble(networks["first"], networks["second"], segment_rejection)
        candidates = CellCandidates.from_points(points)
        features = compute_cell_features(candidates)
        surface = GroundSurface.from_candidates(candidates, ensemble.predict_logits(candidates, features))
        features = surface.compute_surface_features(candidates, features)
        layers = predict_terrain_layers(networks["judge"], surface, features, candidates)
        return crop_to_points(layers, candidates.grid, points)

    def is_ground(self, points: PointCloud, terrain: TerrainModel) -> np.ndarray:
        return is_within_tolerances(points, terrain)


@dataclass(frozen=True)
class AutoGroundFilterV1(AutoGroundFilterV2):
    model = "ground-1.safetensors"
