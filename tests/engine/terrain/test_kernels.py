"""Terrain kernels, tested against numpy, scipy and torch reference implementations."""

from functools import partial

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage
from scipy.spatial import Delaunay

from semseg_plugin.engine.geometry.grid import Grid
from semseg_plugin.engine.geometry.point_cloud import PointCloud
from semseg_plugin.engine.geometry.terrain_model import TerrainModel
from semseg_plugin.engine.terrain import auto, cell_features, morphology, planes, step_features, triangulation, unet
from semseg_plugin.engine.terrain.cell_set import CellSet
from semseg_plugin.engine.terrain.filters import get_latest_filter_class
from semseg_plugin.engine.terrain.ground_surface import compute_segment_votes
from semseg_plugin.engine.terrain.interpolation import fill_holes, interpolate_surface

SEEDS = st.integers(0, 10_000)


def make_random_raster(seed, nan_fraction=0.0):
    rng = np.random.default_rng(seed)
    values = rng.normal(size=rng.integers(3, 30, 2)).astype(np.float32)
    return np.where(rng.random(values.shape) < nan_fraction, np.float32(np.nan), values)


@given(SEEDS, st.integers(1, 20))
def test_erode_matches_scipy_minimum_filter(seed, radius):
    values = make_random_raster(seed, 0.6)
    expected = ndimage.minimum_filter(np.nan_to_num(values, nan=np.inf), 2 * radius + 1, mode="constant", cval=np.inf)
    np.testing.assert_array_equal(
        morphology.erode_raster(values, radius), np.where(np.isinf(expected), np.nan, expected)
    )


@given(SEEDS, st.integers(1, 18))
def test_disc_opening_matches_scipy_with_a_square_and_a_diamond(seed, radius):
    values, square_radius = make_random_raster(seed), round(radius * (2**0.5 - 1))
    offsets = np.abs(np.arange(square_radius - radius, radius - square_radius + 1))
    footprints = [np.ones((2 * square_radius + 1,) * 2, bool), offsets[:, None] + offsets <= offsets[0]]
    expected = values
    for footprint in footprints:
        expected = ndimage.minimum_filter(expected, footprint=footprint, mode="constant", cval=np.inf)
    for footprint in footprints[::-1]:
        expected = ndimage.maximum_filter(expected, footprint=footprint, mode="constant", cval=-np.inf)
    np.testing.assert_array_equal(morphology.compute_disc_opening(values, radius), expected)


@given(SEEDS, st.integers(-9, 9), st.integers(-9, 9))
def test_fill_holes_stays_within_input_range(seed, row, column):
    values = make_random_raster(seed, 0.8)
    values[0, 0] = 0
    filled, is_known = fill_holes(values, row, column), np.isfinite(values)
    np.testing.assert_array_equal(filled[is_known], values[is_known])
    assert np.nanmin(values) - 1e-5 <= filled.min() <= filled.max() <= np.nanmax(values) + 1e-5


def test_surface_corrects_for_offset_from_cell_centre():
    xy = np.indices((30, 30)).reshape(2, -1).T + np.random.default_rng(0).uniform(0.05, 0.45, (900, 2))
    points = PointCloud.from_xyz(np.column_stack([xy, xy @ [0.5, 0.2]]))
    grid, is_interior = Grid.from_points(points, 1.0), (np.abs(xy - 15) < 12).all(axis=1)
    errors = grid.interpolate(interpolate_surface(grid, points), points) - points.xyz[:, 2]
    assert np.abs(errors[is_interior]).mean() < 0.04  # 0.17 without the correction


@given(SEEDS)
def test_label_segments_matches_scipy_label(seed):
    surface = np.where(make_random_raster(seed) > 0, np.float32(5), np.float32(np.nan))
    np.testing.assert_array_equal(step_features.label_segments(surface, 0.5), ndimage.label(surface == 5)[0])


def test_ray_features_separate_roof_from_terrace():
    surface = np.zeros((60, 60), np.float32)
    surface[10:20, 10:20] = surface[40:] = 6
    min_step_sum = step_features.measure_ray_steps(surface, np.arange(surface.size))[0].reshape(surface.shape)
    assert min_step_sum[15, 15] > 3
    assert min_step_sum[50, 30] <= 0


@given(SEEDS)
def test_ray_features_do_not_depend_on_which_empty_cells_are_scanned(seed):
    surface = 3 * make_random_raster(seed, 0.7)
    cells = np.flatnonzero(np.isfinite(surface))
    expected = np.array(step_features.measure_ray_steps(surface, np.arange(surface.size)))[:, cells]
    np.testing.assert_array_equal(step_features.measure_ray_steps(surface, cells), expected)


def test_segment_score_overrides_false_ground_inside_roof():
    surface, log_odds = np.zeros((40, 40), np.float32), np.full((40, 40), 6, np.float32)
    surface[5:35, 5:35], log_odds[5:35, 5:35], log_odds[15:25, 15:25] = 8, -6, 2
    scores = compute_segment_votes(surface, np.arange(surface.size), log_odds.ravel(), 0.5)
    assert scores[20, 20] < -1 and scores[0, 0] == 1


@given(SEEDS)
def test_fit_plane_matches_weighted_least_squares(seed):
    rng = np.random.default_rng(seed)
    neighbours, weights = rng.normal(0, [5, 5, 1, 1], (12, 4)), rng.uniform(0.5, 1, 12)
    design_matrix = np.column_stack([np.ones(12), neighbours[:, :2]]) * weights[:, None] ** 0.5
    expected = np.linalg.lstsq(design_matrix, neighbours[:, 2] * weights**0.5, rcond=None)[0]
    np.testing.assert_allclose(planes.fit_plane(neighbours, weights, 12)[:3], expected, atol=0.01)


