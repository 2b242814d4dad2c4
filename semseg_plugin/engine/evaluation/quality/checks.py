"""Pass or fail of a survey's measurements against each quality level."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ....core.messages import Message
from ...io.checkpoint_file import Checkpoints
from ...io.crs import WKT_BIT, read_crs
from ...io.header_statistics import HeaderStatistics
from ...io.las_layout import WKT_KEY, LasLayout
from .specification import GROUND_CLASSES, MIN_CHECKPOINT_COUNT, MIN_OCCUPIED_FRACTION, QUALITY_LEVELS, QualityLevel
from .survey import SurveyMeasurements

MIN_SWATH_CELL_COUNT = 10
_ADJUSTED_GPS_TIME_BIT = 1


@dataclass(frozen=True)
class Check:
    """A requirement: `value` is at least `limit` if `is_minimum`, and at most otherwise. None means not assessed."""

    name: str
    label: Message
    value: float | None
    limit: float = 0
    is_minimum: bool = False
    value_format: str = "{:,}"

    @property
    def status(self) -> str:
        if self.value is None:
            return "not_assessed"
        # Values are compared at a precision of 0.1 mm, so that a limit that is met exactly passes.
        value = round(self.value, 4)
        return "pass" if (value >= self.limit if self.is_minimum else value <= self.limit) else "fail"


@dataclass(frozen=True)
class QualityAssessment:
    """Everything that the outputs show.

    Attributes:
        class_counts: (256,) int64 points by class, without withheld points.
        asprs_codes: (256,) uint8 ASPRS code of each class.
        header_faults: The name of each file, with the header checks that it fails.
        errors: (checkpoints,) float64 TIN minus surveyed elevation, in metres; NaN outside the ground points.
    """

    level: str
    measurements: SurveyMeasurements
    class_counts: np.ndarray
    asprs_codes: np.ndarray
    header_faults: Sequence[tuple[str, Sequence[str]]]
    checkpoints: Checkpoints
    errors: np.ndarray

    def list_checks(self, level_name: str) -> list[Check]:
        level = QUALITY_LEVELS[level_name]
        return [*self._list_level_checks(level), *self._list_class_checks(), *self._list_header_checks()]

    def list_swath_pairs(self) -> list[dict[str, Any]]:
        """Return the cell count, mean offset and RMSDz in metres of each pair of flight lines, worst first."""
        pairs = [
            {"lines": list(pair), "cells": int(count), "mean": total / count, "rmsd": (squares / count) ** 0.5}
            for pair, sums in sorted(self.measurements.swath_sums.items())
            for count, total, squares in [sums.tolist()]
            if count >= MIN_SWATH_CELL_COUNT
        ]
        return sorted(pairs, key=lambda pair: -pair["rmsd"])

    def summarize_errors(self, is_vegetated: bool) -> dict[str, Any]:
        """Return the count, mean and RMSE in metres of the errors at the checkpoints of one land cover."""
        errors = self.errors[(self.checkpoints.is_vegetated == is_vegetated) & ~np.isnan(self.errors)]
        if not len(errors):
            return {"count": 0, "mean": None, "rmse": None}
        return {"count": len(errors), "mean": float(errors.mean()), "rmse": float(np.sqrt(np.mean(errors**2)))}

    def _list_level_checks(self, level: QualityLevel) -> list[Check]:
        coverage, pairs = self.measurements.coverage[level.cell_factor], self.list_swath_pairs()
        accuracy = self.summarize_errors(is_vegetated=False)
        return [
            Check("density", Message("First returns per m²"), coverage.density, level.min_density, True, "{:.2f}"),
            Check(
                "distribution",
                Message("Cells with a first return"),
                coverage.occupied_fraction,
                MIN_OCCUPIED_FRACTION,
                True,
                "{:.1%}",
            ),
            Check("voids", Message("Data voids"), coverage.void_count),
            Check(
                "flight_line_offset",
                Message("Offset between flight lines (RMSDz of the worst pair)"),
                pairs[0]["rmsd"] if pairs else None,
                level.max_swath_rmsd,
                value_format="{:.3f} m",
            ),
            Check(
                "vertical_accuracy",
                Message("Non-vegetated vertical accuracy (RMSEv)"),
                accuracy["rmse"],
                level.max_vertical_rmse,
                value_format="{:.3f} m",
            ),
        ]

    def _list_class_checks(self) -> list[Check]:
        def count_points(*codes: int) -> int:
            return int(self.class_counts[np.isin(self.asprs_codes, codes)].sum())

        return [
            Check("ground_class", Message("Ground points"), count_points(*GROUND_CLASSES), 1, True),
            Check("class_0", Message("Points in class 0 that are not withheld"), count_points(0)),
            Check("class_12", Message("Points in the overlap class 12"), count_points(12)),
        ]

    def _list_header_checks(self) -> list[Check]:
        return [
            Check(name, label, sum(name in faults for _, faults in self.header_faults))
            for name, label in get_header_labels().items()
        ]

    def list_warnings(self) -> list[Message]:
        """Return the reasons why a check is missing or inconclusive."""
        warnings = []
        if not self._list_class_checks()[0].value:
            warnings.append(
                Message(
                    "There are no ground points (class 2), so misclassification and vertical accuracy are not fully "
                    "checked. Run Classify ground first."
                )
            )
        if not self.list_swath_pairs():
            warnings.append(
                Message(
                    "Offsets between flight lines are not assessed: no two point source IDs overlap on smooth, level "
                    "surfaces."
                )
            )
        if missing_count := int(np.isnan(self.errors).sum()):
            warnings.append(
                Message(
                    "Checkpoints that are not enclosed by ground points, and not used: {count}.", count=missing_count
                )
            )
        if len(self.errors) and (count := self.summarize_errors(is_vegetated=False)["count"]) < MIN_CHECKPOINT_COUNT:
            warnings.append(
                Message(
                    "Non-vegetated checkpoints: {count}. A formal accuracy statement needs at least {minimum}.",
                    count=count,
                    minimum=MIN_CHECKPOINT_COUNT,
                )
            )
        return warnings


def get_header_labels() -> Mapping[str, Message]:
    return {
        "las_version": Message("Files that are not LAS 1.4"),
        "point_format": Message("Files without point format 6 to 10"),
        "gps_time": Message("Files without adjusted GPS time"),
        "crs": Message("Files without a CRS in WKT"),
        "vertical_crs": Message("Files without a vertical CRS"),
        "header_bounds": Message("Files whose header bounds differ from the points"),
        "header_returns": Message("Files whose header return counts differ from the points"),
    }


def find_header_faults(layout: LasLayout, statistics: HeaderStatistics | None) -> list[str]:
    """Return the keys of `get_header_labels` that `layout` fails. `statistics`, if any, is that of its points."""
    header, crs = layout.header, read_crs(layout)
    actual = statistics.apply_to_layout(layout).header if statistics and layout.point_count else header
    counts_field = "by_return" if layout.minor_version >= 4 else "legacy_by_return"
    is_valid = {
        "las_version": layout.minor_version >= 4,
        "point_format": layout.point_format >= 6,
        "gps_time": header["encoding"] & _ADJUSTED_GPS_TIME_BIT,
        "crs": crs and layout.find_record(WKT_KEY) and header["encoding"] & WKT_BIT,
        "vertical_crs": crs and len(crs.axis_info) > 2,
        "header_bounds": (
            np.abs(actual["bounds"] - header["bounds"]) <= 1.001 * np.abs(header["scales"])[:, None]
        ).all(),
        "header_returns": np.array_equal(actual[counts_field], header[counts_field]),
    }
    return [name for name, value in is_valid.items() if not value]
