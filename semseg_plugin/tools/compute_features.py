"""Compute features."""

from __future__ import annotations

from pathlib import Path

from ..core.progress import Progress
from ..engine.features.names import SHAPE_FEATURES
from .arguments import declare
from .block_tool import POINT_METRICS, BlockArguments, run_block_processor
from .declaration import Results, Tool
from .parameters import Choice, CloudOutput, Number, Numbers


class ComputeFeaturesArguments(BlockArguments):
    features: tuple[str, ...] = declare(
        Choice("Features", "", "linearity,planarity,sphericity,verticality", options=SHAPE_FEATURES, multiple=True)
    )
    scales: tuple[float, ...] = declare(
        Numbers(
            "Scales", "Voxel sizes in metres, such as 0 0.5 2. The scale 0 uses the points themselves.", "0", maximum=50
        )
    )
    neighbours: int = declare(
        Number(
            "Number of neighbours",
            "Includes the point itself.",
            10,
            advanced=True,
            minimum=3,
            maximum=100,
            is_integer=True,
        )
    )
    radius: float = declare(
        Number(
            "Cylinder radius at scale 0",
            "At other scales it is two voxels.",
            1.0,
            advanced=True,
            minimum=0.01,
            maximum=20,
            unit="m",
        )
    )
    output: Path = declare(CloudOutput("Point cloud with features"))


def compute_features(arguments: ComputeFeaturesArguments, progress: Progress) -> Results:
    from ..engine.processors.features import create_feature_processor

    return run_block_processor(
        arguments,
        create_feature_processor(arguments.features, arguments.scales, arguments.neighbours, arguments.radius),
        progress,
    )


TOOL = Tool(
    name="compute-features",
    title="Compute features",
    group="Measure",
    summary="Adds geometric features of each point's neighbourhood as attributes.",
    help="Use it to style, filter or analyse a point cloud by planarity, verticality and other features. Train "
    "forest does not need it. Values are in metres, whatever the CRS units; noise points have no values.",
    tags=("lidar", "covariance", "eigenvalues", "planarity", "linearity", "verticality", "geometry"),
    arguments=ComputeFeaturesArguments,
    function=compute_features,
    metrics=POINT_METRICS[:1],
)
