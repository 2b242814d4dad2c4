"""The elevation of a TIN of the ground points at surveyed checkpoints."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np

from ...geometry.grid import Grid
from ...geometry.point_cloud import PointCloud
from ...pipeline.footprint import dilate_mask

SEARCH_RADIUS = 10.0
"""Metres around a checkpoint within which ground points must enclose it."""
_POINTS_PER_OCTANT = 6


def sample_checkpoint_neighbours(points: PointCloud, is_ground: np.ndarray, xy: np.ndarray) -> dict[int, np.ndarray]:
    """Return by checkpoint index the (k, 3) float64 nearest ground points, with x and y relative to the checkpoint.

    `is_ground` is (256,) bool by class, and `xy` the (checkpoints, 2) float64 map positions in metres.
    """
    from scipy.spatial import KDTree

    grid = Grid.from_points(points, SEARCH_RADIUS)
    cells = (xy // SEARCH_RADIUS)[:, ::-1].astype(np.int64) - (grid.row, grid.column)
    indices = np.flatnonzero(((cells >= 0) & (cells < grid.shape)).all(axis=1))
    if not len(indices):
        return {}
    has_checkpoint = np.zeros(grid.shape, bool)
    has_checkpoint[tuple(cells[indices].T)] = True
    is_candidate = dilate_mask(has_checkpoint, 1).take(grid.get_cell_indices(points))
    xyz = points.xyz[is_candidate & is_ground.take(points.classification)].astype(np.float64)
    tree, neighbours = KDTree(xyz[:, :2], balanced_tree=False), {}
    for index in indices.tolist():
        position = xy[index] - points.origin
        neighbours[index] = _select_by_octant(xyz[tree.query_ball_point(position, SEARCH_RADIUS)] - (*position, 0))
    return neighbours


def interpolate_checkpoints(samples: Sequence[Mapping[int, np.ndarray]], count: int) -> np.ndarray:
    """Return the (count,) float64 ground elevation in metres at each checkpoint, or NaN outside the TIN."""
    from scipy.spatial import Delaunay, QhullError

    parts: dict[int, list[np.ndarray]] = {}
    for sample in samples:
        for index, xyz in sample.items():
            parts.setdefault(index, []).append(xyz)
    elevations = np.full(count, np.nan)
    for index, entries in parts.items():
        if len(xyz := _select_by_octant(np.concatenate(entries))) < 3:
            continue
        try:
            mesh = Delaunay(xyz[:, :2])
        except QhullError:  # collinear points
            continue
        if (triangle := mesh.find_simplex(np.zeros(2))) >= 0:
            weights = mesh.transform[triangle, :2] @ -mesh.transform[triangle, 2]
            elevations[index] = xyz[mesh.simplices[triangle], 2] @ (*weights, 1 - weights.sum())
    return elevations


def _select_by_octant(xyz: np.ndarray) -> np.ndarray:
    """Keep the nearest points in each direction, so that they enclose the origin even on widely spaced scan lines."""
    x, y, z = xyz.T
    octants = 4 * (x > 0) + 2 * (y > 0) + (np.abs(x) > np.abs(y))
    order = np.lexsort((z, x, x * x + y * y, octants))
    ranks = np.arange(len(order)) - np.searchsorted(octants[order], octants[order])
    return xyz[order[ranks < _POINTS_PER_OCTANT]]
