"""Export point cloud."""

from __future__ import annotations

from pathlib import Path

from ..core.output_files import create_temporary_directory
from ..core.progress import Progress
from ..core.source import PointCloudSource
from .arguments import CloudArguments, declare
from .block_tool import INPUT, POINT_METRICS
from .declaration import Results, Tool
from .parameters import Output


class ExportCloudArguments(CloudArguments):
    input: PointCloudSource = declare(INPUT)
    output: Path = declare(Output("Exported point cloud", extensions=("csv", "xyz", "ply", "txt")))


def export_cloud(arguments: ExportCloudArguments, progress: Progress) -> Results:
    from ..engine.pipeline.text_sink import export_tiles
    from ..engine.pipeline.tile_set import open_tile_set

    with create_temporary_directory(arguments.output.parent, progress) as temporary_directory:
        tile_set = open_tile_set([arguments.input], temporary_directory, progress, check_units=False)
        export_tiles(tile_set, arguments.output, progress)
    return {"points": tile_set.point_count}


TOOL = Tool(
    name="export-cloud",
    title="Export point cloud",
    group="Utilities",
    summary="Exports a point cloud to CSV, XYZ, labelled PLY or Semantic3D files.",
    help="Use it for software and benchmarks that do not read LAZ. CSV and PLY contain coordinates, intensity, "
    "colour, returns and class; XYZ contains coordinates only. The extension .txt writes a Semantic3D pair of "
    ".txt and .labels files.",
    tags=("lidar", "export", "convert", "xyz", "csv", "text", "ply", "semantic3d", "dales"),
    arguments=ExportCloudArguments,
    function=export_cloud,
    metrics=POINT_METRICS[:1],
)
