"""Returns from clouds, fog and smoke: detached volumes in which a point's elevation is independent of its position.

A segment is a vertical run of points in one bin, above the bin's sparsest layer. Its statistics are counts of point
pairs, so the dense parts dominate them and they can be summed over the segments of a window.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ...geometry.grouping import group_keys, sort_by_group
from ...geometry.parallel import kernel
from ...geometry.point_cloud import PointCloud
from .profiles import BIN_SIZE, FIRST_CLOUD_LAYER, LAYER_HEIGHT, MAX_TREE_HEIGHT, HeightProfiles, estimate_occupied_bins

FIRST_GAP_LAYER = 3
MAX_GAP_FRACTION = 0.1
"""Maximum point count in the layer under a cloud, as a fraction of the count in the cloud's densest layer."""
SEGMENT_GAP = 2 * LAYER_HEIGHT
MAX_SEGMENT_HEIGHT = 20_000.0
CELL_SIZE = BIN_SIZE / 4
"""Side of a cell, in metres. A quadrant has 2 x 2 cells. A voxel is one cell by a 1 m level, which has 8 slices."""
MIN_MEAN_HEIGHT = 32.0
MIN_CLOUD_BASE = 30.0
"""Minimum height of the base of a sparse cloud, in metres. The bins of a sparse closed canopy are alike too."""
MIN_WINDOW_POINTS = 30
MIN_VARIANCE, MAX_CROWN_VARIANCE = 6.0, 28.0
"""Limits on the horizontal variance, in m²: of any cloud, and of one within tree heights."""
MAX_CELL_FRACTION = 0.36
"""Maximum fraction of the pairs in a quadrant that share a cell. It is 1/4 in a cloud, and 1/2 on facades and booms."""
MAX_SLICE_FRACTION = 0.25
"""Maximum fraction of the pairs in a level that share a slice. It is 1/8 in a cloud, and more on flat roofs."""
MAX_CLUSTERING, CONCLUSIVE_CLUSTERING, OBJECT_CLUSTERING = 1.2, 1.05, 2.5
"""Ratios of observed to expected pairs in a voxel: of any cloud, of a conclusive one, and of an object inside one."""
MIN_CONCLUSIVE_PAIRS, MIN_CONCLUSIVE_POINTS = 150, 150
MAX_THIN_FRACTION = 0.2
"""Maximum fraction of their bins' points in the segments of a thin cloud. A canopy intercepts more."""
MIN_VARIANCE_RATIO = 0.6
"""Minimum ratio of the vertical variance within segments to that of the window, unless the cloud is conclusive."""
MIN_WIDE_FRACTION = 0.8
"""Minimum count of the bins that a wide cloud occupies in a window, as a fraction of the expected count."""
MIN_KURTOSIS = 2.5
"""Minimum vertical kurtosis of a cloud that is no wider than a window and within tree heights. A crown has no tails."""
DENSITY_FACTOR = 4.0
"""Ratio of a cloud's maximum density to its mean density in a window."""


class _Statistics(NamedTuple):
    """Additive (segments,) float64 statistics. Each `*_pairs` counts the point pairs that share a bin, cell, etc."""

    point_count: np.ndarray
    degrees_of_freedom: np.ndarray
    weighted_fraction: np.ndarray
    """The segment's fraction of its bin's points, times `point_count`."""
    height_sum: np.ndarray
    x_sum: np.ndarray
    y_sum: np.ndarray
    squared_xy_sum: np.ndarray
    vertical_sum: np.ndarray
    squared_vertical_sum: np.ndarray
    squared_deviation_sum: np.ndarray
    weighted_kurtosis: np.ndarray
    """The vertical kurtosis, times `bin_pairs`."""
    bin_pairs: np.ndarray
    quadrant_pairs: np.ndarray
    cell_pairs: np.ndarray
    level_pairs: np.ndarray
    slice_pairs: np.ndarray
    voxel_pairs: np.ndarray
    expected_voxel_pairs: np.ndarray


STATISTIC_COUNT = len(_Statistics._fields)


