"""The editor's images: points in the colours of their classes, and the hillshade of the ground."""

from __future__ import annotations

import base64
import math
import zlib
from typing import Any

import numpy as np
from scipy import ndimage

from ...core.section_geometry import SectionLine, Viewport
from ..terrain.interpolation import fill_holes

_BACKGROUND_INDEX, _SELECTION_INDEX, _FIRST_CLASS_INDEX = range(3)
_MAX_HILLSHADE_SIZE, _MIN_HILLSHADE_SIZE = 400, 32  # cells
_VERTICAL_EXAGGERATION = 2.0
_LIGHT_DIRECTION = (-0.5, 0.5, math.sqrt(0.5))  # from the north-west, 45 degrees above the horizon
_FIT_FRACTION = 0.9


def render_points(
    u: np.ndarray, v: np.ndarray, classes: np.ndarray, is_selected: np.ndarray, viewport: Viewport, point_size: int
) -> dict[str, Any]:
    """Draw (n,) points of the viewport's plane as squares, later ones on top, and selected ones above all.

    The image is indexed: 0 is the background, 1 the selection, and the following indices are the classes "codes".
    """
    codes = np.flatnonzero(np.bincount(classes, minlength=256))[: 256 - _FIRST_CLASS_INDEX]
    palette = np.full(256, _FIRST_CLASS_INDEX, np.uint8)
    palette[codes] = np.arange(len(codes)) + _FIRST_CLASS_INDEX
    columns, rows = viewport.to_pixels(u, v)
    is_inside = (columns >= 0) & (columns < viewport.width) & (rows >= 0) & (rows < viewport.height)
    stride = viewport.width + point_size
    pixels = rows[is_inside].astype(np.intp) * stride + columns[is_inside].astype(np.intp)
    image = np.full((viewport.height + point_size, stride), _BACKGROUND_INDEX, np.uint8)
    for offsets, values in (
        (pixels, palette.take(classes[is_inside])),
        (pixels[is_selected[is_inside]], _SELECTION_INDEX),
    ):
        for row, column in np.ndindex(point_size, point_size):
            image.reshape(-1)[row * stride + column :][offsets] = values
    padding = point_size // 2
    image = image[padding : padding + viewport.height, padding : padding + viewport.width]
    return {**_encode_image(image, viewport), "codes": codes}


def fit_viewport(viewport: Viewport, length: float, elevations: np.ndarray) -> Viewport:
    """Return the viewport that shows a whole section, with the vertical exaggeration of `viewport`."""
    bottom, top = (float(elevations.min()), float(elevations.max())) if len(elevations) else (viewport.v, viewport.v)
    exaggeration = -viewport.matrix[3] / viewport.matrix[0]
    scale = _FIT_FRACTION * min(viewport.width / length, viewport.height / exaggeration / max(top - bottom, 0.1))
    return Viewport.from_scales(viewport.width, viewport.height, (0, (bottom + top) / 2), scale, scale * exaggeration)


def follow_elevations(viewport: Viewport, distances: np.ndarray, elevations: np.ndarray) -> Viewport:
    """Shift `viewport` vertically if the lowest points in its horizontal range have left it."""
    columns, rows = viewport.to_pixels(distances, elevations)
    rows = rows[(columns >= 0) & (columns < viewport.width)]
    if not len(rows):
        return viewport
    top_row, median_row, bottom_row = np.percentile(rows, (1, 50, 99)).tolist()
    if bottom_row - top_row < viewport.height:
        if top_row >= 0 and bottom_row < viewport.height:
            return viewport
        centre_row = (top_row + bottom_row) / 2
    elif np.count_nonzero((rows >= 0) & (rows < viewport.height)) > len(rows) / 10:
        return viewport  # zoomed in on a part of the section
    else:
        centre_row = median_row
    return viewport._replace(v=viewport.from_pixels(0, centre_row)[1])


def render_hillshade(area: SectionLine, xyz: np.ndarray, is_ground: np.ndarray) -> dict[str, Any]:
    """Shade the ground among the (n, 3) points of the north-up square `area`. Pixels are 0 outside the data."""
    size = int(np.clip(math.sqrt(len(xyz)), _MIN_HILLSHADE_SIZE, _MAX_HILLSHADE_SIZE))
    viewport = Viewport.from_scales(size, size, (area.x, area.y), size / area.length, size / area.length)
    columns, rows = (axis.astype(np.intp).clip(0, size - 1) for axis in viewport.to_pixels(xyz[:, 0], xyz[:, 1]))
    cells = rows * size + columns
    image = np.zeros((size, size), np.uint8)
    if is_ground.any():
        ground_cells, elevations = cells[is_ground], xyz[is_ground, 2]
        counts = np.bincount(ground_cells, minlength=size * size)
        sums = np.bincount(ground_cells, elevations - elevations[0], size * size)
        with np.errstate(invalid="ignore"):
            surface = fill_holes((sums / counts).astype(np.float32).reshape(size, size))
        south, east = np.gradient(surface * _VERTICAL_EXAGGERATION, area.length / size)
        light_x, light_y, light_z = _LIGHT_DIRECTION
        shade = (light_z - east * light_x + south * light_y) / np.sqrt(1 + east * east + south * south)
        image.reshape(-1)[cells] = 1
        has_data = ndimage.maximum_filter(image, 7) > 0
        image = (1 + 254 * shade.clip(0, 1)).astype(np.uint8) * has_data
    return _encode_image(image, viewport)


def _encode_image(image: np.ndarray, viewport: Viewport) -> dict[str, Any]:
    compressor = zlib.compressobj(1, strategy=zlib.Z_RLE)
    data = compressor.compress(image.tobytes()) + compressor.flush()
    return {"pixels": base64.b64encode(data).decode(), "viewport": viewport}
