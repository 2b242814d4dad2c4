"""Water bodies: which candidate polygons are water, and their levels."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import product

import numpy as np
import shapely

from .river_profile import encode_nodes, find_nodes, fit_river_levels
from .water_mask import CELL_SIZE
from .water_nodes import NODE_SIZE

MIN_AREA = 20.0
"""Square metres, of a water body and of an island."""
_MIN_AREA_WITHOUT_POINTS = 100.0
_MIN_AREA_WITHOUT_SHORE = 1000.0
_MIN_WATER_CELL_COUNT = 3
_MIN_BANK_HEIGHT = 0.1  # metres
_MIN_BANK_FRACTION = 0.7
_LEVEL_TOLERANCE = 0.3  # metres: waves, and offsets between flight lines
_SHORE_TOLERANCE = 0.5  # metres
_MAX_STEP = 1.0  # metres between adjacent nodes
_MAX_GRADIENT_WITHOUT_POINTS = 0.03


@dataclass(frozen=True)
class WaterBody:
    """A polygon in metres on the map, and its median `level` in metres.

    A river also has the sorted keys of its nodes, and the level at the centre of each.
    """

    polygon: shapely.Polygon
    level: float
    node_keys: np.ndarray | None = None
    node_levels: np.ndarray | None = None

    def split_at_steps(self) -> list[shapely.Polygon] | None:
        """Return the parts between dams, weirs and waterfalls, or None if there is no such step."""
        if self.node_keys is None or self.node_levels is None:
            return None
        neighbours, exists = find_nodes(self.node_keys, self.node_keys[:, None] + [-1, 1, -1 << 32, 1 << 32])
        is_step = (exists & (np.abs(self.node_levels[neighbours] - self.node_levels[:, None]) > _MAX_STEP)).any(axis=1)
        if not is_step.any():
            return None
        rows, columns = np.divmod(self.node_keys[is_step] + (1 << 31), 1 << 32)
        south, west = rows * NODE_SIZE, (columns - (1 << 31)) * NODE_SIZE
        steps = shapely.union_all(shapely.box(west, south, west + NODE_SIZE, south + NODE_SIZE))
        return [part for part in shapely.get_parts(self.polygon.difference(steps)) if part.area >= MIN_AREA]

    def compute_levels(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        """Return the (n,) float64 water levels at map positions, by bilinear interpolation of the existing nodes."""
        if self.node_keys is None or self.node_levels is None:
            return np.full(len(x), self.level)
        (columns, east), (rows, north) = np.divmod(x / NODE_SIZE - 0.5, 1), np.divmod(y / NODE_SIZE - 0.5, 1)
        keys, offsets, total_weights = encode_nodes(rows, columns.astype(np.int64)), np.zeros(len(x)), 1e-12
        for row, column in product((0, 1), repeat=2):
            indices, exists = find_nodes(self.node_keys, keys + (row << 32) + column)
            weights = exists * (north if row else 1 - north) * (east if column else 1 - east)
            offsets += weights * (self.node_levels[indices] - self.level)
            total_weights = total_weights + weights
        return self.level + offsets / total_weights


def is_open_water(nodes: np.ndarray) -> bool:
    """Whether an area without points that is not enclosed by the survey is water, and not land beyond the survey.

    The edge of a survey cuts through the terrain at any elevation. Water ends at banks or water points, at one level.
    """
    rim = nodes[nodes["is_on_rim"]]
    if rim["water_cell_count"].sum() < _MIN_WATER_CELL_COUNT:
        return False
    has_water = rim["water_cell_count"] > 0
    is_at_water_level = np.abs(rim["shore_z"] - np.nanmedian(rim["water_z"])) <= 2 * _SHORE_TOLERANCE
    is_bank = is_at_water_level & (rim["bank_height"] >= _MIN_BANK_HEIGHT)
    return bool((has_water | is_bank).mean() >= _MIN_BANK_FRACTION)


def create_water_body(polygon: shapely.Polygon, nodes: np.ndarray) -> WaterBody | None:
    """Return the water body of a candidate with the `NODE_DTYPE` records `nodes`, or None if it is not water."""
    has_points = nodes["water_cell_count"].sum() >= _MIN_WATER_CELL_COUNT
    if not has_points and not _is_empty_depression(polygon, nodes):
        return None
    nodes = nodes[np.lexsort((nodes["column"], nodes["row"]))]
    shore_z = nodes["shore_z"]
    has_shore = ~np.isnan(shore_z)
    if not has_shore.any() and nodes["is_on_rim"].any() and polygon.area < _MIN_AREA_WITHOUT_SHORE:
        return None  # on a roof
    if not has_points:
        nodes["water_z"] = np.nan
    level = _find_lake_level(nodes)
    levels = fit_river_levels(nodes) if level is None else np.full(len(nodes), level)
    freeboard = np.median((shore_z - levels)[has_shore]) if has_shore.any() else 0
    max_drop = _LEVEL_TOLERANCE + _MAX_GRADIENT_WITHOUT_POINTS * polygon.exterior.length / 2
    if freeboard < -_SHORE_TOLERANCE or (
        not has_points and (freeboard > _SHORE_TOLERANCE or np.ptp(levels) > max_drop)
    ):
        return None
    level = float(np.median(levels))
    if np.ptp(levels) <= _LEVEL_TOLERANCE:
        return WaterBody(polygon, level)
    return WaterBody(polygon, level, encode_nodes(nodes["row"], nodes["column"]), levels)


def _is_empty_depression(polygon: shapely.Polygon, nodes: np.ndarray) -> bool:
    """Whether banks descend to a void on most sides. A shadow, a dark roof or a removed building has no banks."""
    bank_heights = nodes["bank_height"][nodes["is_on_rim"]]
    return bool(
        polygon.area >= _MIN_AREA_WITHOUT_POINTS
        and 3 * nodes["empty_cell_count"].sum() >= nodes["cell_count"].sum()
        and (bank_heights >= _MIN_BANK_HEIGHT).sum() > _MIN_BANK_FRACTION * len(bank_heights)
    )


def _find_lake_level(nodes: np.ndarray) -> float | None:
    """Return the level in metres, or None if the water is not level."""
    water, shore_z = nodes[~np.isnan(nodes["water_z"])], nodes["shore_z"][~np.isnan(nodes["shore_z"])]
    low_shore, median_shore = np.percentile(shore_z, [5, 50]) if len(shore_z) else (np.inf, np.inf)
    if not len(water):
        return float(low_shore) if median_shore <= low_shore + _LEVEL_TOLERANCE else None
    low, level, high = np.percentile(water["water_z"], [2, 50, 98])
    # Water points in one part of a river say nothing about the rest.
    is_representative = 2 * _measure_diagonal(water) >= _measure_diagonal(nodes)
    has_level_shore = level - _LEVEL_TOLERANCE <= low_shore and median_shore <= low_shore + _SHORE_TOLERANCE
    return float(level) if high - low <= _LEVEL_TOLERANCE and (is_representative or has_level_shore) else None


def _measure_diagonal(nodes: np.ndarray) -> float:
    return float(np.hypot(np.ptp(nodes["row"]) + 1, np.ptp(nodes["column"]) + 1))


def smooth_outline(polygon: shapely.Polygon) -> shapely.Polygon:
    """Remove small islands and the steps of the cells. Land points lie half a cell outside the cells, on average."""
    islands = [ring for ring in polygon.interiors if shapely.Polygon(ring).area >= MIN_AREA]
    outline = shapely.normalize(shapely.Polygon(polygon.exterior, islands))
    return outline.simplify(1.2 * CELL_SIZE).buffer(CELL_SIZE / 2, join_style="mitre", mitre_limit=2)
