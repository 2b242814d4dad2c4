"""Streaming of the points of one LAS, LAZ or COPC file, after validation of its header."""

from __future__ import annotations

import struct
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import lazrs
import numpy as np

from ...core.errors import SemsegError
from .chunk_validation import ChunkValidator
from .extra_bytes import repair_descriptors
from .las_layout import LASZIP_KEY, LasLayout, create_corrupt_file_error
from .point_format import get_point_dtype, view_as_bytes

CHUNK_POINTS = 1_000_000
WAVEFORM_SUFFIXES = (".wdp", ".wdz", ".WDP", ".WDZ")
_POINTWISE, _LAYERED = 1, 3  # LASzip's compressors
_MAX_PARALLEL_CHUNK_SIZE = 5_000_000  # lazrs holds whole LAZ chunks in memory to decompress them in parallel
REQUIRED_LAYERS = (
    lazrs.SELECTIVE_DECOMPRESS_Z | lazrs.SELECTIVE_DECOMPRESS_CLASSIFICATION | lazrs.SELECTIVE_DECOMPRESS_FLAGS
)
_OPTIONAL_LAYERS = {
    "intensity": lazrs.SELECTIVE_DECOMPRESS_INTENSITY,
    "colour": lazrs.SELECTIVE_DECOMPRESS_RGB,
    "point_source_id": lazrs.SELECTIVE_DECOMPRESS_POINT_SOURCE_ID,
}


