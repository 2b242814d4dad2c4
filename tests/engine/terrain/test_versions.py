"""Saved models reference a version of the ground filter, whose results must not change."""

import numpy as np
import pytest

from semseg_plugin.engine.geometry.point_cloud import PointCloud
from semseg_plugin.engine.terrain.filters import deserialize_filter
from semseg_plugin.engine.terrain.ground_filter import compute_terrain


def make_hillside():
    """Generate a slope with a step, a round roof and scrub."""
    x, y, uniform = np.random.RandomState(0).rand(3, 20_000) * [[120], [120], [1]]
    z = 5 * np.sin(x / 20) + 4 * (y > 80) + 7 * (np.hypot(x - 40, y - 40) < 20) + uniform**8 * 10
    return PointCloud.from_xyz(np.column_stack([x, y, z]))


@pytest.mark.parametrize(
    ("version", "means", "ground"),
    [
        (1, [1.34233, 1.33246, 0.29233, -0.14599], 11623),
        (2, [1.33856, 1.32863, 0.18362, 0.18556], 11264),
        (3, [1.35726, 1.34626, 0.25709, 0.24287, -11.20404, -5.95325], 11804),
    ],
)
def test_auto_filter_version_matches_stored_results(version, means, ground):
    ground_filter, points = deserialize_filter({"name": "auto", "version": version, "settings": {}}), make_hillside()
    terrain = compute_terrain(ground_filter, points)
    np.testing.assert_allclose(terrain.layers.mean(axis=(1, 2), dtype=float), means, atol=5e-4)
    assert ground_filter.is_ground(points, terrain).sum() == pytest.approx(ground, abs=5)
