"""Rasters from the final classes of a survey, and the water bodies that flatten them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ...core.errors import SemsegError
from ...core.output_files import write_atomically
from ...core.progress import Progress
from ..extraction.water import WaterBody
from ..geometry.bounds import compute_bounds
from ..io.array_store import ArrayStore
from ..io.feature_collection import FeatureCollection
from ..io.geotiff import check_raster_size, create_geotiff
from .block_processor import BlockRequirements
from .footprint import compute_bounds_intersection
from .output_sink import Job, OutputSink, SinkBlock
from .raster_renderer import TERRAIN_KINDS, RasterKind, RasterRenderer, list_raster_layers
from .raster_samples import LayerPatch, Statistic, SurveyPatches, has_classified_vegetation, sample_layers
from .water_layer import check_water_classes, write_water_layer
from .water_stage import WATER_LAYERS, find_water_bodies

_MAX_BREAKLINE_OFFSET = 20.0  # metres beyond the elevations of the cloud


@dataclass(frozen=True)
class RasterSink(OutputSink[list[LayerPatch]]):
    """Cloud Optimized GeoTIFFs on one grid of `cell_size` metres, and a GeoPackage of water. Each is optional.

    `breaklines` have z in the cloud's vertical unit.
    """

    raster_paths: Mapping[RasterKind, Path]
    cell_size: float = 1.0
    water_path: Path | None = None
    breaklines: FeatureCollection | None = None
    flattens_water: bool = True

    relative_write_cost = 0.2

    def get_requirements(self) -> BlockRequirements:
        return BlockRequirements()

    def get_output_paths(self) -> Sequence[Path]:
        return [*self.raster_paths.values(), *filter(None, [self.water_path])]

    def prepare_output(self, job: Job, progress: Progress) -> None:
        if not self.breaklines:
            return
        import shapely

        z = shapely.get_coordinates(self._transform_breaklines(job, progress), include_z=True)[:, 2]
        z_ranges = [tile.file.layout.header["bounds"][2] * tile.frame.vertical_scale for tile in job.tile_set.tiles]
        min_z, max_z = np.min(z_ranges), np.max(z_ranges)
        if z.max() < min_z - _MAX_BREAKLINE_OFFSET or z.min() > max_z + _MAX_BREAKLINE_OFFSET:
            raise SemsegError(
                "The breaklines lie at {elevation:.1f} m, but the cloud between {minimum:.1f} and {maximum:.1f} m. "
                "Their Z coordinates must be elevations in the cloud's vertical unit.",
                elevation=float(np.median(z)),
                minimum=float(min_z),
                maximum=float(max_z),
            )

    def collect_block(self, block: SinkBlock, store: ArrayStore, progress: Progress) -> list[LayerPatch]:
        layers = list_raster_layers(self.raster_paths, self.cell_size) | set(WATER_LAYERS if self.water_path else ())
        points = block.points if "canopy" in self.raster_paths else block.select_valid_points()
        return sample_layers(points, block.terrain, layers, block.rules.scheme, store)

    def write_output(self, partials: Sequence[list[LayerPatch]], job: Job, progress: Progress) -> Mapping[str, Any]:
        survey = self._merge_partials(partials, job, progress)
        flattens_water = self.flattens_water and bool(TERRAIN_KINDS & self.raster_paths.keys())
        water_progress_end = 0.3 if self.raster_paths else 1
        water_bodies: list[WaterBody] = []
        if self.water_path or flattens_water:
            water_bodies = find_water_bodies(survey, progress.create_subrange(0, water_progress_end))
        if self.raster_paths:
            self._write_rasters(
                survey, water_bodies if flattens_water else [], job, progress.create_subrange(water_progress_end, 1)
            )
        if not self.water_path:
            return {}
        write_water_layer(self.water_path, water_bodies, job.tile_set.frame, progress)
        return {"water_count": len(water_bodies)}

    def _merge_partials(self, partials: Sequence[list[LayerPatch]], job: Job, progress: Progress) -> SurveyPatches:
        """Raise `SemsegError` if the survey lacks a class that an output needs."""
        output_name = self.get_output_paths()[0].name
        if not any(partials):
            raise SemsegError("The cloud has no points to make {name} from.", name=output_name)
        bounds = compute_bounds(*np.reshape(job.statistics.tile_bounds, (-1, 2)).T)
        bounds = compute_bounds_intersection(bounds, job.rules.extent or bounds)
        survey = SurveyPatches((patch for patches in partials for patch in patches), bounds)
        terrain_path = self.raster_paths.get("dtm") or self.raster_paths.get("chm")
        if terrain_path and not survey.has_layer((Statistic.TERRAIN_SUMS, self.cell_size)):
            raise SemsegError(
                "The cloud has no ground points (class {code}) to make {name} from. Classify ground assigns them.",
                code=job.rules.scheme.ground[0],
                name=terrain_path.name,
            )
        if self.water_path and not job.processors:
            check_water_classes(job.statistics.class_counts, job.rules.scheme, progress)
        if survey.has_outliers:
            progress.warn("{name} leaves out isolated points that lie far from the survey.", name=output_name)
        return survey

    def _write_rasters(
        self, survey: SurveyPatches, water_bodies: list[WaterBody], job: Job, progress: Progress
    ) -> None:
        assigned_codes = [entry.code for processor in job.processors for entry in processor.classes]
        has_vegetation = has_classified_vegetation(job.statistics.class_counts, assigned_codes, job.rules.scheme)
        if "chm" in self.raster_paths and not has_vegetation:
            progress.info("Vegetation is not classified, so the canopy height model includes the unclassified points.")
        renderer = RasterRenderer(survey, self.cell_size, water_bodies, self._transform_breaklines(job), has_vegetation)
        check_raster_size(renderer.grid)
        with ExitStack() as stack:
            writers = {}
            for kind, path in self.raster_paths.items():
                temporary_path = stack.enter_context(write_atomically(path, progress))
                staging_path = job.tile_set.temporary_directory / f"{kind}.tif"
                unit = "points per square metre" if kind == "density" else None
                writers[kind] = stack.enter_context(
                    create_geotiff(temporary_path, staging_path, renderer.grid, job.tile_set.frame, progress, unit)
                )
            for grid, rasters in renderer.iterate_chunks(list(writers), progress.create_subrange(0, 0.8)):
                for kind, values in rasters.items():
                    writers[kind](grid, values)

    def _transform_breaklines(self, job: Job, progress: Progress | None = None) -> list[Any]:
        features = self.breaklines.transform_to_frame(job.tile_set.frame, progress) if self.breaklines else ()
        return [feature.geometry for feature in features]
