"""A minimal LAS header reader for QGIS, which has no laspy (LAS 1.4, tables 3 and 23)."""

from __future__ import annotations

import struct
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

_HEADER_SIZE = 375
_VLR = struct.Struct("<2x16s2xH32x")
_EVLR = struct.Struct("<2x16s2xQ32x")


@dataclass(frozen=True)
class LasHeader:
    point_count: int
    bounds: tuple[float, ...]
    end_of_points: int = 0  # offset of the first EVLR
    extended_records: tuple[bytes, ...] = ()  # user IDs of the EVLRs
    records: tuple[bytes, ...] = ()  # user IDs of the VLRs


def read_las_header(path: Path) -> LasHeader | None:
    """Return None unless `path` is a readable LAS, LAZ or COPC file."""
    try:
        with path.open("rb") as file:
            data = file.read(_HEADER_SIZE)
            if data[:4] != b"LASF":
                return None
            bounds = struct.unpack_from("<6d", data, 179)
            header_size, record_count = struct.unpack_from("<H4xI", data, 94)
            records = _read_user_ids(file, _VLR, header_size, record_count)
            if data[25] < 4:
                return LasHeader(struct.unpack_from("<I", data, 107)[0], bounds, records=records)
            extended_record_offset, extended_record_count, point_count = struct.unpack_from("<QIQ", data, 235)
            return LasHeader(
                point_count,
                bounds,
                extended_record_offset,
                _read_user_ids(file, _EVLR, extended_record_offset, extended_record_count),
                records,
            )
    except (OSError, ValueError, OverflowError, IndexError, struct.error):
        return None


def _read_user_ids(file: BinaryIO, record_header: struct.Struct, offset: int, record_count: int) -> tuple[bytes, ...]:
    user_ids = []
    for _ in range(record_count):
        file.seek(offset)
        user_id, length = record_header.unpack(file.read(record_header.size))
        user_ids.append(user_id.rstrip(b"\0"))
        offset += record_header.size + length
    return tuple(user_ids)
