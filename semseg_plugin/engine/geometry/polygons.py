"""Vector features and point-in-polygon tests."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from .bounds import Bounds, buffer_bounds, compute_bounds, intersects_bounds
from .grouping import sort_by_group

if TYPE_CHECKING:
    from shapely import Geometry


_INDEX_GRID_SIZE = 256  # cells per side of the spatial index
_MIN_RASTERIZED_POINT_COUNT = 1500
_OUTSIDE, _INSIDE, _ON_BOUNDARY = range(3)


@dataclass(frozen=True)
class VectorFeature:
    """A feature of a vector layer: its two-dimensional shapely geometry, and its attributes."""

    geometry: Geometry
    properties: Mapping[str, Any]

    @cached_property
    def bounds(self) -> Bounds:
        return self.geometry.bounds

    def contains_points(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        """(n,) bool for float64 map positions in metres. Holes are outside, and the boundary is inside."""
        import shapely

        # GEOS builds the index of a prepared geometry lazily, so threads must not share one.
        polygon = shapely.from_wkb(shapely.to_wkb(self.geometry))
        shapely.prepare(polygon)
        if len(x) < _MIN_RASTERIZED_POINT_COUNT:
            return shapely.intersects_xy(polygon, x, y)
        states = _look_up_cell_states(polygon, x, y)
        indices = np.flatnonzero(states == _ON_BOUNDARY)
        states[indices] = shapely.intersects_xy(polygon, x[indices], y[indices])
        return states.view(bool)


def _look_up_cell_states(polygon: Geometry, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """(n,) uint8 state of each point's cell in a coarse raster, so that only points near the boundary need a test."""
    import shapely

    bounds = buffer_bounds(compute_bounds(x, y), 1e-3)
    size = int((2.5 * len(x)) ** (1 / 3))  # minimises the tests: size² cell centres and about 5n / size points
    origin, cell_size = np.array(bounds[:2]), np.subtract(bounds[2:], bounds[:2]) / size
    centres = origin + (np.arange(size)[:, None] + 0.5) * cell_size
    states = shapely.intersects_xy(polygon, centres[None, :, 0], centres[:, None, 1]).view(np.uint8)
    boundary = shapely.clip_by_rect(polygon.boundary, *buffer_bounds(bounds, 1e-3))
    boundary = shapely.segmentize(shapely.transform(boundary, lambda xy: (xy - origin) / cell_size), 0.9)
    columns, rows = shapely.get_coordinates(boundary).clip(0, size - 1).astype(np.intp).T
    # A segment shorter than a cell stays within the 2 x 2 cells that its end points span.
    states[rows, columns] = states[rows[:-1], columns[1:]] = states[rows[1:], columns[:-1]] = _ON_BOUNDARY
    cell_indices = ((y - origin[1]) * (1 / cell_size[1])).astype(np.int32) * size
    cell_indices += ((x - origin[0]) * (1 / cell_size[0])).astype(np.int32)
    return states.take(cell_indices)


def find_points_in_polygons(
    features: Sequence[VectorFeature], x: np.ndarray, y: np.ndarray
) -> Iterator[tuple[int, np.ndarray]]:
    """Yield the index of each polygon that overlaps the points' bounds, and the (k,) indices of the points inside."""
    bounds = compute_bounds(x, y)
    feature_indices = np.flatnonzero(intersects_bounds(np.array([feature.bounds for feature in features]), bounds))
    if not len(feature_indices):
        return
    cell_size = max(bounds[2] - bounds[0], bounds[3] - bounds[1], 1.0) / (_INDEX_GRID_SIZE - 1)

    def to_cell_indices(values: np.ndarray, axis: int) -> np.ndarray:
        return np.clip((values - bounds[axis]) / cell_size, 0, _INDEX_GRID_SIZE - 1).astype(np.int32)

    order, starts = sort_by_group(to_cell_indices(y, 1) * _INDEX_GRID_SIZE + to_cell_indices(x, 0), _INDEX_GRID_SIZE**2)
    for feature_index in feature_indices.tolist():
        (west, east), (south, north) = (
            to_cell_indices(np.array(features[feature_index].bounds[axis::2]), axis) for axis in (0, 1)
        )
        rows = range(south * _INDEX_GRID_SIZE, (north + 1) * _INDEX_GRID_SIZE, _INDEX_GRID_SIZE)
        candidates = np.concatenate([order[starts[row + west] : starts[row + east + 1]] for row in rows])
        yield feature_index, candidates[features[feature_index].contains_points(x[candidates], y[candidates])]


def is_inside_any_polygon(features: Sequence[VectorFeature], x: np.ndarray, y: np.ndarray) -> np.ndarray:
    is_inside = np.zeros(len(x), bool)
    for _, indices in find_points_in_polygons(features, x, y):
        is_inside[indices] = True
    return is_inside
