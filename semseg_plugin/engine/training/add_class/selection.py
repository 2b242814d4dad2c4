"""The voxels that the user means by a click or a polygon, which have no elevation."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import shapely

from ...geometry.polygons import VectorFeature
from .windows import Window

_CLICK_RADII = (0.7, 1.5)  # in voxels
_PATCH_RADIUS = 2.0  # metres around a click on the ground or on a large object
_RING_WIDTH = 1.0  # metres around a polygon
_HEIGHT_BIN, _HEIGHT_BIN_COUNT = 0.5, 400
_MIN_CONTRAST = 0.5
_MAX_VERTICAL_GAP = 1.0  # metres


@dataclass(frozen=True)
class Selection:
    """Rows of a `Window`: those of the example, and those in its outline, which are not used as negatives."""

    rows: np.ndarray
    outline_rows: np.ndarray


def select_voxels(feature: VectorFeature, window: Window, voxel_size: float) -> Selection:
    """A click selects the object at the highest voxel below it, and a polygon the objects that it encloses."""
    if feature.geometry.geom_type == "Point":
        rows = _select_clicked_object(np.array(feature.bounds[:2]), window, voxel_size)
        return Selection(rows, rows)
    rows = _find_enclosed(feature.geometry, window.xy)
    contrast = _compute_contrast(feature.geometry, window, rows)
    # A roof with solar panels continues outside the polygon at every height, so nothing is dropped there.
    min_contrast = 0.7 * np.quantile(contrast, 0.9) if len(rows) else 0
    kept_rows = rows
    if min_contrast > 0.25:
        is_enclosed = contrast > min(min_contrast, _MIN_CONTRAST)
        kept_rows = _select_main_layer(window, rows[is_enclosed], contrast[is_enclosed])
    return Selection(kept_rows[window.is_core[kept_rows]], rows)


def _select_main_layer(window: Window, rows: np.ndarray, contrast: np.ndarray) -> np.ndarray:
    """Split `rows` at vertical gaps, and keep the best enclosed part. Sparse foliage can have contrast by chance."""
    order = np.argsort(window.level.heights[rows])
    layers = np.append(0, np.cumsum(np.diff(window.level.heights[rows[order]]) > _MAX_VERTICAL_GAP))
    return rows[order][layers == np.bincount(layers, contrast[order] ** 4).argmax()]


def count_level_voxels(feature: VectorFeature, raised: Window, voxel_size: float) -> tuple[float, float]:
    """Return the evidence in the window `raised` that `feature` marks something above the ground, and on it."""
    if feature.geometry.geom_type == "Point":
        return float(len(_select_clicked_object(np.array(feature.bounds[:2]), raised, voxel_size))), 0.0
    rows, ground_rows = _find_enclosed(feature.geometry, raised.xy), _find_enclosed(feature.geometry, raised.other_xy)
    # A crown over a road is not part of it, but a roof hides the ground.
    covered_cells, ground_cells = (
        np.floor(xy / (2 * voxel_size)) @ [1, 1j] for xy in (raised.xy[rows], raised.other_xy[ground_rows])
    )
    is_counted = (_compute_contrast(feature.geometry, raised, rows) > _MIN_CONTRAST) | ~np.isin(
        covered_cells, ground_cells
    )
    return float((is_counted & raised.is_core[rows]).sum()), float(len(ground_rows))


def _find_enclosed(polygon: shapely.Geometry, xy: np.ndarray) -> np.ndarray:
    west, south, east, north = polygon.bounds
    x, y = xy.T
    rows = np.flatnonzero((x >= west) & (x <= east) & (y >= south) & (y <= north))
    return rows[VectorFeature(polygon, {}).contains_points(x[rows], y[rows])]


def _compute_contrast(polygon: shapely.Geometry, window: Window, rows: np.ndarray) -> np.ndarray:
    """Return (rows,) values up to 1, which means that nothing lies around `polygon` at the height of that voxel."""
    ring = polygon.buffer(_RING_WIDTH).difference(polygon)

    def get_bins(indices: np.ndarray) -> np.ndarray:
        return (window.level.heights[indices] / _HEIGHT_BIN).astype(np.intp).clip(0, _HEIGHT_BIN_COUNT - 1)

    inside, outside = (
        np.convolve(np.bincount(get_bins(indices), minlength=_HEIGHT_BIN_COUNT), [0.5, 1, 0.5], "same") / area
        for indices, area in ((rows, polygon.area), (_find_enclosed(ring, window.xy), ring.area))
    )
    return 1 - outside[get_bins(rows)] / inside[get_bins(rows)]


def _select_clicked_object(position: np.ndarray, window: Window, voxel_size: float) -> np.ndarray:
    level, distances = window.level, np.hypot(*(window.xy - position).T)
    candidates = next(filter(len, (np.flatnonzero(distances < radius * voxel_size) for radius in _CLICK_RADII)), None)
    if candidates is None:
        return np.empty(0, np.intp)
    seed = candidates[level.heights[candidates].argmax()]
    is_selected = np.linalg.norm(level.centres.xyz - level.centres.xyz[seed], axis=1) < _PATCH_RADIUS
    for layer in level.layers:
        rows = np.flatnonzero(layer.labels == layer.labels[seed])
        # In the low layer, a higher voxel is a component by itself.
        if layer.is_small[layer.labels[seed]] and (layer is level.layers[0] or len(rows) > 4):
            return rows
    for layer in level.layers[:1]:
        is_selected &= layer.labels == layer.labels[seed]
    return np.flatnonzero(is_selected)
