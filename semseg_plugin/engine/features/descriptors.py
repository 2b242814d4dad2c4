"""The inputs of an added class: a base model's probabilities, local shape, radiometry and object dimensions.

Five examples cannot tell informative features from noisy ones, so there are few, and each is averaged over a
neighbourhood or an object. Model files depend on them: a change needs a new `DESCRIPTOR_VERSION`.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ...core.progress import Progress
from ..geometry.block import Block
from ..geometry.point_cloud import PointCloud
from ..geometry.voxels import VoxelGrid
from .names import COVARIANCE_FEATURES
from .pyramid import FeatureConfig, FeaturePyramid
from .returns import compute_radiometry_features
from .shape import ShapeFeatureExtractor
from .voxel_objects import OBJECT_FEATURES, ObjectLayer, segment_objects

DESCRIPTOR_VERSION = 1
DESCRIPTOR_MARGIN = 16.0  # metres
RADIOMETRY_COLUMNS = {"intensity": slice(0, 1), "colour": slice(1, 5)}
"""The first columns of the features. They are NaN where the block lacks the attribute."""
_RADIOMETRY_COUNT = 5
_SHAPE_NAMES = (
    *("eigenvalue_sum", "planarity", "linearity", "surface_variation", "verticality"),
    *("height_range", "above_lowest", "below_highest", "not_last_return", "not_first_return", "height_above_mean"),
)
_FINE_SCALES = (0.125, 0.4)  # in voxels
_FINE_FEATURE_COUNT = 6
_HEIGHT_LIMITS = np.array([0.5, 1, 2, 4, 8], np.float32)
_MIN_RAISED_HEIGHT, _MAX_GROUND_HEIGHT = 0.15, 0.5
_SMOOTHING_STEPS = {False: 1, True: 3}  # by `is_whole_object`; a part of a surface has sharp borders


def get_feature_count(base_class_count: int) -> int:
    shape_count = 2 * len(_SHAPE_NAMES) + len(_FINE_SCALES) * _FINE_FEATURE_COUNT
    return _RADIOMETRY_COUNT + shape_count + base_class_count + len(_HEIGHT_LIMITS) + 1 + 2 * len(OBJECT_FEATURES)


@dataclass(frozen=True)
class VoxelLevel:
    """The voxels of a block that lie on the ground, or those above it.

    Attributes:
        indices: (n,) indices among the block's voxels.
        heights: (n,) float32 metres above ground.
        local_features: (n, channels) float16, before averaging.
        averaging: (n, n), whose rows average each voxel's neighbours.
        layers: The components of all voxels, and of the low ones. The ground has none.
    """

    indices: np.ndarray
    centres: PointCloud
    heights: np.ndarray
    local_features: np.ndarray
    averaging: sparse.csr_array
    layers: tuple[ObjectLayer, ...]

    def compute_features(self, is_whole_object: bool) -> np.ndarray:
        """Return (n, features) float32. Without `is_whole_object`, they are not averaged over objects."""
        local = self._average(self.local_features.astype(np.float32), is_whole_object, self.layers[1:])
        dimensions = [layer.features[layer.labels] for layer in self.layers]
        objects = np.hstack(dimensions) if dimensions else np.zeros((len(local), 2 * len(OBJECT_FEATURES)), np.float32)
        heights = self.heights[:, None]
        return np.hstack([local, (heights / _HEIGHT_LIMITS).clip(0, 1), _compress(heights), _compress(objects)])

    def smooth_scores(self, scores: np.ndarray, is_whole_object: bool) -> np.ndarray:
        return self._average(scores[:, None], is_whole_object, self.layers[::-1])[:, 0]

    def _average(self, values: np.ndarray, is_whole_object: bool, layers: tuple[ObjectLayer, ...]) -> np.ndarray:
        for _ in range(_SMOOTHING_STEPS[is_whole_object]):
            values = self.averaging @ values
        for layer in layers if is_whole_object else ():
            values = layer.average_small_objects(values)
        return values


class BlockDescriptors:
    """The voxels of `block`, including its margin.

    `probabilities` is (units, classes) float32, (points,) `unit_indices` gives each point's unit, and (classes,) bool
    `is_terrain_class` marks ground and water.
    """

    def __init__(
        self,
        block: Block,
        voxel_size: float,
        probabilities: np.ndarray,
        unit_indices: np.ndarray,
        is_terrain_class: np.ndarray,
        progress: Progress,
    ) -> None:
        self._points, self._voxel_size = block.points, voxel_size
        self._pyramid = FeaturePyramid(FeatureConfig(voxel_size, 2), block, progress)
        self.voxels, heights = self._pyramid.voxels, self._pyramid.heights
        self._probabilities = self.voxels.compute_means(probabilities.take(unit_indices, axis=0))
        self._probabilities /= np.maximum(self._probabilities.sum(axis=1, keepdims=True), np.float32(1e-30))
        is_terrain = (self._probabilities[:, is_terrain_class].sum(axis=1) > 0.5) & (heights < _MAX_GROUND_HEIGHT)
        self._is_ground = is_terrain | (heights < _MIN_RAISED_HEIGHT)
        self.base_classes = self._probabilities.argmax(axis=1).astype(np.uint8)

    def get_level_indices(self, is_ground: bool) -> np.ndarray:
        return np.flatnonzero(self._is_ground == is_ground)

    def describe_level(self, is_ground: bool) -> VoxelLevel | None:
        """Return the voxels on the ground, or those above it. None if there are none."""
        indices, pyramid = self.get_level_indices(is_ground), self._pyramid
        if not len(indices):
            return None
        centres = PointCloud.from_xyz(self.voxels.centroids[indices], self._points.origin)
        names, heights = pyramid.config.names, pyramid.heights[indices]
        columns = [names.index(f"{name} {size:g} m") for size in pyramid.config.voxel_sizes for name in _SHAPE_NAMES]
        log_probabilities = np.log(self._probabilities[indices] + np.float32(1e-6))
        features = [
            self._compute_radiometry()[indices],
            _compress(pyramid.build_matrix(indices)[:, columns]),
            *(self._compute_fine_shape(is_ground, scale * self._voxel_size)[indices] for scale in _FINE_SCALES),
            log_probabilities,
        ]
        layers = () if is_ground else segment_objects(centres, heights, self._voxel_size)
        averaging = _create_averaging_matrix(pyramid.neighbours, indices)
        return VoxelLevel(indices, centres, heights, np.hstack(features, dtype=np.float16), averaging, layers)

    def _compute_radiometry(self) -> np.ndarray:
        features = np.full((len(self.voxels), _RADIOMETRY_COUNT), np.nan, np.float32)
        for name, columns in RADIOMETRY_COLUMNS.items():
            values = getattr(self._points, name)
            if values is not None and values.any():
                features[:, columns] = compute_radiometry_features(self._points, self.voxels, (name,))
        return features

    def _compute_fine_shape(self, is_ground: bool, size: float) -> np.ndarray:
        """Return (voxels, 6) means of the shape of the level's points, thinned to `size` metres."""
        is_selected = self._is_ground[self.voxels.voxel_indices] == is_ground
        cubes = VoxelGrid.from_points(self._points.xyz[is_selected], self._points.origin, size)
        extractor = ShapeFeatureExtractor(cubes.centroids, 12, 4 * self._voxel_size, 1.0)
        shape, _ = extractor.compute_features(columns=len(COVARIANCE_FEATURES))
        variance, planarity, linearity, curvature, verticality = shape[:, [0, 4, 5, 6, 8]].T
        scales = np.log(np.array([variance, variance * curvature]) + np.float32(1e-4))
        features = np.column_stack([*scales, planarity, linearity, verticality, np.sqrt(curvature)])
        point_features = np.full((len(is_selected), features.shape[1]), np.nan, np.float32)
        point_features[is_selected] = features.take(cubes.voxel_indices, axis=0)
        return self.voxels.compute_means(point_features)


def _create_averaging_matrix(neighbours: np.ndarray, indices: np.ndarray) -> sparse.csr_array:
    """Restrict the (voxels, k) `neighbours`, in which -1 is missing, to the voxels `indices`."""
    rows_by_voxel = np.full(len(neighbours) + 1, -1, np.int32)
    rows_by_voxel[indices] = np.arange(len(indices))
    columns = rows_by_voxel[neighbours[indices]]
    counts = (columns >= 0).sum(axis=1)
    weights = (1 / np.maximum(counts, 1)).astype(np.float32).repeat(counts)
    return sparse.csr_array((weights, columns[columns >= 0], np.append(0, counts.cumsum())), (len(indices),) * 2)


def _compress(values: np.ndarray) -> np.ndarray:
    return np.sign(values) * np.log1p(np.abs(values))
