"""Overview images of a survey, of a fixed maximum size: its surface, pulse density and flight line offsets."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy import ndimage

from ....core.class_schemes import ASPRS
from ...geometry.bounds import Bounds
from ...geometry.grid import create_covering_grid
from ...pipeline.cell_samples import WindowKey
from ..png import encode_png
from . import cells
from .cells import WINDOW_WIDTH
from .coverage import PULSE_CELL_SIZE, pool_sum
from .swaths import SWATH_CELL_SIZE

_SURFACE_CLASSES = tuple(map(ASPRS.get_class, (2, 6, 9)))
_OTHER_COLOUR, _NO_VALUE_COLOUR = "#7d9a78", "#e4e7ea"
_MAX_IMAGE_SIZE = 900
_DENSITY_FACTOR = 4


class OverviewMaps:
    """Rasters on `grid`. Each window sets only the pixels whose centres it contains, so threads may add windows."""

    def __init__(self, bounds: Bounds) -> None:
        pixel_size = max(1.0, max(bounds[2] - bounds[0], bounds[3] - bounds[1]) / _MAX_IMAGE_SIZE)
        self.grid = create_covering_grid(bounds, pixel_size)
        self._is_surveyed = np.zeros(self.grid.shape, bool)
        self._surface_types = np.zeros(self.grid.shape, np.uint8)
        self._surface, self.density, self.offsets = np.full((3, *self.grid.shape), np.nan, np.float32)

    def add_window(
        self,
        window: WindowKey,
        elevations: np.ndarray,
        is_surveyed: np.ndarray,
        pulses: np.ndarray,
        offsets: np.ndarray,
    ) -> None:
        """Each raster is square and centred on `window`."""
        starts = self.grid.row, self.grid.column
        centres = [
            (start + np.arange(count) + 0.5) * self.grid.cell_size - index * WINDOW_WIDTH
            for start, count, index in zip(starts, self.grid.shape, window, strict=True)
        ]
        selections = [np.flatnonzero((axis >= 0) & (axis < WINDOW_WIDTH)) for axis in centres]

        def sample_raster(raster: np.ndarray, cell_size: float) -> np.ndarray:
            margin = (raster.shape[-1] - round(WINDOW_WIDTH / cell_size)) // 2
            rows, columns = (
                (axis[indices] / cell_size).astype(int) + margin
                for axis, indices in zip(centres, selections, strict=True)
            )
            return raster.take(rows, axis=-2).take(columns, axis=-1)

        pixels, density_cell_size = np.ix_(*selections), _DENSITY_FACTOR * PULSE_CELL_SIZE
        channels = sample_raster(elevations, 1.0)
        other = np.fmax(channels[cells.OBJECT_MAX], channels[cells.STRUCTURE_MAX]) - 0.5  # low objects hide no ground
        layers = np.stack([channels[cells.GROUND_MAX], channels[cells.BUILDING_MAX], -channels[cells.WATER_MIN], other])
        self._surface[pixels] = np.fmax.reduce(layers)
        self._surface_types[pixels] = np.fmax(layers, -np.inf).argmax(axis=0)
        self._is_surveyed[pixels] = sample_raster(is_surveyed, 1.0)
        self.density[pixels] = (
            sample_raster(pool_sum(pulses, _DENSITY_FACTOR), density_cell_size) / density_cell_size**2
        )
        self.offsets[pixels] = sample_raster(offsets, SWATH_CELL_SIZE)

    def render_surface(self) -> bytes:
        """Return a PNG of the shaded surface, in pale class colours. Gaps of two pixels are filled."""
        is_empty = np.isnan(self._surface)
        distances, nearest = ndimage.distance_transform_edt(is_empty, return_indices=True)
        surface, types = np.nan_to_num(self._surface[tuple(nearest)]), self._surface_types[tuple(nearest)]
        slope = np.clip((surface - np.pad(surface, 1, "edge")[2:, :-2]) / self.grid.cell_size, -2, 2)
        palette = 0.55 * _parse_colours([*(entry.colour for entry in _SURFACE_CLASSES), _OTHER_COLOUR]) + 100
        colours = palette[types] * (1 + 0.1 * slope)[..., None]
        return encode_png(np.where(((distances <= 2.5) & self._is_surveyed)[..., None], colours.clip(0, 255), 255))

    def render_classified(self, raster: np.ndarray, breaks: Sequence[float], colours: Sequence[str]) -> bytes:
        """Return a PNG of `raster`, with one of `colours` for each interval between and beyond `breaks`."""
        indices = np.where(np.isnan(raster), len(colours), np.digitize(raster, breaks))
        return encode_png(
            _parse_colours([*colours, _NO_VALUE_COLOUR, "#ffffff"])[np.where(self._is_surveyed, indices, -1)]
        )


def _parse_colours(colours: Sequence[str]) -> np.ndarray:
    return np.array([list(bytes.fromhex(colour[1:])) for colour in colours], np.uint8)
