"""The tables and the HTML report of Evaluate."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from ...core.class_schemes import ClassScheme, LabelMapping
from ...core.messages import Message
from ...core.output_files import write_csv_file
from ...core.progress import Progress
from .assessment import Assessment
from .html_report import HtmlReport
from .scores import ClassificationScores


def write_class_table(path: Path, scores: ClassificationScores, progress: Progress) -> None:
    write_csv_file(path, list(scores.per_class[0]), (row.values() for row in scores.per_class), progress)


def write_confusion_table(path: Path, scores: ClassificationScores, progress: Progress) -> None:
    column_names = ["reference", "name", *(f"predicted_{point_class.code}" for point_class in scores.classes)]
    rows = (
        [point_class.code, point_class.name, *row]
        for point_class, row in zip(scores.classes, scores.confusion, strict=True)
    )
    write_csv_file(path, column_names, rows, progress)


def rank_assessments(assessments: Sequence[Assessment]) -> list[dict[str, object]]:
    """A row for each prediction, the best mean IoU first."""
    codes = sorted({row["code"] for assessment in assessments for row in assessment.scores.per_class})
    rows: list[dict[str, object]] = []
    for rank, assessment in enumerate(
        sorted(assessments, key=lambda assessment: -assessment.scores.overall["mean_iou"]), 1
    ):
        ious = {row["code"]: row["iou"] for row in assessment.scores.per_class}
        class_ious = {f"iou_{code}": ious.get(code) for code in codes}
        rows.append(
            {
                "rank": rank,
                "name": assessment.name,
                **assessment.scores.overall,
                **class_ious,
                "points": assessment.metrics["points"],
            }
        )
    return rows


def write_evaluation_report(
    path: Path,
    assessments: Sequence[Assessment],
    reference: str,
    labels: LabelMapping,
    scheme: ClassScheme,
    progress: Progress,
) -> None:
    page = HtmlReport(
        Message("Evaluation of {name}", name=", ".join(assessment.name for assessment in assessments)), progress
    )
    page.add_paragraph(Message("Against the reference {name}.", name=reference))
    if len(assessments) > 1:
        rows = rank_assessments(assessments)
        ious = [name for name in rows[0] if name.startswith("iou_")]
        column_names = [Message("Classified point cloud"), Message("Mean IoU"), Message("Overall accuracy")]
        page.add_table(
            [*column_names, *(name.replace("iou_", "IoU ") for name in ious), Message("Points")],
            [[row[name] for name in ("name", "mean_iou", "overall_accuracy", *ious, "points")] for row in rows],
        )
    legend = [scheme.get_class(labels.get_merged_code(code)) for code in range(256)]
    views = [
        (Message("Reference point cloud"), assessments[0].views[1]),
        *((assessment.name, assessment.views[0]) for assessment in assessments),
    ]
    legend_codes = sorted({point_class.code for assessment in assessments for point_class in assessment.scores.classes})
    page.add_images(
        [(caption, view.render_png(legend)) for caption, view in views],
        [scheme.get_class(code) for code in legend_codes],
    )
    for assessment in assessments:
        if len(assessments) > 1:
            page.add_title(assessment.name)
        _add_assessment(page, assessment)
    page.write(path)


def _add_assessment(page: HtmlReport, assessment: Assessment) -> None:
    metrics = assessment.metrics
    page.add_scores(assessment.scores)
    if "total_error" in metrics:
        page.add_heading(Message("Ground"))
        rmse = metrics["terrain_rmse"]
        page.add_table(
            (),
            [
                (Message("Type I error: ground classified as non-ground"), metrics["type_1_error"]),
                (Message("Type II error: non-ground classified as ground"), metrics["type_2_error"]),
                (Message("Total error"), metrics["total_error"]),
                (Message("Terrain RMSE"), "-" if rmse is None else f"{rmse:.3f} m"),
            ],
        )
    page.add_heading(Message("Points that are not scored"))
    page.add_table(
        (),
        [
            (Message("In ignored classes"), metrics["ignored"]),
            (Message("Carried through, not predicted"), metrics["carried"]),
            (Message("Unmatched in the prediction"), metrics["unmatched_predicted"]),
            (Message("Unmatched in the reference"), metrics["unmatched_reference"]),
        ],
    )
    if assessment.steps:
        page.add_heading(Message("Processing history"))
        rows = [[str(step.get(name, "")) for name in ("tool", "seconds", "hardware")] for step in assessment.steps]
        page.add_table([Message("Tool"), Message("Seconds"), Message("Hardware")], rows)
    if assessment.reverse_scores:
        page.add_heading(Message("In the other direction: each reference point against its nearest prediction"))
        page.add_scores(assessment.reverse_scores)
