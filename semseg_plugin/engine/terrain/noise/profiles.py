"""Histograms of the height above the terrain in square bins, which the high-noise detectors share."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...geometry.grid import Grid
from ...geometry.parallel import kernel
from ...geometry.point_cloud import PointCloud
from ..morphology import dilate_raster

BIN_SIZE = 8.0
"""Side of the square bins, in metres."""
WINDOW_RADIUS = 2
"""Radius of the window over which statistics are pooled, in bins. It must not exceed the padding of a `Grid`."""
LAYER_HEIGHT = 4.0
LAYER_COUNT = 33
FIRST_CLOUD_LAYER = 7
MAX_SPACING = 4.0
MAX_TREE_HEIGHT = 95.0
MIN_HEIGHT = 1.0
"""Height above the terrain up to which a point counts as ground, in metres."""


@dataclass(frozen=True)
class HeightProfiles:
    """The points of a block by bin and by layer of `LAYER_HEIGHT` metres. The first and last layers are unbounded.

    Attributes:
        bin_indices: (n,) int32 index of each point's bin in the flattened `grid`.
        heights: (n,) float32 metres above the highest terrain in the 3 x 3 cells around each point, because a cell at
            a wall may have the elevation of either side. It is 0 for the points not in `elevated_indices`.
        elevated_indices: int32 indices of the points over `MIN_HEIGHT` above the terrain of their own cell.
        counts: (bins, LAYER_COUNT) int32 point counts.
        totals: (bins,) int32 point counts.
        top_layers: (bins,) int32 index of the highest layer that has points.
        spacing: (2, bins) float32 point spacing in the densest of the 3 x 3 bins, in metres, up to `MAX_SPACING`:
            of the points under `FIRST_CLOUD_LAYER`, which a cloud may have thinned, and of all points.
    """

    grid: Grid
    bin_indices: np.ndarray
    heights: np.ndarray
    elevated_indices: np.ndarray
    counts: np.ndarray
    totals: np.ndarray
    top_layers: np.ndarray
    spacing: np.ndarray

    @classmethod
    def from_points(cls, points: PointCloud, cells: np.ndarray, elevation: np.ndarray) -> HeightProfiles:
        """Bin `points`, whose (n,) `cells` index the flattened terrain raster `elevation`."""
        grid = Grid.from_points(points, BIN_SIZE)
        bin_indices = grid.get_cell_indices(points)
        counts = np.zeros((grid.shape[0] * grid.shape[1], LAYER_COUNT), np.int32)
        heights, elevated_indices = _count_heights(points.xyz, cells, elevation, bin_indices, counts)
        totals, top_layers = _summarise_layers(counts)
        max_counts = np.stack([dilate_raster(row.reshape(grid.shape).astype(np.float32), 1).ravel() for row in totals])
        spacing = np.minimum(BIN_SIZE / np.sqrt(np.maximum(max_counts, 1)), MAX_SPACING)
        return cls(grid, bin_indices, heights, elevated_indices, counts, totals[1], top_layers, spacing)

    def get_windows(self, bins: np.ndarray) -> np.ndarray:
        """Return the (len(bins), 25) indices of the bins in the window around each of the occupied `bins`."""
        steps = np.arange(-WINDOW_RADIUS, WINDOW_RADIUS + 1)
        return bins[:, None] + (steps[:, None] * self.grid.shape[1] + steps).ravel()


def estimate_occupied_bins(point_counts: np.ndarray, bin_counts: np.ndarray) -> np.ndarray:
    """Return how many of `bin_counts` bins are expected to be occupied by `point_counts` random points."""
    return bin_counts * -np.expm1(-point_counts / bin_counts)


@kernel
def _summarise_layers(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the (2, bins) sums of `counts` under `FIRST_CLOUD_LAYER` and in all, and each bin's top layer."""
    totals, top_layers = np.zeros((2, len(counts)), np.int32), np.zeros(len(counts), np.int32)
    for row in range(len(counts)):
        low_total = total = top_layer = 0
        for layer in range(LAYER_COUNT):
            total += counts[row, layer]
            low_total += counts[row, layer] * (layer < FIRST_CLOUD_LAYER)
            top_layer = max(top_layer, layer * (counts[row, layer] > 0))
        totals[0, row], totals[1, row], top_layers[row] = low_total, total, top_layer
    return totals, top_layers


@kernel
def compute_window_range(raster: np.ndarray, cell: int, radius: int) -> tuple[float, float]:
    """Return the minimum and maximum of `raster` within `radius` cells of the flat index `cell`, ignoring NaN."""
    row, column = divmod(cell, raster.shape[1])
    minimum, maximum = np.inf, -np.inf
    for r in range(max(row - radius, 0), min(row + radius + 1, raster.shape[0])):
        for c in range(max(column - radius, 0), min(column + radius + 1, raster.shape[1])):
            minimum = raster[r, c] if raster[r, c] < minimum else minimum
            maximum = raster[r, c] if raster[r, c] > maximum else maximum
    return minimum, maximum


@kernel
def _count_heights(
    xyz: np.ndarray, cells: np.ndarray, elevation: np.ndarray, bin_indices: np.ndarray, counts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Add the points to `counts`; return their heights and the indices of the elevated ones."""
    heights, elevated_indices, elevated_count = np.zeros(len(xyz), np.float32), np.empty(len(xyz), np.int32), 0
    flat_elevation = elevation.ravel()
    max_elevation, is_cached = np.empty(elevation.size, np.float32), np.zeros(elevation.size, np.bool_)
    for i in range(len(xyz)):
        cell, layer = cells[i], 0
        if xyz[i, 2] > flat_elevation[cell] + MIN_HEIGHT:
            if not is_cached[cell]:
                max_elevation[cell], is_cached[cell] = compute_window_range(elevation, cell, 1)[1], True
            heights[i] = xyz[i, 2] - max_elevation[cell]
            layer = int(min(max(heights[i] / LAYER_HEIGHT, 0), LAYER_COUNT - 1))
            elevated_indices[elevated_count] = i
            elevated_count += 1
        counts[bin_indices[i], layer] += 1
    return heights, elevated_indices[:elevated_count]
