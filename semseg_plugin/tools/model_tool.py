"""Shared parameters and functions of the tools that read labels, train models or apply them."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from ..core.class_schemes import CLASS_SCHEMES, LabelMapping
from ..core.messages import Message
from ..core.model_card import ModelCard
from ..core.progress import Progress
from ..core.score_scope import describe_score_scope
from ..core.source import PointCloudSource
from .arguments import CloudArguments, ToolArguments, declare
from .block_tool import SCHEME, ClassificationArguments
from .declaration import Metric, Results
from .parameters import Classes, ClassNames, ClassTable, Cloud, Flag, Number, ReportOutput

if TYPE_CHECKING:
    from ..engine.evaluation.html_report import HtmlReport
    from ..engine.evaluation.scores import ClassificationScores
    from ..engine.processors.class_decoder import ClassDecoder
    from ..engine.training.targets import TrainingTargets

CONFIDENCE = Flag("Add confidence", "An attribute with the probability of each point's class.", advanced=True)
SCORE_METRICS = (
    Metric("overall_accuracy", "Overall accuracy"),
    Metric("mean_iou", "Mean IoU"),
    Metric("mean_f1", "Mean F1"),
    Metric("kappa", "Kappa"),
)


class LabelArguments(ToolArguments):
    """How the classes of labelled point clouds are interpreted."""

    merge: Mapping[int, tuple[int, ...]] = declare(
        ClassTable("Merge classes", "Such as 3,4=5. The rule 1=5|6 says that a point of class 1 is 5 or 6.")
    )
    ignore: tuple[int, ...] = declare(
        Classes("Ignore classes", "Class 0 is unlabelled. Add 1 if it contains trees or buildings.", "0")
    )


class TrainingArguments(LabelArguments, CloudArguments):
    """The base of every tool that trains a model. A subclass declares `output`."""

    input: tuple[PointCloudSource, ...] = declare(
        Cloud("Labelled point clouds", "Files, VPCs or folders with correct classes.", multiple=True)
    )
    colour: bool = declare(
        Flag("Use colour", "The model then requires RGB values in every point cloud.", advanced=True)
    )
    intensity: bool = declare(Flag("Use intensity", "The model is then specific to the sensor.", advanced=True))
    validation: PointCloudSource | None = declare(
        Cloud("Validation point cloud", "Default: held-out squares of the input.", optional=True, advanced=True)
    )
    names: Mapping[int, str] = declare(
        ClassNames("Class names", "For the legend, such as 64=Solar panel; 65=Fence.", "", advanced=True)
    )
    seed: int = declare(Number("Random seed", "", 0, advanced=True, is_integer=True))
    scheme: str = declare(SCHEME)
    output: Path
    report: Path | None = declare(ReportOutput("Training report", optional=True))


class ModelClassificationArguments(ClassificationArguments):
    """The base of every tool that applies a model. A subclass declares `confidence`."""

    confidence: bool


def get_label_mapping(arguments: LabelArguments) -> LabelMapping:
    return LabelMapping(arguments.merge, arguments.ignore)


def get_input_attributes(arguments: TrainingArguments) -> tuple[str, ...]:
    is_used = {"intensity": arguments.intensity, "colour": arguments.colour}
    return tuple(name for name in is_used if is_used[name])


def read_training_targets(arguments: TrainingArguments, progress: Progress) -> TrainingTargets:
    from ..engine.training.targets import find_training_targets

    return find_training_targets(
        arguments.input,
        arguments.validation,
        get_label_mapping(arguments),
        CLASS_SCHEMES[arguments.scheme],
        arguments.names,
        get_input_attributes(arguments),
        progress,
    )


def create_class_decoder(
    arguments: ModelClassificationArguments, card: ModelCard, progress: Progress, write_entropy: bool = False
) -> ClassDecoder:
    from ..engine.geometry.attributes import CONFIDENCE_ATTRIBUTE, ENTROPY_ATTRIBUTE
    from ..engine.processors.class_decoder import ClassDecoder

    requested = ((CONFIDENCE_ATTRIBUTE, arguments.confidence), (ENTROPY_ATTRIBUTE, write_entropy))
    output_attributes = tuple(attribute for attribute, is_requested in requested if is_requested)
    scheme = CLASS_SCHEMES[arguments.scheme]
    decoder = ClassDecoder(card, scheme, output_attributes, scheme.ground if arguments.keep_ground else ())
    decoder.report_translation(progress)
    return decoder


def report_scores(scores: ClassificationScores, name: str, progress: Progress, errors: Path | None = None) -> Results:
    """Report `scores` to the log and the dock, and return the overall metrics."""
    for row in scores.per_class:
        progress.info("Class {code}, {name}: IoU {iou:.1%}.", code=row["code"], name=row["name"], iou=row["iou"])
    progress.listener.measured("scores", {**scores.to_json(), "name": name, "errors": errors and str(errors)})
    return dict(scores.overall)


def report_training_scores(
    card: ModelCard, scores: ClassificationScores | None, name: str, progress: Progress
) -> Results:
    """Log `scores` with their scope, as a warning if under half of the points are labelled. Return the overall ones."""
    results = report_scores(scores, name, progress) if scores else {}
    is_sparse = not scores or 2 * card.validation["labelled_points"] < card.validation["total_points"]
    progress.listener.logged(describe_score_scope(card.validation), is_sparse)
    return results


def create_training_report(
    arguments: TrainingArguments, card: ModelCard, scores: ClassificationScores | None, progress: Progress
) -> HtmlReport:
    from ..engine.evaluation.html_report import HtmlReport

    report = HtmlReport(Message("Training of {name}", name=arguments.output.name), progress)
    report.add_table(
        [Message("Point cloud"), Message("Labelled points")],
        [(cloud["name"], cloud["points"]) for cloud in card.trained_on],
    )
    report.add_heading(Message("Validation"))
    report.add_paragraph(describe_score_scope(card.validation))
    if scores:
        report.add_scores(scores)
    return report
