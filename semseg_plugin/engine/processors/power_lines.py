"""The layers of conductors, towers, and vegetation near the conductors."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import shapely

from ...core.class_schemes import ClassScheme
from ...core.progress import Progress
from ..extraction.catenary import Catenary
from ..extraction.conductors import MAX_GAP, trace_conductors
from ..extraction.encroachments import CLOSING_RADIUS, find_encroachments
from ..extraction.regions import Region, merge_regions
from ..extraction.towers import MAX_TOWER_WIDTH, Tower, find_towers, join_spans, merge_towers
from ..geometry.bounds import Bounds, buffer_bounds, compute_bounds, intersects_bounds
from ..geometry.grid import Grid, create_covering_grid
from ..io.geopackage import FieldType, GeoPackageWriter, LayerSchema
from ..pipeline.cell_samples import (
    WINDOW_WIDTH,
    CellChannel,
    SampleIndex,
    VoxelChannel,
    WindowKey,
    get_window_bounds,
    group_by_window,
    look_up_cells,
    map_windows,
)
from .sampled_terrain import TERRAIN_CELL_SIZE, get_ground_channel, interpolate_terrain

_VEGETATION_CELL_SIZE = 0.5
_TRACING_WINDOW_COUNT = 4  # windows along each side of the square whose seeds are traced together
_VERTEX_SPACING = 2.0
_CONDUCTORS = LayerSchema(
    "conductors",
    "LineString Z",
    {"span_length": FieldType.LENGTH, "sag": FieldType.HEIGHT, "ground_clearance": FieldType.HEIGHT},
)
_TOWERS = LayerSchema(
    "towers", "Point", {"height": FieldType.HEIGHT, "ground_elevation": FieldType.HEIGHT, "source": FieldType.TEXT}
)
_ENCROACHMENTS = LayerSchema("encroachments", "Polygon", {"distance": FieldType.LENGTH, "area": FieldType.AREA})


@dataclass(frozen=True)
class PowerLineProduct:
    """Conductors from the points of the classes `codes`, and the vegetation within `max_distance` metres of them."""

    scheme: ClassScheme
    codes: tuple[int, ...]
    tower_codes: tuple[int, ...]
    vegetation_codes: tuple[int, ...]
    max_distance: float

    @property
    def layers(self) -> tuple[LayerSchema, ...]:
        return _CONDUCTORS, _TOWERS, _ENCROACHMENTS

    @property
    def channels(self) -> tuple[VoxelChannel, VoxelChannel, CellChannel, CellChannel, CellChannel]:
        return (
            VoxelChannel(self.codes, 0.05),
            VoxelChannel(self.tower_codes, 0.25),
            CellChannel(self.vegetation_codes, _VEGETATION_CELL_SIZE),
            CellChannel(self.vegetation_codes, _VEGETATION_CELL_SIZE, is_minimum=True),
            get_ground_channel(self.scheme),
        )

    def write_features(self, index: SampleIndex, writer: GeoPackageWriter, progress: Progress) -> None:
        conductors = self._trace_conductors(index, progress.create_subrange(0, 0.6))
        conductors, junction_towers = join_spans(conductors, progress.create_subrange(0.6, 0.7))
        towers = merge_towers([*self._iterate_towers(index, progress), *junction_towers])
        if conductors and not index.list_windows(self.channels[2]):
            progress.warn(
                "The cloud has no vegetation points (class {codes}), so encroachments are not checked. Classify tile "
                "assigns that class.",
                codes=", ".join(map(str, self.vegetation_codes)),
            )
        conductor_indices = _index_conductors(conductors, self.max_distance + 4)
        clearances = np.full(len(conductors), np.nan)
        for (window, indices), _ in progress.create_subrange(0.7, 0.8).iterate_items(list(conductor_indices.items())):
            self._update_clearances(index, window, {i: conductors[i] for i in indices}, clearances)
        for curve, clearance in zip(conductors, clearances, strict=True):
            line = shapely.LineString(curve.sample_positions(_VERTEX_SPACING))
            writer.add_feature(_CONDUCTORS, line, span_length=curve.length, sag=curve.sag, ground_clearance=clearance)
        for tower in towers:
            progress.raise_if_cancelled()
            terrain = interpolate_terrain(index, self.scheme, buffer_bounds((tower.x, tower.y) * 2, 1))[0]
            ground = float(np.median(terrain))
            values = {"height": tower.top_elevation - ground, "ground_elevation": ground, "source": tower.source}
            writer.add_feature(_TOWERS, shapely.Point(tower.x, tower.y), **values)
        find_fragments = partial(self._find_encroachments, index, conductors, conductor_indices)
        windows = [window for window in index.list_windows(self.channels[2], 2) if window in conductor_indices]
        for region in merge_regions(map_windows(find_fragments, windows, progress.create_subrange(0.8, 1))):
            if (distance := min(region.summaries)) <= self.max_distance:
                writer.add_feature(_ENCROACHMENTS, region.polygon, distance=distance, area=region.polygon.area)

    def _trace_conductors(self, index: SampleIndex, progress: Progress) -> list[Catenary]:
        """Trace square after square. A conductor of an earlier square claims its points, so it is found once."""
        conductors: list[Catenary] = []
        conductor_bounds = np.empty((0, 4))
        windows = np.reshape(index.list_windows(self.channels[0]), (-1, 2))
        squares = np.unique(windows // _TRACING_WINDOW_COUNT, axis=0).tolist()
        for (row, column), square_progress in progress.iterate_items(squares):
            core = Grid(_TRACING_WINDOW_COUNT * WINDOW_WIDTH, column, row, (1, 1)).bounds
            margin, is_truncated = 2 * WINDOW_WIDTH, True
            while is_truncated:
                bounds = buffer_bounds(core, margin)
                xyz = index.read_voxels(self.channels[0], bounds)
                is_seed = ((xyz[:, :2] >= core[:2]) & (xyz[:, :2] < core[2:])).all(axis=1)
                known = [conductors[i] for i in np.flatnonzero(intersects_bounds(conductor_bounds, bounds))]
                traced = trace_conductors(xyz, is_seed, known, square_progress)
                boxes = np.reshape([compute_bounds(*curve.sample_positions(50)[:, :2].T) for curve in traced], (-1, 4))
                is_truncated = bool((np.abs(boxes - bounds) <= 2 * MAX_GAP).any())
                margin *= 2
            conductors, conductor_bounds = conductors + traced, np.concatenate([conductor_bounds, boxes])
        return conductors

    def _iterate_towers(self, index: SampleIndex, progress: Progress) -> Iterator[Tower]:
        for window in index.list_windows(self.channels[1], MAX_TOWER_WIDTH):
            progress.raise_if_cancelled()
            west, south, east, north = bounds = get_window_bounds(window)
            towers = find_towers(index.read_voxels(self.channels[1], buffer_bounds(bounds, 2 * MAX_TOWER_WIDTH)))
            yield from (tower for tower in towers if west <= tower.x < east and south <= tower.y < north)

    def _update_clearances(
        self, index: SampleIndex, window: WindowKey, conductors: dict[int, Catenary], clearances: np.ndarray
    ) -> None:
        """Lower each conductor's entry of `clearances` to its minimum height above the ground in `window`."""
        bounds = get_window_bounds(window)
        grid, terrain = (
            create_covering_grid(bounds, TERRAIN_CELL_SIZE),
            interpolate_terrain(index, self.scheme, bounds)[0],
        )
        for conductor_index, curve in conductors.items():
            xyz = curve.sample_positions(TERRAIN_CELL_SIZE)
            xyz = xyz[((xyz[:, :2] >= bounds[:2]) & (xyz[:, :2] < bounds[2:])).all(axis=1)]
            heights = xyz[:, 2] - look_up_cells(terrain, grid, xyz[:, :2])
            clearances[conductor_index] = np.fmin.reduce(heights, initial=clearances[conductor_index])

    def _find_encroachments(
        self,
        index: SampleIndex,
        conductors: Sequence[Catenary],
        conductor_indices: dict[WindowKey, list[int]],
        window: WindowKey,
    ) -> tuple[Bounds, list[Region[float]]]:
        bounds = get_window_bounds(window)
        grid = create_covering_grid(bounds, _VEGETATION_CELL_SIZE, 2 * CLOSING_RADIUS)
        top, bottom = (index.rasterize(channel, grid) for channel in self.channels[2:4])
        curves, core = [conductors[i] for i in conductor_indices[window]], create_covering_grid(bounds, grid.cell_size)
        return bounds, find_encroachments(curves, top, bottom, grid, core, self.max_distance)


def _index_conductors(conductors: Sequence[Catenary], margin: float) -> dict[WindowKey, list[int]]:
    """Return the indices of the conductors that pass within `margin` metres, under half its width, of each window."""
    indices_by_window = defaultdict(list)
    corners = (margin + 1) * np.array([[-1, -1], [-1, 1], [1, -1], [1, 1]])
    for index, curve in enumerate(conductors):
        for window, _ in group_by_window((curve.sample_positions(2.0)[:, None, :2] + corners).reshape(-1, 2)):
            indices_by_window[window].append(index)
    return dict(indices_by_window)
