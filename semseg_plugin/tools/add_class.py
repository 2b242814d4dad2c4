"""Add class."""

from __future__ import annotations

import tempfile
from pathlib import Path

from ..core.bundled_models import get_bundled_model_path
from ..core.class_schemes import CLASS_SCHEMES
from ..core.output_files import create_temporary_directory
from ..core.progress import Progress
from ..core.source import PointCloudSource
from ..core.torch_support import require_torch
from .arguments import CloudArguments, declare
from .block_tool import INPUT, SchemeArguments
from .declaration import Metric, Results, Tool
from .network_tool import BUNDLED_NETWORK, DEVICE
from .parameters import Flag, Model, ModelOutput, Number, Polygons, Text, VectorSource

BASE_MODEL = Model(
    "Base model",
    "A network, which may have added classes already. Default: the bundled airborne network.",
    optional=True,
    method="network",
    bundled=True,
)


class AddClassArguments(SchemeArguments, CloudArguments):
    input: PointCloudSource = declare(INPUT)
    examples: VectorSource = declare(
        Polygons("Examples", "A point on each object, or a polygon around it.", geometry="point or polygon")
    )
    counterexamples: VectorSource | None = declare(
        Polygons(
            "Counter-examples",
            "Points or polygons on similar objects that are not in the class.",
            optional=True,
            geometry="point or polygon",
        )
    )
    code: int = declare(
        Number("Class code", "LAS leaves 64 to 255 to users.", 64, minimum=0, maximum=255, is_integer=True)
    )
    name: str = declare(Text("Class name", "For the legend.", ""))
    model: Path | None = declare(BASE_MODEL)
    geometry_only: bool = declare(
        Flag("Ignore intensity and colour", "For a model that must work on data from other sensors.", advanced=True)
    )
    device: str = declare(DEVICE)
    output: Path = declare(ModelOutput("Model", method="network"))


def add_class(arguments: AddClassArguments, progress: Progress) -> Results:
    require_torch()
    from ..engine.training.add_class.learner import ClassLearner

    base_path, scheme = arguments.model or get_bundled_model_path(BUNDLED_NETWORK), CLASS_SCHEMES[arguments.scheme]
    with create_temporary_directory(Path(tempfile.gettempdir()), progress) as directory:
        learner = ClassLearner(arguments.input, base_path, scheme, arguments.device, directory, progress)
        point_class = learner.describe_class(arguments.code, arguments.name, progress)
        examples, counterexamples = map(learner.read_marks, (arguments.examples, arguments.counterexamples))
        attributes = () if arguments.geometry_only else ("intensity", "colour")
        fitted = learner.fit_class(point_class, examples, counterexamples, progress, attributes)
        learner.save_model(arguments.output, fitted, progress)
    return {"example_count": len(fitted.marked_xy), "example_recall": fitted.recall}


TOOL = Tool(
    name="add-class",
    title="Add class",
    group="Train",
    summary="Adds one class to a network, from a few marked examples.",
    help="Mark about five examples of the class, such as vehicles or solar panels. No other class needs labels, and "
    "all other points keep the base model's class. Use the model in Classify tile or Classify with network. The Add "
    "class page of the Semseg panel does the same with a preview.",
    tags=("lidar", "new class", "custom class", "few-shot", "examples", "vehicles", "solar panels", "train"),
    arguments=AddClassArguments,
    function=add_class,
    metrics=(Metric("example_count", "Examples used"), Metric("example_recall", "Recall on the examples")),
    positional=("input", "examples"),
)
