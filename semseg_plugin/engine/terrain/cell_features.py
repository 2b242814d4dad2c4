"""Per-cell input features of the automatic ground filter. All are invariant to a vertical offset."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from ..geometry.grid import Grid
from ..geometry.parallel import kernel, map_in_threads
from ..geometry.point_cloud import PointCloud
from .cell_set import CellSet
from .dense_low_noise import find_dense_low_noise
from .interpolation import rasterise_cells
from .morphology import create_region, dilate_raster, erode_raster, find_occupied_blocks
from .planes import SEARCH_RADIUS, compute_plane_features, fill_from_nearest
from .step_features import measure_ray_steps, measure_segment_borders
from .thinning import compute_cell_offsets, compute_centre_distances, select_minima_by_cell

CELL_SIZE = 1.0
ALIGNMENT = 16
"""Side of the networks' coarsest cell, in cells."""
FILL_RADIUS = 4
"""Radius of the nearest-neighbour fill of empty cells, in cells."""
OPENING_RADII = (2, 4, 8, 16, 32, 72, 155)

# Heights are quantised to 5 mm near zero, and logarithmically up to 28 m.
_HEIGHT_RESOLUTION, _LINEAR_RANGE, _GAIN = 0.005, 0.1, 20
_LEVELS = np.rint(_GAIN * np.arcsinh(np.arange(5700) * _HEIGHT_RESOLUTION / _LINEAR_RANGE)).astype(np.int8)
_UNIT_HEIGHT = 0.4
"""The height, in metres, that encodes 1 in a dimensionless feature."""