class _Segments(NamedTuple):
    """Segments sorted by bin: (segments,) bin indices and elevation ranges in metres, and each bin's start offset."""

    bins: np.ndarray
    min_z: np.ndarray
    max_z: np.ndarray
    starts: np.ndarray


def estimate_cloud_density(points: PointCloud, profiles: HeightProfiles) -> np.ndarray | None:
    """Return the (n,) float32 density of cloud returns at each point, in points/m³, or None if it is 0 at all."""
    indices = _select_detached_points(profiles)
    if len(indices) < MIN_WINDOW_POINTS:
        return None
    segment_indices, segments = _split_segments(
        profiles.bin_indices.take(indices), points.xyz[:, 2].take(indices), len(profiles.counts)
    )
    order, starts = sort_by_group(segment_indices, len(segments.bins))
    indices = indices.take(order)
    xyz, heights = points.xyz.take(indices, axis=0), profiles.heights.take(indices)
    windows, offset = profiles.get_windows(segments.bins), profiles.grid.get_origin_offset(points)
    surveyed_counts = np.count_nonzero(profiles.totals[windows], axis=1)

    densities = np.zeros(len(segments.bins))
    for vertical in (xyz[:, 2].copy(), heights):  # a cloud is level, or follows the terrain
        statistics = _compute_statistics(xyz, offset, vertical, heights, starts, profiles.totals[segments.bins])
        densities = np.maximum(densities, _estimate_densities(statistics, segments, windows, surveyed_counts))
    if not densities.any():
        return None
    point_densities = np.zeros(len(points), np.float32)
    point_densities[indices] = np.repeat(densities, np.diff(starts))
    return point_densities


def _select_detached_points(profiles: HeightProfiles) -> np.ndarray:
    """Return the indices of the points in and above their bin's gap: a local minimum of its height profile."""
    bins = np.flatnonzero(profiles.top_layers >= FIRST_CLOUD_LAYER)
    if not len(bins):
        return bins
    counts = profiles.counts[bins]
    layers = np.arange(FIRST_GAP_LAYER, counts.shape[1] - 1)
    peaks = np.maximum.accumulate(counts[:, ::-1], axis=1)[:, ::-1][:, np.maximum(layers + 1, FIRST_CLOUD_LAYER)]
    is_gap = (counts[:, layers] < MAX_GAP_FRACTION * peaks) & (counts[:, layers] <= counts[:, layers + 1])
    # The highest gap up to `FIRST_CLOUD_LAYER` is preferred, since lower ones may be under a canopy.
    ranks = np.where(layers <= FIRST_CLOUD_LAYER, -layers, layers)
    gap_layers = layers[np.where(is_gap, ranks, np.inf).argmin(axis=1)]
    min_heights = np.full(len(profiles.counts), np.inf, np.float32)
    min_heights[bins] = np.where(is_gap.any(axis=1), gap_layers * LAYER_HEIGHT, np.inf)
    return _select_above(profiles.elevated_indices, profiles.heights, profiles.bin_indices, min_heights)


@kernel
def _select_above(indices: np.ndarray, heights: np.ndarray, bins: np.ndarray, min_heights: np.ndarray) -> np.ndarray:
    selected, count = np.empty(len(indices), np.int64), 0
    for i in indices:
        selected[count] = i
        count += heights[i] >= min_heights[bins[i]]
    return selected[:count]


def _split_segments(bins: np.ndarray, z: np.ndarray, bin_count: int) -> tuple[np.ndarray, _Segments]:
    """Split the points of each bin at gaps of `SEGMENT_GAP`; return (n,) segment indices and the segments."""
    layers = np.floor(np.clip(z / LAYER_HEIGHT, -(2**30), 2**30)).astype(np.int64)
    groups, keys = group_keys((bins.astype(np.int64) << 32) + 2**31 + layers)
    order = np.argsort(keys)
    keys = keys[order]
    is_first = np.append(True, np.diff(keys) > SEGMENT_GAP / LAYER_HEIGHT)
    group_segments = np.empty(len(keys), np.int32)
    group_segments[order] = is_first.cumsum() - 1
    segment_bins, layer_z = keys[is_first] >> 32, ((keys & 0xFFFFFFFF) - 2**31) * LAYER_HEIGHT
    starts = np.searchsorted(segment_bins, np.arange(bin_count + 1))
    return group_segments[groups], _Segments(segment_bins, layer_z[is_first], layer_z[np.roll(is_first, -1)], starts)


