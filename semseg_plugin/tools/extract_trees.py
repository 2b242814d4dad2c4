"""Extract trees."""

from __future__ import annotations

from pathlib import Path

from ..core.progress import Progress
from .arguments import declare
from .block_tool import SurveyArguments, run_sinks
from .declaration import Metric, Results, Tool
from .parameters import Classes
from .vector_products import TREES, create_tree_sink


class ExtractTreesArguments(SurveyArguments):
    classes: tuple[int, ...] = declare(
        Classes("Vegetation classes", "If empty, those of the class scheme.", advanced=True)
    )
    output: Path = declare(TREES)


def extract_trees(arguments: ExtractTreesArguments, progress: Progress) -> Results:
    return run_sinks(arguments, [create_tree_sink(arguments.output, arguments.scheme, arguments.classes)], progress)


TOOL = Tool(
    name="extract-trees",
    title="Extract trees",
    group="Products",
    summary="Extracts tree tops and crowns from a classified cloud.",
    help="Needs the ground and vegetation classes. Each tree of 2 m or more gets a point at its top and a crown "
    "polygon, with its height and crown diameter. Trees under the crown of another are not found.",
    tags=("lidar", "trees", "crowns", "forest", "inventory", "canopy", "vector"),
    arguments=ExtractTreesArguments,
    function=extract_trees,
    metrics=(Metric("trees_count", "Number of trees"),),
)
