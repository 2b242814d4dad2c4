"""Changing some classes of a LAZ or COPC file: only their chunks are recompressed, and the others are copied."""

from __future__ import annotations

import struct
from collections.abc import Callable
from dataclasses import replace
from typing import BinaryIO

import lazrs
import numpy as np

from ...core.progress import Progress
from .las_layout import LASZIP_KEY, LasLayout
from .las_reader import REQUIRED_LAYERS, LasFile
from .laz_splicing import compress_chunks, group_chunks, replace_class_layers, write_chunk_table
from .point_format import view_as_bytes

_COPC_INFO_KEY, _COPC_HIERARCHY_KEY = ("copc", 1), ("copc", 1000)
_ROOT_PAGE_FIELD = 40  # offset of root_hier_offset in the COPC info record
_EVLR_HEADER_SIZE = 60
_CHUNK_SIZE_FIELD, _VARIABLE_CHUNK_SIZE = 12, 0xFFFFFFFF
_HIERARCHY_ENTRY = np.dtype([("key", "<i4", 4), ("offset", "<i8"), ("byte_count", "<i4"), ("point_count", "<i4")])


def has_copc_index(source: LasFile) -> bool:
    """Return whether `source` has a COPC index that `update_copc_index` supports."""
    hierarchies = [record for record in source.layout.records if record.key == _COPC_HIERARCHY_KEY]
    return (
        bool(source.chunk_table and source.layout.find_record(_COPC_INFO_KEY))
        and len(hierarchies) == 1
        and hierarchies[0].is_extended
        and bool(hierarchies[0].data)
    )


def rewrite_chunks(
    source: LasFile,
    file: BinaryIO,
    is_changed: Callable[[int, int], bool],
    update_points: Callable[[np.ndarray, int], None],
    progress: Progress,
) -> list[tuple[int, int]]:
    """Write the points of `source` to `file`, and return the new chunk table.

    `is_changed(start, stop)` says whether any of these points changes. `update_points(raw, start)` sets the classes
    of one chunk in place.
    """
    record = source.layout.find_record(LASZIP_KEY) or b""
    variable_record = bytearray(record)  # the same item versions, for chunks of any size
    struct.pack_into("<I", variable_record, _CHUNK_SIZE_FIELD, _VARIABLE_CHUNK_SIZE)
    points_offset, table, point_count = file.tell(), [], 0
    file.write(bytes(8))
    with source.path.open("rb") as source_file:
        source_file.seek(int(source.layout.header["points_at"]) + 8)
        for group in group_chunks(source.chunk_table):
            chunks = [source_file.read(length) for _, length in group]
            starts = np.cumsum([point_count, *(count for count, _ in group)]).tolist()
            if indices := [index for index in range(len(group)) if is_changed(starts[index], starts[index + 1])]:
                old_chunks = [chunks[index] for index in indices]
                parts = _decompress_chunks(source, old_chunks, [group[index] for index in indices])
                for index, part in zip(indices, parts, strict=True):
                    update_points(part, starts[index])
                if source.is_layered:
                    new_chunks = replace_class_layers(source, old_chunks, parts)
                else:
                    new_chunks = compress_chunks(lazrs.LazVlr(bytes(variable_record)), list(map(view_as_bytes, parts)))
                for index, chunk in zip(indices, new_chunks, strict=True):
                    chunks[index] = chunk
            table += [(count, file.write(chunk)) for (count, _), chunk in zip(group, chunks, strict=True)]
            point_count = starts[-1]
            progress.advance(point_count / source.point_count)
    write_chunk_table(file, table, record, points_offset)
    return table


def _decompress_chunks(source: LasFile, chunks: list[bytes], table: list[tuple[int, int]]) -> list[np.ndarray]:
    """Return the raw points of each chunk. Of a layered file, only coordinates, returns, flags and classes are read."""
    ends = np.cumsum([count for count, _ in table])
    raw, record = np.empty(ends[-1], source.dtype), source.layout.find_record(LASZIP_KEY)
    selection = lazrs.DecompressionSelection(REQUIRED_LAYERS)
    lazrs.decompress_points_with_chunk_table(b"".join(chunks), record, view_as_bytes(raw).reshape(-1), table, selection)
    return np.split(raw, ends[:-1])


def update_copc_index(
    layout: LasLayout, source: LasFile, table: list[tuple[int, int]], points_offset: int, records_offset: int
) -> LasLayout:
    """Return `layout` with the file offsets of its COPC records adjusted to the rewritten `source`.

    The chunks of `table` follow `points_offset`, and the extended records will be written at `records_offset`.
    """
    old_header = source.layout.header
    old_offsets = int(old_header["points_at"]) + np.cumsum([8, *(length for _, length in source.chunk_table[:-1])])
    new_lengths = np.array([length for _, length in table])
    new_offsets = points_offset + 8 + np.cumsum(new_lengths) - new_lengths
    page_shift = records_offset + _locate_hierarchy(layout)
    page_shift -= int(old_header["extended_at"]) + _locate_hierarchy(source.layout)
    entries = np.frombuffer(layout.find_record(_COPC_HIERARCHY_KEY) or b"", _HIERARCHY_ENTRY).copy()
    has_points = entries["point_count"] > 0
    chunk_indices = old_offsets.searchsorted(entries["offset"][has_points], side="right") - 1
    entries["offset"][has_points] = new_offsets[chunk_indices]
    entries["byte_count"][has_points] = new_lengths[chunk_indices]
    entries["offset"][entries["point_count"] == -1] += page_shift  # entries that refer to another page
    info = bytearray(layout.find_record(_COPC_INFO_KEY) or b"")
    struct.pack_into("<q", info, _ROOT_PAGE_FIELD, struct.unpack_from("<q", info, _ROOT_PAGE_FIELD)[0] + page_shift)
    data = {_COPC_INFO_KEY: bytes(info), _COPC_HIERARCHY_KEY: entries.tobytes()}
    return replace(
        layout, records=tuple(replace(record, data=data.get(record.key, record.data)) for record in layout.records)
    )


def _locate_hierarchy(layout: LasLayout) -> int:
    """Return the offset of the hierarchy record from the first extended record."""
    records = [record for record in layout.records if record.is_extended]
    preceding = records[: [record.key for record in records].index(_COPC_HIERARCHY_KEY)]
    return sum(_EVLR_HEADER_SIZE + (item.file_range[2] if item.file_range else len(item.data)) for item in preceding)
