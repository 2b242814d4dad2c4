"""The descriptors of a survey in square windows, computed on demand and cached."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ....core.class_schemes import ClassScheme
from ....core.progress import Progress
from ...features.descriptors import DESCRIPTOR_MARGIN, VoxelLevel
from ...geometry.bounds import Bounds, buffer_bounds, intersects_bounds
from ...geometry.voxels import estimate_point_spacing
from ...networks.point_table import build_point_table
from ...networks.predictor import Predictor
from ...pipeline.batches import ReadOptions, collect_chunks
from ...pipeline.bins import BIN_SIZE, COLUMN, COUNT, ROW
from ...pipeline.block_index import merge_bin_tables
from ...pipeline.class_rules import ClassRules
from ...pipeline.executors import Executor
from ...pipeline.gathering import gather_block
from ...pipeline.terrain_stage import BatchScanner, prepare_batches
from ...pipeline.tile_set import TileSet
from ...processors.added_classes import describe_block
from ...processors.network import get_network_requirements

WindowKey = tuple[int, int]
"""The column and row of a window, counted from the map's origin."""
_WINDOW_BINS = {0.25: 3, 0.5: 6, 1.0: 12}  # by voxel size
_MAX_WINDOW_WIDTH = 208.0  # metres, with one margin
_MAX_CACHED_VOXELS = 3_000_000  # about 0.8 GB


@dataclass(frozen=True)
class Window:
    """One level of a window and its margin.

    Attributes:
        xy: (n, 2) float64 map positions in metres.
        is_core: (n,) bool, false in the margin.
        base_classes: (n,) uint8 index of the network's most probable class.
        other_xy: (m, 2) positions of the core's voxels of the other level.
    """

    level: VoxelLevel
    xy: np.ndarray
    is_core: np.ndarray
    base_classes: np.ndarray
    other_xy: np.ndarray


class WindowSet:
    """Reads all of `tile_set` and solves its terrain. `point_counts` has the points of each occupied window."""

    def __init__(
        self,
        tile_set: TileSet,
        predictor: Predictor,
        scheme: ClassScheme,
        progress: Progress,
        voxel_size: float | None = None,
    ) -> None:
        self._predictor, directory, executor = predictor, tile_set.temporary_directory, Executor()
        requirements = get_network_requirements(predictor.card, predictor.margin)
        self._ground_filter = requirements.ground_filter
        options = ReadOptions(
            requirements, ClassRules(scheme=scheme), directory, optional_attributes=("intensity", "colour")
        )
        scanner = BatchScanner.create(
            [self._ground_filter] if self._ground_filter else [], _MAX_WINDOW_WIDTH, directory, executor
        )
        self._batches = prepare_batches(tile_set.tiles, options, scanner, executor, progress.create_subrange(0, 0.9))
        self._chunks = []
        for batch, batch_progress in progress.create_subrange(0.9, 1).iterate_items(self._batches):
            with batch.load_tiles(batch_progress, keep_loaded=True) as loaded_tiles:
                self._chunks += collect_chunks(loaded_tiles)
        bins = merge_bin_tables(self._chunks, False) if self._chunks else np.empty((0, COUNT + 1), np.int64)
        self.voxel_size = voxel_size or self._select_voxel_size(bins)
        self.width = _WINDOW_BINS[self.voxel_size] * BIN_SIZE
        self.point_counts: Counter[WindowKey] = Counter()
        keys = bins[:, [COLUMN, ROW]] // _WINDOW_BINS[self.voxel_size]
        for (column, row), count in zip(keys.tolist(), bins[:, COUNT].tolist(), strict=True):
            self.point_counts[column, row] += count
        self._cache: dict[tuple[WindowKey, bool], Window | None] = {}

    @property
    def base_codes(self) -> tuple[int, ...]:
        return tuple(entry.code for entry in self._predictor.card.classes)

    def get_bounds(self, key: WindowKey) -> Bounds:
        column, row = key
        return column * self.width, row * self.width, (column + 1) * self.width, (row + 1) * self.width

    def find_keys(self, bounds: Bounds) -> list[WindowKey]:
        """Return the occupied windows that intersect `bounds`."""
        bounds = buffer_bounds(bounds, 1e-3)
        return [key for key in sorted(self.point_counts) if intersects_bounds(self.get_bounds(key), bounds)]

    def sort_by_distance(self, keys: Sequence[WindowKey], positions: np.ndarray) -> list[tuple[float, WindowKey]]:
        """Return `keys` with the distance from their centres to the nearest of the (n, 2) `positions`."""
        distances = [np.hypot(*((np.add(key, 0.5) * self.width) - positions).T).min() for key in keys]
        return sorted(zip(distances, keys, strict=True))

    def limit_keys(self, keys: Sequence[WindowKey]) -> Sequence[WindowKey]:
        """Return as many of the first `keys` as fit in the cache, and at least one."""
        totals = np.cumsum([self.point_counts[key] for key in keys])
        return keys[: max(int(totals.searchsorted(_MAX_CACHED_VOXELS)), 1)]

    def get_window(self, key: WindowKey, is_ground: bool, progress: Progress) -> Window | None:
        """Return the level of the window `key`, or None if it is empty."""
        cache, cache_key = self._cache, (key, is_ground)
        window = cache.pop(cache_key) if cache_key in cache else self._compute_window(key, is_ground, progress)
        while sum(len(entry.xy) for entry in cache.values() if entry) > _MAX_CACHED_VOXELS:
            del cache[next(iter(cache))]
        cache[cache_key] = window
        return window

    def _select_voxel_size(self, bins: np.ndarray) -> float:
        """About twice the point spacing in a bin at the upper quartile of density."""
        if not len(bins):
            return 1.0
        column, row = bins[np.argsort(bins[:, COUNT], kind="stable")[len(bins) * 3 // 4], [COLUMN, ROW]] * BIN_SIZE
        points = gather_block(self._chunks, (), (column, row, column + BIN_SIZE, row + BIN_SIZE), [0]).points
        return 2.0 ** min(max(round(np.log2(2 * estimate_point_spacing(points))), -2), 0)

    def _compute_window(self, key: WindowKey, is_ground: bool, progress: Progress) -> Window | None:
        core, card = self.get_bounds(key), self._predictor.card
        gathered = gather_block(self._chunks, (), core, [DESCRIPTOR_MARGIN])
        batch = next((batch for batch in self._batches if intersects_bounds(batch.bounds, core)), self._batches[0])
        bounds = buffer_bounds(core, DESCRIPTOR_MARGIN)
        block = batch.create_block(gathered.points, len(gathered.indices), bounds, self._ground_filter)
        prediction = self._predictor.predict_probabilities(
            build_point_table(block, card.attributes), len(block.points), 0, progress.create_subrange(0, 0.4)
        )
        descriptors = describe_block(
            block, card, self.voxel_size, self.base_codes, *prediction, progress.create_subrange(0.4, 0.8)
        )
        if (level := descriptors.describe_level(is_ground)) is None:
            return None
        xy = descriptors.voxels.centroids[:, :2].astype(np.float64) + block.points.origin
        core_count = descriptors.voxels.count_leading_voxels(block.core_count)
        other_indices = descriptors.get_level_indices(not is_ground)
        other_xy = xy[other_indices[other_indices < core_count]]
        indices = level.indices
        return Window(level, xy[indices], indices < core_count, descriptors.base_classes[indices], other_xy)
