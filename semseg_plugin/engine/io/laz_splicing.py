"""Changing the classes of a layered LAZ file without recompressing anything else.

In point formats 6 and up, a LAZ chunk is its first point, its point count, the size of each layer, and the layers.
The class layer depends only on the classes, returns and scanner channels. So lazrs compresses blank points that carry
just those, and their class layer replaces the old one.
"""

from __future__ import annotations

import io
import struct
from collections.abc import Callable
from typing import BinaryIO

import lazrs
import numpy as np

from ...core.progress import Progress
from ..geometry.parallel import get_thread_count, run_in_slices
from .extra_bytes import get_extra_byte_count
from .las_layout import LASZIP_KEY, LasLayout, VariableLengthRecord
from .las_reader import CHUNK_POINTS, LasFile
from .point_format import view_as_bytes

_BLANK_SIZE, _BLANK_LAYER_COUNT, _CLASS_LAYER, _CLASS_BYTE = 30, 9, 2, 16
_LAYER_COUNTS = {6: 9, 7: 10, 8: 11, 9: 10, 10: 12}


def splice_class_layer(
    source: LasFile,
    file: BinaryIO,
    get_class_bytes: Callable[[int, int], np.ndarray],
    extra_size: int,
    progress: Progress,
) -> None:
    """Write the points of `source` to `file`. `get_class_bytes(start, stop)` returns (n, 3) uint8 bytes 14 to 16."""
    layer_count = _LAYER_COUNTS[source.layout.point_format] + extra_size
    points_offset, table, written_count = file.tell(), [], 0
    file.write(bytes(8))
    with source.path.open("rb") as source_file:
        source_file.seek(int(source.layout.header["points_at"]) + 8)
        for group in group_chunks(source.chunk_table):
            counts = [count for count, _ in group]
            blanks = iter(_compress_blanks(get_class_bytes(written_count, written_count + sum(counts)), counts))
            for count, length in group:
                chunk = source_file.read(length)
                if count:
                    table.append(
                        (count, file.write(_swap_layer(chunk, source.layout.point_size, layer_count, next(blanks))))
                    )
            written_count += sum(counts)
            progress.advance(written_count / source.point_count)
    write_chunk_table(file, table, source.layout.find_record(LASZIP_KEY) or b"", points_offset)


def replace_class_layers(source: LasFile, chunks: list[bytes], points: list[np.ndarray]) -> list[bytes]:
    """Return compressed `chunks` of `source` with the classes of `points`, which has the raw points of each chunk."""
    layer_count = _LAYER_COUNTS[source.layout.point_format] + get_extra_byte_count(source.layout)
    class_bytes = np.concatenate([view_as_bytes(raw)[:, 14 : _CLASS_BYTE + 1] for raw in points])
    blanks = _compress_blanks(class_bytes, list(map(len, points)))
    return [
        bytes(_swap_layer(chunk, source.layout.point_size, layer_count, blank))
        for chunk, blank in zip(chunks, blanks, strict=True)
    ]


def remove_spatial_index(layout: LasLayout) -> LasLayout:
    """The LASzip record may point at a spatial index after the points, which is not carried over."""
    laszip = bytearray(layout.find_record(LASZIP_KEY) or b"")
    struct.pack_into("<2q", laszip, 16, -1, -1)
    return layout.replace_record(VariableLengthRecord.create(LASZIP_KEY, bytes(laszip), "lazrs"))


def write_chunk_table(file: BinaryIO, table: list[tuple[int, int]], laszip_record: bytes, points_offset: int) -> None:
    """Append `table`, and store its offset at `points_offset`."""
    table_offset = file.tell()
    lazrs.write_chunk_table(file, table, lazrs.LazVlr(laszip_record))
    file.seek(points_offset)
    file.write(struct.pack("<q", table_offset))


def group_chunks(table: tuple[tuple[int, int], ...]) -> list[list[tuple[int, int]]]:
    groups: list[list[tuple[int, int]]] = []
    point_count = group_size = CHUNK_POINTS * min(-(-get_thread_count() // 4), 4)  # several chunks for each thread
    for entry in table:
        if point_count >= group_size:
            groups.append([])
            point_count = 0
        groups[-1].append(entry)
        point_count += entry[0]
    return groups


def _compress_blanks(class_bytes: np.ndarray, counts: list[int]) -> list[bytes]:
    blanks = np.empty((len(class_bytes), _BLANK_SIZE), np.uint8)
    run_in_slices(_fill_blanks, len(blanks), class_bytes, blanks, min_slice_size=50_000)
    chunks = [chunk for chunk in np.split(blanks, np.cumsum(counts)) if len(chunk)]
    return compress_chunks(lazrs.LazVlr.new_for_compression(6, 0, True), chunks)


def _fill_blanks(start: int, stop: int, class_bytes: np.ndarray, blanks: np.ndarray) -> None:
    class_bytes, blanks = class_bytes[start:stop], blanks[start:stop]
    blanks[:] = 0
    blanks[:, 14], blanks[:, 15], blanks[:, _CLASS_BYTE] = (
        class_bytes[:, 0],
        class_bytes[:, 1] & 0x30,
        class_bytes[:, 2],
    )


def compress_chunks(laszip: lazrs.LazVlr, chunks: list[np.ndarray]) -> list[bytes]:
    """Compress each (n, point size) uint8 array as one chunk. `laszip` must declare a variable chunk size."""
    buffer = io.BytesIO()
    compressor = lazrs.ParLasZipCompressor(buffer, laszip)
    compressor.compress_chunks([chunk.reshape(-1) for chunk in chunks])
    compressor.done()
    buffer.seek(0)
    lengths = [length for _, length in lazrs.read_chunk_table(buffer, laszip)]
    buffer.seek(8)
    return [buffer.read(length) for length in lengths]


def _get_class_layer_slice(chunk: bytes, point_size: int, layer_count: int) -> slice:
    sizes = struct.unpack_from("<3I", chunk, point_size + 4)
    start = point_size + 4 + 4 * layer_count + sum(sizes[:_CLASS_LAYER])
    return slice(start, start + sizes[_CLASS_LAYER])


def _swap_layer(chunk: bytes, point_size: int, layer_count: int, blank: bytes) -> bytearray:
    spliced, layer = bytearray(chunk), blank[_get_class_layer_slice(blank, _BLANK_SIZE, _BLANK_LAYER_COUNT)]
    spliced[_get_class_layer_slice(chunk, point_size, layer_count)] = layer
    spliced[_CLASS_BYTE] = blank[_CLASS_BYTE]
    struct.pack_into("<I", spliced, point_size + 4 + 4 * _CLASS_LAYER, len(layer))
    return spliced
