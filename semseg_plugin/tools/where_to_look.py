"""Find low-confidence areas."""

from __future__ import annotations

import json
from pathlib import Path

from ..core.output_files import create_temporary_directory, write_text_file
from ..core.progress import Progress
from ..core.source import PointCloudSource
from .arguments import CloudArguments, declare
from .declaration import Metric, Results, Tool
from .parameters import Cloud, Number, VectorOutput


class WhereToLookArguments(CloudArguments):
    input: PointCloudSource = declare(Cloud("Classified point cloud with confidence"))
    count: int = declare(Number("Number of areas", "", 20, minimum=1, maximum=5000, is_integer=True))
    size: float = declare(Number("Cell size", "", 20, minimum=1, maximum=1000, unit="m"))
    output: Path = declare(VectorOutput("Low-confidence areas"))


def find_low_confidence_areas(arguments: WhereToLookArguments, progress: Progress) -> Results:
    from ..engine.evaluation.low_confidence import find_low_confidence_cells
    from ..engine.pipeline.tile_set import open_tile_set

    with create_temporary_directory(arguments.output.parent, progress) as temporary_directory:
        areas = find_low_confidence_cells(
            open_tile_set([arguments.input], temporary_directory, progress), arguments.size, arguments.count, progress
        )
    write_text_file(arguments.output, json.dumps(areas), progress)
    return {"areas": len(areas["features"])}


TOOL = Tool(
    name="where-to-look",
    title="Find low-confidence areas",
    group="Check",
    summary="Ranks areas by classification confidence, lowest first.",
    help="Use it to prioritise manual review. Classify with 'Add confidence' first. Then step through these areas on "
    "the Review tab of Edit point cloud, and correct them there.",
    tags=("lidar", "uncertainty", "confidence", "review", "active learning", "quality"),
    arguments=WhereToLookArguments,
    function=find_low_confidence_areas,
    metrics=(Metric("areas", "Areas"),),
)
