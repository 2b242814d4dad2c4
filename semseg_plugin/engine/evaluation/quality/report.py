"""The HTML report of Check quality."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ....core.class_schemes import ClassScheme
from ....core.finding_types import FINDING_TYPES
from ....core.messages import Message
from ....core.progress import Progress
from ..html_report import HtmlReport, MapMarker, StatusCell
from .checks import Check, QualityAssessment, get_header_labels
from .data_outputs import iterate_findings
from .maps import OverviewMaps
from .specification import MINIMUM_SCHEME, QUALITY_LEVELS, SPECIFICATION

_MAX_TABLE_ROWS, _MAX_ROWS_PER_TYPE, _MAX_MARKERS_PER_TYPE = 200, 10, 300
_DENSITY_COLOURS = ("#b2182b", "#f4a582", "#c6dbef", "#6baed6", "#2171b5")
_OFFSET_COLOURS = ("#6baed6", "#c6dbef", "#f4a582", "#b2182b")


def get_verdict(summary: Mapping[str, Any]) -> Message:
    statuses = Counter(check["status"] for check in summary["checks"].values())
    values = {"level": summary["level"], "total": statuses.total()}
    if statuses["fail"]:
        return Message("Fails {level}: {count} of {total} checks failed.", count=statuses["fail"], **values)
    if statuses["not_assessed"]:
        count = statuses["not_assessed"]
        return Message("Passes {level}, with {count} of {total} checks not assessed.", count=count, **values)
    return Message("Passes {level}: all {total} checks passed.", **values)


def write_quality_report(
    path: Path,
    name: str,
    assessment: QualityAssessment,
    summary: Mapping[str, Any],
    scheme: ClassScheme,
    progress: Progress,
) -> None:
    """`summary` is the result of `create_summary`."""
    page = HtmlReport(Message("Quality report of {name}", name=name), progress)
    page.add_verdict(StatusCell(get_verdict(summary), "pass" if summary["passed"] else "fail"))
    page.add_paragraph(
        Message(
            "Checked against the {specification}. Files: {files:,}. Points: {points:,}. Area: {area:,.3f} km².",
            specification=SPECIFICATION,
            files=len(summary["files"]),
            points=sum(summary["classes"].values()),
            area=summary["area"] / 1e6,
        )
    )
    _add_checks(page, assessment)
    _add_findings(page, assessment, summary)
    _add_coverage(page, assessment, summary)
    if summary["checkpoints"]:
        _add_vertical_accuracy(page, summary)
    _add_classes(page, assessment, scheme)
    _add_header_faults(page, assessment)
    page.write(path)


def _create_status_cell(check: Check) -> StatusCell:
    labels = {"pass": Message("Pass"), "fail": Message("Fail")}
    return StatusCell(labels.get(check.status), check.status)


def _add_checks(page: HtmlReport, assessment: QualityAssessment) -> None:
    rows = [
        [
            check.label,
            Message("Not assessed") if check.value is None else check.value_format.format(check.value),
            f"{'≥' if check.is_minimum else '≤' if check.limit else ''} {check.value_format.format(check.limit)}",
            _create_status_cell(check),
            *map(_create_status_cell, others),
        ]
        for check, *others in zip(
            *map(assessment.list_checks, dict.fromkeys([assessment.level, *QUALITY_LEVELS])), strict=True
        )
    ]
    limit = Message("Limit for {level}", level=assessment.level)
    page.add_table(
        [Message("Requirement"), Message("Measured"), limit, *dict.fromkeys([assessment.level, *QUALITY_LEVELS])], rows
    )
    for warning in assessment.list_warnings():
        page.add_paragraph(warning)


def _add_findings(page: HtmlReport, assessment: QualityAssessment, summary: Mapping[str, Any]) -> None:
    measurements = assessment.measurements
    page.add_heading(Message("Findings"))
    page.add_paragraph(Message("Likely misclassification is listed for review, and does not affect the result."))
    markers, rows, ranks = [], [], Counter[str]()
    for (finding_id, name, (x, y, *_)), entry in zip(
        iterate_findings(measurements.findings), summary["findings"], strict=True
    ):
        ranks[name] += 1
        label, colour = FINDING_TYPES[name].label, FINDING_TYPES[name].colour
        if ranks[name] <= _MAX_MARKERS_PER_TYPE:
            markers.append(MapMarker(x, y, colour, Message("{number} {name}", number=finding_id, name=label)))
        if ranks[name] <= _MAX_ROWS_PER_TYPE:
            decimals = 2 if abs(entry["x"]) > 360 else 6
            position = [f"{entry[axis]:.{decimals}f}" for axis in "xy"]
            rows.append([label, finding_id, *position, _format_metres(entry["height"], 1), round(entry["area"])])
    legend = [
        (Message("{name}: {count:,}", name=entry.label, count=measurements.findings.counts[name]), entry.colour)
        for name, entry in FINDING_TYPES.items()
    ]
    caption = Message("The largest findings. Ground is brown, buildings are red, water is blue and the rest is green.")
    page.add_map(
        caption, measurements.maps.render_surface(), measurements.maps.grid.bounds, legend, markers[::-1], True
    )
    if rows:
        page.add_table([Message("Type"), "ID", "X", "Y", Message("Height difference (m)"), Message("Area (m²)")], rows)


def _add_coverage(page: HtmlReport, assessment: QualityAssessment, summary: Mapping[str, Any]) -> None:
    level, maps = QUALITY_LEVELS[assessment.level], assessment.measurements.maps
    page.add_heading(Message("Density and flight lines"))
    breaks = [level.min_density * factor for factor in (0.5, 1, 2, 4)]
    _add_classified_map(page, Message("First returns per m²"), maps, maps.density, breaks, _DENSITY_COLOURS)
    if summary["flight_lines"]:
        breaks = [level.max_swath_rmsd * factor for factor in (0.5, 1, 2)]
        _add_classified_map(
            page, Message("Offset between flight lines (m)"), maps, maps.offsets, breaks, _OFFSET_COLOURS
        )
    page.add_paragraph(
        Message(
            "Data voids cover {area:,.0f} m². Acceptable voids, on water, on roofs or in building shadows: {count:,}.",
            area=summary["void_area"],
            count=summary["acceptable_voids"],
        )
    )
    if summary["flight_lines"]:
        page.add_table(
            [Message("Point source IDs"), Message("Cells"), Message("Mean offset (m)"), "RMSDz (m)"],
            [
                ["{} → {}".format(*pair["lines"]), pair["cells"], _format_metres(pair["mean"]), f"{pair['rmsd']:.3f}"]
                for pair in summary["flight_lines"][:_MAX_TABLE_ROWS]
            ],
        )


def _add_classified_map(
    page: HtmlReport,
    caption: Message,
    maps: OverviewMaps,
    raster: np.ndarray,
    breaks: list[float],
    colours: Sequence[str],
) -> None:
    labels = [f"< {breaks[0]:g}", *(f"≥ {value:g}" for value in breaks)]
    page.add_map(
        caption,
        maps.render_classified(raster, breaks, colours),
        maps.grid.bounds,
        list(zip(labels, colours, strict=True)),
    )


def _add_vertical_accuracy(page: HtmlReport, summary: Mapping[str, Any]) -> None:
    covers = {False: Message("Non-vegetated (NVA)"), True: Message("Vegetated (VVA)")}
    page.add_heading(Message("Vertical accuracy"))
    page.add_paragraph(Message("An error is the ground TIN minus the surveyed elevation. VVA has no limit."))
    page.add_table(
        [Message("Land cover"), Message("Checkpoints"), Message("Mean error (m)"), "RMSEv (m)"],
        [
            [label, errors["count"], _format_metres(errors["mean"]), f"{errors['rmse']:.3f}"]
            for label, errors in zip(covers.values(), (summary["nva"], summary["vva"]), strict=True)
            if errors["count"]
        ],
    )
    checkpoints = sorted(summary["checkpoints"], key=lambda checkpoint: -abs(checkpoint["error"] or 0))
    page.add_table(
        [Message("Checkpoint"), Message("Land cover"), Message("Error (m)")],
        [
            [row["name"], covers[row["vegetated"]], _format_metres(row["error"])]
            for row in checkpoints[:_MAX_TABLE_ROWS]
        ],
    )


def _add_classes(page: HtmlReport, assessment: QualityAssessment, scheme: ClassScheme) -> None:
    counts = assessment.class_counts
    page.add_heading(Message("Classes"))
    page.add_table(
        [Message("Class"), Message("Points"), "%", Message("In the minimum scheme")],
        [
            [
                Message("{number} {name}", number=code, name=Message(scheme.get_class(code).name)),
                int(counts[code]),
                float(counts[code] / counts.sum()),
                Message("Yes") if assessment.asprs_codes[code] in MINIMUM_SCHEME else Message("No"),
            ]
            for code in np.flatnonzero(counts).tolist()
        ],
    )


def _add_header_faults(page: HtmlReport, assessment: QualityAssessment) -> None:
    rows = [
        (label, ", ".join(names[:_MAX_ROWS_PER_TYPE]) + " …" * (len(names) > _MAX_ROWS_PER_TYPE))
        for key, label in get_header_labels().items()
        if (names := [name for name, faults in assessment.header_faults if key in faults])
    ]
    if rows:
        page.add_heading(Message("Headers and CRS"))
        page.add_table((), rows)


def _format_metres(value: float | None, decimals: int = 3) -> str | None:
    return None if value is None else f"{value:+.{decimals}f}"
