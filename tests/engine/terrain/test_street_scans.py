"""Generated street scans, the ground filter for them, and telling them from airborne data."""

import numpy as np
import pytest

from semseg_plugin.engine.features.viewpoint import ColumnStatistics
from semseg_plugin.engine.geometry.point_cloud import PointCloud
from semseg_plugin.engine.synthetic.street import generate_street_scan, generate_street_scene
from semseg_plugin.engine.synthetic.street.ray_casting import cast_rays
from semseg_plugin.engine.synthetic.street.scanners import measure_points
from semseg_plugin.engine.synthetic.street.scene import BOX, CYLINDER, ELLIPSOID, Material, StreetScene
from semseg_plugin.engine.terrain.ground_filter import compute_terrain
from semseg_plugin.engine.terrain.street import StreetGroundFilter


def normalise_rows(vectors):
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def compute_columns(points):
    return ColumnStatistics.from_points(*points.xyz.T.astype(float, order="C"))


@pytest.mark.parametrize("shape", [BOX, CYLINDER, ELLIPSOID])
def test_rays_stop_at_the_first_surface(shape):
    scene, rng = StreetScene(20, 0), np.random.default_rng(0)
    scene.create_frame(6, 0, np.pi / 2).add_solid((0, 0, 1), (4, 2, 3), Material(6), shape)
    origins, directions = np.tile([0, 0, 2.0], (300, 1)), normalise_rows(rng.normal([1, 0, 0], 0.3, (300, 3)))
    ranges, codes = cast_rays(scene.create_caster(), origins, directions, 15.0, 0)
    steps = np.arange(0, 15, 0.005)
    samples = origins[:, None] + steps[:, None] * directions[:, None]
    unit = (samples - [6, 0, 2.5]) / [1, 2, 1.5]
    is_inside = (np.abs(unit).max(axis=2) <= 1) & (unit**2 @ [1, 1, shape.quadric_z] <= shape.radius**2)
    expected_codes = np.select([is_inside.any(axis=1), samples[:, -1, 2] < 0], [6, 2])
    np.testing.assert_array_equal(codes, expected_codes)
    expected_ranges = steps[(is_inside | (samples[..., 2] < 0)).argmax(axis=1)]
    np.testing.assert_allclose(ranges[codes > 0], expected_ranges[codes > 0], atol=0.01)


def test_wet_ground_mirrors_an_object():
    scene = StreetScene(20, 0)
    scene.reflectance += 1
    scene.create_frame(7, 0).add_solid((0, 0, 0), (2, 2, 9), Material(6))
    direction = normalise_rows(np.array([[1, 0, -1.0]]))
    ranges, codes = cast_rays(scene.create_caster(), np.array([[0, 0, 2.0]]), direction, 30.0, 0)
    assert codes[0] == 7 and ranges[0] * direction[0] + [0, 0, 2] == pytest.approx([6, 0, -4], abs=0.01)


@pytest.mark.parametrize("seed", range(100, 104))
def test_terrain_follows_a_wet_road_in_any_point_order(seed):
    scene = generate_street_scene(seed, is_wet=True)
    points = generate_street_scan(scene, seed % 2 == 0, 100_000)
    terrain, classes = compute_terrain(StreetGroundFilter(), points), points.classification
    heights = terrain.compute_heights(points)
    assert (np.abs(heights[classes == 2]) < 0.2).mean() > 0.97
    depths = np.array([scene.get_elevation(x, y) - z for x, y, z in points.xyz[classes == 7].tolist()])
    assert (heights[classes == 7][depths > 0.5] < -0.2).mean() > 0.95
    shuffled = points[np.random.default_rng(seed).permutation(len(points))]
    np.testing.assert_array_equal(compute_terrain(StreetGroundFilter(), shuffled).layers, terrain.layers)
    assert compute_columns(points).is_ground_based()


@pytest.mark.parametrize(
    "xyz", [[[0, 0, 5]], [[0, 0, z / 10] for z in range(50)], [[3 * i, 2 * i, 0] for i in range(60)]]
)
def test_a_cloud_without_a_surface_has_a_terrain_at_its_lowest_point(xyz):
    points = PointCloud.from_xyz(np.array(xyz))
    assert compute_terrain(StreetGroundFilter(), points).compute_heights(points).min() == pytest.approx(0, abs=0.01)


@pytest.mark.parametrize(("seed", "altitude", "max_angle"), [(0, 30, 60), (1, 40, 45), (2, 60, 35), (4, 40, 70)])
def test_a_low_drone_flight_is_not_ground_based(seed, altitude, max_angle):
    scene, rng, count = generate_street_scene(seed, 25), np.random.default_rng(seed), 200_000
    origins = np.column_stack([rng.uniform(-24, 24, count), np.zeros(count), np.full(count, altitude)])
    slopes = np.tan(np.radians(rng.uniform(-1, 1, (count, 2)) * [15, max_angle]))
    rays = origins, normalise_rows(np.column_stack([slopes, -np.ones(count)]))
    columns = compute_columns(measure_points(scene, scene.create_caster(), rays, 300.0, 0.02))
    assert columns.values[:, 0].max() > 50 and not columns.is_ground_based()


def test_column_statistics_do_not_depend_on_the_chunks():
    points = PointCloud.from_xyz(np.random.default_rng(0).normal(0, 5, (3000, 3)))
    merged, expected = compute_columns(points[:1000]).merge(compute_columns(points[1000:])), compute_columns(points)
    np.testing.assert_array_equal(merged.values, expected.values)
    assert len(merged.keys) == len(np.unique(np.floor(points.xyz[:, :2]), axis=0))
