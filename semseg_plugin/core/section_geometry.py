"""The geometry that the editor's views share with the engine. Coordinates may be floats or numpy arrays."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

Position = tuple[float, float]


class SectionLine(NamedTuple):
    """A rectangle on the map, in metres, seen from its right side. `angle` is anticlockwise from east, in radians."""

    x: float
    y: float
    angle: float
    length: float
    width: float

    @classmethod
    def from_end_points(cls, start: Position, end: Position, width: float) -> SectionLine:
        dx, dy = end[0] - start[0], end[1] - start[1]
        return cls(start[0] + dx / 2, start[1] + dy / 2, math.atan2(dy, dx), math.hypot(dx, dy), width)

    def to_local(self, x: Any, y: Any) -> tuple[Any, Any]:
        """Return the distance along the line from its centre, and the depth behind it."""
        cosine, sine, dx, dy = math.cos(self.angle), math.sin(self.angle), x - self.x, y - self.y
        return dx * cosine + dy * sine, dy * cosine - dx * sine

    def to_map(self, distance: float, depth: float) -> Position:
        cosine, sine = math.cos(self.angle), math.sin(self.angle)
        return self.x + distance * cosine - depth * sine, self.y + distance * sine + depth * cosine

    def contains_points(self, x: Any, y: Any, margin: float = 0.0) -> Any:
        distance, depth = self.to_local(x, y)
        return (abs(distance) <= self.length / 2 + margin) & (abs(depth) <= self.width / 2 + margin)

    def get_corners(self) -> list[Position]:
        """Return the corners anticlockwise, from the start of the near side."""
        signs = ((-1, -1), (1, -1), (1, 1), (-1, 1))
        return [self.to_map(along * self.length / 2, across * self.width / 2) for along, across in signs]

    def move_to(self, position: Position) -> SectionLine:
        return self._replace(x=position[0], y=position[1])


class Viewport(NamedTuple):
    """An image of `width` by `height` pixels, and the affine transform to it from a plane in metres.

    The plane is (x, y) on the map, and (distance, elevation) in a section. (`u`, `v`) is at the centre of the image.
    `matrix` is in pixels per metre, row by row.
    """

    width: int
    height: int
    u: float
    v: float
    matrix: tuple[float, float, float, float]

    @classmethod
    def from_scales(cls, width: int, height: int, centre: Position, u_scale: float, v_scale: float) -> Viewport:
        return cls(width, height, *centre, (u_scale, 0.0, 0.0, -v_scale))

    def to_pixels(self, u: Any, v: Any) -> tuple[Any, Any]:
        a, b, c, d = self.matrix
        u, v = u - self.u, v - self.v
        return a * u + b * v + self.width / 2, c * u + d * v + self.height / 2

    def from_pixels(self, column: Any, row: Any) -> tuple[Any, Any]:
        a, b, c, d = self.matrix
        column, row, determinant = column - self.width / 2, row - self.height / 2, a * d - b * c
        return (d * column - b * row) / determinant + self.u, (a * row - c * column) / determinant + self.v

    def resample(self, factor: float) -> Viewport:
        """Return the same view with `factor` times as many pixels along each side."""
        a, b, c, d = (value * factor for value in self.matrix)
        width, height = (max(round(size * factor), 1) for size in (self.width, self.height))
        return self._replace(width=width, height=height, matrix=(a, b, c, d))

    def zoom_at(self, pixel: Position, u_factor: float, v_factor: float) -> Viewport:
        """Scale the axes of the plane, keeping the position under `pixel`."""
        (u, v), (a, b, c, d) = self.from_pixels(*pixel), self.matrix
        matrix = (a * u_factor, b * v_factor, c * u_factor, d * v_factor)
        return self._replace(u=u + (self.u - u) / u_factor, v=v + (self.v - v) / v_factor, matrix=matrix)
