"""Height discontinuity features. A roof has upward steps from all directions, a terrace from only some."""

from __future__ import annotations

from functools import reduce

import numpy as np

from ..geometry.parallel import inline_kernel, kernel, map_in_threads

MIN_STEP_HEIGHT = 1.3
"""Height difference between adjacent cells above which a ray counts a step, in metres."""
DIRECTIONS = ((0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (1, -1), (-1, 1), (-1, -1))
MAX_ROOF_AREA = 100_000
"""In cells. Border features fade out for larger segments, so that they do not depend on where a window crops them."""


def measure_ray_steps(surface: np.ndarray, cells: np.ndarray) -> list[np.ndarray]:
    """Accumulate height steps along rays from eight directions.

    Returns six (n,) float32 arrays for the ascending flat indices `cells`: the minimum, third, sixth and maximum of the
    eight sums, in metres, and the proximity, from 0 to 1, of the last upward and the last downward step.
    """
    is_requested = np.zeros(surface.size, bool)
    is_requested[cells] = True
    scanned = np.flatnonzero(is_requested | np.isfinite(surface).ravel())
    arguments = (*np.divmod(scanned, surface.shape[1]), surface.take(scanned), sum(surface.shape))
    scans = map_in_threads(lambda direction: _scan_direction(*arguments, *direction), DIRECTIONS)
    cumulative = [height for height, _ in scans]
    for sort_pass in range(len(cumulative)):  # odd-even sort of whole arrays, much faster than a sort per cell
        for i in range(sort_pass % 2, len(cumulative) - 1, 2):
            cumulative[i : i + 2] = (
                np.minimum(cumulative[i], cumulative[i + 1]),
                np.maximum(cumulative[i], cumulative[i + 1]),
            )
    ascent, descent = (
        reduce(np.add, (np.maximum(sign * last_step, 0) for _, last_step in scans)) / len(scans) for sign in (1, -1)
    )
    positions = np.flatnonzero(is_requested.take(scanned))
    return [values.take(positions) for values in (*(cumulative[rank] for rank in (0, 2, 5, 7)), ascent, descent)]


def measure_segment_borders(surface: np.ndarray, cells: np.ndarray, max_step: float) -> list[np.ndarray]:
    """Compute features of the connected components whose adjacent cells differ by at most `max_step` metres.

    Returns three (n,) float32 arrays for the flat indices `cells`: the normalised log area, the mean sign of the border
    steps (1 if all descend, -1 if all ascend), and the mean border drop in metres.
    """
    segments = label_segments(surface, max_step)
    area, border, sign_sum, drop = _accumulate_segment_statistics(surface, segments).T
    weight = np.clip(3 - 2 * area / MAX_ROOF_AREA, 0, 1) / np.maximum(border, 1)
    size = np.log1p(np.minimum(area, 1.5 * MAX_ROOF_AREA)) / np.log(MAX_ROOF_AREA)
    labels = segments.take(cells)
    return [values.astype(np.float32).take(labels) for values in (size, sign_sum * weight, drop * weight)]


@inline_kernel
def _decay_ray(height: np.float32, sign: np.float32) -> tuple[np.float32, np.float32]:
    # Negative sums offset the ascent out of a ditch, and decay faster than positive sums.
    decayed = max(float(height * 0.996 - 0.002), 0.0) if height > 0 else min(float(height * 0.96 + 0.01), 0.0)
    return np.float32(decayed), np.float32(sign * 0.99 if abs(sign) > 0.04 else 0.0)


@kernel
def _scan_direction(
    rows: np.ndarray, columns: np.ndarray, z: np.ndarray, max_ray: int, dy: int, dx: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return the cumulative step height and the sign of the last step at each cell; both decay with distance.

    The (n,) cells are in row-major order. `max_ray` is at least the sum of any row and column.
    """
    cumulative, last_step = np.empty_like(z), np.empty_like(z)
    previous_cells, last_valid_z = np.full(2 * max_ray + 1, -1), np.full(2 * max_ray + 1, np.nan, np.float32)
    is_forward, positions = dy > 0 or (dy == 0 and dx > 0), rows if dy else columns
    for count in range(len(z)):
        i = count if is_forward else len(z) - 1 - count
        ray = max_ray + rows[i] * dx - columns[i] * dy
        j, previous, sign = previous_cells[ray], np.float32(0), np.float32(0)
        if j >= 0:
            previous, sign, gap = cumulative[j], last_step[j], abs(positions[i] - positions[j]) - 1
            while gap and (previous != 0 or sign != 0):
                (previous, sign), gap = _decay_ray(previous, sign), gap - 1
        step, height = z[i] - last_valid_z[ray], previous
        if abs(step) > MIN_STEP_HEIGHT:
            height, sign = previous + step, np.float32(1 if step > 0 else -1)
            if previous > MIN_STEP_HEIGHT and height < 0.35 * previous:  # a descent of over 65% returns to ground level
                height = np.float32(0)
        cumulative[i], last_step[i] = _decay_ray(height, sign)
        previous_cells[ray] = i
        if not np.isnan(z[i]):
            last_valid_z[ray] = z[i]
    return cumulative, last_step


@inline_kernel
def _find_root(parents: np.ndarray, cell: int) -> int:
    while parents[cell] != cell:
        parents[cell] = parents[parents[cell]]
        cell = parents[cell]
    return cell


@kernel
def label_segments(surface: np.ndarray, max_step: float) -> np.ndarray:
    """Label connected components as (rows, columns) int32, numbered from 1; 0 in empty cells."""
    columns, heights = surface.shape[1], surface.ravel()
    parents = np.empty(surface.size, np.int32)  # defined only in occupied cells
    for cell in range(surface.size):
        if np.isnan(heights[cell]):
            continue
        parents[cell] = cell
        for other in (cell - 1 if cell % columns else -1, cell - columns):
            if other >= 0 and abs(heights[cell] - heights[other]) <= max_step:
                a, b = _find_root(parents, cell), _find_root(parents, other)
                parents[max(a, b)] = min(a, b)
    labels, count = np.zeros(surface.size, np.int32), 0
    for cell in range(surface.size):
        if np.isnan(heights[cell]):
            continue
        if parents[cell] != cell:
            labels[cell] = labels[parents[cell]]
        else:
            count += 1
            labels[cell] = count
    return labels.reshape(surface.shape)


@kernel
def _accumulate_segment_statistics(surface: np.ndarray, segments: np.ndarray) -> np.ndarray:
    """Return (segments + 1, 4) float64: cell count, border step count, sum of step signs, and sum of drops."""
    totals = np.zeros((segments.max() + 1, 4))
    for r in range(1, surface.shape[0]):
        for c in range(1, surface.shape[1]):
            label = segments[r, c]
            if not label:
                continue
            totals[label, 0] += 1
            for row, column in ((r - 1, c), (r, c - 1)):
                other_label = segments[row, column]
                if label != other_label and other_label > 0:
                    drop = min(max(surface[r, c] - surface[row, column], -8.0), 8.0)
                    for segment, signed_drop in ((label, drop), (other_label, -drop)):
                        totals[segment, 1] += 1
                        totals[segment, 2] += np.sign(signed_drop)
                        totals[segment, 3] += signed_drop
    return totals
