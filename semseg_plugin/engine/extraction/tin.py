"""Linear interpolation of raster cells in a Delaunay triangulation (TIN)."""

from __future__ import annotations

import numpy as np

from ..geometry.parallel import kernel
from ..terrain.triangulation import create_mesh, insert_vertex, locate_triangle

_CORNER_COUNT = 4
_MAX_CIRCUMRADIUS_RATIO = 2.0
"""Of the longest edge. Flatter triangles are the slivers that join distant vertices along the convex hull."""


def fill_from_tin(raster: np.ndarray, vertices: np.ndarray) -> None:
    """Fill, in place, the NaN cells of a float32 `raster` that lie in the triangulation of `vertices`.

    `vertices` is (n, 3) float64: column, row and value, where cell [0, 0] has its centre at (0, 0). Their positions
    are distinct, and may lie outside the raster.
    """
    if len(vertices) < 3:
        return
    lower, upper = vertices[:, :2].min(axis=0), vertices[:, :2].max(axis=0)
    padding = 4 * (upper - lower).max()
    (west, south), (east, north) = lower - padding, upper + padding
    corners = [(west, south, 0), (east, south, 0), (east, north, 0), (west, north, 0)]
    xyz = np.concatenate([corners, vertices[_sort_for_insertion(vertices[:, :2] - lower)]])
    mesh = create_mesh(len(xyz))
    _rasterize_triangles(xyz, mesh[: _insert_vertices(xyz, mesh)], raster)


def _sort_for_insertion(xy: np.ndarray) -> np.ndarray:
    """Biased randomized insertion order (Amenta et al. 2003): rounds that grow fourfold, each in serpentine order."""
    rounds = (-np.log2(1 - np.random.default_rng(0).random(len(xy))) / 2).astype(np.int64)
    width, height = xy.max(axis=0) + 1
    strips = (xy[:, 1] / (2.0 ** (rounds + 1) * np.sqrt(width * height / len(xy)))).astype(np.int64)
    along_strip = np.where(strips & 1, width - xy[:, 0], xy[:, 0])
    return np.argsort((strips - rounds * (strips.max() + 2)) * width + along_strip)


@kernel
def _insert_vertices(xyz: np.ndarray, mesh: np.ndarray) -> int:
    triangle_count = 2
    for vertex in range(_CORNER_COUNT, len(xyz)):
        triangle = locate_triangle(xyz, mesh, vertex, triangle_count - 1)
        triangle_count = insert_vertex(xyz, mesh, triangle_count, vertex, triangle)
    return triangle_count


@kernel
def _rasterize_triangles(xyz: np.ndarray, mesh: np.ndarray, raster: np.ndarray) -> None:
    rows, columns = raster.shape
    for triangle in range(len(mesh)):
        a, b, c = mesh[triangle, 0], mesh[triangle, 1], mesh[triangle, 2]
        if min(a, b, c) < _CORNER_COUNT:
            continue
        x, y, z = xyz[a, 0], xyz[a, 1], xyz[a, 2]
        bx, by, bz = xyz[b, 0] - x, xyz[b, 1] - y, xyz[b, 2] - z
        cx, cy, cz = xyz[c, 0] - x, xyz[c, 1] - y, xyz[c, 2] - z
        determinant = bx * cy - by * cx
        ab, ac, bc = bx * bx + by * by, cx * cx + cy * cy, (bx - cx) ** 2 + (by - cy) ** 2
        if ab * ac * bc >= (2 * determinant * _MAX_CIRCUMRADIUS_RATIO) ** 2 * max(ab, ac, bc):
            continue
        slope_x, slope_y = (bz * cy - cz * by) / determinant, (cz * bx - bz * cx) / determinant
        bottom, top = int(np.ceil(y + min(0.0, by, cy))), int(np.floor(y + max(0.0, by, cy)))
        for row in range(max(bottom, 0), min(top + 1, rows)):
            left, right = 0.0, columns - 1.0
            for start, end in ((a, b), (b, c), (c, a)):
                dx, dy = xyz[end, 0] - xyz[start, 0], xyz[end, 1] - xyz[start, 1]
                crossing = xyz[start, 0] + (row - xyz[start, 1]) * dx / dy
                if dy < 0:
                    left = max(left, crossing - 1e-7)
                elif dy > 0:
                    right = min(right, crossing + 1e-7)
            for column in range(int(np.ceil(left)), int(np.floor(right)) + 1):
                if np.isnan(raster[row, column]):
                    raster[row, column] = z + slope_x * (column - x) + slope_y * (row - y)