@given(st.floats(-25, 25))
def test_height_quantisation_round_trip(height):
    decoded = cell_features.decode_heights(cell_features.encode_heights(np.array([height])))[0]
    assert decoded == pytest.approx(height, rel=0.03, abs=0.006)


def apply_torch_layer(weights, name, x, mask, width, size=1, relu=True, skip=None):
    weight, bias = (torch.tensor(weights[f"{name}.{suffix}"]) for suffix in ("weight", "bias"))
    sums = torch.nn.functional.conv2d(x.permute(0, 3, 1, 2), weight.permute(3, 2, 0, 1), bias, padding=size // 2)
    return (sums.relu() if relu else sums).permute(0, 2, 3, 1) * mask + (0 if skip is None else skip)


@pytest.mark.parametrize(("role", "widths"), [("cells", (24, 40, 64, 96, 96)), ("tolerances", (16, 24, 32))])
def test_unet_on_occupied_cells_matches_torch_on_rasters(role, widths):
    rng, weights = np.random.default_rng(0), auto.load_networks(auto.AutoGroundFilter.model)[0][role]
    mask = rng.random((96, 80)) < 0.8
    mask[:37, :51] = False
    cells = CellSet.from_mask(mask)
    features = rng.integers(-9, 9, (weights["stem.weight"].shape[2], len(cells)), np.int8)
    x = torch.tensor(cells.rasterise_values(features)).permute(1, 2, 0)[None].float()
    expected = unet.run_unet(
        partial(apply_torch_layer, weights), x, torch.tensor(mask).float()[None, ..., None], widths, 1
    )
    np.testing.assert_allclose(unet.predict_cells(weights, cells, features), expected.numpy()[0][mask].T, atol=1e-3)


@given(SEEDS, st.integers(-40, 40), st.integers(-40, 40))
def test_extend_to_repeats_edge_cells(seed, row, column):
    layers, shape = make_random_raster(seed)[None], make_random_raster(seed + 1).shape
    extended = TerrainModel(Grid(1.0, 0, 0, layers.shape[1:]), layers).extend_to(Grid(1.0, column, row, shape))
    expected = layers.take(np.arange(shape[0]) + row, 1, mode="clip").take(np.arange(shape[1]) + column, 2, mode="clip")
    np.testing.assert_array_equal(extended.layers, expected)


def test_features_of_a_diagonal_corridor_match_those_of_its_whole_bounding_box(monkeypatch):
    along, across, uniform = np.random.default_rng(0).random((3, 15_000)) * [[400], [25], [1]]
    z = 5 * np.sin(along / 30) + 7 * (along % 60 < 20) * (across < 18) + uniform**8 * 10
    points = PointCloud.from_xyz(np.column_stack([along + across, along - across, z]))
    actual = auto.compute_network_input(*auto.create_cell_candidates(points))
    monkeypatch.setattr(
        cell_features.CellCandidates,
        "create_region",
        lambda self, _: np.array([[0, self.grid.shape[0], 0, self.grid.shape[1]]]),
    )
    np.testing.assert_array_equal(actual, auto.compute_network_input(*auto.create_cell_candidates(points)))


@given(SEEDS)
def test_triangulation_matches_scipy_delaunay(seed):
    corners = [(-1, -1, 0), (11, -1.1, 0), (11.2, 11, 0), (-1.3, 11, 0)]
    xyz = np.concatenate([corners, np.random.default_rng(seed).uniform(0, 10, (40, 3))])
    mesh, count = triangulation.create_mesh(len(xyz)), 2
    for point in range(4, len(xyz)):
        count = triangulation.insert_vertex(xyz, mesh, count, point, triangulation.locate_triangle(xyz, mesh, point, 0))
    assert set(map(frozenset, mesh[:count, :3])) == set(map(frozenset, Delaunay(xyz[:, :2]).simplices))


@given(SEEDS, st.sampled_from(["auto", "smrf"]))
def test_chunked_thinning_matches_single_pass(seed, name):
    rng, ground_filter = np.random.default_rng(seed), get_latest_filter_class(name)()
    points = PointCloud.from_xyz(rng.uniform(0, 6, (300, 3)).round(1))  # with many ties
    chunks = [points[indices] for indices in np.array_split(rng.permutation(300), 3)]
    merged = PointCloud.from_xyz(
        np.concatenate([chunk.xyz[ground_filter.select_candidates(chunk)] for chunk in chunks])
    )
    expected, actual = (
        np.unique(cloud.xyz[ground_filter.select_candidates(cloud)], axis=0) for cloud in (points, merged)
    )
    np.testing.assert_array_equal(expected, actual)


@pytest.mark.parametrize("seed", range(3))
def test_rasters_do_not_depend_on_their_division_among_threads(seed, monkeypatch):
    rng = np.random.default_rng(seed)
    raster = np.where(rng.random((301, 37)) < 0.02, rng.random((301, 37), np.float32), np.float32(np.nan))
    expected = fill_holes(raster, seed, 1), morphology.compute_disc_opening(raster, 7)
    monkeypatch.setattr(morphology, "MIN_TASK_CELLS", 1)
    monkeypatch.setattr("semseg_plugin.engine.terrain.interpolation.MIN_TASK_CELLS", 1)
    np.testing.assert_array_equal((fill_holes(raster, seed, 1), morphology.compute_disc_opening(raster, 7)), expected)
