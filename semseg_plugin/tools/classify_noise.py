"""Classify noise."""

from __future__ import annotations

from ..core.class_schemes import CLASS_SCHEMES
from ..core.progress import Progress
from .arguments import declare
from .block_tool import POINT_METRICS, ClassificationArguments, run_block_processor, warn_if_few_points
from .declaration import Results, Tool
from .parameters import Number


class ClassifyNoiseArguments(ClassificationArguments):
    depth: float = declare(
        Number("Minimum depth of low noise", "Below the terrain.", 1.0, minimum=0.1, maximum=100, unit="m")
    )
    isolation: float = declare(
        Number(
            "Minimum isolation distance of high noise",
            "Increased automatically where the point density is low.",
            4.0,
            minimum=0.5,
            maximum=30,
            unit="m",
        )
    )
    cluster: int = declare(
        Number("Maximum number of points in a high noise cluster", "", 10, minimum=1, maximum=1000, is_integer=True)
    )


def classify_noise(arguments: ClassifyNoiseArguments, progress: Progress) -> Results:
    from ..engine.processors.noise import create_noise_processor
    from ..engine.terrain.filters import create_default_filter
    from ..engine.terrain.noise import NoiseFilter

    noise = NoiseFilter(arguments.depth, arguments.isolation, arguments.cluster)
    results = run_block_processor(
        arguments, create_noise_processor(create_default_filter(), noise, CLASS_SCHEMES[arguments.scheme]), progress
    )
    warn_if_few_points(results, progress)
    return results


TOOL = Tool(
    name="classify-noise",
    title="Classify noise",
    group="Classify",
    summary="Classifies outliers as low and high noise.",
    help=(
        "Points below the terrain are classified as low noise (7). Isolated points, small clusters, solar noise and "
        "returns from clouds or fog are classified as high noise (18), except for wires and sparse canopy. Other "
        "points are not changed. The tool estimates the terrain itself, so it can be the first step."
    ),
    tags=("lidar", "noise", "outlier", "isolated", "low points", "birds", "fog", "solar", "clean", "denoise"),
    arguments=ClassifyNoiseArguments,
    function=classify_noise,
    metrics=POINT_METRICS,
)
