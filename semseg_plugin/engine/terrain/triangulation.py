"""Incremental Delaunay triangulation.

A mesh is (triangles, 6) int32: three vertices anticlockwise, then the triangle opposite each, or -1 at the border.
"""

from __future__ import annotations

import numpy as np

from ..geometry.parallel import inline_kernel, kernel


def create_mesh(vertex_count: int) -> np.ndarray:
    """Allocate a mesh for `vertex_count` vertices, with two triangles on the anticlockwise rectangle 0, 1, 2, 3."""
    mesh = np.full((2 * vertex_count, 6), -1, np.int32)
    mesh[:2] = (0, 1, 2, -1, 1, -1), (0, 2, 3, -1, -1, 0)
    return mesh


@inline_kernel
def _is_right_of(xyz: np.ndarray, a: int, b: int, point: int) -> bool:
    ux, uy = xyz[b, 0] - xyz[a, 0], xyz[b, 1] - xyz[a, 1]
    return ux * (xyz[point, 1] - xyz[a, 1]) < uy * (xyz[point, 0] - xyz[a, 0])


@inline_kernel
def _is_in_circle(xyz: np.ndarray, a: int, b: int, c: int, point: int) -> bool:
    ax, ay = xyz[a, 0] - xyz[point, 0], xyz[a, 1] - xyz[point, 1]
    bx, by = xyz[b, 0] - xyz[point, 0], xyz[b, 1] - xyz[point, 1]
    cx, cy = xyz[c, 0] - xyz[point, 0], xyz[c, 1] - xyz[point, 1]
    first = (ax * ax + ay * ay) * (bx * cy - by * cx)
    second = (bx * bx + by * by) * (cx * ay - cy * ax)
    third = (cx * cx + cy * cy) * (ax * by - ay * bx)
    return first + second + third > 1e-13 * (abs(first) + abs(second) + abs(third))  # rounding tolerance


@kernel
def locate_triangle(xyz: np.ndarray, mesh: np.ndarray, point: int, triangle: int) -> int:
    """Return the triangle that contains `point`, by a visibility walk from `triangle`."""
    side = 0
    while side < 3:
        if _is_right_of(xyz, mesh[triangle, (side + 1) % 3], mesh[triangle, (side + 2) % 3], point):
            triangle, side = mesh[triangle, 3 + side], 0
        else:
            side += 1
    return triangle


@kernel
def _set_triangle(
    mesh: np.ndarray, triangle: int, point: int, a: int, b: int, outer: int, after: int, before: int
) -> None:
    """Set `triangle` to (`point`, `a`, `b`), and update the adjacency of `outer`, the triangle across edge `ab`."""
    mesh[triangle, 0], mesh[triangle, 1], mesh[triangle, 2] = point, a, b
    mesh[triangle, 3], mesh[triangle, 4], mesh[triangle, 5] = outer, after, before
    if outer >= 0:
        for side in range(3):
            if mesh[outer, side] != a and mesh[outer, side] != b:
                mesh[outer, 3 + side] = triangle


@kernel
def insert_vertex(xyz: np.ndarray, mesh: np.ndarray, triangle_count: int, point: int, triangle: int) -> int:
    """Split `triangle` at `point`, and flip edges until all are Delaunay. Return the new triangle count."""
    original, fan = mesh[triangle].copy(), (triangle, triangle_count, triangle_count + 1)
    for side in range(3):
        after, before = (side + 1) % 3, (side + 2) % 3
        _set_triangle(
            mesh, fan[side], point, original[after], original[before], original[3 + side], fan[after], fan[before]
        )
    stack = [fan[0], fan[1], fan[2]]
    while stack:
        inner = stack.pop()
        _, a, b, outer, after, before = mesh[inner]
        if outer >= 0:
            side = 0 if mesh[outer, 3] == inner else 1 if mesh[outer, 4] == inner else 2
            opposite = mesh[outer, side]
            adjacent_a = mesh[outer, 3 + (side + 1) % 3]
            adjacent_b = mesh[outer, 3 + (side + 2) % 3]
            if _is_in_circle(xyz, opposite, b, a, point):
                _set_triangle(mesh, inner, point, a, opposite, adjacent_a, outer, before)
                _set_triangle(mesh, outer, point, opposite, b, adjacent_b, after, inner)
                mesh[after, 5] = outer
                stack.append(inner)
                stack.append(outer)
    return triangle_count + 2
