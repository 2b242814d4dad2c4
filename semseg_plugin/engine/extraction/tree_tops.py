"""Detection of tree tops: a logistic model decides which local maxima of the canopy surface are the top of a tree.

Maxima are sought in elevations, because subtracting a sloping terrain would tilt each crown. The weights are fitted to
generated stands by `python -m benchmarks.fit_tree_tops`, which prints them.
"""

from __future__ import annotations

import numpy as np

from ..geometry.parallel import kernel
from .masks import close_surface

CELL_SIZE = 0.5
MIN_HEIGHT = 2.0
"""Metres. Lower vegetation is not a tree."""

# By canopy cover from 0 to 1. In a closed canopy, a weak maximum is more often a suppressed tree than a branch.
_MIN_LOGITS = (0.0, -1.4)
_MIN_SEPARATION = 1.9
_CERTAIN_ISOLATION = 6.0  # a maximum with no higher cell within this distance is a top
_RING_RADII = (1.1, 2.1, 3.3, 5.0, 7.5)
_LEVELS = (3.0, 0.0, -1.5, -4.0)  # metres above the candidate; they bound five layers
_PADDING = 15  # cells
_MAX_TRAINED_HEIGHT = 40.0

# fmt: off
_WEIGHTS = np.array([
    -0.4, 1.66, 0.36, -2.94, 0.15,  # distance to the nearest higher cell
    2.52, -1.43, -2.4, 1.2, 3.94, -0.4, 1.17, -2.18, -2.32,  # cover, intercept, height, occupancy, saddle, offset
    -1.24, -0.97, -0.12, 0.59, -0.27,  # each row: the layers of one ring, from the highest
    -1.68, -2.19, -2.03, -0.64, -0.1,
    0.02, -1.3, -1.04, -0.36, 0.16,
    0.33, -1.01, -1.69, -0.22, 0.66,
    -0.41, 1.23, -0.29, -0.34, 0.3,
])
# fmt: on


def find_tree_tops(canopy: np.ndarray, heights: np.ndarray) -> np.ndarray:
    """Return the (n, 2) row and column of each top. Only cells within 11 m affect a top.

    Args:
        canopy: (rows, columns) float32 maximum z of the vegetation; NaN where there is none above `MIN_HEIGHT`.
        heights: (rows, columns) float32 height of `canopy` above the ground.
    """
    candidates, features = compute_candidate_features(canopy, heights)
    return candidates[select_tops(candidates, features, _WEIGHTS)]


