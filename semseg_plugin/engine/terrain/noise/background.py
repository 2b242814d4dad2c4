"""Background noise, as from sunlight: points uniformly distributed over the height of a sensor's range gate."""

from __future__ import annotations

import numpy as np

from .profiles import (
    BIN_SIZE,
    LAYER_COUNT,
    LAYER_HEIGHT,
    MAX_TREE_HEIGHT,
    MIN_HEIGHT,
    HeightProfiles,
    estimate_occupied_bins,
)

SLABS = ((8, 32), (16, 32), (8, 24), (12, 24), (8, 16), (6, 12))
"""Ranges of layers that are tested for a uniform distribution. Higher ones clear tall forest and take precedence."""
MIN_WINDOW_BINS, MIN_WINDOW_POINTS = 6, 20
MIN_UNIFORM_FRACTION = 0.7
"""Minimum count of a window's bins that have points and no object in the slab, as a fraction of the expected count."""
MAX_DISPERSION = 1.5
"""Maximum chi-square per degree of freedom of the counts in a slab's layers. Its expected value is 1 for noise."""
MIN_HALF_FRACTION = 0.35
"""Minimum fraction of a slab's points in its upper half and in its lower half."""
MAX_SLAB_FRACTION = 0.2
"""Maximum fraction of all points per 32 m of slab. A sparse canopy looks random too, but intercepts more."""
MIN_CONCLUSIVE_POINTS = (1000, 60)
"""Point counts from which `MAX_SLAB_FRACTION` is waived: in a slab within tree heights, and in a higher one."""
DENSITY_FACTOR = 1.5
"""Ratio of the maximum to the mean density in a window, which allows for overlapping strips."""


def estimate_background_density(profiles: HeightProfiles) -> np.ndarray | None:
    """Return the (n,) float32 density of background noise at each point, in points/m³, or None if it is 0 at all."""
    totals, high_bins = profiles.totals, np.flatnonzero(profiles.top_layers > SLABS[0][0])
    high_bin_counts = np.bincount(profiles.get_windows(high_bins).ravel(), minlength=len(totals))
    bins = np.flatnonzero((high_bin_counts >= MIN_WINDOW_BINS) & (totals > 0))
    if not len(bins):
        return None
    windows = profiles.get_windows(bins)
    rates = np.zeros(len(bins))
    used_bins, used_windows = np.unique(windows, return_inverse=True)
    for first, end in SLABS:
        min_points = MIN_CONCLUSIVE_POINTS[end * LAYER_HEIGHT > MAX_TREE_HEIGHT]
        slab_rates = _estimate_layer_rates(
            profiles.counts[used_bins, first:end], totals[used_bins], used_windows, min_points
        )
        rates = np.where(rates > 0, rates, slab_rates)
    if not rates.any():
        return None

    bins, windows, rates = bins[rates > 0], windows[rates > 0], rates[rates > 0]
    densities = np.zeros(profiles.counts.shape, np.float32)
    is_in_gate = np.arange(LAYER_COUNT) >= _find_gate_starts(profiles.counts, totals, windows, rates)[:, None]
    densities[bins] = is_in_gate * (DENSITY_FACTOR * rates / (BIN_SIZE**2 * LAYER_HEIGHT))[:, None]
    layers = np.clip(profiles.heights / LAYER_HEIGHT, 0, LAYER_COUNT - 1).astype(np.intp)
    return densities[profiles.bin_indices, layers] * (profiles.heights > MIN_HEIGHT)


def _estimate_layer_rates(
    slab: np.ndarray, totals: np.ndarray, windows: np.ndarray, min_conclusive_points: int
) -> np.ndarray:
    """Return the mean count per bin and layer of each window, or 0 where the (bins, layers) `slab` is not uniform.

    Each bin is compared with its own mean, so that tile edges and overlapping strips do not matter.
    """
    layer_count, counts = slab.shape[1], slab.sum(axis=1)
    means = counts / layer_count
    chi_square = np.square(slab - means[:, None]).sum(axis=1) / np.maximum(means, 1e-9)
    is_uniform = (counts > 0) & (chi_square < 4 * layer_count + 0.05 * counts)

    def sum_windows(values: np.ndarray | int) -> np.ndarray:
        return (values * is_uniform)[windows].sum(axis=1)

    bin_count, point_count = np.maximum(sum_windows(1), 1), sum_windows(counts)
    upper_count = sum_windows(slab[:, layer_count // 2 :].sum(axis=1))
    is_noise = (
        (point_count >= MIN_WINDOW_POINTS)
        & (
            bin_count
            >= MIN_UNIFORM_FRACTION * estimate_occupied_bins(point_count + 1, (totals[windows] > 0).sum(axis=1))
        )
        & (sum_windows(chi_square) <= MAX_DISPERSION * (layer_count - 1) * bin_count + 0.03 * point_count)
        & (
            np.minimum(upper_count, point_count - upper_count)
            >= MIN_HALF_FRACTION * point_count - 0.5 * np.sqrt(point_count)
        )
    )
    fraction = point_count / np.maximum(sum_windows(totals), 1) * 32 / (layer_count * LAYER_HEIGHT)
    is_noise &= (fraction <= MAX_SLAB_FRACTION) | (point_count >= min_conclusive_points)
    # Weighting by the count discounts bins that a tile edge cuts.
    return is_noise * sum_windows(np.square(counts, dtype=float)) / np.maximum(point_count, 1) / layer_count


def _find_gate_starts(counts: np.ndarray, totals: np.ndarray, windows: np.ndarray, rates: np.ndarray) -> np.ndarray:
    """Return the highest layer under each window's slab that is too sparse for noise at `rates` per bin, or 0."""
    starts, expected = np.zeros(len(windows), np.intp), rates * (totals[windows] > 0).sum(axis=1)
    for layer in range(1, SLABS[0][0]):
        observed = np.minimum(counts[windows, layer], np.ceil(rates)[:, None]).sum(axis=1)
        starts[observed < 0.3 * expected - np.sqrt(expected)] = layer
    return starts
