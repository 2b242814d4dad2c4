"""Metrics of a confusion matrix, whose rows are the reference and whose columns are the prediction."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...core.class_schemes import PointClass


def compute_confusion_matrix(
    reference: np.ndarray, predicted: np.ndarray, class_count: int, weights: np.ndarray | None = None
) -> np.ndarray:
    return np.bincount(reference.astype(np.int64) * class_count + predicted, weights, class_count**2).reshape(
        class_count, class_count
    )


def compute_mean_iou(confusion: np.ndarray) -> float:
    """Return the mean IoU over the classes that occur in the reference or the prediction."""
    unions = confusion.sum(axis=0) + confusion.sum(axis=1) - confusion.diagonal()
    return float(_divide_safely(confusion.diagonal(), unions).sum() / max(np.count_nonzero(unions), 1))


def _divide_safely(numerator: Any, denominator: Any) -> np.ndarray:
    return np.divide(numerator, denominator, out=np.zeros(np.shape(denominator)), where=np.asarray(denominator) > 0)


@dataclass(frozen=True)
class ClassificationScores:
    """A (classes, classes) int64 `confusion` matrix and its metrics.

    Predicting a class in `unscored_codes` counts as an error, but such a class has no per-class metrics.
    """

    classes: tuple[PointClass, ...]
    confusion: np.ndarray
    unscored_codes: Collection[int] = ()

    @property
    def per_class(self) -> list[dict[str, Any]]:
        true_positives = self.confusion.diagonal()
        reference = self.confusion.sum(axis=1)
        predicted = self.confusion.sum(axis=0)
        columns = {
            "iou": _divide_safely(true_positives, reference + predicted - true_positives),
            "precision": _divide_safely(true_positives, predicted),
            "recall": _divide_safely(true_positives, reference),
            "f1": _divide_safely(2 * true_positives, reference + predicted),
            "reference_points": reference,
            "predicted_points": predicted,
        }
        return [
            {
                "code": point_class.code,
                "name": point_class.name,
                **{name: values[i].item() for name, values in columns.items()},
            }
            for i, point_class in enumerate(self.classes)
            if reference[i] + predicted[i] and point_class.code not in self.unscored_codes
        ]

    @property
    def overall(self) -> dict[str, float]:
        fractions, per_class = self.confusion / max(self.confusion.sum(), 1), self.per_class
        accuracy = float(self.confusion.trace() / max(self.confusion.sum(), 1))
        chance_agreement = float(fractions.sum(axis=0) @ fractions.sum(axis=1))
        return {
            "overall_accuracy": accuracy,
            "mean_iou": sum(row["iou"] for row in per_class) / max(len(per_class), 1),
            "mean_f1": sum(row["f1"] for row in per_class) / max(len(per_class), 1),
            "kappa": (accuracy - chance_agreement) / (1 - chance_agreement) if chance_agreement < 1 else 1.0,
        }

    def compute_ground_errors(self, ground: Collection[int]) -> dict[str, float]:
        """Sithole and Vosselman (2004): ground rejected (type I), objects accepted (type II), and both."""
        is_ground = np.isin([point_class.code for point_class in self.classes], list(ground))
        if not (self.confusion[is_ground].any() or self.confusion[:, is_ground].any()):
            return {}
        false_negatives = self.confusion[is_ground][:, ~is_ground].sum()
        false_positives = self.confusion[~is_ground][:, is_ground].sum()
        return {
            "type_1_error": float(_divide_safely(false_negatives, self.confusion[is_ground].sum())),
            "type_2_error": float(_divide_safely(false_positives, self.confusion[~is_ground].sum())),
            "total_error": float(_divide_safely(false_negatives + false_positives, self.confusion.sum())),
        }

    def to_json(self) -> dict[str, Any]:
        return {
            **self.overall,
            "codes": [point_class.code for point_class in self.classes],
            "names": [point_class.name for point_class in self.classes],
            "confusion": self.confusion.tolist(),
            "per_class": self.per_class,
        }