def select_tops(candidates: np.ndarray, features: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Return the indices of the probable candidates that have no more probable one within `_MIN_SEPARATION`."""
    logits = (features * weights).sum(axis=1)
    log_isolation, cover = features[:, 1], features[:, 5]
    is_probable = logits > np.interp(cover, (0, 1), _MIN_LOGITS)
    indices = np.flatnonzero(is_probable | (log_isolation > np.log(_CERTAIN_ISOLATION)))
    cells, logits = candidates[indices], logits[indices]
    return indices[~_find_suppressed(cells, logits, _MIN_SEPARATION / CELL_SIZE)]


def compute_candidate_features(canopy: np.ndarray, heights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the (n, 2) row and column of the 3 x 3 local maxima, and their (n, features) float64 features."""
    padded = np.pad(canopy, _PADDING, constant_values=np.nan)
    candidates = np.argwhere(_find_local_maxima(padded))
    offsets = np.indices((2 * _PADDING + 1,) * 2).reshape(2, -1).T - _PADDING
    distances = np.hypot(*offsets.T) * CELL_SIZE
    order = np.argsort(distances, kind="stable")[1 : np.count_nonzero(distances <= _RING_RADII[-1])]
    rings = np.searchsorted(_RING_RADII, distances[order])
    counts, measures = np.zeros((len(candidates), len(_RING_RADII), len(_LEVELS) + 1)), np.zeros((len(candidates), 6))
    # The closing fills the pits between branches, which depend on the season and on the point density.
    closed = np.pad(close_surface(canopy), _PADDING, constant_values=-np.inf)
    _measure_neighbourhoods(padded, closed, candidates, offsets[order], rings, counts, measures)
    candidates -= _PADDING
    height = np.minimum(heights[tuple(candidates.T)], _MAX_TRAINED_HEIGHT)
    fractions = counts / np.bincount(rings)[:, None]
    log_height, log_isolation, depth = np.log(height), np.log(measures[:, 0]), np.sqrt(measures[:, 1])
    occupancy = measures[:, 4] / np.count_nonzero(rings <= 2)
    features = [
        *(log_isolation * factor for factor in (log_isolation, 1, log_height, occupancy, depth)),
        measures[:, 5] / len(rings),
        *(np.ones_like(height), height / 10, log_height, occupancy, depth, depth * occupancy, *measures[:, 2:4].T),
        np.sqrt(fractions).reshape(-1, counts.shape[1] * counts.shape[2]),
    ]
    return candidates, np.column_stack(features)


@kernel
def _find_suppressed(cells: np.ndarray, scores: np.ndarray, radius: float) -> np.ndarray:
    """Non-maximum suppression of (n, 2) `cells`, which are sorted by row."""
    is_suppressed = np.zeros(len(cells), np.bool_)
    for i in range(len(cells)):
        for j in range(i + 1, len(cells)):
            if cells[j, 0] - cells[i, 0] > radius:
                break
            if (cells[j, 0] - cells[i, 0]) ** 2 + (cells[j, 1] - cells[i, 1]) ** 2 < radius**2:
                is_suppressed[j if scores[i] >= scores[j] else i] = True
    return is_suppressed


@kernel
def _find_local_maxima(canopy: np.ndarray) -> np.ndarray:
    """Of equal neighbours, the first in row-major order is the maximum."""
    is_maximum = np.zeros(canopy.shape, np.bool_)
    for row in range(1, canopy.shape[0] - 1):
        for column in range(1, canopy.shape[1] - 1):
            z = canopy[row, column]
            is_highest = not (np.isnan(z) or canopy[row, column - 1] >= z or canopy[row, column + 1] > z)
            for other in range(column - 1, column + 2):
                is_highest &= not (canopy[row - 1, other] >= z or canopy[row + 1, other] > z)
            is_maximum[row, column] = is_highest
    return is_maximum


@kernel
def _measure_neighbourhoods(
    canopy: np.ndarray,
    closed: np.ndarray,
    candidates: np.ndarray,
    offsets: np.ndarray,
    rings: np.ndarray,
    counts: np.ndarray,
    measures: np.ndarray,
) -> None:
    """Count each candidate's neighbours by ring and layer. `offsets` are sorted by distance.

    The `measures` are the distance to the nearest higher cell, the depth of the saddle on the way to it, the
    offset of the foliage's centroid within the second and the third ring, as a fraction of that ring's radius, the
    count of occupied cells within the third ring, and the count of covered cells in all rings.
    """
    for i in range(len(candidates)):
        row, column = candidates[i, 0], candidates[i, 1]
        z, nearest = canopy[row, column], -1
        total, east, north = 1.0, 0.0, 0.0
        for k in range(len(offsets)):
            dy, dx, ring = offsets[k, 0], offsets[k, 1], rings[k]
            dz = closed[row + dy, column + dx] - z
            counts[i, ring, (dz <= _LEVELS[0]) + (dz <= _LEVELS[1]) + (dz <= _LEVELS[2]) + (dz <= _LEVELS[3])] += 1
            measures[i, 5] += dz > -np.inf
            dz = canopy[row + dy, column + dx] - z
            if np.isnan(dz):
                continue
            if nearest < 0 and (dz > 0 or (dz == 0 and (dy < 0 or (dy == 0 and dx < 0)))):
                nearest = k
            if ring <= 2:
                measures[i, 4] += 1
                weight = 1 / (1 + min(dz, 0) ** 2 / 2)
                total, east, north = total + weight, east + weight * dx, north + weight * dy
                for outer in range(max(ring, 1), 3):
                    measures[i, 1 + outer] = np.sqrt(east**2 + north**2) * CELL_SIZE / total / _RING_RADII[outer]
        measures[i, 0], measures[i, 1] = _RING_RADII[-1] + CELL_SIZE, 4.0
        if nearest >= 0:
            dy, dx = offsets[nearest, 0], offsets[nearest, 1]
            step_count, saddle = max(abs(dy), abs(dx)), z
            for step in range(1, step_count):
                y, x = row + dy * step // step_count, column + dx * step // step_count
                highest = np.float32(z - 4)
                for y_cell in range(y, y + 2):
                    for x_cell in range(x, x + 2):
                        highest = np.fmax(highest, canopy[y_cell, x_cell])
                saddle = min(saddle, highest)
            measures[i, 0], measures[i, 1] = np.sqrt(dy * dy + dx * dx) * CELL_SIZE, z - saddle
