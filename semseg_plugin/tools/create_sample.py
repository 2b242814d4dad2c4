"""Create sample point cloud."""

from __future__ import annotations

from dataclasses import asdict, replace
from pathlib import Path

from ..core.class_schemes import ASPRS
from ..core.errors import SemsegError
from ..core.progress import Progress
from .arguments import ToolArguments, declare
from .declaration import Metric, Results, Tool
from .parameters import CloudOutput, Number

CRS = "EPSG:32632"
ORIGIN = (499_968.0, 5_299_968.0)
MAX_PULSES = 10_000_000


class CreateSampleArguments(ToolArguments):
    size: float = declare(Number("Side length", "", 200.0, minimum=30, maximum=3000, unit="m"))
    density: float = declare(Number("Pulses per square metre", "", 5.0, minimum=0.1, maximum=100))
    seed: int = declare(Number("Random seed", "The same seed gives the same scene.", 0, advanced=True, is_integer=True))
    output: Path = declare(CloudOutput("Sample point cloud", extensions=("laz", "las", "copc.laz")))


def create_sample(arguments: CreateSampleArguments, progress: Progress) -> Results:
    import numpy as np

    from ..engine.io.las_creation import write_point_cloud
    from ..engine.synthetic import generate_sample_scene

    pulse_count = arguments.size**2 * arguments.density
    if pulse_count > MAX_PULSES:
        raise SemsegError(
            "The scene needs {pulses:,.0f} pulses, and the maximum is {limit:,}. Reduce `size` or `density`.",
            pulses=pulse_count,
            limit=MAX_PULSES,
        )
    progress.start_stage("Generating the scene")
    points = replace(generate_sample_scene(arguments.size, arguments.density, arguments.seed), origin=ORIGIN)
    write_point_cloud(arguments.output, points, CRS, progress.create_subrange(0.5, 1))
    legend = [asdict(ASPRS.get_class(code)) for code in np.unique(points.classification).tolist()]
    return {"points": len(points), "legend": {"output": legend}}


TOOL = Tool(
    name="create-sample",
    title="Create sample point cloud",
    group="Utilities",
    summary="Generates a synthetic, labelled airborne point cloud for trying the other tools.",
    help=(
        "The scene has hills, houses, a large flat roof, trees, cars, a power line, a river with a bridge, and noise, "
        "with returns, intensity and colour. It is much easier than a real survey, so do not judge accuracy by it."
    ),
    tags=("lidar", "sample", "demo", "example", "synthetic", "generate"),
    arguments=CreateSampleArguments,
    function=create_sample,
    metrics=(Metric("points", "Points"),),
    positional=("output",),
)
