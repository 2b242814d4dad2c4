"""Extract buildings."""

from __future__ import annotations

from pathlib import Path

from ..core.progress import Progress
from .arguments import declare
from .block_tool import SurveyArguments, run_sinks
from .declaration import Metric, Results, Tool
from .parameters import Classes, Polygons, VectorSource
from .vector_products import BUILDINGS, create_building_sink


class ExtractBuildingsArguments(SurveyArguments):
    reference: VectorSource | None = declare(
        Polygons("Existing footprints", "Adds the layer changes: new, demolished and changed buildings.", optional=True)
    )
    classes: tuple[int, ...] = declare(
        Classes("Building classes", "If empty, those of the class scheme.", advanced=True)
    )
    output: Path = declare(BUILDINGS)


def extract_buildings(arguments: ExtractBuildingsArguments, progress: Progress) -> Results:
    sink = create_building_sink(arguments.output, arguments.scheme, arguments.classes, arguments.reference)
    return run_sinks(arguments, [sink], progress)


TOOL = Tool(
    name="extract-buildings",
    title="Extract buildings",
    group="Products",
    summary="Extracts regularized building footprints from a classified cloud.",
    help="Needs the ground and building classes. Each footprint has its courtyards, area, ground elevation, eave and "
    "ridge height, roof type and a confidence. Attached buildings form one footprint.",
    tags=("lidar", "buildings", "footprints", "roof", "cadastre", "change detection", "vector"),
    arguments=ExtractBuildingsArguments,
    function=extract_buildings,
    metrics=(Metric("buildings_count", "Number of buildings"),),
)
