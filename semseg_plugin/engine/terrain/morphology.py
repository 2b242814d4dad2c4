"""Grey-scale morphology on float32 rasters in which NaN marks an empty cell.

A `region` is (n, 4) int64 rectangles: first row, end row, first column and end column. Only those cells are computed,
and the others are NaN. A result is exact where the region contains the whole structuring element.
"""

from __future__ import annotations

import numpy as np

from ..geometry.parallel import inline_kernel, kernel, run_in_slices

_REGION_BLOCK_SIZE = 16
MIN_TASK_CELLS = 400_000
"""The smallest part of a raster that is worth a thread, in a kernel that takes a few nanoseconds per cell."""
_Step = tuple[int, int, int, int, int]
"""1 for a minimum or -1 for a maximum, then two row and column offsets. Each is applied in both directions."""


def erode_raster(raster: np.ndarray, radius: int, region: np.ndarray | None = None) -> np.ndarray:
    """Compute the minimum over a square window of `radius` cells; NaN where the window is empty.

    The time is O(log(radius)) per cell.
    """
    return _filter_raster(raster, _decompose_square(radius, 1), region)


def dilate_raster(raster: np.ndarray, radius: int, region: np.ndarray | None = None) -> np.ndarray:
    """Compute the maximum over a square window of `radius` cells; NaN where the window is empty."""
    return _filter_raster(raster, _decompose_square(radius, -1), region)


def compute_opening(raster: np.ndarray, radius: int) -> np.ndarray:
    """Remove the peaks that are narrower than a square structuring element of `radius` cells."""
    return _filter_raster(raster, _decompose_square(radius, 1) + _decompose_square(radius, -1), None)


def compute_disc_opening(raster: np.ndarray, radius: int, region: np.ndarray | None = None) -> np.ndarray:
    """Compute the opening by an octagon, which approximates a disc."""
    square_radius = round(radius * (2**0.5 - 1))
    erosion = _decompose_square(square_radius, 1) + _decompose_diamond(radius - square_radius, 1)
    dilation = _decompose_diamond(radius - square_radius, -1) + _decompose_square(square_radius, -1)
    return _filter_raster(raster, erosion + dilation, region)


def find_occupied_blocks(is_occupied: np.ndarray) -> np.ndarray:
    """Reduce a bool raster to the argument of `create_region`, whose result may then exceed a side by up to 15."""
    is_occupied = np.pad(is_occupied, [(0, -size % _REGION_BLOCK_SIZE) for size in is_occupied.shape])
    rows = is_occupied.reshape(-1, _REGION_BLOCK_SIZE, is_occupied.shape[1]).any(axis=1)
    return rows.reshape(len(rows), -1, _REGION_BLOCK_SIZE).any(axis=2)


def create_region(occupied_blocks: np.ndarray, radius: int) -> np.ndarray:
    """Return a region that contains every cell within `radius` rows and columns of `occupied_blocks`."""
    is_included = dilate_raster(occupied_blocks, -(-radius // _REGION_BLOCK_SIZE)) > 0
    rows, edges = np.nonzero(np.diff(is_included, axis=1, prepend=False, append=False))
    return np.column_stack([rows[::2], rows[::2] + 1, edges[::2], edges[1::2]]) * _REGION_BLOCK_SIZE


def get_whole_region(raster: np.ndarray) -> np.ndarray:
    starts = np.arange(0, raster.shape[0], _REGION_BLOCK_SIZE)
    return clip_region(starts[:, None] * (1, 1, 0, 0) + (0, _REGION_BLOCK_SIZE, 0, raster.shape[1]), raster.shape)


def clip_region(region: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    return np.minimum(region, np.repeat(shape, 2))


def _decompose_square(radius: int, sign: int) -> list[_Step]:
    """Five copies of a line segment, side by side, make a segment five times as long."""
    steps: list[_Step] = []
    covered = 0
    while covered < radius:
        outer = min(radius - covered, 4 * covered + 2)
        steps += [(sign, 0, (outer + 1) // 2, 0, outer), (sign, (outer + 1) // 2, 0, outer, 0)]
        covered += outer
    return steps


def _decompose_diamond(radius: int, sign: int) -> list[_Step]:
    """Five copies of a diamond, in a cross, make a diamond twice as wide."""
    steps: list[_Step] = []
    covered = 0
    while covered < radius:
        offset = min(radius - covered, max(covered, 1))
        steps.append((sign, 0, offset, offset, 0))
        covered += offset
    return steps


def _filter_raster(raster: np.ndarray, steps: list[_Step], region: np.ndarray | None) -> np.ndarray:
    source = np.ascontiguousarray(raster, np.float32)
    if not steps:
        return source.copy()
    buffers = [np.empty_like(source) if region is None else np.full_like(source, np.nan) for _ in range(2)]
    region = get_whole_region(source) if region is None else region
    slice_size = -(-len(region) * MIN_TASK_CELLS // source.size) if source.size else 1
    for index, step in enumerate(steps):
        run_in_slices(_apply_step, len(region), source, step, region, buffers[index % 2], min_slice_size=slice_size)
        source = buffers[index % 2]
    return source


@inline_kernel
def _select_extremum(sign: np.float32, first: np.float32, second: np.float32) -> np.float32:
    """Ignores NaN. It compiles to vector instructions, unlike `np.fmin` of signed values."""
    return second if (sign * second < sign * first) | (first != first) else first


@kernel
def _apply_step(
    first_rectangle: int, end_rectangle: int, source: np.ndarray, step: _Step, region: np.ndarray, target: np.ndarray
) -> None:
    """Offsets are clamped to the raster, which equals ignoring the cells outside it."""
    (rows, columns), sign, (_, dy1, dx1, dy2, dx2) = source.shape, np.float32(step[0]), step
    values, results, border = source.reshape(-1), target.reshape(-1), max(dx1, dx2)
    for rectangle in range(first_rectangle, end_rectangle):
        first_column, end_column = region[rectangle, 2], region[rectangle, 3]
        start = min(max(first_column, border), end_column)
        stop = max(min(end_column, columns - border), start)
        for row in range(region[rectangle, 0], region[rectangle, 1]):
            centre = row * columns
            a, b = max(row - dy1, 0) * columns, min(row + dy1, rows - 1) * columns
            c, d = max(row - dy2, 0) * columns, min(row + dy2, rows - 1) * columns
            # Unsigned indices need no wraparound check, which would prevent vectorisation.
            for i in range(start, stop):
                first = _select_extremum(sign, values[np.uint64(a + i - dx1)], values[np.uint64(b + i + dx1)])
                second = _select_extremum(sign, values[np.uint64(c + i - dx2)], values[np.uint64(d + i + dx2)])
                results[np.uint64(centre + i)] = _select_extremum(
                    sign, values[np.uint64(centre + i)], _select_extremum(sign, first, second)
                )
            for edge_start, edge_stop in ((first_column, start), (stop, end_column)):
                for i in range(edge_start, edge_stop):
                    first = _select_extremum(sign, values[a + max(i - dx1, 0)], values[b + min(i + dx1, columns - 1)])
                    second = _select_extremum(sign, values[c + max(i - dx2, 0)], values[d + min(i + dx2, columns - 1)])
                    results[centre + i] = _select_extremum(
                        sign, values[centre + i], _select_extremum(sign, first, second)
                    )
