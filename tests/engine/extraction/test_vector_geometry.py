"""Raster distances, polygonization, the merging of regions across windows, and outline regularization."""

from itertools import product

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

from semseg_plugin.engine.extraction.masks import compute_squared_distances
from semseg_plugin.engine.extraction.regions import Region, iterate_components, merge_regions
from semseg_plugin.engine.extraction.regularization import compute_iou, partition_samples, regularize_outline
from semseg_plugin.engine.geometry.grid import Grid
from tests.product_scenes import FOOTPRINTS, place_footprint

SEEDS = st.integers(0, 10_000)


@given(SEEDS, st.integers(1, 11))
def test_squared_distances_equal_the_exact_transform_up_to_the_radius(seed, radius):
    mask = np.random.default_rng(seed).random((30, 40)) < 0.003
    mask[3, 4] = True
    expected = np.minimum((ndimage.distance_transform_edt(~mask) ** 2).round(), radius**2 + 1)
    np.testing.assert_array_equal(compute_squared_distances(mask, radius), expected)


@given(SEEDS, st.floats(0.3, 0.8))
def test_regions_merged_from_windows_equal_those_of_the_whole_raster(seed, fraction):
    mask, windows = np.random.default_rng(seed).random((24, 24)) < fraction, []
    for row, column in product(range(0, 24, 8), repeat=2):
        grid = Grid(0.5, column - 8, row - 8, (8, 8))
        components = iterate_components(mask[row : row + 8, column : column + 8], grid)
        windows.append((grid.bounds, [Region(polygon, [cells.sum()]) for polygon, _, cells in components]))
    regions = list(merge_regions(windows))
    expected = [polygon for polygon, _, _ in iterate_components(mask, Grid(0.5, -8, -8, mask.shape))]
    assert len(regions) == len(expected) == ndimage.label(mask)[1]
    assert shapely.is_valid(expected).all()
    for region in regions:
        assert shapely.equals(region.polygon, expected).sum() == 1
        assert region.polygon.area == sum(region.summaries) * 0.25


@given(SEEDS)
def test_the_partition_is_that_of_the_unpruned_recurrence(seed):
    xy = np.random.default_rng(seed).normal([0.3, 0.1], 0.5, (25, 2)).cumsum(axis=0)

    def compute_cost(points):
        scatter = (points - points.mean(axis=0)).T @ (points - points.mean(axis=0))
        return min(np.linalg.eigvalsh(scatter)[0] + 0.6, scatter.diagonal().min() + 0.3)

    costs = [0.0]
    for stop in range(1, 26):
        costs.append(min(costs[start] + compute_cost(xy[start:stop]) for start in range(stop)))
    starts = partition_samples(xy[:, 0].copy(), xy[:, 1].copy(), 0.6, 0.3)[0]
    assert sum(map(compute_cost, np.split(xy, starts[1:]))) == pytest.approx(costs[-1], abs=1e-6)


def trace_outlines(mask):
    return [polygon for polygon, _, _ in iterate_components(mask, Grid(0.25, 0, 0, mask.shape))]


@given(st.sampled_from(list(FOOTPRINTS)), st.integers(0, 359))
def test_regularization_recovers_the_corners_at_any_rotation(name, degrees):
    truth, (y, x) = place_footprint(name, 25, 25, degrees), (np.indices((200, 200)) + 0.5) * 0.25
    footprint = regularize_outline(*trace_outlines(shapely.contains_xy(truth, x, y)), 0.25)
    assert shapely.get_num_coordinates(footprint) == shapely.get_num_coordinates(truth)
    assert compute_iou(footprint, truth) > 0.95


@given(SEEDS, st.floats(0.25, 2))
def test_any_outline_gives_a_valid_polygon(seed, point_spacing):
    mask = ndimage.gaussian_filter(np.random.default_rng(seed).normal(size=(80, 80)), 3) > 0
    for outline in trace_outlines(mask):
        footprint = regularize_outline(outline, point_spacing)
        assert footprint.geom_type == "Polygon"
        assert footprint.is_valid
        assert footprint.area > 0
