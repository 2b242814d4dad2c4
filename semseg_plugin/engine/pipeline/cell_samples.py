"""Reduction of blocks to sparse raster cells, from which any window of the survey can be rasterized.

A cell holds the maximum or minimum z of its points. That depends neither on the order of the points nor on how they
were split into tiles and blocks, so neither does anything that is computed from windows anchored to the map.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product

import numpy as np

from ...core.progress import Progress
from ..geometry.bounds import Bounds, buffer_bounds, intersects_bounds
from ..geometry.grid import Grid, create_covering_grid
from ..geometry.grouping import sort_by_group
from ..geometry.parallel import get_thread_count, kernel, map_concurrently, map_in_threads
from ..geometry.point_cloud import PointCloud
from ..io.array_store import ArrayStore, SpillableArray, load_array

WINDOW_WIDTH = 256.0
"""Metres. The origin of a `PointCloud` is a multiple of it."""

WindowKey = tuple[int, int]
"""The row and column of a window on the map."""

_MAX_CONCURRENT_WINDOWS = 4
_BOUNDS_STEP = 16.0
_CELL_DTYPE = np.dtype([("row", np.uint16), ("column", np.uint16), ("z", np.float32)])


@dataclass(frozen=True)
class CellChannel:
    """The maximum z, or the minimum if `is_minimum`, of the classes `codes` in cells of `cell_size`, a power of 2."""

    codes: tuple[int, ...]
    cell_size: float
    is_minimum: bool = False


@dataclass(frozen=True)
class VoxelChannel:
    """The centres of the voxels of `voxel_size` metres that contain a point of the classes `codes`."""

    codes: tuple[int, ...]
    voxel_size: float


@dataclass(frozen=True)
class WindowSamples:
    """What one block contributes to one channel in one window. `bounds` encloses it."""

    channel: CellChannel | VoxelChannel
    window: WindowKey
    bounds: Bounds
    records: SpillableArray


def sample_channels(
    points: PointCloud, channels: Sequence[CellChannel | VoxelChannel], store: ArrayStore
) -> list[WindowSamples]:
    """Reduce `points`, of which there is at least one, in each of `channels` and each window that they occupy."""
    windows = Grid.from_points(points, WINDOW_WIDTH)
    order, starts = sort_by_group(windows.get_cell_indices(points), windows.shape[0] * windows.shape[1])
    samples = []
    for window_index in np.flatnonzero(np.diff(starts)).tolist():
        row, column = divmod(window_index, windows.shape[1])
        window, indices = (windows.row + row, windows.column + column), order[slice(*starts[window_index:][:2])]
        results = map_in_threads(partial(_sample_window, points, indices, window), channels)
        samples += [
            replace(result, records=store.add_array(load_array(result.records))) for result in results if result
        ]
    return samples


def _sample_window(
    points: PointCloud, indices: np.ndarray, window: WindowKey, channel: CellChannel | VoxelChannel
) -> WindowSamples | None:
    west, south = get_window_bounds(window)[:2]
    offset = (points.origin[0] - west, points.origin[1] - south)
    indices = _select_classes(points.classification, indices, np.isin(np.arange(256), channel.codes))
    if not len(indices):
        return None
    if isinstance(channel, VoxelChannel):
        # Half a millimetre keeps the voxel borders off the 5 mm lattice of the points, despite float32 rounding.
        positions = (points.xyz[indices] + np.array([*offset, 0.0]) + 0.0005) / channel.voxel_size
        records = np.unique(np.floor(positions).astype(np.int32), axis=0)
        x, y, size = records[:, 0], records[:, 1], channel.voxel_size
    else:
        records, sign = np.empty(len(indices), _CELL_DTYPE), -1 if channel.is_minimum else 1
        records = records[: _reduce_cells(points.xyz, indices, *offset, channel.cell_size, sign, records)].copy()
        x, y, size = records["column"], records["row"], channel.cell_size
    bounds = (west + x.min() * size, south + y.min() * size, west + (x.max() + 1) * size, south + (y.max() + 1) * size)
    return WindowSamples(channel, window, bounds, records)


def get_window_bounds(window: WindowKey) -> Bounds:
    return Grid(WINDOW_WIDTH, window[1], window[0], (1, 1)).bounds


def group_by_window(positions: np.ndarray) -> Iterator[tuple[WindowKey, np.ndarray]]:
    """Yield each window that contains some of the (n, 2) map `positions`, with their indices."""
    windows, groups = np.unique(positions // WINDOW_WIDTH, axis=0, return_inverse=True)
    indices = np.split(np.argsort(groups, kind="stable"), np.cumsum(np.bincount(groups))[:-1])
    for (column, row), window_indices in zip(windows.astype(int).tolist(), indices, strict=False):
        yield (row, column), window_indices


def look_up_cells(raster: np.ndarray, grid: Grid, positions: np.ndarray) -> np.ndarray:
    """Return the (n,) values of `raster` at the (n, 2) map `positions`, which lie on `grid`."""
    columns, rows = (positions // grid.cell_size).astype(np.intp).T
    return raster[rows - grid.row, columns - grid.column]


def map_windows[Result](
    function: Callable[[WindowKey], Result], windows: Sequence[WindowKey], progress: Progress
) -> Iterator[Result]:
    """Yield `function(window)` in order, with a bounded number of windows in progress in threads."""
    results = map_concurrently(function, windows, min(get_thread_count(), _MAX_CONCURRENT_WINDOWS))
    for count, result in enumerate(results, 1):
        progress.advance(count / len(windows))
        yield result


class SampleIndex:
    """The samples of a whole survey, by channel and window."""

    def __init__(self, samples: Iterable[WindowSamples]) -> None:
        self._samples: dict[object, dict[WindowKey, list[WindowSamples]]] = defaultdict(dict)
        for sample in samples:
            self._samples[sample.channel].setdefault(sample.window, []).append(sample)

    def list_windows(self, channel: CellChannel | VoxelChannel, margin: float = 0.0) -> list[WindowKey]:
        """Return the windows that have samples within `margin` metres, in rows from south to north."""
        windows = set(self._samples.get(channel, ()))
        for samples in self._samples.get(channel, {}).values() if margin else ():
            for sample in samples:
                windows.update(_list_overlapping_windows(buffer_bounds(sample.bounds, margin)))
        return sorted(windows)

    def find_occupied_bounds(self, channel: CellChannel, window: WindowKey, margin: float = 0.0) -> Bounds | None:
        """Return a part of `window`, aligned to 16 m, that covers all of its cells within `margin` of a sample."""
        bounds = get_window_bounds(window)
        grid = create_covering_grid(buffer_bounds(bounds, margin), channel.cell_size)
        is_empty, extents = np.isnan(self.rasterize(channel, grid)), []
        for axis in (0, 1):
            if not len(indices := np.flatnonzero(~is_empty.all(axis=axis))):
                return None
            lower = (indices[0] * channel.cell_size - 2 * margin) // _BOUNDS_STEP * _BOUNDS_STEP
            upper = (indices[-1] * channel.cell_size // _BOUNDS_STEP + 1) * _BOUNDS_STEP
            extents.append(bounds[axis] + np.clip([lower, upper], 0, WINDOW_WIDTH))
        (west, east), (south, north) = np.array(extents).tolist()
        return west, south, east, north

    def rasterize(self, channel: CellChannel, grid: Grid) -> np.ndarray:
        """Return (rows, columns) float32 metres on `grid`, which has the channel's cell size; NaN in empty cells."""
        raster, size = np.full(grid.shape, np.nan, np.float32), round(WINDOW_WIDTH / channel.cell_size)
        for (row, column), records in self._iterate_records(channel, grid.bounds):
            sign = -1 if channel.is_minimum else 1
            _scatter_cells(records, row * size - grid.row, column * size - grid.column, sign, raster)
        return raster

    def read_voxels(self, channel: VoxelChannel, bounds: Bounds) -> np.ndarray:
        """Return the sorted, unique (n, 3) float64 map positions of the voxels in `bounds`."""
        parts = [
            (records + 0.5) * channel.voxel_size + (*get_window_bounds(window)[:2], 0.0)
            for window, records in self._iterate_records(channel, bounds)
        ]
        xyz = np.concatenate([np.empty((0, 3)), *parts])
        return np.unique(xyz[((xyz[:, :2] >= bounds[:2]) & (xyz[:, :2] < bounds[2:])).all(axis=1)], axis=0)

    def _iterate_records(self, channel: object, bounds: Bounds) -> Iterator[tuple[WindowKey, np.ndarray]]:
        for window in _list_overlapping_windows(bounds):
            for sample in self._samples.get(channel, {}).get(window, ()):
                if intersects_bounds(sample.bounds, bounds):
                    yield window, load_array(sample.records)


