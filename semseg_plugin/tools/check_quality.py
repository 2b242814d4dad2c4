"""Check quality."""

from __future__ import annotations

import re
from pathlib import Path

from ..core.progress import Progress
from .arguments import declare
from .block_tool import SurveyArguments, run_sinks
from .declaration import Metric, Results, Tool
from .parameters import Choice, Crs, GeoPackageOutput, InputFile, Output, ReportOutput, Text

LEVEL = Choice(
    "Quality level",
    "Of the USGS Lidar Base Specification. It sets the limits of the quality report.",
    "ql2",
    options={
        "ql0": "QL0: 8 pulses/m², 5 cm",
        "ql1": "QL1: 8 pulses/m², 10 cm",
        "ql2": "QL2: 2 pulses/m², 10 cm",
        "ql3": "QL3: 0.5 pulses/m², 20 cm",
    },
)
REPORT = ReportOutput("Quality report", optional=True)


class CheckQualityArguments(SurveyArguments, leading=("level", "checkpoints")):
    level: str = declare(LEVEL)
    checkpoints: Path | None = declare(
        InputFile(
            "Checkpoints",
            "Surveyed ground points, with the columns X, Y and Z. Mark those in vegetation with VVA in any column.",
            optional=True,
            extensions=("csv", "txt", "tsv", "xyz"),
        )
    )
    columns: str | None = declare(
        Text(
            "Columns of the checkpoints",
            "If the file has no usable header. Such as: name y x z cover.",
            optional=True,
            advanced=True,
        )
    )
    checkpoint_crs: str | None = declare(
        Crs(
            "CRS of the checkpoints",
            "Default: that of the point cloud. Elevations must have the point cloud's vertical datum.",
            optional=True,
            advanced=True,
        )
    )
    report: Path | None = declare(REPORT)
    json: Path | None = declare(Output("Results as JSON", optional=True, extensions=("json",)))
    findings: Path | None = declare(
        GeoPackageOutput("Findings", "One point for each location to inspect.", optional=True)
    )


def check_quality(arguments: CheckQualityArguments, progress: Progress) -> Results:
    from ..engine.evaluation.quality.sink import CheckpointSource, QualitySink

    columns = re.findall(r"[^\s,;]+", arguments.columns or "")
    source = (
        CheckpointSource(arguments.checkpoints, columns, arguments.checkpoint_crs) if arguments.checkpoints else None
    )
    outputs = arguments.report, arguments.json, arguments.findings
    return run_sinks(
        arguments, [QualitySink(arguments.input.name, arguments.level.upper(), *outputs, source)], progress
    )


TOOL = Tool(
    name="check-quality",
    title="Check quality",
    group="Check",
    summary="Checks a classified point cloud against the USGS Lidar Base Specification, and finds likely errors.",
    help="It needs no reference. It checks density, voids, offsets between flight lines, classes, headers and CRS, and "
    "vertical accuracy if you have checkpoints. It also lists ground spikes and pits, ground on roofs, floating "
    "buildings and unflagged noise. Step through the findings, and correct them, in Edit point cloud.",
    tags=("lidar", "quality control", "qa", "qc", "usgs", "3dep", "density", "voids", "accuracy", "checkpoints"),
    arguments=CheckQualityArguments,
    function=check_quality,
    metrics=(
        Metric("passed", "1 if no check failed, otherwise 0"),
        Metric("failed_checks", "Failed checks"),
        Metric("pulse_density", "First returns per m²"),
        Metric("voids", "Data voids"),
        Metric("flight_line_offset", "Offset between flight lines in metres"),
        Metric("vertical_accuracy", "Non-vegetated vertical RMSE in metres"),
        Metric("misclassifications", "Likely misclassifications"),
    ),
    positional=("input",),
)
