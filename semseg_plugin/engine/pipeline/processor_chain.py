"""Running a list of processors on the blocks of a batch, under the class rules."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ...core.progress import Progress
from ..geometry.attributes import CLASSIFICATION, ELEVATION
from ..geometry.bounds import Bounds, buffer_bounds
from ..geometry.parallel import kernel, run_in_slices, take_rows
from ..geometry.polygons import VectorFeature
from ..io.array_store import ArrayStore, load_array
from .batches import TileBatch
from .block_index import BlockExtent
from .block_processor import BlockProcessor, BlockRequirements
from .class_rules import PointState
from .concurrency import run_concurrently
from .gathering import GatheredPoints
from .output_sink import KEEP_MASK
from .stages import compute_chain_margins
from .tile_loader import CLASS, STATE, LoadedTile


def transform_vector_features(requirements: BlockRequirements, batch: TileBatch) -> tuple[VectorFeature, ...]:
    collection = requirements.feature_collection
    return collection.transform_to_frame(batch.tiles[0].frame) if collection and batch.tiles else ()


def run_processors(
    processors: Sequence[BlockProcessor],
    batch: TileBatch,
    loaded_tiles: Sequence[LoadedTile],
    context_tiles: Sequence[LoadedTile],
    store: ArrayStore,
    concurrency: int,
    progress: Progress,
) -> None:
    """Add the results of `processors` on `loaded_tiles` to `batch.columns`, which are allocated in `store`.

    `concurrency` blocks are in progress at once.
    """
    rules, margins = batch.read_options.rules, compute_chain_margins(processors)
    features = [transform_vector_features(processor.requirements, batch) for processor in processors]
    chain = _ProcessorChain(processors, features, batch, CLASSIFICATION in batch.columns)
    _allocate_columns(processors, batch, store)
    has_attributes = any(processor.attributes or processor.modifies_z for processor in processors)
    requirements, all_margins = (
        [item.requirements for item in processors],
        [value for pair in margins for value in pair],
    )
    focus = rules.extent if has_attributes else rules.editable_bounds
    index = batch.plan_blocks(loaded_tiles, requirements, all_margins, context_tiles, focus)

    def process_block(block: BlockExtent, block_progress: Progress) -> None:
        chain.process_block(block.bounds, index.gather_block(block, all_margins), block_progress)

    tasks = [partial(process_block, block) for block in index.blocks]
    run_concurrently(tasks, [block.point_count for block in index.blocks], concurrency, progress)
    for loaded in loaded_tiles:
        _apply_class_rules(loaded, batch)


@dataclass(frozen=True)
class _ProcessorChain:
    processors: Sequence[BlockProcessor]
    vector_features: Sequence[tuple[VectorFeature, ...]]
    batch: TileBatch
    follows_classification: bool

    def process_block(self, core: Bounds, gathered: GatheredPoints, progress: Progress) -> None:
        scheme, margins = self.batch.read_options.rules.scheme, compute_chain_margins(self.processors)
        classes, is_excluded = gathered.points.classification, gathered.is_excluded
        is_noise_code = np.isin(np.arange(256), scheme.noise)
        if self.follows_classification:
            is_excluded |= take_rows(is_noise_code, classes)
        costs = [processor.relative_cost for processor in self.processors]
        for position, step_progress in progress.iterate_items(range(len(self.processors)), costs):
            processor, (output_margin, input_margin) = self.processors[position], margins[position]
            output_count, input_count = gathered.counts[output_margin], gathered.counts[input_margin]
            points, indices = gathered.points[:input_count], gathered.indices
            selection: slice | np.ndarray = slice(output_count)
            if not processor.requirements.includes_noise and is_excluded[:input_count].any():
                selection = ~is_excluded[:output_count]
                points, indices = points[~is_excluded[:input_count]], indices[selection[: len(indices)]]
                output_count = int(np.count_nonzero(selection))
            if not output_count:
                continue
            bounds = buffer_bounds(core, input_margin)
            block = self.batch.create_block(points, output_count, bounds, processor.requirements.ground_filter)
            block = replace(block, vector_features=self.vector_features[position])
            values = dict(processor.process_block(block, step_progress))
            if CLASSIFICATION in values and block.has_existing_ground is not None:
                # The producer's ground classification has excluded these points.
                is_rejected = block.has_existing_ground & np.isin(values[CLASSIFICATION], scheme.ground)
                values[CLASSIFICATION] = np.where(
                    is_rejected, np.uint8(scheme.unclassified[-1]), values[CLASSIFICATION]
                )
            for name in values.keys() & self.batch.columns.keys():
                column = load_array(self.batch.columns[name], writable=True)
                run_in_slices(_scatter, len(indices), np.ascontiguousarray(values[name], column.dtype), indices, column)
            if processor.classes and position + 1 < len(self.processors):
                new_classes = classes[: gathered.counts[output_margin]].copy()
                new_classes[selection] = values[CLASSIFICATION]
                _update_classes(new_classes, gathered.states, is_noise_code, classes, is_excluded)


def _allocate_columns(processors: Sequence[BlockProcessor], batch: TileBatch, store: ArrayStore) -> None:
    dtypes: dict[str, type] = {KEEP_MASK: np.bool_} if batch.read_options.rules.extent else {}
    for processor in processors:
        names = [attribute.name for attribute in processor.attributes] + [ELEVATION] * processor.modifies_z
        dtypes |= dict.fromkeys(names, np.float32) | ({CLASSIFICATION: np.uint8} if processor.classes else {})
    for name, dtype in dtypes.items():
        if name not in batch.columns:
            batch.columns[name] = store.allocate_zeros(batch.point_count, dtype)
            if dtype is np.float32:
                load_array(batch.columns[name], writable=True)[:] = np.nan  # the value of points that are in no block


def _apply_class_rules(loaded: LoadedTile, batch: TileBatch) -> None:
    """Restore the input's class of every point that is not editable, and mask the points outside the extent."""
    start = loaded.first_index
    for point_flags in map(load_array, loaded.point_flags):
        span, start = slice(start, start + len(point_flags)), start + len(point_flags)
        if CLASSIFICATION in batch.columns:
            _restore_protected_classes(point_flags, load_array(batch.columns[CLASSIFICATION], writable=True)[span])
        if KEEP_MASK in batch.columns:
            load_array(batch.columns[KEEP_MASK], writable=True)[span] = point_flags[:, STATE] != PointState.CROPPED


@kernel
def _scatter(start: int, stop: int, values: np.ndarray, indices: np.ndarray, column: np.ndarray) -> None:
    for i in range(start, stop):
        column[indices[i]] = values[i]


@kernel
def _update_classes(
    new_classes: np.ndarray, states: np.ndarray, is_noise_code: np.ndarray, classes: np.ndarray, is_excluded: np.ndarray
) -> None:
    for i in range(len(new_classes)):
        if states[i] == PointState.EDITABLE.value:
            classes[i] = new_classes[i]
            is_excluded[i] |= is_noise_code[new_classes[i]]


@kernel
def _restore_protected_classes(point_flags: np.ndarray, classes: np.ndarray) -> None:
    for i in range(len(point_flags)):
        if point_flags[i, STATE] != PointState.EDITABLE.value:
            classes[i] = point_flags[i, CLASS]
