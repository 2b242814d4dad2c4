"""Connected regions of a raster that is processed in windows.

Each window is polygonized along its cell edges. Fragments that share an edge are then dissolved, so a region of any
size comes out once and whole, and only outlines and fixed-size summaries are held in memory.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

import numpy as np
import shapely

from ..geometry.bounds import Bounds
from ..geometry.grid import Grid
from .polygonization import polygonize_labels


@dataclass(frozen=True)
class Region[Summary]:
    """A polygon in metres on the map, with one summary for each window that it covers."""

    polygon: shapely.Polygon
    summaries: list[Summary]


def iterate_components(
    mask: np.ndarray, grid: Grid
) -> Iterator[tuple[shapely.Polygon, tuple[slice, slice], np.ndarray]]:
    """Yield each 4-connected component of `mask` as its polygon, its slices, and its bool mask within those."""
    from scipy import ndimage

    labels, _ = ndimage.label(mask)
    polygons = polygonize_labels(labels, grid)
    for label, slices in enumerate(ndimage.find_objects(labels), 1):
        yield polygons[label], slices, labels[slices] == label


def merge_regions[Summary](windows: Iterable[tuple[Bounds, list[Region[Summary]]]]) -> Iterator[Region[Summary]]:
    """Yield whole regions from the bounds and the fragments of each window. Windows come in rows, south to north."""
    open_regions: list[Region[Summary]] = []
    for north, row in groupby(windows, key=lambda window: window[0][3]):
        for bounds, fragments in row:
            for fragment in fragments:
                if np.equal(fragment.polygon.bounds, bounds).any():
                    open_regions.append(fragment)
                else:
                    yield fragment
        dissolved = _dissolve_regions(open_regions)
        yield from (region for region in dissolved if region.polygon.bounds[3] < north)
        open_regions = [region for region in dissolved if region.polygon.bounds[3] >= north]
    yield from open_regions


def group_pairs(pairs: np.ndarray, count: int) -> list[np.ndarray]:
    """Return the indices of each connected component of a graph with `count` nodes and the (2, n) edges `pairs`."""
    labels = np.arange(count)
    while (labels[pairs[0]] != labels[pairs[1]]).any():
        np.minimum.at(labels, labels[pairs].max(axis=0), labels[pairs].min(axis=0))
        while (labels[labels] != labels).any():
            labels = labels[labels]
    order = np.argsort(labels, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(labels[order])) + 1) if count else []


def _dissolve_regions[Summary](regions: list[Region[Summary]]) -> list[Region[Summary]]:
    polygons = np.array([region.polygon for region in regions], object)
    pairs = shapely.STRtree(polygons).query(polygons)
    pairs = pairs[:, pairs[0] < pairs[1]]
    pairs = pairs[:, shapely.relate_pattern(polygons[pairs[0]], polygons[pairs[1]], "****1****")]  # a shared edge
    return [
        Region(
            shapely.union_all(polygons[indices]) if len(indices) > 1 else polygons[indices[0]],
            [summary for index in indices for summary in regions[index].summaries],
        )
        for indices in group_pairs(pairs, len(regions))
    ]
