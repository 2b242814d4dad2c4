"""The points under a gesture of the editor, in a section or on the map."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import shapely

from ...core.section_geometry import SectionLine, Viewport
from ..extraction.objects import find_object
from ..geometry.bounds import Bounds, buffer_bounds, compute_bounds, get_corners
from ..geometry.polygons import VectorFeature
from ..pipeline.class_writer import CLASS_MASK
from .indexed_cloud import NO_IDS, IndexedCloud

_PICK_RADIUS = 12  # pixels
_UNBOUNDED = 1e7  # pixels; how far "above" and "below" extend beyond the view
_OBJECT_WINDOW_SIZES = (32.0, 64.0, 128.0, 256.0, 512.0, 1024.0)  # metres
_MAX_OBJECT_WINDOW_POINTS = 2_000_000


@dataclass(frozen=True)
class Gesture:
    """`tool` is "brush", "lasso", "above", "below" or "object". `vertices` and `radius` are in pixels of `viewport`.

    `line` is the section that `viewport` shows, or None for the map.
    """

    tool: str
    vertices: np.ndarray
    radius: float
    viewport: Viewport
    line: SectionLine | None


def find_gesture_points(
    cloud: IndexedCloud, gesture: Gesture, is_source: np.ndarray, is_ground: np.ndarray
) -> np.ndarray:
    """Return the sorted IDs of the points under `gesture`. `is_source` and `is_ground` are (256,) bool by class."""
    if gesture.tool == "object":
        return _find_object_points(cloud, gesture, is_source, is_ground)
    shape = VectorFeature(_create_shape(gesture), {})
    if shape.geometry.is_empty:
        return NO_IDS
    batches = _iterate_candidates(cloud, gesture, shape.bounds, is_source)
    return np.sort(np.concatenate([NO_IDS, *(ids[shape.contains_points(*pixels)] for ids, pixels in batches)]))


def _create_shape(gesture: Gesture) -> shapely.Geometry:
    vertices = gesture.vertices
    if gesture.tool == "brush":
        return shapely.buffer(shapely.simplify(shapely.linestrings([vertices[0], *vertices]), 0.5), gesture.radius)
    if gesture.tool != "lasso":
        row = -_UNBOUNDED if gesture.tool == "above" else _UNBOUNDED
        vertices = np.array([*vertices, (vertices[-1, 0], row), (vertices[0, 0], row)])
    if len(vertices) < 3:
        return shapely.Polygon()
    return shapely.make_valid(shapely.Polygon(vertices), method="structure", keep_collapsed=False)


def _iterate_candidates(
    cloud: IndexedCloud, gesture: Gesture, bounds: Bounds, is_source: np.ndarray
) -> Iterator[tuple[np.ndarray, tuple[np.ndarray, np.ndarray]]]:
    """Yield the IDs and the pixel columns and rows of the source points within the pixel `bounds`."""
    line, viewport = gesture.line, gesture.viewport
    west, south, east, north = compute_bounds(*viewport.from_pixels(*get_corners(bounds)))
    if line is None:
        area = SectionLine((west + east) / 2, (south + north) / 2, 0, east - west, north - south)
    else:
        west, east = max(west, -line.length / 2), min(east, line.length / 2)
        area = line.move_to(line.to_map((west + east) / 2, 0))._replace(length=east - west)
    for ids in cloud.iterate_points(area):
        ids = ids[is_source.take(cloud.get_labels(ids) & CLASS_MASK)]
        x, y, z = cloud.get_positions(ids).T
        columns, rows = viewport.to_pixels(*((line.to_local(x, y)[0], z) if line else (x, y)))
        is_inside = (rows >= bounds[1]) & (rows <= bounds[3])
        if is_inside.any():
            yield ids[is_inside], (columns[is_inside], rows[is_inside])


def _pick_point(cloud: IndexedCloud, gesture: Gesture, is_source: np.ndarray) -> int | None:
    """Return the ID of the nearest point to the click; on the map, of the highest among the nearest few."""
    column, row = gesture.vertices[0]
    bounds = buffer_bounds((column, row, column, row), _PICK_RADIUS)
    batches = list(_iterate_candidates(cloud, gesture, bounds, is_source))
    if not batches:
        return None
    ids = np.concatenate([ids for ids, _ in batches])
    distances = np.concatenate([np.hypot(columns - column, rows - row) for _, (columns, rows) in batches])
    nearest_ids = np.sort(ids[np.argsort(distances)[: 1 if gesture.line else 6]])
    return int(nearest_ids[cloud.get_positions(nearest_ids)[:, 2].argmax()])


def _find_object_points(
    cloud: IndexedCloud, gesture: Gesture, is_source: np.ndarray, is_ground: np.ndarray
) -> np.ndarray:
    """Search ever larger windows around the click, until the object is inside one or they have too many points."""
    seed_id, object_ids = _pick_point(cloud, gesture, is_source), NO_IDS
    if seed_id is None:
        return NO_IDS
    seed = cloud.get_positions(np.array([seed_id]))[0]
    for size in _OBJECT_WINDOW_SIZES:
        ids = cloud.find_points(SectionLine(float(seed[0]), float(seed[1]), 0, size, size))
        if len(object_ids) and len(ids) > _MAX_OBJECT_WINDOW_POINTS:
            break
        xyz, classes = (cloud.get_positions(ids) - seed).astype(np.float32), cloud.get_labels(ids) & CLASS_MASK
        is_object = find_object(xyz, int(np.flatnonzero(ids == seed_id)[0]), is_ground.take(classes))
        object_ids = ids[is_object & is_source.take(classes)]
        if np.abs(xyz[is_object, :2]).max() < 0.4 * size:
            break
    return np.sort(object_ids)
