"""Height above ground."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from ..core.class_schemes import CLASS_SCHEMES
from ..core.errors import SemsegError
from ..core.progress import Progress
from .arguments import declare
from .block_tool import (
    KEEP_GROUND,
    OUTPUT,
    POINT_METRICS,
    BlockArguments,
    EditScope,
    run_block_processor,
    warn_if_few_points,
)
from .declaration import Results, Tool
from .parameters import Classes, Flag, Number, RasterOutput


class HeightAboveGroundArguments(BlockArguments):
    keep_ground: bool = declare(
        replace(KEEP_GROUND, label="Use only existing ground points", help="Never use the automatic ground filter.")
    )
    normalise: bool = declare(Flag("Replace Z values with height above ground", "Instead of adding an attribute."))
    vegetation: tuple[int, ...] = declare(
        Classes("Vegetation classes to classify by height", "Such as 3-5. If empty, no class changes.")
    )
    medium: float = declare(
        Number("Minimum height of medium vegetation", "", 0.5, advanced=True, maximum=200, unit="m")
    )
    high: float = declare(Number("Minimum height of high vegetation", "", 2.0, advanced=True, maximum=200, unit="m"))
    canopy_cell: float = declare(Number("CHM cell size", "", 1.0, advanced=True, minimum=0.1, maximum=100, unit="m"))
    output: Path = declare(replace(OUTPUT, label="Point cloud with heights"))
    canopy: Path | None = declare(
        RasterOutput("Canopy height model (CHM)", "The maximum height in each cell, as a GeoTIFF.", optional=True)
    )

    def get_edit_scope(self) -> EditScope:
        return EditScope(classes=self.vegetation, keep_ground=self.keep_ground)


def compute_height_above_ground(arguments: HeightAboveGroundArguments, progress: Progress) -> Results:
    from ..engine.pipeline.raster_sink import RasterSink
    from ..engine.processors.height import create_height_processor
    from ..engine.terrain.filters import create_default_filter

    processor = create_height_processor(create_default_filter(), arguments.normalise, _get_vegetation_bands(arguments))
    rasters = [RasterSink({"canopy": arguments.canopy}, arguments.canopy_cell)] if arguments.canopy else []
    results = run_block_processor(arguments, processor, progress, rasters, is_prediction=False)
    if not arguments.keep_ground:
        warn_if_few_points(results, progress)
    return results


def _get_vegetation_bands(arguments: HeightAboveGroundArguments) -> tuple[float, float] | None:
    if not arguments.vegetation:
        return None
    scheme = CLASS_SCHEMES[arguments.scheme]
    if any(scheme.get_class(code) != CLASS_SCHEMES["asprs"].get_class(code) for code in (3, 4, 5)):
        raise SemsegError("The class scheme {scheme} has no height bands for vegetation.", scheme=scheme.title)
    if arguments.medium >= arguments.high:
        raise SemsegError(
            "`medium` must be less than `high`, got {medium:g} m and {high:g} m.",
            medium=arguments.medium,
            high=arguments.high,
        )
    return arguments.medium, arguments.high


TOOL = Tool(
    name="height-above-ground",
    title="Height above ground",
    group="Measure",
    summary="Computes the height of each point above the ground.",
    help=(
        "Adds the attribute HeightAboveGround, in the vertical unit of the CRS, or replaces Z with it. The "
        "terrain comes from existing ground points, and from the automatic ground filter where there are none. "
        "The tool can also classify vegetation by height as low (3), medium (4) and high (5), and write a canopy "
        "height model (CHM)."
    ),
    tags=("lidar", "height", "hag", "normalise", "normalize", "canopy", "chm", "ndsm", "vegetation"),
    arguments=HeightAboveGroundArguments,
    function=compute_height_above_ground,
    metrics=POINT_METRICS,
)