def _list_overlapping_windows(bounds: Bounds) -> list[WindowKey]:
    grid = create_covering_grid(bounds, WINDOW_WIDTH)
    return list(product(range(grid.row, grid.row + grid.shape[0]), range(grid.column, grid.column + grid.shape[1])))


@kernel
def _select_classes(classes: np.ndarray, indices: np.ndarray, is_selected: np.ndarray) -> np.ndarray:
    selected, count = np.empty(len(indices), indices.dtype), 0
    for index in indices:
        selected[count] = index
        count += is_selected[classes[index]]
    return selected[:count]


@kernel
def _reduce_cells(
    xyz: np.ndarray, indices: np.ndarray, dx: float, dy: float, cell_size: float, sign: int, records: np.ndarray
) -> int:
    """Fill `records` with the occupied cells of one window, and return their count."""
    size, scale = int(WINDOW_WIDTH / cell_size), 1 / cell_size
    record_indices = np.full((size, size), -1, np.int32)
    count = 0
    for i in indices:
        row, column = min(int((xyz[i, 1] + dy) * scale), size - 1), min(int((xyz[i, 0] + dx) * scale), size - 1)
        if record_indices[row, column] < 0:
            record_indices[row, column] = count
            records[count].row, records[count].column, records[count].z = row, column, xyz[i, 2]
            count += 1
        else:
            record = records[record_indices[row, column]]
            record.z = sign * max(sign * record.z, sign * xyz[i, 2])
    return count


@kernel
def _scatter_cells(records: np.ndarray, row_offset: int, column_offset: int, sign: int, raster: np.ndarray) -> None:
    for record in records:
        row, column = record.row + row_offset, record.column + column_offset
        is_inside = 0 <= row < raster.shape[0] and 0 <= column < raster.shape[1]
        if is_inside and not sign * raster[row, column] >= sign * record.z:
            raster[row, column] = record.z
