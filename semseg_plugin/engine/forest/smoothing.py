"""Edge-preserving smoothing: a neighbour average of probabilities, with weights that fall with height difference."""

from __future__ import annotations

import numpy as np

from ..geometry.parallel import kernel, run_in_slices


def smooth_probabilities(
    probabilities: np.ndarray,
    heights: np.ndarray,
    neighbours: np.ndarray,
    voxel_size: float,
    is_above_ground: bool,
    iterations: int,
) -> np.ndarray:
    """Average (n, classes) `probabilities` over (n, k) `neighbours`.

    If `is_above_ground`, `heights` are relative to the terrain, and the tolerance grows with height: 0.1 m separates
    classes on the ground, but 1 m rarely does on a roof.
    """
    for _ in range(iterations):
        smoothed = np.empty_like(probabilities)
        run_in_slices(
            _smooth_rows,
            len(heights),
            probabilities,
            heights,
            neighbours,
            voxel_size / (8 if is_above_ground else 2),
            0.15 * is_above_ground,
            smoothed,
        )
        probabilities = smoothed
    return probabilities


@kernel
def _smooth_rows(
    start: int,
    stop: int,
    probabilities: np.ndarray,
    heights: np.ndarray,
    neighbours: np.ndarray,
    tolerance: float,
    tolerance_slope: float,
    out: np.ndarray,
) -> None:
    weights = np.empty(neighbours.shape[1], np.float32)
    for i in range(start, stop):
        inverse_tolerance = np.float32(1 / (tolerance + tolerance_slope * abs(heights[i])))
        weight_sum = np.float32(1e-9)
        count = 0
        while count < len(weights) and neighbours[i, count] >= 0:
            difference = (heights[np.uint32(neighbours[i, count])] - heights[i]) * inverse_tolerance
            weights[count] = np.float32(1) / (np.float32(1) + difference * difference * difference * difference)
            weight_sum += weights[count]
            count += 1
        for k in range(probabilities.shape[1]):
            weighted_sum = np.float32(0)
            for rank in range(count):
                weighted_sum += weights[rank] * probabilities[np.uint32(neighbours[i, rank]), k]
            out[i, k] = weighted_sum / weight_sum


@kernel
def find_smoothing_support(neighbours: np.ndarray, core_count: int, iterations: int) -> np.ndarray:
    """Return the sorted indices of the voxels within `iterations` hops of the first `core_count`, inclusive."""
    hop_counts = np.full(len(neighbours), iterations + 1, np.int32)
    hop_counts[:core_count] = 0
    for hop in range(iterations if core_count < len(neighbours) else 0):
        for i in range(len(neighbours)):
            if hop_counts[i] == hop:
                for j in neighbours[i]:
                    if j >= 0 and hop_counts[j] > hop:
                        hop_counts[j] = hop + 1
    return np.flatnonzero(hop_counts <= iterations)
