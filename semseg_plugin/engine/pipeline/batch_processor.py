"""One stage on one batch: read its tiles, run the processors, and pass the result to the sinks."""

from __future__ import annotations

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from ...core.messages import Message
from ...core.progress import Progress
from ..geometry.bounds import buffer_bounds
from ..io.array_store import ArrayStore, create_unique_name, get_memory_budget, load_array
from .batches import TileBatch
from .block_processor import BlockRequirements
from .class_rules import PointState
from .output_sink import SinkBlock, TileUpdate
from .processor_chain import run_processors, transform_vector_features
from .stages import Stage
from .terrain_stage import BatchScan, BatchScanner
from .tile_loader import LoadedTile


@dataclass
class BatchResult:
    """The partial results of each sink by its index in the job, and the batch's input to the next stage, if any."""

    failures: list[Message]
    partials: dict[int, list[Any]] = field(default_factory=dict)
    scan: BatchScan | None = None


@dataclass(frozen=True)
class BatchProcessor:
    """Runs `stage` on a batch. It is pickled for Dask workers.

    Attributes:
        scanner: Prepares the next stage, if there is one.
        finished_paths: Tiles that an earlier run has written. They only contribute to margins.
        writes_tiles: Whether a sink writes each tile during this stage.
        retains_tiles: Whether a sink uses its `TileUpdate`s after this stage.
        memory_budget: Bytes of results per batch that may stay in memory.
        block_concurrency: Number of blocks in progress at once.
    """

    stage: Stage
    scanner: BatchScanner | None
    finished_paths: frozenset[Path]
    writes_tiles: bool
    retains_tiles: bool
    memory_budget: int
    block_concurrency: int

    def __call__(self, batch: TileBatch, other_bounds: np.ndarray, progress: Progress) -> BatchResult:
        stage, directory = self.stage, batch.read_options.temporary_directory
        costs = [
            0.5 * (batch.loaded_tiles is None),
            sum(processor.relative_cost for processor in stage.processors),
            *(sink.relative_cost for sink in stage.sinks.values()),
            0.1 * bool(self.scanner),
        ]
        ends = np.cumsum([0, *costs]) / (sum(costs) or 1)
        read_progress, chain_progress, *sink_progress, scan_progress = map(progress.create_subrange, ends, ends[1:])
        result_store = column_store = ArrayStore(directory / "results", self.memory_budget)
        if not (self.retains_tiles or self.scanner):
            column_store = ArrayStore(directory / create_unique_name(), get_memory_budget())
        with batch.load_tiles(read_progress, keep_raw=self.writes_tiles) as loaded_tiles:
            result = BatchResult(list(batch.failures))
            pending = [loaded for loaded in loaded_tiles if loaded.tile.file.path not in self.finished_paths]
            finished = [loaded for loaded in loaded_tiles if loaded.tile.file.path in self.finished_paths]
            if stage.processors:
                run_processors(
                    stage.processors, batch, pending, finished, column_store, self.block_concurrency, chain_progress
                )
                if stage.sink_requirements or self.scanner:
                    batch.assign_classes(pending)
            for (index, sink), collect_progress in zip(stage.sinks.items(), sink_progress, strict=True):
                partials, block_fraction = [], 0.0
                if requirements := sink.get_requirements():
                    block_fraction = 1.0
                    for block, block_progress in _iterate_sink_blocks(batch, pending, requirements, collect_progress):
                        partials.append(sink.collect_block(block, result_store, block_progress))
                for loaded, tile_progress in collect_progress.create_subrange(block_fraction, 1).iterate_items(
                    pending, [loaded.tile.file.point_count for loaded in pending]
                ):
                    partials.append(sink.collect_tile(TileUpdate(loaded, batch.columns), result_store, tile_progress))
                result.partials[index] = [partial for partial in partials if partial is not None]
            if self.scanner:
                result.scan = self.scanner.scan_tiles(batch, loaded_tiles, other_bounds, scan_progress)
            if self.retains_tiles and batch.loaded_tiles is None:
                disk_store = ArrayStore(result_store.directory, 0)
                for loaded in pending:
                    loaded.chunks = []
                    loaded.point_flags = [disk_store.add_array(load_array(flags)) for flags in loaded.point_flags]
        if column_store is not result_store:
            batch.columns = {}
            shutil.rmtree(column_store.directory, ignore_errors=True)
        return result


def _iterate_sink_blocks(
    batch: TileBatch, loaded_tiles: Sequence[LoadedTile], requirements: BlockRequirements, progress: Progress
) -> Iterator[tuple[SinkBlock, Progress]]:
    rules, margin = batch.read_options.rules, requirements.margin
    ground_filter, _ = batch.get_terrain(requirements.ground_filter)
    features = transform_vector_features(requirements, batch)
    for core, gathered, block_progress in batch.gather_blocks(
        loaded_tiles, [requirements], [margin], progress, focus=rules.extent
    ):
        points, states, core_count = gathered.points, gathered.states, len(gathered.indices)
        is_omitted = states == PointState.CROPPED.value
        for code in () if requirements.includes_noise else rules.scheme.noise:
            is_omitted |= points.classification == code
        if is_omitted.any():
            points, states = points[~is_omitted], states[~is_omitted]
            core_count -= int(np.count_nonzero(is_omitted[:core_count]))
        del gathered
        if core_count:
            block = batch.create_block(points, core_count, buffer_bounds(core, margin), ground_filter)
            fields = vars(replace(block, vector_features=features))
            yield (
                SinkBlock(**fields, bounds=core, states=states, rules=rules, ground_filter=ground_filter),
                block_progress,
            )
