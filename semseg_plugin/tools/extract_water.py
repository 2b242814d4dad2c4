"""Extract water."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from ..core.progress import Progress
from .arguments import declare
from .block_tool import SurveyArguments, run_sinks
from .declaration import Metric, Results, Tool
from .parameters import GeoPackageOutput

WATER_OUTPUT = GeoPackageOutput("Water bodies", "A GeoPackage with the layer 'water'.", optional=True)


class ExtractWaterArguments(SurveyArguments):
    output: Path = declare(replace(WATER_OUTPUT, optional=False))


def extract_water(arguments: ExtractWaterArguments, progress: Progress) -> Results:
    from ..engine.pipeline.raster_sink import RasterSink

    return run_sinks(arguments, [RasterSink({}, water_path=arguments.output)], progress)


TOOL = Tool(
    name="extract-water",
    title="Extract water",
    group="Products",
    summary="Outlines lakes and rivers, with their levels.",
    help=(
        "Makes one polygon for each water body of a classified cloud. It includes the areas where the water "
        "returned no points, and continues under trees and bridges. The cloud needs ground and water points, "
        "which Classify tile assigns."
    ),
    tags=("lidar", "water", "lake", "river", "canal", "hydrography", "shoreline", "polygons"),
    arguments=ExtractWaterArguments,
    function=extract_water,
    metrics=(Metric("water_count", "Number of water bodies"),),
)
