"""Towers and poles, from the points of their class and from the junctions of consecutive spans."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial import KDTree

from ...core.progress import Progress
from .catenary import Catenary
from .regions import group_pairs

MAX_TOWER_WIDTH = 80.0

_LINK_DISTANCE = 4.0
_MIN_VERTICAL_EXTENT = 4.0
_MIN_POINT_COUNT = 6
_MAX_END_SHIFT = 15.0
_MAX_OVERSHOOT = 4.0  # metres by which a trace can pass its support
_OUTWARD_SIGNS = {"start": -1.0, "stop": 1.0}
_MAX_JUNCTION_GAP = 1.0
_MIN_DEFLECTION, _MAX_DEFLECTION = 0.02, 1.8  # radians


@dataclass(frozen=True)
class Tower:
    """Metres on the map. `source` is "points" if it has classified points, and "conductors" otherwise."""

    x: float
    y: float
    top_elevation: float
    radius: float
    source: str


def find_towers(xyz: np.ndarray) -> list[Tower]:
    """Cluster (n, 3) float64 tower points. Parts of one tower that `merge_towers` joins may be separate."""
    cells, cell_indices = np.unique(np.floor(xyz[:, :2]), axis=0, return_inverse=True)
    labels = np.zeros(len(cells), np.intp)
    for label, indices in enumerate(
        group_pairs(KDTree(cells).query_pairs(_LINK_DISTANCE, output_type="ndarray").T, len(cells))
    ):
        labels[indices] = label
    order = np.argsort(labels[cell_indices], kind="stable")
    towers = []
    for cluster in np.split(xyz[order], np.flatnonzero(np.diff(labels[cell_indices][order])) + 1):
        if len(cluster) < _MIN_POINT_COUNT:
            continue
        extents = np.ptp(cluster, axis=0)
        if extents[2] >= _MIN_VERTICAL_EXTENT and extents[:2].max() <= MAX_TOWER_WIDTH:
            x, y = cluster[:, :2].mean(axis=0).tolist()
            radius = max(0.3 * extents[2], 0.5 * extents[:2].max())
            towers.append(Tower(x, y, float(cluster[:, 2].max()), float(radius), "points"))
    return towers


def join_spans(conductors: Sequence[Catenary], progress: Progress) -> tuple[list[Catenary], list[Tower]]:
    """Move the ends of consecutive spans to where their curves meet. Also returns the towers at those junctions."""
    joined, junctions = list(conductors), []
    ends = [(index, end) for index in range(len(conductors)) for end in ("start", "stop")]
    shifts = np.arange(-_MAX_OVERSHOOT, _MAX_END_SHIFT + 0.1, 0.25)
    positions = [
        conductors[index].compute_positions(np.array([getattr(conductors[index], end)])) for index, end in ends
    ]
    tree = KDTree(np.reshape(positions, (-1, 3)))
    headings = np.reshape([_compute_heading(conductors[index], end) for index, end in ends], (-1, 3))
    for end_index, (index, end) in enumerate(ends):
        progress.advance(end_index / len(ends))
        curve, candidates = conductors[index], []
        stations = getattr(curve, end) + _OUTWARD_SIGNS[end] * shifts
        path, position, heading = curve.compute_positions(stations), tree.data[end_index], headings[end_index]
        neighbours = np.array(tree.query_ball_point(position, 2 * _MAX_END_SHIFT))
        deflections = np.arccos(np.clip(-headings[neighbours] @ heading, -1, 1))
        neighbours = neighbours[(deflections > _MIN_DEFLECTION) & (deflections < _MAX_DEFLECTION)]
        offsets = np.linalg.norm(np.cross(tree.data[neighbours] - position, heading), axis=1)
        for other_index, other_end in (ends[i] for i in neighbours[np.argsort(offsets)[:6]]):
            other = conductors[other_index]
            other_stations, residuals = other.compute_residuals(path)
            other_shifts = _OUTWARD_SIGNS[other_end] * (other_stations - getattr(other, other_end))
            is_near_end = (other_shifts >= -_MAX_OVERSHOOT) & (other_shifts <= _MAX_END_SHIFT)
            gaps = np.where(is_near_end, np.abs(residuals), np.inf)
            candidates.append((gaps.min(), int(gaps.argmin()), max(curve.length, other.length)))
        gap, nearest, span_length = min(candidates, default=(np.inf, 0, 0.0))
        if gap < _MAX_JUNCTION_GAP:
            joined[index] = replace(joined[index], **{end: stations[nearest]})
            junctions.append([*path[nearest], min(2 + 0.05 * span_length, 20.0)])  # longer spans have wider towers
    return joined, _cluster_junctions(np.reshape(junctions, (-1, 4)))


def merge_towers(towers: Sequence[Tower]) -> list[Tower]:
    """Remove each tower within the radius of a preferred one: with classified points first, then the larger."""
    ordered = sorted(towers, key=lambda tower: (tower.source != "points", -tower.radius, tower.x, tower.y))
    tree = KDTree(np.reshape([(tower.x, tower.y) for tower in ordered], (-1, 2)))
    kept: dict[int, Tower] = {}
    for index, tower in enumerate(ordered):
        neighbours = [kept[i] for i in tree.query_ball_point((tower.x, tower.y), MAX_TOWER_WIDTH) if i in kept]
        if all(
            np.hypot(tower.x - other.x, tower.y - other.y) > max(tower.radius, other.radius) for other in neighbours
        ):
            kept[index] = tower
    return sorted(kept.values(), key=lambda tower: (tower.y, tower.x))


def _compute_heading(curve: Catenary, end: str) -> np.ndarray:
    """Return the (3,) unit tangent that points out of `curve` at `end`."""
    inner, outer = curve.compute_positions(getattr(curve, end) - np.array([_OUTWARD_SIGNS[end], 0.0]))
    return (outer - inner) / np.linalg.norm(outer - inner)


def _cluster_junctions(junctions: np.ndarray) -> list[Tower]:
    """`junctions` is (n, 4): x, y, z and the maximum distance to another junction of the same tower."""
    pairs = KDTree(junctions[:, :2]).query_pairs(20.0, output_type="ndarray").T
    distances = np.linalg.norm(junctions[pairs[0], :2] - junctions[pairs[1], :2], axis=1)
    towers = []
    for indices in group_pairs(pairs[:, distances < junctions[pairs, 3].max(axis=0)], len(junctions)):
        lower, upper = junctions[indices].min(axis=0).tolist(), junctions[indices].max(axis=0).tolist()
        towers.append(Tower((lower[0] + upper[0]) / 2, (lower[1] + upper[1]) / 2, upper[2], upper[3], "conductors"))
    return towers
