"""The array algorithms of Check quality, against numpy and scipy reference implementations."""

from dataclasses import replace
from itertools import product
from pathlib import Path
from unittest import mock

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

from semseg_plugin.core.class_schemes import ASPRS
from semseg_plugin.engine.evaluation.quality import cells, labelled_regions
from semseg_plugin.engine.evaluation.quality.labelled_regions import RegionMerger, RegionTable, WindowRegions
from semseg_plugin.engine.evaluation.quality.segmentation import SiteMap, segment_surface
from semseg_plugin.engine.geometry.point_cloud import PointCloud
from semseg_plugin.engine.io.array_store import ArrayStore

SEEDS = st.integers(0, 10_000)


@given(SEEDS, st.sampled_from([3, 10**6]))
def test_merged_regions_match_labelling_the_whole_raster(seed, max_open_regions):
    rng = np.random.default_rng(seed)
    mask, priority = np.pad(rng.random((24, 24)) < 0.55, (0, 1)), rng.random((25, 25))
    windows, tables = list(product(range(3), repeat=2)), []
    with mock.patch.object(labelled_regions, "_MAX_OPEN_REGIONS", max_open_regions):
        merger = RegionMerger()
        for row, column in rng.permutation(windows).tolist():
            selection = np.s_[8 * row : 8 * row + 9, 8 * column : 8 * column + 9]
            labels, count = ndimage.label(mask[selection])
            sums = np.bincount(labels[:-1, :-1].ravel(), minlength=count + 1)[:, None]
            regions = WindowRegions.from_labels(labels, sums, *[priority[selection]] * 4)
            tables += merger.add_window((row, column), regions)
        merged = RegionTable.concatenate(tables + merger.finish())
    merged = merged[merged.sums[:, 0] > 0]  # the last corner cell of a window belongs to another
    labels, count = ndimage.label(mask)
    expected = zip(np.bincount(labels.ravel())[1:], ndimage.maximum(priority, labels, range(1, count + 1)), strict=True)
    assert sorted(zip(merged.sums[:, 0], merged.anchors[:, 0], strict=True)) == sorted(expected)


@given(SEEDS)
def test_segments_of_two_levels_match_scipy_label(seed):
    surface = np.pad(np.random.default_rng(seed).integers(0, 2, (20, 20)), 16).astype(np.float32) * 5
    sites = SiteMap.from_occupancy(np.ones(surface.shape, bool), 16)
    filled = sites.fill_raster(surface)
    segments = segment_surface(sites, filled, filled, filled > 0, 1.0, 0.1)
    np.testing.assert_array_equal(segments.labels, ndimage.label(filled)[0])
    assert set(segments.drops[segments.border_labels > 0]) == {5}


@given(SEEDS)
def test_cell_samples_match_numpy_in_any_partition(seed):
    rng = np.random.default_rng(seed)
    xyz = np.round(rng.uniform((250, 250, -5), (262, 262, 5), (500, 3)) * 1024) / 1024
    points = replace(PointCloud.from_xyz(xyz, (-256.0, 512.0)), classification=np.full(500, 2, np.uint8))
    store, blocks = ArrayStore(Path(), 10**9), [points[:200], points[200:]]
    parts = [part for block in blocks for part in cells.sample_elevations(block, ASPRS, store)]
    actual = cells.CellIndex(parts, 256, cells.CHANNEL_COUNT, False).rasterize((2, -1), 8)
    for channel, sign in ((cells.GROUND_MAX, 1), (cells.GROUND_MIN, -1)):
        expected = np.full((272, 272), np.nan)
        np.fmax.at(expected, tuple(xyz[:, 1::-1].astype(int).T + 8), sign * xyz[:, 2])
        np.testing.assert_array_equal(actual[channel], expected)
    parts = [part for block in blocks for part in cells.sample_first_returns(block, store)]
    edges = np.arange(-12, 373) * 256 / 360
    expected = np.histogram2d(xyz[:, 1], xyz[:, 0], [edges, edges])[0]
    np.testing.assert_array_equal(cells.CellIndex(parts, 360, 1, True).rasterize((2, -1), 12)[0], expected)
