"""Detection of likely misclassification in the elevation channels of a window.

Each detector labels regions in one window and sums their evidence. It decides only after `RegionMerger` has joined the
windows, so a region may have any size.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping

import numpy as np
from scipy import ndimage

from ...geometry.grid import Grid
from ...geometry.point_cloud import PointCloud
from ...geometry.terrain_model import TerrainModel
from ...pipeline.cell_samples import WindowKey
from ...terrain.interpolation import fill_holes
from ...terrain.morphology import dilate_raster, erode_raster
from ...terrain.noise import NoiseFilter
from . import cells
from .cells import WINDOW_WIDTH
from .findings import FindingSet
from .labelled_regions import RegionTable, WindowRegions
from .segmentation import SiteMap, segment_surface

MARGIN = 32
"""Cells of context around a window."""
_CORE = np.s_[MARGIN : 1 - MARGIN, MARGIN : 1 - MARGIN]

# Lengths are in metres, and areas in m².
_GROUND_STEP, _GROUND_SLOPE = 0.6, 0.4
_ROOF_LEVEL_TOLERANCE = 1.0
_MIN_ROOF_AREA, _MAX_ROOF_AREA, _MIN_ROOF_HEIGHT = 20, 200_000, 1.8
_MAX_PIT_AREA, _MIN_PIT_ASPECT = 60, 0.75  # depth over width; light wells and stairs are shallower
_BUILDING_STEP, _BUILDING_SLOPE = 2.0, 1.0
_MIN_CLEARANCE_OVER_GROUND, _MIN_CLEARANCE = 6.0, 10.0
_MIN_BUILDING_CELLS = 3  # fewer may be a mast or a chimney, unless they are at twice the clearance
_LOW_NOISE_DEPTH, _MAX_OBJECT_HEIGHT = 2.0, 150.0
# Lamp posts, and in sparse data also trees, give isolated returns below this height plus a multiple of the spacing.
_HIGH_NOISE_HEIGHT, _HIGH_NOISE_HEIGHT_PER_SPACING = 4.0, 12.0
_HIGH_NOISE_FILTER = NoiseFilter(isolation=2.0)
_NOISE_CLUSTER_RADIUS = 2


def find_suspect_regions(window: WindowKey, elevations: np.ndarray) -> dict[str, WindowRegions]:
    """Return the regions for each of `DETECTORS`.

    `elevations` is (channels, rows, columns) float32, with `MARGIN` cells around `window`.
    """
    grid = Grid(1.0, window[1] * WINDOW_WIDTH - MARGIN, window[0] * WINDOW_WIDTH - MARGIN, elevations.shape[1:])
    sites = SiteMap.from_occupancy(~np.isnan(elevations[[cells.GROUND_MAX, cells.BUILDING_MAX]]).all(axis=0), MARGIN)
    ground_max, ground_min, building_max, building_min = map(sites.fill_raster, elevations[:4])
    position = grid.column + 0.5 + sites.columns, grid.row + 0.5 + sites.rows
    bare_earth = -np.fmax(elevations[cells.GROUND_MIN], elevations[cells.WATER_MIN])
    terrain = fill_holes(bare_earth, grid.row, grid.column)
    return {
        "elevated": _segment_ground(sites, position, ground_max, building_max, 1),
        "sunken": _segment_ground(sites, position, ground_min, building_max + np.inf, -1),
        "floating": _segment_buildings(sites, position, -building_min, building_max, ground_max),
        "noise": _cluster_noise(grid, elevations, terrain, np.isnan(bare_earth)),
    }


def _segment_ground(
    sites: SiteMap, position: tuple[np.ndarray, np.ndarray], ground: np.ndarray, roofs: np.ndarray, sign: int
) -> WindowRegions:
    """Sum which way the borders of each ground segment step. `ground` is the elevation times `sign`."""
    is_ground = ~np.isnan(ground)
    surface = np.where(is_ground, ground, roofs)
    segments = segment_surface(sites, surface, surface, is_ground, _GROUND_STEP, _GROUND_SLOPE)
    steps_down = segments.is_same_class & (segments.drops > 0)
    sums = [
        segments.count_cells(is_ground[:-1, :-1]),
        segments.count_cells(sites.is_site),
        segments.sum_borders(),
        segments.sum_borders(steps_down),
        segments.sum_borders(segments.is_same_class & ~steps_down),
        segments.sum_borders(~segments.is_same_class & (segments.drops > -_ROOF_LEVEL_TOLERANCE)),
        segments.sum_borders(np.where(steps_down, segments.drops, 0)),
        segments.sum_borders(np.isnan(segments.drops)),
    ]
    return WindowRegions.from_labels(segments.labels, np.column_stack(sums), surface, *position, sign * surface)


def _add_elevated_ground(regions: RegionTable, findings: FindingSet) -> None:
    """Ground that steps down to other ground, or is level with a roof, along much of its border."""
    areas, site_counts, borders, down, up, roof_level, drop_sums, open_borders = regions.sums.T
    is_large = (areas >= _MIN_ROOF_AREA) & (site_counts >= 4)
    # A large segment may continue beyond the edge of the data, as the top of a cliff does.
    borders = np.where(is_large, borders, borders - open_borders)
    heights = drop_sums / np.where(down, down, np.nan)
    is_elevated = (down + roof_level > 0.4 * borders) & (up <= 0.1 * borders) & (areas <= _MAX_ROOF_AREA)
    is_on_roof = roof_level > down
    for finding_type, mask in (
        ("ground_on_roof", is_elevated & (is_on_roof | (is_large & (heights >= _MIN_ROOF_HEIGHT)))),
        ("ground_spike", is_elevated & ~is_on_roof & ~is_large),
    ):
        findings.add_findings(finding_type, regions.anchors[mask, 1:], heights[mask], areas[mask])


def _add_pits(regions: RegionTable, findings: FindingSet) -> None:
    """Small ground segments that are below the surrounding ground. The surface is inverted, so they step down."""
    areas, site_counts, borders, down, up, _, drop_sums, _ = regions.sums.T
    is_deep = drop_sums > down * _MIN_PIT_ASPECT * np.sqrt(site_counts)
    is_enclosed = down >= np.where(site_counts > 2, 0.7, 0.5) * borders
    mask = is_enclosed & (up <= 0.1 * borders) & (areas <= _MAX_PIT_AREA) & is_deep
    findings.add_findings("ground_pit", regions.anchors[mask, 1:], -drop_sums[mask] / down[mask], areas[mask])


def _segment_buildings(
    sites: SiteMap, position: tuple[np.ndarray, np.ndarray], min_z: np.ndarray, max_z: np.ndarray, ground: np.ndarray
) -> WindowRegions:
    """Sum the evidence that each building segment has nothing under it. Returns from walls extend its z range down."""
    is_building = ~np.isnan(max_z)
    top = np.where(is_building, max_z, ground)
    segments = segment_surface(sites, min_z, top, is_building, _BUILDING_STEP, _BUILDING_SLOPE)
    sums = [
        segments.count_cells(is_building[:-1, :-1]),
        segments.count_cells(sites.is_site),
        segments.count_cells(sites.is_site & (min_z - ground > _MIN_CLEARANCE_OVER_GROUND)[:-1, :-1]),
        segments.sum_borders(~np.isnan(segments.drops)),
        segments.sum_borders(segments.drops < _MIN_CLEARANCE_OVER_GROUND),
        segments.sum_borders(segments.drops < _MIN_CLEARANCE),
        segments.sum_borders(np.nan_to_num(segments.drops)),
    ]
    return WindowRegions.from_labels(segments.labels, np.column_stack(sums), top, *position, top)


def _add_floating_buildings(regions: RegionTable, findings: FindingSet) -> None:
    """Building segments with ground returns under them, or far above everything that they border."""
    areas, site_counts, over_ground, borders, low_borders, near_borders, drop_sums = regions.sums.T
    is_transparent = (over_ground > 0.6 * site_counts) & (low_borders <= 0.2 * borders)
    is_significant = (site_counts >= _MIN_BUILDING_CELLS) | (drop_sums >= 2 * _MIN_CLEARANCE * borders)
    mask = (borders > 0) & is_significant & (is_transparent | (near_borders <= 0.02 * borders))
    findings.add_findings("floating_building", regions.anchors[mask, 1:], drop_sums[mask] / borders[mask], areas[mask])


def _cluster_noise(
    grid: Grid, elevations: np.ndarray, terrain: np.ndarray, is_interpolated: np.ndarray
) -> WindowRegions:
    """Label clusters of the cells whose highest or lowest point is noise."""
    object_max, object_min = elevations[cells.OBJECT_MAX], -elevations[cells.OBJECT_MIN]
    top = np.fmax.reduce(elevations[[cells.GROUND_MAX, cells.BUILDING_MAX, cells.OBJECT_MAX, cells.STRUCTURE_MAX]])
    is_high = (object_max == top) & (_find_isolated_cells(grid, top, terrain) | (top - terrain > _MAX_OBJECT_HEIGHT))
    depths = erode_raster(terrain, 3) - object_min
    if (is_low := depths > _LOW_NOISE_DEPTH).any():  # the terrain is less certain far from ground points
        is_low = depths > _LOW_NOISE_DEPTH + _GROUND_SLOPE * ndimage.distance_transform_edt(is_interpolated)
    z = np.where(is_low, object_min, np.where(is_high, object_max, np.float32(np.nan)))
    labels, count = ndimage.label(~np.isnan(dilate_raster(z, _NOISE_CLUSTER_RADIUS)[_CORE]))
    heights = np.nan_to_num((z - terrain)[_CORE])
    noise_labels, noise_heights = labels[:-1, :-1][heights[:-1, :-1] != 0], heights[:-1, :-1][heights[:-1, :-1] != 0]
    sums = [np.bincount(noise_labels, weights, count + 1) for weights in (None, noise_heights)]
    offsets = np.arange(WINDOW_WIDTH + 1) + MARGIN + 0.5
    x, y = grid.column + offsets, grid.row + offsets[:, None]
    return WindowRegions.from_labels(labels, np.column_stack(sums), np.abs(heights), x, y, z[_CORE])


def _find_isolated_cells(grid: Grid, top: np.ndarray, terrain: np.ndarray) -> np.ndarray:
    """Return the (rows, columns) bool mask of the cells that are high noise in the surface `top`."""
    is_occupied, is_isolated = ~np.isnan(top), np.zeros(top.shape, bool)
    occupancy = ndimage.uniform_filter(is_occupied.astype(np.float32), MARGIN + 1)
    spacing = np.maximum(dilate_raster(occupancy, MARGIN // 2), 0.1) ** -0.5
    if (is_candidate := top - terrain > _HIGH_NOISE_HEIGHT + _HIGH_NOISE_HEIGHT_PER_SPACING * spacing).any():
        rows, columns = np.nonzero(is_occupied)
        points = PointCloud.from_xyz(np.column_stack([columns + 0.5, rows + 0.5, top[is_occupied]]))
        model = TerrainModel(Grid(1.0, 0, 0, grid.shape), terrain[None])
        is_isolated[is_occupied] = _HIGH_NOISE_FILTER.find_noise(points, len(points), model)[1]
    return is_isolated & is_candidate


def _add_noise(regions: RegionTable, findings: FindingSet) -> None:
    regions = regions[regions.sums[:, 0] > 0]
    cell_counts, height_sums = regions.sums.T
    findings.add_findings("unflagged_noise", regions.anchors[:, 1:], height_sums / cell_counts, cell_counts)


DETECTORS: Mapping[str, Callable[[RegionTable, FindingSet], None]] = {
    "elevated": _add_elevated_ground,
    "sunken": _add_pits,
    "floating": _add_floating_buildings,
    "noise": _add_noise,
}
"""By the key of its regions, the function that adds the findings among complete regions."""
