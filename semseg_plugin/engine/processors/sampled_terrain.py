"""The terrain under vector products, interpolated from the cells of the final ground points."""

from __future__ import annotations

import numpy as np

from ...core.class_schemes import ClassScheme
from ..geometry.bounds import Bounds, buffer_bounds
from ..geometry.grid import create_covering_grid, get_overlap_slices
from ..pipeline.cell_samples import CellChannel, SampleIndex
from ..terrain.interpolation import fill_holes

TERRAIN_CELL_SIZE = 0.5
_MARGINS = (16.0, 128.0, 512.0)  # metres; a wider one is only read where the narrower has no ground


def get_ground_channel(scheme: ClassScheme) -> CellChannel:
    return CellChannel(scheme.terrain, TERRAIN_CELL_SIZE)


def interpolate_terrain(index: SampleIndex, scheme: ClassScheme, bounds: Bounds) -> tuple[np.ndarray, np.ndarray]:
    """Return the (rows, columns) float32 ground elevation in `bounds`, and the bool mask of the cells with ground."""
    target = create_covering_grid(bounds, TERRAIN_CELL_SIZE)
    for margin in _MARGINS:
        grid = create_covering_grid(buffer_bounds(bounds, margin), TERRAIN_CELL_SIZE)
        ground = index.rasterize(get_ground_channel(scheme), grid)
        if (has_ground := ~np.isnan(ground)).any():
            break
    slices = get_overlap_slices(grid, target, target)[0]
    return fill_holes(ground, grid.row, grid.column)[slices], has_ground[slices]
