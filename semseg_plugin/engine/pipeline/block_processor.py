"""The contract between a `BlockProcessor`, which works on arrays, and the pipeline that supplies its blocks."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from ...core.class_schemes import PointClass
from ...core.progress import Progress
from ..geometry.attributes import PointAttribute
from ..geometry.block import Block
from ..io.feature_collection import FeatureCollection
from ..terrain.ground_filter import GroundFilter


@dataclass(frozen=True)
class BlockRequirements:
    """What the blocks of a processor or a sink must contain.

    Attributes:
        ground_filter: The filter whose terrain comes with each block. Equal filters share one terrain. Without one, a
            block has the job's first terrain, or else a terrain of NaN.
        margin: Minimum width of the margin around the core, in metres.
        attributes: Any of "intensity", "colour" and "point_source_id". If a tile lacks one, a processor's job fails,
            and a sink gets zeros.
        max_block_points: Maximum number of core points in a block.
        includes_noise: Whether blocks contain noise and withheld points. These never affect the terrain.
        snaps_coordinates: Whether coordinates are rounded to 5 mm, which makes them independent of the file's units.
        feature_collection: The user's geometry. A block has it as `vector_features`, in metres.
        max_block_width: Maximum width of a block's core, in metres.
        optional_attributes: Like `attributes`, but zeros if a tile lacks one.
    """

    ground_filter: GroundFilter | None = None
    margin: float = 0.0
    attributes: tuple[str, ...] = ()
    max_block_points: int = 6_000_000
    includes_noise: bool = False
    snaps_coordinates: bool = True
    feature_collection: FeatureCollection | None = None
    max_block_width: float = 1024.0
    optional_attributes: tuple[str, ...] = ()


@dataclass(frozen=True)
class BlockProcessor:
    """Maps a block to per-point arrays. It is pickled for Dask workers, so it holds no open file or device.

    Attributes:
        process_block: Returns (core,) arrays by name: uint8 `CLASSIFICATION` if there are `classes`, float32
            `ELEVATION` in metres if `modifies_z`, and each of `attributes`.
        classes: The classes that it can assign.
        relative_cost: Its time per point, relative to reading and writing that point. It weights the progress.
        device: The accelerator that it runs on, if any, for the output's history record.
        starts_stage: Whether it runs only after the earlier processors have finished the whole survey. Its terrain is
            then solved from their classes, and not from the input's.
    """

    process_block: Callable[[Block, Progress], Mapping[str, np.ndarray]]
    requirements: BlockRequirements
    classes: tuple[PointClass, ...] = ()
    attributes: tuple[PointAttribute, ...] = ()
    modifies_z: bool = False
    relative_cost: float = 1.0
    device: str = ""
    starts_stage: bool = False
