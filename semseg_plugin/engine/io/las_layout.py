"""The header and records of a LAS file, stored as bytes.

laspy parses and reserializes the records that it knows, which alters some. Raw bytes are written back unchanged.
"""

from __future__ import annotations

import struct
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from ...core.errors import SemsegError

LASZIP_KEY = ("laszip encoded", 22204)
EXTRA_BYTES_KEY = ("LASF_Spec", 4)
WAVEFORMS_KEY = ("LASF_Spec", 65535)
WKT_KEY = ("LASF_Projection", 2112)
GEO_DIRECTORY_KEY, GEO_DOUBLES_KEY, GEO_ASCII_KEY = (("LASF_Projection", number) for number in (34735, 34736, 34737))
INDEX_MARKER_KEY = ("semseg index", 1)
INDEX_USER_IDS = ("copc", "qgis", INDEX_MARKER_KEY[0])
"""Their records describe one file's point order and classes, so no output inherits them."""
MAX_VLR_BYTES = 65535
SOFTWARE = "Semseg"
GPS_TIME_TYPE_BIT, TIME_OFFSET_BIT = 1, 64  # of the global encoding
ADJUSTED_TIME_OFFSET = 1000  # that of adjusted standard GPS time

# The public header block: LAS 1.5. Earlier versions end after `bounds`, `waveforms_at` or `by_return`.
HEADER_DTYPE = np.dtype([
    ("signature", "S4"), ("source_id", "<u2"), ("encoding", "<u2"), ("project", "V16"), ("version", "u1", 2),
    ("system", "V32"), ("software", "V32"), ("date", "<u2", 2), ("header_size", "<u2"), ("points_at", "<u4"),
    ("record_count", "<u4"), ("point_format", "u1"), ("point_size", "<u2"), ("legacy_count", "<u4"),
    ("legacy_by_return", "<u4", 5), ("scales", "<f8", 3), ("offsets", "<f8", 3), ("bounds", "<f8", (3, 2)),
    ("waveforms_at", "<u8"), ("extended_at", "<u8"), ("extended_count", "<u4"), ("count", "<u8"),
    ("by_return", "<u8", 15), ("max_gps_time", "<f8"), ("min_gps_time", "<f8"), ("time_offset", "<u2"),
])  # fmt: skip
_HEADER_SIZES = (227, 227, 227, 235, 375, 393)
_RECORD_HEADER_STRUCTS = {False: struct.Struct("<H16sHH32s"), True: struct.Struct("<H16sHQ32s")}
_MAX_BUFFERED_BYTES = 16_000_000


@dataclass(frozen=True)
class VariableLengthRecord:
    """A variable-length record.

    The data of a large record, such as waveforms, is not loaded: `file_range` is (path, offset, size).
    """

    user_id: bytes
    record_id: int
    data: bytes
    description: bytes = b""
    reserved: int = 0
    is_extended: bool = False
    file_range: tuple[Path, int, int] | None = None

    @classmethod
    def create(cls, key: tuple[str, int], data: bytes, description: str = "") -> VariableLengthRecord:
        return cls(key[0].encode(), key[1], data, description.encode(), is_extended=len(data) > MAX_VLR_BYTES)

    @property
    def key(self) -> tuple[str, int]:
        return self.user_id.split(b"\0")[0].decode("latin-1"), self.record_id

    def write(self, file: BinaryIO) -> None:
        size = self.file_range[2] if self.file_range else len(self.data)
        record_header = _RECORD_HEADER_STRUCTS[self.is_extended].pack(
            self.reserved, self.user_id, self.record_id, size, self.description
        )
        file.write(record_header + self.data)
        if self.file_range:
            with self.file_range[0].open("rb") as source:
                source.seek(self.file_range[1])
                for start in range(0, size, _MAX_BUFFERED_BYTES):
                    file.write(source.read(min(_MAX_BUFFERED_BYTES, size - start)))


