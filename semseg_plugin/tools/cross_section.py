"""Cross-section."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path

from ..core.class_schemes import CLASS_SCHEMES
from ..core.errors import SemsegError
from ..core.output_files import create_temporary_directory, write_csv_file
from ..core.progress import Progress
from ..core.source import PointCloudSource
from .arguments import CloudArguments, declare
from .block_tool import SchemeArguments
from .declaration import Metric, Results, Tool
from .parameters import Cloud, Number, Polygons, TableOutput, VectorSource


class CrossSectionArguments(SchemeArguments, CloudArguments):
    input: PointCloudSource = declare(Cloud("Classified point cloud"))
    reference: PointCloudSource | None = declare(Cloud("Reference point cloud", optional=True))
    line: VectorSource = declare(Polygons("Line", "Only the first feature is used.", geometry="line"))
    width: float = declare(Number("Profile width", "", 2, minimum=0.01, maximum=200, unit="m"))
    output: Path = declare(TableOutput("Cross-section"))


def write_cross_section(arguments: CrossSectionArguments, progress: Progress) -> Results:
    from ..engine.evaluation.cross_section import extract_cross_section
    from ..engine.io.feature_collection import FeatureCollection
    from ..engine.pipeline.tile_set import open_tile_set

    line, rows = FeatureCollection.read(arguments.line, "LineString"), []
    sources = [("input", arguments.input), *([("reference", arguments.reference)] if arguments.reference else [])]
    with create_temporary_directory(arguments.output.parent, progress) as temporary_directory:
        for (name, source), source_progress in progress.iterate_items(sources):
            points = extract_cross_section(
                open_tile_set([source], temporary_directory, source_progress), line, arguments.width, source_progress
            )
            rows += [(name, distance, z, int(code)) for distance, z, code in points.round(3).tolist()]
    if not rows:
        raise SemsegError("There are no points along the line.")
    write_csv_file(arguments.output, ("cloud", "distance", "elevation", "class"), rows, progress)
    legend = [asdict(CLASS_SCHEMES[arguments.scheme].get_class(code)) for code in sorted({row[3] for row in rows})]
    return {"points": len(rows), "legend": {"output": legend}}


TOOL = Tool(
    name="cross-section",
    title="Cross-section",
    group="Check",
    summary="Extracts the points along a line, with their distance, elevation and class.",
    help="Use it to plot an elevation profile of a result and its reference. Lengths are in metres. The output has at "
    "most 200,000 points per point cloud. To view or correct a section on the screen, use Edit point cloud in the "
    "Semseg menu.",
    tags=("lidar", "profile", "section", "transect", "review"),
    arguments=CrossSectionArguments,
    function=write_cross_section,
    metrics=(Metric("points", "Points"),),
    positional=("input", "line", "output"),
)