@dataclass(frozen=True)
class LasFile:
    """`chunk_table` has the point count and byte count of each LAZ chunk, or is empty if no table is usable."""

    path: Path
    layout: LasLayout
    chunk_table: tuple[tuple[int, int], ...] = ()

    @classmethod
    def open(cls, path: Path) -> LasFile:
        with _translate_read_errors(path):
            layout = LasLayout.read(path)
            scales_and_offsets = np.concatenate([layout.header["scales"], layout.header["offsets"]])
            if layout.point_format > 10 or layout.point_size < get_point_dtype(layout.point_format).itemsize:
                raise create_corrupt_file_error(path)
            if not (np.isfinite(scales_and_offsets).all() and scales_and_offsets[:3].all()):
                raise create_corrupt_file_error(path)
            layout = repair_descriptors(layout)
            if layout.is_compressed:
                return cls(path, layout, _read_chunk_table(path, layout))
            _check_length(path, layout)
            return cls(path, layout)

    @property
    def point_count(self) -> int:
        return self.layout.point_count

    @property
    def dtype(self) -> np.dtype:
        return get_point_dtype(self.layout.point_format, self.layout.point_size)

    @property
    def is_layered(self) -> bool:
        """Whether each field is compressed separately, as in LAZ of point formats 6 to 10."""
        return bool(self.chunk_table) and (self.layout.find_record(LASZIP_KEY) or b"\0")[0] == _LAYERED

    def get_coordinates(self, raw: np.ndarray) -> tuple[np.ndarray, ...]:
        """Return (n,) float64 x, y and z in the file's native units."""
        header = self.layout.header
        return tuple(raw[name] * header["scales"][axis] + header["offsets"][axis] for axis, name in enumerate("XYZ"))

    def read_chunks(self, attributes: tuple[str, ...] | None = None, size: int = CHUNK_POINTS) -> Iterator[np.ndarray]:
        """Yield (n,) raw points in file order.

        If `attributes` is not None, only those, the coordinates, returns, class and flags are guaranteed to be decoded.
        """
        size = min(size, 64 * max(size, CHUNK_POINTS) // self.layout.point_size)
        layers = (
            lazrs.SELECTIVE_DECOMPRESS_ALL
            if attributes is None
            else REQUIRED_LAYERS | sum(_OPTIONAL_LAYERS[name] for name in attributes)
        )
        with _translate_read_errors(self.path), self.path.open("rb") as file:
            file.seek(int(self.layout.header["points_at"]))
            read_into = file.readinto
            if self.layout.is_compressed and self.point_count:
                is_parallel = self.chunk_table and max(self.chunk_table)[0] <= _MAX_PARALLEL_CHUNK_SIZE
                decompressor = lazrs.ParLasZipDecompressor if is_parallel else lazrs.LasZipDecompressor
                read_into = decompressor(
                    file, self.layout.find_record(LASZIP_KEY), lazrs.DecompressionSelection(layers)
                ).decompress_many
            validator = ChunkValidator(self) if self.chunk_table else None
            for start in range(0, self.point_count, size):
                raw = np.empty(min(size, self.point_count - start), self.dtype)
                if read_into(view_as_bytes(raw).reshape(-1).data) not in (None, raw.nbytes):
                    raise create_corrupt_file_error(self.path)
                if validator:
                    validator.validate(raw, start)
                yield raw


def find_waveform_files(path: Path, layout: LasLayout) -> list[Path]:
    """The existing external waveform files of the cloud `path`."""
    suffixes = WAVEFORM_SUFFIXES if layout.header["encoding"] & 4 else ()
    return [path.with_suffix(suffix) for suffix in suffixes if path.with_suffix(suffix).exists()]


@contextmanager
def _translate_read_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise SemsegError("There is no file {path}.", path=path) from None
    except OSError as error:
        raise SemsegError("Cannot read {path}: {cause}.", path=path, cause=error.strerror or error) from error
    except BaseException as error:
        # A panic in lazrs is a BaseException whose class cannot be imported.
        if isinstance(error, (lazrs.LazrsError, struct.error)) or type(error).__name__ == "PanicException":
            raise SemsegError("{path} is truncated or damaged: {cause}.", path=path, cause=error) from error
        raise


def _check_length(path: Path, layout: LasLayout) -> None:
    header = layout.header
    extended_records = [record for record in layout.records if record.is_extended]
    end = int(header["extended_at"] or header["waveforms_at"]) if extended_records else path.stat().st_size
    stored_count, remainder = divmod(end - int(header["points_at"]), layout.point_size)
    if stored_count < layout.point_count or (stored_count > layout.point_count and not remainder):
        raise SemsegError(
            "{path} is truncated or damaged: its header declares {count:,} points, but it contains {actual:,}.",
            path=path,
            count=layout.point_count,
            actual=max(stored_count, 0),
        )


def _read_chunk_table(path: Path, layout: LasLayout) -> tuple[tuple[int, int], ...]:
    record = layout.find_record(LASZIP_KEY)
    if not record:
        raise create_corrupt_file_error(path)
    if record[0] == _POINTWISE:
        raise SemsegError("{path} was compressed by LASzip 1, which is not supported. Rewrite it with PDAL.", path=path)
    laszip = lazrs.LazVlr(record)
    points_offset, size = int(layout.header["points_at"]), path.stat().st_size
    if not layout.point_count and size < points_offset + 8 + layout.point_size:
        return ()
    with path.open("rb") as file:
        file.seek(points_offset)
        (table_offset,) = struct.unpack("<q", file.read(8))
        if table_offset == -1:  # written to a stream, so the position comes last
            file.seek(-8, 2)
            (table_offset,) = struct.unpack("<q", file.read(8))
        if not points_offset < table_offset <= size - 8 or laszip.item_size() != layout.point_size:
            raise create_corrupt_file_error(path)
        file.seek(table_offset + 4)
        # lazrs allocates buffers from this count, and aborts the process if the allocation fails.
        if struct.unpack("<I", file.read(4))[0] > (table_offset - points_offset) // layout.point_size + 1:
            raise create_corrupt_file_error(path)
        file.seek(points_offset)
        table = [tuple(entry) for entry in lazrs.read_chunk_table(file, laszip)]
    capacity = sum(count for count, _ in table)
    last_chunk_capacity = 1 if laszip.uses_variable_size_chunks() else laszip.chunk_size()
    if (
        not capacity - last_chunk_capacity < layout.point_count <= capacity
        or sum(length for _, length in table) > table_offset - points_offset
    ):
        if layout.point_count or capacity:
            raise create_corrupt_file_error(path)
        return ()
    if capacity > layout.point_count:
        table[-1] = (table[-1][0] - (capacity - layout.point_count), table[-1][1])
    return tuple(table) if laszip.uses_variable_size_chunks() or last_chunk_capacity <= _MAX_PARALLEL_CHUNK_SIZE else ()
