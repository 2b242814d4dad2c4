"""Comparison of extracted footprints with reference footprints."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from ...core.progress import Progress

_MIN_OVERLAP_FRACTION = 0.15
# A smaller difference is explained by eaves, balconies and the accuracy of either outline.
_MIN_CHANGE_WIDTH = 2.0
_MIN_CHANGE_AREA = 10.0


@dataclass(frozen=True)
class Change:
    """`status` is "new", "demolished" or "changed". `kind` says whether `polygon` was "added" or "removed"."""

    polygon: shapely.Polygon
    status: str
    kind: str


def compare_footprints(
    footprints: Sequence[shapely.Polygon],
    reference: Sequence[shapely.Polygon],
    has_ground: Callable[[np.ndarray], np.ndarray],
    progress: Progress,
) -> tuple[list[str], list[Change]]:
    """Return "new", "changed" or "unchanged" for each of `footprints`, and all changes.

    `has_ground` maps (n, 2) positions to (n,) bool. A reference polygon only counts as removed where the survey has
    ground points in its place, so one outside the survey is not demolished.
    """
    statuses, changes = ["unchanged"] * len(footprints), []
    reference_tree, footprint_tree = shapely.STRtree(reference), shapely.STRtree(footprints)
    for index, footprint in enumerate(footprints):
        progress.raise_if_cancelled()
        is_whole, parts, _ = _find_uncovered_parts(footprint, reference_tree)
        if parts:
            statuses[index] = "new" if is_whole else "changed"
            changes += [Change(part, statuses[index], "added") for part in parts]
    removals = []
    for polygon in reference:
        progress.raise_if_cancelled()
        is_whole, parts, overlapping = _find_uncovered_parts(polygon, footprint_tree)
        removals += [(Change(part, "demolished" if is_whole else "changed", "removed"), overlapping) for part in parts]
    positions = shapely.get_coordinates([change.polygon.point_on_surface() for change, _ in removals])
    for (change, overlapping), is_confirmed in zip(removals, has_ground(positions), strict=True):
        if is_confirmed:
            changes.append(change)
            for index in overlapping if change.status == "changed" else ():
                statuses[index] = "new" if statuses[index] == "new" else "changed"
    return statuses, changes


def _find_uncovered_parts(
    polygon: shapely.Polygon, tree: shapely.STRtree
) -> tuple[bool, list[shapely.Polygon], np.ndarray]:
    """Return whether all of `polygon` is uncovered, its uncovered parts, and the indices of the polygons over it."""
    indices = tree.query(polygon, "intersects")
    remainder = polygon.difference(shapely.union_all(tree.geometries[indices])) if len(indices) else polygon
    if remainder.area > (1 - _MIN_OVERLAP_FRACTION) * polygon.area:
        return True, [polygon], indices
    radius = _MIN_CHANGE_WIDTH / 2
    opened = remainder.buffer(-radius, join_style="mitre").buffer(radius, join_style="mitre")
    return False, [part for part in shapely.get_parts(opened) if part.area >= _MIN_CHANGE_AREA], indices
