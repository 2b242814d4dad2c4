"""The water bodies of a whole survey: outlined window by window, dissolved, and then measured as wholes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import shapely

from ...core.progress import Progress
from ..extraction import water_mask, water_nodes
from ..extraction.cell_statistics import decode_centroids, decode_highest_points
from ..extraction.regions import Region, iterate_components, merge_regions
from ..extraction.water import MIN_AREA, WaterBody, create_water_body, is_open_water, smooth_outline
from ..geometry.bounds import Bounds
from ..geometry.grid import Grid, create_covering_grid, get_overlap_slices
from ..io.rasterization import rasterize_polygons
from .footprint import OCCUPANCY_CELL, resample_mask
from .raster_samples import (
    CLASS_FLAGS,
    LOWEST_GROUND,
    OCCUPANCY,
    RASTER_WINDOW_WIDTH,
    WATER_SUMS,
    SurveyPatches,
    clip_grid,
    pad_grid,
)

WATER_LAYERS = (CLASS_FLAGS, LOWEST_GROUND, WATER_SUMS)


def find_water_bodies(survey: SurveyPatches, progress: Progress) -> list[WaterBody]:
    """Return the water bodies from the `WATER_LAYERS` of `survey`, from south to north."""
    surveyed_polygons: list[shapely.Polygon] = []
    windows = _iterate_fragments(survey, surveyed_polygons, progress.create_subrange(0, 0.7))
    polygons = [region.polygon for region in merge_regions(windows) if region.polygon.area >= MIN_AREA]
    if survey.has_layer(WATER_SUMS):
        polygons = _add_open_water(survey, polygons, surveyed_polygons, progress)
    bodies, parts = [], []
    for body in _create_bodies(survey, polygons, progress):
        if (body_parts := body.split_at_steps()) is None:
            bodies.append(body)
        else:
            parts += body_parts
    bodies += _create_bodies(survey, parts, progress)
    bodies.sort(key=lambda body: (body.polygon.bounds[1], body.polygon.bounds))
    return [replace(body, polygon=smooth_outline(body.polygon)) for body in bodies]


def _create_bodies(survey: SurveyPatches, polygons: list[shapely.Polygon], progress: Progress) -> list[WaterBody]:
    polygons, bodies = sorted(polygons, key=lambda polygon: (polygon.bounds, polygon.area)), []
    for polygon, nodes in zip(polygons, _measure_polygons(survey, polygons, progress), strict=True):
        progress.raise_if_cancelled()
        if body := create_water_body(polygon, nodes):
            bodies.append(body)
    return bodies


def _list_window_grids(survey: SurveyPatches, cell_size: float) -> list[Grid]:
    extent, size = create_covering_grid(survey.bounds, cell_size), round(RASTER_WINDOW_WIDTH / cell_size)
    return [clip_grid(extent, window, size) for window in survey.list_windows(RASTER_WINDOW_WIDTH)]


def _iterate_fragments(
    survey: SurveyPatches, surveyed_polygons: list[shapely.Polygon], progress: Progress
) -> Iterator[tuple[Bounds, list[Region[None]]]]:
    """Yield the bounds and the candidates of each window, and append its surveyed area to `surveyed_polygons`."""
    cores = _list_window_grids(survey, water_mask.CELL_SIZE)
    for core, _ in progress.iterate_items(cores, [core.shape[0] * core.shape[1] for core in cores]):
        grid = pad_grid(core, round(water_mask.MARGIN / core.cell_size), water_mask.BLOCK_CELLS)
        footprint = survey.compute_footprint(core.bounds)
        is_surveyed = resample_mask(footprint.surveyed, footprint.grid, grid)
        mask = water_mask.find_water_candidates(survey.merge_layer(CLASS_FLAGS, grid), is_surveyed)
        if survey.has_layer(WATER_SUMS):
            coarse = create_covering_grid(core.bounds, OCCUPANCY_CELL)
            components = iterate_components(resample_mask(footprint.surveyed, footprint.grid, coarse), coarse)
            surveyed_polygons += [polygon for polygon, *_ in components]
        components = iterate_components(mask[get_overlap_slices(grid, core, core)[0]], core)
        yield core.bounds, [Region(polygon, []) for polygon, *_ in components]


def _add_open_water(
    survey: SurveyPatches, polygons: list[shapely.Polygon], surveyed_polygons: list[shapely.Polygon], progress: Progress
) -> list[shapely.Polygon]:
    """Dissolve into `polygons` the areas without points that reach the survey's bounds and are water."""
    outside = shapely.get_parts(shapely.box(*survey.bounds).difference(shapely.union_all(surveyed_polygons)))
    voids = [void for void in outside if void.area >= MIN_AREA]
    water = [
        void
        for void, nodes in zip(voids, _measure_polygons(survey, voids, progress), strict=True)
        if is_open_water(nodes)
    ]
    if not water:
        return polygons
    # The opening that outlined the candidates rounded them off where they meet the voids.
    joints = shapely.intersection(
        shapely.buffer(shapely.union_all(water), OCCUPANCY_CELL), shapely.buffer(polygons, OCCUPANCY_CELL)
    )
    dissolved = shapely.union_all([*polygons, *water, *shapely.buffer(joints, -OCCUPANCY_CELL / 4)])
    parts = shapely.get_parts(dissolved.intersection(shapely.box(*survey.bounds)))
    return [polygon for polygon in parts if polygon.area >= MIN_AREA]


def _measure_polygons(survey: SurveyPatches, polygons: list[shapely.Polygon], progress: Progress) -> list[np.ndarray]:
    """Return the `NODE_DTYPE` records of each polygon."""
    if not polygons:
        return []
    tree, records = shapely.STRtree(polygons), [np.empty(0, water_nodes.NODE_DTYPE)]
    for core in _list_window_grids(survey, OCCUPANCY_CELL):
        progress.raise_if_cancelled()
        grid = pad_grid(core, water_nodes.MARGIN_CELLS)
        indices = np.sort(tree.query(shapely.box(*grid.bounds)))
        if len(indices):
            labels = rasterize_polygons(tree.geometries[indices], grid, all_touched=True)
            ground_z = -decode_highest_points(survey.merge_layer(LOWEST_GROUND, grid))[2]
            water_z = decode_centroids(survey.merge_layer(WATER_SUMS, grid))[2]
            nodes = water_nodes.measure_nodes(labels, grid, survey.merge_layer(OCCUPANCY, grid), ground_z, water_z)
            nodes["polygon"] = indices[nodes["polygon"]]
            records.append(nodes)
    nodes = np.concatenate(records)
    nodes = nodes[np.argsort(nodes["polygon"], kind="stable")]
    return np.split(nodes, np.searchsorted(nodes["polygon"], np.arange(1, len(polygons))))
