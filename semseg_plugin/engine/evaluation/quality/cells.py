"""Reduction of points to per-cell extrema and sums, which depend on neither the point order nor the tiling."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from ....core.class_schemes import ASPRS, ClassScheme
from ...geometry.grid import Grid
from ...geometry.parallel import kernel
from ...geometry.point_cloud import PointCloud
from ...io.array_store import ArrayStore, SpillableArray, load_array
from ...pipeline import cell_samples
from ...pipeline.asprs_codes import get_asprs_codes
from ...pipeline.cell_samples import WindowKey
from .specification import GROUND_CLASSES

WINDOW_WIDTH = int(cell_samples.WINDOW_WIDTH)
"""Metres, and cells of the 1 m elevation rasters. The origin of a `PointCloud` is a multiple of it."""
PULSE_CELL_COUNT = 360
"""Cells per window side of the first-return raster: 0.711 m each, twice the pulse spacing of QL0 and QL1."""

# Elevation channels. Each is a maximum, so those of minima store -z. `OBJECT` is what could be unflagged noise.
GROUND_MAX, GROUND_MIN, BUILDING_MAX, BUILDING_MIN, OBJECT_MAX, OBJECT_MIN, STRUCTURE_MAX, WATER_MIN = range(8)
CHANNEL_COUNT = 8
_IGNORED = -1


@dataclass(frozen=True)
class CellRecords:
    """The occupied cells of one block in `window`: (n, 2 + channels) float32 row, column and values."""

    window: WindowKey
    records: SpillableArray


def sample_elevations(points: PointCloud, scheme: ClassScheme, store: ArrayStore) -> list[CellRecords]:
    """Reduce `points` to the elevation channels of 1 m cells, in metres; -inf where a channel has no point."""
    codes, channels = get_asprs_codes(scheme), np.empty((256, 2), np.int64)
    channels[:] = OBJECT_MAX, OBJECT_MIN
    # Classes such as wires, towers and user-defined ones were assigned deliberately, however isolated their points are.
    channels[((codes >= 10) & (codes != 12)) | (np.arange(256) >= 64)] = STRUCTURE_MAX, _IGNORED
    channels[np.isin(codes, ASPRS.noise)] = _IGNORED
    channels[codes == 6] = BUILDING_MAX, BUILDING_MIN
    channels[codes == 9] = _IGNORED, WATER_MIN
    channels[[*scheme.ground, *np.flatnonzero(np.isin(codes, GROUND_CLASSES))]] = GROUND_MAX, GROUND_MIN
    grid = Grid.from_points(points, 1.0)
    raster = np.full((*grid.shape, CHANNEL_COUNT), -np.inf, np.float32)
    _reduce_elevations(points.xyz, points.classification, channels, *grid.get_origin_offset(points), raster)
    return list(_split_into_windows(raster, grid.row, grid.column, WINDOW_WIDTH, -np.inf, store))


def sample_first_returns(points: PointCloud, store: ArrayStore) -> list[CellRecords]:
    """Count the first returns in each cell. A point without a return number counts as one."""
    scale = PULSE_CELL_COUNT / WINDOW_WIDTH
    grid = Grid.from_points(points, 1 / scale)
    column, row = (round(coordinate * scale) for coordinate in points.origin)
    raster = np.zeros((*grid.shape, 1), np.float32)
    _count_first_returns(points.xyz, points.return_number, scale, row - grid.row, column - grid.column, raster)
    return list(_split_into_windows(raster, grid.row, grid.column, PULSE_CELL_COUNT, 0.0, store))


class CellIndex:
    """The records of a whole survey, with `size` cells per window side. They are summed if `is_additive`."""

    def __init__(self, parts: Iterable[CellRecords], size: int, channel_count: int, is_additive: bool) -> None:
        self._size, self._channel_count, self._is_additive = size, channel_count, is_additive
        self.parts: dict[WindowKey, list[SpillableArray]] = defaultdict(list)
        for part in parts:
            self.parts[part.window].append(part.records)

    def rasterize(self, window: WindowKey, margin: int) -> np.ndarray:
        """Return (channels, rows, columns) float32 for `window` and `margin` more cells per side; 0 or NaN if empty."""
        width = self._size + 2 * margin
        raster = np.full((self._channel_count, width, width), 0 if self._is_additive else np.nan, np.float32)
        for row, column in product((-1, 0, 1), repeat=2):
            for records in self.parts.get((window[0] + row, window[1] + column), ()):
                offsets = row * self._size + margin, column * self._size + margin
                _scatter_records(load_array(records), *offsets, self._is_additive, raster)
        return raster


def _split_into_windows(
    raster: np.ndarray, row: int, column: int, size: int, empty_value: float, store: ArrayStore
) -> Iterator[CellRecords]:
    """Yield the records of (rows, columns, channels) `raster`, whose first cell is at `row`, `column` on the map."""
    row_range = range(row // size, (row + raster.shape[0] - 1) // size + 1)
    column_range = range(column // size, (column + raster.shape[1] - 1) // size + 1)
    buffer = np.empty((size * size, 2 + raster.shape[2]), np.float32)
    for window in product(row_range, column_range):
        if count := _gather_records(
            raster, window[0] * size - row, window[1] * size - column, size, empty_value, buffer
        ):
            yield CellRecords(window, store.add_array(buffer[:count].copy()))


@kernel
def _reduce_elevations(
    xyz: np.ndarray, classes: np.ndarray, channels: np.ndarray, dx: float, dy: float, raster: np.ndarray
) -> None:
    for i in range(len(xyz)):
        row, column = int(xyz[i, 1] + dy), int(xyz[i, 0] + dx)
        max_channel, min_channel = channels[classes[i], 0], channels[classes[i], 1]
        if max_channel != _IGNORED:
            raster[row, column, max_channel] = max(raster[row, column, max_channel], xyz[i, 2])
        if min_channel != _IGNORED:
            raster[row, column, min_channel] = max(raster[row, column, min_channel], -xyz[i, 2])


@kernel
def _count_first_returns(
    xyz: np.ndarray, return_numbers: np.ndarray, scale: float, row_offset: int, column_offset: int, raster: np.ndarray
) -> None:
    for i in range(len(xyz)):
        if return_numbers[i] <= 1:
            row, column = int(np.floor(xyz[i, 1] * scale)), int(np.floor(xyz[i, 0] * scale))
            raster[row + row_offset, column + column_offset, 0] += 1


@kernel
def _gather_records(
    raster: np.ndarray, first_row: int, first_column: int, size: int, empty_value: float, records: np.ndarray
) -> int:
    count = 0
    for row in range(max(first_row, 0), min(first_row + size, raster.shape[0])):
        for column in range(max(first_column, 0), min(first_column + size, raster.shape[1])):
            records[count, 0], records[count, 1], is_occupied = row - first_row, column - first_column, False
            for channel in range(raster.shape[2]):
                records[count, 2 + channel] = raster[row, column, channel]
                is_occupied |= raster[row, column, channel] != empty_value
            count += is_occupied
    return count


@kernel
def _scatter_records(
    records: np.ndarray, row_offset: int, column_offset: int, is_additive: bool, raster: np.ndarray
) -> None:
    for i in range(len(records)):
        row, column = int(records[i, 0]) + row_offset, int(records[i, 1]) + column_offset
        if 0 <= row < raster.shape[1] and 0 <= column < raster.shape[2]:
            for channel in range(len(raster)):
                value = records[i, 2 + channel]
                if is_additive:
                    raster[channel, row, column] += value
                elif value > -np.inf and not raster[channel, row, column] >= value:
                    raster[channel, row, column] = value
