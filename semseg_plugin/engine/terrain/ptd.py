"""Progressive TIN densification, after Axelsson (2000)."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from ..geometry.grid import Grid
from ..geometry.parallel import kernel
from ..geometry.point_cloud import PointCloud
from ..geometry.terrain_model import TerrainModel
from .interpolation import interpolate_surface
from .smrf import remove_low_outliers
from .thinning import select_cell_minima
from .tolerance import ToleranceFilter, create_tolerance_terrain
from .triangulation import create_mesh, insert_vertex, locate_triangle

NOISE_TOLERANCE = 0.15
"""Distance from a triangle, in metres, within which the angle test is skipped: noise tilts small triangles."""
SLOPE_TOLERANCE = 0.75


@dataclass(frozen=True)
class TinDensificationFilter(ToleranceFilter):
    """Seeds a TIN with the lowest point of each large square, then iteratively adds the points close to it.

    Attributes:
        cell: Only the lowest point of each cell of this size is a candidate, in metres.
        building: Side of the squares, in metres. It must exceed the width of every building.
        angle: Maximum angle between a triangle and the lines from its corners to a new point, in degrees.
        distance: Maximum distance between a triangle and a new point, in metres.
        threshold: Distance from level terrain within which a point is ground, in metres.
    """

    cell: float = 1.0
    building: float = 40.0
    angle: float = 15.0
    distance: float = 1.4
    threshold: float = 0.3

    @property
    def influence_radius(self) -> float:
        return 4 * self.building + 16 * self.cell

    def solve_terrain(self, points: PointCloud) -> TerrainModel:
        grid = Grid.from_points(points, self.cell)
        points = remove_low_outliers(grid, points)
        points = points[np.argsort(grid.get_cell_indices(points))]
        seeds = select_cell_minima(points, self.building, np.ascontiguousarray(points.xyz[:, 2]))
        xyz = points.xyz.astype(np.float64)
        xyz[:, :2] += grid.get_origin_offset(points)
        border = _create_border_vertices(
            xyz[seeds], grid.shape[0] * self.cell, grid.shape[1] * self.cell, self.building
        )
        xyz = np.concatenate([border, xyz])
        initial_vertices = np.concatenate([np.arange(4, len(border)), seeds + len(border)])
        is_vertex = _densify_mesh(
            xyz, create_mesh(len(xyz)), initial_vertices, math.sin(math.radians(self.angle)), self.distance
        )
        return create_tolerance_terrain(
            grid, interpolate_surface(grid, points[is_vertex[len(border) :]]), self.threshold, SLOPE_TOLERANCE
        )


def _create_border_vertices(seeds: np.ndarray, height: float, width: float, spacing: float) -> np.ndarray:
    """Return (n, 3) float64 border vertices at the elevation of the nearest seed. The first four are the corners."""
    corners = [(-1, -1), (width + 1, -1), (width + 1, height + 1), (-1, height + 1)]
    x_positions, y_positions = (
        np.linspace(0, side, math.ceil(side / spacing) + 1).round(2) for side in (width, height)
    )
    edges = [(x, y) for x in x_positions for y in (0, height)] + [(x, y) for x in (0, width) for y in y_positions[1:-1]]
    xy = np.array(corners + edges, np.float64)
    return np.column_stack([xy, [seeds[np.hypot(*(seeds[:, :2] - vertex).T).argmin(), 2] for vertex in xy]])


@kernel
def _measure_triangle_distances(xyz: np.ndarray, a: int, b: int, c: int, point: int) -> tuple[float, float]:
    """Return the signed distance of `point` to the plane of triangle `abc`, and that to the nearest vertex."""
    ux, uy, uz = xyz[b, 0] - xyz[a, 0], xyz[b, 1] - xyz[a, 1], xyz[b, 2] - xyz[a, 2]
    vx, vy, vz = xyz[c, 0] - xyz[a, 0], xyz[c, 1] - xyz[a, 1], xyz[c, 2] - xyz[a, 2]
    nx, ny, nz = uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx
    x, y, z = xyz[point]
    plane_distance = (nx * (x - xyz[a, 0]) + ny * (y - xyz[a, 1]) + nz * (z - xyz[a, 2])) / np.sqrt(
        nx * nx + ny * ny + nz * nz
    )
    min_squared_distance = np.inf
    for corner in (a, b, c):
        min_squared_distance = min(
            min_squared_distance, (x - xyz[corner, 0]) ** 2 + (y - xyz[corner, 1]) ** 2 + (z - xyz[corner, 2]) ** 2
        )
    return plane_distance, np.sqrt(min_squared_distance)


@kernel
def _densify_mesh(
    xyz: np.ndarray, mesh: np.ndarray, seeds: np.ndarray, max_sine: float, max_distance: float
) -> np.ndarray:
    """Return an (n,) bool mask of the final vertices. Each iteration adds the lowest accepted point per triangle."""
    is_vertex, point_triangles = np.arange(len(xyz)) < 4, np.zeros(len(xyz), np.int32)
    new_vertices, triangle_count, triangle = seeds, 2, 0
    while len(new_vertices):
        for point in new_vertices:
            triangle = locate_triangle(xyz, mesh, point, point_triangles[point] or triangle)  # type: ignore[arg-type]
            triangle_count, is_vertex[point] = insert_vertex(xyz, mesh, triangle_count, point, triangle), True
        best_points, min_distances = np.full(triangle_count, -1), np.full(triangle_count, np.inf)
        for point in range(len(xyz)):
            if not is_vertex[point]:
                triangle = point_triangles[point] = locate_triangle(
                    xyz, mesh, point, point_triangles[point] or triangle
                )
                plane_distance, vertex_distance = _measure_triangle_distances(
                    xyz, mesh[triangle, 0], mesh[triangle, 1], mesh[triangle, 2], point
                )
                if (
                    abs(plane_distance) <= min(max_distance, max(max_sine * vertex_distance, NOISE_TOLERANCE))
                    and plane_distance < min_distances[triangle]
                ):
                    best_points[triangle], min_distances[triangle] = point, plane_distance
        new_vertices = best_points[best_points >= 0]
    return is_vertex