@kernel
def count_equal_pairs(keys: np.ndarray) -> float:
    """Return the number of pairs of equal values in the small, non-negative integer `keys`."""
    counts = np.zeros(keys.max() + 1, np.int32)
    pair_count = 0
    for key in keys:
        pair_count += int(counts[key])
        counts[key] += 1
    return float(pair_count)


@kernel
def _compute_statistics(
    xyz: np.ndarray,
    offset: tuple[float, float],
    vertical: np.ndarray,
    heights: np.ndarray,
    starts: np.ndarray,
    bin_totals: np.ndarray,
) -> np.ndarray:
    """Return the (segments, STATISTIC_COUNT) fields of `_Statistics` for the points between consecutive `starts`.

    `offset` converts x and y to grid coordinates. `vertical` is the (n,) elevation or height, in metres.
    """
    statistics = np.empty((len(bin_totals), STATISTIC_COUNT))
    for segment in range(len(bin_totals)):
        first, count = starts[segment], starts[segment + 1] - starts[segment]
        height_sum = x_sum = y_sum = squared_xy_sum = vertical_sum = second_moment = fourth_moment = 0.0
        min_vertical = np.inf
        for i in range(first, first + count):
            vertical_sum, min_vertical = vertical_sum + vertical[i], min(min_vertical, vertical[i])
        keys = np.empty((5, count), np.int32)
        for i in range(first, first + count):
            x, y, squared_deviation = (
                xyz[i, 0] + offset[0],
                xyz[i, 1] + offset[1],
                (vertical[i] - vertical_sum / count) ** 2,
            )
            height_sum, x_sum, y_sum, squared_xy_sum = (
                height_sum + heights[i],
                x_sum + x,
                y_sum + y,
                squared_xy_sum + x * x + y * y,
            )
            second_moment, fourth_moment = second_moment + squared_deviation, fourth_moment + squared_deviation**2
            cell = 4 * (int(y / CELL_SIZE) & 3) + (int(x / CELL_SIZE) & 3)
            slice_index = int(8 * min(vertical[i] - np.floor(min_vertical), MAX_SEGMENT_HEIGHT))
            level = slice_index >> 3
            for row, key in enumerate((cell & 0b1010, cell, level, slice_index, 16 * level + cell)):
                keys[row, i - first] = key
        bin_pairs, cell_pairs, level_pairs = (
            count * (count - 1) / 2,
            count_equal_pairs(keys[1]),
            count_equal_pairs(keys[2]),
        )
        kurtosis = count * fourth_moment / max(second_moment**2, 1e-9) + 6 / (count + 1)  # unbiased for a normal sample
        row_values = (
            float(count), count - 1.0, count * count / bin_totals[segment], height_sum, x_sum, y_sum, squared_xy_sum,
            vertical_sum, second_moment + vertical_sum**2 / count, second_moment, kurtosis * bin_pairs,
            bin_pairs, count_equal_pairs(keys[0]), cell_pairs, level_pairs, count_equal_pairs(keys[3]),
            count_equal_pairs(keys[4]), level_pairs * cell_pairs / max(bin_pairs, 1),
        )  # fmt: skip
        for column, value in enumerate(row_values):
            statistics[segment, column] = value
    return statistics


def _exceeds(observed: np.ndarray, limit: np.ndarray) -> np.ndarray:
    """Return whether Poisson counts `observed` exceed the mean `limit` by over three standard deviations."""
    return observed > limit + 3 * np.sqrt(limit) + 1


def _has_structure(statistics: _Statistics, max_clustering: float) -> np.ndarray:
    """Return whether elevations are significantly concentrated in slices, or depend on the cell."""
    return _exceeds(statistics.slice_pairs, MAX_SLICE_FRACTION * statistics.level_pairs) | _exceeds(
        statistics.voxel_pairs, max_clustering * statistics.expected_voxel_pairs
    )


