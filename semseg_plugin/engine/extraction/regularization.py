"""Regularization of building outlines: straight walls, square corners where the data allows them, few vertices.

A ring is partitioned into walls by dynamic programming. It minimises the squared distance of the outline from its
walls plus a penalty per wall, which is lower for walls along the two main axes of the building.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np
import shapely

from ..geometry.parallel import inline_kernel, kernel

SAMPLE_STEP = 0.25
"""Metres between the samples of an outline: the cell size of the raster that it comes from."""

_OBLIQUE_PENALTY_FACTOR = 2.0
_MIN_CORNER_SINE = math.sin(math.radians(12))
_MIN_STEP_DEPTH = 0.5
_MIN_IOU = 0.6


@dataclass(frozen=True)
class _Wall:
    """The line through `centre` along the unit vector `direction`, fitted to the samples from `start` to `end`."""

    centre: complex
    direction: complex
    start: complex
    end: complex
    is_oblique: bool

    @property
    def length(self) -> float:
        return abs(self.end - self.start)

    def project_point(self, point: complex) -> complex:
        return self.centre + ((point - self.centre) / self.direction).real * self.direction

    def find_intersection(self, other: _Wall) -> complex | None:
        """Return None if the walls are nearly parallel."""
        sine = (other.direction / self.direction).imag
        if abs(sine) < _MIN_CORNER_SINE:
            return None
        return other.centre - ((other.centre - self.centre) / self.direction).imag / sine * other.direction


def regularize_outline(outline: shapely.Polygon, point_spacing: float, offset: float = 0.0) -> shapely.Polygon:
    """Return a valid polygon for the raster `outline`, with its walls moved outwards by `offset`. All in metres."""
    outline = shapely.orient_polygons(shapely.normalize(outline))
    origin = complex(*outline.bounds[:2])
    rings = [_sample_ring(ring, origin) for ring in shapely.get_rings(outline)]
    # In m³. The amplitude and the wavelength of an outline's noise are both proportional to the point spacing.
    penalty = min(0.35 + 1.5 * point_spacing**3, 0.01 * outline.area**1.5)
    axis = _find_main_axis([wall for ring in rings for wall in _fit_walls(ring, 1 + 0j, penalty, math.inf, 0.0)])
    polygons = []
    for ring in rings:
        walls = _fit_walls(ring, axis, _OBLIQUE_PENALTY_FACTOR * penalty, penalty, offset)
        corners = _connect_walls(_merge_collinear_walls(_remove_chamfers(walls, point_spacing)), point_spacing)
        polygon = _create_polygon(corners, origin)
        reference = _create_polygon(ring, origin)
        if compute_iou(polygon, reference) < _MIN_IOU:
            polygon = shapely.simplify(reference, max(point_spacing, SAMPLE_STEP))
        polygons.append(polygon)
    footprint = _get_largest_part(polygons[0].difference(shapely.union_all(polygons[1:])))
    return shapely.orient_polygons(footprint if footprint.area else outline)


def _sample_ring(ring: shapely.LinearRing, origin: complex) -> np.ndarray:
    """Return the (n,) complex midpoints of the cell edges, from the one farthest from their mean, which is a corner."""
    vertices = shapely.get_coordinates(shapely.segmentize(ring, SAMPLE_STEP * 1.0001)) @ (1, 1j) - origin
    samples = (vertices[:-1] + vertices[1:]) / 2
    return np.roll(samples, -np.argmax(np.abs(samples - samples.mean())))


def _find_main_axis(walls: list[_Wall]) -> complex:
    """Return the mode of the wall directions modulo 90 degrees, as a unit vector."""
    lengths = np.array([wall.length for wall in walls]) + 1e-9
    directions = np.array([wall.direction for wall in walls]) ** 4
    candidates = directions[np.argsort(-lengths)[:64]]
    support = np.exp(-0.5 * (np.angle(directions / candidates[:, None]) / math.radians(4 * 4)) ** 2)
    # The variance of a wall's direction is inversely proportional to the cube of its length.
    mean = (support[np.argmax(support @ lengths**1.5)] * lengths**3) @ directions
    return complex(np.exp(0.25j * np.angle(mean)))


def _fit_walls(
    ring: np.ndarray, axis: complex, oblique_penalty: float, axial_penalty: float, offset: float
) -> list[_Wall]:
    rotated = ring / axis
    starts, angles, is_oblique = partition_samples(
        rotated.real.copy(), rotated.imag.copy(), oblique_penalty / SAMPLE_STEP, axial_penalty / SAMPLE_STEP
    )
    stops = np.append(starts[1:], len(ring))
    directions = np.exp(1j * angles) * axis
    directions *= np.where(((ring[stops - 1] - ring[starts]) / directions).real < 0, -1, 1)
    centres = np.add.reduceat(ring, starts) / (stops - starts) - 1j * directions * offset
    columns = (centres, directions, ring[starts], ring[stops - 1], is_oblique)
    return list(map(_Wall, *(column.tolist() for column in columns)))


def _remove_chamfers(walls: list[_Wall], point_spacing: float) -> list[_Wall]:
    """Remove the short oblique walls that sampling and morphological closing leave at square corners."""
    walls = list(walls)
    for wall in sorted((wall for wall in walls if wall.is_oblique), key=lambda wall: wall.length):
        if len(walls) <= 4 or wall.length > 2.0 + 2 * point_spacing:
            break
        index = walls.index(wall)
        corner = walls[index - 1].find_intersection(walls[(index + 1) % len(walls)])
        if corner is not None and abs(corner - wall.centre) < 1.0 + point_spacing:
            del walls[index]
    return walls


def _merge_collinear_walls(walls: list[_Wall]) -> list[_Wall]:
    """Merge consecutive parallel walls whose step is under `_MIN_STEP_DEPTH`, also across the start of the ring."""
    walls, index = list(walls), 0
    while index < len(walls) and len(walls) > 4:
        previous, wall = walls[index - 1], walls[index]
        is_parallel = abs(previous.direction - wall.direction) < 0.01
        if is_parallel and abs(previous.project_point(wall.centre) - wall.centre) < _MIN_STEP_DEPTH:
            weight = wall.length / (previous.length + wall.length + 1e-9)
            centre = previous.centre + weight * (wall.centre - previous.centre)
            walls[index - 1] = replace(previous, centre=centre, end=wall.end)
            del walls[index]
        else:
            index += 1
    return walls


def _connect_walls(walls: list[_Wall], point_spacing: float) -> list[complex]:
    corners = []
    for previous, wall in zip(walls[-1:] + walls[:-1], walls, strict=True):
        junction, corner = (previous.end + wall.start) / 2, previous.find_intersection(wall)
        if corner is not None and abs(corner - junction) < 1.5 + 2 * point_spacing:
            corners.append(corner)
            continue
        end, start = previous.project_point(junction), wall.project_point(junction)
        is_bend = abs(end - start) < _MIN_STEP_DEPTH and (previous.is_oblique or wall.is_oblique)
        corners += [(end + start) / 2] if is_bend else [end, start]
    return corners


def _create_polygon(corners: list[complex] | np.ndarray, origin: complex) -> shapely.Polygon:
    if len(corners) < 3:
        return shapely.Polygon()
    positions = np.asarray(corners) + origin
    polygon = shapely.Polygon(np.column_stack([positions.real, positions.imag]))
    return _get_largest_part(shapely.make_valid(polygon, method="structure", keep_collapsed=False))


def _get_largest_part(geometry: shapely.Geometry) -> shapely.Polygon:
    return max(shapely.get_parts(geometry), key=shapely.area, default=shapely.Polygon())


def compute_iou(first: shapely.Polygon, second: shapely.Polygon) -> float:
    intersection = first.intersection(second).area
    return intersection / (first.area + second.area - intersection) if intersection else 0.0


@inline_kernel
def _compute_scatter(sums: np.ndarray, start: int, stop: int) -> tuple[float, float, float]:
    """Return the central second moments xx, yy and xy of the samples `start:stop`."""
    x, y, scale = sums[stop, 0] - sums[start, 0], sums[stop, 1] - sums[start, 1], 1 / (stop - start)
    return (
        sums[stop, 2] - sums[start, 2] - x * x * scale,
        sums[stop, 3] - sums[start, 3] - y * y * scale,
        sums[stop, 4] - sums[start, 4] - x * y * scale,
    )


@kernel
def partition_samples(
    x: np.ndarray, y: np.ndarray, oblique_penalty: float, axial_penalty: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Partition a polyline into the line segments of minimum squared residual plus penalty.

    Returns each segment's first index, its angle in radians, and whether it is oblique or parallel to the x or y axis.
    """
    count = len(x)
    sums = np.zeros((count + 1, 5))
    for i in range(count):
        for column, value in enumerate((x[i], y[i], x[i] * x[i], y[i] * y[i], x[i] * y[i])):
            sums[i + 1, column] = sums[i, column] + value
    costs, previous = np.zeros(count + 1), np.zeros(count + 1, np.int64)
    angles, is_oblique = np.zeros(count + 1), np.zeros(count + 1, np.bool_)
    for stop in range(1, count + 1):
        costs[stop] = np.inf
        for start in range(stop - 1, -1, -1):
            xx, yy, xy = _compute_scatter(sums, start, stop)
            residual = (xx + yy) / 2 - np.sqrt((xx - yy) ** 2 / 4 + xy * xy)
            if costs[start] + residual > costs[stop] + oblique_penalty:
                break  # residuals are superadditive, so no earlier start costs less
            oblique_cost, axial_cost = residual + oblique_penalty, min(xx, yy) + axial_penalty
            if costs[start] + min(oblique_cost, axial_cost) < costs[stop]:
                costs[stop], previous[stop] = costs[start] + min(oblique_cost, axial_cost), start
                is_oblique[stop] = oblique_cost < axial_cost
        xx, yy, xy = _compute_scatter(sums, previous[stop], stop)
        angles[stop] = np.arctan2(2 * xy, xx - yy) / 2 if is_oblique[stop] else np.pi / 2 * (xx < yy)
    is_stop, stop = np.zeros(count + 1, np.bool_), count
    while stop:
        is_stop[stop], stop = True, previous[stop]
    return previous[is_stop], angles[is_stop], is_oblique[is_stop]
