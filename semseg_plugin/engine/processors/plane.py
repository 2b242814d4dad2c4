"""Growing a plane from a few picked points: Semantic3D's labelling aid (Hackel et al. 2017)."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...core.class_schemes import PointClass
from ...core.errors import SemsegError
from ...core.progress import Progress
from ..features.planar_regions import grow_planar_region
from ..geometry.attributes import CLASSIFICATION
from ..geometry.block import Block
from ..geometry.bounds import buffer_bounds, compute_bounds, intersects_bounds
from ..geometry.voxels import estimate_point_spacing
from ..io.feature_collection import FeatureCollection
from ..pipeline.block_processor import BlockProcessor, BlockRequirements

_MAX_SEED_POINTS = 30


def create_plane_processor(
    seed_points: FeatureCollection, label: PointClass, tolerance: float, max_distance: float
) -> BlockProcessor:
    if len(seed_points.features) > _MAX_SEED_POINTS:
        raise SemsegError("Pick at most {limit} points for one plane.", limit=_MAX_SEED_POINTS)
    # With this margin, every block that intersects the plane contains all of it, and finds the same plane.
    requirements = BlockRequirements(margin=2 * max_distance, feature_collection=seed_points)
    return BlockProcessor(
        _PlaneLabeller(label.code, tolerance, max_distance), requirements, (label,), relative_cost=0.3
    )


@dataclass(frozen=True)
class _PlaneLabeller:
    code: int
    tolerance: float
    max_distance: float

    def __call__(self, block: Block, progress: Progress) -> dict[str, np.ndarray]:
        points, classes = block.points, block.core_points.classification.copy()
        seed_points = np.array([feature.geometry.coords[0] for feature in block.vector_features]) - points.origin
        centre = np.median(seed_points, axis=0)
        if intersects_bounds(
            compute_bounds(*points.xyz[: block.core_count, :2].T), buffer_bounds((*centre, *centre), self.max_distance)
        ):
            neighbour_indices = np.flatnonzero(np.hypot(*(points.xyz[:, :2] - centre).T) <= self.max_distance)
            if len(neighbour_indices):
                max_gap = max(2.5 * estimate_point_spacing(points[neighbour_indices]), self.max_distance / 2000)
                shift = np.append(centre, 0)
                plane_indices = neighbour_indices[
                    grow_planar_region(
                        points.xyz[neighbour_indices] - shift, seed_points - centre, self.tolerance, max_gap
                    )
                ]
                classes[plane_indices[plane_indices < block.core_count]] = self.code
        return {CLASSIFICATION: classes}