@dataclass(frozen=True)
class CellCandidates:
    """The lowest, most central and highest point of each occupied cell, on a padded grid."""

    grid: Grid
    lowest: PointCloud
    central: PointCloud
    highest: PointCloud
    cells: np.ndarray

    @classmethod
    def from_points(cls, points: PointCloud) -> CellCandidates:
        bounding_grid = Grid.from_points(points, CELL_SIZE)
        row, column = (
            (start - SEARCH_RADIUS) // ALIGNMENT * ALIGNMENT for start in (bounding_grid.row, bounding_grid.column)
        )
        rows = -((row - bounding_grid.row - bounding_grid.shape[0] - SEARCH_RADIUS) // ALIGNMENT) * ALIGNMENT
        columns = -((column - bounding_grid.column - bounding_grid.shape[1] - SEARCH_RADIUS) // ALIGNMENT) * ALIGNMENT
        grid = Grid(CELL_SIZE, column, row, (rows, columns))
        lowest, central, highest = find_candidate_indices(points)
        cells = grid.get_cell_indices(points).take(lowest)
        is_low_noise = find_dense_low_noise(
            *(rasterise_cells(grid, cells, points.xyz[indices, 2]) for indices in (lowest, central))
        )
        lowest = np.where(is_low_noise.take(cells), central, lowest)
        return cls(grid, points[lowest], points[central], points[highest], cells)

    @cached_property
    def surface(self) -> np.ndarray:
        """(rows, columns) float32 minimum elevations in metres, with empty cells filled within `FILL_RADIUS`."""
        return self.fill_raster(self.lowest.xyz[:, 2])

    @cached_property
    def mask(self) -> CellSet:
        """The m cells in which `surface` is finite. Features and the networks' outputs exist only in these."""
        return CellSet.from_mask(np.isfinite(self.surface))

    @cached_property
    def mask_positions(self) -> np.ndarray:
        """The (n,) position in `mask` of each occupied cell."""
        return self.mask.get_positions(self.cells)

    @cached_property
    def _occupied_blocks(self) -> np.ndarray:
        return find_occupied_blocks(self.grid.compute_occupancy(self.lowest))

    def create_region(self, radius: int) -> np.ndarray:
        """Return the region in which a morphological filter of `radius` cells is exact in and next to `mask`."""
        return create_region(self._occupied_blocks, radius + 2 * FILL_RADIUS)

    def fill_raster(self, values: np.ndarray) -> np.ndarray:
        """Rasterise (n,) `values`, and fill the NaN cells within `FILL_RADIUS`."""
        return fill_from_nearest(self.rasterise_values(values), FILL_RADIUS, self.create_region(0))

    def spread_values(self, values: np.ndarray) -> np.ndarray:
        """Scatter (n,) `values`, one per occupied cell, into (m,) float32 for the cells of `mask`; NaN elsewhere."""
        spread = np.full(len(self.mask), np.nan, np.float32)
        spread[self.mask_positions] = values
        return spread

    def sample_minima(self, raster: np.ndarray, radius: int) -> np.ndarray:
        """Return the (m,) minima of `raster` over a square of `radius` cells around each cell of `mask`."""
        return self.mask.sample_raster(erode_raster(raster, radius, self.create_region(radius)))

    def sample_maxima(self, raster: np.ndarray, radius: int) -> np.ndarray:
        """Return the (m,) maxima of `raster` over a square of `radius` cells around each cell of `mask`."""
        return self.mask.sample_raster(dilate_raster(raster, radius, self.create_region(radius)))

    def rasterise_values(self, values: np.ndarray) -> np.ndarray:
        """Scatter (n,) `values`, one per occupied cell, into a (rows, columns) float32 raster; NaN elsewhere."""
        return rasterise_cells(self.grid, self.cells, values)


def find_candidate_indices(points: PointCloud) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return (cells,) int32 indices of each cell's lowest (ground candidate), most central and highest point."""
    if not len(points):
        return (np.empty(0, np.int32),) * 3
    grid, z = Grid.from_points(points, CELL_SIZE), points.xyz[:, 2]
    cells = grid.get_cell_indices(points)
    key_functions: list[Callable[[], np.ndarray]] = [
        z.copy,
        partial(compute_centre_distances, points, CELL_SIZE),
        partial(np.negative, z),
    ]
    lowest, central, highest = map_in_threads(
        lambda compute_key: select_minima_by_cell(points, grid, cells, compute_key()), key_functions
    )
    return lowest, central, highest


def is_same_position(first: PointCloud, second: PointCloud) -> np.ndarray:
    """Return (n,) bool. numpy's `all` is slow along a short axis."""
    x, y, z = (first.xyz == second.xyz).T
    return x & y & z


def compute_cell_features(candidates: CellCandidates) -> np.ndarray:
    """Compute (51, m) int8 features of the cells of `candidates.mask`. Channel 0 is a nonzero constant.

    Channels 1 to 4 are the height differences to the east, west, north and south; the others have no direction.
    """
    lowest, central, highest, mask = candidates.lowest, candidates.central, candidates.highest, candidates.mask
    z, spread, surface = lowest.xyz[:, 2], candidates.spread_values, mask.sample_raster(candidates.surface)
    lowest_xyz = np.stack([*map(candidates.rasterise_values, (*compute_cell_offsets(lowest, CELL_SIZE), z))])
    planes = compute_plane_features(lowest_xyz, candidates.cells)
    del lowest_xyz
    # A single low outlier would lower every opening that contains it.
    without_outliers = candidates.fill_raster(np.where(planes[-1] > 0, np.nan, z))
    opened_1 = _open_occupied(candidates, without_outliers, 1)
    has_returns = lowest.return_count > 0
    point_features = [
        np.ones(len(lowest)),
        ~is_same_position(central, lowest),
        np.hypot(*compute_cell_offsets(central, CELL_SIZE)) * 2,
        has_returns * np.where(lowest.return_count > 1, 1, -1),
        lowest.return_number < lowest.return_count,
        highest.return_count > 1,
        ~(is_same_position(highest, central) | is_same_position(highest, lowest)),
    ]
    plane_scales = np.array([1, 1, 1, 1, _UNIT_HEIGHT, 1, _UNIT_HEIGHT, _UNIT_HEIGHT, 0.1, _UNIT_HEIGHT], np.float32)

    def compute_ray_features() -> list[np.ndarray]:
        opened_2 = _open_occupied(candidates, without_outliers, 2)
        *cumulative_steps, ascent_proximity, descent_proximity = measure_ray_steps(opened_2, mask.indices)
        return [*cumulative_steps, ascent_proximity * _UNIT_HEIGHT, descent_proximity * _UNIT_HEIGHT]

    def compute_segment_features(elevation: np.ndarray, max_step: float) -> list[np.ndarray]:
        size, balance, drop = measure_segment_borders(elevation, mask.indices, max_step)
        return [size * _UNIT_HEIGHT, balance * _UNIT_HEIGHT, drop]

    def compute_top_hat(raster: np.ndarray, radius: int) -> list[np.ndarray]:
        return [surface - mask.sample_raster(_open_occupied(candidates, raster, radius))]

    def compute_bottom_hat(radius: int) -> list[np.ndarray]:
        return [surface + mask.sample_raster(_open_occupied(candidates, -opened_1, radius))]

    directions = ((0, 1), (0, -1), (1, 0), (-1, 0))
    return encode_feature_groups(
        [
            lambda: [np.full(len(mask), _UNIT_HEIGHT)],
            lambda: (surface - mask.sample_raster(candidates.surface, *direction) for direction in directions),
            lambda: (spread(feature * _UNIT_HEIGHT) for feature in point_features),
            lambda: (spread(item.xyz[:, 2] - z) for item in (central, highest)),
            lambda: map(spread, planes * plane_scales[:, None]),
            lambda: [surface - mask.sample_raster(opened_1)],
            *(partial(compute_top_hat, without_outliers, radius) for radius in OPENING_RADII),
            *(partial(compute_top_hat, candidates.surface, radius) for radius in (1, 3, 10)),
            *(partial(compute_bottom_hat, radius) for radius in (3, 10)),
            lambda: [surface - candidates.sample_minima(without_outliers, 3)],
            lambda: [candidates.sample_maxima(opened_1, 3) - surface],
            compute_ray_features,
            lambda: compute_segment_features(without_outliers, 0.5),
            lambda: compute_segment_features(opened_1, 1.1),
        ]
    )


def encode_feature_groups(groups: Sequence[Callable[[], Iterable[np.ndarray]]]) -> np.ndarray:
    """Call `groups` in parallel, and quantise the (m,) heights that they return into (channels, m) int8."""
    encoded_groups = map_in_threads(lambda group: list(map(encode_heights, group())), groups)
    return np.stack([channel for channels in encoded_groups for channel in channels])


def encode_heights(heights: np.ndarray) -> np.ndarray:
    """Quantise `heights` in metres to int8, linearly near zero and logarithmically beyond; NaN becomes 0."""
    return _quantise_heights(np.ascontiguousarray(heights, np.float32).ravel(), _LEVELS).reshape(heights.shape)


def decode_heights(levels: np.ndarray) -> np.ndarray:
    """Convert quantisation `levels`, which may be fractional, back to metres."""
    return _LINEAR_RANGE * np.sinh(np.clip(levels, -127, 127) / _GAIN)


def _open_occupied(candidates: CellCandidates, raster: np.ndarray, radius: int) -> np.ndarray:
    """Compute an opening with squares centred on occupied cells only, so that the grid's padding has no effect."""
    region = candidates.create_region(radius)
    eroded = erode_raster(raster, radius, region)
    np.copyto(eroded, raster, where=np.isnan(raster))
    return dilate_raster(eroded, radius, region)


@kernel
def _quantise_heights(heights: np.ndarray, levels: np.ndarray) -> np.ndarray:
    codes = np.empty(len(heights), np.int8)
    for i in range(len(heights)):  # without branches, since the signs are unpredictable
        sign, magnitude = (heights[i] > 0) - (heights[i] < 0), abs(heights[i]) * (1 / _HEIGHT_RESOLUTION) + 0.5
        codes[i] = sign * levels[np.uint32(magnitude if magnitude < len(levels) else len(levels) - 1.0)]
    return codes
