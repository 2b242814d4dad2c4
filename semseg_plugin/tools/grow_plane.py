"""Grow plane."""

from __future__ import annotations

from pathlib import Path

from ..core.class_schemes import CLASS_SCHEMES
from ..core.progress import Progress
from .arguments import declare
from .block_tool import POINT_METRICS, BlockArguments, EditScope, run_block_processor
from .declaration import Results, Tool
from .parameters import Classes, CloudOutput, Number, Polygons, VectorSource


class GrowPlaneArguments(BlockArguments):
    picks: VectorSource = declare(Polygons("Seed points", "From 1 to 30, on one surface.", geometry="point"))
    code: int = declare(Number("Class", "", 6, maximum=255, is_integer=True))
    tolerance: float = declare(Number("Maximum distance from the plane", "", 0.15, minimum=0.005, maximum=5, unit="m"))
    reach: float = declare(
        Number("Maximum distance from the seed points", "", 60, advanced=True, minimum=1, maximum=250, unit="m")
    )
    classes: tuple[int, ...] = declare(
        Classes("Only change these classes", "Such as 1, 3-5. By default, all but noise.", advanced=True)
    )
    output: Path = declare(CloudOutput("Labelled point cloud"))

    def get_edit_scope(self) -> EditScope:
        return EditScope.from_classes(self.classes, CLASS_SCHEMES[self.scheme])


def grow_plane(arguments: GrowPlaneArguments, progress: Progress) -> Results:
    from ..engine.io.feature_collection import FeatureCollection
    from ..engine.processors.plane import create_plane_processor

    scheme = CLASS_SCHEMES[arguments.scheme]
    processor = create_plane_processor(
        FeatureCollection.read(arguments.picks, "Point"),
        scheme.get_class(arguments.code),
        arguments.tolerance,
        arguments.reach,
    )
    results = run_block_processor(arguments, processor, progress, is_prediction=False)
    if not results["changed"]:
        progress.warn("No point changed. Check that the seed points lie on one planar surface.")
    return results


TOOL = Tool(
    name="grow-plane",
    title="Grow plane",
    group="Label",
    summary="Classifies a planar surface by region growing from seed points.",
    help="Use it for a roof face, a yard or a deck, instead of digitizing its outline. It fits a plane to the seed "
    "points, rejects outliers, and grows the region over connected points. Other points are not changed.",
    tags=("lidar", "label", "plane", "region growing", "roof", "annotate", "edit"),
    arguments=GrowPlaneArguments,
    function=grow_plane,
    metrics=POINT_METRICS,
    positional=("input", "picks", "output"),
)
