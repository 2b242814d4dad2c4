"""Return-number and radiometric features."""

from __future__ import annotations

import numpy as np

from ..geometry.point_cloud import PointCloud
from ..geometry.voxels import VoxelGrid

RETURN_FEATURES = ("returns_known", "not_last_return", "not_first_return")
RADIOMETRY_FEATURES = {"intensity": ("intensity",), "colour": ("red", "green", "blue", "greenness")}


def compute_return_fractions(points: PointCloud, voxels: VoxelGrid) -> np.ndarray:
    """Compute (voxels, 3) float32 fractions of each voxel's points, in the order of `RETURN_FEATURES`."""
    return_number, return_count = points.return_number, points.return_count
    return voxels.compute_means(
        np.column_stack([return_number > 0, return_number < return_count, return_number > 1]).view(np.uint8)
    )


def compute_radiometry_features(points: PointCloud, voxels: VoxelGrid, attributes: tuple[str, ...]) -> np.ndarray:
    """Compute the (voxels, channels) float32 `RADIOMETRY_FEATURES` features of `attributes`, scaled to about 0 to 1."""
    columns: list[np.ndarray] = [np.empty((len(voxels), 0), np.float32)]
    for name in attributes:
        if name == "intensity" and points.intensity is not None:
            columns.append(np.log1p(voxels.compute_means(points.intensity[:, None].astype(np.float32))) / 8)
        elif points.colour is not None:
            colour = voxels.compute_means(points.colour) / 255
            columns += [colour, colour[:, 1:2] / (colour.sum(axis=1, keepdims=True) + 0.01)]
    return np.hstack(columns)
