"""Objects: the connected components of voxels above the ground, and their dimensions."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ..geometry.kd_tree import KdTree
from ..geometry.point_cloud import PointCloud
from ..geometry.voxels import VoxelGrid

MAX_OBJECT_WIDTH = 12.0
"""Metres along x or y. A wider component may extend beyond a block's margin, so it is not measured."""
OBJECT_FEATURES = ("length", "width", "max_height", "min_height", "mean_height", "log_voxel_count")
_LARGE_OBJECT_FEATURES = (12, 12, 30, 0, 15, 9)
_LOW_LAYER_HEIGHT = 3.0  # metres; separates a vehicle or a fence from the crown above it
_NEIGHBOUR_COUNT = 10


@dataclass(frozen=True)
class ObjectLayer:
    """The (n,) int32 component of each voxel, and by component: whether it is small, and its `OBJECT_FEATURES`."""

    labels: np.ndarray
    is_small: np.ndarray
    features: np.ndarray

    def average_small_objects(self, values: np.ndarray) -> np.ndarray:
        """Replace the (n, channels) float32 `values` of each small object by their mean."""
        counts, count = np.bincount(self.labels), len(self.labels)
        weights = (1 / counts).astype(np.float32)[self.labels]
        means = sparse.csr_array((weights, (self.labels, np.arange(count))), (len(counts), count)) @ values
        return np.where(self.is_small[self.labels, None], means[self.labels], values)


def segment_objects(centres: PointCloud, heights: np.ndarray, voxel_size: float) -> tuple[ObjectLayer, ObjectLayer]:
    """Return the components of all `centres`, and of those below 3 m. (n,) `heights` are metres above ground."""
    cubes = VoxelGrid.from_points(centres.xyz, centres.origin, voxel_size)
    xyz, cube_heights = cubes.centroids, cubes.compute_means(heights[:, None])[:, 0]
    tree = KdTree.build(xyz)
    neighbours = tree.query_nearest(tree, _NEIGHBOUR_COUNT, 4 * voxel_size)
    sources, ranks = np.nonzero(neighbours >= 0)
    targets = neighbours[sources, ranks]
    lengths, is_low = np.linalg.norm(xyz[sources] - xyz[targets], axis=1), cube_heights < _LOW_LAYER_HEIGHT

    def create_layer(is_edge: np.ndarray) -> ObjectLayer:
        edges = (np.ones(np.count_nonzero(is_edge), bool), (sources[is_edge], targets[is_edge]))
        _, labels = sparse.csgraph.connected_components(sparse.csr_array(edges, (len(xyz),) * 2), directed=False)
        return ObjectLayer(labels[cubes.voxel_indices], *_measure_components(xyz, cube_heights, labels))

    return (
        create_layer(lengths < max(2 * voxel_size, 0.6)),
        create_layer((lengths < max(1.5 * voxel_size, 0.5)) & is_low[sources] & is_low[targets]),
    )


def _measure_components(xyz: np.ndarray, heights: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    counts, order = np.bincount(labels), np.argsort(labels)
    columns, starts = np.column_stack([xyz[:, :2], heights])[order], counts.cumsum() - counts
    minima, maxima = np.minimum.reduceat(columns, starts), np.maximum.reduceat(columns, starts)

    def compute_means(values: np.ndarray) -> np.ndarray:
        return np.bincount(labels, values) / counts

    x, y = (xyz[:, axis] - compute_means(xyz[:, axis])[labels] for axis in (0, 1))
    xx, yy, xy = map(compute_means, (x * x, y * y, x * y))
    # The sides of the uniform rectangle that has the same covariance.
    half_trace, deviation = (xx + yy) / 2, np.hypot((xx - yy) / 2, xy)
    length, width = np.sqrt(12 * np.maximum([half_trace + deviation, half_trace - deviation], 0))
    features = np.column_stack([length, width, maxima[:, 2], minima[:, 2], compute_means(heights), np.log(counts)])
    is_small = (maxima - minima)[:, :2].max(axis=1) <= MAX_OBJECT_WIDTH
    features[~is_small] = _LARGE_OBJECT_FEATURES
    return is_small, features.astype(np.float32)
