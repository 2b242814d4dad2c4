"""One pass over a tile: apply the class rules, convert coordinates to metres, and sort the points into bins."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from ...core.errors import SemsegError
from ...core.progress import Progress
from ..geometry.parallel import get_thread_count, map_in_threads
from ..io.array_store import ArrayStore, SpillableArray, load_array
from ..io.header_statistics import HeaderStatistics
from ..io.manual_points import ManualPoints
from ..io.point_format import get_classes, get_returns, get_withheld_flags, view_as_bytes
from .bins import MAX_COORDINATE, PointChunk, sort_into_bins
from .block_processor import BlockRequirements
from .class_rules import ClassRules, PointState
from .tile_set import Tile

_SLICE_POINTS = 250_000
_MIN_SLICE_COUNT, _MAX_SLICE_COUNT = 4, 16  # per read, which has one slice for each thread
_COLOUR_COLUMN = 6  # of `PointChunk.records`

# Columns of `point_flags`. The first two are the raw bytes from which LAZ predicts a point's class.
RETURN_BITS, FLAG_BITS, CLASS, STATE = range(4)


@dataclass
class LoadedTile:
    """A tile's points in bins, and what is needed to write them again.

    Attributes:
        first_index: The index of its first point, among the points of all tiles that were loaded with it.
        point_flags: (n, 4) uint8 for each of `chunks`, in the file's order.
        raw_chunks: Its raw points, chunk by chunk, if they were requested and fit in memory.
        state_counts: (states, 256) points by `PointState` and class.
    """

    tile: Tile
    first_index: int
    chunks: list[PointChunk] = field(default_factory=list)
    point_flags: list[SpillableArray] = field(default_factory=list)
    raw_chunks: list[np.ndarray] | None = None
    statistics: HeaderStatistics = field(default_factory=HeaderStatistics)
    state_counts: np.ndarray = field(default_factory=lambda: np.zeros((len(PointState), 256), np.int64))


def check_attributes(tile: Tile, requirements: BlockRequirements) -> None:
    if "colour" in requirements.attributes and "red" not in (tile.file.dtype.names or ()):
        raise _create_missing_attribute_error(tile, "colour")


def load_tile(
    tile: Tile,
    first_index: int,
    requirements: BlockRequirements,
    rules: ClassRules,
    keep_raw: bool,
    store: ArrayStore,
    progress: Progress,
    optional_attributes: tuple[str, ...] = (),
) -> LoadedTile:
    """Raises `SemsegError` if an attribute of `requirements` is zero throughout, unlike `optional_attributes`."""
    file, required_attributes = tile.file, {"intensity", "colour"}.intersection(requirements.attributes)
    has_colour = "red" in (file.dtype.names or ())
    attributes = tuple(dict.fromkeys(requirements.attributes + optional_attributes))
    requirements = replace(requirements, attributes=attributes)
    loaded = LoadedTile(
        tile,
        first_index,
        raw_chunks=[] if keep_raw and store.try_reserve(file.point_count * file.dtype.itemsize) else None,
    )
    point_count, max_values = 0, {name: 0 for name in attributes if name != "colour" or has_colour}
    colour_shift = 0
    manual_points = ManualPoints.read(file.layout) if rules.keeps_manual_points else ManualPoints({})
    read_size = _SLICE_POINTS * min(max(get_thread_count(), _MIN_SLICE_COUNT), _MAX_SLICE_COUNT)
    for raw in file.read_chunks(requirements.attributes if loaded.raw_chunks is None else None, read_size):
        for name in max_values:
            fields = ("red", "green", "blue") if name == "colour" else (name,)
            max_values[name] = max(max_values[name], *(int(raw[field_name].max()) for field_name in fields))
        slices = [raw[start : start + _SLICE_POINTS] for start in range(0, len(raw), _SLICE_POINTS)]
        # LAS specifies 16-bit colour, but many producers store 8 bits.
        if not colour_shift and max_values.get("colour", 0) > 255:
            colour_shift = 8
            # The depth holds for the whole file. All earlier values were below 256, so their high byte is 0.
            for earlier_chunk in loaded.chunks:
                load_array(earlier_chunk.records, writable=True)[:, _COLOUR_COLUMN] = 0
        for chunk, point_flags, statistics, counts in map_in_threads(
            partial(_load_slice, tile, requirements, rules, manual_points, colour_shift, store), slices
        ):
            loaded.chunks.append(replace(chunk, first_index=first_index + point_count))
            loaded.point_flags.append(point_flags)
            loaded.statistics += statistics
            loaded.state_counts += counts
            point_count += int(counts.sum())
        if loaded.raw_chunks is not None:
            loaded.raw_chunks.append(raw)
        progress.advance(point_count / file.point_count)
    for name, value in max_values.items():
        if point_count and not value and name in required_attributes:
            raise _create_missing_attribute_error(tile, name)
    return loaded


def _create_missing_attribute_error(tile: Tile, attribute: str) -> SemsegError:
    if attribute == "colour":
        return SemsegError("This job needs colour, and {path} has none.", path=tile.file.path)
    return SemsegError("This job needs intensity, and {path} has none.", path=tile.file.path)


def _load_slice(
    tile: Tile,
    requirements: BlockRequirements,
    rules: ClassRules,
    manual_points: ManualPoints,
    colour_shift: int,
    store: ArrayStore,
    raw: np.ndarray,
) -> tuple[PointChunk, SpillableArray, HeaderStatistics, np.ndarray]:
    x, y, z = tile.get_positions(raw)
    if not all(axis.min() > -MAX_COORDINATE and axis.max() < MAX_COORDINATE for axis in (x, y, z)):
        raise SemsegError("{path} has coordinates that are impossible in its coordinate system.", path=tile.file.path)
    classes = get_classes(raw)
    states, excluded = rules.compute_point_states(classes, get_withheld_flags(raw), x, y)
    if manual_points.keys_by_grid:
        indices = np.flatnonzero(states == PointState.EDITABLE.value)
        states[indices[manual_points.contains_points(raw[indices], tile.file.layout)]] = PointState.OTHER_CLASS
    return_number, return_count = get_returns(raw)
    has_returns = (return_number > 0) & (return_number <= return_count)
    byte_fields = np.column_stack([return_number * has_returns, return_count * has_returns, classes, states])
    attributes = None
    if requirements.attributes:
        attributes = np.zeros((len(raw), 2), np.uint32)
        for index, name in enumerate(("intensity", "point_source_id")):
            if name in requirements.attributes:
                attributes.view(np.uint16)[:, index] = raw[name]
        has_colour = "colour" in requirements.attributes and "red" in (raw.dtype.names or ())
        for byte, name in enumerate(("red", "green", "blue") if has_colour else ()):
            attributes.view(np.uint8)[:, 4 + byte] = raw[name] >> colour_shift
    chunk = sort_into_bins((x, y, z), byte_fields, excluded, requirements.snaps_coordinates, attributes)
    point_flags = np.column_stack([view_as_bytes(raw)[:, 14], view_as_bytes(raw)[:, 15], classes, states])
    counts = np.bincount(point_flags.view("<u2")[:, 1], minlength=len(PointState) * 256).reshape(-1, 256)
    chunk = replace(chunk, records=store.add_array(np.asarray(chunk.records)))
    return chunk, store.add_array(point_flags), HeaderStatistics.from_points(raw), counts
