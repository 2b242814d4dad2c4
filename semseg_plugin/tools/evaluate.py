"""Evaluate."""

from __future__ import annotations

import json
import tempfile
from dataclasses import asdict
from pathlib import Path

from ..core.class_schemes import CLASS_SCHEMES
from ..core.output_files import create_temporary_directory, write_csv_file, write_text_file
from ..core.progress import Progress
from ..core.source import PointCloudSource
from .arguments import CloudArguments, declare
from .block_tool import SchemeArguments
from .declaration import Metric, Results, Tool
from .model_tool import SCORE_METRICS, LabelArguments, get_label_mapping, report_scores
from .parameters import Cloud, CloudOutput, Number, Output, ReportOutput, TableOutput

_METRICS = (
    Metric("type_1_error", "Ground: type I error"),
    Metric("type_2_error", "Ground: type II error"),
    Metric("total_error", "Ground: total error"),
    Metric("terrain_rmse", "Terrain RMSE in metres"),
    Metric("points", "Evaluated points"),
    Metric("unmatched_predicted", "Unmatched points of the prediction"),
    Metric("unmatched_reference", "Unmatched points of the reference"),
)


class EvaluateArguments(LabelArguments, SchemeArguments, CloudArguments, leading=("reference",)):
    input: PointCloudSource = declare(Cloud("Classified point cloud"))
    reference: PointCloudSource = declare(Cloud("Reference point cloud", "The same area, with correct classes."))
    others: tuple[PointCloudSource, ...] | None = declare(
        Cloud(
            "Additional predictions",
            "Compared with the input in the report and the ranking.",
            optional=True,
            advanced=True,
            multiple=True,
        )
    )
    distance: float = declare(
        Number(
            "Matching distance",
            "For points that are not in both point clouds.",
            0.05,
            advanced=True,
            maximum=10,
            unit="m",
        )
    )
    report: Path | None = declare(ReportOutput("Report", optional=True))
    json: Path | None = declare(Output("Metrics as JSON", optional=True, extensions=("json",)))
    class_table: Path | None = declare(TableOutput("Metrics by class", optional=True))
    confusion_table: Path | None = declare(TableOutput("Confusion matrix", optional=True))
    ranking: Path | None = declare(TableOutput("Ranking of the predictions", optional=True, advanced=True))
    errors: Path | None = declare(
        CloudOutput(
            "Misclassified points",
            "The UserData attribute contains the reference class.",
            optional=True,
            extensions=("laz", "las", "copc.laz"),
        )
    )


def evaluate_classification(arguments: EvaluateArguments, progress: Progress) -> Results:
    from ..engine.evaluation import report
    from ..engine.evaluation.assessment import assess_comparison
    from ..engine.evaluation.comparison import compare_point_clouds
    from ..engine.io.history import HistoryStep

    scheme, label_mapping, assessments = CLASS_SCHEMES[arguments.scheme], get_label_mapping(arguments), []
    # The input is last, so that the misclassified points are written only after every other source is validated.
    sources = [*(arguments.others or ()), arguments.input]
    for source_number, (source, source_progress) in enumerate(progress.iterate_items(sources), 1):
        errors = arguments.errors if source_number == len(sources) else None
        comparison_fraction = 0.7 if errors else 1.0
        with create_temporary_directory(Path(tempfile.gettempdir()), progress) as temporary_directory:
            comparison = compare_point_clouds(
                source,
                arguments.reference,
                label_mapping,
                scheme,
                arguments.distance,
                errors,
                temporary_directory,
                source_progress.create_subrange(0, comparison_fraction),
            )
            name = source.name if [item.name for item in sources].count(source.name) == 1 else source.qualified_name
            assessments.append(assess_comparison(name, comparison, label_mapping, scheme, progress))
            if errors:
                comparison.write_errors(
                    errors,
                    HistoryStep(arguments.tool_name, {"distance": arguments.distance}),
                    source_progress.create_subrange(comparison_fraction, 1),
                )
        del comparison
        overall_metrics = report_scores(assessments[-1].scores, name, progress, errors)
    input_assessment = assessments.pop()
    assessments.insert(0, input_assessment)
    rows = report.rank_assessments(assessments)
    if arguments.json:
        write_text_file(arguments.json, json.dumps({**input_assessment.to_json(), "ranking": rows}, indent=1), progress)
    if arguments.class_table:
        report.write_class_table(arguments.class_table, input_assessment.scores, progress)
    if arguments.confusion_table:
        report.write_confusion_table(arguments.confusion_table, input_assessment.scores, progress)
    if arguments.ranking:
        write_csv_file(arguments.ranking, list(rows[0]), (row.values() for row in rows), progress)
    if arguments.report:
        report.write_evaluation_report(
            arguments.report, assessments, arguments.reference.name, label_mapping, scheme, progress
        )
    return {
        **overall_metrics,
        **{metric.name: input_assessment.metrics.get(metric.name) for metric in _METRICS},
        "legend": {"errors": [asdict(item) for item in input_assessment.scores.classes]},
    }


TOOL = Tool(
    name="evaluate",
    title="Evaluate",
    group="Check",
    summary="Assesses the accuracy of a classification against reference labels.",
    help="Computes the confusion matrix and per-class accuracy. Points are matched by position, so the two point "
    "clouds may have different point orders, or be overlapping scans. Classes that a tool only copied from "
    "its input are not evaluated.",
    tags=("lidar", "accuracy", "confusion matrix", "iou", "kappa", "validation", "quality"),
    arguments=EvaluateArguments,
    function=evaluate_classification,
    metrics=(*SCORE_METRICS, *_METRICS),
    positional=("input", "reference"),
)
