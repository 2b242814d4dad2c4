"""Tracing of conductors, one catenary per wire and span, through the points of the wire classes.

A trace grows from a seed along its fitted catenary, and ends where the wire bends over a support. It covers a whole
bundle, which is then split into its wires.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import chain

import numpy as np
from numpy.polynomial.polynomial import polyvander
from scipy.spatial import KDTree

from ...core.progress import Progress
from .catenary import Catenary, fit_catenary

MAX_GAP = 60.0
"""Metres without points that a trace can cross."""

_BUNDLE_RADIUS = 0.5
_WIRE_RADIUS = 0.15
_MIN_WIRE_SEPARATION = 0.25
_MIN_LENGTH = 10.0
_SEARCH_RADIUS = 1.25
# Of the points within `_SEARCH_RADIUS`. It is 0.2 for a wire of a quad bundle, and 0.015 in misclassified foliage.
_MIN_INLIER_FRACTION = 0.1
_MIN_POINT_COUNT = 8
_SEED_RADII = (5.0, 30.0)  # the second finds sparsely sampled wires among the remaining points
_MAX_SEED_NEIGHBOURS = 96
_SEED_VOXEL_SIZE = 0.4
_BEND_WINDOW = 12.0
_MIN_BEND = 0.025  # change of slope


class _WirePoints:
    """Wire points with a spatial index, and which of them belong to a conductor already."""

    def __init__(self, xyz: np.ndarray) -> None:
        self.xyz, self.tree, self.is_assigned = xyz, KDTree(xyz), np.zeros(len(xyz), bool)

    def find_near_curve(self, curve: Catenary, radius: float, extension: float = 0.0) -> tuple[np.ndarray, np.ndarray]:
        """Return the indices and stations, in ascending order, of the points within `radius` of the extended curve."""
        start, stop = curve.start - extension, curve.stop + extension
        centres = curve.compute_positions(np.arange(start, stop + 4, 4.0))
        indices = np.unique(np.fromiter(chain.from_iterable(self.tree.query_ball_point(centres, 3 + radius)), np.intp))
        stations, residuals = curve.compute_residuals(self.xyz[indices])
        is_near = (np.abs(residuals) < radius) & (stations >= start - 1e-6) & (stations <= stop + 1e-6)
        order = np.argsort(stations[is_near], kind="stable")
        return indices[is_near][order], stations[is_near][order]


def trace_conductors(
    xyz: np.ndarray, is_seed: np.ndarray, known: Sequence[Catenary], progress: Progress
) -> list[Catenary]:
    """Return the conductors through the seeds.

    Args:
        xyz: (n, 3) float64 wire points.
        is_seed: (n,) bool, the points from which a trace may start.
        known: Conductors that were traced before, and must not be found again.
    """
    points, conductors = _WirePoints(xyz), []
    for curve in known:
        points.is_assigned[points.find_near_curve(curve, _BUNDLE_RADIUS * 0.6)[0]] = True
    voxel_indices = np.unique(np.floor(xyz / _SEED_VOXEL_SIZE), axis=0, return_index=True)[1]
    for seed_radius in _SEED_RADII:
        indices = voxel_indices[~points.is_assigned[voxel_indices]]
        tree, is_tried = KDTree(xyz[indices]), ~is_seed
        for seed in indices[np.argsort(xyz[indices, 2], kind="stable")].tolist():  # the lowest are far from supports
            if points.is_assigned[seed] or is_tried[seed]:
                continue
            distances, neighbours = tree.query(xyz[seed], _MAX_SEED_NEIGHBOURS, distance_upper_bound=seed_radius)
            neighbours = indices[neighbours[np.isfinite(distances)]]
            inliers = _find_seed_line(xyz, seed, neighbours[~points.is_assigned[neighbours]])
            is_tried[inliers] = True
            is_linear = len(inliers) >= max(4, _MIN_INLIER_FRACTION * np.count_nonzero(distances < 2.5))
            conductors += _trace_bundle(points, seed, inliers) if is_linear else []
            progress.raise_if_cancelled()
    return conductors


def _find_seed_line(xyz: np.ndarray, seed: int, neighbours: np.ndarray) -> np.ndarray:
    """Return the `neighbours` on the best supported line through `seed` that is under 55 degrees steep."""
    offsets = xyz[neighbours] - xyz[seed]
    lengths = np.linalg.norm(offsets, axis=1)
    is_usable = (lengths > 1) & (np.abs(offsets[:, 2]) < 0.82 * lengths)
    if not is_usable.any():
        return neighbours[:0]
    squared_distances = lengths**2 - ((offsets[is_usable] / lengths[is_usable, None]) @ offsets.T) ** 2
    best = np.argmax(np.maximum(1 - squared_distances / 0.3**2, 0) @ np.sqrt(lengths))
    return neighbours[squared_distances[best] < 0.3**2]


def _trace_bundle(points: _WirePoints, seed: int, inliers: np.ndarray) -> list[Catenary]:
    curve, indices = _grow_curve(points, seed, inliers, [])
    stations = curve.compute_residuals(points.xyz[indices])[0]
    if len(bends := _find_bends(stations, points.xyz[indices, 2])):
        limits = curve.compute_positions(bends)
        sections = np.searchsorted(bends, curve.compute_residuals(points.xyz[[seed, *inliers]])[0])
        inliers = inliers[sections[1:] == sections[0]]
        if len(inliers) < 4:
            return []
        curve, indices = _grow_curve(points, seed, inliers, list(limits))
    if curve.length < _MIN_LENGTH or np.count_nonzero(~points.is_assigned[indices]) < max(
        _MIN_POINT_COUNT, 0.3 * len(indices)
    ):
        return []
    wires = _split_bundle(points, curve)
    for wire in wires:
        points.is_assigned[points.find_near_curve(wire, _BUNDLE_RADIUS * 0.6)[0]] = True
    return wires


def _grow_curve(
    points: _WirePoints, seed: int, indices: np.ndarray, limits: list[np.ndarray]
) -> tuple[Catenary, np.ndarray]:
    """Extend and refit the curve through `indices` until it stops growing, or reaches one of the positions `limits`."""
    curve, max_length, may_cross_gap = fit_catenary(points.xyz[indices]), 0.0, False
    while True:
        extension = 2 * MAX_GAP if may_cross_gap else max(curve.length / 2, 5.0, 8 * curve.length / len(indices))
        near, stations = points.find_near_curve(curve, _BUNDLE_RADIUS, min(extension, 2 * MAX_GAP))
        sections = np.searchsorted(
            np.sort(curve.compute_residuals(np.reshape(limits, (-1, 3)))[0]),
            np.append(stations, curve.compute_residuals(points.xyz[[seed]])[0]),
        )
        is_selected = (sections[:-1] == sections[-1]) & _select_runs(stations, curve, len(indices), may_cross_gap)
        if np.count_nonzero(is_selected) < 4:
            return curve, indices
        indices = near[is_selected]
        curve = fit_catenary(points.xyz[indices])
        has_grown, max_length = curve.length > max_length + 0.5, max(max_length, curve.length)
        if not has_grown and (may_cross_gap or curve.length < _MIN_LENGTH / 2):
            return curve, indices
        may_cross_gap = not has_grown


def _select_runs(stations: np.ndarray, curve: Catenary, point_count: int, may_cross_gap: bool) -> np.ndarray:
    """Select the runs of sorted `stations` that overlap `curve`, and if `may_cross_gap`, the long ones near it.

    A short run beyond a gap is another wire that the extrapolated curve crosses.
    """
    max_spacing = min(max(4.0, 8 * curve.length / point_count), MAX_GAP)
    is_selected = np.zeros(len(stations), bool)
    for run in np.split(np.arange(len(stations)), np.flatnonzero(np.diff(stations) > max_spacing) + 1):
        if len(run):
            first, last = stations[run[0]], stations[run[-1]]
            gap = max(first - curve.stop, curve.start - last)
            is_long = last - first >= 15 and len(run) >= 5
            is_selected[run] = gap <= 1e-6 or (may_cross_gap and is_long and gap <= MAX_GAP)
    return is_selected


def _find_bends(stations: np.ndarray, z: np.ndarray) -> np.ndarray:
    """Return the sorted stations of the supports, where the slope drops. A free wire's slope only ever rises."""
    centres = np.arange(stations.min() + 3, stations.max() - 3, 0.5)
    order = np.argsort(stations)
    stations, z = stations[order], z[order] - z.mean()
    sums = np.cumsum(np.column_stack([polyvander(stations, 2), z, z * stations, z * z]), axis=0)
    sums = np.vstack([np.zeros(6), sums])
    first, middle, last = (np.searchsorted(stations, centres + offset) for offset in (-_BEND_WINDOW, 0, _BEND_WINDOW))
    # Regression of z on two lines that meet at the centre: each side's slope is eliminated, then the shared intercept.
    sides = []
    for count, s, ss, y, ys, yy in ((sums[middle] - sums[first]).T, (sums[last] - sums[middle]).T):
        sides.append(
            (count, s - count * centres, ss - 2 * centres * s + count * centres**2 + 1e-6, y, ys - centres * y, yy)
        )
    count, d, dd, y, yd, yy = np.array(sides).transpose(1, 0, 2)
    information = (count - d * d / dd).sum(axis=0) + 1e-9
    intercepts = (y - d * yd / dd).sum(axis=0) / information
    slopes = (yd - d * intercepts) / dd
    residual_variance = (yy - y * intercepts - slopes * yd).sum(axis=0) / np.maximum(count.sum(axis=0) - 3, 1)
    variance = np.maximum(residual_variance, 0.02**2) * (
        (1 / dd).sum(axis=0) + np.diff(d / dd, axis=0)[0] ** 2 / information
    )
    drops = slopes[0] - slopes[1]
    scores = np.where((drops > _MIN_BEND) & (count.min(axis=0) >= 3), drops / np.sqrt(variance), 0)
    bends = []
    while len(scores) and scores.max() > 5:
        bends.append(centres[np.argmax(scores)])
        scores[np.abs(centres - bends[-1]) < _BEND_WINDOW] = 0
    return np.sort(bends)