@dataclass(frozen=True)
class LasLayout:
    """Everything in a LAS file but its points. `header` is a 0-d array of `HEADER_DTYPE`."""

    header: np.ndarray
    records: tuple[VariableLengthRecord, ...]
    after_header: bytes = b""
    before_points: bytes = b""

    @classmethod
    def read(cls, path: Path) -> LasLayout:
        file_size = path.stat().st_size
        with path.open("rb") as file:
            header_bytes = file.read(HEADER_DTYPE.itemsize)
            if not header_bytes.startswith(b"LASF"):
                raise SemsegError(
                    "{path} is not a LAS or LAZ file. Import point cloud converts text and PLY.", path=path
                )
            standard_size = _HEADER_SIZES[min(header_bytes[25], 5)] if len(header_bytes) > 25 else HEADER_DTYPE.itemsize
            header = np.frombuffer(
                header_bytes[:standard_size].ljust(HEADER_DTYPE.itemsize, b"\0"), HEADER_DTYPE
            ).reshape(())
            if not standard_size <= header["header_size"] <= header["points_at"] <= file_size:
                raise create_corrupt_file_error(path)
            file.seek(standard_size)
            after_header = file.read(int(header["header_size"]) - standard_size)
            records = _read_records(file, path, int(header["record_count"]), int(header["points_at"]), False)
            before_points = file.read(int(header["points_at"]) - file.tell())
            evlr_offset, evlr_count = int(header["extended_at"]), int(header["extended_count"])
            if not evlr_count and header["encoding"] & 2 and header["waveforms_at"]:
                evlr_offset, evlr_count = int(header["waveforms_at"]), 1
            file.seek(min(evlr_offset, file_size))
            records += _read_records(file, path, evlr_count, file_size, True)
        return cls(header, tuple(records), after_header, before_points)

    @property
    def minor_version(self) -> int:
        return int(self.header["version"][1])

    @property
    def software(self) -> str:
        return self.header["software"].tobytes().split(b"\0")[0].decode("latin-1")

    @property
    def point_format(self) -> int:
        return int(self.header["point_format"]) & 0x3F

    @property
    def point_size(self) -> int:
        return int(self.header["point_size"])

    @property
    def is_compressed(self) -> bool:
        return bool(self.header["point_format"] & 0x80)

    @property
    def point_count(self) -> int:
        return int(self.header["count"]) or int(self.header["legacy_count"])

    @property
    def time_offset(self) -> int | None:
        """Standard GPS time minus the points' time, in units of 1e6 s, or None for GPS week time."""
        if not self.header["encoding"] & GPS_TIME_TYPE_BIT:
            return None
        has_offset = self.minor_version >= 5 and self.header["encoding"] & TIME_OFFSET_BIT
        return int(self.header["time_offset"]) if has_offset else ADJUSTED_TIME_OFFSET

    @property
    def header_bytes(self) -> bytes:
        """The fields of `header` that this LAS version has."""
        return self.header.tobytes()[: _HEADER_SIZES[min(self.minor_version, 5)]]

    def replace_time_offset(self, time_offset: int | None) -> LasLayout:
        """Return this layout with `time_offset`. One that only LAS 1.5 can store upgrades the version."""
        is_custom = time_offset not in (None, ADJUSTED_TIME_OFFSET)
        encoding = int(self.header["encoding"]) & ~(GPS_TIME_TYPE_BIT | TIME_OFFSET_BIT)
        return self.replace_header_fields(
            version=(1, max(self.minor_version, 5 * is_custom)),
            encoding=encoding | GPS_TIME_TYPE_BIT * (time_offset is not None) | TIME_OFFSET_BIT * is_custom,
            time_offset=time_offset if is_custom else 0,
        )

    def find_record(self, key: tuple[str, int]) -> bytes | None:
        return next((record.data for record in self.records if record.key == key), None)

    def replace_header_fields(self, **fields: Any) -> LasLayout:
        header = self.header.copy()
        for name, value in fields.items():
            header[name] = value
        return replace(self, header=header)

    def remove_records(self, *keys: tuple[str, int]) -> LasLayout:
        return replace(self, records=tuple(record for record in self.records if record.key not in keys))

    def replace_record(self, record: VariableLengthRecord) -> LasLayout:
        """Return this layout with `record` as the only one with its key, at the index of the first one replaced."""
        keys = [other.key for other in self.records]
        index = keys.index(record.key) if record.key in keys else len(keys)
        other_records = self.remove_records(record.key).records
        return replace(self, records=(*other_records[:index], record, *other_records[index:]))

    def write_header(self, file: BinaryIO) -> None:
        """Write the header and the variable-length records, leaving `file` at the start of the point data."""
        records = [record for record in self.records if not record.is_extended]
        header_size = len(self.header_bytes) + len(self.after_header)
        points_offset = header_size + sum(_RECORD_HEADER_STRUCTS[False].size + len(record.data) for record in records)
        updated_layout = self.replace_header_fields(
            header_size=header_size, record_count=len(records), points_at=points_offset + len(self.before_points)
        )
        file.seek(0)
        file.write(updated_layout.header_bytes + self.after_header)
        for record in records:
            record.write(file)
        file.write(self.before_points)

    def write_extended_records(self, file: BinaryIO) -> None:
        """Append the extended records, then rewrite the header with their offset."""
        records = [record for record in self.records if record.is_extended]
        evlr_offset, waveforms_offset = file.seek(0, 2), 0
        for record in records:
            if record.key == WAVEFORMS_KEY or self.minor_version == 3:
                waveforms_offset = file.tell()
            record.write(file)
        self.replace_header_fields(
            extended_at=evlr_offset if records else 0, extended_count=len(records), waveforms_at=waveforms_offset
        ).write_header(file)


def create_corrupt_file_error(path: Path) -> SemsegError:
    return SemsegError("{path} is truncated or damaged: its header does not match its contents.", path=path)


def _read_records(file: BinaryIO, path: Path, count: int, end: int, is_extended: bool) -> list[VariableLengthRecord]:
    record_header = _RECORD_HEADER_STRUCTS[is_extended]
    if count * record_header.size > end - file.tell() or count > 100_000:
        raise create_corrupt_file_error(path)
    records = []
    for _ in range(count):
        if file.tell() + record_header.size > end:
            raise create_corrupt_file_error(path)
        reserved, user_id, record_id, size, description = record_header.unpack(file.read(record_header.size))
        start = file.tell()
        if start + size > end:
            raise create_corrupt_file_error(path)
        file_range = (path, start, size) if size > _MAX_BUFFERED_BYTES else None
        records.append(
            VariableLengthRecord(
                user_id,
                record_id,
                b"" if file_range else file.read(size),
                description,
                reserved,
                is_extended,
                file_range,
            )
        )
        file.seek(start + size)
    return records
