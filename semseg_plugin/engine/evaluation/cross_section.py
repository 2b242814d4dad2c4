"""Extraction of the points along a line."""

from __future__ import annotations

import numpy as np
import shapely

from ...core.progress import Progress
from ..geometry.bounds import buffer_bounds, intersects_bounds
from ..geometry.polygons import VectorFeature
from ..io.feature_collection import FeatureCollection
from ..io.point_format import get_classes
from ..pipeline.tile_set import TileSet

MAX_SECTION_POINTS = 200_000


def extract_cross_section(tile_set: TileSet, line: FeatureCollection, width: float, progress: Progress) -> np.ndarray:
    """Return (n, 3) float64 chainage (m), elevation (m) and class of the points in a strip `width` metres wide.

    More than `MAX_SECTION_POINTS` points are subsampled uniformly.
    """
    feature = line.transform_to_frame(tile_set.frame, progress)[0]
    bounds = buffer_bounds(feature.bounds, width / 2)
    tiles = [tile for tile in tile_set.tiles if intersects_bounds(tile.bounds, bounds)] or tile_set.tiles[:1]
    vertices = shapely.get_coordinates(feature.geometry)
    segments = shapely.linestrings(np.stack([vertices[:-1], vertices[1:]], axis=1))
    strip = VectorFeature(shapely.union_all(shapely.buffer(segments, width / 2, cap_style="flat")), {})
    if strip.geometry.is_empty:
        return np.empty((0, 3))
    rows, stride = np.empty((0, 4)), 1
    for tile, subrange in progress.iterate_items(tiles):
        for raw, x, y, z in tile.read_chunks_in_metres(subrange, attributes=()):
            candidate_indices = np.flatnonzero(
                (x >= bounds[0]) & (x <= bounds[2]) & (y >= bounds[1]) & (y <= bounds[3])
            )[::stride]
            indices = candidate_indices[strip.contains_points(x[candidate_indices], y[candidate_indices])]
            rows = np.vstack([rows, np.column_stack([x[indices], y[indices], z[indices], get_classes(raw)[indices]])])
            while len(rows) > MAX_SECTION_POINTS:
                rows, stride = rows[::2], 2 * stride
    chainage = shapely.line_locate_point(feature.geometry, shapely.points(rows[:, :2]))
    return np.column_stack([chainage, rows[:, 2:]])[chainage.argsort()]
