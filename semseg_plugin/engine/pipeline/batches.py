"""Adjacent tiles that are read and processed together."""

from __future__ import annotations

import math
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from ...core.errors import SemsegError
from ...core.memory import release_freed_memory
from ...core.messages import Message
from ...core.progress import Progress
from ..geometry.attributes import CLASSIFICATION
from ..geometry.block import Block
from ..geometry.bounds import Bounds, buffer_bounds, intersects_bounds
from ..geometry.parallel import map_in_threads
from ..geometry.point_cloud import PointCloud
from ..io.array_store import ArrayStore, SpillableArray, create_unique_name, get_memory_budget
from ..terrain.blended_ground import BlendedGroundFilter
from ..terrain.ground_filter import GroundFilter
from .bins import BIN_SIZE, PointChunk
from .block_index import BlockIndex
from .block_processor import BlockRequirements
from .class_rules import ClassRules
from .gathering import GatheredPoints
from .tile_loader import LoadedTile, load_tile
from .tile_set import Tile
from .tiled_terrain import WINDOW_CELLS, TiledTerrainModel

_POINT_BYTES = 24


@dataclass(frozen=True)
class ReadOptions:
    """How a job reads its tiles.

    Attributes:
        raw_point_paths: The tiles whose output is written from their raw points, which are therefore kept.
        optional_attributes: Attributes that are read in addition to those of `requirements`, and may be missing.
    """

    requirements: BlockRequirements
    rules: ClassRules
    temporary_directory: Path
    raw_point_paths: frozenset[Path] = frozenset()
    skip_invalid: bool = False
    optional_attributes: tuple[str, ...] = ()


