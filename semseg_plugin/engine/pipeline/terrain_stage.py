"""What precedes a stage: scan every batch, solve the terrain across all of them, and exchange their borders."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import batched
from pathlib import Path

import numpy as np

from ...core.class_schemes import ClassScheme
from ...core.output_files import create_temporary_directory
from ...core.progress import Progress
from ...core.source import PointCloudSource
from ..geometry.attributes import CLASSIFICATION
from ..geometry.block import Block
from ..geometry.bounds import Bounds, buffer_bounds, intersects_bounds
from ..geometry.parallel import get_thread_count, map_in_threads
from ..io.array_store import ArrayStore, get_memory_budget
from ..terrain.existing_ground import ExistingGroundFilter
from ..terrain.ground_filter import GroundFilter
from .batches import ReadOptions, TileBatch, collect_chunks
from .bins import BIN_SIZE, COUNT, PointChunk, compute_table_bounds, create_point_chunk
from .block_index import BlockExtent, BlockIndex, merge_bin_tables, plan_batches
from .block_processor import BlockRequirements
from .class_rules import ClassRules
from .executors import Executor
from .tile_loader import LoadedTile, check_attributes
from .tile_set import Tile, open_tile_set
from .tiled_terrain import TiledTerrainModel, plan_terrain_windows, solve_terrain_window

MAX_BATCH_POINTS = 24_000_000
_THINNING_BLOCK_POINTS, _THINNING_BLOCK_CELLS = 300_000, 512
_THINNING_BLOCK_COUNT = 32  # a larger batch has larger blocks, since gathering a block visits every chunk


@dataclass
class BatchScan:
    """A batch's occupied bins, its terrain candidates for each ground filter, and its points near other batches."""

    batch: TileBatch
    outline: list[PointChunk] = field(default_factory=list)
    candidates: list[list[PointChunk]] = field(default_factory=list)
    border_chunks: list[PointChunk] = field(default_factory=list)

    @property
    def bounds(self) -> Bounds:
        return compute_table_bounds(self.outline[0].table) if self.outline else (np.nan,) * 4


