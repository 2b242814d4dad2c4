"""A block of points with its margin and terrain."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .point_cloud import PointCloud
from .polygons import VectorFeature
from .terrain_model import TerrainModel


@dataclass(frozen=True)
class Block:
    """The points to label (the first `core_count` of `points`), followed by a margin of their neighbours.

    `has_existing_ground` is (core,) bool: where the input's ground classification is final. None means nowhere.
    """

    points: PointCloud
    core_count: int
    terrain: TerrainModel
    vector_features: tuple[VectorFeature, ...] = ()
    has_existing_ground: np.ndarray | None = None

    @property
    def core_points(self) -> PointCloud:
        return self.points[: self.core_count]
