"""Finding points that are classified as ground but stand above the terrain, such as a misclassified roof.

A ground filter cannot decide this, because it may be the filter that made the error. The points are instead segmented
at height discontinuities: terrain continues outside the user's polygons, and a roof does not.
"""

from __future__ import annotations

import numpy as np
from scipy.ndimage import maximum_filter
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import Delaunay, KDTree, QhullError

from ..geometry.grid import Grid
from ..geometry.point_cloud import PointCloud
from ..geometry.terrain_model import TerrainModel
from .interpolation import interpolate_surface

CONTEXT_MARGIN = 64.0
"""Metres of surrounding ground that `find_elevated_points` needs."""
_CELL_SIZE = 2.0
_MIN_HEIGHT = 1.5
_MAX_STEP, _MAX_SLOPE = 1.0, 0.1  # neighbours are connected up to a height difference of step + slope * distance
_MIN_TERRAIN_AREA = 2500.0  # m² outside the polygons, from which a segment is terrain whatever its height


def find_elevated_points(ground: PointCloud, is_inside: np.ndarray) -> np.ndarray:
    """Return a bool for each point of `ground` that `is_inside` the polygons: whether it stands above the terrain."""
    grid = Grid.from_points(ground, _CELL_SIZE)
    is_near = maximum_filter(grid.compute_occupancy(ground, is_inside), 2 * int(CONTEXT_MARGIN / _CELL_SIZE) + 1)
    context_indices = np.flatnonzero(is_near.take(grid.get_cell_indices(ground)))
    ground, is_inside = ground[context_indices], is_inside[context_indices]
    grid = Grid.from_points(ground, _CELL_SIZE)
    node_indices = _select_nodes(ground, grid)
    nodes = ground[node_indices]
    segment_ids = _segment_nodes(nodes.xyz)
    outside_ids = segment_ids[~is_inside[node_indices]]
    areas = np.bincount(outside_ids if len(outside_ids) else segment_ids, minlength=len(nodes)) * _CELL_SIZE**2
    is_terrain = areas[segment_ids] >= min(_MIN_TERRAIN_AREA, areas.max() / 2)
    terrain = TerrainModel(grid, interpolate_surface(grid, nodes[is_terrain])[None])
    is_elevated = ~is_terrain & (terrain.compute_heights(nodes) >= _MIN_HEIGHT)
    if not is_elevated.any():
        return np.zeros(np.count_nonzero(is_inside), bool)
    # Heights are exaggerated, so that a point at the edge of a roof is nearest to a node of that roof.
    scale = np.array([1, 1, 3])
    return is_elevated[KDTree(nodes.xyz * scale).query(ground.xyz[is_inside] * scale)[1]]


def _select_nodes(ground: PointCloud, grid: Grid) -> np.ndarray:
    """Indices of the lowest point of each cell, and of the highest where it is far above that."""
    cell_indices, z = grid.get_cell_indices(ground), ground.xyz[:, 2]
    order = np.lexsort((z, cell_indices))
    starts = np.flatnonzero(np.diff(cell_indices[order], prepend=-1))
    lowest_indices, highest_indices = order[starts], order[np.append(starts[1:], len(order)) - 1]
    return np.append(lowest_indices, highest_indices[z[highest_indices] - z[lowest_indices] >= _MIN_HEIGHT])


def _segment_nodes(xyz: np.ndarray) -> np.ndarray:
    """(n,) id of each node's connected component, over the Delaunay edges that cross no height discontinuity."""
    try:
        triangles = Delaunay(xyz[:, :2]).simplices
    except QhullError:  # fewer than three nodes, or all on one line
        return np.zeros(len(xyz), np.int32)
    starts, ends = triangles.ravel(), np.roll(triangles, 1, axis=1).ravel()
    dx, dy, dz = (xyz[starts] - xyz[ends]).T
    is_connected = np.abs(dz) <= _MAX_STEP + _MAX_SLOPE * np.hypot(dx, dy)
    graph = coo_array((np.ones(is_connected.sum(), bool), (starts[is_connected], ends[is_connected])), (len(xyz),) * 2)
    return connected_components(graph, directed=False)[1]
