"""Create rasters."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ..core.errors import SemsegError
from ..core.progress import Progress
from .arguments import ToolArguments, declare
from .block_tool import SurveyArguments, run_sinks
from .classify_ground import DTM, DTM_CELL
from .declaration import Results, Tool
from .parameters import Flag, Polygons, RasterOutput, VectorSource

if TYPE_CHECKING:
    from ..engine.pipeline.raster_renderer import RasterKind
    from ..engine.pipeline.raster_sink import RasterSink

_CELL = replace(DTM_CELL, label="Raster cell size")
_DSM = RasterOutput("Digital surface model (DSM)", "A GeoTIFF of the highest point in each cell.", optional=True)
_CHM = RasterOutput("Canopy height model (CHM)", "A pit-free GeoTIFF of the height of vegetation.", optional=True)


class RasterArguments(ToolArguments):
    """The base of every tool that calls `create_raster_sinks`."""

    cell: float | None = declare(
        replace(_CELL, help="Default: that of the delivery preset, or else 1 m.", default=None, optional=True)
    )
    breaklines: VectorSource | None = declare(
        Polygons(
            "Breaklines",
            "Lines or polygons with Z, in the cloud's vertical unit. The DTM passes through them, and spans each "
            "polygon from its outline.",
            optional=True,
            advanced=True,
            geometry="breakline",
        )
    )
    keep_water: bool = declare(
        Flag("Do not flatten water", "Interpolate water like ground, without hydro-flattening.", advanced=True)
    )
    dtm: Path | None = declare(DTM)
    dsm: Path | None = declare(_DSM)
    chm: Path | None = declare(_CHM)
    density: Path | None = declare(
        RasterOutput("Point density", "A GeoTIFF of points per square metre, without noise.", optional=True)
    )


class CreateRastersArguments(RasterArguments, SurveyArguments):
    cell: float = declare(replace(_CELL, advanced=False))
    dtm: Path | None = declare(replace(DTM, is_created_by_default=True))
    dsm: Path | None = declare(replace(_DSM, is_created_by_default=True))
    chm: Path | None = declare(replace(_CHM, is_created_by_default=True))


def create_raster_sinks(arguments: RasterArguments, water_path: Path | None = None) -> list[RasterSink]:
    """Return the sink of the requested rasters and of `water_path`, or no sink if nothing is requested."""
    kinds: tuple[RasterKind, ...] = ("dtm", "dsm", "chm", "density")
    paths = {kind: path for kind in kinds if (path := getattr(arguments, kind))}
    if not paths and not water_path:
        return []
    from ..engine.io.feature_collection import FeatureCollection
    from ..engine.pipeline.raster_sink import RasterSink

    breaklines = FeatureCollection.read_breaklines(arguments.breaklines) if arguments.breaklines else None
    cell_size = arguments.cell or _CELL.default
    return [RasterSink(paths, cell_size, water_path, breaklines, flattens_water=not arguments.keep_water)]


def create_rasters(arguments: CreateRastersArguments, progress: Progress) -> Results:
    sinks = create_raster_sinks(arguments)
    if not sinks:
        raise SemsegError("Name at least one output: DTM, DSM, CHM or density.")
    return run_sinks(arguments, sinks, progress)


TOOL = Tool(
    name="create-rasters",
    title="Create rasters",
    group="Products",
    summary="Makes terrain, surface, canopy height and density rasters from a classified cloud.",
    help=(
        "Writes Cloud Optimized GeoTIFFs on one grid, with no data outside the survey. The terrain model follows "
        "the ground points and leaves out bridges. In it, lakes are level and rivers fall downstream. The terrain "
        "and canopy height models need ground points, which Classify ground assigns."
    ),
    tags=("lidar", "raster", "dtm", "dem", "dsm", "chm", "canopy", "density", "hydro-flattening", "breaklines", "cog"),
    arguments=CreateRastersArguments,
    function=create_rasters,
    positional=("input",),
)
