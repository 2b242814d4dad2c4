"""The raster algorithms on arrays, against independent statements of the same results."""

import numpy as np
import pytest
from scipy.interpolate import LinearNDInterpolator
from scipy.optimize import isotonic_regression, minimize

from semseg_plugin.engine.extraction.cell_statistics import (
    decode_centroids,
    decode_highest_points,
    find_highest_points,
    sum_points,
)
from semseg_plugin.engine.extraction.dtm import GroundCells, interpolate_dtm
from semseg_plugin.engine.extraction.river_profile import fit_isotonic_tree
from semseg_plugin.engine.extraction.surfaces import compute_chm
from semseg_plugin.engine.extraction.tin import fill_from_tin
from semseg_plugin.engine.geometry.grid import Grid
from semseg_plugin.engine.geometry.point_cloud import PointCloud

ALL_CLASSES = np.ones(256, bool)


def compute_dtm(xyz):
    points = PointCloud.from_xyz(xyz)
    grid = Grid.from_points(points, 1.0)
    return grid, interpolate_dtm(GroundCells.from_sums(grid, sum_points(points, ALL_CLASSES, grid)), np.empty((0, 3)))


@pytest.mark.parametrize("seed", range(3))
def test_cell_statistics_match_numpy_and_merge_exactly(seed):
    points = PointCloud.from_xyz(np.random.default_rng(seed).uniform(-5, 5, (3000, 3)))
    grid = Grid.from_points(points, 0.7)
    cells, parts = grid.get_cell_indices(points), (points[:1000], points[1000:])
    sums, keys = sum_points(points, ALL_CLASSES, grid), find_highest_points(points, ALL_CLASSES, grid)
    np.testing.assert_array_equal(np.add(*(sum_points(part, ALL_CLASSES, grid) for part in parts)), sums)
    np.testing.assert_array_equal(np.maximum(*(find_highest_points(part, ALL_CLASSES, grid) for part in parts)), keys)
    for cell in cells[:20]:
        row, column = divmod(cell, grid.shape[1])
        members = points.xyz[cells == cell] / (0.7, 0.7, 1) - (column + grid.column + 0.5, row + grid.row + 0.5, 0)
        assert decode_centroids(sums)[:, row, column] == pytest.approx(members.mean(axis=0), abs=0.003)
        assert decode_highest_points(keys)[2, row, column] == pytest.approx(members[:, 2].max(), abs=0.001)


@pytest.mark.parametrize("seed", range(5))
def test_the_tin_matches_scipy(seed):
    vertices = np.random.default_rng(seed).uniform(-20, 60, (500, 3))
    raster = np.full((40, 30), np.nan, np.float32)
    fill_from_tin(raster, vertices)
    expected = LinearNDInterpolator(vertices[:, :2], vertices[:, 2])(*np.indices(raster.shape)[::-1])
    assert np.isnan(raster).mean() < 0.02
    np.testing.assert_allclose(raster[~np.isnan(raster)], expected[~np.isnan(raster)], atol=1e-4)


@pytest.mark.parametrize("density", [0.2, 2, 20])
def test_the_dtm_of_a_steep_plane_is_exact_across_a_gap(density):
    x, y = np.random.default_rng(0).uniform(0, 80, (2, int(6400 * density)))
    grid, dtm = compute_dtm(np.column_stack([x, y, 0.8 * x - 0.3 * y])[np.hypot(x - 40, y - 40) > 20])
    rows, columns = np.indices(grid.shape) + 0.5
    errors = dtm - (0.8 * (columns + grid.column) - 0.3 * (rows + grid.row))
    assert np.abs(errors[12:-12, 12:-12]).max() < 0.02


@pytest.mark.parametrize("density", [0.5, 3, 15])
def test_the_dtm_predicts_held_out_points_better_than_a_tin(density):
    random = np.random.default_rng(0)
    x, y = random.uniform(0, 70, (2, int(4900 * density) + 2000))
    xyz = np.column_stack([x, y, 2 * np.sin(x / 5) * np.cos(y / 7) + random.normal(0, 0.04, len(x))])
    held_out = PointCloud.from_xyz(xyz[:2000][(np.abs(xyz[:2000, :2] - 35) < 30).all(axis=1)])
    grid, dtm = compute_dtm(xyz[2000:])
    rows, columns = np.indices(grid.shape) + 0.5
    tin = LinearNDInterpolator(xyz[2000:, :2], xyz[2000:, 2])(columns + grid.column, rows + grid.row)
    dtm_error, tin_error = (
        np.linalg.norm(grid.interpolate(raster.astype(np.float32), held_out) - held_out.xyz[:, 2])
        for raster in (dtm, tin)
    )
    assert dtm_error < tin_error


def test_the_dtm_does_not_overshoot_at_a_wall():
    x, y = np.random.default_rng(0).uniform(0, 40, (2, 16_000))
    _, dtm = compute_dtm(np.column_stack([x, y, 5.0 * (x + 0.3 * y > 25)]))
    assert dtm[4:-4, 4:-4].min() > -0.01 and dtm[4:-4, 4:-4].max() < 5.01


def test_the_chm_fills_pits_and_keeps_tops_and_clearings():
    rows, columns = np.indices((80, 80))
    crown = np.where(np.hypot(rows - 30, columns - 30) < 14, 20 - 0.3 * np.hypot(rows - 30, columns - 30), 0)
    damage = np.random.default_rng(0).random(crown.shape)
    heights = np.where(damage < 0.1, 0, np.where(damage < 0.2, np.nan, crown)).astype(np.float32)
    heights[30, 30], heights[60:, 60:] = 20, np.nan
    chm = compute_chm(heights, Grid(0.5, 0, 0, crown.shape), 0.3)
    assert np.abs(chm - crown)[np.hypot(rows - 30, columns - 30) < 11].max() < 1.2
    assert chm.max() == 20 and not chm[np.hypot(rows - 30, columns - 30) > 18].round(1).any()


@pytest.mark.parametrize("seed", range(10))
def test_isotonic_regression_on_chains_and_trees(seed):
    random = np.random.default_rng(seed)
    values, weights = random.normal(size=12), random.uniform(0.1, 3, 12)
    expected = isotonic_regression(values, weights=weights).x
    np.testing.assert_allclose(fit_isotonic_tree(values, weights, np.arange(12) - 1), expected)
    parents = np.array([-1, *random.integers(0, np.arange(1, 12))])
    constraint = {"type": "ineq", "fun": lambda fit: (fit - fit[parents])[1:]}
    expected = minimize(lambda fit: weights @ (fit - values) ** 2, values * 0, constraints=constraint, tol=1e-10).x
    np.testing.assert_allclose(fit_isotonic_tree(values, weights, parents), expected, atol=1e-3)