@dataclass(frozen=True)
class BatchScanner:
    """Prepares the batches for a stage that needs the terrains of `ground_filters` and `margin` metres of margin."""

    ground_filters: Sequence[GroundFilter]
    margin: float
    store: ArrayStore

    @classmethod
    def create(
        cls, ground_filters: Sequence[GroundFilter], margin: float, directory: Path, executor: Executor
    ) -> BatchScanner:
        budget = 0 if executor.is_remote else get_memory_budget() // 2
        return cls(ground_filters, margin, ArrayStore(directory / "survey", budget))

    def scan_batch(
        self, batch: TileBatch, other_bounds: np.ndarray, keep_loaded: bool, progress: Progress
    ) -> BatchScan:
        with batch.load_tiles(progress.create_subrange(0, 0.85), keep_loaded, keep_loaded) as loaded_tiles:
            return self.scan_tiles(batch, loaded_tiles, other_bounds, progress.create_subrange(0.85, 1))

    def scan_tiles(
        self, batch: TileBatch, loaded_tiles: Sequence[LoadedTile], other_bounds: np.ndarray, progress: Progress
    ) -> BatchScan:
        """`other_bounds` is (n, 4): the bounds of the other batches."""
        scan, chunks = BatchScan(batch, candidates=[[] for _ in self.ground_filters]), collect_chunks(loaded_tiles)
        if not chunks:
            return scan
        scan.outline.append(PointChunk(merge_bin_tables(chunks, True), np.empty(0)))
        if self.ground_filters:
            scan.candidates = self._select_candidates(batch, chunks, progress)
        is_adjacent = intersects_bounds(other_bounds, buffer_bounds(scan.bounds, self.margin))
        requested = [buffer_bounds(bounds, self.margin) for bounds in other_bounds[is_adjacent]]
        for chunk in chunks if requested and self.margin else ():
            is_border = np.any([intersects_bounds(chunk.bin_bounds, bounds) for bounds in requested], axis=0)
            scan.border_chunks.append(chunk.select_bins(is_border, self.store))
        return scan

    def _select_candidates(
        self, batch: TileBatch, chunks: Sequence[PointChunk], progress: Progress
    ) -> list[list[PointChunk]]:
        """Thin `chunks` for each ground filter, in many small blocks at once."""
        noise_codes = batch.read_options.rules.scheme.noise if CLASSIFICATION in batch.columns else ()
        # Bins are split only where memory requires it, since a cell's low quantile needs all of its points.
        max_points, bin_counts = BlockRequirements().max_block_points, merge_bin_tables(chunks, False)[:, COUNT]
        min_points = max(bin_counts.max(initial=0), bin_counts.sum() // _THINNING_BLOCK_COUNT, _THINNING_BLOCK_POINTS)
        block_points = int(min(min_points, max_points))
        max_width = _THINNING_BLOCK_CELLS * min(ground_filter.cell for ground_filter in self.ground_filters)
        index = BlockIndex.from_chunks(chunks, block_points, max_width)

        def thin_block(block: BlockExtent) -> list[PointChunk | None]:
            points, results = index.gather_block(block).points, []
            without_noise = points[~np.isin(points.classification, noise_codes)] if noise_codes else points
            for ground_filter in self.ground_filters:
                eligible = points if isinstance(ground_filter, ExistingGroundFilter) else without_noise
                selected = eligible[ground_filter.select_candidates(eligible)] if len(eligible) else eligible
                results.append(create_point_chunk(selected) if len(selected) else None)
            return results

        candidates: list[list[PointChunk]] = [[] for _ in self.ground_filters]
        group_size = min(max_points // block_points, 4 * get_thread_count())
        for blocks, _ in progress.iterate_items(list(batched(index.blocks, group_size))):
            for results in map_in_threads(thin_block, blocks):
                for filter_chunks, chunk in zip(candidates, results, strict=True):
                    if chunk:
                        filter_chunks.append(replace(chunk, records=self.store.add_array(np.asarray(chunk.records))))
        return candidates

    def link_batches(self, scans: Sequence[BatchScan], executor: Executor, progress: Progress) -> list[TileBatch]:
        """Give each batch its neighbours' borders and its part of each terrain. They can then run in any order."""
        all_bounds = np.array([scan.bounds for scan in scans])
        for filter_index, filter_progress in progress.iterate_items(range(len(self.ground_filters))):
            terrain = self._solve_terrain(filter_index, scans, all_bounds, executor, filter_progress)
            for scan in scans:
                windows = terrain.select_windows(buffer_bounds(scan.bounds, self.margin + BIN_SIZE))
                scan.batch.terrains.append((self.ground_filters[filter_index], windows))
        for scan in scans:
            adjacent = np.flatnonzero(intersects_bounds(all_bounds, buffer_bounds(scan.bounds, self.margin))).tolist()
            scan.batch.neighbour_chunks = [
                chunk for i in adjacent if scans[i] is not scan for chunk in scans[i].border_chunks
            ]
            scan.batch.bounds = scan.bounds
        return [scan.batch for scan in scans]

    def _solve_terrain(
        self,
        filter_index: int,
        scans: Sequence[BatchScan],
        all_bounds: np.ndarray,
        executor: Executor,
        progress: Progress,
    ) -> TiledTerrainModel:
        progress.start_stage("Finding the terrain")
        ground_filter, tasks, areas = self.ground_filters[filter_index], [], []
        outlines = [chunk for scan in scans for chunk in scan.outline]
        for core in plan_terrain_windows(outlines, ground_filter):
            is_in_range = intersects_bounds(all_bounds, buffer_bounds(core, ground_filter.influence_radius))
            chunks = [
                chunk for i in np.flatnonzero(is_in_range).tolist() for chunk in scans[i].candidates[filter_index]
            ]
            tasks.append(partial(solve_terrain_window, ground_filter, chunks, core, self.store))
            areas.append((core[2] - core[0]) * (core[3] - core[1]))
        windows = executor.run_tasks(tasks, areas, progress)
        return TiledTerrainModel(ground_filter.cell, tuple(window for window in windows if window))


def prepare_batches(
    tiles: Sequence[Tile],
    read_options: ReadOptions,
    scanner: BatchScanner,
    executor: Executor,
    progress: Progress,
    needs_bounds: bool = False,
) -> list[TileBatch]:
    """Group `tiles` into batches, and prepare them for the first stage. With `needs_bounds`, all are scanned."""
    for tile in tiles:
        check_attributes(tile, read_options.requirements)
    boxes, counts = np.array([tile.bounds for tile in tiles]), np.array([tile.file.point_count for tile in tiles])
    groups = plan_batches(boxes, counts, 0 if executor.is_remote else MAX_BATCH_POINTS)
    batches = [TileBatch(read_options, [tiles[index] for index in group]) for group in groups]
    keep_loaded = len(batches) == 1 and not executor.is_remote
    if not (keep_loaded or needs_bounds or scanner.ground_filters or scanner.margin):
        return batches

    def scan_batches(indices: Sequence[int], all_bounds: np.ndarray, scan_progress: Progress) -> list[BatchScan]:
        tasks = [
            partial(scanner.scan_batch, batches[i], np.delete(all_bounds, i, axis=0), keep_loaded) for i in indices
        ]
        return executor.run_tasks(tasks, [batches[i].point_count for i in indices], scan_progress)

    progress.start_stage("Reading points")
    header_bounds = np.array([(*boxes[group, :2].min(axis=0), *boxes[group, 2:].max(axis=0)) for group in groups])
    header_bounds += (-BIN_SIZE, -BIN_SIZE, BIN_SIZE, BIN_SIZE)
    scan_end = 0.7 if scanner.ground_filters else 1
    scans = scan_batches(range(len(batches)), header_bounds, progress.create_subrange(0, scan_end))
    if len(batches) > 1 and scanner.margin:
        # Where a header's bounds are wrong, the actual neighbours have kept no border for that batch.
        actual = np.array([scan.bounds for scan in scans])
        is_correct = ((actual[:, :2] >= header_bounds[:, :2]) & (actual[:, 2:] <= header_bounds[:, 2:])).all(axis=1)
        indices = [
            index
            for index, bounds in enumerate(actual)
            if intersects_bounds(actual[~is_correct], buffer_bounds(bounds, scanner.margin)).any()
        ]
        for index, scan in zip(
            indices, scan_batches(indices, actual, progress.create_subrange(scan_end, scan_end)), strict=True
        ):
            scans[index] = scan
    return scanner.link_batches(scans, executor, progress.create_subrange(scan_end, 1))


def read_blocks(
    source: PointCloudSource, requirements: BlockRequirements, scheme: ClassScheme, progress: Progress
) -> Iterator[tuple[Block, Progress]]:
    """Yield every block of `source` with its progress, for callers that consume blocks in this process."""
    ground_filter, margin, executor = requirements.ground_filter, requirements.margin, Executor()
    with create_temporary_directory(Path(tempfile.gettempdir()), progress) as directory:
        tiles = open_tile_set([source], directory, progress).tiles
        read_options = ReadOptions(requirements, ClassRules(scheme=scheme), directory)
        scanner = BatchScanner.create([ground_filter] if ground_filter else [], margin, directory, executor)
        batches = prepare_batches(tiles, read_options, scanner, executor, progress.create_subrange(0, 0.4))
        for batch, batch_progress in progress.create_subrange(0.4, 1).iterate_items(
            batches, [batch.point_count for batch in batches]
        ):
            with batch.load_tiles(batch_progress.create_subrange(0, 0.2)) as loaded_tiles:
                for core, gathered, block_progress in batch.gather_blocks(
                    loaded_tiles, [requirements], [margin], batch_progress.create_subrange(0.2, 1)
                ):
                    points, core_count = gathered.points, len(gathered.indices)
                    yield (
                        batch.create_block(points, core_count, buffer_bounds(core, margin), ground_filter),
                        block_progress,
                    )
