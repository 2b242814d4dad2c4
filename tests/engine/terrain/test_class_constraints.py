import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from semseg_plugin.engine.geometry.grid import Grid
from semseg_plugin.engine.geometry.point_cloud import PointCloud
from semseg_plugin.engine.geometry.terrain_model import TerrainModel
from semseg_plugin.engine.terrain.class_constraints import DECK, GROUND, UNCONSTRAINED, WATER, constrain_to_terrain

ROLES = np.array([UNCONSTRAINED, GROUND, WATER, DECK], np.uint8)


@given(st.integers(0, 1000), st.sampled_from([0.0, 0.5, 1.0]))
def test_constrained_classes_equal_the_numpy_formula(seed, weight):
    rng = np.random.default_rng(seed)
    points = PointCloud.from_xyz(rng.uniform([0, 0, -2], [8, 8, 2], (500, 3)))
    grid, heights = Grid.from_points(points, 1.0), points.xyz[:, 2].copy()
    layers = np.zeros((6, *grid.shape), np.float32)
    layers[2:4], layers[4:] = 0.2, rng.uniform(-5, 5, (2, *grid.shape))
    probabilities, unit_indices = rng.random((50, 4), np.float32), rng.integers(0, 50, 500)
    adjusted = np.empty((500, 4), np.float32)

    terrain = TerrainModel(grid, layers)
    winners = constrain_to_terrain(probabilities, unit_indices, ROLES, points, terrain, heights, weight, adjusted)

    ground = np.exp(np.where(np.abs(heights) < 0.2, weight, -weight)) * (heights <= 0.9) * (heights >= -0.4)
    water, deck = np.exp(weight * layers[4:].reshape(2, -1)[:, grid.get_cell_indices(points)])
    expected = probabilities[unit_indices] * np.column_stack([np.ones(500), ground, ground * water, deck])
    np.testing.assert_allclose(adjusted, expected, rtol=1e-4, atol=1e-9)
    assert winners.tolist() == adjusted.argmax(axis=1).tolist()
    assert not np.isin(winners[np.abs(heights) > 0.9], (1, 2)).any()