@dataclass
class TileBatch:
    """Adjacent tiles, with what they need from the rest of the survey.

    Attributes:
        loaded_tiles: The points, if they stay loaded for the whole job.
        bounds: The bounds of its occupied bins, once it has been scanned.
        neighbour_chunks: The points of other batches within the margin of the current stage.
        terrains: The terrain of each ground filter, in the order in which they were solved.
        columns: (n,) values by name that the processors have produced so far.
    """

    read_options: ReadOptions
    tiles: list[Tile]
    loaded_tiles: list[LoadedTile] | None = None
    failures: list[Message] = field(default_factory=list)
    bounds: Bounds = (math.nan,) * 4
    neighbour_chunks: list[PointChunk] = field(default_factory=list)
    terrains: list[tuple[GroundFilter, TiledTerrainModel]] = field(default_factory=list)
    columns: dict[str, SpillableArray] = field(default_factory=dict)

    @property
    def point_count(self) -> int:
        return sum(tile.file.point_count for tile in self.tiles)

    @contextmanager
    def load_tiles(
        self, progress: Progress, keep_raw: bool = True, keep_loaded: bool = False
    ) -> Iterator[list[LoadedTile]]:
        """Read the tiles, unless they are loaded. With `keep_loaded`, they stay loaded until the job ends."""
        if self.loaded_tiles is not None:
            yield self.loaded_tiles
            return
        options, loaded_tiles, first_index = self.read_options, [], 0
        # If most points would be spilled anyway, spill all, which leaves the memory for the blocks.
        budget = 0 if self.point_count * _POINT_BYTES > 2 * get_memory_budget() else get_memory_budget()
        store = ArrayStore(options.temporary_directory / create_unique_name(), budget)
        for tile, tile_progress in progress.iterate_items(self.tiles, [tile.file.point_count for tile in self.tiles]):
            needs_raw = keep_raw and tile.file.path in options.raw_point_paths
            arguments = (tile, first_index, options.requirements, options.rules, needs_raw, store, tile_progress)
            try:
                loaded_tiles.append(load_tile(*arguments, options.optional_attributes))
                first_index += tile.file.point_count
            except SemsegError as error:
                if not options.skip_invalid or self.columns:  # skipping a tile would misalign the columns
                    raise
                self.failures.append(error.message)
        self.tiles = [loaded.tile for loaded in loaded_tiles]
        self.loaded_tiles = loaded_tiles if keep_loaded else None
        self.assign_classes(loaded_tiles)
        yield loaded_tiles
        if not keep_loaded:
            shutil.rmtree(store.directory, ignore_errors=True)

    def assign_classes(self, loaded_tiles: Sequence[LoadedTile]) -> None:
        """Copy the class column, if there is one, into the bins, so that later blocks have these classes."""
        if CLASSIFICATION in self.columns:
            map_in_threads(
                lambda chunk: chunk.assign_classes(self.columns[CLASSIFICATION]), collect_chunks(loaded_tiles)
            )

    def gather_blocks(
        self,
        loaded_tiles: Sequence[LoadedTile],
        requirements: Sequence[BlockRequirements],
        margins: Sequence[float],
        progress: Progress,
        focus: Bounds | None = None,
    ) -> Iterator[tuple[Bounds, GatheredPoints, Progress]]:
        """Yield the core, the points and the progress of each block of `plan_blocks`."""
        index = self.plan_blocks(loaded_tiles, requirements, margins, (), focus)
        for block, block_progress in progress.iterate_items(index.blocks, [item.point_count for item in index.blocks]):
            yield block.bounds, index.gather_block(block, margins), block_progress

    def plan_blocks(
        self,
        loaded_tiles: Sequence[LoadedTile],
        requirements: Sequence[BlockRequirements],
        margins: Sequence[float],
        context_tiles: Sequence[LoadedTile],
        focus: Bounds | None,
    ) -> BlockIndex:
        """Return the blocks of `loaded_tiles` that intersect `focus`.

        The blocks satisfy all `requirements`. `context_tiles` are other tiles of this batch, used only for margins.
        """
        max_points: float = min(entry.max_block_points for entry in requirements)
        # Blocks with a margin on every side are smaller, so that they need no more memory than a single block.
        if any(margins) and sum(loaded.tile.file.point_count for loaded in loaded_tiles) > 2 * max_points:
            max_points /= 2
        widths = [entry.max_block_width for entry in requirements]
        widths += [WINDOW_CELLS * entry.ground_filter.cell for entry in requirements if entry.ground_filter]
        index = BlockIndex.from_chunks(
            collect_chunks(loaded_tiles),
            max_points,
            min(widths),
            any(entry.includes_noise for entry in requirements),
            [*collect_chunks(context_tiles), *self.neighbour_chunks],
        )
        blocks = [block for block in index.blocks if focus is None or intersects_bounds(block.bounds, focus)]
        if len(blocks) > 2:
            release_freed_memory()
        return replace(index, blocks=blocks)

    def get_terrain(self, ground_filter: GroundFilter | None) -> tuple[GroundFilter | None, TiledTerrainModel]:
        """The latest terrain of `ground_filter`, with that filter. Without a filter, the job's first terrain."""
        matches = [entry for entry in self.terrains[::-1] if entry[0] == ground_filter] or self.terrains
        return matches[0] if matches else (None, TiledTerrainModel(BIN_SIZE))

    def create_block(
        self, points: PointCloud, core_count: int, bounds: Bounds, ground_filter: GroundFilter | None
    ) -> Block:
        """A block of `points`, whose bins intersect `bounds`, with the terrain of `ground_filter`."""
        ground_filter, tiled_terrain = self.get_terrain(ground_filter)
        terrain, coverage = tiled_terrain.crop(buffer_bounds(bounds, BIN_SIZE)), None
        if isinstance(ground_filter, BlendedGroundFilter) and tiled_terrain.windows:
            terrain, coverage = ground_filter.split_coverage(terrain, points[:core_count])
        return Block(points, core_count, terrain, has_existing_ground=coverage)


def collect_chunks(loaded_tiles: Sequence[LoadedTile]) -> list[PointChunk]:
    return [chunk for loaded in loaded_tiles for chunk in loaded.chunks]
