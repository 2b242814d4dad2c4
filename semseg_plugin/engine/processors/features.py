"""Selected features at selected scales, as per-point attributes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...core.errors import SemsegError
from ...core.progress import Progress
from ..features.names import COVARIANCE_FEATURES, MOMENT_FEATURES, SHAPE_FEATURES
from ..features.shape import ShapeFeatureExtractor
from ..geometry.attributes import PointAttribute
from ..geometry.block import Block
from ..geometry.voxels import VoxelGrid
from ..pipeline.block_processor import BlockProcessor, BlockRequirements

_MIN_SEARCH_RADIUS = 16.0


def create_feature_processor(
    features: Sequence[str], voxel_sizes: Sequence[float], neighbour_count: int, radius: float
) -> BlockProcessor:
    """A voxel size of 0 uses the points themselves and a cylinder of `radius`; otherwise the radius is two voxels."""
    if any(0 < voxel_size < 0.01 for voxel_size in voxel_sizes):
        raise SemsegError("Each scale must be 0, or at least 0.01 m.")
    voxel_sizes = sorted({round(voxel_size, 3) for voxel_size in voxel_sizes})
    extractor = _FeatureExtractor(tuple(features), tuple(voxel_sizes), neighbour_count, radius)
    attributes = tuple(
        PointAttribute(_format_attribute_name(name, voxel_size), SHAPE_FEATURES[name])
        for voxel_size in voxel_sizes
        for name in features
    )
    margin = max(radius, *(_get_search_radius(voxel_size) + voxel_size for voxel_size in voxel_sizes))
    requirements = BlockRequirements(
        margin=margin, snaps_coordinates=False, max_block_points=30_000_000 // max(neighbour_count, len(attributes), 10)
    )
    return BlockProcessor(extractor, requirements, attributes=attributes, relative_cost=len(voxel_sizes))


def _format_attribute_name(feature: str, voxel_size: float) -> str:
    return f"{feature}_{voxel_size * 100:g}cm".replace(".", "_") if voxel_size else feature


def _get_search_radius(voxel_size: float) -> float:
    return max(_MIN_SEARCH_RADIUS, 4 * voxel_size)


@dataclass(frozen=True)
class _FeatureExtractor:
    features: tuple[str, ...]
    voxel_sizes: tuple[float, ...]
    neighbour_count: int
    radius: float

    def __call__(self, block: Block, progress: Progress) -> dict[str, np.ndarray]:
        points, values = block.points, {}
        column_count = next(
            len(group)
            for group in (COVARIANCE_FEATURES, COVARIANCE_FEATURES | MOMENT_FEATURES, SHAPE_FEATURES)
            if set(self.features) <= set(group)
        )
        for voxel_size, _ in progress.iterate_items(self.voxel_sizes):
            xyz = VoxelGrid.from_points(points.xyz, points.origin, voxel_size).centroids if voxel_size else points.xyz
            shape_extractor = ShapeFeatureExtractor(
                xyz, self.neighbour_count, _get_search_radius(voxel_size), 2 * voxel_size or self.radius
            )
            features, _ = shape_extractor.compute_features(
                points.xyz[: block.core_count] if voxel_size else None, column_count
            )
            for name in self.features:
                values[_format_attribute_name(name, voxel_size)] = features[
                    : block.core_count, list(SHAPE_FEATURES).index(name)
                ].copy()
        return values
