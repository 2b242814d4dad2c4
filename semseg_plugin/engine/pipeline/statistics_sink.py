"""The sink that every job has: point counts by class, and the log of the points that were preserved."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...core.errors import SemsegError
from ...core.progress import Progress
from ..geometry.attributes import CLASSIFICATION
from ..geometry.parallel import kernel
from ..io.array_store import ArrayStore, load_array
from .class_rules import PointState, log_preserved_points, warn_if_mostly_classified
from .output_sink import Job, JobStatistics, OutputSink, TileUpdate
from .tile_loader import CLASS, STATE


@dataclass(frozen=True)
class StatisticsSink(OutputSink[JobStatistics]):
    """Fills `Job.statistics`. `is_prediction` is false if the classes are the user's own labels."""

    is_prediction: bool = True
    relative_cost = 0.0

    def collect_tile(self, update: TileUpdate, store: ArrayStore, progress: Progress) -> JobStatistics:
        loaded, start = update.loaded_tile, 0
        statistics = JobStatistics(state_counts=loaded.state_counts)
        if loaded.tile.file.point_count:
            layout = loaded.statistics.apply_to_layout(loaded.tile.file.layout)
            (east, west), (north, south), _ = layout.header["bounds"]
            statistics.tile_bounds.append(loaded.tile.frame.bounds_to_metres((west, south, east, north)))
        if CLASSIFICATION not in update.columns:
            statistics.class_counts += loaded.state_counts[: PointState.CROPPED].sum(axis=0)
            return statistics
        for point_flags in map(load_array, loaded.point_flags):
            classes = update.get_column(CLASSIFICATION, start, start + len(point_flags))
            statistics.changed_count += _count_classes(point_flags, classes, statistics.class_counts)
            start += len(point_flags)
        return statistics

    def write_output(self, partials: Sequence[JobStatistics], job: Job, progress: Progress) -> Mapping[str, Any]:
        statistics = job.statistics
        for partial in partials:
            statistics.merge(partial)
        totals = statistics.state_counts.sum(axis=1)
        is_complete = len(partials) == len(job.tile_set.tiles)  # a resumed job skips its finished tiles
        if job.rules.extent and is_complete and not totals[: PointState.CROPPED].any():
            raise SemsegError("No point of the cloud lies in the extent.")
        if assigned := {point_class.code for processor in job.processors for point_class in processor.classes}:
            log_preserved_points(statistics.state_counts, job.rules, progress)
            has_warned = self.is_prediction and warn_if_mostly_classified(
                statistics.state_counts, statistics.class_counts, assigned, job.rules, progress
            )
            if not has_warned and totals.any() and not totals[PointState.EDITABLE]:
                progress.warn("No point can be changed. Check `change`, `classes` and `area`.")
        results = {"points": int(statistics.class_counts.sum())}
        return results | {"changed": statistics.changed_count} if job.processors else results


@kernel
def _count_classes(point_flags: np.ndarray, classes: np.ndarray, histogram: np.ndarray) -> int:
    """Add the points within the extent to `histogram`. Return the number of points whose class changed."""
    changed_count = 0
    for i in range(len(point_flags)):
        changed_count += classes[i] != point_flags[i, CLASS]
        histogram[classes[i]] += point_flags[i, STATE] != PointState.CROPPED.value
    return changed_count
