"""Writing of Cloud Optimized Point Clouds (COPC 1.0): LAZ with one chunk for each node of an octree."""

from __future__ import annotations

import struct
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

import lazrs
import numpy as np

from ...core.errors import SemsegError
from ...core.output_files import create_temporary_directory, write_atomically
from ...core.progress import Progress
from .array_store import ArrayStore, SpillableArray, get_memory_budget
from .copc_layout import convert_to_layout, create_copc_layout
from .extra_bytes import get_extra_byte_count
from .header_statistics import HeaderStatistics
from .history import HISTORY_KEY
from .las_layout import INDEX_MARKER_KEY, LASZIP_KEY, LasLayout, VariableLengthRecord
from .las_reader import LasFile
from .laz_errors import translate_write_errors
from .manual_points import MANUAL_POINTS_KEY
from .octree import GRID_SIZE, Node, NodeKey, OctreeBuilder
from .point_format import view_as_bytes

_INFO_KEY, _HIERARCHY_KEY = ("copc", 1), ("copc", 1000)
# The cube's centre and half size, the root's spacing, the hierarchy's offset and size, and the range of GPS times.
_INFO_STRUCT = struct.Struct("<5d2Q2d88x")
_ENTRY_STRUCT = struct.Struct("<4iQ2i")  # a node's key, its chunk's offset and size, and its point count
_EVLR_HEADER_SIZE = 60
_BATCH_POINTS = 500_000  # lazrs works in parallel only within one call, which cannot be cancelled


def is_copc_path(path: Path) -> bool:
    return path.name.lower().endswith(".copc.laz")


def write_copc(source: Path | Sequence[Path], target: Path, progress: Progress, is_index: bool = False) -> None:
    """Convert one LAS or LAZ file, or several. Points are reordered, and waveforms dropped.

    With `is_index`, `target` is marked as the index that QGIS draws in place of `source`, and is not a result itself.
    """
    sources = [LasFile.open(path) for path in ([source] if isinstance(source, Path) else source)]
    sources = [file for file in sources if file.point_count]
    if not sources:
        raise SemsegError("COPC requires at least one point. Write LAZ instead of {path}.", path=target.name)
    progress.start_stage("Building COPC")
    layout = create_copc_layout(sources)
    if is_index:
        layout = layout.remove_records(HISTORY_KEY, MANUAL_POINTS_KEY)
        layout = layout.replace_record(VariableLengthRecord.create(INDEX_MARKER_KEY, b"\0", "Semseg index for QGIS"))
    read_end = 0.4 if sources[0].layout.is_compressed else 0.1
    with (
        write_atomically(target, progress) as temporary_path,
        create_temporary_directory(target.parent, progress) as directory,
        temporary_path.open("w+b") as file,
    ):
        layout, chunks, time_range = _store_points(sources, layout, directory, progress.create_subrange(0, read_end))
        (maxima, minima), scales, offsets = layout.header["bounds"].T, layout.header["scales"], layout.header["offsets"]
        # The margin keeps the outermost points inside the cube, whatever a reader's rounding.
        corner, side = minima - np.abs(scales), float((maxima - minima + 2 * np.abs(scales)).max())
        nodes = OctreeBuilder(corner, side, scales, offsets, directory, progress).iterate_nodes(NodeKey(), chunks)
        layout, hierarchy = _write_nodes(file, layout, nodes, progress.create_subrange(read_end, 1))
        hierarchy_range = (file.seek(0, 2) + _EVLR_HEADER_SIZE, len(hierarchy))
        info = _INFO_STRUCT.pack(*corner + side / 2, side / 2, side / GRID_SIZE, *hierarchy_range, *time_range)
        records = (
            VariableLengthRecord.create(_INFO_KEY, info, "COPC info"),
            replace(VariableLengthRecord.create(_HIERARCHY_KEY, hierarchy, "EPT hierarchy"), is_extended=True),
            *layout.remove_records(_INFO_KEY).records,
        )
        replace(layout, records=records).write_extended_records(file)


def _store_points(
    sources: Sequence[LasFile], layout: LasLayout, directory: Path, progress: Progress
) -> tuple[LasLayout, list[SpillableArray], tuple[float, float]]:
    """Return `layout` with the actual counts and bounds, the converted points, and the range of their GPS times."""
    point_counts, statistics, chunks, times = [source.point_count for source in sources], HeaderStatistics(), [], []
    fits_in_memory = sum(point_counts) * layout.point_size <= get_memory_budget()
    store = ArrayStore(directory, get_memory_budget() if fits_in_memory else 0)
    for source, source_progress in progress.iterate_items(sources, point_counts):
        read_count = 0
        for raw in source.read_chunks():
            points, read_count = convert_to_layout(raw, source, layout), read_count + len(raw)
            statistics += HeaderStatistics.from_points(points)
            times += [points["gps_time"].min(), points["gps_time"].max()]
            chunks.append(store.add_array(view_as_bytes(points)))
            source_progress.advance(read_count / source.point_count)
    return statistics.apply_to_layout(layout), chunks, (min(times), max(times))


def _write_nodes(
    file: BinaryIO, layout: LasLayout, nodes: Iterable[Node], progress: Progress
) -> tuple[LasLayout, bytes]:
    """Write the header and the points. Return the layout that was written, and the hierarchy as one page."""
    laszip = lazrs.LazVlr.new_for_compression(layout.point_format, get_extra_byte_count(layout), True)
    records = (
        VariableLengthRecord.create(_INFO_KEY, bytes(_INFO_STRUCT.size)),  # it must be the first record
        VariableLengthRecord.create(LASZIP_KEY, bytes(laszip.record_data()), "lazrs"),
        *layout.records,
    )
    layout = replace(layout, records=records).replace_header_fields(point_format=layout.point_format | 0x80)
    layout.write_header(file)
    points_offset, keys, written_count = file.tell(), [], 0
    with translate_write_errors(file):
        compressor = lazrs.ParLasZipCompressor(file, laszip)
        for batch in _batch_nodes(nodes):
            compressor.compress_chunks([points.reshape(-1) for _, points in batch])
            keys += [key for key, _ in batch]
            written_count += sum(len(points) for _, points in batch)
            progress.advance(written_count / layout.point_count)
        compressor.done()
        file.seek(points_offset)
        chunk_table = lazrs.read_chunk_table(file, laszip)
    entries, offset = [], points_offset + 8  # the points start with the offset of the chunk table
    for key, (point_count, byte_count) in zip(keys, chunk_table, strict=True):
        entries.append(_ENTRY_STRUCT.pack(*key, offset, byte_count, point_count))
        offset += byte_count
    return layout, b"".join(entries)


def _batch_nodes(nodes: Iterable[Node]) -> Iterator[list[Node]]:
    batch: list[Node] = []
    point_count = 0
    for node in nodes:
        batch.append(node)
        point_count += len(node[1])
        if point_count >= _BATCH_POINTS:
            yield batch
            batch, point_count = [], 0
    if batch:
        yield batch
