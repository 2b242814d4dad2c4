"""The JSON file and the findings layer of Check quality."""

from __future__ import annotations

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from ....core.finding_types import FINDING_TYPES
from ....core.output_files import write_atomically
from ....core.progress import Progress
from ...io.coordinate_frame import CoordinateFrame
from ...io.geopackage import FieldType, LayerSchema, create_geopackage
from .checks import QualityAssessment
from .findings import FindingSet
from .specification import QUALITY_LEVELS, SPECIFICATION

_LAYER = LayerSchema(
    "findings",
    "Point",
    {
        "finding_id": FieldType.INTEGER,
        "type": FieldType.TEXT,
        "description": FieldType.TEXT,
        "elevation": FieldType.HEIGHT,
        "height": FieldType.HEIGHT,
        "area": FieldType.AREA,
    },
)


def iterate_findings(findings: FindingSet) -> Iterator[tuple[int, str, list[float]]]:
    """Yield the ID, the type and the row of each finding: by type, and the largest first."""
    rows = [(name, row) for name in FINDING_TYPES if name in findings.rows for row in findings.rows[name].tolist()]
    return ((finding_id, name, row) for finding_id, (name, row) in enumerate(rows, 1))


def write_findings(path: Path, findings: FindingSet, frame: CoordinateFrame, progress: Progress) -> None:
    import shapely

    with write_atomically(path, progress) as staged_path, create_geopackage(staged_path, [_LAYER], frame) as writer:
        for finding_id, name, (x, y, z, height, area) in iterate_findings(findings):
            description = FINDING_TYPES[name].label.render(progress.listener.translate)
            values = {"type": name, "description": description, "elevation": z, "height": height, "area": area}
            writer.add_feature(_LAYER, shapely.Point(x, y), finding_id=finding_id, **values)


def create_summary(assessment: QualityAssessment, frame: CoordinateFrame) -> dict[str, Any]:
    """Return the JSON data. x, y and z are in the point cloud's CRS and units, and all else in metres."""
    measurements, checkpoints = assessment.measurements, assessment.checkpoints
    coverage = measurements.coverage[QUALITY_LEVELS[assessment.level].cell_factor]
    checks = {level: assessment.list_checks(level) for level in QUALITY_LEVELS}
    passed = {level: all(check.status != "fail" for check in entries) for level, entries in checks.items()}

    def convert_position(x: float, y: float, z: float) -> dict[str, float | None]:
        native_x, native_y = frame.from_metres(np.array(x), np.array(y))
        position = {"x": native_x, "y": native_y, "z": z / frame.vertical_scale}
        return {axis: _to_json_number(value, 8 if axis != "z" else 3) for axis, value in position.items()}

    return {
        "specification": SPECIFICATION,
        "level": assessment.level,
        "passed": passed[assessment.level],
        "passed_by_level": passed,
        "checks": {
            check.name: {"status": check.status, "value": check.value, "limit": check.limit}
            for check in checks[assessment.level]
        },
        "area": measurements.area,
        "void_area": coverage.void_area,
        "acceptable_voids": coverage.acceptable_void_count,
        "flight_lines": assessment.list_swath_pairs(),
        "classes": {str(code): int(assessment.class_counts[code]) for code in np.flatnonzero(assessment.class_counts)},
        "files": [{"name": name, "failed": list(faults)} for name, faults in assessment.header_faults],
        "nva": assessment.summarize_errors(is_vegetated=False),
        "vva": assessment.summarize_errors(is_vegetated=True),
        "checkpoints": [
            {"name": name, **convert_position(*xyz), "vegetated": is_vegetated, "error": _to_json_number(error, 4)}
            for name, xyz, is_vegetated, error in zip(
                checkpoints.names, checkpoints.xyz, checkpoints.is_vegetated.tolist(), assessment.errors, strict=True
            )
        ],
        "finding_counts": {name: measurements.findings.counts[name] for name in FINDING_TYPES},
        "findings": [
            {
                "id": finding_id,
                "type": name,
                **convert_position(x, y, z),
                "height": _to_json_number(height, 3),
                "area": round(area, 1),
            }
            for finding_id, name, (x, y, z, height, area) in iterate_findings(measurements.findings)
        ],
    }


def _to_json_number(value: Any, decimals: int) -> float | None:
    return round(float(value), decimals) if math.isfinite(value) else None
