"""Classify ground."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from ..core.class_schemes import CLASS_SCHEMES
from ..core.messages import Message
from ..core.progress import Progress
from .arguments import ToolArguments, declare
from .block_tool import POINT_METRICS, ChangeArguments, run_block_processor, warn_if_few_points
from .declaration import Results, Tool
from .network_tool import GROUND_MODEL, create_ground_network_processor
from .parameters import Choice, Number, RasterOutput

if TYPE_CHECKING:
    from ..engine.terrain.ground_filter import GroundFilter

DTM = RasterOutput(
    "Digital terrain model (DTM)", "A GeoTIFF interpolated from the output's ground points.", optional=True
)
DTM_CELL = Number("DTM cell size", "", 1.0, advanced=True, minimum=0.1, maximum=100, unit="m")


class GroundFilterArguments(ToolArguments):
    """Each parameter has the name of the field that it sets in the filters that have one."""

    cell: float = declare(
        Number(
            "SMRF, CSF, PTD: cell size",
            "About the spacing of ground points.",
            1.0,
            advanced=True,
            minimum=0.25,
            maximum=10,
            unit="m",
        )
    )
    threshold: float | None = declare(
        Number(
            "SMRF, CSF, PTD: elevation threshold",
            "Maximum distance of a ground point from flat terrain. Default: 0.5 m for SMRF and CSF, 0.3 m for PTD.",
            advanced=True,
            optional=True,
            minimum=0.01,
            maximum=10,
            unit="m",
        )
    )
    window: float = declare(
        Number(
            "SMRF: maximum window radius (half the largest building)",
            "",
            18.0,
            advanced=True,
            minimum=1,
            maximum=160,
            unit="m",
        )
    )
    slope: float = declare(
        Number(
            "SMRF: slope threshold",
            "Rise over run. Higher values preserve steeper terrain.",
            0.15,
            advanced=True,
            maximum=10,
        )
    )
    scalar: float = declare(
        Number(
            "SMRF: additional elevation threshold on a 45 degree slope", "", 1.25, advanced=True, maximum=10, unit="m"
        )
    )
    rigidness: int = declare(
        Number(
            "CSF: cloth rigidness",
            "1 for steep, 2 for rolling and 3 for flat terrain.",
            3,
            advanced=True,
            minimum=1,
            maximum=3,
            is_integer=True,
        )
    )
    building: float = declare(
        Number("PTD: maximum building size", "", 40.0, advanced=True, minimum=5, maximum=320, unit="m")
    )
    angle: float = declare(
        Number("PTD: maximum iteration angle", "In degrees.", 15.0, advanced=True, minimum=1, maximum=60)
    )
    distance: float = declare(
        Number("PTD: maximum iteration distance", "", 1.4, advanced=True, minimum=0.05, maximum=20, unit="m")
    )


class ClassifyGroundArguments(GroundFilterArguments, ChangeArguments, leading=("method",)):
    method: str = declare(
        Choice(
            "Method",
            "The settings of SMRF, CSF and PTD are in the advanced parameters.",
            "auto",
            options={
                "auto": "Automatic",
                "smrf": "Simple morphological filter (SMRF)",
                "csf": "Cloth simulation (CSF)",
                "ptd": "Progressive TIN densification (PTD)",
                "street": "Mobile or terrestrial scan",
            },
        )
    )
    model: Path | None = declare(GROUND_MODEL)
    dtm_cell: float = declare(DTM_CELL)
    dtm: Path | None = declare(DTM)


def classify_ground(arguments: ClassifyGroundArguments, progress: Progress) -> Results:
    from ..engine.processors.ground import create_ground_processor

    rasters = []
    if arguments.dtm:
        from ..engine.pipeline.raster_sink import RasterSink

        rasters.append(RasterSink({"dtm": arguments.dtm}, arguments.dtm_cell))
    scheme = CLASS_SCHEMES[arguments.scheme]
    if arguments.model:
        processor = create_ground_network_processor(arguments.model, scheme, progress)
    else:
        processor = create_ground_processor(_create_ground_filter(arguments, progress), scheme)
    results = run_block_processor(arguments, processor, progress, rasters)
    warn_if_few_points(results, progress)
    return results


def _create_ground_filter(arguments: ClassifyGroundArguments, progress: Progress) -> GroundFilter:
    from ..engine.terrain.csf import import_csf
    from ..engine.terrain.filters import get_latest_filter_class, get_setting_names

    if arguments.method == "csf":
        import_csf()
    filter_class, settings = get_latest_filter_class(arguments.method), {}
    for parameter in GroundFilterArguments.parameters:
        value = getattr(arguments, parameter.name)
        if value != parameter.default and parameter.name in get_setting_names(filter_class):
            settings[parameter.name] = value
        elif value != parameter.default:
            progress.warn(
                "'{label}' has no effect on the method {method}.",
                label=Message(parameter.label),
                method=arguments.method,
            )
    return filter_class(**settings)


TOOL = Tool(
    name="classify-ground",
    title="Classify ground",
    group="Classify",
    summary="Classifies ground (bare earth) points.",
    help=(
        "Classifies bare-earth points as ground, and the other editable points as unclassified. The automatic "
        "method has no parameters: it preserves ridges, cliff edges and embankments, and excludes low outliers, "
        "bridges and roofs up to 300 m wide. Use SMRF, CSF or PTD where a specification requires them. By "
        "default, ground is added only in areas without ground points."
    ),
    tags=("lidar", "ground", "bare earth", "terrain", "dtm", "dem", "filter", "smrf", "csf", "cloth", "ptd", "tin"),
    arguments=ClassifyGroundArguments,
    function=classify_ground,
    metrics=POINT_METRICS,
)
