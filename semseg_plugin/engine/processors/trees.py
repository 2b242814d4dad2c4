"""The layers of tree tops and crowns. A tree belongs to the window that contains its top."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import partial

import numpy as np
import shapely

from ...core.class_schemes import ClassScheme
from ...core.progress import Progress
from ..extraction.crowns import MAX_CROWN_RADIUS, segment_crowns
from ..extraction.polygonization import polygonize_labels
from ..extraction.tree_tops import CELL_SIZE, MIN_HEIGHT, find_tree_tops
from ..geometry.bounds import buffer_bounds
from ..geometry.grid import create_covering_grid
from ..io.geopackage import FieldType, GeoPackageWriter, LayerSchema
from ..pipeline.cell_samples import CellChannel, SampleIndex, WindowKey, map_windows
from .sampled_terrain import get_ground_channel, interpolate_terrain

# A crown depends on the tops that compete for its cells.
_MARGIN = 2 * MAX_CROWN_RADIUS + 2
_MIN_CROWN_AREA = 1.0  # square metres; a smaller one is a stray point
_FIELDS = {"tree_id": FieldType.INTEGER, "height": FieldType.HEIGHT, "crown_diameter": FieldType.LENGTH}
_TREES = LayerSchema("trees", "Point", {**_FIELDS, "ground_elevation": FieldType.HEIGHT})
_CROWNS = LayerSchema("crowns", "Polygon", {**_FIELDS, "area": FieldType.AREA})

type _Tree = tuple[shapely.Point, shapely.Polygon, float, float, float]
"""The top, the crown, its area, the height and the ground elevation."""


@dataclass(frozen=True)
class TreeProduct:
    """Trees from the points of the classes `codes`."""

    scheme: ClassScheme
    codes: tuple[int, ...]

    @property
    def layers(self) -> tuple[LayerSchema, ...]:
        return _TREES, _CROWNS

    @property
    def channels(self) -> tuple[CellChannel, CellChannel]:
        return CellChannel(self.codes, CELL_SIZE), get_ground_channel(self.scheme)

    def write_features(self, index: SampleIndex, writer: GeoPackageWriter, progress: Progress) -> None:
        for trees in map_windows(partial(self._find_trees, index), index.list_windows(self.channels[0]), progress):
            for top, crown, area, height, ground_elevation in trees:
                tree_id, diameter = writer.feature_counts[_TREES.name] + 1, 2 * math.sqrt(area / math.pi)
                values = {"tree_id": tree_id, "height": height, "crown_diameter": diameter}
                writer.add_feature(_TREES, top, ground_elevation=ground_elevation, **values)
                writer.add_feature(_CROWNS, crown, area=area, **values)

    def _find_trees(self, index: SampleIndex, window: WindowKey) -> list[_Tree]:
        if not (bounds := index.find_occupied_bounds(self.channels[0], window)):
            return []
        grid = create_covering_grid(buffer_bounds(bounds, _MARGIN), CELL_SIZE)
        terrain, has_ground = interpolate_terrain(index, self.scheme, grid.bounds)
        canopy = index.rasterize(self.channels[0], grid)
        canopy[~(canopy - terrain >= MIN_HEIGHT)] = np.nan
        heights = canopy - terrain
        tops = find_tree_tops(canopy, heights)
        labels = segment_crowns(heights, has_ground, tops)
        positions = (tops[:, ::-1] + 0.5) * CELL_SIZE + grid.bounds[:2]
        is_owned = ((positions > bounds[:2]) & (positions < bounds[2:])).all(axis=1)
        is_owned &= np.bincount(labels.ravel())[1:] * CELL_SIZE**2 >= _MIN_CROWN_AREA
        crowns = list(polygonize_labels(labels * np.append(False, is_owned)[labels], grid).values())
        cells = tuple(tops[is_owned].T)
        columns = (shapely.area(crowns), heights[cells], terrain[cells])
        return list(
            zip(shapely.points(positions[is_owned]), crowns, *(column.tolist() for column in columns), strict=True)
        )
