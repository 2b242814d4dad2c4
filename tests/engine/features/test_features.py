"""Feature kernels, tested against numpy, scipy and pgeof."""

from unittest.mock import patch

import laspy
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import KDTree

from semseg_plugin import api
from semseg_plugin.engine.features.names import SHAPE_FEATURES
from semseg_plugin.engine.features.shape import ShapeFeatureExtractor
from semseg_plugin.engine.geometry.columns import ColumnIndex
from semseg_plugin.engine.geometry.grouping import group_keys, sort_by_group
from semseg_plugin.engine.geometry.kd_tree import KdTree
from semseg_plugin.engine.geometry.voxels import VoxelGrid
from tests.clouds import generate_house_scene, write_las

SEEDS = st.integers(0, 10_000)


def make_random_points(seed, point_count):
    rng = np.random.default_rng(seed)
    return (rng.random((point_count, 3)) * rng.uniform(0.5, 20, 3)).astype(np.float32)


def compute_reference_features(xyz, point, neighbours, radius):
    offsets = xyz[neighbours].astype(float) - point
    eigenvalues, eigenvectors = np.linalg.eigh(np.cov(offsets.T, bias=True))
    l3, l2, l1 = normalised = eigenvalues / eigenvalues.sum()
    projection_1, projection_2 = offsets @ eigenvectors[:, 2], offsets @ eigenvectors[:, 1]
    cylinder_z = xyz[np.hypot(*(xyz - point)[:, :2].T) <= radius, 2]
    return [
        *(
            eigenvalues.sum(),
            np.cbrt(normalised.prod()),
            -normalised @ np.log(normalised),
            (l1 - l3) / l1,
            (l2 - l3) / l1,
        ),
        *((l1 - l2) / l1, l3, l3 / l1, 1 - abs(eigenvectors[2, 0])),
        *(abs(projection_1.mean()), abs(projection_2.mean()), (projection_1**2).mean(), (projection_2**2).mean()),
        *(np.ptp(cylinder_z), point[2] - cylinder_z.min(), cylinder_z.max() - point[2]),
    ]


@given(SEEDS)
def test_shape_features_match_numpy(seed):
    xyz = make_random_points(seed, 60)
    features, neighbours = ShapeFeatureExtractor(xyz, 10, 100.0, 2.0).compute_features()
    expected = [
        compute_reference_features(xyz, point, indices, 2.0) for point, indices in zip(xyz, neighbours, strict=True)
    ]
    np.testing.assert_allclose(features, expected, rtol=2e-3, atol=2e-4)


def test_covariance_features_match_pgeof():
    pgeof = pytest.importorskip("pgeof")
    xyz = make_random_points(0, 2000)
    actual = dict(zip(SHAPE_FEATURES, ShapeFeatureExtractor(xyz, 10, 100.0, 1.0).compute_features()[0].T, strict=True))
    neighbours, _ = pgeof.knn_search(xyz, xyz, 10)
    expected = pgeof.compute_features(xyz, neighbours.ravel(), np.arange(len(xyz) + 1, dtype=np.uint32) * 10)
    # pgeof takes square roots of the eigenvalues. Its columns 0, 2 and 6 are linearity, scattering and the normal's z.
    np.testing.assert_allclose(1 - np.sqrt(1 - actual["linearity"]), expected[:, 0], atol=0.01)
    np.testing.assert_allclose(np.sqrt(actual["sphericity"]), expected[:, 2], atol=0.01)
    np.testing.assert_allclose(1 - actual["verticality"], np.abs(expected[:, 6]), atol=0.01)


@given(SEEDS, st.integers(1, 600), st.integers(1, 20), st.sampled_from([0.7, 100.0]))
def test_nearest_neighbours_match_scipy(seed, point_count, neighbour_count, max_distance):
    xyz, queries = make_random_points(seed, point_count), make_random_points(seed, 50) + np.float32(0.1)
    indices = KdTree.build(xyz).query_nearest(KdTree.build(queries), neighbour_count, max_distance)
    distances = np.where(indices >= 0, np.linalg.norm(xyz[indices] - queries[:, None], axis=2), max_distance)
    expected, _ = KDTree(xyz).query(queries, range(1, neighbour_count + 1))
    np.testing.assert_allclose(distances, np.minimum(expected, max_distance), atol=1e-4)


def test_tree_built_from_parallel_subtrees_finds_the_same_neighbours(monkeypatch):
    xyz = np.random.default_rng(0).normal(0, [9, 5, 1], (3000, 3)).astype(np.float32)
    expected_tree = KdTree.build(xyz)
    monkeypatch.setattr("semseg_plugin.engine.geometry.kd_tree._MIN_SUBTREE_POINTS", 1)
    tree = KdTree.build(xyz)
    np.testing.assert_array_equal(tree.query_nearest(tree, 10, 3), expected_tree.query_nearest(expected_tree, 10, 3))


