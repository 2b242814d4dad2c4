import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from semseg_plugin.engine.geometry.point_cloud import PointCloud
from semseg_plugin.engine.terrain.auto import AutoGroundFilter, create_cell_candidates
from semseg_plugin.engine.terrain.low_outliers import select_low_quantile


def generate_points(seed, count, size):
    """Elevations are rounded coarsely, so that many are tied."""
    xyz = np.random.default_rng(seed).random((count, 3)) * [size, size, 3]
    return PointCloud.from_xyz(np.column_stack([xyz[:, :2], xyz[:, 2].round(1)]))


def get_lowest_elevations(xyz):
    points = PointCloud.from_xyz(xyz)
    candidates, _ = create_cell_candidates(points[AutoGroundFilter().select_candidates(points)])
    return candidates.lowest.xyz[:, 2]


@given(st.integers(0, 1000), st.integers(1, 2000), st.integers(1, 8))
def test_low_quantile_equals_a_sort_of_each_cell(seed, count, size):
    points = generate_points(seed, count, size)
    x, y, z = points.xyz.T
    cells = np.floor(y) * size + np.floor(x)
    order = np.lexsort((y, x, z, cells))
    _, starts, counts = np.unique(cells[order], return_index=True, return_counts=True)
    expected = order[starts + np.minimum(np.maximum(counts // 12, 1), counts - 1)]
    assert select_low_quantile(points).tolist() == expected.tolist()


@given(st.integers(0, 1000), st.integers(1, 2000))
def test_candidates_do_not_depend_on_point_order(seed, count):
    points = generate_points(seed, count, 5)
    shuffled = points[np.random.default_rng(seed).permutation(count)]
    first, second = (cloud.xyz[AutoGroundFilter().select_candidates(cloud)] for cloud in (points, shuffled))
    np.testing.assert_array_equal(np.unique(first, axis=0), np.unique(second, axis=0))


def test_outliers_under_a_dense_surface_are_replaced():
    rng = np.random.default_rng(0)
    xyz = rng.random((60_000, 3)) * [20, 20, 0.04]
    xyz[:900, 2] -= rng.uniform(0.3, 5, 900)
    assert (get_lowest_elevations(xyz) < -0.2).mean() < 0.05


def test_sparse_ground_under_a_dense_canopy_is_kept():
    rng = np.random.default_rng(0)
    xyz = rng.random((60_000, 3)) * [20, 20, 0]
    xyz[:, 2] = 25 + 2 * np.sin(xyz[:, 0]) * np.cos(xyz[:, 1]) - rng.exponential(1.5, len(xyz))
    xyz[:40, 2] = 0
    assert (get_lowest_elevations(xyz) == 0).sum() == len(np.unique(np.floor(xyz[:40, :2]), axis=0))
