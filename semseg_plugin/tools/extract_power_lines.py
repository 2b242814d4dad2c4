"""Extract power lines."""

from __future__ import annotations

from pathlib import Path

from ..core.progress import Progress
from .arguments import declare
from .block_tool import SurveyArguments, run_sinks
from .declaration import Metric, Results, Tool
from .parameters import Classes
from .vector_products import CLEARANCE, POWER_LINES, create_power_line_sink


class ExtractPowerLinesArguments(SurveyArguments):
    clearance: float = declare(CLEARANCE)
    classes: tuple[int, ...] = declare(Classes("Wire classes", "If empty, those of the class scheme.", advanced=True))
    vegetation: tuple[int, ...] = declare(
        Classes("Vegetation classes", "If empty, those of the class scheme.", advanced=True)
    )
    output: Path = declare(POWER_LINES)


def extract_power_lines(arguments: ExtractPowerLinesArguments, progress: Progress) -> Results:
    sink = create_power_line_sink(
        arguments.output, arguments.scheme, arguments.clearance, arguments.classes, arguments.vegetation
    )
    return run_sinks(arguments, [sink], progress)


TOOL = Tool(
    name="extract-power-lines",
    title="Extract power lines",
    group="Products",
    summary="Extracts conductors, towers and encroaching vegetation from a classified cloud.",
    help="Needs the ground and wire classes. Each conductor is a 3D catenary per span, with its sag and minimum ground "
    "clearance. Towers come from their class, or else from where spans meet.",
    tags=("lidar", "power line", "wire", "catenary", "tower", "pylon", "clearance", "encroachment", "vector"),
    arguments=ExtractPowerLinesArguments,
    function=extract_power_lines,
    metrics=(
        Metric("conductors_count", "Number of conductors"),
        Metric("towers_count", "Number of towers"),
        Metric("encroachments_count", "Number of encroachments"),
    ),
)
