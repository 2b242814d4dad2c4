"""Pairing the points of two clouds by position, whatever their order."""

from __future__ import annotations

import numpy as np

from ..geometry.grouping import group_keys, sort_by_group
from ..geometry.kd_tree import KdTree
from ..geometry.parallel import kernel
from ..geometry.point_cloud import PointCloud
from ..geometry.voxels import compute_voxel_keys

_QUANTISATION_STEP = 0.005


def match_identical_points(first: PointCloud, second: PointCloud) -> np.ndarray:
    """Return for each of `first` the (n,) int64 index of a distinct coincident point of `second`, or -1.

    Both point clouds must have the same origin.
    """
    if np.array_equal(first.xyz, second.xyz):
        return np.arange(len(first))
    half_cell = _QUANTISATION_STEP / 2  # quantised points lie on cell edges, so shift them to the centres
    keys = [
        compute_voxel_keys(points.xyz, (half_cell, half_cell), _QUANTISATION_STEP, _QUANTISATION_STEP)
        for points in (first, second)
    ]
    group_indices, unique_keys = group_keys(np.concatenate(keys))
    # Coincident points are paired in class order, since the file order may differ.
    class_orders = [sort_by_group(points.classification.astype(np.int32), 256)[0] for points in (first, second)]
    order, starts = sort_by_group(group_indices[len(first) :][class_orders[1]], len(unique_keys))
    return _assign_matches(class_orders[0], group_indices, class_orders[1][order], starts)


def match_nearest_points(
    match_indices: np.ndarray, points: PointCloud, target_points: PointCloud, distance: float
) -> np.ndarray:
    """Return (n,) `match_indices` with each -1 replaced by the nearest target point within `distance` metres."""
    unmatched_indices = np.flatnonzero(match_indices < 0)
    if len(unmatched_indices) and len(target_points) and distance:
        # The extra millimetre keeps pairs at exactly `distance` matched despite quantisation.
        match_indices = match_indices.copy()
        match_indices[unmatched_indices] = KdTree.build(target_points.xyz).query_nearest(
            KdTree.build(points.xyz[unmatched_indices]), 1, distance + 0.001
        )[:, 0]
    return match_indices


@kernel
def _assign_matches(
    order: np.ndarray, group_indices: np.ndarray, candidates: np.ndarray, starts: np.ndarray
) -> np.ndarray:
    match_indices, next_positions = np.full(len(order), -1, np.int64), starts.copy()
    for i in order:
        group_index = group_indices[i]
        if next_positions[group_index] < starts[group_index + 1]:
            match_indices[i] = candidates[next_positions[group_index]]
            next_positions[group_index] += 1
    return match_indices
