"""Which points the scores of a training run were measured on. QGIS imports this module."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from .messages import Message


def describe_score_scope(validation: Mapping[str, Any]) -> Message:
    """Return the scope of the scores in `validation`, the dictionary of a `ModelCard`."""
    if "confusion" not in validation:
        return Message("The model has no scores: training ended before its first validation.")
    if "squares_m" in validation:
        points = Message("in held-out squares of {size:g} m of the training point clouds", size=validation["squares_m"])
    else:
        points = Message("of the validation point cloud")
    if not validation.get("total_points"):  # format 1 has no counts
        return Message(
            "Scored on labelled points {points}. The scores do not hold for the whole tile or for other sites.",
            points=points,
        )
    total_count = validation["total_points"]
    return Message(
        "Scored on {scored:,} labelled points {points}: {fraction:.2%} of all {total:,} points, of which "
        "{labelled:.2%} are labelled. The scores do not hold for the whole tile or for other sites. "
        "To measure those, run Evaluate against an independent reference.",
        scored=validation["scored_points"],
        points=points,
        fraction=validation["scored_points"] / total_count,
        total=total_count,
        labelled=validation["labelled_points"] / total_count,
    )
