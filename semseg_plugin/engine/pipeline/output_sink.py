"""The contract between an `OutputSink` and the pipeline: collect partial results, then write one output."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from ...core.progress import Progress
from ..geometry.block import Block
from ..geometry.bounds import Bounds
from ..geometry.point_cloud import PointCloud
from ..geometry.polygons import is_inside_any_polygon
from ..io.array_store import ArrayStore, SpillableArray, load_array
from ..terrain.blended_ground import BlendedGroundFilter
from ..terrain.ground_filter import GroundFilter
from .block_processor import BlockProcessor, BlockRequirements
from .class_rules import ClassRules, PointState
from .tile_loader import LoadedTile
from .tile_set import TileSet

KEEP_MASK = "keep"
USER_DATA = "user_data"


@dataclass(frozen=True, kw_only=True)
class SinkBlock(Block):
    """A block whose core and margin have their final classes. Points outside the user's extent are omitted.

    Attributes:
        bounds: The core, in metres in map coordinates. Every point is in the core of exactly one block, but the bounds
            of blocks from adjacent tiles can overlap by one bin. So let a point of an object decide its owner.
        states: (n,) uint8 `PointState`.
        ground_filter: The filter that `terrain` comes from, if any.
    """

    bounds: Bounds
    states: np.ndarray
    rules: ClassRules
    ground_filter: GroundFilter | None

    def select_valid_points(self) -> PointCloud:
        """Return the core points that rasters and vector products are made from.

        It omits existing ground that the terrain rejects as outliers, and unclassified points outside `rules.area`.
        """
        points, rules = self.core_points, self.rules
        is_omitted = np.zeros(len(points), bool)
        if isinstance(self.ground_filter, BlendedGroundFilter):
            is_preserved = self.states[: self.core_count] != PointState.EDITABLE.value
            if is_preserved.any():
                is_omitted = is_preserved & self.ground_filter.find_outliers(points, self.terrain)
        if rules.area:
            is_outside = ~is_inside_any_polygon(rules.area, *points.get_map_xy())
            is_omitted |= np.isin(points.classification, rules.scheme.unclassified) & is_outside
        return points[~is_omitted] if is_omitted.any() else points


@dataclass(frozen=True)
class TileUpdate:
    """New values for a tile, in columns that hold its points from `loaded_tile.first_index` on.

    The columns are any of `CLASSIFICATION`, `ELEVATION` and lengths in metres, `USER_DATA`, the output's attributes,
    and `KEEP_MASK`, which is false for points to omit.
    """

    loaded_tile: LoadedTile
    columns: dict[str, SpillableArray] = field(default_factory=dict)

    def get_column(self, name: str, start: int, stop: int) -> np.ndarray:
        first_index = self.loaded_tile.first_index
        return load_array(self.columns[name])[first_index + start : first_index + stop]


@dataclass
class JobStatistics:
    """(states, 256) input points by `PointState` and class, (256,) output points by class, and each tile's bounds."""

    state_counts: np.ndarray = field(default_factory=lambda: np.zeros((len(PointState), 256), np.int64))
    class_counts: np.ndarray = field(default_factory=lambda: np.zeros(256, np.int64))
    changed_count: int = 0
    tile_bounds: list[Bounds] = field(default_factory=list)

    def merge(self, other: JobStatistics) -> None:
        for name, value in vars(other).items():
            setattr(self, name, getattr(self, name) + value)


@dataclass(frozen=True)
class Job:
    """What a sink may know about its job. `statistics` is filled before any `write_output` is called."""

    tile_set: TileSet
    processors: Sequence[BlockProcessor]
    rules: ClassRules
    statistics: JobStatistics = field(default_factory=JobStatistics)


class OutputSink[Partial]:
    """One output of a job. Override `collect_block` or `collect_tile`, and `write_output`.

    The `collect_` methods may run on Dask workers, in any order: the sink and its partial results must be picklable,
    and they must not change the sink or their arguments.
    """

    relative_cost = 0.1
    """Its time per point to collect, relative to reading and writing that point. It weights the progress."""
    relative_write_cost = 0.0
    is_terrain_optional = False
    """Whether the job continues, with a terrain of NaN, if `ground_filter` finds no ground."""

    def get_requirements(self) -> BlockRequirements | None:
        """What `collect_block` needs, or None for no blocks. `ground_filter` is applied to the final classes."""
        return None

    def get_output_paths(self) -> Sequence[Path]:
        """The files that it writes. The job's temporary directory is created beside the first."""
        return ()

    def prepare_output(self, job: Job, progress: Progress) -> None:
        """Raise `SemsegError` for what the headers show, before any point is read."""

    def collect_block(self, block: SinkBlock, store: ArrayStore, progress: Progress) -> Partial | None:
        """Reduce a block with at least one core point. Add large arrays to `store`, which spills to disk."""
        return None

    def collect_tile(self, update: TileUpdate, store: ArrayStore, progress: Progress) -> Partial | None:
        """Reduce a tile's header statistics and per-point columns, which are valid only during the call."""
        return None

    def write_output(self, partials: Sequence[Partial], job: Job, progress: Progress) -> Mapping[str, Any]:
        """Merge `partials`, write through `write_atomically`, and return entries for the tool's results."""
        raise NotImplementedError
