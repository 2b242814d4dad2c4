"""The metrics of Evaluate, computed from a point cloud comparison."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...core.class_schemes import ClassScheme, LabelMapping
from ...core.errors import SemsegError
from ...core.progress import Progress
from ..io.history import read_history
from .comparison import PointCloudComparison
from .scores import ClassificationScores
from .top_view import TopView


@dataclass(frozen=True)
class Assessment:
    """`scores` are for each predicted point. `reverse_scores` are for each reference point, where that differs."""

    name: str
    scores: ClassificationScores
    reverse_scores: ClassificationScores | None
    metrics: dict[str, Any]
    steps: list[dict[str, Any]]
    views: list[TopView]

    def to_json(self) -> dict[str, Any]:
        reverse_scores = self.reverse_scores.to_json() if self.reverse_scores else None
        return {**self.scores.to_json(), **self.metrics, "reverse": reverse_scores, "steps": self.steps}


def assess_comparison(
    name: str, comparison: PointCloudComparison, labels: LabelMapping, scheme: ClassScheme, progress: Progress
) -> Assessment:
    histories = [read_history(loaded_tile.tile.file.layout) for loaded_tile in comparison.predicted]
    carried_counts: Counter[int] = sum((Counter(history["carried"] or {}) for history in histories), Counter())
    class_counts = sum(loaded_tile.state_counts.sum(axis=0) for loaded_tile in comparison.predicted)
    forward, backward = (
        _remove_carried_points(confusion, carried_counts, np.asarray(class_counts))
        for confusion in (comparison.forward_confusion, comparison.backward_confusion)
    )
    scores = _compute_scores(forward, labels, scheme)
    if not scores.confusion.any():
        if _compute_scores(comparison.forward_confusion, labels, scheme).confusion.any():
            raise SemsegError(
                "Nothing can be scored: every class of the prediction was carried through from its input."
            )
        raise SemsegError(
            "The reference is unlabelled: all its matched points are in ignored classes ({ignored}).",
            ignored=", ".join(map(str, labels.ignore)),
        )
    if (
        set(np.flatnonzero(comparison.forward_confusion.sum(axis=1))) <= set(scheme.unclassified)
        and labels.get_merged_code(0) in labels.ignore
    ):
        raise SemsegError("The reference is unlabelled: none of its matched points has a class.")
    metrics = {
        **scores.compute_ground_errors(scheme.ground),
        "terrain_rmse": (comparison.squared_error_sum / comparison.cell_count) ** 0.5
        if comparison.cell_count
        else None,
        "points": int(scores.confusion.sum()),
        "ignored": int(forward.sum() - scores.confusion.sum()),
        "carried": int(comparison.forward_confusion.sum() - forward.sum()),
        "unmatched_predicted": int(comparison.predicted_points - comparison.forward_confusion.sum()),
        "unmatched_reference": int(comparison.reference_points - comparison.backward_confusion.sum()),
    }
    if metrics["carried"]:
        progress.warn(
            "{count:,} points are not scored: their classes ({codes}) were carried through, not predicted.",
            count=metrics["carried"],
            codes=", ".join(map(str, sorted(carried_counts))),
        )
    if metrics["unmatched_predicted"] or metrics["unmatched_reference"]:
        progress.warn(
            "Unmatched points: {predicted:,} in the prediction and {reference:,} in the reference.",
            predicted=metrics["unmatched_predicted"],
            reference=metrics["unmatched_reference"],
        )
    reverse_scores = None if np.array_equal(forward, backward) else _compute_scores(backward, labels, scheme)
    return Assessment(name, scores, reverse_scores, metrics, histories[0]["steps"], comparison.views)


def _remove_carried_points(confusion: np.ndarray, carried_counts: Counter[int], class_counts: np.ndarray) -> np.ndarray:
    """Subtract `carried_counts` from the diagonal of (256, 256) int64 `confusion`; clear wholly carried classes."""
    confusion = confusion.copy()
    for code in carried_counts.keys() & range(256):
        if carried_counts[code] >= class_counts[code]:
            confusion[:, code] = 0
        else:
            confusion[code, code] = max(confusion[code, code] - carried_counts[code], 0)
    return confusion


def _compute_scores(confusion: np.ndarray, labels: LabelMapping, scheme: ClassScheme) -> ClassificationScores:
    merged = np.zeros_like(confusion)
    for reference, predicted in zip(*np.nonzero(confusion), strict=True):
        if len(labels.get_candidate_codes(reference)) == 1:
            merged[labels.get_candidate_codes(reference)[0], labels.get_merged_code(predicted)] += confusion[
                reference, predicted
            ]
    codes = np.flatnonzero(merged.sum(axis=0) + merged.sum(axis=1))
    return ClassificationScores(
        tuple(map(scheme.get_class, codes.tolist())), merged[np.ix_(codes, codes)], labels.ignore
    )