@given(SEEDS, st.sampled_from([1, 10, 40]))
def test_nearest_neighbours_among_dense_clusters_outliers_and_duplicates(seed, neighbour_count):
    rng = np.random.default_rng(seed)
    clusters = [
        rng.normal(rng.uniform(0, 9, 3), scale, (count, 3)) for scale, count in ((0.01, 3000), (1, 300), (30, 20))
    ]
    xyz = np.concatenate([*clusters, np.repeat(clusters[1][:2], 900, axis=0)]).astype(np.float32)
    tree = KdTree.build(xyz)
    indices = tree.query_nearest(tree, neighbour_count, 1000)
    expected, _ = KDTree(xyz).query(xyz, range(1, neighbour_count + 1))
    np.testing.assert_allclose(np.linalg.norm(xyz[indices] - xyz[:, None], axis=2), expected, atol=2e-5, rtol=1e-5)
    assert (np.diff(np.sort(indices)) > 0).all()


@given(SEEDS, st.integers(0, 900), st.sampled_from([0.25, 1.0, 50.0]))
def test_z_ranges_match_brute_force(seed, point_count, radius):
    xyz, queries = (
        np.rint(make_random_points(seed + i, count) * 8) / 8 - 3 for i, count in enumerate((point_count, 70))
    )
    actual = ColumnIndex.build(xyz, radius).query_z_range(ColumnIndex.build(queries, radius))
    cylinders = [[z, *xyz[((xyz[:, :2] - (x, y)) ** 2).sum(axis=1) <= radius**2, 2]] for x, y, z in queries]
    np.testing.assert_array_equal(actual, [(min(z), max(z)) for z in cylinders])


@given(SEEDS, st.integers(0, 900), st.sampled_from([10, 1000]))
def test_voxels_are_numbered_by_first_appearance_in_any_number_of_parts(seed, point_count, part_points):
    xyz = make_random_points(seed, point_count) * np.float32([9, 0.1, 0.1])
    with patch("semseg_plugin.engine.geometry.voxels._PART_POINTS", part_points):
        voxels = VoxelGrid.from_points(xyz, (0.0, 0.0), 0.5)
    numbers = {}
    expected = [numbers.setdefault(tuple(cell), len(numbers)) for cell in np.floor(xyz.astype(float) * 2 + (0, 0, 0.5))]
    assert voxels.voxel_indices.tolist() == expected
    means = np.reshape([xyz[voxels.voxel_indices == index].mean(axis=0) for index in range(len(numbers))], (-1, 3))
    np.testing.assert_allclose(voxels.compute_means(xyz), means, rtol=1e-5)
    np.testing.assert_allclose(voxels.centroids, means, atol=1e-3)


@pytest.mark.parametrize(("axis", "verticality"), [(0, 0), (2, 1)])
def test_verticality_of_horizontal_and_vertical_lines(axis, verticality):
    xyz = np.zeros((20, 3), np.float32)
    xyz[:, axis] = np.arange(20)
    features = dict(
        zip(SHAPE_FEATURES, ShapeFeatureExtractor(xyz, 10, 100.0, 1.0).compute_features()[0][10], strict=True)
    )
    assert (features["linearity"], features["verticality"]) == pytest.approx((1, verticality), abs=1e-5)


@given(st.lists(st.integers(-(2**62), 2**62) | st.integers(0, 9), max_size=300))
def test_grouping_and_counting_sort_match_numpy(keys):
    groups, unique_keys = group_keys(np.array(keys, np.int64))
    assert unique_keys.tolist() == list(dict.fromkeys(keys)) and unique_keys[groups].tolist() == keys
    assert (sort_by_group(groups, len(unique_keys))[0] == np.argsort(groups, kind="stable")).all()


@given(SEEDS)
def test_voxel_centroid_is_mean_of_points(seed):
    xyz = make_random_points(seed, 300)
    voxels = VoxelGrid.from_points(xyz, (256.0, 0.0), 2.0)
    assert len(voxels) == len(np.unique(np.floor(xyz / 2 + [0, 0, 0.5]), axis=0))
    means = [xyz[voxels.voxel_indices == voxel].mean(axis=0) for voxel in range(len(voxels))]
    np.testing.assert_allclose(voxels.centroids, means, atol=6e-4)


def test_compute_features_writes_selected_features_in_point_order(tmp_path):
    xyz, is_roof = generate_house_scene()
    options = {"features": "verticality,above_lowest", "scales": "0 4"}
    api.compute_features(write_las(tmp_path / "in.laz", xyz), tmp_path / "out.laz", **options)
    cloud = laspy.read(tmp_path / "out.laz")
    assert len(list(cloud.point_format.extra_dimension_names)) == 4 and cloud.verticality.max() < 0.01
    assert ((cloud.above_lowest_400cm > 5) == is_roof).all()
