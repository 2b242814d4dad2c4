"""The layer of building footprints, and of their changes against reference footprints."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from ...core.class_schemes import ClassScheme
from ...core.progress import Progress
from ..extraction.building_changes import compare_footprints
from ..extraction.buildings import (
    CELL_SIZE,
    MARGIN,
    Building,
    BuildingSummary,
    create_building,
    find_building_fragments,
)
from ..extraction.masks import dilate_by_disc
from ..extraction.regions import Region, merge_regions
from ..geometry.bounds import Bounds, buffer_bounds
from ..geometry.grid import create_covering_grid
from ..io.feature_collection import FeatureCollection
from ..io.geopackage import FieldType, GeoPackageWriter, LayerSchema
from ..pipeline.cell_samples import (
    CellChannel,
    SampleIndex,
    WindowKey,
    get_window_bounds,
    group_by_window,
    look_up_cells,
    map_windows,
)
from .sampled_terrain import TERRAIN_CELL_SIZE, get_ground_channel, interpolate_terrain

_MAX_OPEN_GROUND_HEIGHT = 1.5  # metres; a lower point of any other class shows that no building stands there
_FIELDS = {
    "area": FieldType.AREA,
    "ground_elevation": FieldType.HEIGHT,
    "eave_height": FieldType.HEIGHT,
    "ridge_height": FieldType.HEIGHT,
    "roof_type": FieldType.TEXT,
    "confidence": FieldType.REAL,
}
_BUILDINGS = LayerSchema("buildings", "Polygon", _FIELDS)
_COMPARED_BUILDINGS = LayerSchema("buildings", "Polygon", {**_FIELDS, "status": FieldType.TEXT})
_CHANGES = LayerSchema("changes", "Polygon", {"status": FieldType.TEXT, "kind": FieldType.TEXT, "area": FieldType.AREA})


@dataclass(frozen=True)
class BuildingProduct:
    """Footprints from the points of the classes `codes`."""

    scheme: ClassScheme
    codes: tuple[int, ...]
    reference: FeatureCollection | None = None

    @property
    def layers(self) -> tuple[LayerSchema, ...]:
        return (_COMPARED_BUILDINGS, _CHANGES) if self.reference else (_BUILDINGS,)

    @property
    def channels(self) -> tuple[CellChannel, CellChannel, CellChannel]:
        other_codes = tuple(code for code in range(256) if code not in (*self.codes, *self.scheme.noise))
        others = CellChannel(other_codes, CELL_SIZE, is_minimum=True)
        return CellChannel(self.codes, CELL_SIZE), others, get_ground_channel(self.scheme)

    def write_features(self, index: SampleIndex, writer: GeoPackageWriter, progress: Progress) -> None:
        if not self.reference:
            for building in self._iterate_buildings(index, progress):
                writer.add_feature(_BUILDINGS, building.footprint, area=building.footprint.area, **vars(building))
            return
        reference = [feature.geometry for feature in self.reference.transform_to_frame(writer.frame, progress)]
        buildings = list(self._iterate_buildings(index, progress))
        footprints = [building.footprint for building in buildings]
        statuses, changes = compare_footprints(footprints, reference, partial(self._has_ground, index), progress)
        for building, status in zip(buildings, statuses, strict=True):
            values = {"area": building.footprint.area, "status": status, **vars(building)}
            writer.add_feature(_COMPARED_BUILDINGS, building.footprint, **values)
        for change in changes:
            writer.add_feature(_CHANGES, change.polygon, area=change.polygon.area, **vars(change))

    def _iterate_buildings(self, index: SampleIndex, progress: Progress) -> Iterator[Building]:
        windows = index.list_windows(self.channels[0], MARGIN)
        for region in merge_regions(map_windows(partial(self._find_fragments, index), windows, progress)):
            progress.raise_if_cancelled()
            if building := create_building(region):
                yield building

    def _find_fragments(self, index: SampleIndex, window: WindowKey) -> tuple[Bounds, list[Region[BuildingSummary]]]:
        roofs, others, _ = self.channels
        window_bounds = get_window_bounds(window)
        if not (bounds := index.find_occupied_bounds(roofs, window, MARGIN)):
            return window_bounds, []
        grid = create_covering_grid(buffer_bounds(bounds, MARGIN), CELL_SIZE)
        factor = round(TERRAIN_CELL_SIZE / CELL_SIZE)
        terrain = interpolate_terrain(index, self.scheme, grid.bounds)[0].repeat(factor, axis=0).repeat(factor, axis=1)
        has_ground = index.rasterize(others, grid) < terrain + _MAX_OPEN_GROUND_HEIGHT
        core = create_covering_grid(bounds, CELL_SIZE)
        return window_bounds, find_building_fragments(index.rasterize(roofs, grid), has_ground, terrain, grid, core)

    def _has_ground(self, index: SampleIndex, positions: np.ndarray) -> np.ndarray:
        """Return whether each of (n, 2) `positions` has a ground point within 2 m."""
        has_ground = np.zeros(len(positions), bool)
        for window, indices in group_by_window(positions):
            grid = create_covering_grid(buffer_bounds(get_window_bounds(window), 2), TERRAIN_CELL_SIZE)
            ground = index.rasterize(get_ground_channel(self.scheme), grid)
            is_near_ground = dilate_by_disc(~np.isnan(ground), round(2 / TERRAIN_CELL_SIZE))
            has_ground[indices] = look_up_cells(is_near_ground, grid, positions[indices])
        return has_ground