def _estimate_densities(
    statistics: np.ndarray, segments: _Segments, windows: np.ndarray, surveyed_counts: np.ndarray
) -> np.ndarray:
    """Return the maximum density of the cloud around each segment, in points/m³, or 0 where there is none."""
    is_diffuse = ~_has_structure(_Statistics(*statistics.T), OBJECT_CLUSTERING)
    sums, diffuse_bin_count, object_bin_count = _sum_windows(statistics, is_diffuse, segments, windows)
    pooled = _Statistics(*sums.T)
    count, expected_pairs = np.maximum(pooled.point_count, 1), pooled.expected_voxel_pairs
    mean_height = pooled.height_sum / count
    horizontal_variance = (pooled.squared_xy_sum - (pooled.x_sum**2 + pooled.y_sum**2) / count) / count
    vertical_variance = (pooled.squared_vertical_sum - pooled.vertical_sum**2 / count) / count
    variance_ratio = pooled.squared_deviation_sum / np.maximum(vertical_variance * pooled.degrees_of_freedom, 1e-9)
    # If all bins have the same distribution, the ratio is 1 with a standard error of 7 / count.
    has_equal_bins = (count >= MIN_CONCLUSIVE_POINTS) & (variance_ratio >= 0.99 - 16 / count)
    has_equal_bins &= mean_height - 3 * np.sqrt(np.abs(vertical_variance)) >= MIN_CLOUD_BASE
    is_conclusive = ((expected_pairs >= MIN_CONCLUSIVE_PAIRS) | has_equal_bins) & (
        pooled.voxel_pairs <= CONCLUSIVE_CLUSTERING * expected_pairs + 2.5 * np.sqrt(expected_pairs)
    )
    is_cloud = (
        (count >= MIN_WINDOW_POINTS)
        & (diffuse_bin_count >= 2 * object_bin_count)
        & (mean_height >= MIN_MEAN_HEIGHT)
        & (horizontal_variance >= MIN_VARIANCE)
        & (is_conclusive | (variance_ratio >= MIN_VARIANCE_RATIO))
        & ~_has_structure(pooled, MAX_CLUSTERING)
        & ~_exceeds(pooled.cell_pairs, MAX_CELL_FRACTION * pooled.quadrant_pairs)
    )
    # Within tree heights, the absence of evidence for a canopy is not enough.
    is_wide = diffuse_bin_count + object_bin_count >= MIN_WIDE_FRACTION * estimate_occupied_bins(count, surveyed_counts)
    is_cloud &= (mean_height > MAX_TREE_HEIGHT) | (
        (horizontal_variance >= MAX_CROWN_VARIANCE)
        & (is_wide | (pooled.weighted_kurtosis >= MIN_KURTOSIS * pooled.bin_pairs))
        & (is_conclusive | (pooled.weighted_fraction <= MAX_THIN_FRACTION * count))
    )
    return is_cloud * DENSITY_FACTOR * 2 * np.maximum(expected_pairs, 0.1) / (count * CELL_SIZE**2)


@kernel
def _sum_windows(
    values: np.ndarray, is_diffuse: np.ndarray, segments: _Segments, windows: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Pool the segments within `SEGMENT_GAP` of each segment's elevation range in its window.

    Return the sums of (segments, k) `values` over the diffuse ones, and the counts of bins with diffuse and other ones.
    """
    sums, diffuse_counts, object_counts = np.zeros(values.shape), np.zeros(len(values)), np.zeros(len(values))
    for i in range(len(values)):
        min_z, max_z = segments.min_z[i] - SEGMENT_GAP, segments.max_z[i] + SEGMENT_GAP
        for bin_index in windows[i]:
            has_diffuse = has_object = False
            for j in range(segments.starts[bin_index], segments.starts[bin_index + 1]):
                if segments.max_z[j] >= min_z and segments.min_z[j] <= max_z:
                    has_diffuse |= is_diffuse[j]
                    has_object |= not is_diffuse[j]
                    for k in range(values.shape[1]):
                        sums[i, k] += values[j, k] * is_diffuse[j]
            diffuse_counts[i] += has_diffuse and not has_object
            object_counts[i] += has_object
    return sums, diffuse_counts, object_counts
