"""Import point cloud."""

from __future__ import annotations

import re
from dataclasses import asdict
from pathlib import Path

from ..core.class_schemes import CLASS_SCHEMES
from ..core.output_files import create_temporary_directory
from ..core.progress import Progress
from .arguments import declare
from .block_tool import POINT_METRICS, SchemeArguments
from .declaration import Results, Tool
from .parameters import CloudOutput, Crs, InputFile, Text


class ImportCloudArguments(SchemeArguments):
    input: Path = declare(InputFile("Text or PLY file", extensions=("txt", "csv", "xyz", "pts", "asc", "ply")))
    crs: str | None = declare(
        Crs(
            "Coordinate reference system (CRS)",
            "Such as EPSG:2154. Without a CRS, units are assumed to be metres.",
            optional=True,
        )
    )
    columns: str | None = declare(
        Text("Columns", "If the header is missing or unknown, such as: x y z skip class.", optional=True)
    )
    labels: Path | None = declare(
        InputFile(
            "Labels file",
            "One class code per line. Default: the .labels file with the same name.",
            optional=True,
            advanced=True,
            extensions=("labels", "txt"),
        )
    )
    output: Path = declare(CloudOutput("Imported point cloud", extensions=("laz", "las", "copc.laz")))


def import_cloud(arguments: ImportCloudArguments, progress: Progress) -> Results:
    from ..engine.io.history import HistoryStep
    from ..engine.io.text_import import import_point_table
    from ..engine.io.text_reader import read_point_table

    table = read_point_table(arguments.input, re.findall(r"[^\s,;]+", arguments.columns or ""))
    progress.info("Columns: {names}.", names=", ".join(table.column_names))
    if table.dropped_columns:
        progress.warn(
            "These columns are empty or non-numeric, and are left out: {names}.", names=", ".join(table.dropped_columns)
        )
    sidecar_paths = [arguments.input.with_suffix(suffix) for suffix in (".labels", ".LABELS")]
    labels_path = arguments.labels or next((path for path in sidecar_paths if path.is_file()), None)
    if labels_path:
        progress.info("Reading classes from {name}.", name=labels_path.name)
    step = HistoryStep(arguments.tool_name, {}, False, start_time=arguments.start_time)
    with create_temporary_directory(arguments.output.parent, progress) as temporary_directory:
        class_counts = import_point_table(
            table, labels_path, arguments.output, arguments.crs, step, temporary_directory, progress
        )
    legend = [
        asdict(CLASS_SCHEMES[arguments.scheme].get_class(code)) for code, count in enumerate(class_counts) if count
    ]
    return {"points": int(class_counts.sum()), "legend": {"output": legend}}


TOOL = Tool(
    name="import-cloud",
    title="Import point cloud",
    group="Utilities",
    summary="Converts XYZ or CSV text, Semantic3D files and labelled PLY to LAZ.",
    help="Use it for point clouds that the other tools cannot open. The delimiter, decimal separator and header "
    "are detected automatically. Columns without a LAS field become extra attributes.",
    tags=("lidar", "import", "convert", "xyz", "csv", "text", "ply", "semantic3d", "dales"),
    arguments=ImportCloudArguments,
    function=import_cloud,
    metrics=POINT_METRICS[:1],
)
