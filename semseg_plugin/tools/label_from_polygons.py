"""Label from polygons."""

from __future__ import annotations

from pathlib import Path

from ..core.class_schemes import CLASS_SCHEMES
from ..core.progress import Progress
from .arguments import declare
from .block_tool import POINT_METRICS, BlockArguments, EditScope, run_block_processor
from .declaration import Results, Tool
from .parameters import Choice, Classes, CloudOutput, Field, Flag, Number, Polygons, VectorSource


class LabelFromPolygonsArguments(BlockArguments):
    polygons: VectorSource = declare(Polygons("Polygons"))
    field: str | None = declare(
        Field(
            "Class field",
            "Contains class codes, or names such as Building. Default: the field 'class'.",
            optional=True,
            parent="polygons",
        )
    )
    code: int | None = declare(
        Number(
            "Class",
            "For polygons without a class, such as 6 for building footprints.",
            optional=True,
            maximum=255,
            is_integer=True,
        )
    )
    purpose: str = declare(
        Choice(
            "Purpose",
            "",
            "train",
            options={
                "train": "Create training labels: other points become class 0",
                "correct": "Correct: other points are not changed",
            },
        )
    )
    classes: tuple[int, ...] = declare(
        Classes("Only change these classes", "Such as 1, 3-5. By default, all but noise.")
    )
    spare_ground: bool = declare(
        Flag(
            "Exclude the ground under trees and roofs",
            "A correction still changes ground points that are 1.5 m or more above the surrounding terrain. For "
            "training, ground, water, rail and road polygons also exclude the objects above them. Height limits and "
            "listed classes override this option.",
            True,
            advanced=True,
        )
    )
    lowest: float | None = declare(
        Number("Minimum height above ground", optional=True, advanced=True, minimum=-1000, unit="m")
    )
    highest: float | None = declare(
        Number("Maximum height above ground", optional=True, advanced=True, minimum=-1000, unit="m")
    )
    lowest_field: str | None = declare(
        Field("Minimum height field", "In metres.", optional=True, advanced=True, parent="polygons")
    )
    highest_field: str | None = declare(
        Field("Maximum height field", "In metres.", optional=True, advanced=True, parent="polygons")
    )
    output: Path = declare(CloudOutput("Labelled point cloud"))

    def get_edit_scope(self) -> EditScope:
        return EditScope.from_classes(self.classes, CLASS_SCHEMES[self.scheme])


def label_from_polygons(arguments: LabelFromPolygonsArguments, progress: Progress) -> Results:
    from ..engine.io.feature_collection import FeatureCollection
    from ..engine.processors.polygon_labels import FieldOrDefault, create_polygon_processor, read_polygon_labels

    scheme, feature_collection, is_training = (
        CLASS_SCHEMES[arguments.scheme],
        FeatureCollection.read(arguments.polygons),
        arguments.purpose == "train",
    )
    settings = (
        FieldOrDefault(arguments.field or ("class" if arguments.code is None else None), arguments.code),
        FieldOrDefault(arguments.lowest_field, arguments.lowest),
        FieldOrDefault(arguments.highest_field, arguments.highest),
    )
    # Listed classes override `spare_ground`, so that ground can be corrected explicitly.
    spare_ground = arguments.spare_ground and not arguments.classes
    processor = create_polygon_processor(
        feature_collection,
        read_polygon_labels(feature_collection, *settings, scheme),
        scheme,
        is_training,
        spare_ground,
    )
    results = run_block_processor(arguments, processor, progress, is_prediction=False)
    if not is_training and not results["changed"]:
        progress.warn("No point changed. Check the position, classes and height limits of the polygons.")
    output_codes = {entry["code"] for entry in results["legend"]["output"]}
    for entry in processor.classes:
        if entry.code not in output_codes:
            progress.warn(
                "No point was assigned class {code}. Check the position and height limits of its polygons.",
                code=entry.code,
            )
    return results


TOOL = Tool(
    name="label-from-polygons",
    title="Label from polygons",
    group="Label",
    summary="Assigns points the class of the polygon that contains them.",
    help="Use it to create training labels from digitized polygons or building footprints, or to correct a "
    "classification. For training, points outside the polygons get class 0, which training ignores. Where "
    "polygons overlap, the smaller one takes precedence.",
    tags=("lidar", "label", "annotate", "training data", "footprints", "correct", "edit", "reclassify"),
    arguments=LabelFromPolygonsArguments,
    function=label_from_polygons,
    metrics=POINT_METRICS,
    positional=("input", "polygons", "output"),
)