def _split_bundle(points: _WirePoints, curve: Catenary) -> list[Catenary]:
    """Separate the parallel wires around `curve` by sequential RANSAC, and refine them on their nearest points."""
    indices = points.find_near_curve(curve, _SEARCH_RADIUS)[0]
    xyz = points.xyz[indices[~points.is_assigned[indices]]]
    stations, residuals = curve.compute_residuals(xyz)
    terms, rng = polyvander((stations - curve.start) / curve.length, 2), np.random.default_rng(0)
    remaining, wires = np.arange(len(xyz)), []
    # Among the few points of a short trace, some lie on a curve by chance.
    min_count = max(_MIN_POINT_COUNT, _MIN_INLIER_FRACTION * len(indices) + 3)
    while len(remaining) >= min_count:
        samples = remaining[((rng.random((300, 3)) + np.arange(3)) * len(remaining) / 3).astype(np.intp)]
        coefficients = (np.linalg.pinv(terms[samples]) @ residuals[samples, None])[..., 0]
        scored = remaining[:: math.ceil(len(remaining) / 400)]
        errors = np.abs(coefficients @ terms[scored].T - residuals[scored])
        best = coefficients[np.argmax(np.maximum(_WIRE_RADIUS**2 - errors**2, 0).sum(axis=1))]
        inliers = remaining[np.abs(terms[remaining] @ best - residuals[remaining]) < _WIRE_RADIUS]
        if len(inliers) < min_count:
            break
        remaining, min_count = np.setdiff1d(remaining, inliers), max(min_count, 0.25 * len(inliers))
        # A neighbour that is only partly within the search radius gets a trace of its own.
        if np.ptp(stations[inliers]) > 0.6 * curve.length and np.median(np.abs(residuals[inliers])) < 1.0:
            wires.append(fit_catenary(xyz[inliers]))
    for _ in range(4):
        if wires:
            distances = np.abs([wire.compute_residuals(xyz)[1] for wire in wires])
            labels = np.where(distances.min(axis=0) < 0.3, distances.argmin(axis=0), -1)
            clusters = (xyz[labels == label] for label in range(len(wires)))
            wires = _remove_duplicates([fit_catenary(cluster) for cluster in clusters if len(cluster) >= 4])
    return [wire for wire in wires if wire.length >= _MIN_LENGTH and _is_continuous(wire, xyz)]


def _is_continuous(wire: Catenary, xyz: np.ndarray) -> bool:
    """False for a chance line between two clusters of points, which leaves half of its length empty."""
    stations, residuals = wire.compute_residuals(xyz)
    gaps = np.diff(np.sort([wire.start, wire.stop, *stations[np.abs(residuals) < 0.3]]))
    return bool(gaps.max() < wire.length / 2)


def _remove_duplicates(wires: list[Catenary]) -> list[Catenary]:
    distinct: list[Catenary] = []
    for wire in wires:
        positions = wire.sample_positions(wire.length / 20 + 1e-3)
        if all(np.median(np.abs(other.compute_residuals(positions)[1])) > _MIN_WIRE_SEPARATION for other in distinct):
            distinct.append(wire)
    return distinct
