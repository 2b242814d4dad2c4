"""The pipeline: from a `TileSet`, through a list of processors, to a list of sinks."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ...core.errors import SemsegError
from ...core.messages import Message
from ...core.progress import Progress
from ..io.array_store import get_memory_budget
from ..terrain.existing_ground import ExistingGroundFilter
from .batch_processor import BatchProcessor
from .batches import ReadOptions, TileBatch
from .block_processor import BlockProcessor, BlockRequirements
from .class_rules import ClassRules
from .concurrency import get_concurrency
from .executors import Executor
from .output_sink import Job, JobStatistics, OutputSink
from .point_cloud_sink import PointCloudSink
from .stages import Stage, plan_stages
from .statistics_sink import StatisticsSink
from .terrain_stage import BatchScanner, prepare_batches
from .tile_set import TileSet


@dataclass(frozen=True)
class JobResult:
    """`values` has the entries that the sinks returned."""

    statistics: JobStatistics
    values: dict[str, Any]


def run_pipeline(
    tile_set: TileSet,
    processors: Sequence[BlockProcessor],
    sinks: Sequence[OutputSink[Any]],
    progress: Progress,
    rules: ClassRules | None = None,
    executor: Executor | None = None,
) -> JobResult:
    """Run `processors` in order on every block of `tile_set`, and write the result to `sinks` in order.

    Without `rules`, no class is editable. Without `executor`, the job runs in this process.
    """
    job = Job(tile_set, processors, replace(rules or ClassRules(), extent=tile_set.extent))
    cloud_sink = next((sink for sink in sinks if isinstance(sink, PointCloudSink)), None)
    sinks = [StatisticsSink(cloud_sink is None or cloud_sink.step.is_prediction), *sinks]
    for sink in sinks:
        sink.prepare_output(job, progress)
    for collection in filter(None, (processor.requirements.feature_collection for processor in processors)):
        collection.transform_to_frame(tile_set.frame, progress)  # warns or raises once, before the points are read
    stages, write_costs = plan_stages(processors, sinks), [sink.relative_write_cost for sink in sinks]
    # Any other sink or stage needs the result of every tile.
    can_resume = cloud_sink is not None and len(sinks) == 2 and len(stages) == 1
    finished_paths = cloud_sink.find_finished_tiles(progress) if cloud_sink and can_resume else frozenset()

    costs = [1.2 if stages[0].ground_filters else 0.6, sum(stage.relative_cost for stage in stages), sum(write_costs)]
    read_end, stages_end, _ = np.cumsum(costs) / sum(costs)
    runner = _StageRunner(job, stages, cloud_sink, finished_paths, executor or Executor(get_concurrency(processors)))
    batches = runner.read_batches(progress.create_subrange(0, read_end))
    partials, failures = runner.run_stages(batches, progress.create_subrange(read_end, stages_end))
    if cloud_sink and (failures := tile_set.failures + failures):
        cloud_sink.raise_tile_failures(failures, can_resume, progress)

    progress.start_stage("Writing")
    values: dict[str, Any] = {}
    for index, write_progress in progress.create_subrange(stages_end, 1).iterate_items(range(len(sinks)), write_costs):
        values |= sinks[index].write_output(partials.get(index, []), job, write_progress)
    return JobResult(job.statistics, values)


@dataclass(frozen=True)
class _StageRunner:
    job: Job
    stages: Sequence[Stage]
    cloud_sink: PointCloudSink | None
    finished_paths: frozenset[Path]
    executor: Executor

    def read_batches(self, progress: Progress) -> list[TileBatch]:
        tiles = self.job.tile_set.tiles
        if len(self.finished_paths) == len(tiles):
            return []
        scanner, needs_bounds = self._create_scanner(self.stages[0]), any(stage.margin for stage in self.stages)
        return prepare_batches(tiles, self._create_read_options(), scanner, self.executor, progress, needs_bounds)

    def run_stages(self, batches: list[TileBatch], progress: Progress) -> tuple[dict[int, list[Any]], list[Message]]:
        """Return the partial results of each sink by its index, and the causes of the tiles that failed."""
        partials: dict[int, list[Any]] = {}
        failures: list[Message] = []
        costs = [stage.relative_cost for stage in self.stages]
        for position, stage_progress in progress.iterate_items(range(len(self.stages)), costs):
            stage, is_last = self.stages[position], position + 1 == len(self.stages)
            _check_terrains(stage, batches)
            progress.start_stage("Labelling points" if stage.processors else "Computing outputs")
            scanner = None if is_last else self._create_scanner(self.stages[position + 1])
            cloud_sink = self.cloud_sink if any(sink is self.cloud_sink for sink in stage.sinks.values()) else None
            memory_budget = 0 if self.executor.is_remote else get_memory_budget() // max(len(batches), 1)
            batches = [batch for batch in batches if batch.failures or self._has_pending_tiles(batch)]
            process_batch = BatchProcessor(
                stage,
                scanner,
                self.finished_paths,
                writes_tiles=cloud_sink is not None and cloud_sink.is_tiled,
                retains_tiles=cloud_sink is not None and not cloud_sink.is_tiled,
                memory_budget=memory_budget,
                block_concurrency=self.executor.get_inner_concurrency(len(batches), stage.processors),
            )
            all_bounds = np.array([batch.bounds for batch in batches])
            tasks = [partial(process_batch, batch, np.delete(all_bounds, i, axis=0)) for i, batch in enumerate(batches)]
            tasks_end = 1 if is_last else 0.95
            results = self.executor.run_tasks(
                tasks, [batch.point_count for batch in batches], stage_progress.create_subrange(0, tasks_end)
            )
            for index in stage.sinks:
                partials[index] = [entry for result in results for entry in result.partials[index]]
            failures = [failure for result in results for failure in result.failures]
            if scanner:
                scans = [result.scan for result in results if result.scan]
                batches = scanner.link_batches(scans, self.executor, stage_progress.create_subrange(tasks_end, 1))
        return partials, failures

    def _has_pending_tiles(self, batch: TileBatch) -> bool:
        return any(tile.file.path not in self.finished_paths for tile in batch.tiles)

    def _create_scanner(self, stage: Stage) -> BatchScanner:
        directory = self.job.tile_set.temporary_directory
        return BatchScanner.create(stage.ground_filters, stage.margin, directory, self.executor)

    def _create_read_options(self) -> ReadOptions:
        job, cloud_sink = self.job, self.cloud_sink
        requirements = [processor.requirements for processor in job.processors]
        sink_requirements = [entry for stage in self.stages for entry in stage.sink_requirements]
        return ReadOptions(
            BlockRequirements(
                attributes=_collect_attributes(requirements),
                snaps_coordinates=any(entry.snaps_coordinates for entry in requirements or sink_requirements),
            ),
            job.rules,
            job.tile_set.temporary_directory,
            cloud_sink.find_raw_point_paths(job) if cloud_sink else frozenset(),
            skip_invalid=cloud_sink is not None and cloud_sink.is_tiled,
            optional_attributes=_collect_attributes(sink_requirements)
            + tuple(name for entry in requirements for name in entry.optional_attributes),
        )


def _collect_attributes(requirements: Sequence[BlockRequirements]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for entry in requirements for name in entry.attributes))


def _check_terrains(stage: Stage, batches: Sequence[TileBatch]) -> None:
    """Raise `SemsegError` if there are points, but no terrain for a ground filter that `stage` depends on."""
    requirements = [processor.requirements for processor in stage.processors]
    requirements += filter(
        None, (sink.get_requirements() for sink in stage.sinks.values() if not sink.is_terrain_optional)
    )
    for ground_filter in [entry.ground_filter for entry in requirements if entry.ground_filter]:
        if not any(batch.point_count for batch in batches):
            return
        if any(batch.get_terrain(ground_filter)[1].windows for batch in batches):
            continue
        if isinstance(ground_filter, ExistingGroundFilter):
            raise SemsegError(
                "The cloud has no ground points (class {codes}) to measure from. Classify ground first.",
                codes=", ".join(map(str, ground_filter.codes)),
            )
        raise SemsegError("The cloud has too few points to find ground: all are noise, withheld or early returns.")
